//! What a game mode decides. A fork adds a mode by implementing this in one file.

use holdover_shared::protocol::{Kill, Request};
use holdover_shared::sim::PlayerId;

use super::{Fired, Game};

/// What a mode writes into [`Game::status`] and the players' standings reaches every client.
#[allow(unused_variables)]
pub trait Mode: Send {
    /// A level has been loaded, or is to be played again from the start.
    fn begin(&mut self, game: &mut Game);

    /// Before the tick's commands.
    fn tick(&mut self, game: &mut Game) {}

    /// A player has entered the world, or has been down for long enough: [`Game::place`] them.
    fn spawn(&mut self, game: &mut Game, player: PlayerId);

    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        true
    }

    /// After the shot has had its effect.
    fn fired(&mut self, game: &mut Game, shot: &Fired) {}

    fn killed(&mut self, game: &mut Game, kill: Kill) {}

    fn asked(&mut self, game: &mut Game, player: PlayerId, request: Request) {}
}
