//! A client that has been let in: how far it has come, and its rate limits.

use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Capabilities, Cause, Goodbye, Input, Packet, Prompt};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::TickRate;

use super::backlog::Backlog;
use super::channel::{Channel, Time};
use super::clients::Person;
use super::delay::Delay;
use super::held_holes::HeldHoles;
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
    pub(super) wants_kill_cam: bool,
    pub(super) muted_until: Duration,
    /// Those whose chat it is not sent.
    pub(super) ignored: Vec<Person>,
    /// As it was last sent.
    pub(super) prompt: Option<Prompt>,
    /// It has the level, and is let in once the pause is over.
    pub(super) is_parked: bool,
    /// Once it is ready for this level.
    pub(super) channel: Option<Channel>,
    pub(super) held_holes: HeldHoles,
    /// For a spectator, if the host wants one.
    pub(super) delay: Option<Delay>,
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
            wants_kill_cam: false,
            muted_until: Duration::ZERO,
            ignored: Vec::new(),
            prompt: None,
            is_parked: false,
            channel: None,
            held_holes: HeldHoles::default(),
            delay: None,
            heard_at: now,
            // An honest client sends one a tick, and a stall can deliver ten seconds' worth at once.
            datagrams: Allowance::new(3 * rate.hz(), 12 * rate.hz()),
            messages: Allowance::new(10, 50),
            chat: Allowance::new(1, 5),
        }
    }

    pub(super) fn handle_input(
        &mut self,
        (now, time): (Duration, Time),
        input: &Input,
    ) -> Result<(), Goodbye> {
        if !self.datagrams.spend(now) {
            return Err(Goodbye::new(Cause::Misconduct, "too many datagrams"));
        }
        if let Some(channel) = &mut self.channel {
            self.heard_at = now;
            channel.handle_input(time, input);
        }
        Ok(())
    }

    /// The second set is about the level, so a client gets it only once it is in that.
    pub(super) fn reads(&self, message: &Message) -> bool {
        matches!(message, Message::First(_))
            || (self.channel.is_some() && self.capabilities.has(Capabilities::OPEN_MODES))
    }

    /// A message as it goes out, unless it is held back for later.
    pub(super) fn post(&mut self, message: &Message, bytes: &Bytes) -> Option<Packet> {
        let is_held = self.delay.as_mut().is_some_and(|delay| delay.holds_back(message, bytes));
        (!is_held).then(|| Packet::Message(bytes.clone()))
    }

    /// It has to load the next one.
    pub(super) fn leave_level(&mut self) {
        (self.channel, self.held_holes, self.prompt, self.is_parked) = Default::default();
        self.delay.iter_mut().for_each(Delay::clear);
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
