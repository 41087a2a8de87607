//! What a projectile does when it goes off.

use glam::Vec3;

use super::movement::by_crouch;
use super::slide::{HALF_WIDTH_M, HEIGHT_M};
use super::{Leg, PlayerId, PlayerState, Rules, Runs, Victim, Zone};
use crate::time::{PredictedTime, Tick};

/// The points of a body that cover is tested at, as shares of its height.
const COVERED_PARTS: [f32; 3] = [0.15, 0.5, 0.9];

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detonation {
    pub shooter: PlayerId,
    /// The command that fired it.
    pub shot: Tick,
    /// Its slot.
    pub weapon: u8,
    /// Where its last leg began.
    pub from: Vec3,
    pub at: Vec3,
    pub time: PredictedTime,
    /// The tick whose players and targets its shooter saw around it.
    pub seen: Tick,
    pub struck: Option<Victim>,
    /// To its shooter, who has been pushed already.
    pub own_harm: u8,
}

impl Detonation {
    /// Of a leg that has gone off in the step `number`.
    pub(super) fn of(
        rules: &Rules,
        leg: &Leg,
        number: Tick,
        struck: Option<Victim>,
    ) -> Option<Self> {
        let (Leg { shooter, shot, weapon, lag, .. }, (time, ray)) = (*leg, leg.blast(rules)?);
        let (from, seen) = (leg.at(rules, PredictedTime::at(leg.from)).0, number - i64::from(lag));
        Some(Self { shooter, shot, weapon, from, at: ray.origin, time, seen, struck, own_harm: 0 })
    }

    /// The harm to a victim whose feet are there, and the push in metres a second, if it is in reach.
    pub fn effect(
        &self,
        rules: &Rules,
        runs: &Runs,
        victim: Victim,
        (feet, crouch): (Vec3, f32),
    ) -> Option<(u8, Vec3)> {
        let (weapon, height) = (rules.weapon(self.weapon), by_crouch(HEIGHT_M, crouch));
        let projectile = weapon.projectile.as_ref()?;
        let (blast, part) = (&projectile.blast, |share: f32| feet + Vec3::Y * height * share);
        let push = (part(0.5) - self.at).normalize_or(Vec3::Y) * blast.push;
        if self.struck == Some(victim) {
            let ticks = self.time.ticks() - self.shot.0 as f64;
            let flown = projectile.speed * ticks as f32 * rules.rate.step_s();
            return Some((weapon.damage.to(Zone::Torso, flown), push));
        }
        let gap = (self.at.distance(self.at.clamp(feet, part(1.0))) - HALF_WIDTH_M).max(0.0);
        if gap >= blast.radius {
            return None;
        }
        let terrain = runs.terrain(rules, self.time);
        let hidden = COVERED_PARTS.iter().filter(|&&share| !terrain.is_clear(self.at, part(share)));
        let open = 1.0 - blast.cover * hidden.count() as f32 / COVERED_PARTS.len() as f32;
        let share = (1.0 - gap / blast.radius) * open;
        (share > 0.0).then(|| ((f32::from(blast.damage) * share).round() as u8, push * share))
    }

    /// Pushes its shooter, and notes their harm.
    pub(super) fn rebound(&mut self, rules: &Rules, runs: &Runs, state: &mut PlayerState) {
        let (own, body) = (Victim::Player(self.shooter), &mut state.body);
        let effect =
            self.effect(rules, runs, own, (body.feet, body.crouch)).filter(|_| state.alive);
        if let Some(((harm, push), spec)) = effect.zip(rules.weapon(self.weapon).projectile) {
            self.own_harm = (f32::from(harm) * spec.blast.own_damage).round() as u8;
            body.push(push * f32::from(!body.rooted));
        }
    }
}

impl PlayerState {
    /// The push of another player's blast. The owner's client can tell it from a misprediction.
    pub fn jolt(&mut self, push: Vec3) {
        if push != Vec3::ZERO && !self.body.rooted {
            self.body.push(push);
            self.weapon.jolts = self.weapon.jolts.wrapping_add(1);
        }
    }
}
