//! `holdover-harness`: measures the netcode, and loads a running server.

mod load;
mod run;

use std::io::Write;
use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use holdover_shared::query::{self, Found};
use holdover_shared::quic::Address;
use holdover_tests::scenarios::{self, Outcome};
use holdover_tests::{report, stress};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  holdover-harness run                                  every scenario, over real QUIC
  holdover-harness run agreement --virtual-time --seconds 600 --report netcode.html
  holdover-harness run smoothness --link wifi
  holdover-harness load --connect localhost --players 15 --seconds 60 --aim";

/// Measures Holdover's netcode under lag, loss and cheating.
#[derive(Parser)]
#[command(name = "holdover-harness", version, propagate_version = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Lists the scenarios
    #[command(after_help = EXAMPLES)]
    List,
    /// Plays scenarios against a server of its own, on loopback
    #[command(after_help = EXAMPLES)]
    Run(run::Run),
    /// Fills a running server with players
    #[command(after_help = EXAMPLES)]
    Load(load::Load),
    /// Lists the servers on the local network, as the game's Join page does
    #[command(after_help = "Example:\n  holdover-harness find --json")]
    Find {
        /// Print one JSON object in place of the list
        #[arg(long)]
        json: bool,
    },
    /// Joins and leaves a server on this machine, again and again
    #[command(
        after_help = "Example:\n  holdover-harness churn --connect 127.0.0.1:27115 --joins 5000"
    )]
    Churn {
        /// 127.0.0.1, ::1 or localhost, with a port or without
        #[arg(long, value_name = "ADDR", value_parser = socket)]
        connect: SocketAddr,
        /// Up to 1000000
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        joins: u32,
    },
    /// Sends a server on this machine 20,000 junk packets and 200 handshakes a second
    #[command(
        after_help = "Example:\n  holdover-harness flood --connect 127.0.0.1:27115 --seconds 30"
    )]
    Flood {
        /// 127.0.0.1, ::1 or localhost, with a port or without
        #[arg(long, value_name = "ADDR", value_parser = socket)]
        connect: SocketAddr,
        #[arg(long, value_name = "S", value_parser = seconds)]
        seconds: f64,
    },
    /// Prints completions for a shell
    #[command(after_help = "Example:\n  source <(holdover-harness completions bash)")]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::List => list(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "holdover-harness", &mut script);
            done(&String::from_utf8_lossy(&script))
        }
        Command::Run(run) => run.execute(),
        Command::Load(load) => load.execute(),
        Command::Find { json } => find(json),
        Command::Churn { connect, joins } => {
            let bar = ProgressBar::new(joins.into());
            stress::churn(connect, joins, || bar.inc(1))
                .and_then(|()| done(&format!("{joins} joined and left")))
        }
        Command::Flood { connect, seconds } => stress::flood(connect, seconds, 20_000, 200)
            .and_then(|[junk, handshakes]| {
                done(&format!("sent {junk} junk packets and {handshakes} handshakes"))
            }),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn done(line: &str) -> anyhow::Result<ExitCode> {
    writeln!(std::io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}

fn list() -> anyhow::Result<ExitCode> {
    for scenario in scenarios::ALL {
        writeln!(std::io::stdout(), "{:<16} {}", scenario.name, scenario.about)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn find(json: bool) -> anyhow::Result<ExitCode> {
    let found = query::find_nearby()?;
    if json {
        let entry = |Found { address, info, round_trip, .. }: &Found| {
            let (address, ping_ms) = (address.to_string(), round_trip.as_secs_f64() * 1000.0);
            json!({ "address": address, "name": info.name, "map": info.map, "players": info.players, "ping_ms": ping_ms })
        };
        return done(&json!({ "servers": Vec::from_iter(found.iter().map(entry)) }).to_string());
    }
    let line = |Found { address, info, round_trip, .. }: &Found| {
        let (players, most, millis) = (info.players, info.max_players, round_trip.as_millis());
        format!("{address}  {} · {} · {players}/{most} · {millis} ms", info.name, info.map)
    };
    let lines = Vec::from_iter(found.iter().map(line));
    done(&if lines.is_empty() { "no server answered".into() } else { lines.join("\n") })
}

/// Prints the figures, and then any failures.
fn show(outcomes: &[Outcome], seed: u64, json: bool) -> anyhow::Result<ExitCode> {
    let text =
        if json { report::json(outcomes, seed).to_string() } else { report::table(outcomes) };
    writeln!(std::io::stdout(), "{text}")?;
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.failure.as_ref()).collect();
    failures.iter().for_each(|failure| eprintln!("{failure}"));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Shows on a terminal only. Its position is in milliseconds of play.
fn progress(label: &str) -> ProgressBar {
    let played = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", state.pos() / 1000);
    };
    let style = ProgressStyle::with_template("{spinner} {msg}: {played} s played");
    let style = style.expect("the template is sound").with_key("played", played);
    ProgressBar::no_length().with_style(style).with_message(label.to_owned())
}

/// It looks up no name.
fn socket(text: &str) -> anyhow::Result<SocketAddr> {
    let Address { host, port, .. } = text.parse()?;
    let ip = if host == "localhost" { "127.0.0.1" } else { &host };
    Ok(SocketAddr::new(ip.parse().context("give 127.0.0.1, ::1 or localhost")?, port))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    seconds.ok_or("give a number of seconds from 0.1 to 86400")
}

fn players() -> clap::builder::RangedU64ValueParser<usize> {
    clap::builder::RangedU64ValueParser::new().range(1..=128)
}
