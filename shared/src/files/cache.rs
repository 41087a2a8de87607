//! Files that can be fetched or made again, kept in a folder to save the wait.

use std::cmp::Reverse;
use std::fmt::Display;
use std::path::PathBuf;

use super::{read_bytes, write};

/// Any failure is a miss: the game is as good without it, and only slower.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    ending: &'static str,
    max_bytes: u64,
}

impl Cache {
    /// The files of `folder` with that ending are cut back to `max_bytes`, oldest first.
    pub fn new(folder: PathBuf, ending: &'static str, max_bytes: u64) -> Self {
        Self { folder, ending, max_bytes }
    }

    /// The bytes may have been damaged since, so check them.
    pub fn get(&self, name: impl Display, max_bytes: usize) -> Option<Vec<u8>> {
        read_bytes(&self.path(name), max_bytes).ok()?
    }

    pub fn put(&self, name: impl Display, bytes: &[u8]) {
        if write(&self.path(name), bytes).is_ok() {
            let _ = self.prune();
        }
    }

    fn path(&self, name: impl Display) -> PathBuf {
        self.folder.join(format!("{name}.{}", self.ending))
    }

    fn prune(&self) -> std::io::Result<()> {
        let (mut files, mut room) = (Vec::new(), self.max_bytes);
        for entry in self.folder.read_dir()? {
            let (path, file) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
            if path.extension().is_some_and(|ending| ending == self.ending) {
                files.push((Reverse(file.modified()?), file.len(), path));
            }
        }
        files.sort();
        for (_, size, path) in files {
            match room.checked_sub(size) {
                Some(left) => room = left,
                None => std::fs::remove_file(path)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_full_cache_loses_its_oldest_bundles_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["notes.txt", "old.bundle", "middle.bundle", "new.bundle"];
        for (day, name) in (1..).zip(names) {
            let file = std::fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
        }
        Cache::new(folder.path().into(), "bundle", 250).prune().unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
    }
}
