//! Where a player's eye has lately been, so that a bullet starts at the eye of the frame it was
//! aimed from. Both ends keep the same trail and blend it the same way.

use std::collections::VecDeque;

use glam::{Quat, Vec2, Vec3};

use super::{Aim, PlayerState, Round};
use crate::map::{Map, Ray, facing};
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
    eyes: VecDeque<(Tick, Stop)>,
    length: usize,
}

#[derive(Clone, Copy, Debug)]
struct Stop {
    eye: Eye,
    feet: Vec3,
    /// It came by a teleporter, so it was nowhere on the way.
    leapt: bool,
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
        self.push(tick, state, |_| false);
    }

    /// The same, for a player who may have taken one of the map's teleporters.
    pub fn record_on(&mut self, map: &Map, tick: Tick, state: &PlayerState) {
        self.push(tick, state, |from| map.teleports(from, state.body.feet));
    }

    fn push(&mut self, tick: Tick, state: &PlayerState, leapt_from: impl Fn(Vec3) -> bool) {
        while self.eyes.pop_back_if(|(recorded, _)| *recorded >= tick).is_some() {}
        let leapt = self.eyes.back().is_some_and(|(_, last)| leapt_from(last.feet));
        if self.eyes.len() == self.length {
            self.eyes.pop_front();
        }
        let eye = Eye { position: state.body.eye(), kick: state.weapon.kick };
        self.eyes.push_back((tick, Stop { eye, feet: state.body.feet, leapt }));
    }

    /// The eye at `time`, or at the nearer end of the trail.
    pub fn at(&self, time: PredictedTime) -> Eye {
        let (tick, blend) = time.split();
        let after = self.eyes.partition_point(|&(recorded, _)| recorded <= tick);
        let from = self.eyes[after.saturating_sub(1)].1.eye;
        let to = self.eyes.get(after).filter(|(_, to)| !to.leapt).map_or(from, |(_, to)| to.eye);
        let position = from.position + (to.position - from.position) * blend;
        Eye { position, kick: from.kick + (to.kick - from.kick) * blend }
    }
}
