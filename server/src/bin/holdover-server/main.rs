//! `holdover-server`: the dedicated server's command line.

mod check;

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Parser, Subcommand, ValueEnum};
use holdover_server::{Config, DEFAULT_CONFIG, Host, Server};
use holdover_shared::bot::Skill;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::Hello;
use holdover_shared::quic::Identity;
use holdover_shared::time::TickRate;

const EXAMPLES: &str = "\
Examples:
  holdover-server                                the range, on UDP port 27115
  holdover-server --password sesame --max-players 8
  holdover-server --map arena --bots 5           deathmatch
  holdover-server --map yard.glb
  holdover-server default-config > server.toml
  holdover-server --config server.toml";

/// Hosts a game of Holdover.
#[derive(Parser)]
#[command(version, propagate_version = true, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A settings file, as `default-config` prints it
    #[arg(long, env = "HOLDOVER_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the server keeps its certificate [default: the platform's data folder]
    #[arg(long, env = "HOLDOVER_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Load the map and the weapons again whenever their files are saved
    #[arg(long)]
    watch: bool,
    /// How log lines are written to standard error
    #[arg(long, env = "HOLDOVER_LOG_FORMAT", value_enum, default_value = "text")]
    log_format: LogFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Prints the default settings, with comments
    #[command(after_help = "Example:\n  holdover-server default-config > server.toml")]
    DefaultConfig,
    /// Checks a settings file, and the map and weapons that it names
    #[command(after_help = "Example:\n  holdover-server check-config server.toml --json")]
    CheckConfig {
        file: PathBuf,
        /// Prints the effective settings
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Checks a map, and names whatever is wrong in it
    #[command(
        after_help = "Examples:\n  holdover-server check-map yard.glb\n  holdover-server check-map gen:7 --json"
    )]
    CheckMap {
        /// range, arena, gen:SEED, or a .glb, .gltf or .toml file
        map: String,
        /// Prints its figures and warnings as one object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
struct Overrides {
    /// The UDP address to listen on [default: port 27115 of every address]
    #[arg(long, env = "HOLDOVER_BIND", value_name = "ADDR", value_parser = Config::parse_bind)]
    bind: Option<SocketAddr>,
    /// range, arena, gen:SEED, or a .glb, .gltf or .toml file [default: range]
    #[arg(long, env = "HOLDOVER_MAP")]
    map: Option<String>,
    /// The rules of the game [default: the map's own]
    #[arg(long, env = "HOLDOVER_MODE")]
    mode: Option<ModeName>,
    /// Ticks a second, 20 to 256 [default: 128]
    #[arg(long, env = "HOLDOVER_TICK_RATE", value_name = "HZ")]
    tick_rate: Option<TickRate>,
    /// 1 to 128 [default: 16]
    #[arg(long, env = "HOLDOVER_MAX_PLAYERS", value_name = "N", value_parser = clap::value_parser!(u8).range(1..=128))]
    max_players: Option<u8>,
    /// 0 to 128. They give up their places to people [default: 0]
    #[arg(long, env = "HOLDOVER_BOTS", value_name = "N", value_parser = clap::value_parser!(u8).range(..=128))]
    bots: Option<u8>,
    /// How well they play [default: normal]
    #[arg(long, env = "HOLDOVER_BOT_SKILL")]
    bot_skill: Option<Skill>,
    /// The name that players see
    #[arg(long, env = "HOLDOVER_NAME")]
    name: Option<String>,
    /// What players need to join
    #[arg(long, env = "HOLDOVER_PASSWORD", hide_env_values = true, value_parser = Hello::parse_password)]
    password: Option<String>,
    /// A weapons file in place of the built-in one
    #[arg(long, env = "HOLDOVER_WEAPONS", value_name = "FILE")]
    weapons: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Overrides {
    fn over(self, mut config: Config) -> Config {
        config.bind = self.bind.or(config.bind);
        config.map = self.map.unwrap_or(config.map);
        config.mode = self.mode.or(config.mode);
        config.bots = self.bots.unwrap_or(config.bots);
        config.bot_skill = self.bot_skill.unwrap_or(config.bot_skill);
        config.tick_rate = self.tick_rate.unwrap_or(config.tick_rate);
        config.max_players = self.max_players.unwrap_or(config.max_players);
        config.name = self.name.unwrap_or(config.name);
        config.password = self.password.unwrap_or(config.password);
        config.weapons = self.weapons.or(config.weapons);
        config
    }
}

fn main() -> ExitCode {
    let mut cli = Cli::parse();
    let outcome = match cli.command.take() {
        Some(Command::DefaultConfig) => print(DEFAULT_CONFIG.trim_end()),
        Some(Command::CheckConfig { file, json, overrides }) => {
            check::config(&file, json, overrides)
        }
        Some(Command::CheckMap { map, json }) => check::map(map, json),
        None => serve(cli),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn print(text: &str) -> anyhow::Result<()> {
    writeln!(std::io::stdout(), "{text}").context("cannot write to standard output")
}

fn serve(cli: Cli) -> anyhow::Result<()> {
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
    match cli.log_format {
        LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    let file = cli.config.as_deref().map(Config::load).transpose()?;
    let config = cli.overrides.over(file.unwrap_or_default());
    let usual_folder = || Some(directories::BaseDirs::new()?.data_dir().join("holdover"));
    let folder = cli.data_dir.or_else(usual_folder).context("no home folder: give --data-dir")?;
    let (bind, host) = (config.bind, Host::new(config, rand::random())?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let stop = runtime.block_on(async { stop_signal() })?;
    let server = Server::start(host, bind, &Identity::load_or_create(&folder)?)?;
    if cli.watch {
        server.watch()?;
    }
    print(&format!("listening on {}\nfingerprint {}", server.address, server.fingerprint))?;
    runtime.block_on(async {
        tokio::select! {
            () = stop => Ok(()),
            () = server.crashed() => anyhow::bail!("the server crashed"),
        }
    })
}

/// The handlers are in place on return, so that a signal at any later moment is a clean stop.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
