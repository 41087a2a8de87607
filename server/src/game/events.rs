//! What happens in a match, as one typed stream. The mode, the log and the host's observers all
//! follow it.

use glam::Vec3;
use holdover_shared::map::Gift;
use holdover_shared::protocol::{Kill, Phase, Said, Standing};
use holdover_shared::sim::{PlayerId, Zone};
use holdover_shared::things::ThingId;
use holdover_shared::time::Tick;

use super::{Game, Mode, Origin, log};

/// The most events that are passed on at once. A mode that answers each with another gets no more.
const MAX_EVENTS: usize = 4096;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MatchEvent {
    /// A person, a bot or a spectator has a slot. They enter the world once they have the level.
    Joined(PlayerId),
    #[non_exhaustive]
    Left {
        standing: Standing,
        reason: String,
        origin: Origin,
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
    /// A player has come into a thing's reach. [`Game::touching`] tells who is still there.
    #[non_exhaustive]
    Touched {
        player: PlayerId,
        thing: ThingId,
    },
    #[non_exhaustive]
    Used {
        player: PlayerId,
        thing: ThingId,
    },
    /// A player has died, left or been placed anew, and what they carried now rests where they were.
    #[non_exhaustive]
    Dropped {
        player: PlayerId,
        thing: ThingId,
    },
    #[non_exhaustive]
    PickedUp {
        player: PlayerId,
        gift: Gift,
    },
    /// See [`Game::report_capture`].
    Captured(PlayerId),
    /// The phase has become [`Phase::Playing`].
    Started,
    /// A match is `aborted` if it ends without its results: by a command, say.
    #[non_exhaustive]
    Ended {
        aborted: bool,
    },
}

/// Harm to one player: all of one shot's bullets, or what a mode deals.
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

impl Damage {
    /// From nobody, to the torso.
    pub fn new(victim: PlayerId, amount: u8) -> Self {
        Self {
            victim,
            amount,
            attacker: None,
            weapon: 0,
            zone: Zone::Torso,
            shot: None,
            from: None,
        }
    }

    /// The attacker gets the kill, if there is one.
    pub fn by(self, attacker: PlayerId) -> Self {
        Self { attacker: Some(attacker), ..self }
    }
}

impl Game {
    /// Tells the mode what has happened, and then what its answers have caused. No hook of a mode is
    /// called inside another.
    pub(crate) fn tell_mode(&mut self, mode: &mut dyn Mode) {
        for _ in 0..MAX_EVENTS {
            let Some(event) = self.events.pop_front() else { return };
            if let MatchEvent::Started = event {
                self.match_id = Some(format!("{:016x}", rand::random::<u64>()));
            }
            log::write(self, &event);
            self.match_id.take_if(|_| matches!(event, MatchEvent::Ended { .. }));
            if let MatchEvent::Killed(kill) = event {
                mode.killed(self, kill);
            }
            mode.event(self, &event);
            self.told.push(event);
        }
        self.events.truncate(MAX_EVENTS);
    }

    /// Notes the start or the end of a match, if the mode has changed the phase.
    pub(super) fn follow_phase(&mut self) {
        match (self.match_is_on, self.status.phase) {
            (false, Phase::Playing) => {
                self.match_is_on = true;
                self.restock(Tick(i64::MAX));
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
