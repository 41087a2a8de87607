//! Where replays are kept: what a new one is called, and which old ones make room for it.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use holdover_shared::replay::MAGIC;

/// How the name of each that we wrote starts, with a zero for any digit.
const DATE_PATTERN: &str = "0000-00-00_00-00-00_";
/// The most of a map's name that goes into a file's.
const MAX_MAP_CHARS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// Each match is a new file in it. With the most that ours may take together, in bytes.
    Folder(PathBuf, u64),
    /// Each match is this file, and the one before moves to a numbered name beside it.
    File(PathBuf),
}

impl Place {
    /// Of a replay that begins `now`. Two in the same second differ by chance.
    pub(crate) fn path(&self, now: SystemTime, map: &str) -> PathBuf {
        let folder = match self {
            Self::Folder(folder, _) => folder,
            Self::File(path) => return path.clone(),
        };
        let date = humantime::format_rfc3339_seconds(now).to_string();
        let date = date.replace(['T', 'Z'], "_").replace(':', "-");
        let words =
            map.split(|letter: char| !letter.is_alphanumeric()).filter(|own| !own.is_empty());
        let map = Vec::from_iter(words).join("-").to_lowercase();
        folder.join(format!("{date}{map:.MAX_MAP_CHARS$}_{:04x}.replay", rand::random::<u16>()))
    }

    /// It is locked, so that another server with the same folder leaves it alone.
    pub(super) fn create(&self, path: &Path) -> io::Result<File> {
        let Self::Folder(folder, _) = self else { return File::create(path) };
        std::fs::create_dir_all(folder)?;
        let file = File::create_new(path)?;
        // Not every file system has locks, and on Windows one would keep the game from reading it.
        let _ = cfg!(unix).then(|| file.try_lock_shared());
        Ok(file)
    }

    /// Removes our oldest replays until the rest fit. The one that is being written stays, whatever its size.
    pub(super) fn prune(&self, current: &Path) -> io::Result<()> {
        let Self::Folder(folder, max_bytes) = self else { return Ok(()) };
        let entries = folder.read_dir()?.flatten().filter(|entry| has_our_name(&entry.path()));
        let files = entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)));
        let mut files = Vec::from_iter(files.filter(|(_, about)| about.is_file()));
        files.sort_by_key(|(path, about)| Reverse((about.modified().ok(), path.clone())));
        let mut total = 0;
        for (path, about) in files {
            total += about.len();
            if total > *max_bytes && path != current && is_finished_replay(&path) {
                match std::fs::remove_file(path) {
                    // Another server with the same folder was quicker.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }
}

/// One that has been renamed is someone's to keep.
fn has_our_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let shape = name.replace(|letter: char| letter.is_ascii_digit(), "0");
    let mark = name.strip_suffix(".replay").and_then(|stem| stem.rsplit_once('_'));
    shape.starts_with(DATE_PATTERN)
        && mark.is_some_and(|(_, mark)| mark.len() == 4 && u16::from_str_radix(mark, 16).is_ok())
}

fn is_finished_replay(path: &Path) -> bool {
    let (Ok(mut file), mut start) = (File::open(path), [0; MAGIC.len()]) else { return false };
    let is_in_use = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    !is_in_use && file.read_exact(&mut start).is_ok() && start == *MAGIC
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_full_folder_loses_our_oldest_replays_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let place = Place::Folder(folder.path().into(), 250);
        let day = |day: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400);
        let ours = |number| place.path(day(number), "../The Yard?");
        let renamed = ours(0).with_extension("best.replay");
        let paths = [
            renamed,
            folder.path().join("final.replay"),
            ours(1),
            ours(2),
            ours(3),
            ours(4),
            ours(5),
        ];
        let files = Vec::from_iter((0..).zip(&paths).map(|(number, path)| {
            let file = place.create(path).unwrap();
            let start: &[u8] = if number == 2 { b"someone's notes" } else { MAGIC };
            std::fs::write(path, [start, &[0; 84]].concat()).unwrap();
            file.set_modified(day(number)).unwrap();
            // Another server is still writing this one.
            (number == 3 && cfg!(unix)).then_some(file)
        }));
        place.prune(&paths[6]).unwrap();
        let left = paths.each_ref().map(|path| path.exists());
        assert_eq!(left, [true, true, true, files[3].is_some(), false, true, true]);
        assert!(paths[6].to_string_lossy().contains("1970-01-06_00-00-00_the-yard_"));
    }
}
