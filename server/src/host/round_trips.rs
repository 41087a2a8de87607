//! Reduces a client's acknowledgements to one reading for each period, and knows how much of a
//! change in those is noise.

use std::collections::VecDeque;
use std::time::Duration;

use holdover_shared::time::{Tick, TickRate};

/// A period lasts this long and has this many samples, at least.
const MIN_PERIOD: Duration = Duration::from_millis(125);
const MIN_SAMPLES: u32 = 4;
/// The periods in which the unloaded round trip is looked for.
const MEMORY: usize = 80;
/// The least swelling that is worth acting on.
const SWELLING: Duration = Duration::from_millis(45);

pub(super) struct RoundTrips {
    rate: TickRate,
    period: Period,
    latest: Option<Duration>,
    /// Of the change from one sample to the next, the part that is undone within its period: neither
    /// a growing queue nor a new route adds to that. It rises quickly and falls slowly.
    jitter: Duration,
    /// The best round trips of past periods, newest first.
    bests: VecDeque<Duration>,
}

#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The period's best round trip, which jitter hardly moves.
    pub(super) best: Duration,
    /// The shortest that the route had lately been before it.
    pub(super) unloaded: Duration,
    /// The snapshots that got through in it, as a share of its ticks.
    pub(super) carried: f64,
}

#[derive(Default)]
struct Period {
    start: Duration,
    /// That of the last snapshot to be acknowledged before it.
    serial: u16,
    samples: u32,
    best: Option<Duration>,
    /// The sums of the rises and of the falls between its samples.
    swings: [Duration; 2],
}

impl RoundTrips {
    pub(super) fn new(now: Duration, rate: TickRate) -> Self {
        let (latest, jitter, bests) = Default::default();
        Self { rate, period: Period { start: now, ..Period::default() }, latest, jitter, bests }
    }

    /// The snapshot `serial` took `sample` to be acknowledged. There is a reading if that ends a period.
    pub(super) fn add(&mut self, now: Duration, serial: u16, sample: Duration) -> Option<Reading> {
        let (period, before) = (&mut self.period, self.latest.replace(sample).unwrap_or(sample));
        period.swings[usize::from(sample < before)] += sample.abs_diff(before);
        period.samples += 1;
        let best = *period.best.insert(period.best.map_or(sample, |best| best.min(sample)));
        if now < period.start + MIN_PERIOD || period.samples < MIN_SAMPLES {
            return None;
        }
        let jitter = period.swings[0].min(period.swings[1]) * 2 / period.samples;
        let memory = if jitter > self.jitter { 1 } else { 7 };
        self.jitter = (self.jitter * memory + jitter) / (memory + 1);
        let sent = f64::from(serial.wrapping_sub(period.serial));
        let carried = sent / self.rate.ticks(now - period.start);
        let unloaded = self.bests.iter().min().copied().unwrap_or(best);
        *period = Period { start: now, serial, ..Period::default() };
        self.bests.push_front(best);
        self.bests.truncate(MEMORY);
        Some(Reading { best, unloaded, carried })
    }

    /// How far the bests of two periods differ when nothing has changed: by jitter, and by the wait
    /// for a tick.
    pub(super) fn noise(&self) -> Duration {
        self.jitter + self.rate.start_of(Tick(1)).mul_f64(1.1)
    }

    /// More than the best of any period exceeds the best of all, without a queue.
    pub(super) fn swelling(&self) -> Duration {
        SWELLING.max(self.noise() + self.jitter)
    }

    /// What came before the last period was of another route.
    pub(super) fn forget(&mut self) {
        self.bests.truncate(1);
    }
}
