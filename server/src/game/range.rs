//! The `range` mode: no clock and no end. Targets score by zone, and so does a kill.

use std::time::Duration;

use glam::Vec3;
use holdover_shared::map::{Map, Spawn};
use holdover_shared::protocol::Kill;
use holdover_shared::sim::{Hit, Victim, Zone};

use super::Mode;

/// A spawn with nobody this close counts as free, in metres.
const ELBOW_ROOM_M: f32 = 2.0;

pub(crate) struct Range;

impl Mode for Range {
    /// The first free spawn, or else the least crowded.
    fn spawn(&mut self, map: &Map, others: &[Vec3]) -> Spawn {
        let crowd =
            |at: Vec3| others.iter().filter(|feet| feet.distance(at) < ELBOW_ROOM_M).count();
        *map.spawns.iter().min_by_key(|spawn| crowd(spawn.at)).expect("every map has a spawn")
    }

    fn points_for_hit(&mut self, hit: Hit) -> i32 {
        match (hit.victim, hit.zone) {
            (Victim::Player(_), _) => 0,
            (_, Zone::Head | Zone::Bullseye) => 10,
            (_, Zone::Torso | Zone::Ring) => 5,
            (_, Zone::Limb) => 2,
            (_, Zone::Margin) => 1,
        }
    }

    fn points_for_kill(&mut self, _: Kill) -> i32 {
        25
    }

    fn respawn_delay(&self) -> Duration {
        Duration::from_secs(3)
    }
}
