//! The weapon in hand: trigger, magazine, spread and recoil. Timers count microseconds and carry their
//! remainders, so the rate of fire is the same at every tick rate.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use rand::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::weapon_spec::{Burst, MAX_WEAPONS, Pellets};
use super::{Body, Buttons, Command, FireMode, WeaponSpec, approach, decay, sin_cos};
use crate::map::swing_to;
use crate::time::TickRate;

/// Recoil never turns the view farther than this on either axis, in radians.
const MAX_KICK_RAD: f32 = 0.6;
/// How fast the view follows a shot's kick, per second: a punch of some 30 ms rather than a jump.
const KICK_RISE: f32 = 45.0;
/// The most spare magazines that can be picked up for one weapon.
const MAX_MAGAZINES: u16 = 6;
/// From one pellet to the next round their cone, in radians. It leaves no gaps and no clumps.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    /// Which of the rules' weapons it is.
    pub slot: u8,
    pub rounds: u16,
    pub mode: FireMode,
    /// Rounds that the last pull of the trigger still asks for.
    pub(crate) due: u8,
    pub(crate) cooldown_us: i32,
    pub(crate) reload_us: i32,
    pub(crate) draw_us: i32,
    /// Rounds fired in this life. With `seed` it decides where the next one goes.
    pub shots: u32,
    pub(crate) seed: u32,
    /// Spread from sustained fire, in degrees.
    pub(crate) bloom: f32,
    /// Recoil as yaw and pitch added to the aim, in radians.
    pub kick: Vec2,
    /// Recoil that has yet to reach `kick`.
    pub(crate) impulse: Vec2,
    /// 0 at the hip, 1 at the eye.
    pub sights: f32,
    /// The rounds and the mode of each weapon, as it was put away.
    pub(crate) stowed: [(u16, FireMode); MAX_WEAPONS],
    /// A bit for each slot whose weapon the player does not carry.
    #[serde(default)]
    pub(crate) missing: u8,
    /// No other can be drawn.
    #[serde(default)]
    pub(crate) locked: bool,
    /// Reloading takes its rounds from `spare`, which has those of each slot.
    #[serde(default)]
    pub(crate) rationed: bool,
    #[serde(default)]
    pub(crate) spare: [u16; MAX_WEAPONS],
    /// Counts the pushes of other players' blasts, which no client can predict.
    #[serde(default)]
    pub(crate) jolts: u8,
}

/// A round that has left the barrel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// Where it goes, as seen by a shooter who looks along -Z.
    pub direction: Vec3,
    /// With the angle by which their pattern is turned, in radians.
    pellets: Option<(Pellets, f32)>,
}

impl Round {
    /// One of a weapon, with its pellets [turned](Round::turn) so.
    pub(crate) fn of(spec: &WeaponSpec, direction: Vec3, turn: f32) -> Self {
        Self { direction, pellets: spec.pellets.map(|pellets| (pellets, turn)) }
    }

    /// Of the pattern of its pellets, in radians.
    pub(crate) fn turn(self) -> f32 {
        self.pellets.map_or(0.0, |(_, turn)| turn)
    }

    /// The direction of each of its bullets, seen in the same way.
    pub fn bullets(self) -> impl Iterator<Item = Vec3> {
        (0..self.pellets.map_or(1, |(pellets, _)| pellets.count)).map(move |index| {
            let Some((Pellets { count, spread }, turn)) = self.pellets else {
                return self.direction;
            };
            let out = ((f32::from(index) + 0.5) / f32::from(count)).sqrt();
            let pellet =
                off_axis(spread.to_radians() * out, turn + GOLDEN_ANGLE * f32::from(index));
            swing_to(self.direction) * pellet
        })
    }
}

/// The direction that lies `angle` from -Z, at a `bearing` round it.
fn off_axis(angle: f32, bearing: f32) -> Vec3 {
    let ((out, forward), (sin, cos)) = (sin_cos(angle), sin_cos(bearing));
    Vec3::new(out * cos, out * sin, -forward)
}

fn bit(slot: u8) -> u8 {
    1_u8.checked_shl(slot.into()).unwrap_or(0)
}

impl Weapon {
    /// All full, with the first in hand.
    pub(super) fn loaded(specs: &[WeaponSpec], seed: u32) -> Self {
        let full = |slot| specs.get(slot).map(|spec: &WeaponSpec| (spec.magazine, spec.modes[0]));
        let stowed: [_; MAX_WEAPONS] = std::array::from_fn(|slot| full(slot).unwrap_or_default());
        Self { rounds: stowed[0].0, mode: stowed[0].1, seed, stowed, ..Self::default() }
    }

