//! A server's settings. `default.toml` explains each key.

mod community;
mod modes;
mod set;
mod turns;

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use holdover_shared::bot::Skill;
use holdover_shared::document::{self, DocumentError, within};
use holdover_shared::files::{self, FileError, Recipe};
use holdover_shared::map::ModeName;
use holdover_shared::protocol::Hello;
use holdover_shared::quic::Address;
use holdover_shared::text::MAX_LINE_CHARS;
use holdover_shared::time::TickRate;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::community::{Access, Ids, VoteRules};
pub(crate) use self::modes::name_of;
pub use self::modes::{Modes, NamedMode};
pub(crate) use self::turns::{Terms, Turn};
use crate::store::Place;

/// The default settings as a file, with comments.
pub const DEFAULT_CONFIG: &str = include_str!("default.toml");
/// As many as a player's screen shows at once.
const MAX_MOTD_LINES: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    #[serde(deserialize_with = "document::version::<_, 1>")]
    version: u32,
    pub name: String,
    #[serde(deserialize_with = "motd")]
    pub motd: String,
    #[serde(deserialize_with = "password")]
    pub password: String,
    #[serde(deserialize_with = "within::<_, _, 1, 128>")]
    pub max_players: u8,
    #[serde(deserialize_with = "bind")]
    pub bind: Option<SocketAddr>,
    /// The router is asked to forward the game's port and the queries'.
    pub open_port: bool,
    pub query: bool,
    #[serde(deserialize_with = "side_bind")]
    pub query_bind: Option<SocketAddr>,
    #[serde(deserialize_with = "password")]
    pub rcon_password: String,
    #[serde(deserialize_with = "side_bind")]
    pub rcon_bind: Option<SocketAddr>,
    #[serde(deserialize_with = "side_bind")]
    pub metrics_bind: Option<SocketAddr>,
    pub map: String,
    #[serde(skip)]
    pub rotation: Vec<String>,
    /// The rotation as it is written. It is kept only if an entry has terms of its own.
    #[serde(rename = "rotation", deserialize_with = "turns::list")]
    turns: Vec<Turn>,
    /// A built-in mode. [`Config::set_mode`] and [`Config::mode_name`] are for any mode.
    #[serde(skip)]
    pub mode: Option<ModeName>,
    /// The mode as it is written. It is kept only if it is not a built-in one.
    #[serde(rename = "mode")]
    added_mode: Option<String>,
    /// Those that can be chosen besides the built-in ones.
    #[serde(skip)]
    pub modes: Modes,
    #[serde(deserialize_with = "within::<_, _, 0, 128>")]
    pub bots: u8,
    /// There are more bots while fewer than so many are playing.
    #[serde(deserialize_with = "within::<_, _, 0, 128>")]
    pub bots_fill: u8,
    pub bot_skill: Skill,
    pub weapons: Option<PathBuf>,
    pub tick_rate: TickRate,
    #[serde(deserialize_with = "within::<_, _, 0, 1000>")]
    pub rewind_cap_ms: u16,
    #[serde(deserialize_with = "within::<_, _, 20, 1_000_000>")]
    pub download_kb_per_s: u32,
    /// In a match, a client is not sent the opponents that it cannot see.
    pub hide_players: bool,
    /// Whether they are let in, and how far behind they watch.
    pub spectators: bool,
    #[serde(deserialize_with = "within::<_, _, 0, 120>")]
    pub spectator_delay_seconds: u8,
    /// The dead may see their death through the killer's eyes.
    pub kill_cam: bool,
    /// The folder that gets a replay of each match, and the most that those may take of it.
    pub record: Option<PathBuf>,
    #[serde(deserialize_with = "within::<_, _, 1, 10_000_000>")]
    pub record_limit_mb: u32,
    /// In place of that folder. It has the last match, and earlier ones lie beside it under numbered names.
    #[serde(skip)]
    pub record_file: Option<PathBuf>,
    pub deathmatch: MatchLimits,
    pub players: Access,
    pub votes: VoteRules,
    pub limits: AddressLimits,
    /// A table for each mode that has settings of its own, by its name.
    #[serde(rename = "modes")]
    pub mode_settings: toml::Table,
    /// No game in this process draws its levels.
    #[serde(skip)]
    pub(crate) is_dedicated: bool,
    #[serde(skip)]
    origin: Origin,
}

