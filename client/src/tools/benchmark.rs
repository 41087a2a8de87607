//! `holdover benchmark`: how long a frame takes with each preset, and what each effect adds.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::math::UVec2;
use holdover_shared::replica::Intent;
use holdover_shared::sim::Buttons;
use indicatif::ProgressBar;
use serde::Serialize;

use super::shoot::Shoot;
use super::studio::Gpu;
use super::world_times::WorldTimes;
use crate::session::Session;
use crate::settings::{Effect, Graphics, Preset, Settings};

#[derive(clap::Args)]
pub(crate) struct Benchmark {
    /// Each side from 16 to 8192
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = super::screenshot::size)]
    size: UVec2,
    /// How many frames each figure is taken over, up to 10000
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    frames: u16,
    /// Time the processor's part of a frame of play, with no graphics driver, in place of the effects
    #[arg(long)]
    cpu: bool,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    size: [u32; 2],
    presets: Vec<PresetTime>,
    effects: Vec<EffectTime>,
}

#[derive(Serialize)]
struct PresetTime {
    preset: Preset,
    frame_ms: f64,
}

/// Under the high preset.
#[derive(Serialize)]
struct EffectTime {
    effect: Effect,
    view: &'static str,
    off_ms: f64,
    on_ms: f64,
}

impl Benchmark {
    pub(crate) fn run(&self, session: Session, settings: Settings, folder: &Path) -> Result<()> {
        let gpu = if self.cpu { Gpu::None } else { Gpu::Real };
        let mut shoot = Shoot::new(session, (gpu, self.size), settings, Some(folder))?;
        if self.cpu {
            let times = WorldTimes::of(&mut shoot, self.frames)?;
            return self.print(&times, times.to_string());
        }
        let start = shoot.where_the_player_is();
        let progress = ProgressBar::new((Preset::ALL.len() + 2 * Effect::ALL.len()) as u64);
        let mut time = |view, graphics| {
            progress.inc(1);
            // A map without that view is measured from where the player starts.
            let (view, viewpoint) =
                shoot.viewpoint(view).map_or(("spawn", start), |found| (view, found));
            shoot.go_to(viewpoint, Buttons::NONE)?;
            anyhow::Ok((view, self.mean_ms(&mut shoot, graphics)?))
        };
        let mut presets = Vec::new();
        for preset in Preset::ALL {
            presets.push(PresetTime { preset, frame_ms: time("spawn", preset.into())?.1 });
        }
        let mut effects = Vec::new();
        for (effect, ..) in Effect::ALL {
            let [off, on] = [false, true].map(|on| {
                let mut graphics = Graphics::from(Preset::High);
                graphics.switch(effect, on);
                time(view_of(effect), graphics)
            });
            let ((view, off_ms), (_, on_ms)) = (off?, on?);
            effects.push(EffectTime { effect, view, off_ms, on_ms });
        }
        let report =
            Report { adapter: shoot.studio.adapter(), size: self.size.into(), presets, effects };
        progress.finish_and_clear();
        self.print(&report, report.table())
    }

    fn print(&self, report: &impl Serialize, table: String) -> Result<()> {
        let text = if self.json { serde_json::to_string(report)? } else { table };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// Each frame is waited for, so the processor's time and the graphics card's add up. Some
    /// work is not done in every frame, which a median would hide.
    fn mean_ms(&self, shoot: &mut Shoot, graphics: Graphics) -> Result<f64> {
        shoot.studio.app.world_mut().resource_mut::<Settings>().graphics = graphics;
        shoot.studio.roll()?;
        let timed = |_| {
            shoot.let_time_pass();
            let start = Instant::now();
            shoot.present(Intent::default())?;
            shoot.studio.await_drawing().map(|()| start.elapsed())
        };
        let total: Duration = (0..self.frames).map(timed).sum::<Result<_>>()?;
        shoot.studio.switch_camera(false)?;
        Ok(total.as_secs_f64() * 1000.0 / f64::from(self.frames))
    }
}

/// Where an effect has work to do.
fn view_of(effect: Effect) -> &'static str {
    match effect {
        Effect::LensFlare => "sun",
        Effect::Grass => "trees",
        Effect::Mirrors => "mirror",
        Effect::Monitors => "monitor",
        _ => "spawn",
    }
}

impl Report {
    fn table(&self) -> String {
        let mut lines = vec![format!("{}, {}x{}\n", self.adapter, self.size[0], self.size[1])];
        lines.push(format!("{:<18} {:>9}", "Preset", "Frame ms"));
        for PresetTime { preset, frame_ms } in &self.presets {
            lines.push(format!("{:<18} {frame_ms:>9.2}", format!("{preset:?}")));
        }
        lines.push(format!(
            "\n{:<18} {:>9} {:>9} {:>9}  View",
            "Effect", "Off ms", "On ms", "Cost ms"
        ));
        for &EffectTime { effect, view, off_ms, on_ms } in &self.effects {
            let (title, cost) = (Effect::ALL[effect as usize].1, on_ms - off_ms);
            lines.push(format!("{title:<18} {off_ms:>9.2} {on_ms:>9.2} {cost:>+9.2}  {view}"));
        }
        lines.join("\n")
    }
}
