//! Keeps two teams within one player of each other. Bots make way first.

use holdover_shared::protocol::{Phase, Role, Team};
use holdover_shared::sim::PlayerId;

use crate::game::{Game, Player};

/// How many more players, of those who `count`, a team has than the other.
fn surplus(game: &Game, team: Team, count: fn(&Player) -> bool) -> i32 {
    let sides =
        game.players().filter(|player| count(player)).filter_map(|player| player.standing.team);
    sides.map(|side| if side == team { 1 } else { -1 }).sum()
}

fn is_person(player: &Player) -> bool {
    player.standing.role == Role::Person
}

/// Gives each newcomer the side with fewer people, or else with fewer players.
pub(super) fn enlist(game: &mut Game) {
    let sideless = game.players().filter(|player| player.standing.team.is_none());
    for (id, person) in Vec::from_iter(sideless.map(|p| (p.standing.id, is_person(p)))) {
        let size = |&team: &Team| {
            (surplus(game, team, is_person) * i32::from(person), surplus(game, team, |_| true))
        };
        let team = Team::BOTH.into_iter().min_by_key(size);
        game.player_mut(id).into_iter().for_each(|player| player.standing.team = team);
    }
}

/// Who should move, and to which side, if the teams are uneven. In a match, a person is moved only
/// while they are down.
pub(super) fn to_balance(game: &Game) -> Option<(PlayerId, Team)> {
    let larger = Team::BOTH.into_iter().find(|&team| surplus(game, team, |_| true) > 1)?;
    let free = |player: &&Player| {
        !is_person(player) || !player.state.alive || game.status.phase != Phase::Playing
    };
    let members = game.players().filter(|player| player.standing.team == Some(larger)).filter(free);
    let id = members.min_by_key(|player| (is_person(player), player.steps))?.standing.id;
    Some((id, larger.other()))
}

/// Whether a player may change sides, as they may unless the teams would stay uneven.
pub(super) fn may_choose(game: &mut Game, id: PlayerId, team: Team) -> bool {
    if game.player(id).is_none_or(|player| player.standing.team != Some(team.other())) {
        return false;
    }
    let bots = game.players().filter(|p| !is_person(p) && p.standing.team == Some(team)).count();
    let allowed = surplus(game, team, |_| true) + 2 - 2 * bots as i32 <= 1;
    if !allowed {
        game.say(Some(id), "That team would have too many players.");
    }
    allowed
}