/// The file that it was read from. It is no setting, so it makes no two configs differ.
#[derive(Clone, Debug, Default)]
struct Origin {
    path: PathBuf,
    text: Arc<str>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

// `rotation` and `mode` can say more in a file than their public fields hold.
impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut config = Self::deserialize(input)?;
        config.set_mode(config.added_mode.clone().as_deref());
        config.set_rotation(config.turns.clone());
        Ok(config)
    }
}

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (added_mode, turns) = (self.mode_name().map(str::to_owned), self.written_rotation());
        Self::serialize(&Self { added_mode, turns, ..self.clone() }, out)
    }
}

/// What one address may ask of the server. An IPv6 address counts with all of its /64.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AddressLimits {
    #[serde(deserialize_with = "within::<_, _, 1, 256>")]
    pub connections_per_address: u16,
    #[serde(deserialize_with = "within::<_, _, 1, 100>")]
    pub handshakes_per_address_per_s: u16,
    pub exempt_loopback: bool,
}

impl Default for AddressLimits {
    fn default() -> Self {
        Self { connections_per_address: 16, handshakes_per_address_per_s: 2, exempt_loopback: true }
    }
}

/// Of all modes with matches, though only deathmatches count frags. A limit of zero is none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchLimits {
    #[serde(deserialize_with = "within::<_, _, 0, 10_000>")]
    pub frag_limit: u16,
    #[serde(deserialize_with = "within::<_, _, 0, 10_000>")]
    pub team_frag_limit: u16,
    #[serde(deserialize_with = "within::<_, _, 0, 1440>")]
    pub time_limit_minutes: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 600>")]
    pub warm_up_seconds: f32,
    #[serde(deserialize_with = "within::<_, _, 1, 600>")]
    pub results_seconds: f32,
    pub friendly_fire: bool,
    /// The warm-up lasts until so many are there, bots too.
    #[serde(deserialize_with = "within::<_, _, 1, 128>")]
    pub min_players: u8,
    /// And until each has said that they are ready.
    pub ready_up: bool,
    /// Players choose freely in the warm-up. Then nobody moves, and one who comes back has the same side.
    pub fixed_teams: bool,
    /// At half time.
    pub change_sides: bool,
    /// After a draw at the time limit, until someone leads.
    #[serde(deserialize_with = "within::<_, _, 0, 1440>")]
    pub overtime_minutes: f32,
}

impl Default for MatchLimits {
    fn default() -> Self {
        Self {
            frag_limit: 25,
            team_frag_limit: 60,
            time_limit_minutes: 10.0,
            warm_up_seconds: 10.0,
            results_seconds: 12.0,
            friendly_fire: false,
            min_players: 2,
            ready_up: false,
            fixed_teams: false,
            change_sides: false,
            overtime_minutes: 0.0,
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: 1,
            name: "Holdover".into(),
            password: String::new(),
            max_players: 16,
            bind: None,
            motd: String::new(),
            open_port: false,
            query: true,
            query_bind: None,
            rcon_password: String::new(),
            rcon_bind: None,
            metrics_bind: None,
            limits: AddressLimits::default(),
            map: "range".into(),
            rotation: Vec::new(),
            mode: None,
            bots: 0,
            bots_fill: 0,
            players: Access::default(),
            votes: VoteRules::default(),
            bot_skill: Skill::default(),
            weapons: None,
            tick_rate: TickRate::default(),
            rewind_cap_ms: 400,
            download_kb_per_s: 1000,
            hide_players: true,
            spectators: true,
            spectator_delay_seconds: 0,
            kill_cam: true,
            record: None,
            record_limit_mb: 1000,
            record_file: None,
            deathmatch: MatchLimits::default(),
            turns: Vec::new(),
            added_mode: None,
            modes: Modes::default(),
            mode_settings: toml::Table::new(),
            is_dedicated: false,
            origin: Origin::default(),
        }
    }
}

/// The table that a key belongs in, which is empty for one at the top.
fn table_of(key: &str) -> Option<&'static str> {
    let mut table = "";
    for line in DEFAULT_CONFIG.lines().map(|line| line.trim_start_matches("# ")) {
        table = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(table);
        if line.split_once(" = ").is_some_and(|(own, _)| own == key) {
            return Some(table);
        }
    }
    None
}

