//! How a player's body answers to input: acceleration, friction, jumping and crouching.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::slide::{HALF_WIDTH_M, HEIGHT_M, Hull};
use super::{Buttons, Command, approach, decay, sin_cos, skeleton, stoop};
use crate::map::{Collision, Effort, Map, Outline, Terrain, USUAL_SPEED};

/// Top speed on foot, in metres a second, unless a level says otherwise.
pub const RUN_SPEED: f32 = USUAL_SPEED;
/// The share of that speed left when crouched.
const CROUCH_PACE: f32 = 0.45;
/// Top speeds gained per second. Net of friction, full speed takes about an eighth of a second.
const GROUND_ACCELERATION: f32 = 13.0;
/// The share of speed lost per second on the ground.
const FRICTION: f32 = 8.0;
/// Below this speed (m/s) friction stays as strong as at it, so that a stop is crisp.
const STOP_SPEED: f32 = 1.8;
/// m/s.
pub(super) const TOP_FALL_SPEED: f32 = 55.0;
const CROUCH_TIME_S: f32 = 0.16;
/// Standing and crouched, in metres.
pub(super) const EYE_HEIGHT_M: [f32; 2] = [1.66, 1.11];
/// How fast the eye catches up after a stair, per second.
const EYE_CATCH_UP: f32 = 12.0;
/// How long the legs take to draw up in a jump, or to come down again.
const TUCK_TIME_S: f32 = 0.125;
/// More triangles than this at a body make a thicket. A move there takes up to a tenth of a millisecond.
const THICKET: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub feet: Vec3,
    /// Level while grounded: slopes and stairs cost no speed.
    pub velocity: Vec3,
    pub grounded: bool,
    /// Held in place, though free to look, crouch and fire.
    pub rooted: bool,
    /// 0 standing, 1 crouched.
    pub crouch: f32,
    /// How far the eye trails the body after a stair, in metres.
    pub eye_lag: f32,
    /// The phase of the walk, 0 to 1.
    pub gait: f32,
    /// 0 on the ground, 1 with the legs drawn up in a jump.
    pub air: f32,
}

