//! A client's commands, waiting for their ticks. Each number is stepped at most once, in order and
//! never before it is due, so no client takes more steps than there have been ticks.

use std::collections::VecDeque;
use std::time::Duration;

use holdover_shared::protocol::RESERVE;
use holdover_shared::time::{Tick, TickRate};

use crate::game::BoundedCommand;

/// A command due farther ahead than this is not kept.
const HORIZON: Duration = Duration::from_secs(1);

pub(super) struct Queue {
    rate: TickRate,
    pub(super) consumed: Tick,
    pub(super) received: Tick,
    /// Counts the steps that had no command.
    pub(super) missed: u16,
    waiting: VecDeque<(Tick, BoundedCommand)>,
}

impl Queue {
    pub(super) fn new(rate: TickRate, tick: Tick) -> Self {
        Self { rate, consumed: tick, received: tick, missed: 0, waiting: VecDeque::new() }
    }

    /// `number` must be past `received`. The numbers in between will never come.
    pub(super) fn push(&mut self, now: Duration, number: Tick, bounded: BoundedCommand) {
        self.received = number;
        if number > self.consumed && number <= self.rate.tick_at(now + HORIZON) {
            self.waiting.push_back((number, bounded));
        }
    }

    /// The next step that can be run at `tick`: one whose command is here, or is past waiting for.
    pub(super) fn pop(&mut self, tick: Tick) -> Option<(Tick, Option<BoundedCommand>)> {
        let overdue = tick - self.rate.ticks_in(RESERVE);
        let number = (self.consumed + 1).max(overdue);
        if number > tick || number > self.received.max(overdue) {
            return None;
        }
        self.consumed = number;
        while self.waiting.pop_front_if(|(waiting, _)| *waiting < number).is_some() {}
        let bounded = self.waiting.pop_front_if(|(waiting, _)| *waiting == number);
        self.missed = self.missed.wrapping_add(bounded.is_none().into());
        Some((number, bounded.map(|(_, bounded)| bounded)))
    }

    pub(super) fn backlog(&self) -> usize {
        self.waiting.len()
    }
}
