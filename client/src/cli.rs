//! The command line.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand};
use holdover_server::{Config, DataFolder};
use holdover_shared::bot::Skill;
use holdover_shared::link::LinkFlags;
use holdover_shared::map::MODE_NAMES;
use holdover_shared::protocol::{Hello, Key};
use holdover_shared::quic::Invitation;
use holdover_shared::replica::Intent;

use crate::game;
use crate::session::{Connector, Deck, Plan, Screening, Session, Source};
use crate::settings::Store;
use crate::tools::{Benchmark, Screenshot};

const EXAMPLES: &str = "\
Examples:
  holdover                                     the title screen
  holdover --solo                              the range, alone
  holdover --solo --map arena --bots 7         deathmatch; with --spectate, to watch
  holdover --solo --rtt 150 --loss 5           the same on a bad link
  holdover --solo --map yard.glb --watch       a map, as you make it
  holdover --connect 192.0.2.7 --name Ada      someone's server
  holdover --replay final.replay               a recorded match
  holdover screenshot --view sun --out sun.png
  holdover screenshot --replay final.replay --time 95 --follow Ada --out kill.png
  holdover benchmark --size 1920x1080          what each effect costs";

/// A multiplayer first-person shooter.
#[derive(Parser)]
#[command(name = "holdover", version, propagate_version = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Play alone, on a server inside the game
    #[arg(long, conflicts_with_all = ["connect", "replay"])]
    solo: bool,
    /// Load the map and the weapons again whenever their files are saved
    #[arg(long, conflicts_with_all = ["connect", "replay"])]
    watch: bool,
    #[command(flatten)]
    place: Place,
    /// Where settings and known servers are kept [default: the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Override a key of settings.toml for this run, such as graphics.shadows=false
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten, next_help_heading = "A bad link, with --solo")]
    link: LinkFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Renders one picture, without a window
    #[command(after_help = EXAMPLES)]
    Screenshot(Screenshot),
    /// Times a frame with each graphics preset and each effect, without a window
    #[command(after_help = EXAMPLES)]
    Benchmark(Benchmark),
    /// Prints your id, by which a host makes you an admin or keeps you a place
    #[command(
        after_help = "To move it to another machine, copy player_key.toml into the data folder there.\n\nExample:\n  holdover id"
    )]
    Id,
    /// Prints completions for a shell
    #[command(after_help = "Example:\n  source <(holdover completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Place {
    #[arg(help = "Join a server: HOST, HOST:PORT, ::1, [::1]:PORT or an invitation")]
    #[arg(long, global = true, value_name = "ADDR", conflicts_with_all = ["map", "mode", "weapons", "bots", "bot_skill"])]
    connect: Option<Invitation>,
    /// Watch a recorded match
    #[arg(long, global = true, value_name = "F", conflicts_with_all = ["connect", "map", "mode", "weapons", "bots", "bot_skill", "spectate"])]
    replay: Option<PathBuf>,
    /// What the other players see
    #[arg(long, global = true)]
    name: Option<String>,
    /// The server's password
    #[arg(long, global = true, value_name = "P", value_parser = Hello::parse_password)]
    password: Option<String>,
    /// range, arena, harbour, foundry, gen:SEED, or a .glb, .gltf, .map or .toml file [default: range]
    #[arg(long, global = true)]
    map: Option<String>,
    /// The rules of the game [default: the map's own]
    #[arg(long, global = true, value_parser = clap::builder::PossibleValuesParser::new(MODE_NAMES))]
    mode: Option<String>,
    /// How many bots play too, up to 127
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u8).range(..128))]
    bots: Option<u8>,
    /// How well they play [default: normal]
    #[arg(long, global = true)]
    bot_skill: Option<Skill>,
    /// Watch, through a player's eyes, from behind them or flying freely
    #[arg(long, global = true)]
    spectate: bool,
    /// A weapons file in place of the built-in one
    #[arg(long, global = true, value_name = "FILE")]
    weapons: Option<PathBuf>,
}

