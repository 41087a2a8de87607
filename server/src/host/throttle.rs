//! Decides which ticks a client gets. With QUIC's congestion control set aside, this is what keeps
//! a narrow link from filling up.
//!
//! A round trip that keeps swelling is a queue, and means fewer snapshots. One that has swollen and
//! stays level is put to a test: a short pause drains a queue, and does nothing for a longer route.
//! The rate stays low only on a link where lowering it has been seen to help.

use std::time::Duration;

use holdover_shared::time::TickRate;

use super::round_trips::{Reading, RoundTrips};

/// The share of its capacity that a link is given while its queue drains, and once that has gone.
const DRAINING_LOAD: f64 = 0.5;
const DRAINED_LOAD: f64 = 0.6;
/// The share of all ticks that a narrow link wins back in each calm period.
const RECOVERY: f64 = 0.01;
/// A swollen round trip is tested once it has been level for this many more periods: on a wide link,
/// and on a narrow one, where a lower rate is tried first.
const LEVEL_PERIODS: [u32; 2] = [2, 4];
/// A test is judged by the best of this many round trips after its pause.
const TEST_SAMPLES: u32 = 3;
/// The fewest snapshots a second.
const FLOOR_HZ: f64 = 5.0;
/// A client that has acknowledged nothing for this long gets only the fewest.
const SILENCE: Duration = Duration::from_secs(4);

pub(super) struct Throttle {
    floor: f64,
    /// Of all ticks.
    share: f64,
    /// What the link carried when it last had a queue.
    capacity: f64,
    /// A deep queue has drained, and the rate has not been full since.
    narrow: bool,
    /// The longest that the round trip has been since it was last calm.
    peak: Duration,
    credit: f64,
    round_trips: RoundTrips,
    state: State,
    heard_at: Duration,
}

#[derive(Clone, Copy)]
enum State {
    Calm,
    /// The round trip has been near `level` for so many more periods. It `rose` to that from another.
    Swollen {
        level: Duration,
        periods: u32,
        rose: bool,
    },
    /// Nothing is sent before `resume`. A round trip after it that is under `drained` shows a queue.
    Testing {
        resume: Duration,
        drained: Duration,
        unloaded: Duration,
        samples: u32,
    },
}

impl Throttle {
    pub(super) fn new(now: Duration, rate: TickRate) -> Self {
        Self {
            floor: FLOOR_HZ / f64::from(rate.hz()),
            share: 1.0,
            capacity: 1.0,
            narrow: false,
            peak: Duration::ZERO,
            credit: 0.0,
            round_trips: RoundTrips::new(now, rate),
            state: State::Calm,
            heard_at: now,
        }
    }

    /// The snapshot `serial` has been acknowledged `round_trip` after its tick.
    pub(super) fn observe(&mut self, now: Duration, serial: u16, round_trip: Duration) {
        self.heard_at = now;
        let reading = self.round_trips.add(now, serial, round_trip);
        self.state = match (self.state, reading) {
            (State::Testing { resume, drained, unloaded, samples }, _)
                if now >= resume + round_trip =>
            {
                if round_trip < drained {
                    self.back_off(self.share);
                    State::Swollen { level: drained, periods: 1, rose: true }
                } else if samples + 1 < TEST_SAMPLES {
                    State::Testing { resume, drained, unloaded, samples: samples + 1 }
                } else {
                    self.take_new_route(round_trip.saturating_sub(unloaded))
                }
            }
            (State::Calm | State::Swollen { .. }, Some(reading)) => self.review(now, reading),
            (state, _) => state,
        };
    }

    /// Whether this tick is sent.
    pub(super) fn admits(&mut self, now: Duration) -> bool {
        if matches!(self.state, State::Testing { resume, .. } if now < resume) {
            return false;
        }
        self.credit += if now > self.heard_at + SILENCE { self.floor } else { self.share };
        let sent = self.credit >= 1.0;
        self.credit -= f64::from(u8::from(sent));
        sent
    }

    fn review(&mut self, now: Duration, Reading { best, unloaded, carried }: Reading) -> State {
        let (noise, swelling) = (self.round_trips.noise(), self.round_trips.swelling());
        self.peak = self.peak.max(best);
        self.narrow |= self.share < 1.0 && self.peak > best + swelling * 2;
        match self.state {
            _ if best + swelling < unloaded => self.take_new_route(unloaded - best),
            _ if best <= unloaded + swelling => self.recover(),
            // One rise may be jitter, or a route that changed one way before the other.
            State::Swollen { level, rose, .. } if best > level + noise => {
                if rose || self.narrow {
                    self.back_off(carried);
                }
                State::Swollen { level: best, periods: 0, rose: true }
            }
            State::Swollen { level, periods, rose } if best + noise >= level => {
                if periods == 0 && self.narrow {
                    self.back_off(carried);
                }
                if periods + 1 < LEVEL_PERIODS[usize::from(self.narrow)] {
                    return State::Swollen { level, periods: periods + 1, rose };
                }
                let drained = level.min(best).saturating_sub(swelling);
                State::Testing { resume: now + swelling + noise, drained, unloaded, samples: 0 }
            }
            _ => State::Swollen { level: best, periods: 0, rose: false },
        }
    }

    fn back_off(&mut self, capacity: f64) {
        self.capacity = capacity;
        self.share = self.share.min(capacity * DRAINING_LOAD).max(self.floor);
    }

    fn recover(&mut self) -> State {
        let share = self.share.max(self.capacity * DRAINED_LOAD) + RECOVERY;
        self.narrow &= share < 1.0;
        (self.share, self.peak) = (if self.narrow { share } else { 1.0 }, Duration::ZERO);
        State::Calm
    }

    /// On a narrow link a small `step` also comes from snapshots of another size. After a large one,
    /// nothing is known of the route's width.
    fn take_new_route(&mut self, step: Duration) -> State {
        self.round_trips.forget();
        self.narrow &= step <= self.round_trips.swelling() * 2;
        self.recover()
    }
}
