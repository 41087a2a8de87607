//! Stops the match's clock at a tick, and starts it again after a countdown.
//!
//! No tick passes, so no timer of a mode's needs to know. Clients are told ahead and stop at the same tick.
//! One of the first release cannot: it is sent the level again, and is not let back in until the pause is over.

use std::time::Duration;

use holdover_shared::protocol::{Capabilities, ServerMessage};
use holdover_shared::time::{Tick, TickRate};

use super::{Host, PeerId};

/// From the order to the last tick, so that each client hears of it before it gets there.
const NOTICE: Duration = Duration::from_millis(500);
const COUNTDOWN: Duration = Duration::from_secs(3);
/// How often chat, joins and downloads are seen to meanwhile.
const BEAT: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Pause {
    /// All earlier pauses together.
    lost: Duration,
    /// The last tick before it, and when it ends.
    order: Option<(Tick, Option<Duration>)>,
    advanced_at: Duration,
}

impl Pause {
    /// The match's time at the host's time `now`.
    pub(super) fn time(&self, now: Duration, rate: TickRate) -> Duration {
        let stop = self.order.map_or(Duration::MAX, |(last, _)| rate.start_of(last));
        now.saturating_sub(self.lost).min(stop)
    }

    /// Whether the clock stands after `tick`.
    pub(super) fn holds(&self, tick: Tick) -> bool {
        self.order.is_some_and(|(last, _)| last <= tick)
    }

    /// When there is next work to do, after `tick`.
    pub(super) fn next(&self, rate: TickRate, tick: Tick) -> Duration {
        match self.order.filter(|_| self.holds(tick)) {
            Some((_, ends)) => (self.advanced_at + BEAT).min(ends.unwrap_or(Duration::MAX)),
            None => rate.start_of(tick + 1) + self.lost,
        }
    }

    /// The clock goes on from where it stood at `now`.
    pub(super) fn end(&mut self, now: Duration, rate: TickRate) {
        (self.lost, self.order) = (self.lost.max(now.saturating_sub(self.time(now, rate))), None);
    }

    pub(super) fn message(&self, now: Duration) -> Option<ServerMessage> {
        let (last, ends) = self.order?;
        Some(ServerMessage::Pause(
            last,
            ends.map(|ends| ends.saturating_sub(now).as_millis() as u32),
        ))
    }

    /// What players are told.
    pub(super) fn title(&self, now: Duration) -> Option<String> {
        let left = |ends: Duration| ends.saturating_sub(now).as_secs_f32().ceil().max(1.0);
        Some(
            self.order?.1.map_or("Paused".into(), |ends| format!("Play goes on in {}", left(ends))),
        )
    }
}

impl Host {
    /// Stops the match in half a second. An error says why not.
    pub fn pause(&mut self) -> Result<(), &'static str> {
        match self.pause.order {
            Some((_, None)) => return Err("it is paused already"),
            Some((_, Some(_))) => return Err("play is about to go on: pause it again then"),
            None if self.clients.seats.is_empty() => return Err("nobody is playing"),
            None => {}
        }
        self.pause.order = Some((self.game.tick + self.game.rules.rate.ticks_in(NOTICE), None));
        self.say("The match is paused.");
        self.tell_of_pause();
        Ok(())
    }

    /// Lets it go on three seconds after `now`.
    pub fn resume(&mut self, now: Duration) -> Result<(), &'static str> {
        let Some((_, ends @ None)) = &mut self.pause.order else { return Err("it is not paused") };
        *ends = Some(now + COUNTDOWN);
        self.say("Play goes on in 3 seconds.");
        Ok(())
    }

    /// Whether the match's clock stands.
    pub(crate) fn is_paused(&self) -> bool {
        self.pause.holds(self.game.tick)
    }

    /// Before each advance.
    pub(super) fn follow_pause(&mut self) {
        self.pause.advanced_at = self.now;
        match self.pause.order.filter(|_| self.is_paused()) {
            Some((_, Some(ends))) if ends <= self.now => {
                self.pause.end(ends, self.game.rules.rate);
                let parked = self.clients.seats.iter().filter(|(_, seat)| seat.is_parked);
                for peer in Vec::from_iter(parked.map(|(&peer, _)| peer)) {
                    self.let_in(peer);
                }
            }
            Some(_) => self.park_the_old(),
            None => {}
        }
    }

    /// A countdown is told again and again, since a message that comes late would make it too long.
    pub(super) fn repeat_countdown(&mut self) {
        if let Some((_, Some(_))) = self.pause.order {
            self.tell_of_pause();
        }
    }

    fn tell_of_pause(&mut self) {
        let Some(message) = self.pause.message(self.now).map(|own| own.encode()) else { return };
        let seats = self.clients.seats.iter().filter(|(_, seat)| seat.channel.is_some());
        let able = seats.filter(|(_, seat)| seat.capabilities.has(Capabilities::PAUSES));
        for peer in Vec::<PeerId>::from_iter(able.map(|(&peer, _)| peer)) {
            self.clients.send(peer, message.clone());
        }
    }

    fn park_the_old(&mut self) {
        let mut playing = Vec::new();
        for (&peer, seat) in &mut self.clients.seats {
            if seat.is_parked {
                seat.heard_at = self.now;
            } else if seat.channel.is_some() && !seat.capabilities.has(Capabilities::PAUSES) {
                seat.leave_level();
                playing.push(peer);
            }
        }
        for peer in playing {
            self.clients.send(peer, self.level_message().encode());
        }
    }
}
