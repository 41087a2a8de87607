//! Where a player's eye has lately been, so that a bullet starts at the eye of the frame it was
//! aimed from. Both ends keep the same trail and blend it the same way.

use std::collections::VecDeque;

use glam::{Quat, Vec2, Vec3};

use super::{Aim, PlayerState, Round};
use crate::map::{Ray, facing};
use crate::time::{PredictedTime, Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    /// Recoil, as yaw and pitch in radians.
    pub kick: Vec2,
}

impl Eye {
    /// Which way the eye looks: along the aim, thrown off by recoil.
    pub fn rotation(&self, aim: Aim) -> Quat {
        facing(aim.angles() + self.kick)
    }

    pub fn bullets(&self, aim: Aim, round: Round) -> impl Iterator<Item = Ray> + use<> {
        let (origin, rotation) = (self.position, self.rotation(aim));
        round
            .bullets()
            .map(move |bullet| Ray { origin, direction: (rotation * bullet).normalize() })
    }
}

/// The eye after each recent command of one life. Never empty.
#[derive(Clone, Debug)]
pub struct EyeTrail {
    eyes: VecDeque<(Tick, Eye)>,
    length: usize,
}

impl EyeTrail {
    /// A trail that starts at `state` and reaches back at most `ticks` commands.
    pub fn new(ticks: i64, tick: Tick, state: &PlayerState) -> Self {
        let mut trail = Self { eyes: VecDeque::new(), length: ticks as usize + 2 };
        trail.record(tick, state);
        trail
    }

    /// Notes the state after the command `tick`, in place of anything recorded from then on.
    pub fn record(&mut self, tick: Tick, state: &PlayerState) {
        while self.eyes.pop_back_if(|(recorded, _)| *recorded >= tick).is_some() {}
        if self.eyes.len() == self.length {
            self.eyes.pop_front();
        }
        self.eyes.push_back((tick, Eye { position: state.body.eye(), kick: state.weapon.kick }));
    }

    /// The eye at `time`, or at the nearer end of the trail.
    pub fn at(&self, time: PredictedTime) -> Eye {
        let (tick, blend) = time.split();
        let after = self.eyes.partition_point(|&(recorded, _)| recorded <= tick);
        let (_, from) = self.eyes[after.saturating_sub(1)];
        let to = self.eyes.get(after).map_or(from, |&(_, eye)| eye);
        let position = from.position + (to.position - from.position) * blend;
        Eye { position, kick: from.kick + (to.kick - from.kick) * blend }
    }
}
