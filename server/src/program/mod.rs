//! The dedicated server's command line, for `holdover-server` and for anyone's server with more modes.

mod check;
mod check_replay;
mod serve;

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use holdover_shared::bot::Skill;
use holdover_shared::protocol::Hello;
use holdover_shared::time::TickRate;

use crate::config::{Config, DEFAULT_CONFIG, Modes};
use crate::modes;

const EXAMPLES: &str = "\
Examples:
  holdover-server                                the range, on UDP port 27115
  holdover-server --password sesame --open-port  for friends elsewhere
  holdover-server --map arena --bots 5           deathmatch
  holdover-server --map yard.glb --record replays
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
    /// Where the server keeps its certificate and its bans [default: the platform's data folder]
    #[arg(long, env = "HOLDOVER_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Load the map and the weapons again whenever their files are saved
    #[arg(long)]
    watch: bool,
    /// Report to the Agones sidecar, at AGONES_SDK_HTTP_PORT
    #[arg(long, env = "HOLDOVER_AGONES")]
    agones: bool,
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", default_value_t = 9358, hide = true)]
    agones_port: u16,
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
        overrides: Box<Overrides>,
    },
    /// Checks a map, and names whatever is wrong in it
    #[command(
        after_help = "Examples:\n  holdover-server check-map yard.glb --plan yard.png\n  holdover-server check-map gen:7 --json"
    )]
    CheckMap {
        /// range, arena, harbour, foundry, gen:SEED, or a .glb, .gltf, .map or .toml file
        map: String,
        /// Prints its figures and warnings as one object
        #[arg(long)]
        json: bool,
        /// Draws it from above, with its spawns, things and faults
        #[arg(long, value_name = "F.png")]
        plan: Option<PathBuf>,
    },
    /// Prints a replay's result, figures and kills, and judges its shots again
    #[command(after_help = "Example:\n  holdover-server check-replay final.replay --json")]
    CheckReplay {
        file: PathBuf,
        /// Prints its figures as one object
        #[arg(long)]
        json: bool,
    },
    /// Prints completions for a shell
    #[command(after_help = "Example:\n  source <(holdover-server completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone)]
struct Overrides {
    /// The UDP address to listen on [default: port 27115 of every address]
    #[arg(long, env = "HOLDOVER_BIND", value_name = "ADDR", value_parser = Config::parse_bind)]
    bind: Option<SocketAddr>,
    /// range, arena, harbour, foundry, gen:SEED, or a .glb, .gltf, .map or .toml file [default: range]
    #[arg(long, env = "HOLDOVER_MAP")]
    map: Option<String>,
    /// The rules of the game [default: the map's own]
    #[arg(long, env = "HOLDOVER_MODE")]
    mode: Option<String>,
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
    /// A folder that gets a replay of each match
    #[arg(long, env = "HOLDOVER_RECORD", value_name = "DIR")]
    record: Option<PathBuf>,
    /// Ask the router to forward the ports, by UPnP, NAT-PMP or PCP
    #[arg(long, env = "HOLDOVER_OPEN_PORT")]
    open_port: bool,
    /// The UDP address for A2S queries [default: the game's, with the next port]
    #[arg(long, env = "HOLDOVER_QUERY_BIND", value_name = "ADDR", value_parser = Config::parse_side_bind)]
    query_bind: Option<SocketAddr>,
    /// The TCP address for RCON, which needs HOLDOVER_RCON_PASSWORD [default: the game's port on 127.0.0.1]
    #[arg(long, env = "HOLDOVER_RCON_BIND", value_name = "ADDR", value_parser = Config::parse_side_bind)]
    rcon_bind: Option<SocketAddr>,
    /// The TCP address for Prometheus metrics [default: off]
    #[arg(long, env = "HOLDOVER_METRICS_BIND", value_name = "ADDR", value_parser = Config::parse_side_bind)]
    metrics_bind: Option<SocketAddr>,
    #[arg(skip)]
    modes: Modes,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Overrides {
    fn over(self, mut config: Config) -> anyhow::Result<Config> {
        config.bind = self.bind.or(config.bind);
        config.map = self.map.unwrap_or(config.map);
        config.modes = self.modes;
        self.mode.iter().for_each(|name| config.set_mode(Some(name)));
        config.bots = self.bots.unwrap_or(config.bots);
        config.bot_skill = self.bot_skill.unwrap_or(config.bot_skill);
        config.tick_rate = self.tick_rate.unwrap_or(config.tick_rate);
        config.max_players = self.max_players.unwrap_or(config.max_players);
        config.name = self.name.unwrap_or(config.name);
        config.password = self.password.unwrap_or(config.password);
        config.weapons = self.weapons.or(config.weapons);
        config.record = self.record.or(config.record);
        config.open_port |= self.open_port;
        config.query_bind = self.query_bind.or(config.query_bind);
        config.rcon_bind = self.rcon_bind.or(config.rcon_bind);
        config.metrics_bind = self.metrics_bind.or(config.metrics_bind);
        // It has no flag, which everyone on the machine could read.
        if let Some(password) = std::env::var_os("HOLDOVER_RCON_PASSWORD") {
            let password =
                Hello::parse_password(&password.to_string_lossy()).map_err(anyhow::Error::msg);
            config.rcon_password = password.context("HOLDOVER_RCON_PASSWORD")?;
        }
        Ok(config)
    }
}

/// The whole of `holdover-server`, with `modes` besides the built-in ones. Return it from `main`.
pub fn run(modes: Modes) -> ExitCode {
    let known =
        |mode: clap::Arg| mode.value_parser(PossibleValuesParser::new(modes::names(&modes)));
    let mut command = Cli::command()
        .mut_arg("mode", known)
        .mut_subcommand("check-config", |check| check.mut_arg("mode", known));
    let mut cli =
        Cli::from_arg_matches(&command.get_matches_mut()).unwrap_or_else(|error| error.exit());
    cli.overrides.modes = modes.clone();
    let outcome = match cli.command.take() {
        Some(Command::DefaultConfig) => print(DEFAULT_CONFIG.trim_end()),
        Some(Command::CheckConfig { file, json, overrides }) => {
            check::config(&file, json, Overrides { modes, ..*overrides })
        }
        Some(Command::CheckMap { map, json, plan }) => check::map(map, json, plan.as_deref()),
        Some(Command::CheckReplay { file, json }) => check_replay::run(&file, json),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            let name = command.get_bin_name().unwrap_or("holdover-server").to_owned();
            clap_complete::generate(shell, &mut command, name, &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        None => serve::serve(cli),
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
    match writeln!(std::io::stdout(), "{text}") {
        // As under `head`, which has read enough.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
