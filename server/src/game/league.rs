//! What a match between two set sides needs of the game: readiness, and changing sides.

use holdover_shared::protocol::{Phase, Role, Team};
use holdover_shared::sim::PlayerId;

use super::{Game, Player};

/// Changing sides in a match takes as long as dying does, in seconds, so that it is no escape.
const CHANGE_S: f32 = 3.0;

impl Game {
    /// Asks the players to say when they are ready, for as long as it is called in each tick. Returns whether
    /// at least `wanted` are there, and all of them ready. Bots always are.
    pub fn ask_if_ready(&mut self, wanted: usize) -> bool {
        self.asked_if_ready = Some((self.tick, wanted));
        self.readiness().is_some_and(|(ready, all)| ready >= all)
    }

    /// Whether the host has asked, since this was last called, for the match to start now.
    pub fn take_order_to_start(&mut self) -> bool {
        std::mem::take(&mut self.is_hurried)
    }

    /// Puts a player on a side. One who is alive begins a new life there.
    pub fn move_to_team(&mut self, id: PlayerId, team: Team) {
        let wait = if self.status.phase == Phase::Playing { CHANGE_S } else { 0.0 };
        if let Some(player) = self.player_mut(id)
            && player.standing.team.replace(team) != Some(team)
            && player.state.alive
        {
            self.respawn(id, wait);
        }
    }

    /// Each team becomes the other, and keeps its score. Everyone begins a new life.
    pub fn change_sides(&mut self) {
        self.side_changes += 1;
        self.status.team_scores = self.status.team_scores.map(|[blue, red]| [red, blue]);
        self.players_mut().for_each(|own| own.standing.team = own.standing.team.map(Team::other));
        for id in Vec::from_iter(self.players().map(|player| player.standing.id)) {
            self.respawn(id, 0.0);
        }
    }

    /// While players are being asked: how many are ready, and how many must be.
    pub(crate) fn readiness(&self) -> Option<(usize, usize)> {
        let (_, wanted) = self.asked_if_ready.filter(|&(tick, _)| tick == self.tick)?;
        let is_ready =
            |own: &&Player| own.present && (own.is_ready || own.standing.role == Role::Bot);
        Some((self.players().filter(is_ready).count(), wanted.max(self.players().count())))
    }
}
