//! The server's netcode. Packets and a time go in; packets and closes come out.
//!
//! Once it is built it does no I/O, and it reads no clock.
//! Hand over what has arrived, call [`Host::advance`] at each
//! [`Host::next_tick`], and drain [`Host::poll_output`]. Times count from any fixed instant.

mod admission;
mod controls;
mod flow;
mod levels;
mod queue;
mod replication;
mod round_trips;
mod seat;
mod throttle;
mod trend;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use holdover_shared::files::{FileError, Loaded};
use holdover_shared::protocol::{Goodbye, Input, Packet, RESERVE, Request, ToClient, ToServer};
use holdover_shared::sim::MAX_PLAYERS;
use holdover_shared::time::Tick;

use self::admission::{Departed, Newcomer};
use self::replication::Deltas;
use self::seat::Seat;
use crate::config::Config;
use crate::game::{Bots, Game, Mode};
use crate::metrics::Metrics;
use crate::modes;

/// How often scores and holes go out.
const PUBLISH_PERIOD: Duration = Duration::from_millis(100);

/// A connection. Its number is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

#[derive(Clone, Debug)]
pub enum Output {
    Send(PeerId, Packet),
    /// The host has already forgotten this peer.
    Close(PeerId, Goodbye),
}

pub struct Host {
    pub(crate) metrics: Metrics,
    config: Config,
    /// The rotation, from the level that is being played on.
    levels: Vec<Loaded>,
    /// The level that is being played is not one of the rotation, and goes when it ends.
    guest_level: bool,
    level_serial: u32,
    /// When what has been sent of the map will have been earned at the download rate.
    downloads_paid_until: Duration,
    game: Game,
    mode: Box<dyn Mode>,
    /// It is not a built-in one, so it stays whatever the map.
    own_mode: bool,
    bots: Bots,
    /// When someone last left.
    emptied_at: Option<Duration>,
    connections: u64,
    newcomers: BTreeMap<PeerId, Newcomer>,
    seats: BTreeMap<PeerId, Seat>,
    /// Oldest first.
    departed: VecDeque<Departed>,
    published_at: Duration,
    outputs: VecDeque<Output>,
}

impl Host {
    /// Loads the files that `config` names. `seed` decides every player's spread.
    pub fn new(config: Config, seed: u64) -> Result<Self, FileError> {
        let levels = config.load_levels()?;
        levels.iter().for_each(levels::report);
        let rules = levels[0].rules.clone();
        let mode = modes::named(config.mode.unwrap_or(rules.map.mode), &config);
        let rewind_cap = Duration::from_millis(config.rewind_cap_ms.into());
        let mut host = Self {
            config,
            game: Game::new(rules, rewind_cap, seed),
            mode,
            own_mode: false,
            bots: Bots::default(),
            emptied_at: None,
            levels,
            guest_level: false,
            metrics: Metrics::default(),
            departed: VecDeque::new(),
            level_serial: 0,
            downloads_paid_until: Duration::ZERO,
            connections: 0,
            newcomers: BTreeMap::new(),
            seats: BTreeMap::new(),
            published_at: Duration::ZERO,
            outputs: VecDeque::new(),
        };
        host.mode.begin(&mut host.game);
        host.set_bots(&vec![host.config.bot_skill; host.config.bots.into()]);
        Ok(host)
    }

    /// A connection has opened. Its hello must follow within seconds.
    pub fn connect(&mut self, now: Duration) -> PeerId {
        self.advance(now);
        self.connections += 1;
        self.newcomers.insert(PeerId(self.connections), Newcomer::new(now));
        PeerId(self.connections)
    }

    /// A peer that breaks the protocol or a rate limit is closed.
    pub fn handle_packet(&mut self, now: Duration, peer: PeerId, packet: &Packet) {
        let outcome = match packet {
            Packet::Message(hello) if self.newcomers.contains_key(&peer) => {
                self.admit(now, peer, hello)
            }
            Packet::Message(message) => self.handle_message(now, peer, message),
            Packet::Datagram(datagram) => self.handle_datagram(now, peer, datagram),
        };
        if let Err(goodbye) = outcome {
            self.disconnect(peer, goodbye);
        }
    }

    /// Ends a connection, or notes that it has ended.
    pub fn disconnect(&mut self, peer: PeerId, goodbye: Goodbye) {
        let seat = self.seats.remove(&peer);
        if let Some((ticket, player)) =
            seat.and_then(|seat| Some((seat.ticket, self.game.leave(seat.id)?)))
        {
            tracing::info!(event = "leave", name = player.standing.name, reason = goodbye.text);
            self.say(&format!("{} is gone: {goodbye}", player.standing.name));
            self.emptied_at = Some(self.game.rules.rate.start_of(self.game.tick));
            self.muster_bots(self.seats.len());
            self.remember(ticket, player);
        } else if self.newcomers.remove(&peer).is_none() {
            return;
        }
        self.outputs.push_back(Output::Close(peer, goodbye));
    }

