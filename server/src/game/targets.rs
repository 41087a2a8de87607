//! How a pop-up target behaves: it rides its rail while up, falls when hit, and rises again.

use holdover_shared::map::{Duty, Target, TargetKind};
use holdover_shared::sim::target::TargetPose;
use holdover_shared::time::TickRate;

const FALL_S: f32 = 0.35;
const REST_S: f32 = 1.8;
const RISE_S: f32 = 0.4;
/// One that is told to rise snaps up, since a reaction is timed from then.
const SNAP_S: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PopUp {
    /// How far through its fall it is, from 0 to 1.
    fallen: f32,
    /// Seconds until it rises, from the hit on.
    down_for: Option<f32>,
    /// 0 to 1 on the way out, 1 to 2 on the way back.
    lap: f32,
    rises: u8,
    /// Up or down, while a mode decides that.
    held: Option<bool>,
}

impl PopUp {
    pub(super) fn new(target: &Target) -> Self {
        match target.duty {
            Duty::Free => Self::default(),
            Duty::Cued | Duty::NoShoot => {
                Self { fallen: 1.0, held: Some(false), ..Self::default() }
            }
        }
    }

    pub(super) fn hold(&mut self, up: Option<bool>) {
        if self.held == Some(false) && up != Some(false) {
            self.rises = self.rises.wrapping_add(1);
            self.lap = if up.is_some() { 0.0 } else { self.lap };
        }
        self.down_for = self.down_for.filter(|_| up.is_none());
        self.held = up;
    }

    pub(super) fn step(&mut self, target: &Target, rate: TickRate) {
        let dt = 1.0 / rate.hz() as f32;
        if self.held == Some(false) {
            self.fallen = (self.fallen + dt / FALL_S).min(1.0);
        } else if let Some(left) = self.down_for {
            self.fallen = (self.fallen + dt / FALL_S).min(1.0);
            self.down_for = Some(left - dt).filter(|&left| left > 0.0);
            self.rises = self.rises.wrapping_add(self.down_for.is_none().into());
        } else if self.fallen > 0.0 {
            let rise_s = if self.held.is_some() { SNAP_S } else { RISE_S };
            self.fallen = (self.fallen - dt / rise_s).max(0.0);
        } else if let Some(rail) = target.rail {
            self.lap = (self.lap + rail.speed * dt / rail.to.distance(target.at).max(0.01)) % 2.0;
        }
    }

    /// Whether it is still there to be hit as it was after `rises`. Of one that is held, the mode
    /// judges that by what was seen.
    pub(super) fn is_up(&self, rises: u8) -> bool {
        self.down_for.is_none() && rises == self.rises
    }

    pub(super) fn strike(&mut self, target: &Target) {
        if self.held.is_none() && target.kind != TargetKind::Paper {
            self.down_for = Some(FALL_S + REST_S);
        }
    }

    pub(super) fn pose(&self) -> TargetPose {
        // It starts with the bullet's push, and gathers speed as it topples.
        let down = self.fallen * (0.3 + 0.7 * self.fallen);
        TargetPose { down, travel: 1.0 - (self.lap - 1.0).abs(), rises: self.rises }
    }
}
