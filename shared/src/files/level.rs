//! Loads the map and the weapons that a server plays with. It reads nothing outside the map's folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use super::watch::Watched;
use super::{FileError, built_in, read, read_bytes};
use crate::document::{DocumentError, refuse};
use crate::map::{
    self, Bundle, Edition, Effect, Gift, MAX_BUNDLE_BYTES, MAX_FILES, Map, Pickup, Source,
};
use crate::nav::place_spawns;
use crate::sim::{Rules, WeaponSpec};
use crate::text::{self, MAX_NAME_CHARS};
use crate::time::TickRate;

const BUILT_IN_WEAPONS: &str = include_str!("../../../assets/weapons.toml");
const LAUNCHERS: &str = include_str!("../../../assets/launchers.toml");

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
    /// As its recipe names it.
    pub map: String,
    pub rules: Arc<Rules>,
    pub bundle: Bundle,
    pub weapons: String,
    /// The files that it came from.
    pub watched: Watched,
}

impl Loaded {
    /// A level from memory. Without the text of a `weapons` file it has the built-in ones.
    pub fn build(
        bundle: Bundle,
        weapons: Option<&str>,
        rate: TickRate,
    ) -> Result<Self, DocumentError> {
        let mut map = bundle.build()?;
        place_spawns(&mut map);
        let text = weapons.map_or_else(|| built_in_weapons(&map), str::to_owned);
        let rules =
            Arc::new(Rules { rate, map: Arc::new(map), weapons: WeaponSpec::from_toml(&text)? });
        let (map, watched) = (rules.map.name.clone(), Watched::default());
        Ok(Self { map, rules, bundle, weapons: text, watched })
    }

    /// Frees the normals, texture coordinates and colours of a map that nobody else holds yet. A
    /// dedicated server draws nothing.
    pub fn forget_looks(&mut self) {
        let map = Arc::get_mut(&mut self.rules).and_then(|rules| Arc::get_mut(&mut rules.map));
        for piece in map.into_iter().flat_map(|map| &mut map.pieces) {
            (piece.normals, piece.uvs, piece.colors) = Default::default();
        }
    }
}

impl Recipe {
    /// Whether `map` names a file, rather than a built-in or generated map.
    pub fn is_path(map: &str) -> bool {
        let name = map.trim().to_lowercase();
        !name.starts_with("gen:") && !built_in::NAMES.contains(&name.as_str())
    }

    pub fn load(&self) -> Result<Loaded, FileError> {
        self.load_noting(&mut Watched::default())
    }

    /// Notes each file in `watched` before it is read, also where that or a later step fails.
    pub(super) fn load_noting(&self, watched: &mut Watched) -> Result<Loaded, FileError> {
        self.weapons.iter().for_each(|path| watched.note(path));
        let (mut map, bundle) =
            self.load_map(watched).map_err(|error| FileError::new(&self.map, error))?;
        let weapons = self.weapons.as_deref().map_or_else(|| Ok(built_in_weapons(&map)), read)?;
        let specs = WeaponSpec::from_toml(&weapons)
            .map_err(|error| FileError::new(self.weapons.clone().unwrap_or_default(), error))?;
        place_spawns(&mut map);
        let on_request = LAUNCHER_NAMES.iter().filter(|_| self.weapons.is_none());
        let known =
            specs.iter().map(|own| plain(&own.name)).chain(on_request.map(|&own| own.into()));
        map.warnings.extend(unknown_weapons(&map, &known.collect()));
        let rules = Arc::new(Rules { rate: self.rate, map: Arc::new(map), weapons: specs });
        Ok(Loaded { map: self.map.clone(), rules, bundle, weapons, watched: watched.clone() })
    }

    fn load_map(&self, watched: &mut Watched) -> Result<(Map, Bundle), DocumentError> {
        if Self::is_path(&self.map) {
            return load_from_disk(Path::new(&self.map), watched);
        }
        let name = self.map.trim().to_lowercase();
        let bundle = match built_in::map(&name) {
            Some(bundle) => bundle,
            None => {
                let Ok(seed) = name["gen:".len()..].trim().parse() else {
                    refuse!("a seed is a whole number from 0 to {}, as in gen:7", u64::MAX);
                };
                Bundle::pack([("map.toml", map::generate(seed).as_bytes())])
            }
        };
        Ok((bundle.build()?, bundle))
    }
}

