//! Where a player's shadow falls.
//!
//! Rays of sunlight are followed past the edges of their body. A shadow leaps where a body does not:
//! into a sunbeam, onto a girder or off a ledge. So that of their head and waist is looked for in every tick.
//! In a crowd, which is when detail is passed over, only the body's four corners are followed.

use glam::{Vec3, Vec3Swizzles};

use super::region::{BERTH_M, Reach, Region};
use super::walls::Probe;

/// A shadow that falls farther than this, in metres, is too faint to tell anything.
const MAX_LENGTH_M: f32 = 25.0;
/// How far towards the sun a wall is looked for, in metres.
const SUN_M: f32 = 200.0;
/// How far the shadow of a head or a waist moves before the region does, in metres.
const SLACK_M: f32 = 0.35;

/// A head and a waist.
pub(super) type Marks = [Vec3; 2];

#[derive(Default)]
pub(super) struct Shadow {
    /// There is none in the shade.
    pub(super) region: Option<Region>,
    /// Where that of the marks fell as the region was made.
    falls: [Option<Vec3>; 2],
    /// The wall that last kept the sun off.
    roof: Option<u16>,
}

impl Shadow {
    /// Whether that of `marks` falls outside the region.
    pub(super) fn is_left_by(&mut self, marks: Marks, sun: Vec3, probe: Probe) -> bool {
        !probe.1.detail
            && marks.into_iter().zip(self.falls).any(|(at, was)| {
                let is_new = |fall: Vec3| was.is_none_or(|was| was.distance(fall) > SLACK_M);
                !self.is_roofed(at, sun, probe)
                    && landing(at, sun, probe).is_some_and(is_new)
                    && self.is_lit(at, sun, probe)
            })
    }

    /// For a body within `trunk`, whose marks are at `now` and are about to be at `soon`.
    pub(super) fn cast(&mut self, trunk: Reach, [now, soon]: [Marks; 2], sun: Vec3, probe: Probe) {
        let go = |from: Vec3, way: Vec3| from + way * share_before_wall(from, way, probe);
        let (side, lean) =
            (sun.cross(Vec3::Y).normalize_or(Vec3::X) * trunk.radius, trunk.lean.extend(0.0).xzy());
        let [low, high] = [-trunk.down, trunk.up].map(|height| go(trunk.centre, Vec3::Y * height));
        let sides = [side, -side].map(|side| go(trunk.centre, side + lean) - trunk.centre);
        // The head may be that much farther from the sun.
        let far = go(high, side.cross(Vec3::Y) + lean);
        let edges = [far, low, now[0], now[1]].map(|at| sides.map(|side| at + side));
        if probe.1.detail {
            let corners =
                edges[..2].as_flattened().iter().filter_map(|&at| landing(at, sun, probe));
            self.region = Region::of_points(&Vec::from_iter(corners));
            return;
        }

        let mut fall = |at: Vec3| self.is_lit(at, sun, probe).then(|| landing(at, sun, probe))?;
        let falls = soon.map(&mut fall);
        let rest = now.iter().chain(edges.as_flattened()).filter_map(|&at| fall(at));
        self.region = Region::of_points(&Vec::from_iter(falls.into_iter().flatten().chain(rest)));
        self.falls = falls;
    }

    fn is_roofed(&self, at: Vec3, sun: Vec3, (walls, ..): Probe) -> bool {
        self.roof.is_some_and(|roof| walls.get(roof).blocks(at + sun * SUN_M, at).is_some())
    }

    fn is_lit(&mut self, at: Vec3, sun: Vec3, probe @ (walls, except, effort): Probe) -> bool {
        if !self.is_roofed(at, sun, probe) {
            self.roof = walls.blocker([at + sun * SUN_M, at], except, effort);
        }
        self.roof.is_none()
    }
}

/// Where a ray of sunlight through a point ends, unless it falls on nothing.
fn landing(at: Vec3, sun: Vec3, probe: Probe) -> Option<Vec3> {
    let length = MAX_LENGTH_M * share_before_wall(at, -sun * MAX_LENGTH_M, probe);
    (length < MAX_LENGTH_M - 2.0 * BERTH_M).then(|| at - sun * length)
}

fn share_before_wall(from: Vec3, way: Vec3, (walls, except, effort): Probe) -> f32 {
    (walls.first([from, from + way], except, effort) - BERTH_M / way.length().max(BERTH_M)).max(0.0)
}
