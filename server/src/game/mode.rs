//! What a game mode decides. A fork adds a mode by implementing this in one file.

use std::time::Duration;

use glam::Vec3;
use holdover_shared::map::{Map, Spawn};
use holdover_shared::protocol::Kill;
use holdover_shared::sim::Hit;

pub trait Mode: Send {
    /// Where the next life starts. `others` are the feet of the living.
    fn spawn(&mut self, map: &Map, others: &[Vec3]) -> Spawn;

    /// The shooter's points for a hit that counts.
    fn points_for_hit(&mut self, hit: Hit) -> i32;

    /// The killer's points, on top of those for the hit.
    fn points_for_kill(&mut self, kill: Kill) -> i32;

    /// How long the dead stay down.
    fn respawn_delay(&self) -> Duration;
}
