//! `capture-the-flag`: a team scores by bringing the other's flag to its own, while that is at home.

mod flag;
mod news;
mod orders;

use holdover_shared::document::within;
use holdover_shared::map::Team;
use holdover_shared::protocol::{Column, Kill, Phase, Request};
use holdover_shared::sim::PlayerId;
use holdover_shared::things::Kind;
use holdover_shared::time::Tick;
use rand::seq::SliceRandom;
use serde::Deserialize;

use self::flag::{Flag, State};
use self::news::News;
use crate::parts::{Healing, Phases, Spawning, Teams, award};
use crate::{Config, Game, Mode, NamedMode};

const FLAG: &str = include_str!("../../../../assets/things/flag.toml");
/// A player's own points. A kill is worth one.
const CAPTURE_POINTS: i32 = 5;
const RETURN_POINTS: i32 = 2;
/// The scoreboard's columns.
const CAPTURES: usize = 0;
const RETURNS: usize = 1;

/// `[modes.capture-the-flag]` in the server's file.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    #[serde(deserialize_with = "within::<_, _, 0, 10_000>")]
    capture_limit: u16,
    #[serde(deserialize_with = "within::<_, _, 1, 600>")]
    return_seconds: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1440>")]
    overtime_minutes: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { capture_limit: 5, return_seconds: 20.0, overtime_minutes: 5.0 }
    }
}

pub(super) struct CaptureTheFlag {
    settings: Settings,
    phases: Phases,
    teams: Teams,
    /// In the order of [`Team::BOTH`].
    flags: Vec<Flag>,
    news: Option<News>,
}

impl NamedMode for CaptureTheFlag {
    const NAME: &'static str = "capture-the-flag";
    type Settings = Settings;

    fn new(settings: Settings, Config { deathmatch: limits, .. }: &Config) -> Self {
        let (mut phases, teams) = (Phases::new(limits), Teams::new(limits));
        if phases.overtime_s == 0.0 {
            phases.overtime_s = settings.overtime_minutes * 60.0;
        }
        Self { settings, phases, teams, flags: Vec::new(), news: None }
    }
}

impl Mode for CaptureTheFlag {
    fn begin(&mut self, game: &mut Game) {
        self.phases.begin(game, "Capture the flag", self.settings.capture_limit.into());
        self.teams.begin(game);
        game.columns = ["Captures", "Returns"].map(Column::new).into();
        let kind = Kind::from_toml(FLAG).expect("the kind is sound");
        let kind = game.things.define(kind).expect("there is room for it");
        let bases = Team::BOTH.into_iter().zip(flag::bases(&game.rules().map));
        self.flags = bases.map(|(team, base)| Flag::raise(game, kind, team, base)).collect();
        self.news = None;
    }

    fn tick(&mut self, game: &mut Game) {
        self.teams.tick(game);
        Healing::default().tick(game);
        self.phases.tick(game);
        for team in Team::BOTH {
            self.follow_flag(game, team);
            orders::give(game, &self.flags[team as usize], &self.flags[team.other() as usize]);
        }
        news::show(game, &self.flags, self.news.as_ref());
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
    }

    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        self.teams.may_hurt(game, shooter, victim)
    }

    fn killed(&mut self, game: &mut Game, Kill { killer, victim, .. }: Kill) {
        if let Some((killer, _)) = killer {
            credit(game, killer, if Teams::are_mates(game, killer, victim) { -1 } else { 1 });
        }
    }

    fn asked(&mut self, _: &mut Game, player: PlayerId, request: Request) {
        self.teams.asked(player, request);
    }
}

impl CaptureTheFlag {
    fn follow_flag(&mut self, game: &mut Game, team: Team) {
        let flag = &mut self.flags[team as usize];
        let is_half_time = game.tick() < game.starts_at;
        if is_half_time || matches!(game.status.phase, Phase::Countdown | Phase::Results) {
            return flag.put(game, State::Home);
        }
        let is_overdue = matches!(flag.state, State::Dropped(_, until) if until <= game.tick());
        let fallen = flag.fall(game, game.after(self.settings.return_seconds));
        if let Some(state) = fallen.or(is_overdue.then_some(State::Home)) {
            flag.put(game, state);
            let what = if state == State::Home { "has returned" } else { "was dropped" };
            self.news = Some(News::new(game, team, what, None));
            return;
        }
        // Of those who reach it in the same tick, chance decides.
        let mut there = Vec::from_iter(
            game.touching(flag.thing).map(|own| (own.standing.id, own.standing.team)),
        );
        there.shuffle(&mut game.dice);
        there
            .into_iter()
            .any(|(id, side)| side.is_some_and(|side| self.touch(game, id, side, team)));
    }

    /// A player of `side` touches the flag of `team`. Returns whether that does anything.
    fn touch(&mut self, game: &mut Game, id: PlayerId, side: Team, team: Team) -> bool {
        let (own, theirs) = (side as usize, side.other() as usize);
        let (flag, what) = if side != team {
            self.flags[theirs].put(game, State::Carried(id));
            game.player_mut(id)
                .into_iter()
                .for_each(|player| player.shielded_until = Tick::default());
            (team, "was taken")
        } else if self.flags[own].state != State::Home {
            self.flags[own].put(game, State::Home);
            credit(game, id, RETURN_POINTS);
            *game.columns[RETURNS].counts.entry(id).or_default() += 1;
            (team, "was returned")
        } else if game.things.carried_by(id).any(|thing| thing == self.flags[theirs].thing) {
            self.flags[theirs].capture(game);
            award(game, id, 1);
            credit(game, id, CAPTURE_POINTS - 1);
            *game.columns[CAPTURES].counts.entry(id).or_default() += 1;
            game.report_capture(id);
            (side.other(), "was captured")
        } else {
            return false;
        };
        self.news = Some(News::new(game, flag, what, Some(id)));
        true
    }
}

/// Points for a player alone: a team's score is its captures.
fn credit(game: &mut Game, id: PlayerId, points: i32) {
    game.player_mut(id).into_iter().for_each(|player| player.standing.score += points);
}
