//! Runs the server until a signal or the console stops it.

use std::io::{IsTerminal, stderr, stdin, stdout};

use anyhow::{Context, Result, anyhow, ensure};
use holdover_shared::files::FileError;

use super::{Cli, LogFormat, print};
use crate::admin::{Agones, JsonLines, Logs, Outside, Station};
use crate::config::Config;
use crate::store::DataFolder;

pub(super) fn serve(cli: Cli) -> Result<()> {
    let logs = Logs::start(stderr())?;
    let writer = logs.clone();
    let lines = tracing_subscriber::fmt().with_writer(move || writer.clone()).with_target(false);
    match cli.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).init(),
        LogFormat::Json => lines.event_format(JsonLines).init(),
    }
    let outcome = run(cli);
    logs.finish();
    outcome
}

fn run(Cli { config, data_dir, overrides, watch, agones, agones_port, .. }: Cli) -> Result<()> {
    let settings = move || {
        let mut config = overrides
            .clone()
            .over(config.as_deref().map(Config::load).transpose()?.unwrap_or_default())?;
        config.is_dedicated = true;
        let closed = config.rcon_bind.is_some() && config.rcon_password.is_empty();
        ensure!(
            !closed,
            "RCON has an address but no password: set HOLDOVER_RCON_PASSWORD, or rcon_password in the file"
        );
        if let Some(folder) = &config.record {
            let usable = std::fs::create_dir_all(folder);
            usable.map_err(|error| FileError::new(folder, error)).context("cannot record")?;
        }
        Ok(config)
    };

    let folder =
        data_dir.or_else(DataFolder::usual_path).context("no home folder: give --data-dir")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let stop = runtime.block_on(async { stop_signal() })?;

    let station = Station::start(DataFolder::open(&folder)?, settings)?;
    if watch {
        station.server.watch()?;
    }
    // A script may close the pipe as soon as it has read the address.
    let _ = print(&greeting(&station));
    let (console, agones) =
        (station.console.clone(), agones.then_some(Agones { port: agones_port }));
    std::thread::Builder::new()
        .name("console".into())
        .spawn(move || console.attend(stdin().lock(), stdout()))?;
    station.report_health(agones)?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            () = stop => Ok(()),
            () = station.quit() => Ok(()),
            () = station.follow_router(|outside| _ = print(&news_of_the_router(&station, outside))) => Ok(()),
            () = station.server.crashed() => Err(anyhow!("the server crashed")),
        }
    });
    // Side by side, since each may take a second.
    std::thread::scope(|scope| {
        scope.spawn(|| agones.map(Agones::shut_down));
        drop(station);
    });
    outcome
}

fn news_of_the_router(station: &Station, outside: Outside) -> String {
    match outside {
        Outside::Open(address) => format!("friends anywhere join {address}{}", invitation(station)),
        Outside::Closed(reason) => format!("no public address: {reason}"),
        Outside::Unasked | Outside::Asking => "no public address yet".into(),
    }
}

/// As a further line.
fn invitation(station: &Station) -> String {
    station.invitation().map_or(String::new(), |own| format!("\nthe invitation is {own}"))
}

fn greeting(station @ Station { server, query, rcon, metrics, .. }: &Station) -> String {
    let mut lines = vec![
        format!("listening on {}", server.address),
        format!("fingerprint {}", server.fingerprint),
    ];
    for (service, address) in [("queries", query), ("rcon", rcon), ("metrics", metrics)] {
        lines.extend(address.map(|address| format!("{service} on {address}")));
    }
    if server.address.ip().is_loopback() {
        lines.push("only this machine can join".into());
        return lines.join("\n");
    }
    let addresses = server.addresses();
    for (address, public) in &addresses {
        lines.push(format!(
            "friends {} join {address}",
            if *public { "anywhere" } else { "on your network" }
        ));
    }
    let queries =
        query.map_or(String::new(), |query| format!(", and {} for queries,", query.port()));
    let behind_router =
        !addresses.iter().any(|(address, public)| *public && !address.host.contains(':'));
    let router = match (station.outside(), behind_router) {
        (Outside::Unasked, true) => {
            "; for friends elsewhere, forward the same on your router, or give --open-port"
        }
        (Outside::Unasked, false) => "",
        _ => "; the router is being asked to forward the same",
    };
    lines
        .push(format!("open UDP port {}{queries} in your firewall{router}", server.address.port()));
    lines.join("\n") + &invitation(station)
}

/// The handlers are in place on return, so that a signal at any later moment is a clean stop.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = (!ignores_hangups()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// As a program does that `nohup` has started, and a handler would undo that. Only Linux tells. Elsewhere
/// the sign is that `nohup` takes the terminal away.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.map_or(!stderr().is_terminal(), |mask| mask & 1 != 0)
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
