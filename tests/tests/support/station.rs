//! Starts a server as its host would, with a settings file and a data folder.

use std::path::Path;

use anyhow::Result;
use holdover_server::admin::Station;
use holdover_server::{Config, DataFolder};
use holdover_shared::protocol::Goodbye;
use holdover_tests::{Guest, Setup, Stage, Who};
use tempfile::TempDir;

pub(crate) fn configure(folder: &Path, settings: &str) {
    std::fs::write(folder.join("server.toml"), format!("bind = '127.0.0.1:0'\n{settings}"))
        .unwrap();
}

pub(crate) fn start(settings: &str) -> Result<(Stage, Station, TempDir)> {
    let folder = tempfile::tempdir()?;
    configure(folder.path(), settings);
    let file = folder.path().join("server.toml");
    let station =
        Station::start(DataFolder::open(folder.path())?, move || Ok(Config::load(&file)?))?;
    Ok((Stage::visiting(&station.server.address.into(), Setup::real(1))?, station, folder))
}

pub(crate) fn goodbye(stage: &mut Stage, who: Who) -> Result<Goodbye> {
    stage.until("the connection ends", |stage| stage[who].goodbye.is_some())?;
    Ok(stage[who].goodbye.clone().unwrap())
}

pub(crate) fn refusal(stage: &mut Stage, password: &str) -> Result<Goodbye> {
    let guest = Guest { password: password.into(), ..stage.guest("Caller") };
    let who = stage.admit(guest)?;
    goodbye(stage, who)
}
