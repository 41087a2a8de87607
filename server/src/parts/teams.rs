//! Keeps two teams within one player of each other. Bots make way first. Fixed teams are as people choose them.

use std::collections::VecDeque;

use holdover_shared::protocol::{Phase, Request, Role, Team};
use holdover_shared::sim::PlayerId;

use crate::{Game, MatchLimits, Player};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Teams {
    pub friendly_fire: bool,
    /// People take any side in the warm-up, and are never moved.
    pub are_fixed: bool,
    /// Who has asked for which side. One is seen to in each tick.
    wishes: VecDeque<(PlayerId, Team)>,
}

impl Teams {
    pub fn new(limits: &MatchLimits) -> Self {
        Self {
            friendly_fire: limits.friendly_fire,
            are_fixed: limits.fixed_teams,
            wishes: VecDeque::new(),
        }
    }

    /// Call it after [`Phases::begin`](super::Phases::begin). Scores then count for the teams.
    pub fn begin(&mut self, game: &mut Game) {
        game.status.team_scores = Some([0; 2]);
    }

    /// Gives newcomers a side, grants a wish for the other side, and evens the teams out.
    pub fn tick(&mut self, game: &mut Game) {
        enlist(game);
        // One who is in a fight concedes it first, and moves once that kill has been scored.
        if let Some((id, team)) =
            self.wishes.pop_front().filter(|&(id, team)| may_choose(game, id, team, self.are_fixed))
        {
            match game.concede(id) {
                true => self.wishes.push_front((id, team)),
                false => game.move_to_team(id, team),
            }
        } else if let Some((id, team)) =
            to_balance(game, self.are_fixed).filter(|&(id, _)| !game.concede(id))
        {
            let was_alive = game.player(id).is_some_and(|own| own.state.alive);
            game.move_to_team(id, team);
            if was_alive {
                game.respawn(id, 0.0);
            }
            game.say(Some(id), "You were moved to the other team, to keep the sides even.");
        }
    }

    pub fn asked(&mut self, player: PlayerId, request: Request) {
        if let Request::Side(team) = request {
            self.wishes.retain(|&(id, _)| id != player);
            self.wishes.push_back((player, team));
        }
    }

    pub fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        self.friendly_fire || !Self::are_mates(game, shooter, victim)
    }

    pub fn are_mates(game: &Game, a: PlayerId, b: PlayerId) -> bool {
        game.player(a).zip(game.player(b)).is_some_and(|(a, b)| a.standing.is_with(&b.standing))
    }
}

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
fn to_balance(game: &Game, are_fixed: bool) -> Option<(PlayerId, Team)> {
    let larger = Team::BOTH.into_iter().find(|&team| surplus(game, team, |_| true) > 1)?;
    let free = |player: &&Player| {
        let is_idle = !player.state.alive || game.status.phase != Phase::Playing;
        !player.keeps_side && (!is_person(player) || (is_idle && !are_fixed))
    };
    let members = game.players().filter(|player| player.standing.team == Some(larger)).filter(free);
    let id = members.min_by_key(|player| (is_person(player), player.steps))?.standing.id;
    Some((id, larger.other()))
}

/// Whether a player may change sides, as they may unless the teams would stay uneven.
fn may_choose(game: &mut Game, id: PlayerId, team: Team, are_fixed: bool) -> bool {
    let elsewhere = game.player(id).is_some_and(|own| own.standing.team == Some(team.other()));
    if !elsewhere || game.status.phase == Phase::Results {
        return false;
    }
    if are_fixed {
        let allowed = game.status.phase == Phase::WarmUp;
        if !allowed {
            game.say(Some(id), "The teams are fixed for this match.");
        }
        return allowed;
    }
    let bots = game.players().filter(|p| !is_person(p) && p.standing.team == Some(team)).count();
    let allowed = surplus(game, team, |_| true) + 2 - 2 * bots as i32 <= 1;
    if !allowed {
        game.say(Some(id), "That team would have too many players.");
    }
    allowed
}
