//! How a match or a drill stands, as the stream tells it.

use serde::{Deserialize, Serialize};

use super::{Malformed, require};
use crate::map::{MAX_TARGETS, Team};
use crate::sim::{PlayerId, Zone};
use crate::text::{self, MAX_LINE_CHARS};
use crate::time::Tick;

/// The most players in one drill.
pub const MAX_RUNNERS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub id: PlayerId,
    pub name: String,
    pub role: Role,
    pub team: Option<Team>,
    pub score: i32,
    pub kills: u32,
    pub deaths: u32,
    /// The share of shots that hit, in percent. It and the ping are up to two seconds old.
    pub accuracy: Option<u8>,
    pub ping_ms: u16,
}

impl Standing {
    pub fn is_with(&self, other: &Self) -> bool {
        self.team.is_some() && self.team == other.team
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Person,
    Bot,
    Spectator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kill {
    /// Nobody, for a fall off the map.
    pub killer: Option<(PlayerId, Zone)>,
    /// The slot of the killer's weapon.
    pub weapon: u8,
    pub victim: PlayerId,
}

/// What a mode shows of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// The mode's name, for players.
    pub title: String,
    pub phase: Phase,
    /// When the phase ends, if that is known.
    pub until: Option<Tick>,
    /// The score that wins.
    pub goal: Option<i32>,
    /// In the order of [`Team::BOTH`].
    pub team_scores: Option<[i32; 2]>,
    /// The name of the map that follows this one.
    pub next_map: String,
    pub race: Option<Race>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// No clock and no end.
    #[default]
    Free,
    WarmUp,
    Countdown,
    Playing,
    /// Shots count for nothing.
    Results,
}

/// The drill that is being run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    /// Its index in the map.
    pub drill: u8,
    /// The zero of its timeline.
    pub start: Tick,
    pub runners: Vec<Runner>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Runner {
    pub id: PlayerId,
    /// For each cue, the second of the timeline that was on screen at the hit that finished it.
    pub hit_at: Vec<Option<f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    /// Its index in the map.
    pub drill: u8,
    /// Who has just finished.
    pub runner: PlayerId,
    /// All who have, best first.
    pub outcomes: Vec<(PlayerId, Outcome)>,
}

impl Finish {
    pub(crate) fn vetted(self) -> Result<Self, Malformed> {
        let sound = |(_, run): &(_, Outcome)| {
            [run.seconds, run.reaction_ms.unwrap_or(0.0)]
                .iter()
                .all(|time| (0.0..1e7).contains(time))
        };
        let few = self.outcomes.len() <= MAX_RUNNERS;
        require(few && self.outcomes.iter().all(sound), "an impossible drill").map(|()| self)
    }
}

/// One run of a drill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// With the penalties.
    pub seconds: f32,
    pub targets: u8,
    pub targets_hit: u8,
    pub no_shoots_hit: u8,
    pub shots: u32,
    /// The shots that hit a target that was there to be hit.
    pub shots_hit: u32,
    pub head_shots: u32,
    /// The mean time from a target's showing on the runner's screen to its first hit.
    pub reaction_ms: Option<f32>,
}

impl Outcome {
    /// From 0 to 1.
    pub fn accuracy(&self) -> f32 {
        self.shots_hit as f32 / self.shots.max(1) as f32
    }
}

impl Status {
    /// Made safe to show, and to count with.
    pub(crate) fn vetted(mut self) -> Result<Self, Malformed> {
        for line in [&mut self.title, &mut self.next_map] {
            *line = text::clean(line, MAX_LINE_CHARS);
        }
        let mut ticks = self.until.into_iter().chain(self.race.as_ref().map(|race| race.start));
        require(ticks.all(Tick::is_possible_deadline), "an impossible tick")?;
        let runners = self.race.as_ref().map_or(&[][..], |race| &race.runners);
        let sound = |Runner { hit_at, .. }: &Runner| {
            hit_at.len() <= MAX_TARGETS && hit_at.iter().flatten().all(|time| time.is_finite())
        };
        require(runners.len() <= MAX_RUNNERS && runners.iter().all(sound), "an impossible drill")?;
        Ok(self)
    }
}
