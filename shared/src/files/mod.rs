//! Reads and writes the files that people keep. Every error names its file.

mod built_in;
mod cache;
mod key;
mod level;
mod logbook;
mod replays;
mod shelf;
mod watch;

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use self::cache::Cache;
pub use self::level::{Loaded, Recipe};
pub use self::logbook::Logbook;
pub use self::replays::{read_replay, read_summary};
pub use self::shelf::Shelf;
pub use self::watch::{Watched, Watcher};
use crate::document::MAX_DOCUMENT_BYTES;

/// The most that a message shows of a path.
const MAX_PATH_CHARS: usize = 500;
/// A file is written under a name that starts so, and locked, until it is whole.
const DRAFT_PREFIX: &str = ".holdover-draft-";

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", shown(path))]
pub struct FileError {
    path: PathBuf,
    fault: String,
}

impl FileError {
    pub fn new(path: impl Into<PathBuf>, fault: impl Display) -> Self {
        Self { path: path.into(), fault: fault.to_string() }
    }

    /// For the players: on one line, and without the file's folder.
    pub fn in_brief(&self) -> String {
        let name = shown(self.path.file_name().unwrap_or_default().as_ref());
        format!("{name}: {}", self.fault.replace('\n', ": "))
    }
}

/// A path may come from a file, where the `\n` of `"maps\new.glb"` is a line break.
fn shown(path: &Path) -> String {
    let text = format!("{:.MAX_PATH_CHARS$}", path.to_string_lossy());
    match text.contains(char::is_control) {
        true => format!("{text:?} (in TOML, write a path with / and not with backslashes)"),
        false => text,
    }
}

/// `None` if there are more than `limit`.
fn read_bytes(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    // A pipe states no size, so the reading is bounded too.
    let fits = file.metadata()?.len() <= limit as u64;
    Ok((fits && file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit).then_some(bytes))
}

/// The text of a file of at most [`MAX_DOCUMENT_BYTES`].
pub fn read(path: &Path) -> Result<String, FileError> {
    read_up_to(path, MAX_DOCUMENT_BYTES)
}

fn read_up_to(path: &Path, limit: usize) -> Result<String, FileError> {
    let too_large = || FileError::new(path, format!("larger than the limit of {limit} bytes"));
    let bytes = read_bytes(path, limit).map_err(|error| FileError::new(path, error))?;
    let bytes = bytes.ok_or_else(too_large)?;
    String::from_utf8(bytes).map_err(|_| FileError::new(path, "not UTF-8 text: save it as UTF-8"))
}

/// Like [`read`], for a file that need not exist.
pub fn read_if_present(path: &Path) -> Result<Option<String>, FileError> {
    let present = path.try_exists().map_err(|error| FileError::new(path, error))?;
    present.then(|| read(path)).transpose()
}

/// Replaces a file in one step, so that a crash leaves the old one or the new one. Only its owner
/// can read it.
pub fn write(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), FileError> {
    let attempt = || -> io::Result<()> {
        // A link stays one, and what it points to is replaced.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        remove_abandoned_drafts(folder);
        let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder)?;
        // Not every file system has locks. Without them, no draft is taken for abandoned.
        let _ = draft.as_file().lock();
        draft.write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| FileError::new(path, error))
}

/// Clears away what a process left in `folder` that was killed while it was writing.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        // An empty one may be so new that it is not locked yet.
        let settled = |file: std::fs::Metadata| {
            file.len() > 0
                || file
                    .modified()
                    .is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_millis() > 100))
        };
        if is_draft
            && entry.metadata().is_ok_and(settled)
            && std::fs::File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_write_removes_a_draft_that_nobody_is_writing_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [".holdover-draft-dead", ".holdover-draft-live", ".tmpOthers"]
            .map(|name| folder.path().join(name));
        paths.iter().for_each(|path| std::fs::write(path, "half").unwrap());
        let live = std::fs::File::open(&paths[1]).unwrap();
        live.lock().unwrap();
        write(&folder.path().join("bans.toml"), "whole").unwrap();
        assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
    }

    #[test]
    fn a_path_whose_backslashes_became_escapes_is_shown_safely_and_explained() {
        let message = FileError::new("C:\new\u{1b}[2J.glb", "no such map").to_string();
        assert!(
            !message.contains(char::is_control) && message.contains("backslashes"),
            "{message}"
        );
    }
}
