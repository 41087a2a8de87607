//! How a projectile flies: in legs, each a parabola from its launch or from a bounce. A leg is rounded
//! as on the wire before anyone computes with it, so it is sent once, and puts the projectile in the
//! same place on every machine.

use glam::{IVec3, Vec3};

use super::projectile_spec::MAX_FUSE_S;
use super::slide::FLOOR_NORMAL_Y;
use super::wake::Meets;
use super::{PlayerId, ProjectileSpec, Rules, Stamp, Victim};
use crate::map::{Collision, Ray, Terrain};
use crate::time::{PredictedTime, SUBTICKS, Tick};

/// To a metre of a leg's origin, and to a metre a second of its velocity.
const STEPS: [f32; 2] = [256.0, 32.0];
/// How far short of a wall it turns or goes off, in metres: well above the rounding.
const CLEARANCE_M: f32 = 0.05;
/// Slower than this after a bounce, in metres a second, it stays on a floor.
const REST_SPEED: f32 = 1.5;
/// The slowest that it leaves a surface, in metres a second, so that it never slides in tiny legs.
const HOP_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub(crate) shooter: PlayerId,
    /// The command that fired it.
    pub(crate) shot: Tick,
    pub(crate) weapon: u8,
    /// How many ticks the shooter's view trailed their body by. It meets others as they were then.
    pub(crate) lag: u8,
    /// When it is at its origin.
    pub(crate) from: Tick,
    pub(crate) origin: IVec3,
    /// Zero while it lies still.
    pub(crate) velocity: IVec3,
    pub(crate) end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct End {
    /// From the leg's start, in 256ths of a tick.
    pub(crate) after: u32,
    pub(crate) how: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Bounced,
    /// On a wall, or by its fuse.
    WentOff,
    /// On a player or a target.
    Struck,
}

/// What a tick of flight has come to.
pub(super) enum Flown {
    On,
    Bounced(Leg),
    WentOff(Option<Victim>),
}

struct Wall {
    /// Of the tick's way.
    share: f32,
    normal: Vec3,
    /// Just before it, once the tick is over.
    clear: Vec3,
    /// How far it moves in the tick, if it is a mover's.
    motion: Option<Vec3>,
}

impl Leg {
    pub(crate) fn launch(
        (shooter, shot, weapon): (PlayerId, Tick, u8),
        spec: &ProjectileSpec,
        ray: Ray,
        Stamp { own, view }: Stamp,
    ) -> Self {
        let lag = (own.ticks() - view.ticks()).ceil() as u8;
        let [origin, velocity] = in_steps([ray.origin, ray.direction * spec.speed]);
        Self { shooter, shot, weapon, lag, from: shot - 1, origin, velocity, end: None }
    }

    /// The origin of one that starts at `point`.
    pub(crate) fn steps_to(point: Vec3) -> IVec3 {
        in_steps([point, Vec3::ZERO])[0]
    }

