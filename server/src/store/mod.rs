//! What a server keeps on disk: replays, and in its data folder its identity and its bans. Each file of that
//! folder is replaced in one step, and one that is damaged is reported and left as it is.

mod archive;
mod bans;
mod replays;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use holdover_shared::files::{self, FileError};
use holdover_shared::quic::Identity;

pub(crate) use self::archive::{Archive, Job};
pub(crate) use self::bans::{Ban, MAX_NOTE_CHARS, Moment, Sanction, Sanctions};
pub(crate) use self::replays::Place;

/// No other server can open it while this lasts.
pub struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    /// Where the platform keeps a program's data. The game uses the same folder.
    pub fn usual_path() -> Option<PathBuf> {
        Some(directories::BaseDirs::new()?.data_local_dir().join("holdover"))
    }

    pub fn open(path: &Path) -> Result<Self, FileError> {
        let lock =
            std::fs::create_dir_all(path).and_then(|()| File::create(path.join("server.lock")));
        let lock = lock.map_err(|error| FileError::new(path, error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FileError::new(
                path,
                "another server is using this folder: give each its own --data-dir",
            ),
            TryLockError::Error(error) => FileError::new(path, error),
        })?;
        files::remove_abandoned_drafts(path);
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// It is made on first use.
    pub fn identity(&self) -> Result<Identity, FileError> {
        Identity::load_or_create(&self.path)
    }
}
