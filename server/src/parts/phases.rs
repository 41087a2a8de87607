//! The course of a match: warm-up, a countdown, play up to a score or a time limit, the results, and
//! then the next map. Play may have two halves, and overtime.

use holdover_shared::map::Duty;
use holdover_shared::protocol::{HudItem, Phase, Status};
use holdover_shared::sim::PlayerId;

use crate::{Game, MatchLimits, Player};

/// Once all are ready, the warm-up lasts at most so many seconds more.
const LAST_CALL_S: f32 = 3.0;

/// It keeps its phase in [`Game::status`], where clients see it. Times are in seconds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Phases {
    /// The warm-up's clock runs once this many are in the world.
    pub min_players: usize,
    /// And once each of them has said that they are ready.
    pub ready_up: bool,
    pub warm_up_s: f32,
    pub countdown_s: f32,
    /// Zero is none.
    pub time_limit_s: f32,
    /// Teams change sides at half time, or without a time limit at half the goal.
    pub change_sides: bool,
    /// After a draw at the time limit, until someone leads.
    pub overtime_s: f32,
    pub results_s: f32,
    period: Period,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Period {
    First,
    Second,
    Overtime,
}

impl Phases {
    /// With the host's times.
    pub fn new(limits: &MatchLimits) -> Self {
        Self {
            min_players: limits.min_players.into(),
            ready_up: limits.ready_up,
            warm_up_s: limits.warm_up_seconds,
            countdown_s: 3.0,
            time_limit_s: limits.time_limit_minutes * 60.0,
            change_sides: limits.change_sides,
            overtime_s: limits.overtime_minutes * 60.0,
            results_s: limits.results_seconds,
            period: Period::First,
        }
    }

    /// Starts the warm-up. A player who reaches `goal` wins, or a team if there are any. Zero is no goal.
    pub fn begin(&mut self, game: &mut Game, title: &str, goal: i32) {
        let (title, goal) = (title.to_owned(), (goal > 0).then_some(goal));
        game.status = Status { title, phase: Phase::WarmUp, goal, ..Status::default() };
        self.period = Period::First;
        clear_scores(game);
    }

    /// Moves on when the time is up or the goal is reached. All the shots of the last tick have counted.
    pub fn tick(&mut self, game: &mut Game) {
        let is_hurried = game.take_order_to_start() && game.status.phase == Phase::WarmUp;
        if game.status.phase == Phase::WarmUp {
            self.warm_up(game);
        }
        let is_up = is_hurried || game.status.until.is_some_and(|until| until <= game.tick());
        if game.status.phase != Phase::Playing {
            if is_up {
                self.next(game);
            }
            return;
        }
        let ((best, is_drawn), goal) = (top(game), game.status.goal.unwrap_or(i32::MAX));
        let is_half_way = is_up || (self.time_limit_s == 0.0 && best.saturating_mul(2) >= goal);
        if best >= goal || (self.period == Period::Overtime && (is_up || !is_drawn)) {
            self.next(game);
        } else if self.has_a_half_to_come(game) && is_half_way {
            game.change_sides();
            game.say(None, "Half time: the teams change sides.");
            (self.period, game.starts_at) = (Period::Second, game.after(self.countdown_s));
            game.status.until =
                game.status.until.map(|_| game.after(self.countdown_s + self.time_limit_s / 2.0));
        } else if is_up && is_drawn && self.overtime_s > 0.0 {
            (self.period, game.status.until) =
                (Period::Overtime, Some(game.after(self.overtime_s)));
            game.status.goal = Some(best + 1);
            game.hud.push(HudItem::Line("Overtime: the next to score wins".into()));
            game.say(None, "Overtime.");
        } else if is_up {
            self.next(game);
        }
    }

    /// Ends this phase now. After the warm-up the scores are cleared, and everyone spawns anew.
    pub fn next(&self, game: &mut Game) {
        let (phase, seconds) = match game.status.phase {
            Phase::Free | Phase::WarmUp => (Phase::Countdown, self.countdown_s),
            Phase::Countdown if self.has_a_half_to_come(game) => {
                (Phase::Playing, self.time_limit_s / 2.0)
            }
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

    fn warm_up(&self, game: &mut Game) {
        let present = game.players().filter(|player| player.is_present()).count();
        let waiting =
            (self.ready_up && !game.ask_if_ready(self.min_players)) || present < self.min_players;
        let seconds = if self.ready_up { self.warm_up_s.min(LAST_CALL_S) } else { self.warm_up_s };
        let (was_waiting, until) =
            (game.status.until.is_none(), game.status.until.unwrap_or(game.after(seconds)));
        game.status.until = (!waiting).then_some(until);
        if waiting != was_waiting {
            allow_practice(game, waiting);
        }
    }

    fn has_a_half_to_come(&self, game: &Game) -> bool {
        self.change_sides && self.period == Period::First && game.status.team_scores.is_some()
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

/// The best score of a team, or else of a player, and whether another has it too.
fn top(game: &Game) -> (i32, bool) {
    let rank = |(best, is_drawn): (i32, bool), score: i32| {
        (best.max(score), score == best || (is_drawn && score < best))
    };
    match game.status.team_scores {
        Some(scores) => scores.into_iter().fold((i32::MIN, false), rank),
        None => game.players().map(|player| player.standing.score).fold((i32::MIN, false), rank),
    }
}

fn clear_scores(game: &mut Game) {
    game.players_mut().for_each(Player::clear_score);
    game.columns.iter_mut().for_each(|column| column.counts.clear());
    game.status.team_scores = game.status.team_scores.map(|_| [0; 2]);
}
