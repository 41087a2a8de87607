//! Decides which ticks a client gets. With QUIC's congestion control set aside, this is what keeps
//! a narrow link from filling up: a round trip that stays swollen means a queue, and fewer snapshots.

use std::collections::VecDeque;
use std::time::Duration;

use holdover_shared::time::TickRate;

/// A period lasts this long and has this many samples, at least. Only its best round trip counts,
/// which jitter hardly moves.
const PERIOD: (Duration, u32) = (Duration::from_millis(125), 4);
/// The periods in which the unloaded round trip is looked for. A route that has become longer for
/// good is taken for a queue only this long.
const MEMORY: usize = 80;
/// More than jitter and a tick's wait add to the best round trip of a period.
const SWELLING: Duration = Duration::from_millis(45);
/// The share of the rate that is kept in each period in which a queue grows, and drains.
const BACK_OFF: [f64; 2] = [0.75, 0.96];
/// The share of all ticks that is won back in each calm period.
const RECOVERY: f64 = 0.01;
/// The fewest snapshots a second.
const FLOOR_HZ: f64 = 5.0;
/// A client that has acknowledged nothing for this long gets only the fewest.
const SILENCE: Duration = Duration::from_secs(4);

pub(super) struct Throttle {
    floor: f64,
    /// Of all ticks.
    share: f64,
    credit: f64,
    period: Period,
    /// The best round trips of the periods before it, newest first.
    past: VecDeque<Duration>,
    heard_at: Duration,
}

struct Period {
    start: Duration,
    samples: u32,
    best: Duration,
}

impl Period {
    fn new(start: Duration) -> Self {
        Self { start, samples: 0, best: Duration::MAX }
    }
}

impl Throttle {
    pub(super) fn new(now: Duration, rate: TickRate) -> Self {
        let (floor, period) = (FLOOR_HZ / f64::from(rate.hz()), Period::new(now));
        Self { floor, share: 1.0, credit: 0.0, period, past: VecDeque::new(), heard_at: now }
    }

    /// A snapshot has been acknowledged `round_trip` after its tick.
    pub(super) fn observe(&mut self, now: Duration, round_trip: Duration) {
        self.heard_at = now;
        self.period.samples += 1;
        self.period.best = self.period.best.min(round_trip);
        if now >= self.period.start + PERIOD.0 && self.period.samples >= PERIOD.1 {
            let last = std::mem::replace(&mut self.period, Period::new(now)).best;
            self.review(last);
            self.past.push_front(last);
            self.past.truncate(MEMORY);
        }
    }

    /// Whether this tick is sent.
    pub(super) fn admits(&mut self, now: Duration) -> bool {
        self.credit += if now > self.heard_at + SILENCE { self.floor } else { self.share };
        let sent = self.credit >= 1.0;
        self.credit -= f64::from(u8::from(sent));
        sent
    }

    fn review(&mut self, last: Duration) {
        let Some((&before, &unloaded)) = self.past.front().zip(self.past.iter().min()) else {
            return;
        };
        if last <= unloaded + SWELLING {
            self.share = (self.share + RECOVERY).min(1.0);
        } else if before > unloaded + SWELLING {
            self.share = (self.share * BACK_OFF[usize::from(last < before)]).max(self.floor);
        }
    }
}
