//! A stage on a flat yard, to which a test adds its own features.

use anyhow::Result;
use holdover_server::Config;
use holdover_shared::link::Faults;
use holdover_tests::{Setup, Stage};

const YARD: &str = "version = 1\nmaterials.m.color = '#808080'\n\
    spawn = [{ at = [-15, 0, 15] }, { at = [15, 0, 15] }]\n\
    box = [{ at = [0, -1, 0], size = [40, 1, 40], material = 'm' }]\n";

/// On the lossy link, and in the map's own mode.
pub(crate) fn stage(seed: u64, more: &str, change: impl FnOnce(&mut Config)) -> Result<Stage> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("yard.toml");
    std::fs::write(&path, [YARD, more].concat())?;
    let mut setup = Setup { link: Faults::LOSSY, ..Setup::simulated(seed) };
    (setup.server.map, setup.server.mode) = (path.display().to_string(), None);
    setup.server.deathmatch.warm_up_seconds = 0.0;
    change(&mut setup.server);
    Stage::new(setup)
}
