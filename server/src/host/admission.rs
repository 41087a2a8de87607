//! Who gets in: the connections that have yet to say hello, and the players who may come back.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use holdover_shared::protocol::{Cause, Goodbye, Hello, Phase, Standing};
use holdover_shared::sim::MAX_PLAYERS;
use subtle::ConstantTimeEq;

use super::PeerId;
use crate::config::Config;
use crate::game::{Origin, Player};

const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// A match that has stood empty for this long starts again for the next who comes.
const STALE: Duration = Duration::from_secs(120);
/// The most who are listed as having left lately.
const MAX_GONE: usize = 500;

#[derive(Default)]
pub(super) struct Admission {
    connections: u64,
    /// With when each hello is due.
    newcomers: BTreeMap<PeerId, (Duration, Origin)>,
    /// Oldest first.
    departed: VecDeque<Departed>,
    /// For the console: all who have left lately, oldest first.
    pub(super) gone: VecDeque<Gone>,
    /// When someone last left.
    left_at: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Gone {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) at: Duration,
}

/// A player who has gone, and the part of the match that their score belongs to.
struct Departed {
    ticket: u64,
    period: ScorePeriod,
    /// The game's count of them at the time.
    side_changes: u32,
    player: Player,
}

impl Departed {
    fn is(&self, ticket: u64, origin: Origin) -> bool {
        (ticket != 0 && ticket == self.ticket)
            || (origin.id.is_some() && origin.id == self.player.origin.id)
    }
}

/// A stretch of play in which scores are not cleared.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ScorePeriod(u32, Phase);

impl ScorePeriod {
    /// A countdown has already cleared the scores for the play that follows it.
    pub(super) fn of(level_serial: u32, phase: Phase) -> Self {
        let counts_for_play = matches!(phase, Phase::Countdown | Phase::Results);
        Self(level_serial, if counts_for_play { Phase::Playing } else { phase })
    }
}

impl Admission {
    pub(super) fn open(&mut self, now: Duration) -> PeerId {
        self.connections += 1;
        self.newcomers.insert(PeerId(self.connections), (now + HELLO_TIMEOUT, Origin::default()));
        PeerId(self.connections)
    }

    pub(super) fn awaits(&self, peer: PeerId) -> bool {
        self.newcomers.contains_key(&peer)
    }

    pub(super) fn origin(&mut self, peer: PeerId) -> Option<&mut Origin> {
        self.newcomers.get_mut(&peer).map(|(_, origin)| origin)
    }

    /// Returns whether it was waiting for that peer.
    pub(super) fn stop_waiting(&mut self, peer: PeerId) -> bool {
        self.newcomers.remove(&peer).is_some()
    }

    pub(super) fn waiting(&self) -> usize {
        self.newcomers.len()
    }

    pub(super) fn overdue(&self, now: Duration) -> impl Iterator<Item = PeerId> {
        self.newcomers.iter().filter(move |(_, (due, _))| *due <= now).map(|(&peer, _)| peer)
    }

    /// For an empty server: whether its match should start again. If so, old scores are forgotten.
    pub(super) fn starts_afresh(&mut self, now: Duration) -> bool {
        let stale = self.left_at.is_none_or(|then| now > then + STALE);
        self.departed.retain(|_| !stale);
        stale
    }

    pub(super) fn remember(
        &mut self,
        (now, ticket): (Duration, u64),
        (period, side_changes): (ScorePeriod, u32),
        player: Player,
    ) {
        self.left_at = Some(now);
        let (name, origin) = (player.standing.name.clone(), player.origin);
        // One address that comes and goes under ever new names pushes out only its own.
        let from_there =
            || (0..self.gone.len()).filter(|&own| self.gone[own].origin.address == origin.address);
        let again = self.gone.iter().position(|own| (&own.name, own.origin) == (&name, origin));
        let surplus = again.or(from_there().next().filter(|_| from_there().count() >= MAX_PLAYERS));
        if let Some(index) = surplus.or((self.gone.len() == MAX_GONE).then_some(0)) {
            self.gone.remove(index);
        }
        self.gone.push_back(Gone { name, origin, at: now });
        if (ticket != 0 || origin.id.is_some()) && !player.is_spectating() {
            self.departed.retain(|own| !own.is(ticket, origin));
            self.departed.drain(..self.departed.len().saturating_sub(MAX_PLAYERS - 1));
            self.departed.push_back(Departed { ticket, period, side_changes, player });
        }
    }

    pub(super) fn has_played(&self, ticket: u64, origin: Origin) -> bool {
        self.departed.iter().any(|own| own.is(ticket, origin))
    }

    /// Gives `player` the score that they left with, if that still counts, and then their side too. A
    /// side that is fixed outlasts the score.
    pub(super) fn welcome_back(
        &mut self,
        ticket: u64,
        (period, side_changes): (ScorePeriod, u32),
        is_fixed: bool,
        player: &mut Player,
    ) {
        let index = self.departed.iter().position(|gone| gone.is(ticket, player.origin));
        let gone =
            index.filter(|_| !player.is_spectating()).and_then(|own| self.departed.remove(own));
        let Some(gone) = gone else { return };
        let Standing { score, kills, deaths, team, .. } = gone.player.standing;
        if gone.period == period {
            player.standing = Standing { score, kills, deaths, ..player.standing.clone() };
            (player.shots, player.damage) = (gone.player.shots, gone.player.damage);
        }
        if gone.period == period || is_fixed {
            let has_changed = (side_changes - gone.side_changes) % 2 == 1;
            player.standing.team = team.map(|team| if has_changed { team.other() } else { team });
            player.keeps_side = gone.player.keeps_side;
        }
    }
}

pub(super) fn check_id(config: &Config, Origin { id, .. }: Origin) -> Result<(), Goodbye> {
    let access = &config.players;
    let is_listed = access.allow.is_empty() || access.allow.has(id) || access.has_place_for(id);
    match id {
        None if access.require_id || !is_listed => Err(Goodbye::new(
            Cause::Version,
            "this server takes only players with an id: update Holdover",
        )),
        Some(id) if !is_listed => {
            let text =
                format!("this server takes only those on its list: give its host your id, {id}");
            Err(Goodbye::new(Cause::Banned, text))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_password(config: &Config, hello: &Hello) -> Result<(), Goodbye> {
    let password = config.password.as_bytes();
    if password.is_empty() || bool::from(password.ct_eq(hello.password.as_bytes())) {
        return Ok(());
    }
    let fault =
        if hello.password.is_empty() { "this server needs a password" } else { "wrong password" };
    Err(Goodbye::new(Cause::Password, format!("{fault}: ask its host for it")))
}

pub(super) fn check_role(config: &Config, hello: &Hello) -> Result<(), Goodbye> {
    let text = "this server takes no spectators: join as a player";
    (config.spectators || !hello.spectate)
        .then_some(())
        .ok_or_else(|| Goodbye::new(Cause::Full, text))
}

pub(super) fn check_room(config: &Config, seated: usize, origin: Origin) -> Result<(), Goodbye> {
    let (cap, access) = (config.max_players, &config.players);
    let reserved = if access.has_place_for(origin.id) { access.reserved_places } else { 0 };
    let text = format!("the server is full ({cap} players): try again later");
    (seated < (usize::from(cap) + usize::from(reserved)).min(MAX_PLAYERS))
        .then_some(())
        .ok_or(Goodbye::new(Cause::Full, text))
}
