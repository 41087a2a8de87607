//! When the recorder and the kill-cams run, and what they are told.

use std::sync::Arc;

use holdover_shared::protocol::Kill;

use super::Host;
use super::kill_cams::KillCams;
use crate::game::{MatchEvent, Ruling};

impl Host {
    /// A stranger's connection, which sets the bots going, is not worth a replay.
    pub(super) fn keep_recording(&mut self) {
        let is_watched = !self.clients.seats.is_empty();
        if is_watched || (!self.in_real_time && !self.game.players.is_empty()) {
            let level = (&self.config, self.rotation.current());
            let begun = self.clients.recorder.keep_going(level, &self.game, !self.in_real_time);
            self.game.replay =
                begun.map(|path| path.display().to_string()).or(self.game.replay.take());
        }
    }

    pub(super) fn stop_recording(&mut self) {
        self.clients.recorder.stop(&self.game);
        self.game.replay = None;
    }

    /// For the tick that has just ended.
    pub(super) fn film(&mut self, rulings: &[Ruling]) {
        let is_wanted = self.clients.seats.values().any(|seat| seat.wants_kill_cam);
        let has_kill_cams = self.config.kill_cam && is_wanted;
        if !has_kill_cams {
            self.kill_cams = KillCams::default();
        }
        if has_kill_cams || self.clients.recorder.is_on() {
            let moment = Arc::new(self.game.moment(rulings));
            if has_kill_cams {
                self.kill_cams.add(&self.game, moment.clone());
            }
            self.clients.recorder.add(&self.game, moment);
        }
    }

    pub(super) fn review(&mut self, event: &MatchEvent) {
        self.clients.recorder.follow(&self.game, event);
        if let MatchEvent::Killed(Kill { killer: Some((killer, _)), victim, .. }) = *event
            && self.clients.seats.values().any(|seat| seat.id == victim && seat.wants_kill_cam)
        {
            self.kill_cams.order(killer, victim);
        }
    }
}

/// It waits for the end of its replay to be written.
impl Drop for Host {
    fn drop(&mut self) {
        self.stop_recording();
    }
}