    /// When [`Host::advance`] next has work. With nobody connected it has none.
    pub fn next_tick(&self) -> Option<Duration> {
        let idle = self.seats.is_empty() && self.newcomers.is_empty();
        (!idle).then(|| self.game.rules.rate.start_of(self.game.tick + 1))
    }

    /// Runs the ticks that are due. After a stall it makes up for the reserve and skips the rest.
    pub fn advance(&mut self, now: Duration) {
        let rate = self.game.rules.rate;
        let due = rate.tick_at(now);
        if due <= self.game.tick {
            return;
        }
        for tick in (self.game.tick + 1).max(due - rate.ticks_in(RESERVE)).0..=due.0 {
            self.game.begin_tick(&mut *self.mode, Tick(tick));
            for (&peer, seat) in &mut self.seats {
                let Some(flow) = &mut seat.flow else { continue };
                let replies =
                    flow.run_commands(&mut self.game, &mut *self.mode, seat.audited, &self.metrics);
                self.outputs.extend(replies.into_iter().map(|reply| Output::Send(peer, reply)));
            }
            self.bots.play(&mut self.game, &mut *self.mode);
            self.game.end_tick(&mut *self.mode);
        }
        if self.game.finished {
            self.next_level();
        }
        if now >= self.published_at + PUBLISH_PERIOD {
            self.published_at = now;
            self.publish();
        }
        self.drop_the_silent(now);
        // Before the snapshots, so that the transport can put both in one packet.
        self.broadcast_news();
        let mut deltas = Deltas::default();
        for (&peer, seat) in &mut self.seats {
            let Some(flow) = &mut seat.flow else { continue };
            let parts = flow.snapshot(now, &self.game, &mut deltas).into_iter();
            self.outputs.extend(parts.map(|part| Output::Send(peer, Packet::Datagram(part))));
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// How many items its queues and tables hold, leaving out holes.
    pub fn backlog(&self) -> usize {
        let seats: usize =
            self.seats.values().flat_map(|seat| &seat.flow).map(|flow| flow.backlog()).sum();
        seats + self.newcomers.len() + self.outputs.len() + self.game.history.backlog()
    }

    fn handle_datagram(
        &mut self,
        now: Duration,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), Goodbye> {
        let Some(seat) = self.seats.get_mut(&peer) else { return Ok(()) };
        seat.handle_input(now, &Input::decode(bytes, self.game.rules.rate.tick_at(now))?)
    }

    fn handle_message(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) -> Result<(), Goodbye> {
        let Some(seat) = self.seats.get_mut(&peer) else { return Ok(()) };
        seat.count_message(now)?;
        match ToServer::decode(bytes)? {
            ToServer::Chat(_) | ToServer::Rename(_) if !seat.may_chat(now) => {
                self.game
                    .say(Some(seat.id), "That line was not sent: at most one a second, please.");
            }
            ToServer::Chat(said) => self.game.chat(seat.id, &said),
            ToServer::Rename(name) => self.game.rename(seat.id, &name),
            ToServer::Audit(on) => seat.audited = on,
            ToServer::Fetch(serial) => self.start_download(peer, serial),
            ToServer::Ready(serial) => self.begin(now, peer, serial),
            ToServer::Ask(Request::SwitchRadio(index)) => self.game.switch_radio(seat.id, index),
            ToServer::Ask(request) => self.mode.asked(&mut self.game, seat.id, request),
            ToServer::Unknown => {}
        }
        Ok(())
    }

    fn send(&mut self, peer: PeerId, message: &ToClient) {
        self.outputs.push_back(Output::Send(peer, Packet::Message(message.encode())));
    }

    fn muster_bots(&mut self, people: usize) {
        let places = usize::from(self.config.max_players).min(MAX_PLAYERS).saturating_sub(people);
        self.bots.muster(&mut self.game, &mut *self.mode, places);
    }

    fn publish(&mut self) {
        self.game.status.next_map.clone_from(&self.levels[1 % self.levels.len()].rules.map.name);
        self.game.publish();
    }

    fn broadcast_news(&mut self) {
        for (to, message) in self.game.take_news() {
            let packet = Packet::Message(message.encode());
            let hearers = self.seats.iter().filter(|(_, seat)| to.is_none_or(|to| to == seat.id));
            self.outputs.extend(hearers.map(|(&peer, _)| Output::Send(peer, packet.clone())));
        }
    }
}
