//! `deathmatch` and `team-deathmatch`: warm-up, a countdown, play up to a frag or a time limit, the
//! results, and then the next map.

use holdover_shared::protocol::{Kill, Phase, Request, Status, Team};
use holdover_shared::sim::{Aim, FULL_HEALTH, PlayerId};
use holdover_shared::time::Tick;

use super::{spawning, teams};
use crate::config::MatchLimits;
use crate::game::{Game, Mode, Player};

const COUNTDOWN_S: f32 = 3.0;
/// How long a new life cannot be hurt, in seconds, unless it fires.
const SHIELD_S: f32 = 2.5;
/// Health comes back after this many seconds unhurt, at this much a second.
const HEALING: (i64, i64) = (5, 25);

pub(super) struct Deathmatch {
    pub(super) limits: MatchLimits,
    pub(super) teams: bool,
}

impl Mode for Deathmatch {
    fn begin(&mut self, game: &mut Game) {
        let (title, goal) = match self.teams {
            true => ("Team deathmatch", self.limits.team_frag_limit),
            false => ("Deathmatch", self.limits.frag_limit),
        };
        let goal = (goal > 0).then_some(goal.into());
        game.status =
            Status { title: title.into(), phase: Phase::WarmUp, goal, ..Status::default() };
        self.clear_scores(game);
        for player in game.players_mut() {
            player.standing.team = player.standing.team.filter(|_| self.teams);
        }
    }

    fn tick(&mut self, game: &mut Game) {
        if self.teams {
            teams::enlist(game);
            if let Some((id, team)) = teams::to_balance(game) {
                self.change_sides(game, id, team);
                game.say(Some(id), "You were moved to the other team, to keep the sides even.");
                if game.player(id).is_some_and(|player| player.state.alive) {
                    self.spawn(game, id);
                }
            }
        }
        heal(game);
        if game.status.phase == Phase::WarmUp {
            let enough = game.players().filter(|player| player.is_present()).count() >= 2;
            let until = game.status.until.unwrap_or(game.after(self.limits.warm_up_seconds));
            game.status.until = enough.then_some(until);
        }
        // Here and not at the kill, so that all the shots of a match's last tick count.
        if game.status.until.is_some_and(|until| until <= game.tick()) || is_won(game) {
            self.next_phase(game);
        }
    }

    fn spawn(&mut self, game: &mut Game, id: PlayerId) {
        if self.teams {
            teams::enlist(game);
        }
        let spawn = spawning::safest_spawn(game, id);
        let start = game.status.until.filter(|_| game.status.phase == Phase::Countdown);
        let shielded_until = game.after(SHIELD_S) + start.map_or(0, |start| start - game.tick());
        if let Some(player) = game.place(id, spawn.at, Aim::from_degrees(spawn.yaw, 0.0)) {
            player.state.waiting =
                start.map_or(0, |start| (start - player.last_step).max(0) as u16);
            player.shielded_until = shielded_until;
        }
    }

    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        self.limits.friendly_fire || !are_mates(game, shooter, victim)
    }

    /// A fall and a team-mate's death each cost a point.
    fn killed(&mut self, game: &mut Game, Kill { killer, victim, .. }: Kill) {
        let (id, points) = match killer {
            _ if game.status.phase == Phase::Results => return,
            Some((killer, _)) => (killer, if are_mates(game, killer, victim) { -1 } else { 1 }),
            None => (victim, -1),
        };
        let Some(Player { standing, .. }) = game.player_mut(id) else { return };
        standing.score += points;
        let team = standing.team;
        if let Some((scores, team)) = game.status.team_scores.as_mut().zip(team) {
            scores[team as usize] += points;
        }
    }

    /// Changing sides takes as long as dying, so that it is no escape.
    fn asked(&mut self, game: &mut Game, id: PlayerId, request: Request) {
        if let Request::Side(team) = request
            && self.teams
            && game.status.phase != Phase::Results
            && teams::may_choose(game, id, team)
        {
            self.change_sides(game, id, team);
            let back =
                game.after(if game.status.phase == Phase::Playing { COUNTDOWN_S } else { 0.0 });
            if let Some(player) = game.player_mut(id).filter(|player| player.state.alive) {
                (player.state.alive, player.health, player.respawn_at) = (false, 0, Some(back));
            }
        }
    }
}

impl Deathmatch {
    fn change_sides(&mut self, game: &mut Game, id: PlayerId, team: Team) {
        game.concede(id).into_iter().for_each(|kill| self.killed(game, kill));
        game.player_mut(id).into_iter().for_each(|player| player.standing.team = Some(team));
    }

    fn next_phase(&mut self, game: &mut Game) {
        let (phase, seconds) = match game.status.phase {
            Phase::Free | Phase::WarmUp => (Phase::Countdown, COUNTDOWN_S),
            Phase::Countdown => (Phase::Playing, self.limits.time_limit_minutes * 60.0),
            Phase::Playing => (Phase::Results, self.limits.results_seconds),
            Phase::Results => return game.finish(),
        };
        game.status.phase = phase;
        game.status.until = (seconds > 0.0).then(|| game.after(seconds));
        if phase == Phase::Countdown {
            self.clear_scores(game);
            // All are taken away first, so that none is placed with regard to where another was.
            let present = game.players_mut().filter(|player| player.is_present());
            let everyone = Vec::from_iter(present.map(|player| {
                player.state.alive = false;
                player.standing.id
            }));
            everyone.into_iter().for_each(|id| self.spawn(game, id));
        }
    }

    fn clear_scores(&self, game: &mut Game) {
        game.players_mut().for_each(Player::clear_score);
        game.status.team_scores = self.teams.then_some([0; 2]);
    }
}

fn is_won(game: &Game) -> bool {
    let best = || match game.status.team_scores {
        Some(scores) => scores.into_iter().max(),
        None => game.players().map(|player| player.standing.score).max(),
    };
    game.status.phase == Phase::Playing && game.status.goal.is_some_and(|goal| best() >= Some(goal))
}

fn are_mates(game: &Game, a: PlayerId, b: PlayerId) -> bool {
    game.player(a).zip(game.player(b)).is_some_and(|(a, b)| a.standing.is_with(&b.standing))
}

fn heal(game: &mut Game) {
    let (tick, hz) = (game.tick(), i64::from(game.rules().rate.hz()));
    for player in game.players_mut().filter(|player| player.state.alive) {
        let earned = |tick: Tick| (tick - player.hurt_at - HEALING.0 * hz).max(0) * HEALING.1 / hz;
        player.health = (player.health + (earned(tick) - earned(tick - 1)) as u8).min(FULL_HEALTH);
    }
}
