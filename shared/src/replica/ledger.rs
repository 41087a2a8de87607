//! The client's copy of what comes over the stream: scores, radios and holes. Its own holes
//! appear at once, and give way to the server's when those arrive.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::protocol::{Malformed, Radio, Standing, Status, require};
use crate::sim::{Hole, Holes, MAX_PLAYERS, PlayerId};
use crate::text::{self, MAX_NAME_CHARS};
use crate::time::Tick;

pub(super) struct Ledger {
    me: PlayerId,
    pub(super) standings: Arc<BTreeMap<PlayerId, Standing>>,
    pub(super) radios: Arc<[Radio]>,
    pub(super) status: Arc<Status>,
    confirmed: Holes,
    predicted: VecDeque<Hole>,
    /// Both kinds together, until either changes.
    shown: Option<Arc<[Hole]>>,
}

impl Ledger {
    pub(super) fn new(me: PlayerId) -> Self {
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

    pub(super) fn update_standings(&mut self, changed: Vec<Standing>) -> Result<(), Malformed> {
        for standing in changed {
            require(usize::from(standing.id.0) < MAX_PLAYERS, "an impossible player")?;
            let name = text::clean(&standing.name, MAX_NAME_CHARS);
            Arc::make_mut(&mut self.standings).insert(standing.id, Standing { name, ..standing });
        }
        Ok(())
    }

    pub(super) fn remove_player(&mut self, id: PlayerId) {
        Arc::make_mut(&mut self.standings).remove(&id);
    }

    pub(super) fn confirm_holes(&mut self, holes: Vec<Hole>) -> Result<(), Malformed> {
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
    pub(super) fn leave_level(&mut self) {
        *self = Self {
            standings: self.standings.clone(),
            status: self.status.clone(),
            ..Self::new(self.me)
        };
    }

    pub(super) fn predict_hole(&mut self, hole: Hole) {
        self.predicted.push_back(hole);
        self.shown = None;
    }

    /// Drops the predicted holes of the shots up to `last`.
    pub(super) fn retract_holes(&mut self, last: Tick) {
        while self.predicted.pop_front_if(|hole| hole.shot <= last).is_some() {
            self.shown = None;
        }
    }

    pub(super) fn holes(&mut self) -> Arc<[Hole]> {
        let all = || self.confirmed.iter().chain(&self.predicted).copied().collect();
        self.shown.get_or_insert_with(all).clone()
    }

    pub(super) fn backlog(&self) -> usize {
        self.predicted.len()
    }
}
