//! The server's netcode. Packets and a time go in; packets and closes come out.
//!
//! It does no I/O and reads no clock. Hand over what has arrived, call [`Host::advance`] at each
//! [`Host::next_tick`], and drain [`Host::poll_output`]. Times count from any fixed instant.

mod admission;
mod allowance;
mod flow;
mod levels;
mod queue;
mod replication;
mod seat;
mod throttle;
mod trend;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::Vec3;
use holdover_shared::files::{FileError, Loaded};
use holdover_shared::protocol::{Goodbye, Input, Packet, RESERVE, ToClient, ToServer};
use holdover_shared::sim::{Aim, Holes, PlayerId};
use holdover_shared::text::{self, MAX_LINE_CHARS};
use holdover_shared::time::{Tick, ViewTime};
use holdover_shared::view::Scene;

use self::admission::Newcomer;
use self::replication::Deltas;
use self::seat::Seat;
use crate::config::{Config, ModeName};
use crate::game::{Game, Mode, Player, Range};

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
    config: Config,
    level: Loaded,
    level_serial: u32,
    /// When what has been sent of the map will have been earned at the download rate.
    downloads_paid_until: Duration,
    game: Game,
    connections: u64,
    newcomers: BTreeMap<PeerId, Newcomer>,
    seats: BTreeMap<PeerId, Seat>,
    published_at: Duration,
    outputs: VecDeque<Output>,
}

impl Host {
    /// Loads the files that `config` names. `seed` decides every player's spread.
    pub fn new(config: Config, seed: u64) -> Result<Self, FileError> {
        let level = config.recipe().load()?;
        levels::report(&level);
        let mode = match config.mode {
            ModeName::Range => Box::new(Range),
        };
        let rewind_cap = Duration::from_millis(config.rewind_cap_ms.into());
        Ok(Self {
            config,
            game: Game::new(level.rules.clone(), mode, rewind_cap, seed),
            level,
            level_serial: 0,
            downloads_paid_until: Duration::ZERO,
            connections: 0,
            newcomers: BTreeMap::new(),
            seats: BTreeMap::new(),
            published_at: Duration::ZERO,
            outputs: VecDeque::new(),
        })
    }

    /// Plays by a mode of your own from now on.
    pub fn set_mode(&mut self, mode: impl Mode + 'static) {
        self.game.mode = Box::new(mode);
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
        if let Some(player) = self.seats.remove(&peer).and_then(|seat| self.game.leave(seat.id)) {
            tracing::info!(event = "leave", name = player.standing.name, reason = goodbye.text);
            let text = format!("{} is gone: {goodbye}", player.standing.name);
            self.game.announce(ToClient::Chat { from: None, text });
        } else if self.newcomers.remove(&peer).is_some() {
            tracing::debug!(event = "refused", reason = goodbye.text);
        } else {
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
            self.game.begin_tick(Tick(tick));
            for (&peer, seat) in &mut self.seats {
                let Some(flow) = &mut seat.flow else { continue };
                let replies = flow.run_commands(&mut self.game, seat.audited);
                self.outputs.extend(replies.into_iter().map(|reply| Output::Send(peer, reply)));
            }
            self.game.end_tick();
        }
        let mut deltas = Deltas::default();
        for (&peer, seat) in &mut self.seats {
            let Some(flow) = &mut seat.flow else { continue };
            let parts = flow.snapshot(now, &self.game, &mut deltas).into_iter();
            self.outputs.extend(parts.map(|part| Output::Send(peer, Packet::Datagram(part))));
        }
        if now >= self.published_at + PUBLISH_PERIOD {
            self.published_at = now;
            self.game.publish();
        }
        self.drop_the_silent(now);
        self.broadcast_news();
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// Starts a new life at `feet`. A `rooted` player can look, crouch and fire, but not move.
    pub fn teleport(&mut self, player: PlayerId, feet: Vec3, aim: Aim, rooted: bool) {
        self.game.place(player, feet, aim, rooted);
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Tells everyone something, as the server.
    pub fn say(&mut self, text: &str) {
        self.game.announce(ToClient::Chat { from: None, text: text::clean(text, MAX_LINE_CHARS) });
    }

    pub fn tick(&self) -> Tick {
        self.game.tick
    }

    pub fn players(&self) -> &BTreeMap<PlayerId, Player> {
        &self.game.players
    }

    pub fn holes(&self) -> &Holes {
        &self.game.holes
    }

    /// What a client should be showing at `time`, if that is recent.
    pub fn scene(&self, time: ViewTime) -> Option<Scene> {
        self.game.history.scene(time)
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
            ToServer::Chat(_) if !seat.may_chat(now) => {
                let text = "That line was not sent: at most one a second, please.".to_owned();
                self.send(peer, &ToClient::Chat { from: None, text });
            }
            ToServer::Chat(text) => {
                let (id, text) = (seat.id, text::clean(&text, MAX_LINE_CHARS));
                if !text.is_empty() {
                    tracing::info!(
                        event = "chat",
                        name = self.game.players[&id].standing.name,
                        text
                    );
                    self.game.announce(ToClient::Chat { from: Some(id), text });
                }
            }
            ToServer::Audit(on) => seat.audited = on,
            ToServer::Fetch(serial) => self.start_download(peer, serial),
            ToServer::Ready(serial) => self.begin(now, peer, serial),
            ToServer::SwitchRadio(index) => self.game.switch_radio(seat.id, index),
            ToServer::Unknown => {}
        }
        Ok(())
    }

    fn send(&mut self, peer: PeerId, message: &ToClient) {
        self.outputs.push_back(Output::Send(peer, Packet::Message(message.encode())));
    }

    fn broadcast_news(&mut self) {
        for message in self.game.take_news() {
            let packet = Packet::Message(message.encode());
            self.outputs.extend(self.seats.keys().map(|&peer| Output::Send(peer, packet.clone())));
        }
    }
}
