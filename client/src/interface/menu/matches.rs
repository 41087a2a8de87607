//! The pages that start a match of one's own: against bots alone, or as its host.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::{Context, Result};
use holdover_server::admin::Station;
use holdover_server::{Config, Server};
use holdover_shared::bot::Skill;
use holdover_shared::quic::{DEFAULT_PORT, Identity};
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
    is_private: bool,
    asks_router: bool,
}

impl Default for Draft {
    fn default() -> Self {
        let (source, mode, port) =
            (Source::BuiltIn("arena"), "deathmatch", DEFAULT_PORT.to_string());
        let (path, password, is_private, asks_router) = Default::default();
        let (house, bots, skill) = (7.0, 7.0, Skill::Normal);
        Self { source, house, path, mode, bots, skill, password, port, is_private, asks_router }
    }
}

impl Draft {
    pub(super) fn against_bots(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        let go = form.button("Play");
        form.help("Nobody else can join.");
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
        form.note("Hosting opens a UDP port, and one for server browsers.", PAPER);
        let go = form.button("Open the port and play");
        form.help("You are the admin: type /help in chat. Bots give their places up to people.");
        self.rows(form, PLACES - 1);
        form.field("Password", &mut self.password, PASSWORD_CHARS, false);
        form.help("Without one, anyone who can reach the port can join.");
        form.field("Port", &mut self.port, 5, false);
        form.toggle("Keep to this machine", &mut self.is_private);
        if !self.is_private {
            form.toggle("Ask the router for the port", &mut self.asks_router);
            form.help("So friends can join from anywhere. The invitation follows once the router has answered.");
        }
        let copies = !self.opens_port() && form.button("Copy the invitation");
        form.help("Friends paste it into Join. The pause menu has it too.");
        let outcome = match (go, copies) {
            (true, _) => {
                self.hosted(&desk.settings.name).map(|own| desk.play(Plan::Host(Box::new(own))))
            }
            (_, true) => {
                self.invitation(desk.connector.folder()).map(|own| desk.copied = Some(own))
            }
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|fault| *desk.fault = format!("{fault:#}"));
        desk.way_back(form);
        "Host"
    }

    fn opens_port(&self) -> bool {
        self.asks_router && !self.is_private
    }

    fn address(&self) -> Result<SocketAddr> {
        let port = self.port.trim().parse().ok().filter(|port| (1..u16::MAX).contains(port));
        let port = port.context("A port is a number from 1 to 65534.")?;
        Ok(if self.is_private {
            (Ipv4Addr::LOCALHOST, port).into()
        } else {
            Server::everywhere(port)
        })
    }

    fn invitation(&self, folder: &Path) -> Result<String> {
        let fingerprint = Identity::load_or_create(folder)?.fingerprint();
        let invitation = Station::invitation_to(self.address()?, None, &fingerprint);
        Ok(invitation.context("This machine is on no network.")?.to_string())
    }

    fn hosted(&self, host: &str) -> Result<Config> {
        let mut config = self.config();
        (config.max_players, config.password) = (PLACES, self.password.clone());
        (config.name, config.bind) = (format!("{host}'s game"), Some(self.address()?));
        config.open_port = self.opens_port();
        (config.votes.kick, config.votes.restart, config.votes.map) = (true, true, true);
        if !["range", CAPTURE].contains(&self.mode) {
            let house = format!("gen:{}", rand::random_range(1..1000));
            let other = if config.map == "arena" { house } else { "arena".into() };
            config.rotation = vec![config.map.clone(), other];
        }
        Ok(config)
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
