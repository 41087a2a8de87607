//! What a replay is of, and how that ended. Its header and its last reel tell all of it.

use std::cmp::{Ordering, Reverse};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize, Serializer};

use super::format::{Header, PackedReel};
use crate::protocol::{KeyId, Malformed, Phase, Standing, Status, Team, require};
use crate::sim::MAX_PLAYERS;
use crate::text::{self, MAX_LINE_CHARS, MAX_NAME_CHARS};

/// The most players who are listed: all who are there, and as many who have left.
const MAX_CARDS: usize = 2 * MAX_PLAYERS;

/// One player's figures in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scorecard {
    pub name: String,
    /// Bots have none, and nor have clients that cannot prove one.
    pub id: Option<KeyId>,
    #[serde(serialize_with = "as_typed")]
    pub team: Option<Team>,
    pub score: i32,
    pub kills: u32,
    pub deaths: u32,
    pub shots: u32,
    /// The shots that did something to anyone or to a target.
    pub hits: u32,
    /// The health that they took from opponents.
    pub damage: u32,
}

/// In JSON a team is in lower case, as in maps and commands.
fn as_typed<S: Serializer>(team: &Option<Team>, out: S) -> Result<S::Ok, S::Error> {
    if out.is_human_readable() {
        team.map(|team| ["blue", "red"][team as usize]).serialize(out)
    } else {
        team.serialize(out)
    }
}

impl Scorecard {
    pub fn new(standing: &Standing, id: Option<KeyId>, shots: u32, hits: u32, damage: u32) -> Self {
        let Standing { name, team, score, kills, deaths, .. } = standing.clone();
        Self { name, id, team, score, kills, deaths, shots, hits, damage }
    }
}

/// How a match stands, or how it ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// Its title.
    pub mode: String,
    pub phase: Phase,
    /// In the order of [`Team::BOTH`].
    pub teams: Option<[i32; 2]>,
    /// Best first.
    pub players: Vec<Scorecard>,
}

impl Scores {
    /// It keeps the first 256 of `players`.
    pub fn new(status: &Status, players: impl Iterator<Item = Scorecard>) -> Self {
        let mut players = Vec::from_iter(players.take(MAX_CARDS));
        players.sort_by_key(|own| (Reverse(own.score), own.deaths));
        Self { mode: status.title.clone(), phase: status.phase, teams: status.team_scores, players }
    }

    /// Who has the most points. In a draw nobody leads, be it one between teams or between players.
    pub fn leader(&self) -> Option<&Scorecard> {
        let (first, rest) = self.players.split_first()?;
        let is_drawn = match self.teams {
            Some([blue, red]) => blue == red,
            None => rest.iter().any(|other| other.score >= first.score),
        };
        (!is_drawn).then_some(first)
    }

    /// In a few words, such as "Red wins 5 to 3".
    pub fn result(&self) -> String {
        let (wins, draw) = match self.phase {
            Phase::Free => return "Practice".into(),
            Phase::WarmUp | Phase::Countdown => return "Warm-up".into(),
            Phase::Playing => ("leads", "Level"),
            Phase::Results => ("wins", "A draw"),
        };
        match (self.teams, self.leader()) {
            (Some([blue, red]), _) => match blue.cmp(&red) {
                Ordering::Greater => format!("Blue {wins} {blue} to {red}"),
                Ordering::Less => format!("Red {wins} {red} to {blue}"),
                Ordering::Equal => format!("{draw} at {blue}"),
            },
            (None, Some(first)) => format!("{} {wins} with {}", first.name, first.score),
            (None, None) => draw.into(),
        }
    }

    pub(super) fn vetted(mut self) -> Result<Self, Malformed> {
        require(self.players.len() <= MAX_CARDS, "too many players")?;
        self.mode = text::clean(&self.mode, MAX_LINE_CHARS);
        for Scorecard { name, .. } in &mut self.players {
            *name = text::clean(name, MAX_NAME_CHARS);
        }
        Ok(self)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    pub server: String,
    pub map: String,
    pub began: SystemTime,
    pub seconds: f64,
    /// The recording was ended, and none of it is missing.
    pub is_complete: bool,
    /// At the results if there were any. Otherwise at its end, with those who had left by then.
    pub scores: Scores,
}

impl Summary {
    pub(crate) fn of(
        header: &Header,
        last: &PackedReel,
        is_complete: bool,
    ) -> Result<Self, Malformed> {
        Ok(Self {
            server: text::clean(&header.server, MAX_LINE_CHARS),
            map: text::clean(&header.map, MAX_LINE_CHARS),
            began: SystemTime::UNIX_EPOCH + Duration::from_secs(header.began),
            seconds: header.seconds_to(last.last),
            is_complete,
            scores: last.notes()?.scores,
        })
    }

    /// When it began, as "2026-03-14 15:09 UTC".
    pub fn date(&self) -> String {
        let date = humantime::format_rfc3339_seconds(self.began).to_string();
        format!("{} {} UTC", &date[..10], &date[11..16])
    }
}

/// As "12:05".
pub fn clock_time(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}
