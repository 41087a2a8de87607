//! Pauses and resumes the map's radios for everyone.

use holdover_shared::protocol::Radio;
use holdover_shared::sim::PlayerId;

use super::Game;

impl Game {
    /// Starts every radio of the level at the top of its tune.
    pub(super) fn tune_in(&mut self) {
        self.radios = vec![Radio::Playing { since: self.tick }; self.rules.map.radios().len()];
    }

    /// Does nothing unless the player is alive and beside that radio.
    pub(crate) fn switch_radio(&mut self, id: PlayerId, index: u8) {
        let (map, index) = (&self.rules.map, usize::from(index));
        let pair = self.players.get(&id).zip(map.radios().nth(index));
        if pair.is_some_and(|(player, radio)| player.reaches(map, radio)) {
            self.radios[index] = match self.radios[index] {
                Radio::Playing { since } => Radio::Paused { ticks: self.tick - since },
                Radio::Paused { ticks } => Radio::Playing { since: self.tick - ticks },
            };
            self.news.radios_switched = true;
        }
    }
}
