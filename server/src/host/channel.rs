//! One client's play in one level: its commands in, and its snapshots out.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Capabilities, Input, Own, RESERVE, Snapshot, Veil, World};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::{Tick, TickRate};

use super::aim_bounds::AimBounds;
use super::lead::Lead;
use super::queue::Queue;
use super::replication::{Deltas, Replication};
use super::view_bounds::ViewBounds;
use crate::game::{Game, Ruling};

/// One on time, and one to catch up after a late command.
const STEPS_PER_TICK: usize = 2;

/// The match's.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub(super) now: Duration,
    pub(super) stands: bool,
}

pub(super) struct Channel {
    id: PlayerId,
    queue: Queue,
    view_bounds: ViewBounds,
    aim: AimBounds,
    pub(super) lead: Lead,
    /// In ticks.
    reserve: i64,
    replication: Replication,
    /// Of one that was opened in a pause, until that ends: its first snapshot, once that has been made.
    pub(super) still: Option<Vec<Bytes>>,
}

impl Channel {
    /// One that is opened in a pause also gets `tick` itself.
    pub(super) fn new(
        Time { now, stands }: Time,
        (id, capabilities): (PlayerId, Capabilities),
        rate: TickRate,
        tick: Tick,
    ) -> Self {
        let (queue, view_bounds) = (Queue::new(rate, tick), ViewBounds::new(rate, tick));
        Self {
            id,
            queue,
            view_bounds,
            aim: AimBounds::new(rate),
            lead: Lead::new(rate),
            reserve: rate.ticks_in(RESERVE),
            replication: Replication::new(now, rate, capabilities, tick - i64::from(stands)),
            still: stands.then(Vec::new),
        }
    }

    pub(super) fn handle_input(&mut self, time @ Time { now, .. }: Time, input: &Input) {
        self.replication.acknowledge(time, input.ack, input.newest);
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
            self.lead.observe(input);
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
            (player.ping_ms, player.view_lag) = (self.replication.ping_ms(), self.lead.latest);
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
        (world, veil): (Arc<World>, &Veil),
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
            world,
        };
        self.replication.send(now, (snapshot, veil), deltas)
    }

    pub(super) fn backlog(&self) -> usize {
        self.queue.backlog() + self.replication.backlog()
    }
}
