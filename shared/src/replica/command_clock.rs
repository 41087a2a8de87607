//! Runs ahead of the server by just enough that commands arrive before they are due.

use std::collections::VecDeque;
use std::time::Duration;

use super::delay::Delay;
use crate::protocol::{RESERVE, Snapshot};
use crate::time::{Tick, TickRate};

/// The most that the clock runs fast or slow. The server's check of view times relies on it.
const MAX_SLEW: f64 = 0.2;
/// The share of its error that it makes good in a second, so that small errors go unfelt.
const GAIN: f64 = 3.0;
/// Commands whose fate is still unknown after this long are forgotten.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct CommandClock {
    rate: TickRate,
    /// Predicted ticks minus local ticks.
    lead: f64,
    needed: Delay,
    /// The latest reading, and when it was taken.
    reading: (f64, Duration),
    unconfirmed: VecDeque<Issued>,
    /// The tick of the newest snapshot, and the newest command that had arrived by then.
    report: (Tick, Tick),
}

struct Issued {
    number: Tick,
    at: Duration,
    lead: f64,
}

impl CommandClock {
    pub(super) fn new(
        now: Duration,
        rate: TickRate,
        first: &Snapshot,
        round_trip: Duration,
    ) -> Self {
        // The first answer may have been held up, and a start too far ahead is slow to undo.
        let start = first.tick.0 as f64 + rate.ticks(round_trip.min(RESERVE)) + 1.0;
        Self {
            rate,
            lead: start - rate.ticks(now),
            needed: Delay::default(),
            reading: (start, now),
            unconfirmed: VecDeque::new(),
            report: (first.tick, first.received),
        }
    }

    /// Predicted time in ticks. It never goes back: far ahead, it waits; far behind, it jumps.
    pub(super) fn advance(&mut self, now: Duration) -> f64 {
        let (last, then) = self.reading;
        let elapsed = now.saturating_sub(then);
        let error = self.needed.estimate().map_or(0.0, |needed| needed - self.lead);
        let most = self.rate.ticks(elapsed) * MAX_SLEW;
        let drifted = self.needed.drift * elapsed.as_secs_f64();
        let eased = (drifted + error * (elapsed.as_secs_f64() * GAIN).min(1.0)).clamp(-most, most);
        self.lead += if error.abs() > self.rate.ticks(RESERVE) { error } else { eased };
        self.reading = (last.max(self.rate.ticks(now) + self.lead), now);
        self.reading.0
    }

    pub(super) fn issue(&mut self, now: Duration, number: Tick) {
        while self.unconfirmed.pop_front_if(|issued| issued.at + PATIENCE < now).is_some() {}
        self.unconfirmed.push_back(Issued { number, at: now, lead: self.lead });
    }

    /// The newest command that the server has confirmed.
    pub(super) fn received(&self) -> Tick {
        self.report.1
    }

    /// Learns from a newer snapshot. Returns how long ago its newest command was issued.
    pub(super) fn observe(&mut self, now: Duration, snapshot: &Snapshot) -> Option<Duration> {
        let (tick, received) =
            std::mem::replace(&mut self.report, (snapshot.tick, snapshot.received));
        let mut round_trip = None;
        while let Some(issued) = self.unconfirmed.pop_front_if(|i| i.number <= snapshot.received) {
            // This one had not arrived at `tick`, so it came for `tick + 1` at the earliest.
            if issued.number == received + 1 {
                self.needed.add(now, issued.lead + (tick - received) as f64);
            }
            round_trip = Some(now.saturating_sub(issued.at));
        }
        round_trip
    }

    pub(super) fn backlog(&self) -> usize {
        self.unconfirmed.len()
    }
}
