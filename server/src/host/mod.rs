//! The server's netcode. Packets and a time go in; packets and closes come out.
//!
//! It reads no clock, and does no I/O but to have the rotation's next map loaded on another thread.
//! Hand over what has arrived, call [`Host::advance`] at each
//! [`Host::next_tick`], and drain [`Host::poll_output`]. Times count from any fixed instant.

mod admission;
mod aim_bounds;
mod backlog;
mod channel;
mod controls;
mod levels;
mod log;
mod queue;
mod replication;
mod round_trips;
mod seat;
mod throttle;
mod view_bounds;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use holdover_shared::files::FileError;
use holdover_shared::protocol::{Goodbye, Input, Packet, RESERVE, Request, ToClient, ToServer};
use holdover_shared::sim::MAX_PLAYERS;
use holdover_shared::time::Tick;

use self::admission::{Departed, Newcomer};
use self::replication::Deltas;
use self::seat::Seat;
use crate::allowance::Allowance;
use crate::config::Config;
use crate::game::{Bots, Game, MatchEvent, Mode, Ruling};
use crate::metrics::Metrics;
use crate::modes;
use crate::rotation::Rotation;

/// How often scores and holes go out.
const PUBLISH_PERIOD: Duration = Duration::from_millis(100);
/// Lines of chat a second from everyone together, and how many are in hand. The longest lines at
/// this rate take as much of a link as a full server's snapshots.
const CHAT_LINES_PER_S: u32 = 16;
const CHAT_BURST: u32 = 128;

type Observer = Box<dyn FnMut(&Game, &MatchEvent) + Send>;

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
    rotation: Rotation,
    /// A match's results last until the next level has loaded. Otherwise a tick waits for that.
    pub(crate) in_real_time: bool,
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
    chat: Allowance,
    observers: Vec<Observer>,
    outputs: VecDeque<Output>,
}