const LAUNCHER_NAMES: [&str; 2] = ["condor", "puffin"];

/// The launchers are among them only if the map names one, since the first release cannot read them.
fn built_in_weapons(map: &Map) -> String {
    let is_wanted = named_weapons(map).iter().any(|name| LAUNCHER_NAMES.contains(&&**name));
    let launchers = LAUNCHERS.split_once("version = 1").filter(|_| is_wanted);
    [BUILT_IN_WEAPONS, launchers.map_or("", |(_, tables)| tables)].concat()
}

fn named_weapons(map: &Map) -> BTreeSet<String> {
    let given = map.features.iter().filter_map(|feature| match &feature.effect {
        Effect::Pickup(Pickup { gift: Gift::Weapon(name), .. }) => Some(name),
        _ => None,
    });
    given.chain(map.life.weapons.iter().flatten()).map(|name| plain(name)).collect()
}

fn plain(name: &str) -> String {
    text::clean(name, MAX_NAME_CHARS).to_lowercase()
}

/// A warning for each weapon that a map names and the weapons' file lacks.
fn unknown_weapons(map: &Map, known: &BTreeSet<String>) -> Vec<String> {
    let all = Vec::from_iter(known.iter().map(String::as_str)).join(", ");
    let warning = |name| format!("there is no weapon {name:?} to give, only {all}");
    named_weapons(map).difference(known).take(16).map(warning).collect()
}

fn load_from_disk(path: &Path, watched: &mut Watched) -> Result<(Map, Bundle), DocumentError> {
    watched.note(path);
    let Some(entry) = path.file_name().filter(|_| path.is_file()) else {
        let names = built_in::NAMES.join(", ");
        refuse!(
            "no such map: give a .glb, .gltf, .map or .toml file, gen:SEED, or one of: {names}"
        );
    };
    let entry = entry.to_string_lossy().into_owned();
    let root = std::path::absolute(path).and_then(|path| path.with_file_name("").canonicalize());
    let root = root.map_err(|error| DocumentError(error.to_string()))?;
    let mut folder = Folder { root, files: BTreeMap::new(), room: MAX_BUNDLE_BYTES, watched };
    folder.keep(&entry, path)?;
    if entry.to_lowercase().ends_with(".map") {
        let (bundle, warnings) = map::convert_from_quake(&entry, &mut folder)?;
        let mut map = bundle.build()?;
        map.warnings.splice(..0, warnings);
        return Ok((map, bundle));
    }
    let map = Map::load(&entry, &mut folder, Edition::NEWEST)?;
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
        let bytes = read_bytes(path, self.room)
            .map_err(|error| DocumentError(format!("{name:.200?}: {error}")))?;
        self.add(name, bytes.map(Bytes::from))
    }

    /// There are no `bytes` if the file was too large to read.
    fn add(&mut self, name: &str, bytes: Option<Bytes>) -> Result<Bytes, DocumentError> {
        // The bundle also holds its name and two lengths.
        let room =
            bytes.as_ref().and_then(|bytes| self.room.checked_sub(bytes.len() + name.len() + 8));
        let Some((bytes, room)) = bytes.zip(room).filter(|_| self.files.len() < MAX_FILES) else {
            refuse!(
                "the map is too large: the limit is {} MiB in {MAX_FILES} files",
                MAX_BUNDLE_BYTES >> 20
            );
        };
        self.room = room;
        Ok(self.files.entry(name.to_owned()).or_insert(bytes).clone())
    }
}

impl Source for Folder<'_> {
    fn read(&mut self, name: &str) -> Result<Option<Bytes>, DocumentError> {
        if let Some(bytes) = self.files.get(name) {
            return Ok(Some(bytes.clone()));
        }
        if let Some(model) = built_in::stock(name) {
            return self.add(name, Some(Bytes::from_static(model))).map(Some);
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
