//! What a peer says, from its hello on. Nothing is sent to it before its password is accepted.

use std::time::Duration;

use holdover_shared::protocol::{
    Capabilities, Cause, ClientMessage, Goodbye, Hello, Input, Packet, Request, Role, ToClient,
    ToServer, Welcome,
};
use holdover_shared::sim::Wake;
use holdover_shared::text::{self, MAX_LINE_CHARS};

use super::channel::Channel;
use super::seat::Seat;
use super::{Host, PeerId, admission};
use crate::game::Message;

impl Host {
    /// A peer that breaks the protocol or a rate limit is closed.
    pub fn handle_packet(&mut self, now: Duration, peer: PeerId, packet: &Packet) {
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
        // A game that has lost its link comes back sooner than the server notices.
        let is_twin = |(_, seat): &(_, &Seat)| seat.ticket == hello.ticket && hello.ticket != 0;
        if let Some((&twin, _)) = self.clients.seats.iter().find(is_twin) {
            self.disconnect(twin, Goodbye::new(Cause::TimedOut, "the link was lost"));
        }
        admission::check_room(&self.config, self.clients.seats.len())?;
        self.admission.stop_waiting(peer);
        if self.clients.seats.is_empty() && self.admission.starts_afresh(now) {
            self.end_match();
            self.game.begin(&mut *self.mode);
        }
        self.fill_with_bots(self.clients.seats.len() + 1);

        let role = if hello.spectate { Role::Spectator } else { Role::Person };
        let (you, period) = (self.game.join(&hello.name, role), self.score_period());
        let player = self.game.player_mut(you).expect("it has just joined");
        player.wake = Wake::shared(you, capabilities);
        self.admission.welcome_back(hello.ticket, period, player);
        let line = format!(
            "{} {}",
            player.standing.name,
            if hello.spectate { "is watching" } else { "joined" }
        );
        self.say(&line);
        // Everyone else is brought up to date first, so that the newcomer is told nothing twice.
        self.publish();
        self.clients.broadcast_news(&mut self.game);
        self.greet(peer, Seat::new(now, you, hello.ticket, capabilities, self.game.rules.rate));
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
            ToClient::Standings(
                self.game.players.values().map(|own| own.standing.clone()).collect(),
            ),
            ToClient::Status(self.game.status.clone()),
            ToClient::Holes(self.game.holes.iter().copied().collect()),
        ];
        self.clients.send_all(peer, state.map(Message::First));
        for line in self.config.motd.trim().lines() {
            self.game.say(Some(you), line);
        }
    }

    fn handle_datagram(
        &mut self,
        now: Duration,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), Goodbye> {
        let Some(seat) = self.clients.seats.get_mut(&peer) else { return Ok(()) };
        seat.handle_input(now, &Input::decode(bytes, self.game.rules.rate.tick_at(now))?)
    }

    fn handle_message(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) -> Result<(), Goodbye> {
        let Some(seat) = self.clients.seats.get_mut(&peer) else { return Ok(()) };
        seat.count_message(now)?;
        if let Some(ClientMessage::Use(thing)) = ClientMessage::decode(bytes).transpose()? {
            self.game.use_thing(seat.id, thing);
        }
        // A message about an earlier level crossed the announcement of this one, and means nothing.
        let (id, loading) = (seat.id, seat.channel.is_none().then_some(self.level_serial));
        match ToServer::decode(bytes)? {
            ToServer::Chat(_) | ToServer::Rename(_) if !seat.may_chat(now) => {
                self.game.say(Some(id), "That line was not sent: at most one a second, please.");
            }
            ToServer::Chat(_) | ToServer::Rename(_) if !self.chat.spend(now) => {
                self.game.say(Some(id), "That line was not sent: too many are talking.");
            }
            ToServer::Chat(said) => self.game.chat(id, &said),
            ToServer::Rename(name) => self.game.rename(id, &name),
            ToServer::Audit(on) => seat.audited = on,
            ToServer::Fetch(serial) if loading == Some(serial) => self.downloads.start(peer),
            ToServer::Ready(serial) if loading == Some(serial) => {
                let (rate, tick) = (self.game.rules.rate, self.game.tick);
                (seat.channel, seat.heard_at) = (Some(Channel::new(now, id, rate, tick)), now);
                self.downloads.stop(peer);
                self.game.enter(&mut *self.mode, id);
                self.clients.send(peer, ToClient::Begin(tick).encode());
                self.clients.send_all(peer, self.game.state_of_level(id));
            }
            ToServer::Ask(Request::SwitchRadio(index)) => self.game.switch_radio(id, index),
            ToServer::Ask(request) => self.mode.asked(&mut self.game, id, request),
            ToServer::Fetch(_) | ToServer::Ready(_) | ToServer::Unknown => {}
        }
        Ok(())
    }
}
