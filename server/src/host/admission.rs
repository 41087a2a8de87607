//! Who gets in: the connections that have yet to say hello, and the players who may come back.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use holdover_shared::protocol::{Cause, Goodbye, Hello, Phase, Standing};
use holdover_shared::sim::MAX_PLAYERS;
use subtle::ConstantTimeEq;

use super::PeerId;
use crate::config::Config;
use crate::game::Player;

const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// A match that has stood empty for this long starts again for the next who comes.
const STALE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Admission {
    connections: u64,
    /// With when each hello is due.
    newcomers: BTreeMap<PeerId, Duration>,
    /// Oldest first.
    departed: VecDeque<Departed>,
    /// When someone last left.
    left_at: Option<Duration>,
}

/// A player who has gone, and the part of the match that their score belongs to.
struct Departed {
    ticket: u64,
    period: ScorePeriod,
    player: Player,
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
        self.newcomers.insert(PeerId(self.connections), now + HELLO_TIMEOUT);
        PeerId(self.connections)
    }

    pub(super) fn awaits(&self, peer: PeerId) -> bool {
        self.newcomers.contains_key(&peer)
    }

    /// Returns whether it was waiting for that peer.
    pub(super) fn stop_waiting(&mut self, peer: PeerId) -> bool {
        self.newcomers.remove(&peer).is_some()
    }

    pub(super) fn waiting(&self) -> usize {
        self.newcomers.len()
    }

    pub(super) fn overdue(&self, now: Duration) -> impl Iterator<Item = PeerId> {
        self.newcomers.iter().filter(move |(_, due)| **due <= now).map(|(&peer, _)| peer)
    }

    /// For an empty server: whether its match should start again. If so, old scores are forgotten.
    pub(super) fn starts_afresh(&mut self, now: Duration) -> bool {
        let stale = self.left_at.is_none_or(|then| now > then + STALE);
        self.departed.retain(|_| !stale);
        stale
    }

    pub(super) fn remember(
        &mut self,
        now: Duration,
        ticket: u64,
        period: ScorePeriod,
        player: Player,
    ) {
        self.left_at = Some(now);
        if ticket != 0 {
            self.departed.drain(..self.departed.len().saturating_sub(MAX_PLAYERS - 1));
            self.departed.push_back(Departed { ticket, period, player });
        }
    }

    /// Gives `player` the score that the holder of `ticket` left with, if that still counts.
    pub(super) fn welcome_back(&mut self, ticket: u64, period: ScorePeriod, player: &mut Player) {
        let index = self.departed.iter().position(|gone| gone.ticket == ticket);
        let gone = index.and_then(|index| self.departed.remove(index));
        if let Some(gone) = gone.filter(|gone| gone.period == period && !player.is_spectating()) {
            let Standing { score, kills, deaths, team, .. } = gone.player.standing;
            player.standing = Standing { score, kills, deaths, team, ..player.standing.clone() };
            player.shots = gone.player.shots;
        }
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

pub(super) fn check_room(config: &Config, seated: usize) -> Result<(), Goodbye> {
    let cap = config.max_players;
    let text = format!("the server is full ({cap} players): try again later");
    (seated < usize::from(cap).min(MAX_PLAYERS))
        .then_some(())
        .ok_or(Goodbye::new(Cause::Full, text))
}
