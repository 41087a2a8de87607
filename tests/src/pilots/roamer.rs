//! Runs, strafes, turns, crouches and jumps all the time, and fires without aiming.

use glam::Vec2;
use holdover_shared::replica::Intent;
use holdover_shared::sim::Buttons;
use holdover_shared::view::View;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::Pilot;

/// The trigger is held for a share of each such period, in seconds.
const TRIGGER_PERIOD_S: f32 = 1.5;
/// Slower than this, in metres a second, it has run into something.
const STUCK_SPEED: f32 = 1.5;

pub struct Roamer {
    dice: Pcg32,
    trigger_share: f32,
    trigger_phase: f32,
    /// Seconds since the present whim began, and how long it lasts.
    whim: (f32, f32),
    walk: Vec2,
    /// Radians a second.
    spin: Vec2,
    stance: Buttons,
    /// The chance that a new whim comes with another weapon.
    fickleness: f64,
}

impl Roamer {
    /// One that holds the trigger 40% of the time.
    pub fn new(seed: u64) -> Self {
        let mut dice = Pcg32::seed_from_u64(seed);
        Self {
            trigger_share: 0.4,
            trigger_phase: dice.random(),
            dice,
            whim: (0.0, 0.0),
            walk: Vec2::ZERO,
            spin: Vec2::ZERO,
            stance: Buttons::NONE,
            fickleness: 0.0,
        }
    }

    /// One that also changes weapons every few seconds.
    pub fn juggling(seed: u64) -> Self {
        Self { fickleness: 0.15, ..Self::new(seed) }
    }

    pub fn unarmed(self) -> Self {
        Self { trigger_share: 0.0, ..self }
    }

    fn change_whim(&mut self, stuck: bool) {
        let dice = &mut self.dice;
        self.whim = (0.0, dice.random_range(0.3..1.2));
        // One of the eight directions that keys give.
        let key =
            Vec2::from_angle(f32::from(dice.random_range(0..8u8)) * 45f32.to_radians()).round();
        self.walk = if stuck && key.dot(self.walk) > 0.0 { -key } else { key };
        self.spin = Vec2::new(dice.random_range(-2.5..2.5), dice.random_range(-0.3..0.3));
        self.stance = match dice.random_range(0..10) {
            0 => Buttons::CROUCH,
            1 | 2 => Buttons::JUMP,
            _ => Buttons::NONE,
        };
    }
}

impl Pilot for Roamer {
    fn steer(&mut self, view: &View, dt: f32) -> Intent {
        self.whim.0 += dt;
        let stuck = self.whim.0 > 0.15 && view.state.body.speed() < STUCK_SPEED;
        let mut draw = None;
        if stuck || self.whim.0 > self.whim.1 {
            self.change_whim(stuck);
            if self.fickleness > 0.0 && self.dice.random_bool(self.fickleness) {
                draw = Some(self.dice.random_range(0..view.rules.weapons.len() as u8));
            }
        }
        let was_firing = self.trigger_phase < self.trigger_share;
        self.trigger_phase = (self.trigger_phase + dt / TRIGGER_PERIOD_S).fract();
        let firing = self.trigger_phase < self.trigger_share;
        let levelling = Vec2::Y * view.sight.aim.angles().y * -2.0;
        Intent {
            turn: (self.spin + levelling) * dt.min(0.1),
            walk: self.walk,
            held: self.stance | Buttons::FIRE.when(firing),
            pressed: Buttons::FIRE.when(firing && !was_firing),
            draw,
        }
    }
}
