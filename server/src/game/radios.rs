//! Pauses and resumes the map's radios for everyone.

use holdover_shared::protocol::{Radio, ToClient};
use holdover_shared::sim::PlayerId;

use super::Game;

/// How far a runner gets between pressing the key and the server hearing of it, in metres.
const SLACK_M: f32 = 1.5;

impl Game {
    /// Starts every radio of the level at the top of its tune.
    pub(super) fn tune_in(&mut self) {
        self.radios = vec![Radio::Playing { since: self.tick }; self.rules.map.radios().len()];
    }

    /// Does nothing unless the player is alive and beside that radio.
    pub(crate) fn switch_radio(&mut self, id: PlayerId, index: u8) {
        let (map, index) = (&self.rules.map, usize::from(index));
        let player = self.players.get(&id).filter(|player| player.state.alive);
        let Some((player, radio)) = player.zip(map.radios().nth(index)) else { return };
        if map.reaches(player.state.body.eye(), radio, SLACK_M) {
            self.radios[index] = match self.radios[index] {
                Radio::Playing { since } => Radio::Paused { ticks: self.tick - since },
                Radio::Paused { ticks } => Radio::Playing { since: self.tick - ticks },
            };
            self.announce(ToClient::Radios(self.radios.clone()));
        }
    }
}
