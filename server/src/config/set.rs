//! `set`: reads or changes one key of a running server's settings.

use holdover_shared::{document, text};
use toml::{Table, Value};

use super::{Config, table_of};

/// The keys and the tables that need no file to be loaded and no port to be opened.
const LIVE: [&str; 15] = [
    "name",
    "motd",
    "password",
    "max_players",
    "download_kb_per_s",
    "hide_players",
    "spectators",
    "spectator_delay_seconds",
    "kill_cam",
    "record_limit_mb",
    "deathmatch",
    "modes",
    "players",
    "votes",
    "limits",
];

impl Config {
    /// As it would be written in the file. A key of `[deathmatch]` needs no table.
    pub(crate) fn get(&self, key: &str) -> Result<String, String> {
        let mut all = self.table()?;
        let (table, key) = Self::find(&mut all, key)?;
        Ok(match table.get(&key).ok_or("it is not set")? {
            &Value::Float(number) => format!("{:?}", number as f32),
            value => value.to_string(),
        })
    }

    pub(crate) fn with(&self, key: &str, typed: &str) -> Result<Self, String> {
        let mut all = self.table()?;
        let (table, key) = Self::find(&mut all, key)?;
        let value = match (table.get(&key), typed.parse::<Value>().ok(), &*typed.to_lowercase()) {
            // Text needs no quotes, even if it looks like a number.
            (Some(Value::String(_)), value, _) => value.filter(Value::is_str),
            (Some(Value::Boolean(_)), _, "true" | "on" | "yes" | "1") => Some(true.into()),
            (Some(Value::Boolean(_)), _, "false" | "off" | "no" | "0") => Some(false.into()),
            (Some(Value::Array(_)), None | Some(Value::String(_)), _) => {
                return Err("write a list as [\"one\", \"two\"], or as [] for none".into());
            }
            (_, value, _) => value,
        };
        table.insert(key, value.unwrap_or_else(|| typed.into()));
        let new: Self = all.try_into().map_err(|error| document::explain(&error))?;
        let Self { modes, record_file, is_dedicated, origin, .. } = self.clone();
        Ok(Self { modes, record_file, is_dedicated, origin, ..new })
    }

    fn table(&self) -> Result<Table, String> {
        Table::try_from(self).map_err(|error| error.to_string())
    }

    /// The table that has a key, and the key's last part.
    fn find<'a>(all: &'a mut Table, key: &str) -> Result<(&'a mut Table, String), String> {
        let key = key.to_lowercase();
        let is_limit = all["deathmatch"].get(&key).is_some();
        let mut path =
            Vec::from_iter(is_limit.then_some("deathmatch").into_iter().chain(key.split('.')));
        if !LIVE.contains(&path[0]) || path.len() > 3 {
            let key = text::clean(&key, 40);
            return Err(match table_of(&key) {
                Some("") => format!("{key:?} needs `reload`, a new start or a command of its own"),
                Some(table) => format!("write it as {table}.{key}"),
                None => format!(
                    "{key:?} cannot be set here, only these, of which `set deathmatch` and the like list the keys: {}",
                    LIVE.join(", ")
                ),
            });
        }
        let last = path.pop().unwrap_or_default().to_owned();
        let table = path.into_iter().try_fold(all, |table, part| {
            table.entry(part).or_insert(Table::new().into()).as_table_mut()
        });
        Ok((table.ok_or("there is no such key")?, last))
    }
}
