//! The rotation as the settings give it: which maps, in which order, and in which modes.

use std::path::Path;

use holdover_shared::document;
use holdover_shared::files::Recipe;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Config;

/// Each is loaded once at the start, to check it.
const MAX_TURNS: usize = 64;

/// One entry of a rotation.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Turn {
    pub(crate) map: String,
    /// It wins over the server's.
    pub(crate) mode: Option<String>,
}

impl Config {
    /// Whether more than one map is played.
    pub fn rotates(&self) -> bool {
        self.turns().len() > 1
    }

    /// `map`, and then the rest of the rotation.
    pub(crate) fn turns(&self) -> Vec<Turn> {
        let mut turns = self.written_rotation();
        match turns.iter().position(|turn| turn.map == self.map) {
            Some(first) => turns.rotate_left(first),
            None => turns.insert(0, Turn { map: self.map.clone(), mode: None }),
        }
        turns
    }

    /// The map that a command means by `typed`. A path counts from the file's folder, as in
    /// `rotation`, or else from the working one.
    pub(crate) fn find_map(&self, typed: &str) -> String {
        let folder = self.origin.path.parent().unwrap_or(Path::new(""));
        let beside = folder.join(typed).to_string_lossy().into_owned();
        let meant = self.turns().iter().any(|turn| turn.map == beside)
            || (Path::new(&beside).is_file() && !Path::new(typed).is_file());
        if Recipe::is_path(typed) && meant { beside } else { typed.to_owned() }
    }

    pub(super) fn set_rotation(&mut self, turns: Vec<Turn>) {
        self.rotation = turns.iter().map(|turn| turn.map.clone()).collect();
        self.turns = if turns.iter().any(|turn| turn.mode.is_some()) { turns } else { Vec::new() };
    }

    /// The entries' modes hold for as long as a program leaves `rotation` its length.
    pub(super) fn written_rotation(&self) -> Vec<Turn> {
        let written =
            |index| self.turns.get(index).filter(|_| self.turns.len() == self.rotation.len());
        let mode = |index: usize| written(index).and_then(|turn: &Turn| turn.mode.clone());
        (0..)
            .zip(&self.rotation)
            .map(|(index, map)| Turn { map: map.clone(), mode: mode(index) })
            .collect()
    }
}

pub(super) fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Turn>, D::Error> {
    let entries = Vec::<toml::Value>::deserialize(input)?;
    if entries.len() > MAX_TURNS {
        return Err(Error::custom(format!("the limit is {MAX_TURNS} maps")));
    }
    let turn = |entry| match entry {
        toml::Value::String(map) => Ok(Turn { map, mode: None }),
        toml::Value::Table(table) => {
            let Turn { map, mode } = table.try_into().map_err(|error| document::explain(&error))?;
            Ok(Turn { map, mode: mode.map(|name| name.trim().to_lowercase()) })
        }
        _ => Err("an entry is a map in quotes, or { map = \"...\", mode = \"...\" }".to_owned()),
    };
    entries.into_iter().map(turn).collect::<Result<_, _>>().map_err(Error::custom)
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.mode {
            Some(mode) => out.collect_map([("map", &self.map), ("mode", mode)]),
            None => out.serialize_str(&self.map),
        }
    }
}
