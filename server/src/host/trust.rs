//! Decides when a snapshot is coded against the one before, which the client has yet to acknowledge.
//!
//! A crowd changes far less in a tick than in a round trip, so that saves over a third of its bytes. But
//! a lost snapshot then takes the next few with it. So it is done only on a link that has lately lost none.

use std::time::Duration;

use holdover_shared::time::{Tick, TickRate};

/// One tick in so many is always coded against an acknowledged one.
const CHAIN_TICKS: i64 = 6;
/// A smaller snapshot, in bytes, is not worth it.
const WORTHWHILE_BYTES: usize = 300;
/// A client forgets the snapshots that are much older than its last baseline.
const MAX_ROUND_TRIP: Duration = Duration::from_millis(200);
/// A client that makes so many commands without a new snapshot has lost some.
const STALL_TICKS: i64 = 3;
/// How long it is then not trusted, and how long a new one is not.
const DISTRUST: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(2)];

pub(super) struct Trust {
    rate: TickRate,
    /// The client's newest command when it last acknowledged something new.
    command: Option<Tick>,
    from: Duration,
    /// Of the last snapshot that was coded against an acknowledged one.
    bytes: usize,
    /// One has been coded on trust since it was last lost.
    is_relied_on: bool,
}

impl Trust {
    pub(super) fn new(now: Duration, rate: TickRate) -> Self {
        Self { rate, command: None, from: now + DISTRUST[1], bytes: 0, is_relied_on: false }
    }

    /// For each input, with its newest command and whether its acknowledgement is news.
    pub(super) fn observe(&mut self, now: Duration, command: Tick, is_news: bool) {
        if is_news {
            self.command = Some(command);
        } else if self.command.is_some_and(|then| command - then >= STALL_TICKS) {
            let wait = DISTRUST[usize::from(!std::mem::take(&mut self.is_relied_on))];
            self.from = self.from.max(now + wait);
        }
    }

    /// Whether the snapshot of `tick` is coded on trust, for a client that has acknowledged `ack`.
    pub(super) fn extends(&mut self, now: Duration, tick: Tick, ack: Tick) -> bool {
        let is_worth_it = self.bytes >= WORTHWHILE_BYTES && tick - ack > CHAIN_TICKS / 2;
        let is_safe = now >= self.from && tick - ack < self.rate.ticks_in(MAX_ROUND_TRIP);
        let extends = is_worth_it && is_safe && tick.0 % CHAIN_TICKS != 0;
        self.is_relied_on |= extends;
        extends
    }

    /// After a snapshot that was not.
    pub(super) fn note_size(&mut self, bytes: usize) {
        self.bytes = bytes;
    }
}
