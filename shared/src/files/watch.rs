//! Notices that a level's files have been saved, and loads them again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{FileError, Loaded, Recipe};

/// Files, each with its time and size if it was there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watched(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl Watched {
    pub(super) fn note(&mut self, path: &Path) {
        let stamp = path.metadata().and_then(|file| Ok((file.modified()?, file.len())));
        self.0.insert(path.to_owned(), stamp.ok());
    }

    fn again(&self) -> Self {
        let mut now = Self::default();
        self.0.keys().for_each(|path| now.note(path));
        now
    }
}

pub struct Watcher {
    recipe: Recipe,
    /// The files as they were at the last attempt to load them, and at the last poll.
    tried: Watched,
    polled: Watched,
}

impl Watcher {
    pub fn new(recipe: Recipe, loaded: Watched) -> Self {
        Self { recipe, polled: loaded.clone(), tried: loaded }
    }

    /// Loads the level if its files have changed and then stayed as they are since the last poll,
    /// so that a file is not read in the middle of being saved.
    pub fn poll(&mut self) -> Option<Result<Loaded, FileError>> {
        let before = std::mem::replace(&mut self.polled, self.tried.again());
        (self.polled != self.tried && self.polled == before).then(|| {
            self.tried = Watched::default();
            self.recipe.load_noting(&mut self.tried)
        })
    }
}
