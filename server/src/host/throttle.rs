//! Decides which ticks a client gets. With QUIC's congestion control set aside, this is what keeps
//! a narrow link from filling up: a round trip that stays swollen means a queue, and fewer snapshots.

use std::collections::VecDeque;
use std::time::Duration;

use holdover_shared::time::TickRate;

const PERIOD: Duration = Duration::from_millis(250);
/// The periods in which the unloaded round trip is looked for. A route that has become longer for
/// good is taken for a queue only this long.
const MEMORY: usize = 40;
/// More than jitter and a tick's wait add to the best round trip of a period.
const SWELLING: Duration = Duration::from_millis(50);
/// The share of the rate that is kept in each period in which a queue grows, and drains.
const BACK_OFF: [f64; 2] = [0.6, 0.9];
/// The share of all ticks that is won back in each calm period.
const RECOVERY: f64 = 0.03;
/// The fewest snapshots a second.
const FLOOR_HZ: f64 = 10.0;
/// A client that has acknowledged nothing for this long gets only the fewest.
const SILENCE: Duration = Duration::from_secs(4);

pub(super) struct Throttle {
    floor: f64,
    /// Of all ticks.
    share: f64,
    credit: f64,
    /// When each period began, and its best round trip.
    periods: VecDeque<(Duration, Duration)>,
    heard_at: Duration,
}

impl Throttle {
    pub(super) fn new(now: Duration, rate: TickRate) -> Self {
        let floor = FLOOR_HZ / f64::from(rate.hz());
        Self { floor, share: 1.0, credit: 0.0, periods: VecDeque::new(), heard_at: now }
    }

    /// A snapshot has been acknowledged `round_trip` after its tick.
    pub(super) fn observe(&mut self, now: Duration, round_trip: Duration) {
        self.heard_at = now;
        match self.periods.back_mut() {
            Some((start, best)) if now < *start + PERIOD => *best = round_trip.min(*best),
            _ => {
                self.review();
                if self.periods.len() == MEMORY {
                    self.periods.pop_front();
                }
                self.periods.push_back((now, round_trip));
            }
        }
    }

    /// Whether this tick is sent.
    pub(super) fn admits(&mut self, now: Duration) -> bool {
        self.credit += if now > self.heard_at + SILENCE { self.floor } else { self.share };
        let sent = self.credit >= 1.0;
        self.credit -= f64::from(u8::from(sent));
        sent
    }

    fn review(&mut self) {
        let mut round_trips = self.periods.iter().rev().map(|&(_, best)| best);
        let Some(limit) = round_trips.clone().min().map(|best| best + SWELLING) else { return };
        let Some((last, before)) = round_trips.next().zip(round_trips.next()) else { return };
        if last <= limit {
            self.share = (self.share + RECOVERY).min(1.0);
        } else if before > limit {
            self.share = (self.share * BACK_OFF[usize::from(last < before)]).max(self.floor);
        }
    }
}
