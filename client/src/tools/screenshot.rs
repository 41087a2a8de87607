//! `holdover screenshot`: plays a few moments of the real game, and saves the last frame.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bevy::math::{UVec2, Vec3};
use holdover_shared::document::MAX_COORDINATE_M;
use holdover_shared::map::Viewpoint;
use holdover_shared::sim::Buttons;

use super::shoot::Shoot;
use super::studio::Gpu;
use crate::frame::ScoresWanted;
use crate::session::Session;
use crate::settings::Settings;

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
}

impl Screenshot {
    pub(crate) fn take(&self, session: Session, settings: Settings) -> Result<()> {
        let mut shoot = Shoot::new(session, (Gpu::Real, self.size), settings)?;
        let mut viewpoint = match &self.view {
            Some(name) => shoot.viewpoint(name)?,
            None => shoot.where_the_player_is(),
        };
        let [yaw, pitch] = self.look.unwrap_or([viewpoint.yaw, viewpoint.pitch]);
        let at = self.at.map_or(viewpoint.at, Vec3::from);
        viewpoint = Viewpoint {
            at,
            yaw,
            pitch: pitch.clamp(-90.0, 90.0),
            crouch: viewpoint.crouch || self.crouch,
        };
        shoot.draw(self.weapon - 1)?;
        shoot.studio.app.insert_resource(ScoresWanted(self.scores));
        // A spectator who is not placed watches a player.
        let placed = self.view.is_some() || self.at.is_some() || self.look.is_some();
        if placed || !shoot.view.is_spectating() {
            shoot.go_to(viewpoint, Buttons::SIGHTS.when(self.sights))?;
        }
        if self.use_it {
            shoot.use_it()?;
        }
        shoot.fire(self.fire)?;
        shoot.wait(f32::from(self.wait) / 1000.0)?;
        let saved = shoot.studio.capture()?.save_with_format(&self.out, image::ImageFormat::Png);
        saved.with_context(|| format!("cannot write {}", self.out.display()))
    }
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