/// A key that is added at the end of a file lands in its last table.
fn explained(error: &DocumentError) -> String {
    let message = error.to_string();
    let (place, rest) = message.split_once("unknown field `").unwrap_or_default();
    let key = rest.split('`').next().unwrap_or_default();
    match table_of(key) {
        Some("") => format!("{place}`{key}` belongs at the top, above the first [table]"),
        Some(table) => format!("{place}`{key}` belongs under [{table}]"),
        None => message,
    }
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let text = files::read(path)?;
        let mut config: Self =
            document::parse(&text).map_err(|error| FileError::new(path, explained(&error)))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        config.weapons = config.weapons.map(|weapons| folder.join(weapons));
        let record = config.record.filter(|record| !record.as_os_str().is_empty());
        config.record = record.map(|record| folder.join(record));
        for weapons in config.turns.iter_mut().filter_map(|turn| turn.terms.weapons.as_mut()) {
            *weapons = folder.join(&*weapons);
        }
        for map in config.rotation.iter_mut().chain([&mut config.map]) {
            if Recipe::is_path(map) {
                *map = folder.join(&*map).to_string_lossy().into_owned();
            }
        }
        Ok(Self { origin: Origin { path: path.to_owned(), text: text.into() }, ..config })
    }

    pub fn recipe(&self) -> Recipe {
        Recipe { map: self.map.clone(), weapons: self.weapons.clone(), rate: self.tick_rate }
    }

    pub(crate) fn replay_place(&self) -> Option<Place> {
        let folder = |path| Place::Folder(path, u64::from(self.record_limit_mb) * 1_000_000);
        self.record_file.clone().map(Place::File).or_else(|| self.record.clone().map(folder))
    }

    /// An address for queries, RCON or metrics. It needs its port.
    pub fn parse_side_bind(text: &str) -> Result<SocketAddr, &'static str> {
        let has_port =
            text.trim().parse::<SocketAddr>().is_ok() || text.trim().starts_with("localhost:");
        let address = Self::parse_bind(text).ok().filter(|_| has_port);
        address.ok_or("write the address with its port, as 127.0.0.1:9115 or [::]:9115")
    }

    /// An address to listen on, with the default port if it names none.
    pub fn parse_bind(text: &str) -> Result<SocketAddr, &'static str> {
        let refusal = "write the address as 0.0.0.0:27115, [::]:27115 or 127.0.0.1";
        let Address { host, port, .. } = text.parse().map_err(|_| refusal)?;
        let host = if host == "localhost" { "127.0.0.1" } else { &host };
        Ok(SocketAddr::new(host.parse::<IpAddr>().map_err(|_| refusal)?, port))
    }
}

fn bind<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    Config::parse_bind(&String::deserialize(input)?).map(Some).map_err(Error::custom)
}

fn side_bind<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    Config::parse_side_bind(&String::deserialize(input)?).map(Some).map_err(Error::custom)
}

fn motd<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let fits = |text: &String| {
        text.trim().lines().count() <= MAX_MOTD_LINES
            && text.lines().all(|line| line.chars().count() <= MAX_LINE_CHARS)
    };
    let limit = || {
        Error::custom(format!("the limit is {MAX_MOTD_LINES} lines of {MAX_LINE_CHARS} characters"))
    };
    Some(String::deserialize(input)?).filter(fits).ok_or_else(limit)
}

fn password<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    Hello::parse_password(&String::deserialize(input)?).map_err(Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Config, FileError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Config::load(file.path())
    }

    #[test]
    fn the_printed_defaults_are_the_real_ones() {
        assert_eq!(load(DEFAULT_CONFIG).unwrap(), Config::default());
    }

    #[test]
    fn paths_count_from_the_files_folder() {
        let config = load("map = 'yard.toml'\nweapons = 'guns.toml'").unwrap();
        assert_eq!(Path::new(&config.map), std::env::temp_dir().join("yard.toml"));
        assert_eq!(config.weapons, Some(std::env::temp_dir().join("guns.toml")));
    }

    #[test]
    fn a_key_in_the_wrong_table_is_told_its_own() {
        for (text, remedy) in [
            (
                "[votes]\nkill_cam = false",
                "line 2, column 1, in `kill_cam`: `kill_cam` belongs at the top",
            ),
            ("admins = []", "belongs under [players]"),
        ] {
            let message = load(text).unwrap_err().to_string();
            assert!(message.contains(remedy), "{message}");
        }
    }

    #[test]
    fn a_value_past_its_limit_is_refused_with_its_line() {
        let long_password = format!("password = '{}'", "x".repeat(257));
        for line in ["max_players = 129", "tick_rate = 19", "bind = 'here'", &long_password] {
            let message = load(&format!("name = 'x'\n{line}")).unwrap_err().to_string();
            assert!(message.contains("line 2"), "{message}");
        }
    }
}