impl Place {
    /// Whether anything is said about a game of one's own.
    fn describes_solo(&self) -> bool {
        let Self { map, mode, weapons, bots, bot_skill, spectate, .. } = self;
        map.is_some()
            || mode.is_some()
            || weapons.is_some()
            || bots.is_some()
            || bot_skill.is_some()
            || *spectate
    }

    fn config(&self) -> Config {
        let mut config = Config::default();
        config.map = self.map.clone().unwrap_or(config.map);
        config.set_mode(self.mode.as_deref());
        config.weapons = self.weapons.clone();
        (config.bots, config.bot_skill) =
            (self.bots.unwrap_or(0), self.bot_skill.unwrap_or_default());
        config.max_players = config.bots + 1;
        config
    }
}

pub(crate) fn run() -> Result<()> {
    let Cli { command, place, data_dir, set, link, watch, solo } = Cli::parse();

    if let Some(Command::Completions { shell }) = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "holdover", &mut script);
        return Ok(std::io::stdout().write_all(&script)?);
    }
    let folder =
        data_dir.or_else(DataFolder::usual_path).context("no home folder: give --data-dir")?;
    if let Some(Command::Id) = command {
        return Ok(writeln!(std::io::stdout(), "{}", Key::load_or_create(&folder)?.id())?);
    }
    let overrides = Vec::from_iter(
        set.into_iter()
            .chain(place.name.iter().map(|name| format!("name={}", toml::Value::from(&**name)))),
    );
    let (store, settings) = Store::open(&folder, &overrides)?;
    let password = place.password.clone().unwrap_or_default();
    let hello = Hello { spectate: place.spectate, ..Hello::new(&settings.name, &password) };
    let faults = link.faults();
    let alone = place.connect.is_none() && place.replay.is_none() && command.is_none();
    anyhow::ensure!(
        alone || faults.is_none(),
        "--link, --rtt, --jitter and --loss go with --solo only"
    );

    let windowless = |store: Store| {
        store.fault.map_or(Ok(()), Err)?;
        match &place.connect {
            Some(invitation) => {
                let key =
                    Key::load_or_create(&folder).map_err(|fault| eprintln!("warning: {fault}"));
                Session::online(invitation, &folder, &hello, key.ok().as_ref())
            }
            None => Session::staged(place.config(), &hello),
        }
    };
    match command {
        Some(Command::Screenshot(screenshot)) => {
            if let Some(path) = &place.replay {
                store.fault.map_or(Ok(()), Err)?;
                return screenshot.take_of(Screening::open(path)?, settings, &folder);
            }
            return screenshot.take(windowless(store)?, settings, &folder);
        }
        Some(Command::Benchmark(benchmark)) => {
            anyhow::ensure!(
                place.replay.is_none(),
                "benchmark plays a match, and takes no --replay"
            );
            return benchmark.run(windowless(store)?, settings, &folder);
        }
        Some(Command::Id | Command::Completions { .. }) | None => {}
    }
    if alone && (solo || watch || faults.is_some() || place.describes_solo()) {
        // Before the window opens, so that a mistake in a file is told on the terminal.
        let mut config = place.config();
        // Each save of a map would be another replay, and push out a real one.
        if !watch {
            settings.replays.apply(&folder, &mut config);
        }
        let mut session = Session::solo(config, faults, watch, &hello)?;
        let first = session.first_frame()?;
        let connector = Connector::playing(&folder, Source::Server(Box::new(session)));
        return game::play(connector, first, true, (store, settings));
    }
    if let Some(path) = &place.replay {
        let mut screening = Screening::open(path)?;
        let first =
            screening.frame(&mut Deck::new(screening.replay()), &Intent::default(), [0.0; 2]);
        let connector = Connector::playing(&folder, Source::Replay(Box::new(screening)));
        return game::play(connector, first, true, (store, settings));
    }
    let mut connector = Connector::new(&folder);
    connector.spectate = place.spectate;
    if let Some(invitation) = place.connect.clone() {
        connector.start(Plan::Join { invitation, password }, &settings);
    }
    let first = connector.backdrop(Duration::ZERO)?;
    game::play(connector, first, place.connect.is_some(), (store, settings))
}
