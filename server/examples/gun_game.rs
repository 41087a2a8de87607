//! Gun game: kills take you from each weapon to the next, and whoever is through them all wins.
//!
//! `cargo run -p holdover-server --example gun_game -- --map arena --mode gun-game --bots 7`

use std::num::NonZeroU8;
use std::process::ExitCode;

use holdover_server::parts::{Healing, Phases, Spawning, award};
use holdover_server::shared::protocol::{HudItem, Kill};
use holdover_server::shared::sim::PlayerId;
use holdover_server::{Config, Game, Mode, Modes, NamedMode};

fn main() -> ExitCode {
    holdover_server::run(Modes::default().with::<GunGame>())
}

/// `[modes.gun-game]` in the server's file.
#[derive(serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    kills_per_weapon: NonZeroU8,
}

impl Default for Settings {
    fn default() -> Self {
        Self { kills_per_weapon: NonZeroU8::new(3).expect("three is not zero") }
    }
}

pub(crate) struct GunGame {
    phases: Phases,
    kills_per_weapon: i32,
}

impl NamedMode for GunGame {
    const NAME: &str = "gun-game";
    type Settings = Settings;

    fn new(settings: Settings, config: &Config) -> Self {
        let kills_per_weapon = settings.kills_per_weapon.get().into();
        Self { phases: Phases::new(&config.deathmatch), kills_per_weapon }
    }
}

impl Mode for GunGame {
    fn begin(&mut self, game: &mut Game) {
        game.require_updated_clients();
        let weapons = game.rules().weapons.len() as i32;
        self.phases.begin(game, "Gun game", weapons * self.kills_per_weapon);
    }

    fn tick(&mut self, game: &mut Game) {
        Healing::default().tick(game);
        self.phases.tick(game);
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
        self.arm(game, player);
    }

    fn killed(&mut self, game: &mut Game, kill: Kill) {
        if let Some((killer, _)) = kill.killer {
            award(game, killer, 1);
            self.arm(game, killer);
        }
    }
}

impl GunGame {
    /// A player's score says which weapon is theirs.
    fn arm(&self, game: &mut Game, id: PlayerId) {
        let rules = game.rules().clone();
        let Some(player) = game.player_mut(id) else { return };
        let score = player.standing.score;
        let slot = ((score / self.kills_per_weapon) as usize).min(rules.weapons.len() - 1);
        let left = (slot as i32 + 1) * self.kills_per_weapon - score;
        let prize = rules
            .weapons
            .get(slot + 1)
            .map_or("win".into(), |next| format!("get the {}", next.name));
        player.hud =
            Vec::from_iter((left > 0).then(|| HudItem::Line(format!("{left} more to {prize}"))));
        game.lock_weapon(id, Some(slot as u8));
    }
}
