//! How far a client's own body runs ahead of the world that it shows. It sees from there, so that
//! decides how early it must be told of an opponent. The client is believed, up to a limit.

use holdover_shared::protocol::Input;
use holdover_shared::time::TickRate;

/// The most that is believed, in seconds, and so many ticks more: enough for a round trip of 300 ms.
const MOST: (f32, f32) = (0.34, 3.0);
/// Added for a frame that is a little worse than the worst so far, in seconds.
const MARGIN_S: f32 = 0.015;
/// How fast the worst is forgotten, in seconds a second.
const DECAY: f32 = 0.06;

pub(super) struct Lead {
    rate: TickRate,
    seconds: f32,
    /// As it was last claimed, in ticks.
    pub(super) latest: f32,
}

impl Lead {
    pub(super) fn new(rate: TickRate) -> Self {
        Self { rate, seconds: 0.0, latest: 0.0 }
    }

    pub(super) fn observe(&mut self, input: &Input) {
        let ticks = input.shown.own.ticks() - input.shown.view.ticks();
        let step = self.rate.step_s();
        self.latest = (ticks as f32).clamp(0.0, self.rate.hz() as f32);
        let claimed = (ticks as f32 + 1.0) * step + MARGIN_S;
        self.seconds = claimed.max(self.seconds - DECAY * step).min(self.most());
    }

    /// `late` is how many ticks behind the server's record of the player is.
    pub(super) fn seconds(&self, late: i64) -> f32 {
        match self.seconds {
            ..=0.0 => self.most(),
            seconds => (seconds + late as f32 * self.rate.step_s()).min(self.most()),
        }
    }

    fn most(&self) -> f32 {
        MOST.0 + MOST.1 * self.rate.step_s()
    }
}
