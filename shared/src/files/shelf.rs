//! Finds the map that a replica needs: in memory, among the built-in ones, in the cache, or else
//! by download. Whatever its source, a map is used only if its bytes have the hash that was named.

use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use bytes::Bytes;

use super::{Cache, built_in};
use crate::map::{Bundle, Edition, MAX_BUNDLE_BYTES, Map, MapId};
use crate::protocol::{Malformed, require};
use crate::replica::Replica;
use crate::text::{self, MAX_LINE_CHARS};

/// The cache is cut back to this, oldest download first.
const MAX_CACHE_BYTES: u64 = 2 << 30;

/// A bundle, and how the server reads it.
type Wanted = (MapId, Edition);
type Build = JoinHandle<Result<Arc<Map>, Malformed>>;

/// The default one keeps nothing on disk.
#[derive(Default)]
pub struct Shelf {
    cache: Option<Cache>,
    last: Option<(Wanted, Arc<Map>)>,
    /// It does not wait for a build.
    patient: bool,
    building: Option<(Wanted, Build)>,
}

impl Shelf {
    /// One that caches downloads inside a data folder.
    pub fn in_folder(folder: &Path) -> Self {
        let cache = Cache::new(folder.join("maps"), "bundle", MAX_CACHE_BYTES);
        Self { cache: Some(cache), ..Self::default() }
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
                self.start_building(wanted, bytes, self.cache.clone());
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

    /// A map that builds is then put into `keep`.
    fn start_building(&mut self, (id, edition): Wanted, bytes: Bytes, keep: Option<Cache>) {
        let build = move || {
            let bundle = Bundle::from(bytes);
            require(bundle.id == id, "the map that arrived is not the one that was named")?;
            let refuse = |error| {
                Malformed(text::clean(&format!("the server's map: {error}"), MAX_LINE_CHARS))
            };
            let map = bundle.build_by(edition).map_err(refuse)?;
            keep.inspect(|cache| cache.put(id, &bundle.bytes));
            Ok(Arc::new(map))
        };
        self.building = Some(((id, edition), std::thread::spawn(build)));
    }

    fn find(&self, id: MapId) -> Option<Bundle> {
        let cached = || Some(Bytes::from(self.cache.as_ref()?.get(id, MAX_BUNDLE_BYTES)?).into());
        let built_in = built_in::NAMES.into_iter().filter_map(built_in::map);
        built_in.chain(std::iter::once_with(cached).flatten()).find(|bundle| bundle.id == id)
    }
}
