//! The course of a match: warm-up, a countdown, play up to a score or a time limit, the results, and
//! then the next map.

use holdover_shared::map::Duty;
use holdover_shared::protocol::{Phase, Status};
use holdover_shared::sim::PlayerId;

use crate::{Game, MatchLimits, Player};

/// It keeps its state in [`Game::status`], where clients see it. Times are in seconds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Phases {
    /// The warm-up's clock runs once this many are in the world.
    pub min_players: usize,
    pub warm_up_s: f32,
    pub countdown_s: f32,
    /// Zero is none.
    pub time_limit_s: f32,
    pub results_s: f32,
}

impl Phases {
    /// With the host's times.
    pub fn new(limits: &MatchLimits) -> Self {
        Self {
            min_players: 2,
            warm_up_s: limits.warm_up_seconds,
            countdown_s: 3.0,
            time_limit_s: limits.time_limit_minutes * 60.0,
            results_s: limits.results_seconds,
        }
    }

    /// Starts the warm-up. A player who reaches `goal` wins, or a team if there are any. Zero is no goal.
    pub fn begin(&self, game: &mut Game, title: &str, goal: i32) {
        let (title, goal) = (title.to_owned(), (goal > 0).then_some(goal));
        game.status = Status { title, phase: Phase::WarmUp, goal, ..Status::default() };
        clear_scores(game);
    }

    /// Moves on when the time is up or the goal is reached. All the shots of the last tick have counted.
    pub fn tick(&self, game: &mut Game) {
        if game.status.phase == Phase::WarmUp {
            let present = game.players().filter(|player| player.is_present()).count();
            let until = game.status.until.unwrap_or(game.after(self.warm_up_s));
            let (was_waiting, waiting) = (game.status.until.is_none(), present < self.min_players);
            game.status.until = (!waiting).then_some(until);
            if waiting != was_waiting {
                allow_practice(game, waiting);
            }
        }
        if game.status.until.is_some_and(|until| until <= game.tick()) || is_won(game) {
            self.next(game);
        }
    }

    /// Ends this phase now. After the warm-up the scores are cleared, and everyone spawns anew.
    pub fn next(&self, game: &mut Game) {
        let (phase, seconds) = match game.status.phase {
            Phase::Free | Phase::WarmUp => (Phase::Countdown, self.countdown_s),
            Phase::Countdown => (Phase::Playing, self.time_limit_s),
            Phase::Playing => (Phase::Results, self.results_s),
            Phase::Results => return game.finish(),
        };
        game.status.phase = phase;
        game.status.until = (phase != Phase::Playing || seconds > 0.0).then(|| game.after(seconds));
        if phase == Phase::Countdown {
            clear_scores(game);
            allow_practice(game, false);
            for id in Vec::from_iter(game.players().map(|player| player.standing.id)) {
                game.respawn(id, 0.0);
            }
        }
    }
}

/// Adds to a player's score and to their team's, unless the match is over.
pub fn award(game: &mut Game, id: PlayerId, points: i32) {
    let over = game.status.phase == Phase::Results;
    let Some(Player { standing, .. }) = game.player_mut(id).filter(|_| !over) else { return };
    standing.score = standing.score.saturating_add(points);
    let team = standing.team;
    if let Some((scores, team)) = game.status.team_scores.as_mut().zip(team) {
        scores[team as usize] = scores[team as usize].saturating_add(points);
    }
}

/// Targets would be taken for opponents, so they stand only while there are too few of those.
fn allow_practice(game: &mut Game, allowed: bool) {
    let map = game.rules().map.clone();
    for (index, _) in (0..=u8::MAX).zip(&map.targets).filter(|(_, own)| own.duty == Duty::Free) {
        game.hold_target(index, (!allowed).then_some(false));
    }
}

fn is_won(game: &Game) -> bool {
    let best = || match game.status.team_scores {
        Some(scores) => scores.into_iter().max(),
        None => game.players().map(|player| player.standing.score).max(),
    };
    game.status.phase == Phase::Playing && game.status.goal.is_some_and(|goal| best() >= Some(goal))
}

fn clear_scores(game: &mut Game) {
    game.players_mut().for_each(Player::clear_score);
    game.columns.iter_mut().for_each(|column| column.counts.clear());
    game.status.team_scores = game.status.team_scores.map(|_| [0; 2]);
}
