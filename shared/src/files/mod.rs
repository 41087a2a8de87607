//! Reads and writes the files that people keep. Every error names its file.

mod built_in;
mod level;
mod logbook;
mod shelf;
mod watch;

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use self::level::{Loaded, Recipe};
pub use self::logbook::Logbook;
pub use self::shelf::Shelf;
pub use self::watch::{Watched, Watcher};
use crate::document::MAX_DOCUMENT_BYTES;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct FileError {
    path: PathBuf,
    fault: String,
}

impl FileError {
    pub fn new(path: impl Into<PathBuf>, fault: impl Display) -> Self {
        Self { path: path.into(), fault: fault.to_string() }
    }

    /// For the players: without the file's folder, or the lines that quote from it.
    pub fn in_brief(&self) -> String {
        let quotes = |line: &&str| {
            line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
        };
        let lines: Vec<_> = self.fault.lines().filter(|line| !quotes(line)).collect();
        format!("{}: {}", self.path.file_name().unwrap_or_default().display(), lines.join(": "))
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
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| FileError::new(path, error))
}
