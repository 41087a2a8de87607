//! Who gets in, and what they are told on arrival. Nothing is sent before the password is accepted.

use std::time::Duration;

use holdover_shared::protocol::{
    Capabilities, Cause, Goodbye, Hello, Packet, Phase, Role, Standing, ToClient, Welcome,
};
use holdover_shared::sim::{MAX_PLAYERS, PlayerId};
use holdover_shared::text::{self, MAX_LINE_CHARS};
use subtle::ConstantTimeEq;

use super::seat::Seat;
use super::{Host, Output, PeerId};
use crate::game::Player;

const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// A match that has stood empty for this long starts again for the next who comes.
const STALE: Duration = Duration::from_secs(120);

/// A connection that has yet to say hello.
pub(super) struct Newcomer {
    deadline: Duration,
}

impl Newcomer {
    pub(super) fn new(now: Duration) -> Self {
        Self { deadline: now + HELLO_TIMEOUT }
    }
}

/// A player who has gone, and the part of the match that their score belongs to.
pub(super) struct Departed {
    ticket: u64,
    part: (u32, Phase),
    player: Player,
}

impl Host {
    pub(super) fn admit(
        &mut self,
        now: Duration,
        peer: PeerId,
        hello: &[u8],
    ) -> Result<(), Goodbye> {
        let (hello, capabilities) = Hello::decode_with_capabilities(hello)?;
        let capabilities = capabilities.shared_with(Capabilities::OURS);
        self.check(&hello, capabilities)?;
        self.newcomers.remove(&peer);
        if self.seats.is_empty() && self.emptied_at.is_none_or(|then| now > then + STALE) {
            self.end_match();
            self.mode.begin(&mut self.game);
            self.departed.clear();
        }
        self.fill_with_bots(self.seats.len() + 1);
        let role = if hello.spectate { Role::Spectator } else { Role::Person };
        let you = self.game.join(&hello.name, role);
        self.welcome_back(hello.ticket, you);
        let name = &self.game.players[&you].standing.name;
        self.say(&format!("{name} {}", if hello.spectate { "is watching" } else { "joined" }));
        // Everyone else is brought up to date first, so that the newcomer is told nothing twice.
        self.publish();
        self.broadcast_news();

        let rewind_cap_ms = self.config.rewind_cap_ms;
        let server_name = text::clean(&self.config.name, MAX_LINE_CHARS);
        let standings = self.game.players.values().map(|player| player.standing.clone()).collect();
        self.seats
            .insert(peer, Seat::new(now, you, hello.ticket, capabilities, self.game.rules.rate));
        let welcome = ToClient::Welcome(Welcome { server_name, you, rewind_cap_ms }).encode();
        self.outputs.push_back(Output::Send(peer, Packet::Message(capabilities.after(welcome))));
        self.send(peer, &self.level_message());
        self.send(peer, &ToClient::Standings(standings));
        self.send(peer, &ToClient::Status(self.game.status.clone()));
        self.send(peer, &ToClient::Holes(self.game.holes.iter().copied().collect()));
        for line in self.config.motd.trim().lines() {
            self.game.say(Some(you), line);
        }
        Ok(())
    }

    pub(super) fn remember(&mut self, ticket: u64, player: Player) {
        if ticket != 0 {
            self.departed.drain(..self.departed.len().saturating_sub(MAX_PLAYERS - 1));
            self.departed.push_back(Departed { ticket, part: self.part_of_match(), player });
        }
    }

    /// A countdown has already cleared the scores for the play that follows it.
    fn part_of_match(&self) -> (u32, Phase) {
        match self.game.status.phase {
            Phase::Countdown | Phase::Results => (self.level_serial, Phase::Playing),
            phase => (self.level_serial, phase),
        }
    }

    fn welcome_back(&mut self, ticket: u64, id: PlayerId) {
        let (part, index) =
            (self.part_of_match(), self.departed.iter().position(|gone| gone.ticket == ticket));
        let gone =
            index.and_then(|index| self.departed.remove(index)).filter(|gone| gone.part == part);
        if let Some((gone, player)) =
            gone.zip(self.game.player_mut(id).filter(|new| !new.is_spectating()))
        {
            let Standing { score, kills, deaths, team, .. } = gone.player.standing;
            player.standing = Standing { score, kills, deaths, team, ..player.standing.clone() };
            player.shots = gone.player.shots;
        }
    }

    fn check(&mut self, hello: &Hello, capabilities: Capabilities) -> Result<(), Goodbye> {
        let (password, cap) = (self.config.password.as_bytes(), self.config.max_players);
        if !password.is_empty() && !bool::from(password.ct_eq(hello.password.as_bytes())) {
            let fault = match hello.password.as_str() {
                "" => "this server needs a password",
                _ => "wrong password",
            };
            return Err(Goodbye::new(Cause::Password, format!("{fault}: ask its host for it")));
        }
        capabilities.check(&self.level().rules.map)?;
        // A game that has lost its link comes back sooner than the server notices.
        let twin =
            self.seats.iter().find(|(_, seat)| seat.ticket == hello.ticket && hello.ticket != 0);
        if let Some((&twin, _)) = twin {
            self.disconnect(twin, Goodbye::new(Cause::TimedOut, "the link was lost"));
        }
        if self.seats.len() >= usize::from(cap).min(MAX_PLAYERS) {
            let text = format!("the server is full ({cap} players): try again later");
            return Err(Goodbye::new(Cause::Full, text));
        }
        Ok(())
    }

    /// Drops those who never said hello, and those who keep a seat without playing.
    pub(super) fn drop_the_silent(&mut self, now: Duration) {
        let late = self.newcomers.iter().filter(|(_, newcomer)| newcomer.deadline <= now);
        let late = late.map(|(&peer, _)| (peer, "no hello arrived in time"));
        let silent = self.seats.iter().filter(|(_, seat)| seat.is_abandoned(now));
        let silent = silent.map(|(&peer, _)| (peer, "the game stopped responding"));
        for (peer, text) in late.chain(silent).collect::<Vec<_>>() {
            self.disconnect(peer, Goodbye::new(Cause::TimedOut, text));
        }
    }
}
