//! Which games are recorded, and the kill-cam.

use std::path::{Path, PathBuf};

use holdover_server::Config;
use holdover_shared::document::within;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Replays {
    /// Solo games, and those that the player hosts.
    pub(crate) record: bool,
    #[serde(deserialize_with = "within::<_, _, 1, 10_000_000>")]
    pub(crate) limit_mb: u32,
    pub(crate) kill_cam: bool,
}

impl Default for Replays {
    fn default() -> Self {
        Self { record: true, limit_mb: Config::default().record_limit_mb, kill_cam: true }
    }
}

impl Replays {
    pub(crate) fn folder(data_folder: &Path) -> PathBuf {
        data_folder.join("replays")
    }

    /// To a server of the player's own.
    pub(crate) fn apply(&self, data_folder: &Path, config: &mut Config) {
        config.record = self.record.then(|| Self::folder(data_folder));
        config.record_limit_mb = self.limit_mb;
    }
}
