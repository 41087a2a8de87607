//! How a pop-up target behaves: it rides its rail while up, falls when hit, and rises again.

use holdover_shared::map::{Target, TargetKind};
use holdover_shared::sim::target::TargetPose;
use holdover_shared::time::TickRate;

const FALL_S: f32 = 0.35;
const REST_S: f32 = 1.8;
const RISE_S: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PopUp {
    /// How far through its fall it is, from 0 to 1.
    fallen: f32,
    /// Seconds until it rises, from the hit on.
    down_for: Option<f32>,
    /// 0 to 1 on the way out, 1 to 2 on the way back.
    lap: f32,
    rises: u8,
}

impl PopUp {
    pub(super) fn step(&mut self, target: &Target, rate: TickRate) {
        let dt = 1.0 / rate.hz() as f32;
        if let Some(left) = self.down_for {
            self.fallen = (self.fallen + dt / FALL_S).min(1.0);
            self.down_for = Some(left - dt).filter(|&left| left > 0.0);
            self.rises = self.rises.wrapping_add(self.down_for.is_none().into());
        } else if self.fallen > 0.0 {
            self.fallen = (self.fallen - dt / RISE_S).max(0.0);
        } else if let Some(rail) = target.rail {
            self.lap = (self.lap + rail.speed * dt / rail.to.distance(target.at).max(0.01)) % 2.0;
        }
    }

    /// A hit on the target as it was after `rises`. Returns whether it was still there to be hit.
    pub(super) fn strike(&mut self, target: &Target, rises: u8) -> bool {
        let counts = self.down_for.is_none() && rises == self.rises;
        if counts && target.kind != TargetKind::Paper {
            self.down_for = Some(FALL_S + REST_S);
        }
        counts
    }

    pub(super) fn pose(&self) -> TargetPose {
        // It starts with the bullet's push, and gathers speed as it topples.
        let down = self.fallen * (0.3 + 0.7 * self.fallen);
        TargetPose { down, travel: 1.0 - (self.lap - 1.0).abs(), rises: self.rises }
    }
}
