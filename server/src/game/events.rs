//! What happens in a match, as one typed stream. The log is written from it.

use glam::Vec3;
use holdover_shared::protocol::{Kill, Phase, Said, Standing};
use holdover_shared::sim::{PlayerId, Zone};
use holdover_shared::time::Tick;

use super::Game;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MatchEvent {
    /// A person, a bot or a spectator has a slot. They enter the world once they have the level.
    Joined(PlayerId),
    #[non_exhaustive]
    Left {
        standing: Standing,
        reason: String,
    },
    #[non_exhaustive]
    Renamed {
        player: PlayerId,
        old: String,
    },
    #[non_exhaustive]
    Chat {
        from: PlayerId,
        said: Said,
    },
    Damaged(Damage),
    Killed(Kill),
    /// The phase has become [`Phase::Playing`].
    Started,
    /// A match is `aborted` if it ends without its results: by a command, say.
    #[non_exhaustive]
    Ended {
        aborted: bool,
    },
}

/// Harm to one player, from one shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    pub victim: PlayerId,
    /// It may be more than the health that the victim has left.
    pub amount: u8,
    pub attacker: Option<PlayerId>,
    /// The slot of the attacker's weapon.
    pub weapon: u8,
    /// The best zone that was hit.
    pub zone: Zone,
    /// The number of the attacker's command that fired.
    pub shot: Option<Tick>,
    /// Where the victim is shown that it came from.
    pub from: Option<Vec3>,
}

impl Game {
    /// Notes the start or the end of a match, if the mode has changed the phase.
    pub(super) fn follow_phase(&mut self) {
        match (self.match_is_on, self.status.phase) {
            (false, Phase::Playing) => {
                self.match_is_on = true;
                self.events.push_back(MatchEvent::Started);
            }
            (true, Phase::Playing) | (false, _) => {}
            (true, _) => self.end_match(),
        }
    }

    /// Call it before the level or the mode changes, while the scores still stand.
    pub(crate) fn end_match(&mut self) {
        if std::mem::take(&mut self.match_is_on) {
            let aborted = self.status.phase != Phase::Results && !self.finished;
            self.events.push_back(MatchEvent::Ended { aborted });
        }
    }
}
