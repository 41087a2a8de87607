//! A client that has been let in: how far it has come, and its rate limits.

use std::time::Duration;

use holdover_shared::protocol::{Capabilities, Cause, Goodbye, Input};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::TickRate;

use super::backlog::Backlog;
use super::channel::Channel;
use crate::allowance::Allowance;
use crate::game::Message;

/// A game that sends no input and takes none of the map for this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Seat {
    pub(super) id: PlayerId,
    pub(super) ticket: u64,
    pub(super) capabilities: Capabilities,
    pub(super) backlog: Backlog,
    pub(super) joined_at: Duration,
    /// It is sent the pose that each of its shots was tested against.
    pub(super) audited: bool,
    /// Once it is ready for this level.
    pub(super) channel: Option<Channel>,
    pub(super) heard_at: Duration,
    datagrams: Allowance,
    messages: Allowance,
    chat: Allowance,
}

impl Seat {
    pub(super) fn new(
        now: Duration,
        id: PlayerId,
        ticket: u64,
        capabilities: Capabilities,
        rate: TickRate,
    ) -> Self {
        Self {
            id,
            ticket,
            capabilities,
            backlog: Backlog::default(),
            joined_at: now,
            audited: false,
            channel: None,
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
        if let Some(channel) = &mut self.channel {
            self.heard_at = now;
            channel.handle_input(now, input);
        }
        Ok(())
    }

    /// The second set is about the level, so a client gets it only once it is in that.
    pub(super) fn reads(&self, message: &Message) -> bool {
        matches!(message, Message::First(_))
            || (self.channel.is_some() && self.capabilities.has(Capabilities::OPEN_MODES))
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
}
