//! Where a player's eye may get to before their client hears again, and how far their body shows.

use glam::{Vec2, Vec3, Vec3Swizzles};
use holdover_shared::map::{Effect, Feature, Map, Mover, Ray, Shows};
use holdover_shared::sim::Body;

use super::region::{CROUCH_M, Reach, Region};
use super::walls::{Effort, Except, Probe, Walls};

/// How steep stairs are at most, as metres up for each along.
const STEEPEST: f32 = 0.8;
/// From a player's axis to their muzzle, to the head of their corpse, and from their eye to their
/// crown, in metres.
const ARMED_M: f32 = 0.7;
const FALLEN_M: f32 = 1.2;
const CROWN_M: f32 = 0.25;
/// From a player's axis to their shoulder, in metres.
const SHOULDER_M: f32 = 0.35;
/// A client shows a tick no sooner than at this share of its lead.
const SOONEST: f32 = 0.6;
/// Whatever a runner does, they go on as if for this long, in seconds. It takes as long to get going.
const INERTIA_S: f32 = 0.055;
/// A player this close to a door or a lift, in metres, may call it.
const CALL_M: f32 = 4.0;
/// How much farther a pad or a teleporter is when a wall stands before all of it, in metres.
const DETOUR_M: f32 = 0.5;
/// The most pads and teleporters that are followed for one player.
const MAX_RIDES: usize = 4;

/// A region that is kept until what it is for has left it.
#[derive(Clone, Default)]
pub(super) struct Anchor {
    pub(super) reach: Reach,
    pub(super) region: Region,
}

impl Anchor {
    /// Returns whether it has had to move.
    pub(super) fn follow(&mut self, needed: Reach, slack: Vec2, probe: Probe) -> bool {
        let moves = !self.reach.fits(&needed, slack);
        if moves {
            self.reach = needed.grown(slack);
            self.region = Region::within(self.reach, probe);
        }
        moves
    }
}

/// What is drawn of a player, now and for `seconds` more.
pub(super) fn figure(body: &Body, alive: bool, seconds: f32) -> Reach {
    let (centre, way) = (body.eye(), body.velocity * seconds);
    let (lean, size) = (way.xz() / 2.0, if alive { ARMED_M } else { FALLEN_M });
    let radius = size + lean.length();
    Reach {
        centre,
        lean,
        radius,
        up: CROWN_M + way.y.max(0.0),
        down: centre.y - body.feet.y - way.y.min(0.0),
        plunge: -body.velocity.y,
    }
}

/// Where their eye can be within `seconds`, if a blast may `push` them at so many metres a second:
/// from where they are, and from each of `rides` that they can get to.
pub(super) fn eyes(
    (map, rides): (&Map, &[usize]),
    body: &Body,
    (seconds, push): (f32, f32),
) -> impl Iterator<Item = Reach> {
    let (own, speed) = (eye(map, body, seconds, push), body.speed().max(map.movement.speed) + push);
    let carried = rides.iter().filter_map(move |&index| {
        let ride = &map.features[index];
        let left = seconds - way_into(map, ride, body, &own)? / speed;
        Some(eye(map, &body.carried_by(map, ride)?, left.max(INERTIA_S), push))
    });
    std::iter::once(own).chain(carried.take(MAX_RIDES))
}