    /// Takes another weapon in hand, if the player [may draw](Weapon::may_draw) it. That ends a
    /// reload, and never shortens the wait after a shot.
    pub fn draw(&mut self, specs: &[WeaponSpec], slot: u8) {
        let Some(spec) =
            specs.get(usize::from(slot)).filter(|_| slot != self.slot && self.may_draw(slot))
        else {
            return;
        };
        self.stowed[usize::from(self.slot)] = (self.rounds, self.mode);
        (self.rounds, self.mode) = self.stowed[usize::from(slot)];
        (self.slot, self.draw_us, self.reload_us) = (slot, spec.draw_us(), 0);
        (self.due, self.bloom, self.sights) = (0, 0.0, 0.0);
    }

    /// Whether the player has the weapon of a slot. A life starts with all of them.
    pub fn carries(&self, slot: u8) -> bool {
        bit(slot) & !self.missing != 0
    }

    pub fn may_draw(&self, slot: u8) -> bool {
        self.carries(slot) && (!self.locked || slot == self.slot)
    }

    /// Adds a weapon with a full magazine, or fills the one that is there. Empty hands draw it.
    pub fn give(&mut self, specs: &[WeaponSpec], slot: u8) {
        let Some(spec) = specs.get(usize::from(slot)) else { return };
        self.missing &= !bit(slot);
        self.stowed[usize::from(slot)].0 = spec.magazine;
        if slot == self.slot {
            (self.rounds, self.reload_us) = (spec.magazine, 0);
        } else if !self.carries(self.slot) {
            self.draw(specs, slot);
        }
    }

    /// Removes a weapon. If it was in hand, the first that is left is drawn.
    pub fn take(&mut self, specs: &[WeaponSpec], slot: u8) {
        self.missing |= bit(slot);
        if slot == self.slot {
            self.locked = false;
            let left = (0..specs.len() as u8).find(|&other| self.carries(other));
            self.draw(specs, left.unwrap_or(slot));
        }
    }

    /// Puts a weapon in hand, whether or not it was carried, and keeps it there. `None` lets go of that.
    pub fn lock(&mut self, specs: &[WeaponSpec], slot: Option<u8>) {
        self.locked = false;
        if let Some(slot) = slot.filter(|&slot| usize::from(slot) < specs.len()) {
            self.missing &= !bit(slot);
            self.draw(specs, slot);
            self.locked = true;
        }
    }

    /// From now on ammunition runs out. Each weapon that is carried gets so many spare magazines.
    pub fn ration(&mut self, specs: &[WeaponSpec], magazines: u8) {
        self.rationed = true;
        for (slot, spec) in (0..).zip(specs) {
            let rounds = spec.magazine.saturating_mul(magazines.into());
            self.spare[usize::from(slot)] = rounds * u16::from(self.carries(slot));
        }
    }

    /// Adds spare magazines for a weapon that is carried, up to six, if ammunition can run out.
    pub fn supply(&mut self, specs: &[WeaponSpec], slot: u8, magazines: u8) {
        let spec = specs.get(usize::from(slot)).filter(|_| self.rationed && self.carries(slot));
        let Some((spec, spare)) = spec.zip(self.spare.get_mut(usize::from(slot))) else { return };
        let room = spec.magazine.saturating_mul(MAX_MAGAZINES).saturating_sub(*spare);
        *spare += spec.magazine.saturating_mul(magazines.into()).min(room);
    }

    /// The rounds that are left for reloading the weapon in hand, if they can run out.
    pub fn spare(&self) -> Option<u16> {
        self.spare.get(usize::from(self.slot)).copied().filter(|_| self.rationed)
    }

    /// Whether a mode has taken, locked or rationed any weapon.
    pub fn is_restricted(&self) -> bool {
        self.missing != 0 || self.locked || self.rationed
    }

    /// How much of the draw is left, from 1 to 0. Empty hands stay lowered.
    pub fn lowered(&self, spec: &WeaponSpec) -> f32 {
        let left = self.draw_us as f32 / spec.draw_us().max(1) as f32;
        if self.carries(self.slot) { left } else { 1.0 }
    }

    /// The half-angle of the cone that the next round will lie in, in radians.
    pub fn spread(&self, spec: &WeaponSpec, body: &Body) -> f32 {
        let spread = &spec.spread;
        let moving = spread.running * body.pace();
        let airborne = if body.grounded || body.rooted { 0.0 } else { spread.airborne };
        let stance = 1.0 + (spread.crouched - 1.0) * body.crouch;
        let sights = 1.0 + (spec.sights.spread - 1.0) * self.sights;
        ((spread.at_rest + self.bloom + moving + airborne) * stance * sights).to_radians()
    }

    /// How far a reload has come, from 0 to 1, while there is one.
    pub fn reloading(&self, spec: &WeaponSpec) -> Option<f32> {
        (self.reload_us > 0).then(|| 1.0 - self.reload_us as f32 / spec.reload_us() as f32)
    }