    fn spec<'a>(&self, rules: &'a Rules) -> &'a ProjectileSpec {
        rules.weapon(self.weapon).projectile.as_ref().expect("legs are checked as they arrive")
    }

    /// What tells it from every other leg, and orders them.
    pub(crate) fn key(&self) -> (PlayerId, Tick, Tick) {
        (self.shooter, self.shot, self.from)
    }

    pub(crate) fn has_struck(&self) -> bool {
        self.end.is_some_and(|end| end.how == Ending::Struck)
    }

    pub(crate) fn ends_at(&self) -> Option<PredictedTime> {
        self.end.map(|end| PredictedTime(PredictedTime::at(self.from).0 + i64::from(end.after)))
    }

    /// Where it is at an instant, or at the nearer of its ends, and its velocity there. It flies
    /// straight within a tick, as its collisions do.
    pub(crate) fn at(&self, rules: &Rules, time: PredictedTime) -> (Vec3, Vec3) {
        let time = self.ends_at().map_or(time, |end| end.min(time));
        let (tick, blend) = time.max(PredictedTime::at(self.from)).split();
        let [from, to] = [tick, tick + 1].map(|tick| self.point(rules, tick));
        (from + (to - from) * blend, (to - from) / rules.rate.step_s())
    }

    /// When and where it went off, if it did.
    pub(crate) fn blast(&self, rules: &Rules) -> Option<(PredictedTime, Ray)> {
        let time =
            self.ends_at().filter(|_| self.end.is_some_and(|end| end.how != Ending::Bounced))?;
        let (at, velocity) = self.at(rules, time);
        let direction = velocity.normalize_or(Vec3::NEG_Y);
        Some((time, Ray { origin: at - direction * CLEARANCE_M, direction }))
    }

    fn point(&self, rules: &Rules, tick: Tick) -> Vec3 {
        let seconds = (tick - self.from) as f32 * rules.rate.step_s();
        let gravity = if self.velocity == IVec3::ZERO { 0.0 } else { self.spec(rules).gravity };
        let mean = self.velocity.as_vec3() / STEPS[1] - Vec3::Y * (gravity * seconds / 2.0);
        self.origin.as_vec3() / STEPS[0] + mean * seconds
    }

    /// Ends it within the tick that leads up to `number`.
    pub(super) fn stop(&mut self, number: Tick, share: f32, how: Ending) {
        let after = (number - 1 - self.from).max(0) * SUBTICKS + (share * SUBTICKS as f32) as i64;
        self.end = Some(End { after: after as u32, how });
    }

    /// Through the tick that leads up to `number`, in which the terrain goes from one to the other.
    pub(super) fn fly(
        &mut self,
        rules: &Rules,
        number: Tick,
        terrains: &[Terrain; 2],
        meets: Meets,
    ) -> Flown {
        let (spec, range) = (self.spec(rules), rules.weapon(self.weapon).range);
        let [from, to] = [number - 1, number].map(|tick| self.point(rules, tick));
        let (direction, length) = (to - from).normalize_and_length();
        let mut wall = None;
        if length > 0.0 {
            wall = first_wall(terrains, from, to);
            let reach = length * wall.as_ref().map_or(1.0, |wall| wall.share);
            let seen = number - i64::from(self.lag);
            if let Some((distance, victim)) = meets(seen, Ray { origin: from, direction }, reach) {
                self.stop(number, distance / length, Ending::Struck);
                return Flown::WentOff(Some(victim));
            }
        }
        let fuse_s = spec.fuse_seconds.unwrap_or(range / spec.speed).min(MAX_FUSE_S as f32);
        let is_spent = (number + 1 - self.shot) as f32 * rules.rate.step_s() >= fuse_s;
        match wall {
            None if !is_spent => Flown::On,
            Some(wall) if spec.bounce > 0.0 && !is_spent => {
                self.stop(number, wall.share, Ending::Bounced);
                let [origin, velocity] =
                    wall.turn(&terrains[1], spec, to - from, rules.rate.step_s());
                Flown::Bounced(Self { from: number, origin, velocity, end: None, ..*self })
            }
            _ => {
                self.stop(number, wall.map_or(1.0, |wall| wall.share), Ending::WentOff);
                Flown::WentOff(None)
            }
        }
    }
}

impl Wall {
    /// The origin and the velocity of the next leg, after one that covered `way` in a tick of `dt`.
    fn turn(&self, terrain: &Terrain, spec: &ProjectileSpec, way: Vec3, dt: f32) -> [IVec3; 2] {
        let Self { normal, clear, motion, .. } = *self;
        let lifted = clear + normal * CLEARANCE_M;
        let origin = if terrain.is_clear(clear, lifted) { clear.midpoint(lifted) } else { clear };
        let own = motion.unwrap_or_default() / dt;
        let leaving = (way / dt - own).reflect(normal) * spec.bounce;
        // What lies still would be left in the air by a mover.
        if leaving.length() < REST_SPEED && normal.y >= FLOOR_NORMAL_Y && motion.is_none() {
            return in_steps([origin, Vec3::ZERO]);
        }
        in_steps([origin, own + leaving + normal * (HOP_SPEED - leaving.dot(normal)).max(0.0)])
    }
}

/// Each mover is met as it moves, so a rising lift does not swallow what lands on it.
fn first_wall([before, after]: &[Terrain; 2], from: Vec3, to: Vec3) -> Option<Wall> {
    let meet = |collision: &Collision, offset: Vec3, motion: Option<Vec3>| {
        let moved = motion.unwrap_or_default();
        let (direction, length) = (to - from - moved).normalize_and_length();
        let (distance, normal) =
            collision.cast(Ray { origin: from - offset, direction }, length)?;
        let clear = from + moved + direction * (distance - CLEARANCE_M).max(0.0);
        (length > 0.0).then(|| Wall { share: distance / length, normal, clear, motion })
    };
    let movers = before.movers().filter_map(|(index, mover, was)| {
        meet(&mover.collision, was, Some(after.offset(index) - was))
    });
    let walls = movers.chain(meet(&before.map.collision, Vec3::ZERO, None));
    walls.min_by(|a, b| a.share.total_cmp(&b.share))
}

fn in_steps(vectors: [Vec3; 2]) -> [IVec3; 2] {
    [0, 1].map(|part| (vectors[part] * STEPS[part]).round().as_ivec3())
}
