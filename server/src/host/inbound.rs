//! What a peer says, from its hello on. Nothing is sent to it before its password is accepted.

use std::net::IpAddr;
use std::time::Duration;

use holdover_shared::protocol::{
    Binding, Capabilities, Cause, ClientMessage, Goodbye, Hello, Input, Packet, Request, Role,
    ToClient, ToServer, Welcome,
};
use holdover_shared::sim::Wake;
use holdover_shared::text::{self, MAX_LINE_CHARS};

use super::channel::Channel;
use super::delay::Delay;
use super::seat::Seat;
use super::{Host, PeerId, admission};
use crate::game::{Message, Origin};

/// A seat that has been silent for this long gives way to a newcomer with its id.
const TWIN_SILENCE: Duration = Duration::from_secs(2);

impl Host {
    /// Call it with a peer's first message, before [`Host::handle_packet`] gets that. Without it the peer has
    /// no id and no address. It returns who the peer is, or why it must be dropped.
    pub fn introduce(
        &mut self,
        peer: PeerId,
        hello: &[u8],
        (binding, address): (Binding, Option<IpAddr>),
    ) -> Result<Origin, Goodbye> {
        let Some(origin) = self.admission.origin(peer) else { return Ok(Origin::default()) };
        *origin = Origin { id: Hello::proven_id(hello, binding)?, address };
        Ok(*origin)
    }

    /// A peer that breaks the protocol or a rate limit is closed.
    pub fn handle_packet(&mut self, now: Duration, peer: PeerId, packet: &Packet) {
        self.now = self.now.max(now);
        let outcome = match packet {
            Packet::Message(hello) if self.admission.awaits(peer) => self.admit(now, peer, hello),
            Packet::Message(message) => self.handle_message(now, peer, message),
            Packet::Datagram(datagram) => self.handle_datagram(now, peer, datagram),
        };
        if let Err(goodbye) = outcome {
            self.disconnect(peer, goodbye);
        }
        self.pass_on_events();
    }

    fn admit(&mut self, now: Duration, peer: PeerId, hello: &[u8]) -> Result<(), Goodbye> {
        let (hello, capabilities) = Hello::decode_with_capabilities(hello)?;
        let capabilities = capabilities.shared_with(Capabilities::OURS);
        admission::check_password(&self.config, &hello)?;
        self.check_capabilities(capabilities)?;
        admission::check_role(&self.config, &hello)?;
        let origin = self.admission.origin(peer).map_or_else(Origin::default, |origin| *origin);
        admission::check_id(&self.config, origin)?;
        let is_admin = self.config.players.admins.has(origin.id);
        if !is_admin {
            self.votes.check_bar(now, origin)?;
        }
        // A game that has lost its link comes back sooner than the server notices, and so does one that crashed.
        let is_twin = |(_, seat): &(_, &Seat)| {
            let has_crashed = origin.id.is_some() && now > seat.heard_at + TWIN_SILENCE;
            (seat.ticket == hello.ticket && hello.ticket != 0)
                || (has_crashed && self.game.players[&seat.id].origin.id == origin.id)
        };
        if let Some((&twin, _)) = self.clients.seats.iter().find(is_twin) {
            self.disconnect(twin, Goodbye::new(Cause::TimedOut, "the link was lost"));
        }
        let is_expected = is_admin || self.admission.has_played(hello.ticket, origin);
        if self.drained.is_some() && !is_expected {
            return Err(Goodbye::new(Cause::Shutdown, "the server closes after this match"));
        }
        admission::check_room(&self.config, self.clients.seats.len(), origin)?;
        self.admission.stop_waiting(peer);
        if self.clients.seats.is_empty() && self.admission.starts_afresh(now) {
            self.end_match();
            self.stop_recording();
            self.pause.end(now, self.game.rules.rate);
            self.close_votes();
            self.game.begin(&mut *self.mode);
        }
        let role = if hello.spectate { Role::Spectator } else { Role::Person };
        self.fill_with_bots(Some(role));

        let (you, period) = (self.game.join(&hello.name, role, origin), self.score_period());
        let is_fixed = self.rotation.terms.limits(self.config.deathmatch).fixed_teams;
        let player = self.game.player_mut(you).expect("it has just joined");
        player.wake = Wake::shared(you, capabilities);
        self.admission.welcome_back(hello.ticket, period, is_fixed, player);
        let line = format!(
            "{} {}",
            player.standing.name,
            if hello.spectate { "is watching" } else { "joined" }
        );
        self.say(&line);
        // Everyone else is brought up to date first, so that the newcomer is told nothing twice.
        self.publish();
        self.clients.broadcast_news(&mut self.game);
        let (rate, seconds) = (self.game.rules.rate, self.config.spectator_delay_seconds);
        let mut seat = Seat::new(now, you, hello.ticket, capabilities, rate);
        if hello.spectate && seconds > 0 {
            seat.delay = Some(Delay::new(i64::from(seconds) * i64::from(rate.hz())));
            self.game.say(Some(you), &format!("You watch {seconds} s behind the match."));
        }
        self.greet(peer, seat);
        Ok(())
    }