/// How many metres a body has to go to touch a ride, if it can while its eye stays within `reach`.
fn way_into(map: &Map, ride: &Feature, body: &Body, reach: &Reach) -> Option<f32> {
    let half = ride.size.xz() / 2.0;
    let gap =
        |from: Vec2| ((ride.at.xz() - from).abs() - half - SHOULDER_M).max(Vec2::ZERO).length();
    let (way, after_inertia) = (gap(body.feet.xz()), gap(body.feet.xz() + reach.lean));
    // Its eye gets lowest in a crouch.
    let lowest =
        reach.centre.y - reach.down - (body.eye().y - body.feet.y) + CROUCH_M * (1.0 - body.crouch);
    let is_level =
        lowest < ride.at.y + ride.size.y && reach.centre.y + reach.up + CROWN_M > ride.at.y;
    (is_level && way.min(after_inertia) < reach.radius).then_some(())?;

    let origin = body.feet.midpoint(body.eye());
    let is_open = |side: &Vec2| {
        let corner = (ride.at.xz() + half * side).extend(origin.y).xzy();
        let (direction, length) = (corner - origin).normalize_and_length();
        length == 0.0 || map.collision.cast(Ray { origin, direction }, length).is_none()
    };
    let sides = [[0.0, 0.0], [0.9, 0.9], [0.9, -0.9], [-0.9, 0.9], [-0.9, -0.9]].map(Vec2::from);
    let detour = if sides.iter().any(is_open) { 0.0 } else { DETOUR_M };
    (way.min(after_inertia) + detour < reach.radius).then_some(way + detour)
}

fn eye(map: &Map, body: &Body, seconds: f32, push: f32) -> Reach {
    let (laws, velocity) = (&map.movement, body.velocity);
    let fall = |time: f32| laws.gravity * time * time / 2.0;
    let rise = |speed: f32| {
        let time = seconds.min(speed.max(0.0) / laws.gravity);
        speed * time - fall(time)
    };
    let stairs = STEEPEST * laws.speed * seconds;
    // One who is in the air must land before they climb or jump, which takes some of the time.
    let on_foot = stairs.max(rise(laws.jump_speed() + push))
        * if body.grounded || push > 0.0 { 1.0 } else { 0.5 };
    // One who plunges is lower by the time that this tick is shown, unless they have landed.
    let plunge = -velocity.y * seconds * SOONEST;
    let headway = |origin| {
        map.collision
            .cast(Ray { origin, direction: Vec3::NEG_Y }, plunge)
            .map_or(plunge, |own| own.0)
    };
    let sunk = match -velocity.y > laws.jump_speed() && push == 0.0 {
        true => headway(body.feet).min(headway(body.feet + velocity.with_y(0.0) * seconds)),
        false => 0.0,
    };
    Reach {
        centre: body.eye() - Vec3::Y * sunk,
        lean: velocity.xz() * INERTIA_S,
        radius: (body.speed().max(laws.speed) + push) * (seconds - 0.7 * INERTIA_S).max(INERTIA_S),
        up: on_foot.max(rise(velocity.y + push)) + CROUCH_M * body.crouch,
        down: stairs.max((push - velocity.y) * seconds + fall(seconds) - sunk)
            + CROUCH_M * (1.0 - body.crouch),
        plunge: -velocity.y,
    }
}

/// A bit for each mover that an eye within `reach` may call, which its client then shows at once.
pub(super) fn callable(map: &Map, reach: &Reach) -> u64 {
    let is_near = |(_, mover): &(usize, &Mover)| {
        let gap = reach.centre.distance(reach.centre.clamp(mover.bounds[0], mover.bounds[1]));
        gap < CALL_M + reach.radius
    };
    map.movers.iter().enumerate().filter(is_near).fold(0, |all, (index, _)| all | 1 << index)
}

/// The indices of a map's pads and teleporters.
pub(super) fn rides(map: &Map) -> Vec<usize> {
    let carries = |&index: &usize| {
        matches!(map.features[index].effect, Effect::Pad(_) | Effect::Teleporter(_))
    };
    (0..map.features.len()).filter(carries).collect()
}

/// For each mirror and monitor: where it is, and where it looks from.
pub(super) fn screens(map: &Map, walls: &Walls) -> Vec<[Region; 2]> {
    let region = |reach| Region::within(reach, (walls, Except::MOVERS, &Effort::new(0)));
    let ends = map.screens.iter().map(|screen| {
        let before = screen.centre + screen.rotation * Vec3::Z * 0.1;
        let glass = Reach::ball(before, screen.size.length() / 2.0);
        match screen.shows {
            Shows::Reflection => [glass, glass],
            Shows::Camera(lens) => [glass, Reach::ball(lens.at, 0.1)],
        }
    });
    ends.map(|ends| ends.map(region)).collect()
}
