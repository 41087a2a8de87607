//! A round that left a barrel, with the very bits that the server judged it by.

use glam::{Vec2, Vec3};

use super::sheet::row;
use crate::map::Ray;
use crate::protocol::{Malformed, Verdict, require};
use crate::sim::{Aim, Eye, PlayerId, Round, Rules, Sight, Stamp, Wake};
use crate::time::{PredictedTime, Tick, ViewTime};

row! {
    /// A float is kept as its bits.
    struct Numbers {
        /// Of its moment in the footage.
        moment,
        shooter,
        weapon,
        /// From the instant of the shooter's body to the shot, in 256ths of a tick.
        own_age,
        /// From the first snapshot on the screen to the shot, and to the second.
        view_age,
        view_span,
        view_fraction,
        yaw,
        pitch,
        eye_x,
        eye_y,
        eye_z,
        kick_yaw,
        kick_pitch,
        round_x,
        round_y,
        /// Less what the other two would give.
        round_z,
        pellets_turn,
        /// Who was hidden in the first snapshot, and for whom that differs in the second.
        hidden_0,
        hidden_1,
        hidden_2,
        hidden_3,
        changed_0,
        changed_1,
        changed_2,
        changed_3,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Discharge {
    pub(crate) shooter: PlayerId,
    /// Its slot.
    pub(crate) weapon: u8,
    pub(crate) sight: Sight,
    pub(crate) eye: Eye,
    pub(super) round: Round,
    /// In the two snapshots that were on the screen.
    pub(crate) hidden: [u128; 2],
    /// See [`Wake::leads`].
    pub(crate) leads: Vec<(usize, f32)>,
    pub(crate) verdict: Verdict,
}

impl Discharge {
    /// By the owner of `wake`, with the weapon in a slot.
    pub fn new(
        wake: &Wake,
        sight: Sight,
        eye: Eye,
        weapon: u8,
        round: Round,
        verdict: Verdict,
    ) -> Self {
        let (shooter, leads) = (wake.owner(), wake.leads(sight.stamp).collect());
        Self { shooter, weapon, sight, eye, round, hidden: [0; 2], leads, verdict }
    }

    /// With a bit for each slot that was hidden, in each of the two snapshots on the screen.
    pub fn hiding(self, hidden: [u128; 2]) -> Self {
        Self { hidden, ..self }
    }

    /// Once the shot has landed.
    pub fn judged(self, verdict: &Verdict) -> Self {
        Self { verdict: verdict.clone(), ..self }
    }

    /// Of its bullets, or of its projectiles as they set off.
    pub(crate) fn rays(&self) -> impl Iterator<Item = Ray> {
        self.eye.bullets(self.sight.aim, self.round)
    }

    /// All but its leads and its verdict.
    pub(super) fn cells(&self, moment: usize) -> [i32; Numbers::WIDTH] {
        let (Sight { aim, stamp: Stamp { own, view } }, shot) = (self.sight, self.verdict.shot);
        let bits = |float: f32| float.to_bits() as i32;
        let [eye_x, eye_y, eye_z] = self.eye.position.to_array().map(bits);
        let [kick_yaw, kick_pitch] = self.eye.kick.to_array().map(bits);
        let [round_x, round_y, round_z] = self.round.direction.to_array().map(bits);
        let round_z = round_z.wrapping_sub(likely_z(round_x, round_y));
        let [hidden_0, hidden_1, hidden_2, hidden_3] = super::split(self.hidden[0]);
        let [changed_0, changed_1, changed_2, changed_3] =
            super::split(self.hidden[0] ^ self.hidden[1]);
        #[rustfmt::skip]
        let numbers = Numbers {
            moment: moment as i32,
            shooter: self.shooter.0.into(),
            weapon: self.weapon.into(),
            own_age: (PredictedTime::at(shot).0 - own.0) as i32,
            view_age: (shot - view.from) as i32,
            view_span: (view.to - view.from) as i32,
            view_fraction: view.fraction.into(),
            yaw: aim.yaw.into(),
            pitch: aim.pitch.into(),
            pellets_turn: bits(self.round.turn()),
            eye_x, eye_y, eye_z, kick_yaw, kick_pitch, round_x, round_y, round_z,
            hidden_0, hidden_1, hidden_2, hidden_3, changed_0, changed_1, changed_2, changed_3,
        };
        numbers.cells()
    }

    pub(super) fn from_cells(
        rules: &Rules,
        cells: [i32; Numbers::WIDTH],
        (leads, verdict): (Vec<(usize, f32)>, Verdict),
    ) -> Result<Self, Malformed> {
        let (own, float) = (Numbers::from_cells(cells), |bits: i32| f32::from_bits(bits as u32));
        let position = Vec3::from([own.eye_x, own.eye_y, own.eye_z].map(float));
        let kick = Vec2::from([own.kick_yaw, own.kick_pitch].map(float));
        let round_z = own.round_z.wrapping_add(likely_z(own.round_x, own.round_y));
        let direction = Vec3::from([own.round_x, own.round_y, round_z].map(float));
        let (turn, weapon) = (float(own.pellets_turn), own.weapon as u8);
        let is_sound = position.length() < 1e5
            && kick.length() + turn.abs() < 10.0
            && direction.is_normalized()
            && leads.iter().all(|&(_, ticks)| (0.0..1e6).contains(&ticks));
        require(is_sound, "an impossible shot")?;

        let from: Tick = verdict.shot - i64::from(own.view_age);
        let view =
            ViewTime { from, to: from + own.view_span.into(), fraction: own.view_fraction as u8 };
        let at = PredictedTime(PredictedTime::at(verdict.shot).0 - i64::from(own.own_age));
        let aim = Aim { yaw: own.yaw as i16, pitch: own.pitch as i16 };
        let hidden = super::join([own.hidden_0, own.hidden_1, own.hidden_2, own.hidden_3]);
        let changed = super::join([own.changed_0, own.changed_1, own.changed_2, own.changed_3]);
        Ok(Self {
            shooter: PlayerId(own.shooter as u8),
            weapon,
            sight: Sight { aim, stamp: Stamp { own: at, view } },
            eye: Eye { position, kick },
            round: Round::of(rules.weapon(weapon), direction, turn),
            hidden: [hidden, hidden ^ changed],
            leads,
            verdict,
        })
    }
}

/// Of a direction ahead. All three are a float's bits.
fn likely_z(x: i32, y: i32) -> i32 {
    let [x, y] = [x, y].map(|bits| f32::from_bits(bits as u32));
    (-(1.0 - x * x - y * y).max(0.0).sqrt()).to_bits() as i32
}
