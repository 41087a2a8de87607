//! What a game mode decides. A mode is its rules and nothing else: `docs/modding.md` writes one.

use holdover_shared::protocol::{Kill, Request};
use holdover_shared::sim::PlayerId;

use super::{Damage, Fired, Game, MatchEvent};

/// It runs on the server alone. What it does to the [`Game`] reaches every client.
#[allow(unused_variables)]
pub trait Mode: Send {
    /// A level has been loaded, or is to be played again from the start. Players may be there already.
    fn begin(&mut self, game: &mut Game);

    /// Before the tick's commands.
    fn tick(&mut self, game: &mut Game) {}

    /// A player has entered the world, or has been down for long enough: [`Game::place`] them.
    fn spawn(&mut self, game: &mut Game, player: PlayerId);

    /// Whether a bullet or a blast does anything to another player whom it meets.
    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        true
    }

    /// A shot is about to do this harm. What is left in `damage` is dealt.
    fn adjust_damage(&mut self, game: &Game, damage: &mut Damage) {}

    /// After a shot has had its effect.
    fn fired(&mut self, game: &mut Game, shot: &Fired) {}

    /// After any death. [`Mode::event`] hears of it next.
    fn killed(&mut self, game: &mut Game, kill: Kill) {}

    fn asked(&mut self, game: &mut Game, player: PlayerId, request: Request) {}

    /// Joins, leaves, chat, damage, touches and the rest, in the order in which they happened.
    fn event(&mut self, game: &mut Game, event: &MatchEvent) {}
}
