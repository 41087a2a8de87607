//! `player_key.toml`: the key that makes a player the same one on every visit.

use std::path::{Path, PathBuf};

use base64::prelude::*;
use serde::Deserialize;

use super::{FileError, read_if_present, write};
use crate::document;
use crate::protocol::Key;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyFile {
    #[serde(rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    secret: String,
}

impl Key {
    pub fn path(data_folder: &Path) -> PathBuf {
        data_folder.join("player_key.toml")
    }

    /// It is made on first use. A damaged one is never replaced.
    pub fn load_or_create(data_folder: &Path) -> Result<Self, FileError> {
        let path = Self::path(data_folder);
        let Some(text) = read_if_present(&path)? else {
            let key = Self(rand::random());
            let text = format!(
                "# Whoever has this file is the player {}. Show it to nobody.\n\
                 # Copy it into the data folder of another machine to be the same player there.\n\
                 version = 1\nsecret = \"{}\"\n",
                key.id(),
                BASE64_STANDARD.encode(key.0),
            );
            return write(&path, &text).map(|()| key);
        };
        let refuse = |fault: String| {
            FileError::new(
                &path,
                format!("{fault}: restore it, or delete it to start with a new id"),
            )
        };
        let file: KeyFile = document::parse(&text).map_err(|error| refuse(error.to_string()))?;
        let secret = BASE64_STANDARD.decode(file.secret.trim()).ok();
        let secret = secret.and_then(|bytes| bytes.try_into().ok());
        secret.map(Self).ok_or_else(|| refuse("its secret is damaged".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_lasts_moves_by_its_file_and_is_left_alone_when_damaged() {
        let [home, away] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let id =
            |folder: &tempfile::TempDir| Key::load_or_create(folder.path()).map(|key| key.id());
        let own = id(&home).unwrap();
        assert!(own == id(&home).unwrap() && own != id(&away).unwrap());
        let (text, path) =
            (std::fs::read_to_string(Key::path(home.path())).unwrap(), Key::path(away.path()));
        std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        assert_eq!(id(&away).unwrap(), own);
        let damaged = text.replace("=\"", "\"");
        std::fs::write(&path, &damaged).unwrap();
        assert!(id(&away).unwrap_err().to_string().contains("secret is damaged"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), damaged);
    }
}
