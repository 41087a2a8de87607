//! `holdover screenshot`: plays a few moments of the real game or of a replay, and saves the last frame.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bevy::math::{UVec2, Vec2, Vec3};
use holdover_shared::document::MAX_COORDINATE_M;
use holdover_shared::map::{Map, Viewpoint};
use holdover_shared::sim::{Buttons, Pose};
use indicatif::ProgressBar;

use super::rerun::Rerun;
use super::shoot::{self, Shoot};
use super::studio::{Gpu, Studio};
use crate::frame::ScoresWanted;
use crate::session::{Screening, Session};
use crate::settings::{Action, Settings};

/// Of a series of pictures.
const FRAMES_PER_S: f64 = 20.0;

#[derive(clap::Args)]
pub(crate) struct Screenshot {
    /// The PNG file to write
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// Each side from 16 to 8192
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
    /// A viewpoint named in the map [default: where the player spawns]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["at", "look"])]
    view: Option<String>,
    /// Where the feet are, in metres
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    at: Option<[f32; 3]>,
    /// Degrees to the left of -Z, and up
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = numbers::<2>)]
    look: Option<[f32; 2]>,
    /// Crouch
    #[arg(long)]
    crouch: bool,
    /// Raise the iron sights
    #[arg(long)]
    sights: bool,
    /// The weapon in hand, by its number key
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8))]
    weapon: u8,
    /// Use what is aimed at, such as a drill's post
    #[arg(long = "use")]
    use_it: bool,
    /// Show the scoreboard
    #[arg(long)]
    scores: bool,
    /// Fire this many rounds first, up to 500
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=500))]
    fire: u16,
    /// Milliseconds from the last round to the picture, up to 60000
    #[arg(long, value_name = "MS", default_value_t = 200, value_parser = clap::value_parser!(u16).range(..=60_000))]
    wait: u16,
    #[command(flatten, next_help_heading = "With --replay")]
    instant: Instant,
}

#[derive(clap::Args, Default, PartialEq)]
struct Instant {
    /// From the replay's start, as 95.5 or 1:35.5 [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<f64>,
    /// Through this player's eyes
    #[arg(long, value_name = "NAME", conflicts_with_all = ["view", "at", "look"])]
    follow: Option<String>,
    /// From behind that player
    #[arg(long)]
    chase: bool,
    /// Also show where the server had the others, and who was hidden
    #[arg(long)]
    hindsight: bool,
    /// Take so many pictures, 20 to a second, as F-0000.png and on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=9999))]
    frames: Option<u16>,
}

impl Screenshot {
    pub(crate) fn take(&self, session: Session, settings: Settings, folder: &Path) -> Result<()> {
        ensure!(
            self.instant == Instant::default(),
            "--time, --follow, --chase, --hindsight and --frames go with --replay"
        );
        let mut shoot = Shoot::new(session, (Gpu::Real, self.size), settings, Some(folder))?;
        let viewpoint = self.viewpoint(&shoot.view.rules.map, shoot.where_the_player_is())?;
        shoot.draw(self.weapon - 1)?;
        shoot.studio.app.insert_resource(ScoresWanted(self.scores));
        // A spectator who is not placed watches a player.
        if self.is_placed() || !shoot.view.is_spectating() {
            shoot.go_to(viewpoint, Buttons::SIGHTS.when(self.sights))?;
        }
        shoot.flown_to.take_if(|_| !self.is_placed());
        if self.use_it {
            shoot.use_it()?;
        }
        shoot.fire(self.fire)?;
        shoot.wait(f32::from(self.wait) / 1000.0)?;
        save(&mut shoot.studio, &self.out)
    }

    pub(crate) fn take_of(
        &self,
        mut screening: Screening,
        settings: Settings,
        folder: &Path,
    ) -> Result<()> {
        let Instant { time, follow, chase, hindsight, frames } = &self.instant;
        let (time, length) = (time.unwrap_or(0.0), screening.replay().summary().seconds);
        ensure!(time <= length, "the replay ends at {length:.2} s");
        let followed = follow.as_ref().map(|name| screening.find(name, time)).transpose()?;
        if self.is_placed() {
            let origin = Viewpoint { at: Vec3::ZERO, yaw: 0.0, pitch: 0.0, crouch: false };
            let Viewpoint { at, yaw, pitch, crouch } =
                self.viewpoint(&screening.replay().rules().map, origin)?;
            let pose = Pose { feet: at, crouch: crouch.into(), ..Pose::default() };
            screening.fly_to(pose.eye(), Vec2::new(yaw, pitch));
        }
        let mut rerun = Rerun::new(screening, self.size, settings, Some(folder))?;
        rerun.studio.app.insert_resource(ScoresWanted(self.scores));
        (rerun.deck.shows_present, rerun.deck.shows_hidden) = (*hindsight, *hindsight);
        if *chase {
            rerun.deck.obey(Action::FollowView);
        }
        let stem = self.out.file_stem().unwrap_or_default().to_string_lossy();
        let bar = frames.map_or(ProgressBar::hidden(), |count| ProgressBar::new(count.into()));
        for index in bar.wrap_iter(0..frames.unwrap_or(1)) {
            followed.iter().for_each(|standing| rerun.deck.follow(standing.id));
            rerun.play_to(time + f64::from(index) / FRAMES_PER_S);
            let numbered =
                frames.map(|_| self.out.with_file_name(format!("{stem}-{index:04}.png")));
            save(&mut rerun.studio, numbered.as_ref().unwrap_or(&self.out))?;
        }
        Ok(())
    }

    fn is_placed(&self) -> bool {
        self.view.is_some() || self.at.is_some() || self.look.is_some()
    }

    /// What is not given is as in `usual`.
    fn viewpoint(&self, map: &Map, usual: Viewpoint) -> Result<Viewpoint> {
        let named = self.view.as_ref().map_or(Ok(usual), |name| shoot::viewpoint(map, name))?;
        let [yaw, pitch] = self.look.unwrap_or([named.yaw, named.pitch]);
        let (at, crouch) = (self.at.map_or(named.at, Vec3::from), named.crouch || self.crouch);
        Ok(Viewpoint { at, yaw, pitch: pitch.clamp(-90.0, 90.0), crouch })
    }
}

fn save(studio: &mut Studio, path: &Path) -> Result<()> {
    let saved = studio.capture()?.save_with_format(path, image::ImageFormat::Png);
    saved.with_context(|| format!("cannot write {}", path.display()))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let (minutes, seconds) = text.trim().split_once(':').unwrap_or(("0", text.trim()));
    let parts =
        minutes.parse::<u32>().ok().zip(seconds.parse::<f64>().ok().filter(|own| *own >= 0.0));
    parts
        .map(|(minutes, seconds)| f64::from(minutes) * 60.0 + seconds)
        .ok_or("write it as 95.5 or 1:35.5")
}

pub(super) fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=8192).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or("write it as 1280x720, each side from 16 to 8192")
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number =
        |text: &str| text.trim().parse().ok().filter(|n: &f32| n.abs() <= MAX_COORDINATE_M);
    let all = text.split(',').map(number).collect::<Option<Vec<_>>>();
    all.and_then(|all| all.try_into().ok()).ok_or(format!(
        "give {N} numbers with commas between, each within {MAX_COORDINATE_M} of zero"
    ))
}