    pub(super) fn step(
        &mut self,
        spec: &WeaponSpec,
        command: &Command,
        body: &Body,
        rate: TickRate,
    ) -> Option<Round> {
        self.work_controls(spec, command.buttons);
        let held = self.mode == FireMode::Auto && command.buttons.has(Buttons::FIRE);
        let ready = self.cooldown_us <= 0 && self.is_in_order();
        let fires = ready && (held || self.due > 0) && command.sight.is_some();
        let round = fires.then(|| self.fire(spec, body));
        self.run_timers(spec, rate.step_us());
        self.settle(spec, command.buttons.has(Buttons::SIGHTS), rate.step_s());
        round
    }

    fn is_in_order(&self) -> bool {
        self.reload_us == 0 && self.draw_us == 0 && self.rounds > 0 && self.carries(self.slot)
    }

    fn burst(&self, spec: &WeaponSpec) -> Option<Burst> {
        spec.burst.filter(|_| self.mode == FireMode::Burst)
    }

    fn work_controls(&mut self, spec: &WeaponSpec, buttons: Buttons) {
        if buttons.has(Buttons::FIRE_MODE) {
            let current = spec.modes.iter().position(|&mode| mode == self.mode).unwrap_or(0);
            self.mode = spec.modes[(current + 1) % spec.modes.len()];
            self.due = 0;
        }
        let pulled = buttons.has(Buttons::PULL);
        let reload = buttons.has(Buttons::RELOAD) || (pulled && self.rounds == 0);
        if reload && self.reload_us == 0 && self.rounds < spec.magazine && self.spare() != Some(0) {
            self.reload_us = spec.reload_us();
        }
        if !self.is_in_order() {
            self.due = 0;
        } else if pulled && self.due == 0 {
            self.due = self.burst(spec).map_or(1, |burst| burst.rounds);
        }
    }

    fn fire(&mut self, spec: &WeaponSpec, body: &Body) -> Round {
        // PCG's raw output is fixed by its definition, whatever the version of the crate.
        let count = u64::from(self.shots).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut dice = Pcg32::new(count, self.seed.into());
        let mut unit = || (dice.next_u32() >> 8) as f32 / (1 << 24) as f32;
        // The square root spreads rounds evenly over the cone's base.
        let direction = off_axis(self.spread(spec, body) * unit().sqrt(), TAU * unit());
        let kick = Vec2::new(spec.recoil.sideways * (2.0 * unit() - 1.0), spec.recoil.up);

        self.rounds -= 1;
        self.shots = self.shots.wrapping_add(1);
        self.due = self.due.saturating_sub(1);
        self.cooldown_us += spec.shot_interval_us();
        self.impulse += kick.map(f32::to_radians);
        let burst = self.burst(spec);
        let bloom = spec.spread.bloom_per_shot * burst.map_or(1.0, |burst| burst.bloom);
        self.bloom = (self.bloom + bloom).min(spec.spread.bloom_limit);
        if let Some(burst) = burst.filter(|_| self.due == 0) {
            self.cooldown_us += (burst.pause_seconds * 1e6) as i32;
        }
        Round::of(spec, direction, TAU * unit())
    }

    fn run_timers(&mut self, spec: &WeaponSpec, step_us: i32) {
        // The overshoot counts towards a round fired on the very next tick, and is then forgotten.
        self.cooldown_us = if self.cooldown_us > 0 { self.cooldown_us - step_us } else { 0 };
        self.draw_us = (self.draw_us - step_us).max(0);
        if self.reload_us > 0 {
            self.reload_us = (self.reload_us - step_us).max(0);
            if self.reload_us == 0 {
                let taken =
                    spec.magazine.saturating_sub(self.rounds).min(self.spare().unwrap_or(u16::MAX));
                self.spare[usize::from(self.slot)] -= taken * u16::from(self.rationed);
                self.rounds = (self.rounds + taken).min(spec.magazine);
            }
        }
    }

    fn settle(&mut self, spec: &WeaponSpec, sights: bool, dt: f32) {
        self.bloom = approach(self.bloom, 0.0, spec.spread.recovery * dt);
        let impulse = self.impulse.map(|axis| decay(axis, KICK_RISE, dt));
        let kick = self.kick + (self.impulse - impulse);
        let settle =
            |axis| decay(axis, spec.recoil.recovery, dt).clamp(-MAX_KICK_RAD, MAX_KICK_RAD);
        (self.kick, self.impulse) = (kick.map(settle), impulse);
        let raised = f32::from(
            sights && self.carries(self.slot) && self.reload_us == 0 && self.draw_us == 0,
        );
        self.sights = approach(self.sights, raised, dt / spec.sights.raise_seconds);
    }

    pub(super) fn is_sane(&self, specs: &[WeaponSpec]) -> bool {
        let Some(spec) = specs.get(usize::from(self.slot)) else { return false };
        (0.0..=1.0).contains(&self.sights)
            && (0.0..=spec.spread.bloom_limit).contains(&self.bloom)
            && (0..=spec.draw_us()).contains(&self.draw_us)
            && (0..=spec.reload_us()).contains(&self.reload_us)
            && self.kick.length() + self.impulse.length() < 10.0
    }
}
