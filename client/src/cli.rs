//! The command line.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use holdover_server::Config;
use holdover_shared::bot::Skill;
use holdover_shared::files::Logbook;
use holdover_shared::link::LinkFlags;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::Hello;
use holdover_shared::quic::Address;

use crate::net::Session;
use crate::screenshot::{Benchmark, Screenshot};
use crate::settings::Settings;

const EXAMPLES: &str = "\
Examples:
  holdover --solo                              the range, alone
  holdover --solo --map arena --bots 7         deathmatch; with --spectate, to watch
  holdover --solo --rtt 150 --loss 5           the same on a bad link
  holdover --solo --map yard.glb --watch       a map, as you make it
  holdover --connect 192.0.2.7 --name Ada      someone's server
  holdover screenshot --view sun --out sun.png
  holdover benchmark --size 1920x1080          what each effect costs";

/// A multiplayer first-person shooter.
#[derive(Parser)]
#[command(name = "holdover", version, propagate_version = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Play alone, on a server inside the game [default]
    #[arg(long, conflicts_with = "connect")]
    solo: bool,
    /// Load the map and the weapons again whenever their files are saved
    #[arg(long, conflicts_with = "connect")]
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
}

#[derive(Args)]
struct Place {
    /// Join a server: HOST, HOST:PORT, ::1 or [::1]:PORT
    #[arg(long, global = true, value_name = "ADDR", conflicts_with_all = ["map", "mode", "weapons", "bots", "bot_skill"])]
    connect: Option<Address>,
    /// What the other players see
    #[arg(long, global = true)]
    name: Option<String>,
    /// The server's password
    #[arg(long, global = true, value_name = "P", value_parser = Hello::parse_password)]
    password: Option<String>,
    /// range, arena, gen:SEED, or a .glb, .gltf or .toml file [default: range]
    #[arg(long, global = true)]
    map: Option<String>,
    /// The rules of the game [default: the map's own]
    #[arg(long, global = true)]
    mode: Option<ModeName>,
    /// How many bots play too, up to 127
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u8).range(..128))]
    bots: Option<u8>,
    /// How well they play [default: normal]
    #[arg(long, global = true)]
    bot_skill: Option<Skill>,
    /// Watch, flying freely or behind a player
    #[arg(long, global = true)]
    spectate: bool,
    /// A weapons file in place of the built-in one
    #[arg(long, global = true, value_name = "FILE")]
    weapons: Option<PathBuf>,
}

pub(crate) fn run() -> Result<()> {
    let Cli { command, place, data_dir, set, link, watch, .. } = Cli::parse();
    let usual_folder = || Some(directories::BaseDirs::new()?.data_dir().join("holdover"));
    let folder = data_dir.or_else(usual_folder).context("no home folder: give --data-dir")?;
    let settings = Settings::load(&folder, &set)?;
    let name = place.name.unwrap_or_else(|| settings.name.clone());
    let hello = Hello::new(&name, &place.password.unwrap_or_default());
    let hello = Hello { spectate: place.spectate, ..hello };
    let mut config = Config::default();
    config.map = place.map.unwrap_or(config.map);
    (config.mode, config.bots) = (place.mode, place.bots.unwrap_or(0));
    (config.bot_skill, config.max_players) = (place.bot_skill.unwrap_or_default(), config.bots + 1);
    config.weapons = place.weapons;

    let link = link.faults();
    let solo = place.connect.is_none() && command.is_none();
    anyhow::ensure!(
        solo || link.is_none(),
        "--link, --rtt, --jitter and --loss go with --solo only"
    );
    let session = match (&place.connect, &command) {
        (Some(address), _) => Session::online(address, &folder, &hello)?,
        (None, None) => Session::solo(config, link, watch, &hello)?,
        (None, Some(_)) => Session::staged(config, &hello)?,
    };
    match command {
        Some(Command::Screenshot(screenshot)) => screenshot.take(session, settings),
        Some(Command::Benchmark(benchmark)) => benchmark.run(session, settings),
        None => crate::game::play(session, settings, Logbook::in_folder(&folder)),
    }
}
