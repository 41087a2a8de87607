//! The client's copy of what comes over the stream: scores, radios and holes. Its own holes
//! appear at once, and give way to the server's when those arrive.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{Event, Shot};
use crate::map::MAX_RADIOS;
use crate::protocol::{Malformed, Radio, Standing, Status, ToClient, require};
use crate::sim::{Hole, Holes, MAX_PLAYERS, PlayerId};
use crate::text::{self, MAX_NAME_CHARS};
use crate::time::Tick;
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Ledger {
    pub(crate) me: PlayerId,
    pub(crate) standings: Arc<BTreeMap<PlayerId, Standing>>,
    pub(crate) radios: Arc<[Radio]>,
    pub(crate) status: Arc<Status>,
    confirmed: Holes,
    predicted: VecDeque<Hole>,
    /// Both kinds together, until either changes.
    shown: Option<Arc<[Hole]>>,
}

impl Ledger {
    pub(crate) fn new(me: PlayerId) -> Self {
        let (confirmed, predicted) = (Holes::default(), VecDeque::new());
        Self {
            me,
            standings: Arc::default(),
            radios: Arc::default(),
            status: Arc::default(),
            confirmed,
            predicted,
            shown: None,
        }
    }

    /// Takes any message that is about the match, and not about joining it or loading its level.
    pub(crate) fn handle(&mut self, message: ToClient) -> Result<Option<Event>, Malformed> {
        match message {
            ToClient::Standings(changed) => self.update_standings(changed)?,
            ToClient::Left(id) => _ = Arc::make_mut(&mut self.standings).remove(&id),
            ToClient::Holes(holes) => self.confirm_holes(holes)?,
            ToClient::Radios(radios) => {
                require(radios.len() <= MAX_RADIOS, "too many radios")?;
                self.radios = radios.into();
            }
            ToClient::Status(status) => self.status = Arc::new(status.vetted()?),
            other => return event_of(other).map(Some),
        }
        Ok(None)
    }

    /// Puts all that it holds into `view`.
    pub(crate) fn fill(&mut self, view: &mut View) {
        (view.holes, view.standings) = (self.holes(), self.standings.clone());
        (view.radios, view.status) = (self.radios.clone(), self.status.clone());
    }

    fn update_standings(&mut self, changed: Vec<Standing>) -> Result<(), Malformed> {
        for standing in changed {
            require(usize::from(standing.id.0) < MAX_PLAYERS, "an impossible player")?;
            let name = text::clean(&standing.name, MAX_NAME_CHARS);
            Arc::make_mut(&mut self.standings).insert(standing.id, Standing { name, ..standing });
        }
        Ok(())
    }

    fn confirm_holes(&mut self, holes: Vec<Hole>) -> Result<(), Malformed> {
        for hole in holes {
            let sound = hole.point.length() < 1e5 && (0.9..1.1).contains(&hole.normal.length());
            require(sound, "an impossible hole")?;
            if hole.shooter == self.me {
                self.retract_holes(hole.shot);
            }
            self.confirmed.add(hole);
            self.shown = None;
        }
        Ok(())
    }

    /// Keeps only the standings and the status.
    pub(crate) fn leave_level(&mut self) {
        *self = Self {
            standings: self.standings.clone(),
            status: self.status.clone(),
            ..Self::new(self.me)
        };
    }

    pub(crate) fn predict_holes(&mut self, shooter: PlayerId, shot: &Shot) {
        for hole in shot.bullets.iter().filter_map(|(_, end)| end.hole(shooter, shot.id)) {
            self.predicted.push_back(hole);
            self.shown = None;
        }
    }

    /// Drops the predicted holes of the shots up to `last`.
    pub(crate) fn retract_holes(&mut self, last: Tick) {
        while self.predicted.pop_front_if(|hole| hole.shot <= last).is_some() {
            self.shown = None;
        }
    }

    pub(crate) fn holes(&mut self) -> Arc<[Hole]> {
        let all = || self.confirmed.iter().chain(&self.predicted).copied().collect();
        self.shown.get_or_insert_with(all).clone()
    }

    pub(crate) fn backlog(&self) -> usize {
        self.predicted.len()
    }
}

fn event_of(message: ToClient) -> Result<Event, Malformed> {
    Ok(match message {
        ToClient::Kill(kill) => Event::Kill(kill),
        ToClient::Chat { from, said } => Event::Chat { from, said: said.cleaned() },
        ToClient::Hurt(from) => {
            require(from.length() < 1e5, "an impossible wound")?;
            Event::Hurt(from)
        }
        ToClient::Finish(finish) => Event::Finish(finish.vetted()?),
        ToClient::Tested { shot, player, pose } => {
            require(pose.is_finite(), "a pose that is not finite")?;
            Event::Tested { shot, player, pose }
        }
        _ => return Err(Malformed("a message out of turn".into())),
    })
}
