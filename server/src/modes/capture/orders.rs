//! Where bots go: to attack, to defend, to escort and to bring their flag back.

use holdover_shared::bot::Goal;
use holdover_shared::protocol::Role;

use super::flag::{Flag, State};
use crate::Game;

/// One bot in so many stays at home.
const BOTS_PER_DEFENDER: usize = 4;
/// How near a defender keeps to the base, and an escort to the carrier, in metres.
const GUARD_M: f32 = 8.0;
const ESCORT_M: f32 = 5.0;
/// An attacker who is this near to their own stolen flag turns to it, in metres.
const CHASE_M: f32 = 15.0;

pub(super) fn give(game: &mut Game, own: &Flag, theirs: &Flag) {
    let (own_at, theirs_at) = (own.place(game), theirs.place(game));
    let side = game.players_mut().filter(|player| player.standing.team == Some(own.team));
    for (number, bot) in (1..).zip(side.filter(|player| player.standing.role == Role::Bot)) {
        let defends = number % BOTS_PER_DEFENDER == 0;
        let has_theirs = matches!(theirs.state, State::Carried(_));
        let chases = defends || has_theirs || bot.state.body.feet.distance(own_at) < CHASE_M;
        let (feet, radius) = match own.state == State::Home {
            true if theirs.state == State::Carried(bot.standing.id) => (own.base, 0.0),
            false if theirs.state == State::Carried(bot.standing.id) => (own.base, GUARD_M),
            false if chases => (own_at, 0.0),
            true if defends => (own.base, GUARD_M),
            _ if has_theirs => (theirs_at, ESCORT_M),
            _ => (theirs_at, 0.0),
        };
        bot.goal = Some(Goal::new(feet, radius));
    }
}
