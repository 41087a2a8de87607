//! Loads the map and the weapons that a server plays with. It reads nothing outside the map's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use super::watch::Watched;
use super::{FileError, read, read_bytes};
use crate::document::{DocumentError, refuse};
use crate::map::{self, Bundle, MAX_BUNDLE_BYTES, MAX_FILES, Map, Source};
use crate::sim::{Rules, WeaponSpec};
use crate::time::TickRate;

/// The maps inside the binaries, by name.
pub(super) const BUILT_IN_MAPS: [(&str, &str); 2] = [
    ("range", include_str!("../../../assets/maps/range.toml")),
    ("arena", include_str!("../../../assets/maps/arena.toml")),
];
const BUILT_IN_WEAPONS: &str = include_str!("../../../assets/weapons.toml");

/// Which level to load.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// A built-in name, `gen:SEED`, or a path.
    pub map: String,
    pub weapons: Option<PathBuf>,
    pub rate: TickRate,
}

/// The rules of a match, and what a client builds the same rules from.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub rules: Arc<Rules>,
    pub bundle: Bundle,
    pub weapons: String,
    /// The files that it came from.
    pub watched: Watched,
}

impl Recipe {
    /// Whether `map` names a file, rather than a built-in or generated map.
    pub fn is_path(map: &str) -> bool {
        let name = map.trim().to_lowercase();
        !name.starts_with("gen:") && BUILT_IN_MAPS.iter().all(|(known, _)| *known != name)
    }

    pub fn load(&self) -> Result<Loaded, FileError> {
        self.load_noting(&mut Watched::default())
    }

    /// Notes each file in `watched` before it is read, also where that or a later step fails.
    pub(super) fn load_noting(&self, watched: &mut Watched) -> Result<Loaded, FileError> {
        self.weapons.iter().for_each(|path| watched.note(path));
        let (map, bundle) =
            self.load_map(watched).map_err(|error| FileError::new(&self.map, error))?;
        let weapons =
            self.weapons.as_deref().map_or_else(|| Ok(BUILT_IN_WEAPONS.to_owned()), read)?;
        let weapon = WeaponSpec::from_toml(&weapons)
            .map_err(|error| FileError::new(self.weapons.clone().unwrap_or_default(), error))?;
        let rules = Arc::new(Rules { rate: self.rate, map: Arc::new(map), weapon });
        Ok(Loaded { rules, bundle, weapons, watched: watched.clone() })
    }

    fn load_map(&self, watched: &mut Watched) -> Result<(Map, Bundle), DocumentError> {
        if Self::is_path(&self.map) {
            return load_from_disk(Path::new(&self.map), watched);
        }
        let name = self.map.trim().to_lowercase();
        let bundle = match BUILT_IN_MAPS.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => single(text),
            None => {
                let Ok(seed) = name["gen:".len()..].trim().parse() else {
                    refuse!("a seed is a whole number from 0 to {}, as in gen:7", u64::MAX);
                };
                single(&map::generate(seed))
            }
        };
        Ok((bundle.build()?, bundle))
    }
}

/// A map that is one TOML text.
pub(super) fn single(text: &str) -> Bundle {
    Bundle::pack([("map.toml", text.as_bytes())])
}

fn load_from_disk(path: &Path, watched: &mut Watched) -> Result<(Map, Bundle), DocumentError> {
    watched.note(path);
    let Some(entry) = path.file_name().filter(|_| path.is_file()) else {
        let names = BUILT_IN_MAPS.map(|(name, _)| name).join(", ");
        refuse!("no such map: give a .glb, .gltf or .toml file, gen:SEED, or one of: {names}");
    };
    let entry = entry.to_string_lossy().into_owned();
    let root = std::path::absolute(path).and_then(|path| path.with_file_name("").canonicalize());
    let root = root.map_err(|error| DocumentError(error.to_string()))?;
    let mut folder = Folder { root, files: BTreeMap::new(), room: MAX_BUNDLE_BYTES, watched };
    folder.keep(&entry, path)?;
    let map = Map::load(&entry, &mut folder)?;
    let others = folder.files.iter().filter(|(name, _)| **name != entry);
    let files = folder.files.get_key_value(&entry).into_iter().chain(others);
    Ok((map, Bundle::pack(files.map(|(name, bytes)| (name.as_str(), &bytes[..])))))
}

/// Keeps what it has read, which is then all that a client needs.
struct Folder<'a> {
    root: PathBuf,
    files: BTreeMap<String, Bytes>,
    /// Bytes that the bundle can still take.
    room: usize,
    watched: &'a mut Watched,
}

impl Folder<'_> {
    fn keep(&mut self, name: &str, path: &Path) -> Result<Bytes, DocumentError> {
        // The bundle also holds its name and two lengths.
        self.room = self.room.saturating_sub(name.len() + 8);
        let bytes = read_bytes(path, self.room)
            .map_err(|error| DocumentError(format!("{name:.200?}: {error}")))?;
        let Some(bytes) = bytes.filter(|_| self.files.len() < MAX_FILES) else {
            refuse!(
                "the map is too large: the limit is {} MiB in {MAX_FILES} files",
                MAX_BUNDLE_BYTES >> 20
            );
        };
        self.room -= bytes.len();
        Ok(self.files.entry(name.to_owned()).or_insert(bytes.into()).clone())
    }
}

impl Source for Folder<'_> {
    fn read(&mut self, name: &str) -> Result<Option<Bytes>, DocumentError> {
        if let Some(bytes) = self.files.get(name) {
            return Ok(Some(bytes.clone()));
        }
        let path = self.root.join(name);
        self.watched.note(&path);
        let Ok(real) = path.canonicalize() else { return Ok(None) };
        if !real.starts_with(&self.root) {
            refuse!(
                "{name:.200?} is a link that leads outside the map's folder: copy the file into it"
            );
        }
        real.is_file().then(|| self.keep(name, &real)).transpose()
    }
}
