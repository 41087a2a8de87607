//! A client that has joined: its commands in, its snapshots out, and its rate limits.

use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Cause, Goodbye, Input, Own, Packet, Snapshot, ToClient};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::{Tick, TickRate};

use super::allowance::Allowance;
use super::queue::Queue;
use super::replication::{Deltas, Replication};
use super::trend::Trend;
use crate::game::Game;

/// One on time, and one to catch up after a late command.
const STEPS_PER_TICK: usize = 2;
/// A game that sends no input for this long has hung, though its connection lives.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Seat {
    pub(super) id: PlayerId,
    /// It is sent the pose that each of its shots was tested against.
    pub(super) audited: bool,
    queue: Queue,
    trend: Trend,
    replication: Replication,
    heard_at: Duration,
    datagrams: Allowance,
    messages: Allowance,
    chat: Allowance,
}

impl Seat {
    pub(super) fn new(now: Duration, id: PlayerId, rate: TickRate, tick: Tick) -> Self {
        Self {
            id,
            audited: false,
            queue: Queue::new(rate, tick),
            trend: Trend::new(rate, tick),
            replication: Replication::new(now, rate, tick),
            heard_at: now,
            // An honest client sends one a tick, and a stall can deliver ten seconds' worth at once.
            datagrams: Allowance::new(3 * rate.hz(), 12 * rate.hz()),
            messages: Allowance::new(10, 50),
            chat: Allowance::new(1, 5),
        }
    }

    pub(super) fn handle_input(&mut self, now: Duration, input: &Input) -> Result<(), Goodbye> {
        if !self.datagrams.spend(now) {
            return Err(Goodbye::new(Cause::Misconduct, "too many datagrams"));
        }
        self.heard_at = now;
        self.replication.acknowledge(now, input.ack);
        let known = self.queue.received;
        for (number, &command) in input.numbered().filter(|&(number, _)| number > known) {
            self.queue.push(now, number, self.trend.order(input, command));
        }
        if self.queue.received > known {
            self.trend.follow(input, input.ack.min(self.replication.ack));
        }
        Ok(())
    }

    pub(super) fn count_message(&mut self, now: Duration) -> Result<(), Goodbye> {
        let allowed = self.messages.spend(now);
        allowed.then_some(()).ok_or_else(|| Goodbye::new(Cause::Misconduct, "too many messages"))
    }

    pub(super) fn may_chat(&mut self, now: Duration) -> bool {
        self.chat.spend(now)
    }

    pub(super) fn is_abandoned(&self, now: Duration) -> bool {
        now > self.heard_at + PATIENCE
    }

    /// Runs the steps that are due in the game's tick, and returns messages for this client alone.
    pub(super) fn run_commands(&mut self, game: &mut Game) -> Vec<Packet> {
        let mut replies = Vec::new();
        for _ in 0..STEPS_PER_TICK {
            let Some((number, order)) = self.queue.pop(game.tick) else { break };
            let Some(ruling) = game.step(self.id, number, order) else { continue };
            self.replication.add_verdict(game.tick, ruling.verdict);
            if self.audited
                && let Some(figure) = ruling.nearest_figure(self.id)
            {
                let tested =
                    ToClient::Tested { shot: number, player: figure.id, pose: figure.pose };
                replies.push(Packet::Message(tested.encode()));
            }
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
            world: game.history.newest().clone(),
        };
        self.replication.send(now, snapshot, deltas)
    }

    pub(super) fn backlog(&self) -> usize {
        self.queue.backlog() + self.replication.backlog()
    }
}
