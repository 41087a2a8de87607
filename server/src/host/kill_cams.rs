//! Keeps the last seconds while some client wants a kill-cam, and cuts one for each such player's death.

use std::collections::VecDeque;
use std::sync::Arc;

use holdover_shared::protocol::Moment;
use holdover_shared::sim::PlayerId;
use holdover_shared::view::Footage;

use crate::game::Game;

/// The most that wait. One is cut in each tick, and more deaths at once than this get none.
const MAX_WAITING: usize = 16;

#[derive(Default)]
pub(super) struct KillCams {
    footage: Option<Footage>,
    /// Each killer with their victim.
    waiting: VecDeque<(PlayerId, PlayerId)>,
}

impl KillCams {
    pub(super) fn add(&mut self, game: &Game, moment: Arc<Moment>) {
        self.footage.get_or_insert_with(|| Footage::new(game.rules.clone())).push(moment);
    }

    pub(super) fn order(&mut self, killer: PlayerId, victim: PlayerId) {
        if self.footage.is_some() && killer != victim && self.waiting.len() < MAX_WAITING {
            self.waiting.push_back((killer, victim));
        }
    }

    /// Call it once a tick.
    pub(super) fn cut_next(&mut self, game: &mut Game) {
        if let Some(((killer, victim), footage)) =
            self.waiting.pop_front().zip(self.footage.as_ref())
            && game.player(victim).is_some_and(|own| own.is_present() && !own.state.alive)
            && let Some(message) = footage.kill_cam(killer, victim)
        {
            game.tell_updated(victim, message);
        }
    }
}
