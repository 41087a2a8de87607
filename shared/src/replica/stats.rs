//! How the link and the netcode are doing, for the net graph and the harness.

use std::time::Duration;

use crate::protocol::Snapshot;
use crate::time::{Tick, TickRate};

/// The weight of a new sample in a running mean.
const SMOOTHING: f64 = 1.0 / 16.0;

/// Counts run from the join. Bytes are the game's own, without QUIC's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub round_trip_ms: f64,
    /// The mean difference between the travel times of one snapshot and the next.
    pub jitter_ms: f64,
    /// Commands waiting on the server.
    pub queue_depth: i64,
    /// How far the view trails the newest snapshot.
    pub view_delay_ms: f64,
    /// Mispredicted states within one life.
    pub corrections: u64,
    /// Those that are not among them, since another player's blast or use of a mover was the cause.
    pub corrections_by_others: u64,
    /// The last command that may have been aimed from a frame which such a correction has undone.
    pub disturbed_until: Tick,
    pub snapshots_received: u64,
    pub snapshots_sent: u64,
    /// Steps that the server has run for this player since its first command.
    pub steps: u64,
    /// Those of them that had no command.
    pub steps_missed: u64,
    pub bytes_in: u64,
    pub bytes_out: u64,
    newest: Option<Newest>,
    /// The first command issued.
    pub(super) first_command: Option<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Newest {
    tick: Tick,
    consumed: Tick,
    serial: u16,
    missed: u16,
    /// Its travel time, plus a constant.
    travel_ms: f64,
}

impl Stats {
    /// The server's counters start again with each level.
    pub(super) fn restart(&mut self) {
        (self.newest, self.first_command) = (None, None);
    }

    pub(super) fn count_snapshot(&mut self, now: Duration, snapshot: &Snapshot, rate: TickRate) {
        let &Snapshot { tick, consumed, received, own, .. } = snapshot;
        let travel_ms = rate.millis(rate.ticks(now) - tick.0 as f64);
        self.snapshots_received += 1;
        match self.newest {
            Some(last) if tick < last.tick => return,
            Some(last) => {
                self.snapshots_sent += u64::from(own.serial.wrapping_sub(last.serial));
                self.jitter_ms += ((travel_ms - last.travel_ms).abs() - self.jitter_ms) * SMOOTHING;
                if self.first_command.is_some_and(|first| last.consumed + 1 >= first) {
                    self.steps += (consumed - last.consumed).max(0) as u64;
                    self.steps_missed += u64::from(own.missed.wrapping_sub(last.missed));
                }
            }
            None => self.snapshots_sent += 1,
        }
        self.queue_depth = (received - consumed).max(0);
        self.newest =
            Some(Newest { tick, consumed, serial: own.serial, missed: own.missed, travel_ms });
    }

    /// `answered_in` includes the wait for the server's next tick: half of one, on average.
    pub(super) fn count_round_trip(&mut self, answered_in: Duration, rate: TickRate) {
        let sample = answered_in.as_secs_f64() * 1000.0 - rate.millis(0.5);
        let weight = if self.steps == 0 { 1.0 } else { SMOOTHING };
        self.round_trip_ms = (self.round_trip_ms + (sample - self.round_trip_ms) * weight).max(0.0);
    }
}