    fn greet(&mut self, peer: PeerId, seat: Seat) {
        let (you, rewind_cap_ms) = (seat.id, self.config.rewind_cap_ms);
        let server_name = text::clean(&self.config.name, MAX_LINE_CHARS);
        let welcome = ToClient::Welcome(Welcome { server_name, you, rewind_cap_ms });
        self.clients.send(peer, seat.capabilities.after(welcome.encode()));
        self.clients.seats.insert(peer, seat);
        let state = [
            self.level_message(),
            self.game.all_standings(),
            ToClient::Status(self.game.status.clone()),
            ToClient::Holes(self.game.holes.iter().copied().collect()),
        ];
        self.clients.send_all(peer, state.map(Message::First));
        for line in self.config.motd.trim().lines() {
            self.game.say(Some(you), line);
        }
    }

    /// Starts the play of a client that has the level. One that was parked goes on with the life that it had.
    pub(super) fn let_in(&mut self, peer: PeerId) {
        let (time, rate, tick) = (self.time(self.now), self.game.rules.rate, self.game.tick);
        let Some(seat) = self.clients.seats.get_mut(&peer) else { return };
        let (id, can_pause) = (seat.id, seat.capabilities.has(Capabilities::PAUSES));
        seat.channel = Some(Channel::new(time, (id, seat.capabilities), rate, tick));
        (seat.heard_at, seat.is_parked) = (self.now, false);
        match self.game.player_mut(id).filter(|player| player.is_present()) {
            Some(player) => {
                player.last_step = tick;
                let holes = ToClient::Holes(self.game.holes.iter().copied().collect());
                self.clients.send(peer, holes.encode());
            }
            None => self.game.enter(&mut *self.mode, id),
        }
        if let Some(pause) = self.pause.message(self.now).filter(|_| can_pause) {
            self.clients.send(peer, pause.encode());
        }
        self.clients.send(peer, ToClient::Begin(tick - i64::from(time.stands)).encode());
        self.clients.send_all(peer, self.game.state_of_level(id));
        if !can_pause && self.rotation.terms.limits(self.config.deathmatch).ready_up {
            self.game.say(Some(id), "A match starts once everyone has said !ready.");
        }
    }

    fn handle_datagram(
        &mut self,
        now: Duration,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), Goodbye> {
        let time = self.time(now);
        let Some(seat) = self.clients.seats.get_mut(&peer) else { return Ok(()) };
        seat.handle_input(
            (now, time),
            &Input::decode(bytes, self.game.rules.rate.tick_at(time.now))?,
        )
    }

    fn handle_message(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) -> Result<(), Goodbye> {
        let is_paused = self.is_paused();
        let Some(seat) = self.clients.seats.get_mut(&peer) else { return Ok(()) };
        seat.count_message(now)?;
        match ClientMessage::decode(bytes).transpose()? {
            Some(ClientMessage::Use(thing)) if !is_paused => self.game.use_thing(seat.id, thing),
            Some(ClientMessage::WantKillCam(wanted)) => seat.wants_kill_cam = wanted,
            _ => {}
        }
        // A message about an earlier level crossed the announcement of this one, and means nothing.
        let (id, loading) = (seat.id, seat.channel.is_none().then_some(self.level_serial));
        match ToServer::decode(bytes)? {
            ToServer::Chat(_) | ToServer::Rename(_) if !seat.may_chat(now) => {
                self.game.say(Some(id), "That line was not sent: at most one a second, please.");
            }
            ToServer::Chat(said) => self.hear(peer, &said),
            ToServer::Rename(name) => match self.may_speak(peer) {
                Ok(()) => self.game.rename(id, &name),
                Err(refusal) => self.game.say(Some(id), &refusal),
            },
            ToServer::Audit(on) => seat.audited = on,
            ToServer::Fetch(serial) if loading == Some(serial) => self.downloads.start(peer),
            ToServer::Ready(serial) if loading == Some(serial) => {
                self.downloads.stop(peer);
                seat.is_parked = is_paused && !seat.capabilities.has(Capabilities::PAUSES);
                if !seat.is_parked {
                    self.let_in(peer);
                }
            }
            ToServer::Ask(_) if is_paused => {}
            ToServer::Ask(Request::SwitchRadio(index)) => self.game.switch_radio(id, index),
            ToServer::Ask(request) => self.mode.asked(&mut self.game, id, request),
            ToServer::Fetch(_) | ToServer::Ready(_) | ToServer::Unknown => {}
        }
        Ok(())
    }
}
