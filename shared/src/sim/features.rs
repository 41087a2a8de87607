//! What ladders, pads and teleporters do to a body. They keep no state, so they are predicted like a jump.

use glam::Vec3;

use super::movement::TOP_FALL_SPEED;
use super::slide::HALF_WIDTH_M;
use super::{Body, Buttons, Command};
use crate::map::{Effect, Feature, Map, PAD_ARC_M};

/// In metres a second.
const CLIMB_SPEED: f32 = 3.6;
/// How far a climber's hands reach from their middle, to the side and then farther ahead, in metres.
const SHOULDER_M: f32 = 0.1;
const GRASP_M: f32 = 0.45;
/// One who looks down more steeply than this, in radians, descends by moving towards a ladder.
const DESCENDING_PITCH: f32 = -0.7;

impl Body {
    /// Those that its box reaches into.
    pub fn features<'a>(&self, map: &'a Map) -> impl Iterator<Item = &'a Feature> + use<'a> {
        let corners = self.corners();
        map.features.iter().filter(move |feature| feature.overlaps(corners))
    }

    pub(crate) fn ladder<'a>(&self, map: &'a Map) -> Option<&'a Feature> {
        // One who steps off its top catches hold.
        let (below, above) = (0.05 * f32::from(!self.grounded), self.corners()[1].y - self.feet.y);
        let is_in_reach = |ladder: &&Feature| {
            let reach = ladder.normal() * GRASP_M + Vec3::new(SHOULDER_M, 0.0, SHOULDER_M);
            ladder.overlaps([self.feet - reach.with_y(below), self.feet + reach.with_y(above)])
        };
        map.features.iter().filter(|own| matches!(own.effect, Effect::Ladder)).find(is_in_reach)
    }

    /// Its velocity, if it holds on to a ladder. Moving towards that goes up, and away from it down.
    /// `wish` is no longer than one.
    pub(super) fn climb(&self, map: &Map, command: &Command, wish: Vec3) -> Option<Vec3> {
        let ladder = self.ladder(map).filter(|_| self.velocity.y <= CLIMB_SPEED)?;
        let offset = (ladder.at - self.feet).dot(ladder.normal());
        let towards = ladder.normal() * offset.signum();
        let push = wish.dot(towards);
        let rise = if command.aim.angles().y < DESCENDING_PITCH { -push.abs() } else { push };
        let brushes_past = self.grounded && rise < 0.5 * wish.length().max(0.01);
        let has_leapt = self.velocity.y > 0.0 && self.velocity.dot(towards) < -1.0;
        if brushes_past || has_leapt {
            return None;
        }
        if command.buttons.has(Buttons::JUMP) && push <= 0.0 {
            return Some((Vec3::Y - towards) * CLIMB_SPEED);
        }
        // It draws close, but presses on only at the top: it would pass through a ladder that stands free.
        let at_top = ladder.at.y + ladder.size.y - self.feet.y < 0.2;
        let is_far = offset.abs() > HALF_WIDTH_M + 0.1;
        let onwards = towards * if is_far { push.abs() } else { rise.max(0.0) * f32::from(at_top) };
        let sideways = wish - towards * push;
        Some((Vec3::Y * rise.min(1.0) + (onwards + sideways) * 0.5) * CLIMB_SPEED)
    }

    /// By the first pad or teleporter that it is in.
    pub(super) fn be_carried(&mut self, map: &Map) {
        // One who has just been thrown is left alone.
        let is_thrown = !self.grounded && self.velocity.y > map.movement.jump_speed();
        let acts = |feature: &&Feature| !(is_thrown && matches!(feature.effect, Effect::Pad(_)));
        let carried = self.features(map).filter(acts).find_map(|own| self.carried_by(map, own));
        *self = carried.unwrap_or(*self);
    }

    /// What a feature would make of it, if that is a pad or a teleporter.
    pub fn carried_by(&self, map: &Map, feature: &Feature) -> Option<Self> {
        match feature.effect {
            Effect::Pad(to) => {
                let velocity = throw(self.feet, to, map.movement.gravity);
                Some(Self { velocity, grounded: false, ..*self })
            }
            Effect::Teleporter(to) => {
                let Self { feet, grounded, .. } = Self::standing(map, to);
                Some(Self {
                    feet,
                    grounded,
                    eye_lag: 0.0,
                    velocity: self.velocity.with_y(0.0),
                    ..*self
                })
            }
            _ => None,
        }
    }
}

/// The velocity of an arc from one point to the other.
fn throw(from: Vec3, to: Vec3, gravity: f32) -> Vec3 {
    let top = from.y.max(to.y) + PAD_ARC_M;
    let [up, down] = [from.y, to.y].map(|end| (2.0 * (top - end) / gravity).sqrt());
    ((to - from) / (up + down)).with_y(gravity * up).clamp_length_max(TOP_FALL_SPEED)
}
