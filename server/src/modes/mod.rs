//! The built-in modes.

mod deathmatch;
mod drill_race;
mod range;
mod spawning;
mod teams;

use holdover_shared::map::ModeName;

use self::deathmatch::Deathmatch;
use self::range::Range;
pub use self::spawning::safest_spawn;
use crate::config::Config;
use crate::game::Mode;

pub(crate) fn named(name: ModeName, config: &Config) -> Box<dyn Mode> {
    match name {
        ModeName::Deathmatch => Box::new(Deathmatch { limits: config.deathmatch, teams: false }),
        ModeName::TeamDeathmatch => Box::new(Deathmatch { limits: config.deathmatch, teams: true }),
        ModeName::Range => {
            let minutes = config.deathmatch.time_limit_minutes;
            Box::new(Range::lasting((config.rotates() && minutes > 0.0).then_some(minutes * 60.0)))
        }
    }
}
