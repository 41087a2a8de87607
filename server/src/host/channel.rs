//! One client's play in one level: its commands in, and its snapshots out.

use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Input, Own, RESERVE, Snapshot};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::{Tick, TickRate};

use super::aim_bounds::AimBounds;
use super::queue::Queue;
use super::replication::{Deltas, Replication};
use super::view_bounds::ViewBounds;
use crate::game::{Game, Ruling};

/// One on time, and one to catch up after a late command.
const STEPS_PER_TICK: usize = 2;

pub(super) struct Channel {
    id: PlayerId,
    queue: Queue,
    view_bounds: ViewBounds,
    aim: AimBounds,
    /// In ticks.
    reserve: i64,
    replication: Replication,
}

impl Channel {
    pub(super) fn new(now: Duration, id: PlayerId, rate: TickRate, tick: Tick) -> Self {
        let (queue, view_bounds) = (Queue::new(rate, tick), ViewBounds::new(rate, tick));
        Self {
            id,
            queue,
            view_bounds,
            aim: AimBounds::new(rate),
            reserve: rate.ticks_in(RESERVE),
            replication: Replication::new(now, rate, tick),
        }
    }

    pub(super) fn handle_input(&mut self, now: Duration, input: &Input) {
        self.replication.acknowledge(now, input.ack);
        let known = self.queue.received;
        for (number, &command) in input.numbered().filter(|&(number, _)| number > known) {
            let mut bounded = self.view_bounds.bound(input, command);
            // A client repeats each command for the whole reserve.
            let lost = number > self.queue.received + 1 && input.newest - known > self.reserve;
            self.aim.follow(number, &command, lost);
            if let Some(sight) = &mut bounded.command.sight {
                let aim = self.aim.clamp(sight.aim, sight.stamp.own.max(bounded.earliest_own));
                bounded.aim_clamped = std::mem::replace(&mut sight.aim, aim) != aim;
            }
            self.queue.push(now, number, bounded);
        }
        if self.queue.received > known {
            self.view_bounds.follow(input, input.ack.min(self.replication.ack));
        }
    }

    /// Runs the steps that are due in the game's tick.
    pub(super) fn run_commands(&mut self, game: &mut Game) {
        for _ in 0..STEPS_PER_TICK {
            let Some((number, bounded)) = self.queue.pop(game.tick) else { break };
            game.step(self.id, number, bounded);
        }
        if let Some(player) = game.player_mut(self.id) {
            player.ping_ms = self.replication.ping_ms();
        }
    }

    pub(super) fn answer(&mut self, tick: Tick, ruling: Ruling) {
        self.replication.add_verdict(tick, ruling.verdict);
    }

    /// The datagrams that tell this client of the game's tick.
    pub(super) fn snapshot(
        &mut self,
        now: Duration,
        game: &Game,
        deltas: &mut Deltas,
    ) -> Vec<Bytes> {
        let (player, queue) = (&game.players[&self.id], &self.queue);
        self.aim.note_state(&player.state);
        let snapshot = Snapshot {
            tick: game.tick,
            consumed: queue.consumed,
            received: queue.received,
            own: Own {
                serial: 0,
                missed: queue.missed,
                health: player.health,
                state: player.state,
            },
            verdicts: Vec::new(),
            world: game.history.newest().1.clone(),
        };
        self.replication.send(now, snapshot, deltas)
    }

    pub(super) fn backlog(&self) -> usize {
        self.queue.backlog() + self.replication.backlog()
    }
}
