//! What only one player had on their screen, some 64 times a second: where they looked, their weapon, and
//! how far behind they saw the others. It is rounded to about a pixel. A shot has its own exact record.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use super::sheet::row;
use crate::sim::{Aim, FireMode, PlayerId, PlayerState, Rules, Wake};
use crate::time::{Tick, TickRate};

/// The least rate of glances, a second, at a tick rate that has as many.
const PER_S: u32 = 64;
/// The units of a glance's numbers. An angle's is one count of a mouse at the usual sensitivity.
const ANGLE_RAD: f32 = TAU / 8192.0;
const LAG_TICKS: f32 = 0.25;
const HEIGHT_M: f32 = 1.0 / 256.0;
const TIMER_US: f32 = 1e6 / PER_S as f32;
const SIGHTS: f32 = 1.0 / 16.0;
const BLOOM_DEGREES: f32 = 0.1;
/// In the order of their discriminants.
const MODES: [FireMode; 3] = [FireMode::Semi, FireMode::Burst, FireMode::Auto];

row! {
    struct Numbers {
        /// Of its moment in the footage, while it is coded.
        moment,
        /// How many ticks before that moment the last step was due.
        late,
        /// From the instant of the others on the screen to that of the player's own body.
        lag,
        /// With the recoil.
        yaw,
        pitch,
        eye_lag,
        health,
        /// Ticks, or zero.
        respawn_in,
        waiting,
        rounds,
        /// One more than there are, or zero if they never run out.
        spare,
        mode,
        missing,
        locked,
        reload,
        draw,
        sights,
        bloom,
        /// One more than the index of the mover that was called last, and the ticks since that call.
        called,
        called_for,
        /// A bit for each player who is hidden.
        hidden_0,
        hidden_1,
        hidden_2,
        hidden_3,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glance {
    pub(crate) player: PlayerId,
    pub(super) numbers: Numbers,
}

impl Glance {
    /// Whether players glance in this tick.
    pub fn is_due(rate: TickRate, tick: Tick) -> bool {
        tick.0 % i64::from((rate.hz() / PER_S).max(1)) == 0
    }

    /// Of the owner of `wake` at `tick`, after the step `last_step`. `lag` is in ticks.
    pub fn new(
        state: &PlayerState,
        wake: &Wake,
        tick: Tick,
        last_step: Tick,
        lag: f32,
        health: u8,
        respawn_at: Option<Tick>,
    ) -> Self {
        let (weapon, steps) =
            (&state.weapon, |value: f32, unit: f32| (value / unit).round() as i32);
        let look = state.aim.angles() + weapon.kick;
        let (hidden_0, hidden_1, hidden_2, hidden_3) = Default::default();
        let call = wake.last_call();
        let numbers = Numbers {
            moment: 0,
            late: (tick - last_step) as i32,
            lag: steps(lag, LAG_TICKS),
            yaw: steps(look.x, ANGLE_RAD),
            pitch: steps(look.y, ANGLE_RAD),
            eye_lag: steps(state.body.eye_lag, HEIGHT_M),
            health: health.into(),
            respawn_in: respawn_at.map_or(0, |at| (at - tick) as i32),
            waiting: state.waiting.into(),
            rounds: weapon.rounds.into(),
            spare: weapon.spare().map_or(0, |spare| i32::from(spare) + 1),
            mode: weapon.mode as i32,
            missing: weapon.missing.into(),
            locked: weapon.locked.into(),
            reload: (weapon.reload_us as f32 / TIMER_US).ceil() as i32,
            draw: (weapon.draw_us as f32 / TIMER_US).ceil() as i32,
            sights: steps(weapon.sights, SIGHTS),
            bloom: steps(weapon.bloom, BLOOM_DEGREES),
            called: call.map_or(0, |(mover, _)| mover as i32 + 1),
            called_for: call.map_or(0, |(_, first)| (tick - first) as i32),
            hidden_0,
            hidden_1,
            hidden_2,
            hidden_3,
        };
        Self { player: wake.owner(), numbers }
    }

    /// With a bit for each slot that is hidden from its player.
    pub fn hiding(self, hidden: u128) -> Self {
        let [hidden_0, hidden_1, hidden_2, hidden_3] = super::split(hidden);
        Self { numbers: Numbers { hidden_0, hidden_1, hidden_2, hidden_3, ..self.numbers }, ..self }
    }

    /// The number of the step that it follows. This and the next two take its moment's tick.
    pub(crate) fn step(&self, tick: Tick) -> Tick {
        tick - i64::from(self.numbers.late)
    }

    pub(crate) fn respawn_at(&self, tick: Tick) -> Option<Tick> {
        (self.numbers.respawn_in > 0).then(|| tick + self.numbers.respawn_in.into())
    }

    /// See [`Wake::last_call`].
    pub(crate) fn last_call(&self, tick: Tick) -> Option<(usize, Tick)> {
        let mover = (self.numbers.called as usize).checked_sub(1)?;
        Some((mover, tick - i64::from(self.numbers.called_for)))
    }

    pub(crate) fn health(&self) -> u8 {
        self.numbers.health as u8
    }

    pub(crate) fn hidden(&self) -> u128 {
        let Numbers { hidden_0, hidden_1, hidden_2, hidden_3, .. } = self.numbers;
        super::join([hidden_0, hidden_1, hidden_2, hidden_3])
    }

    /// Gives `state`, which has its weapon's slot, what it had `share` of the way to the `next` glance.
    /// Returns the lag there, in ticks.
    pub(crate) fn restore(
        &self,
        rules: &Rules,
        (next, share): (&Self, f32),
        state: &mut PlayerState,
    ) -> f32 {
        let (own, weapon) = (self.numbers, &mut state.weapon);
        let blend = |number: fn(&Numbers) -> i32, unit: f32| {
            (number(&own) as f32).lerp(number(&next.numbers) as f32, share) * unit
        };
        // A timer leaps to its start.
        let timer = |number: fn(&Numbers) -> i32, length: i32| {
            (blend(number, TIMER_US).min(number(&own) as f32 * TIMER_US) as i32).min(length).max(0)
        };
        let spec = rules.weapon(weapon.slot);
        (weapon.rounds, weapon.missing) = (own.rounds as u16, own.missing as u8);
        weapon.mode = MODES.get(own.mode as usize).copied().unwrap_or_default();
        (weapon.locked, weapon.rationed) = (own.locked != 0, own.spare != 0);
        weapon.spare.fill((own.spare as u16).saturating_sub(1));
        weapon.reload_us = timer(|row| row.reload, spec.reload_us());
        weapon.draw_us = timer(|row| row.draw, spec.draw_us());
        weapon.sights = blend(|row| row.sights, SIGHTS).clamp(0.0, 1.0);
        weapon.bloom = blend(|row| row.bloom, BLOOM_DEGREES).min(spec.spread.bloom_limit).max(0.0);

        let turn = i32::from((next.numbers.yaw.wrapping_sub(own.yaw) << 3) as i16 >> 3);
        let yaw = ((own.yaw % 8192) as f32 + turn as f32 * share) * ANGLE_RAD;
        let pitch = blend(|row| row.pitch, ANGLE_RAD).clamp(-TAU / 4.0, TAU / 4.0);
        (state.aim, state.waiting) = (Aim::from_angles(Vec2::new(yaw, pitch)), own.waiting as u16);
        state.body.eye_lag = blend(|row| row.eye_lag, HEIGHT_M).clamp(-1.0, 1.0);
        blend(|row| row.lag, LAG_TICKS).clamp(0.0, rules.rate.hz() as f32)
    }
}
