//! Finds the map that a replica needs: in memory, among the built-in ones, in the cache, or else
//! by download. Whatever its source, a map is used only if its bytes have the hash that was named.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use bytes::Bytes;

use super::{built_in, read_bytes, write};
use crate::map::{Bundle, Edition, MAX_BUNDLE_BYTES, Map, MapId};
use crate::protocol::{Malformed, require};
use crate::replica::Replica;
use crate::text::{self, MAX_LINE_CHARS};

/// The cache is cut back to this, oldest download first.
const MAX_CACHE_BYTES: u64 = 2 << 30;
const ENDING: &str = "bundle";

/// A bundle, and how the server reads it.
type Wanted = (MapId, Edition);
type Build = JoinHandle<Result<Arc<Map>, Malformed>>;

/// The default one keeps nothing on disk.
#[derive(Default)]
pub struct Shelf {
    cache: Option<PathBuf>,
    last: Option<(Wanted, Arc<Map>)>,
    /// It does not wait for a build.
    patient: bool,
    building: Option<(Wanted, Build)>,
}

impl Shelf {
    /// One that caches downloads inside a data folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self { cache: Some(folder.join("maps")), ..Self::default() }
    }

    /// One that starts with a map that this process has already built.
    pub fn holding(id: MapId, map: Arc<Map>) -> Self {
        Self { last: Some(((id, Edition::NEWEST), map)), ..Self::default() }
    }

    /// From now on [`Shelf::serve`] does not wait for a map to be built.
    pub fn build_in_background(&mut self) {
        self.patient = true;
    }

    /// Call it each frame. It takes as long as building the map does, when that is due.
    pub fn serve(&mut self, replica: &mut Replica) -> Result<(), Malformed> {
        let Some(wanted @ (id, _)) = replica.wanted_map() else { return Ok(()) };
        if self.building.is_none() && self.last.as_ref().is_none_or(|(last, _)| *last != wanted) {
            if let Some(bytes) = replica.take_download() {
                self.start_building(wanted, bytes, self.path(id));
            } else if replica.download_progress().is_none() {
                match self.find(id) {
                    Some(bundle) => self.start_building(wanted, bundle.bytes, None),
                    None => replica.download(),
                }
            }
        }
        if let Some((built, thread)) =
            self.building.take_if(|(_, thread)| !self.patient || thread.is_finished())
        {
            self.last = Some((built, thread.join().expect("building a map panicked")?));
        }
        if let Some((_, map)) = self.last.as_ref().filter(|(last, _)| *last == wanted) {
            replica.provide(map.clone());
        }
        Ok(())
    }

    /// A map that builds is then kept at `keep`.
    fn start_building(&mut self, (id, edition): Wanted, bytes: Bytes, keep: Option<PathBuf>) {
        let build = move || {
            let bundle = Bundle::from(bytes);
            require(bundle.id == id, "the map that arrived is not the one that was named")?;
            let refuse = |error| {
                Malformed(text::clean(&format!("the server's map: {error}"), MAX_LINE_CHARS))
            };
            let map = bundle.build_by(edition).map_err(refuse)?;
            // Without the cache the game is as good, and only the next join is slower.
            let _ = keep.and_then(|path| store(&path, &bundle));
            Ok(Arc::new(map))
        };
        self.building = Some(((id, edition), std::thread::spawn(build)));
    }

    fn path(&self, id: MapId) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join(format!("{id}.{ENDING}")))
    }

    fn find(&self, id: MapId) -> Option<Bundle> {
        let cached =
            || Some(Bytes::from(read_bytes(&self.path(id)?, MAX_BUNDLE_BYTES).ok()??).into());
        let built_in = built_in::NAMES.into_iter().filter_map(built_in::map);
        built_in.chain(std::iter::once_with(cached).flatten()).find(|bundle| bundle.id == id)
    }
}

fn store(path: &Path, bundle: &Bundle) -> Option<()> {
    write(path, &bundle.bytes).ok()?;
    prune(path.parent()?, MAX_CACHE_BYTES).ok()
}

fn prune(folder: &Path, mut room: u64) -> std::io::Result<()> {
    let mut bundles = Vec::new();
    for entry in folder.read_dir()? {
        let (path, file) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        if path.extension().is_some_and(|ending| ending == ENDING) {
            bundles.push((Reverse(file.modified()?), file.len(), path));
        }
    }
    bundles.sort();
    for (_, size, path) in bundles {
        match room.checked_sub(size) {
            Some(left) => room = left,
            None => std::fs::remove_file(path)?,
        }
    }
    Ok(())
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
        prune(folder.path(), 250).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
    }
}
