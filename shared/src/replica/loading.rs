//! A level that has been announced, while its map is being found or downloaded.

use std::sync::Arc;

use bytes::Bytes;

use crate::map::{MAX_BUNDLE_BYTES, Map};
use crate::protocol::{Level, Malformed, require};
use crate::sim::{Rules, WeaponSpec};
use crate::text::{self, MAX_LINE_CHARS};

pub(super) struct Loading {
    pub(super) level: Level,
    weapons: Vec<WeaponSpec>,
    /// What has arrived, once it has been asked for.
    download: Option<Vec<u8>>,
}

impl Loading {
    pub(super) fn new(level: Level) -> Result<Self, Malformed> {
        require(level.map_bytes as usize <= MAX_BUNDLE_BYTES, "the server's map is too large")?;
        let weapons = WeaponSpec::from_toml(&level.weapons).map_err(|error| {
            Malformed(text::clean(&format!("the server's weapons: {error}"), MAX_LINE_CHARS))
        })?;
        Ok(Self { level, weapons, download: None })
    }

    /// Returns whether the download starts now.
    pub(super) fn start_download(&mut self) -> bool {
        let fresh = self.download.is_none();
        self.download.get_or_insert_default();
        fresh
    }

    pub(super) fn add_chunk(&mut self, chunk: &[u8]) -> Result<(), Malformed> {
        let asked_for = self.progress().is_some_and(|(done, total)| done + chunk.len() <= total);
        require(asked_for, "more of the map than was asked for")?;
        self.download.get_or_insert_default().extend(chunk);
        Ok(())
    }

    pub(super) fn progress(&self) -> Option<(usize, usize)> {
        Some((self.download.as_ref()?.len(), self.level.map_bytes as usize))
    }

    pub(super) fn take_download(&mut self) -> Option<Bytes> {
        self.download.take_if(|bytes| bytes.len() == self.level.map_bytes as usize).map(Bytes::from)
    }

    pub(super) fn rules(&self, map: Arc<Map>) -> Arc<Rules> {
        Arc::new(Rules { rate: self.level.rate, map, weapons: self.weapons.clone() })
    }
}
