//! Runs behind the snapshots by just enough that there is nearly always a next one to blend towards.

use std::time::Duration;

use super::delay::Delay;
use crate::protocol::MAX_VIEW_DELAY;
use crate::time::{Tick, TickRate};

/// The most that the clock runs fast or slow. The server's check of view times relies on it.
const MAX_SLEW: f64 = 0.1;
/// Added to the delay that recent snapshots needed, for those that are a little worse.
const MARGIN: Duration = Duration::from_millis(3);

pub(super) struct ViewClock {
    rate: TickRate,
    /// Local ticks minus viewed ticks.
    lag: f64,
    needed: Delay,
    newest: Tick,
    /// The latest reading, and when it was taken.
    reading: (f64, Duration),
}

impl ViewClock {
    pub(super) fn new(now: Duration, rate: TickRate, newest: Tick) -> Self {
        let start = newest.0 as f64;
        let lag = rate.ticks(now + MARGIN) - start + 1.0;
        Self { rate, lag, needed: Delay::default(), newest, reading: (start, now) }
    }

    /// Until `now`, when the newer snapshot `tick` arrived, the view could not pass the one before.
    pub(super) fn observe(&mut self, now: Duration, tick: Tick) {
        self.needed.add(now, self.rate.ticks(now + MARGIN) - self.newest.0 as f64);
        self.newest = tick;
    }

    /// View time in ticks, and whether it is held at the newest snapshot. It never goes back, and
    /// keeps ahead of `rewindable` if the link allows that at all.
    pub(super) fn advance(&mut self, now: Duration, rewindable: f64) -> (f64, bool) {
        let (last, then) = self.reading;
        let (local, newest) = (self.rate.ticks(now), self.newest.0 as f64);
        let error = self.needed.estimate().map_or(0.0, |needed| needed - self.lag);
        let most = self.rate.ticks(now.saturating_sub(then)) * MAX_SLEW;
        // A view that stands still anyway can fall back at once, as far as where it stands.
        let unseen = local - self.lag - newest;
        self.lag += error.clamp(-most, most.max(unseen));

        let mut oldest = newest - self.rate.ticks(MAX_VIEW_DELAY);
        if rewindable < newest {
            oldest = oldest.max(rewindable);
        }
        self.lag = self.lag.min(local - oldest);
        let wanted = local - self.lag;
        self.reading = (wanted.max(last).min(newest), now);
        (self.reading.0, wanted >= newest)
    }

    /// Catches up with a view that had to leap a gap between snapshots.
    pub(super) fn leap_to(&mut self, ticks: f64) {
        self.lag -= (ticks - self.reading.0).max(0.0);
        self.reading.0 = self.reading.0.max(ticks);
    }
}
