//! The rotation as the settings give it: which maps, in which order, and on which terms.

use std::path::{Path, PathBuf};

use holdover_shared::document::{self, within};
use holdover_shared::files::Recipe;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::{Table, Value};

use super::{Config, MatchLimits};

/// Each is loaded once at the start, to check it.
const MAX_TURNS: usize = 64;

/// One entry of a rotation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub(crate) map: String,
    pub(crate) terms: Terms,
}

/// What an entry has of its own. Each wins over the server's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Terms {
    pub(crate) mode: Option<String>,
    pub(crate) weapons: Option<PathBuf>,
    #[serde(default, deserialize_with = "count")]
    pub(crate) bots: Option<u8>,
    #[serde(default, deserialize_with = "count")]
    pub(crate) bots_fill: Option<u8>,
    /// Keys of `[deathmatch]`, which have been checked.
    #[serde(skip)]
    limits: Table,
}

impl Terms {
    pub(crate) fn limits(&self, usual: MatchLimits) -> MatchLimits {
        overlay(usual, &self.limits).unwrap_or(usual)
    }

    /// `config` with its limits and its bots.
    pub(crate) fn over(&self, config: &Config) -> Config {
        let mut own = Config { deathmatch: self.limits(config.deathmatch), ..config.clone() };
        if self.has_bots() {
            (own.bots, own.bots_fill) = (self.bots.unwrap_or(0), self.bots_fill.unwrap_or(0));
        }
        own
    }

    pub(crate) fn has_bots(&self) -> bool {
        self.bots.or(self.bots_fill).is_some()
    }

    /// From an entry's table, without its map.
    fn read(table: Table) -> Result<Self, String> {
        let known = Table::try_from(MatchLimits::default()).unwrap_or_default();
        let (limits, rest): (Table, Table) =
            table.into_iter().partition(|(key, _)| known.contains_key(key));
        let explain = |error| document::explain(&error);
        overlay(MatchLimits::default(), &limits).map_err(explain)?;
        let terms: Self = rest.clone().try_into().map_err(explain).map_err(|fault| {
            // The key that was meant may be a limit.
            let is_ours = |key: &str| ["mode", "weapons", "bots", "bots_fill"].contains(&key);
            let strays = rest.into_iter().filter(|(key, _)| !is_ours(key)).collect();
            let other = overlay(MatchLimits::default(), &strays).err().map(explain);
            other
                .filter(|own| own.contains("did you mean") && !fault.contains("did you mean"))
                .unwrap_or(fault)
        })?;
        Ok(Self { mode: terms.mode.map(|name| name.trim().to_lowercase()), limits, ..terms })
    }
}

fn overlay(usual: MatchLimits, own: &Table) -> Result<MatchLimits, toml::de::Error> {
    let mut all = Table::try_from(usual).unwrap_or_default();
    all.extend(own.clone());
    all.try_into()
}

fn count<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u8>, D::Error> {
    within::<_, _, 0, 128>(input).map(Some)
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
            None => turns.insert(0, Turn { map: self.map.clone(), terms: Terms::default() }),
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
        self.turns = if turns.iter().any(|turn| turn.terms != Terms::default()) {
            turns
        } else {
            Vec::new()
        };
    }

    /// The entries' terms hold for as long as a program leaves `rotation` its length.
    pub(super) fn written_rotation(&self) -> Vec<Turn> {
        let written =
            |index| self.turns.get(index).filter(|_| self.turns.len() == self.rotation.len());
        let terms =
            |index: usize| written(index).map(|turn: &Turn| turn.terms.clone()).unwrap_or_default();
        (0..)
            .zip(&self.rotation)
            .map(|(index, map)| Turn { map: map.clone(), terms: terms(index) })
            .collect()
    }
}

pub(super) fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Turn>, D::Error> {
    let entries = Vec::<Value>::deserialize(input)?;
    if entries.len() > MAX_TURNS {
        return Err(Error::custom(format!("the limit is {MAX_TURNS} maps")));
    }
    let shape = || "an entry is a map in quotes, or { map = \"...\", mode = \"...\" }".to_owned();
    let turn = |entry| match entry {
        Value::String(map) => Ok(Turn { map, terms: Terms::default() }),
        Value::Table(mut table) => match table.remove("map") {
            Some(Value::String(map)) => Ok(Turn { map, terms: Terms::read(table)? }),
            _ => Err(shape()),
        },
        _ => Err(shape()),
    };
    entries.into_iter().map(turn).collect::<Result<_, _>>().map_err(Error::custom)
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.terms == Terms::default() {
            return out.serialize_str(&self.map);
        }
        let mut table = Table::try_from(&self.terms).map_err(serde::ser::Error::custom)?;
        table.extend(
            self.terms.limits.clone().into_iter().chain([("map".into(), self.map.clone().into())]),
        );
        table.serialize(out)
    }
}
