//! One client's play in one level: its commands in, and its snapshots out.

use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Input, Own, Packet, Snapshot, ToClient};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::{Tick, TickRate};

use super::queue::Queue;
use super::replication::{Deltas, Replication};
use super::trend::Trend;
use crate::game::{Game, Mode};
use crate::metrics::Metrics;

/// One on time, and one to catch up after a late command.
const STEPS_PER_TICK: usize = 2;

pub(super) struct Flow {
    id: PlayerId,
    queue: Queue,
    trend: Trend,
    replication: Replication,
}

impl Flow {
    pub(super) fn new(now: Duration, id: PlayerId, rate: TickRate, tick: Tick) -> Self {
        let (queue, trend) = (Queue::new(rate, tick), Trend::new(rate, tick));
        Self { id, queue, trend, replication: Replication::new(now, rate, tick) }
    }

    pub(super) fn handle_input(&mut self, now: Duration, input: &Input) {
        self.replication.acknowledge(now, input.ack);
        let known = self.queue.received;
        for (number, &command) in input.numbered().filter(|&(number, _)| number > known) {
            self.queue.push(now, number, self.trend.order(input, command));
        }
        if self.queue.received > known {
            self.trend.follow(input, input.ack.min(self.replication.ack));
        }
    }

    /// Runs the steps that are due in the game's tick, and returns messages for this client alone.
    pub(super) fn run_commands(
        &mut self,
        game: &mut Game,
        mode: &mut dyn Mode,
        audited: bool,
        metrics: &Metrics,
    ) -> Vec<Packet> {
        let mut replies = Vec::new();
        for _ in 0..STEPS_PER_TICK {
            let Some((number, order)) = self.queue.pop(game.tick) else { break };
            let Some(ruling) = game.step(mode, self.id, number, order) else { continue };
            if audited && let Some(figure) = ruling.nearest_figure(self.id) {
                let tested =
                    ToClient::Tested { shot: number, player: figure.id, pose: figure.pose };
                replies.push(Packet::Message(tested.encode()));
            }
            if ruling.verdict.void.is_none() {
                metrics.rewind_seconds.observe(f64::from(ruling.verdict.rewind_ms) / 1000.0);
            }
            self.replication.add_verdict(game.tick, ruling.verdict);
        }
        if let Some(player) = game.player_mut(self.id) {
            player.ping_ms = self.replication.ping_ms();
        }
        replies
    }

    /// The datagrams that tell this client of the game's tick.
    pub(super) fn snapshot(
        &mut self,
        now: Duration,
        game: &Game,
        deltas: &mut Deltas,
    ) -> Vec<Bytes> {
        let (player, queue) = (&game.players[&self.id], &self.queue);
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
