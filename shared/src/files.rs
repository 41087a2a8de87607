//! Reads and writes the files that people keep. Every error names its file.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::document::MAX_DOCUMENT_BYTES;
use crate::map::Map;
use crate::protocol::Level;
use crate::sim::{Rules, WeaponSpec};
use crate::time::TickRate;

/// The maps inside the binaries, by name.
const BUILT_IN_MAPS: [(&str, &str); 1] = [("range", include_str!("../../assets/maps/range.toml"))];
const BUILT_IN_WEAPONS: &str = include_str!("../../assets/weapons.toml");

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
}

/// The text of a file of at most [`MAX_DOCUMENT_BYTES`].
pub fn read(path: &Path) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| FileError::new(path, error))?;
    if bytes.len() > MAX_DOCUMENT_BYTES {
        let fault = format!("larger than the limit of {MAX_DOCUMENT_BYTES} bytes");
        return Err(FileError::new(path, fault));
    }
    String::from_utf8(bytes).map_err(|_| FileError::new(path, "not UTF-8 text: save it as UTF-8"))
}

/// Like [`read`], for a file that need not exist.
pub fn read_if_present(path: &Path) -> Result<Option<String>, FileError> {
    let present = path.try_exists().map_err(|error| FileError::new(path, error))?;
    present.then(|| read(path)).transpose()
}

/// Replaces a file in one step, so that a crash leaves the old one or the new one. Only its owner
/// can read it.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), FileError> {
    let attempt = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| FileError::new(path, error))
}

/// The text of the map with this name, if there is one inside the binaries.
pub fn built_in_map(name: &str) -> Option<&'static str> {
    let found = BUILT_IN_MAPS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|&(_, text)| text)
}

/// The rules of a match, and the text that a client builds the same rules from. `map` is a
/// built-in name or a path.
pub fn load_level(
    map: &str,
    weapons: Option<&Path>,
    rate: TickRate,
) -> Result<(Level, Rules), FileError> {
    let map_text = match built_in_map(map) {
        Some(text) => text.to_owned(),
        None => read_if_present(Path::new(map))?.ok_or_else(|| {
            let names = BUILT_IN_MAPS.map(|(name, _)| name).join(", ");
            FileError::new(map, format!("no such map: give a .toml file or one of: {names}"))
        })?,
    };
    let weapons_text = weapons.map_or_else(|| Ok(BUILT_IN_WEAPONS.to_owned()), read)?;
    let rules = Rules {
        rate,
        map: Map::from_toml(&map_text).map_err(|error| FileError::new(map, error))?,
        weapon: WeaponSpec::from_toml(&weapons_text)
            .map_err(|error| FileError::new(weapons.unwrap_or(Path::new("weapons.toml")), error))?,
    };
    Ok((Level { rate, map: map_text, weapons: weapons_text }, rules))
}
