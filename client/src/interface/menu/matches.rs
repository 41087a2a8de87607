//! The pages that start a match of one's own: against bots alone, or as its host.

use holdover_server::{Config, Server};
use holdover_shared::bot::Skill;
use holdover_shared::quic::DEFAULT_PORT;
use holdover_shared::sim::MAX_PLAYERS;

use super::Desk;
use super::form::{Form, Scale};
use crate::palette::PAPER;
use crate::session::Plan;

/// In characters, so that one in any script fits in a hello.
const PASSWORD_CHARS: usize = 64;
const PATH_CHARS: usize = 1024;
/// In a hosted game.
const PLACES: u8 = 16;
const HARBOUR: Source = Source::BuiltIn("harbour");
const CAPTURE: &str = "capture-the-flag";

#[derive(Clone, Copy, PartialEq)]
enum Source {
    BuiltIn(&'static str),
    House,
    File,
}

/// Both pages share it.
pub(super) struct Draft {
    source: Source,
    house: f32,
    path: String,
    mode: &'static str,
    bots: f32,
    skill: Skill,
    password: String,
    port: String,
}

impl Default for Draft {
    fn default() -> Self {
        let (source, mode, port) =
            (Source::BuiltIn("arena"), "deathmatch", DEFAULT_PORT.to_string());
        let (path, password) = Default::default();
        Self { source, house: 7.0, path, mode, bots: 7.0, skill: Skill::Normal, password, port }
    }
}

impl Draft {
    pub(super) fn against_bots(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        let go = form.button("Play");
        form.help("No port is opened: nobody else can join.");
        self.rows(form, MAX_PLAYERS as u8 - 1);
        if go {
            let mut config = self.config();
            config.max_players = config.bots + 1;
            desk.play(Plan::Solo(Box::new(config)));
        }
        desk.way_back(form);
        "Against bots"
    }

    pub(super) fn host(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        form.note("Hosting opens a UDP port on this machine, and the next one for server browsers. Anyone who can reach it can join, unless you set a password.", PAPER);
        self.rows(form, PLACES - 1);
        form.field("Password", &mut self.password, PASSWORD_CHARS, false);
        form.field("Port", &mut self.port, 5, false);
        let go = form.button("Open the port and play");
        form.help("The pause menu then shows what to tell your friends. Bots give their places up to people.");
        let port = self.port.trim().parse().ok().filter(|port| (1..u16::MAX).contains(port));
        match (go.then(|| self.config()), port) {
            (Some(mut config), Some(port)) => {
                (config.max_players, config.password) = (PLACES, self.password.clone());
                (config.name, config.bind) =
                    (format!("{}'s game", desk.settings.name), Some(Server::everywhere(port)));
                if !["range", CAPTURE].contains(&self.mode) {
                    let other = if config.map == "arena" {
                        format!("gen:{}", rand::random_range(1..1000))
                    } else {
                        "arena".into()
                    };
                    config.rotation = vec![config.map.clone(), other];
                }
                desk.play(Plan::Host(Box::new(config)));
            }
            (Some(_), None) => *desk.fault = "A port is a number from 1 to 65534.".into(),
            (None, _) => {}
        }
        desk.way_back(form);
        "Host"
    }

    fn rows(&mut self, form: &mut Form, most_bots: u8) {
        let maps = [
            (Source::BuiltIn("arena"), "Arena"),
            (Source::BuiltIn("foundry"), "Foundry"),
            (HARBOUR, "Harbour"),
            (Source::BuiltIn("range"), "The Range"),
            (Source::House, "Shoot house"),
            (Source::File, "A file"),
        ];
        let was_harbour = self.source == HARBOUR;
        form.choice("Map", &mut self.source, &maps);
        // It is built for one mode, and no other map is.
        match (was_harbour, self.source == HARBOUR) {
            (false, true) => self.mode = CAPTURE,
            (true, false) if self.mode == CAPTURE => self.mode = "deathmatch",
            _ => {}
        }
        match self.source {
            Source::BuiltIn(_) => {}
            Source::House => {
                form.number(
                    "House",
                    &mut self.house,
                    Scale::new(1.0..=100.0, 1.0, "").typed_within(0.0..=9_999_999.0),
                );
                form.help("Each number is another house.");
            }
            Source::File => {
                form.field("File", &mut self.path, PATH_CHARS, false);
                form.help("The path of a .glb, .gltf, .map or .toml file. Ctrl V pastes.");
            }
        }
        form.choice(
            "Mode",
            &mut self.mode,
            &[
                ("deathmatch", "Deathmatch"),
                ("team-deathmatch", "Team deathmatch"),
                (CAPTURE, "Capture the flag"),
                ("range", "Range"),
            ],
        );
        self.bots = self.bots.min(most_bots.into());
        form.number(
            "Bots",
            &mut self.bots,
            Scale::new(0.0..=f32::from(most_bots.min(31)), 1.0, "")
                .typed_within(0.0..=most_bots.into()),
        );
        form.choice(
            "Their skill",
            &mut self.skill,
            &[(Skill::Easy, "Easy"), (Skill::Normal, "Normal"), (Skill::Hard, "Hard")],
        );
    }

    fn config(&self) -> Config {
        let mut config = Config::default();
        config.map = match self.source {
            Source::BuiltIn(name) => name.into(),
            Source::House => format!("gen:{}", self.house),
            // Windows copies a path in quotes.
            Source::File => self.path.trim().trim_matches(['"', '\'']).into(),
        };
        config.set_mode(Some(self.mode));
        (config.bots, config.bot_skill) = (self.bots as u8, self.skill);
        config
    }
}