impl Host {
    /// Loads the files that `config` names. `seed` decides every player's spread.
    pub fn new(config: Config, seed: u64) -> Result<Self, FileError> {
        let rotation = Rotation::load(&config)?;
        let rules = rotation.current().rules.clone();
        let mode = modes::named(config.mode.unwrap_or(rules.map.mode), &config);
        let rewind_cap = Duration::from_millis(config.rewind_cap_ms.into());
        let mut host = Self {
            config,
            game: Game::new(rules, rewind_cap, seed),
            mode,
            own_mode: false,
            bots: Bots::default(),
            emptied_at: None,
            rotation,
            in_real_time: false,
            chat: Allowance::new(CHAT_LINES_PER_S, CHAT_BURST),
            observers: Vec::new(),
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
        if self.next_tick().is_none() {
            // The clock stood while nobody was there, and there is nothing to make up for.
            self.game.tick = self.game.tick.max(self.game.rules.rate.tick_at(now) - 1);
            self.advance(now);
        }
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
        self.pass_on_events();
    }

    /// Ends a connection, or notes that it has ended.
    pub fn disconnect(&mut self, peer: PeerId, goodbye: Goodbye) {
        let seat = self.seats.remove(&peer);
        if let Some(kill) = seat.as_ref().and_then(|seat| self.game.concede(seat.id)) {
            self.mode.killed(&mut self.game, kill);
            self.pass_on_events();
        }
        if let Some((ticket, player)) =
            seat.and_then(|seat| Some((seat.ticket, self.game.leave(seat.id, &goodbye.text)?)))
        {
            self.say(&format!("{} is gone: {goodbye}", player.standing.name));
            self.emptied_at = Some(self.game.rules.rate.start_of(self.game.tick));
            self.fill_with_bots(self.seats.len());
            self.remember(ticket, player);
            self.pass_on_events();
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
        self.advance_while(now, || true);
    }

    /// Like [`Host::advance`], but it leaves the ticks after the first for later unless it may `go_on`.
    pub(crate) fn advance_while(&mut self, now: Duration, go_on: impl Fn() -> bool) {
        let rate = self.game.rules.rate;
        let due = rate.tick_at(now);
        if due <= self.game.tick {
            return;
        }
        self.run_tick((self.game.tick + 1).max(due - rate.ticks_in(RESERVE)));
        while self.game.tick < due && go_on() {
            self.run_tick(self.game.tick + 1);
        }
        if self.game.finished && self.rotation.turn(!self.in_real_time) {
            self.restart();
        }
        self.rotation.prepare();
        if now >= self.published_at + PUBLISH_PERIOD {
            self.published_at = now;
            self.publish();
        }
        self.drop_the_silent(now);
        // Before the snapshots, so that the transport can put both in one packet.
        self.broadcast_news();
        let mut deltas = Deltas::default();
        for (&peer, seat) in &mut self.seats {
            let missed = seat.backlog.catch_up(&self.game).into_iter();
            self.outputs
                .extend(missed.map(|news| Output::Send(peer, Packet::Message(news.encode()))));
            seat.backlog.waiting = 0;
            let Some(channel) = &mut seat.channel else { continue };
            let parts = channel.snapshot(now, &self.game, &mut deltas).into_iter();
            self.outputs.extend(parts.map(|part| Output::Send(peer, Packet::Datagram(part))));
        }
    }

    fn run_tick(&mut self, tick: Tick) {
        self.game.begin_tick(&mut *self.mode, tick);
        let channels = self.seats.values_mut().filter_map(|seat| seat.channel.as_mut());
        channels.for_each(|channel| channel.run_commands(&mut self.game));
        self.bots.play(&mut self.game);
        for ruling in self.game.end_tick(&mut *self.mode) {
            self.answer(ruling);
        }
        self.pass_on_events();
    }

    /// Tells a shooter what came of their shot.
    fn answer(&mut self, ruling: Ruling) {
        let seat = self.seats.iter_mut().find(|(_, seat)| seat.id == ruling.shooter);
        let Some((&peer, Seat { channel: Some(channel), audited, .. })) = seat else { return };
        if *audited && let Some(figure) = ruling.nearest_figure() {
            let (shot, player, pose) = (ruling.verdict.shot, figure.id, figure.pose);
            let tested = ToClient::Tested { shot, player, pose }.encode();
            self.outputs.push_back(Output::Send(peer, Packet::Message(tested)));
        }
        if ruling.verdict.void.is_none() {
            self.metrics.rewind_seconds.observe(f64::from(ruling.verdict.rewind_ms) / 1000.0);
        }
        channel.answer(self.game.tick, ruling);
    }

    fn pass_on_events(&mut self) {
        while let Some(event) = self.game.events.pop_front() {
            log::write(&self.game, &event);
            self.observers.iter_mut().for_each(|observer| observer(&self.game, &event));
        }
    }

    /// A match that is being played ends here, without its results.
    pub(crate) fn end_match(&mut self) {
        self.game.end_match();
        self.pass_on_events();
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// How many items its queues and tables hold, leaving out holes.
    pub fn backlog(&self) -> usize {
        let seats: usize = self
            .seats
            .values()
            .flat_map(|seat| &seat.channel)
            .map(|channel| channel.backlog())
            .sum();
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
            ToServer::Chat(_) | ToServer::Rename(_) if !self.chat.spend(now) => {
                self.game.say(Some(seat.id), "That line was not sent: too many are talking.");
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

    fn fill_with_bots(&mut self, people: usize) {
        let places = usize::from(self.config.max_players).min(MAX_PLAYERS).saturating_sub(people);
        self.bots.fill(&mut self.game, &mut *self.mode, places);
    }

    fn publish(&mut self) {
        self.rotation.next_name().clone_into(&mut self.game.status.next_map);
        self.game.publish();
    }

    fn broadcast_news(&mut self) {
        for (to, message) in self.game.take_news() {
            let packet = Packet::Message(message.encode());
            for (&peer, seat) in &mut self.seats {
                if to.is_none_or(|to| to == seat.id) && seat.backlog.admits(&message) {
                    self.outputs.push_back(Output::Send(peer, packet.clone()));
                }
            }
        }
    }
}