impl Body {
    pub(super) fn standing(map: &Map, feet: Vec3) -> Self {
        let (effort, step) = (Effort::unlimited(), map.movement.step_height());
        let terrain = Terrain::bare(map).met_as(Outline::Square);
        let hull = Hull::new(&terrain, &effort, feet, HEIGHT_M[0], Vec2::Y * 2.0 * step);
        // From a step above, since a box with its feet on a slope starts out partly inside it.
        let ground = hull.ground_under(feet + Vec3::Y * step, 2.0 * step);
        Self {
            feet: ground.map_or(feet, |g| g.feet),
            grounded: ground.is_some(),
            ..Self::default()
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * (by_crouch(EYE_HEIGHT_M, self.crouch) + self.eye_lag)
    }

    /// Speed over the ground, in metres a second.
    pub fn speed(&self) -> f32 {
        self.velocity.xz().length()
    }

    /// Whether so many triangles reach into its box that moving is costly. Those that it only stands
    /// on or leans against do not count.
    pub fn is_in_thicket(&self, collision: &Collision) -> bool {
        let [min, max] = self.corners();
        collision.has_more_than(THICKET, min, max)
    }

    /// Of its box.
    pub(crate) fn corners(&self) -> [Vec3; 2] {
        let side = Vec3::new(HALF_WIDTH_M, 0.0, HALF_WIDTH_M);
        [self.feet - side, self.feet + side + Vec3::Y * self.height()]
    }

    pub(super) fn height(&self) -> f32 {
        by_crouch(HEIGHT_M, self.crouch)
    }

    /// Adds to its velocity, up to that of the fastest fall.
    pub fn push(&mut self, velocity: Vec3) {
        self.grounded &= velocity.y <= 0.0;
        self.velocity = (self.velocity + velocity).clamp_length_max(TOP_FALL_SPEED);
        // On the ground a velocity is level.
        self.velocity.y *= f32::from(!self.grounded);
    }

    /// 0 at rest, 1 at a run.
    pub(super) fn pace(&self) -> f32 {
        (self.speed() / RUN_SPEED).min(1.0)
    }

    /// `pace` scales the top speed.
    pub(crate) fn step(&mut self, terrain: &Terrain, command: &Command, pace: f32, dt: f32) {
        let map = terrain.map;
        self.update_crouch(terrain, command.buttons.has(Buttons::CROUCH), dt);
        self.eye_lag = decay(self.eye_lag, EYE_CATCH_UP, dt);
        if self.rooted {
            return;
        }
        self.air = approach(self.air, f32::from(!self.grounded), dt / TUCK_TIME_S);
        let (laws, stance) = (&map.movement, by_crouch([1.0, CROUCH_PACE], self.crouch));
        let wish = wish(command) * laws.speed * pace * stance;
        let climb = self.climb(map, command, wish / laws.speed);
        if let Some(velocity) = climb {
            (self.velocity, self.grounded) = (velocity, false);
        } else if self.grounded {
            self.accelerate_on_ground(wish, dt);
            if command.buttons.has(Buttons::JUMP) {
                self.velocity.y = laws.jump_speed();
                self.grounded = false;
            }
        } else {
            self.steer_in_air(wish, laws.air_control, dt);
        }
        if !self.grounded || self.velocity != Vec3::ZERO {
            self.advance(terrain, if climb.is_some() { 0.0 } else { laws.gravity }, dt);
        }
        // The wall behind a ladder must not take the speed that carries a climber over its top.
        self.velocity = climb.filter(|_| !self.grounded).unwrap_or(self.velocity);
        self.be_carried(map);
    }

    fn advance(&mut self, terrain: &Terrain, gravity: f32, dt: f32) {
        let reach = (self.velocity.length() + gravity * dt) * dt * 1.5
            + Vec2::Y * terrain.map.movement.step_height();
        let effort = Effort::unlimited();
        let hull = Hull::new(terrain, &effort, self.feet, self.height(), reach);
        if self.grounded { self.walk(terrain, hull, dt) } else { self.fly(&hull, gravity, dt) }
    }

    fn update_crouch(&mut self, terrain: &Terrain, wanted: bool, dt: f32) {
        let blocked = || {
            let height = self.height();
            let rise = HEIGHT_M[0] - height;
            !Hull::new(terrain, &Effort::unlimited(), self.feet, height, Vec2::Y * rise)
                .is_clear(self.feet, Vec3::Y * rise)
        };
        let is_held_down = !wanted && self.crouch > 0.0 && blocked();
        if !(is_held_down && stoop::is_called_for(terrain, self.feet)) {
            let down = f32::from(wanted || is_held_down);
            self.crouch = approach(self.crouch, down, dt / CROUCH_TIME_S);
        }
    }

    fn accelerate_on_ground(&mut self, wish: Vec3, dt: f32) {
        let (speed, top_speed) = (self.speed(), wish.length());
        // A gentle push on a stick must still beat the friction that stops the body.
        let stop_speed = if top_speed > 0.0 { STOP_SPEED.min(top_speed) } else { STOP_SPEED };
        let slowed = (speed - speed.max(stop_speed) * FRICTION * dt).max(0.0);
        let pushed = self.velocity.clamp_length_max(slowed) + wish * GROUND_ACCELERATION * dt;
        self.velocity = pushed.clamp_length_max(slowed.max(top_speed));
    }

    /// Steering turns the flight but never makes it faster than the run, so hopping gains nothing.
    fn steer_in_air(&mut self, wish: Vec3, control: f32, dt: f32) {
        let pushed = self.velocity.with_y(0.0) + wish.normalize_or_zero() * control * dt;
        let limit = self.speed().max(wish.length());
        self.velocity = pushed.clamp_length_max(limit).with_y(self.velocity.y);
    }

    fn walk(&mut self, terrain: &Terrain, hull: Hull, dt: f32) {
        let (hull, moved) = self.walk_or_stoop(terrain, hull, dt);
        let ground = hull.ground_under(moved.feet, hull.step_height);
        let feet = ground.map_or(moved.feet, |ground| ground.feet);
        if ground.is_some_and(|ground| ground.level) {
            let lag = self.eye_lag - (feet.y - self.feet.y);
            self.eye_lag = lag.clamp(-hull.step_height, hull.step_height);
        }
        (self.feet, self.velocity, self.grounded) = (feet, moved.velocity, ground.is_some());
        if self.velocity != Vec3::ZERO {
            self.gait = (self.gait + dt / skeleton::cycle_s(self.pace())).fract();
        }
    }

    /// Half of gravity before the move and half after, so that a jump is as high at any tick rate.
    fn fly(&mut self, hull: &Hull, gravity: f32, dt: f32) {
        let pull = |velocity: Vec3| {
            velocity.with_y((velocity.y - gravity * dt / 2.0).max(-TOP_FALL_SPEED))
        };
        let (moved, landed) = hull.fly(self.feet, pull(self.velocity), dt);
        self.feet = moved.feet;
        self.velocity = if landed { moved.velocity.with_y(0.0) } else { pull(moved.velocity) };
        self.grounded = landed;
    }

    pub(super) fn is_sane(&self) -> bool {
        self.feet.length() < 1e5
            && self.velocity.length() < 1e3
            && self.eye_lag.abs() <= 1.0
            && [self.crouch, self.gait, self.air].iter().all(|share| (0.0..=1.0).contains(share))
    }
}

/// The direction asked for, in the world, no longer than one.
fn wish(command: &Command) -> Vec3 {
    let stick = Vec2::new(command.right.into(), command.forward.into()) / 127.0;
    let Vec2 { x: right, y: forward } = stick.clamp_length_max(1.0);
    let (sin, cos) = sin_cos(command.aim.angles().x);
    Vec3::new(right * cos - forward * sin, 0.0, -right * sin - forward * cos)
}

pub(super) fn by_crouch([standing, crouched]: [f32; 2], crouch: f32) -> f32 {
    standing + (crouched - standing) * crouch
}
