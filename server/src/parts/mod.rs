//! The parts that matches are made of. A mode keeps those that it wants, and calls each from its hooks.
//!
//! They use only what is public, so any of them can be copied and changed.

mod healing;
mod phases;
mod spawning;
mod teams;

pub use self::healing::Healing;
pub use self::phases::{Phases, award};
pub use self::spawning::{Spawning, safest_spawn};
pub use self::teams::Teams;
