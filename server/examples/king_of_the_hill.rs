//! King of the hill: a team scores for each second in which it alone stands on the hill, and the hill
//! moves on. It visits the map's markers named `hill`, or else its spawns.
//!
//! `cargo run -p holdover-server --example king_of_the_hill -- --map arena --mode king-of-the-hill --bots 7`

use std::num::NonZeroU16;
use std::process::ExitCode;

use holdover_server::parts::{Healing, Phases, Spawning, Teams, award};
use holdover_server::shared::bot::Goal;
use holdover_server::shared::protocol::{HudItem, Request};
use holdover_server::shared::sim::PlayerId;
use holdover_server::shared::things::{Kind, Place, ThingId};
use holdover_server::shared::time::Tick;
use holdover_server::{Config, Game, Mode, Modes, NamedMode};

const RADIUS_M: f32 = 3.0;
const HILL: &str = r##"
name = "Hill"
marked = true
touch = { radius = 3, height = 2 }
sounds = { moves = "go", changes_team = "bell" }
part = [
    { shape = "ring", size = [6, 0.12, 6], color = "#f2b632", team_color = true, glow = 0.8 },
    { shape = "ring", size = [6, 0.9, 6], color = "#f2b632", team_color = true, glow = 0.8, transparency = 0.75 },
    { shape = "cylinder", size = [0.06, 2.6, 0.06], color = "#485461" },
    { shape = "box", size = [0.8, 0.5, 0.02], at = [0.43, 2.05, 0], color = "#f2b632", team_color = true, glow = 0.3 },
]"##;

fn main() -> ExitCode {
    holdover_server::run(Modes::default().with::<KingOfTheHill>())
}

/// `[modes.king-of-the-hill]` in the server's file.
#[derive(serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    seconds_to_win: u16,
    seconds_per_hill: NonZeroU16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seconds_to_win: 100,
            seconds_per_hill: NonZeroU16::new(40).expect("forty is not zero"),
        }
    }
}

pub(crate) struct KingOfTheHill {
    settings: Settings,
    phases: Phases,
    teams: Teams,
    hill: ThingId,
    /// How many places the hill has been in, and when it leaves this one.
    moves: usize,
    until: Tick,
}

impl NamedMode for KingOfTheHill {
    const NAME: &str = "king-of-the-hill";
    type Settings = Settings;

    fn new(settings: Settings, config: &Config) -> Self {
        let (phases, teams) = (Phases::new(&config.deathmatch), Teams::new(&config.deathmatch));
        Self { settings, phases, teams, hill: ThingId::default(), moves: 0, until: Tick(0) }
    }
}

impl Mode for KingOfTheHill {
    fn begin(&mut self, game: &mut Game) {
        self.phases.begin(game, "King of the hill", self.settings.seconds_to_win.into());
        self.teams.begin(game);
        let kind = game.things.define(Kind::from_toml(HILL).expect("the kind is sound"));
        let hill =
            kind.and_then(|kind| game.things.add(kind, Place::at(game.rules().map.spawns[0].at)));
        (self.hill, self.until) = (hill.expect("there is room for one thing"), game.tick());
    }

    fn tick(&mut self, game: &mut Game) {
        self.teams.tick(game);
        Healing::default().tick(game);
        self.phases.tick(game);
        if game.tick() >= self.until {
            self.move_hill(game);
        }

        let kings = Vec::from_iter(
            game.touching(self.hill).map(|own| (own.standing.id, own.standing.team)),
        );
        let holder = kings.first().filter(|(_, team)| kings.iter().all(|(_, own)| own == team));
        let team = holder.and_then(|&(_, team)| team);
        game.things.change(self.hill, |hill| hill.team = team).expect("it stays where it is");
        if let Some(&(king, _)) =
            holder.filter(|_| game.tick().0 % i64::from(game.rules().rate.hz()) == 0)
        {
            award(game, king, 1);
        }
        let line = match team {
            Some(team) => format!("{team:?} holds the hill"),
            None if kings.is_empty() => "Take the hill".into(),
            None => "The hill is contested".into(),
        };
        game.hud = vec![HudItem::Line(line), HudItem::Timer("It moves in".into(), self.until)];
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
        self.send_bots(game);
    }

    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        self.teams.may_hurt(game, shooter, victim)
    }

    fn asked(&mut self, _: &mut Game, player: PlayerId, request: Request) {
        self.teams.asked(player, request);
    }
}

impl KingOfTheHill {
    fn move_hill(&mut self, game: &mut Game) {
        let map = game.rules().map.clone();
        let mut places = Vec::from_iter(map.markers_named("hill").map(|marker| marker.at));
        if places.is_empty() {
            places.extend(map.spawns.iter().map(|spawn| spawn.at));
        }
        let place = Place::at(places[self.moves % places.len()]);
        game.things.change(self.hill, |hill| hill.place = place).expect("it is on the map");
        (self.moves, self.until) =
            (self.moves + 1, game.after(self.settings.seconds_per_hill.get().into()));
        self.send_bots(game);
    }

    fn send_bots(&self, game: &mut Game) {
        if let Some(Place::Resting { feet, .. }) =
            game.things.get(self.hill).map(|(hill, _)| hill.place)
        {
            game.players_mut().for_each(|player| player.goal = Some(Goal::new(feet, RADIUS_M)));
        }
    }
}
