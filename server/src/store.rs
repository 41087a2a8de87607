//! A server's data folder: its identity and its bans. Each file is replaced in one step, and one that
//! is damaged is reported and left as it is.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use holdover_shared::document;
use holdover_shared::files::{self, FileError};
use holdover_shared::quic::Identity;
use ipnet::IpNet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::backoff::party;

/// With the longest notes, they still fit in a file that can be read back.
pub(crate) const MAX_BANS: usize = 2000;
/// Of a ban's note, in characters.
pub(crate) const MAX_NOTE_CHARS: usize = 100;

/// No other server can open it while this lasts.
pub struct DataFolder {
    path: PathBuf,
    _lock: File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ban {
    #[serde(deserialize_with = "range")]
    pub(crate) address: IpNet,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<Moment>,
    #[serde(default)]
    pub(crate) reason: String,
}

/// Written as 2030-01-31T18:00:00Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment(pub(crate) SystemTime);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BansFile {
    #[serde(deserialize_with = "document::version::<_, 1>")]
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ban: Vec<Ban>,
}

impl DataFolder {
    /// Where the platform keeps a program's data. The game uses the same folder.
    pub fn usual_path() -> Option<PathBuf> {
        Some(directories::BaseDirs::new()?.data_local_dir().join("holdover"))
    }

    pub fn open(path: &Path) -> Result<Self, FileError> {
        let lock =
            std::fs::create_dir_all(path).and_then(|()| File::create(path.join("server.lock")));
        let lock = lock.map_err(|error| FileError::new(path, error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FileError::new(
                path,
                "another server is using this folder: give each its own --data-dir",
            ),
            TryLockError::Error(error) => FileError::new(path, error),
        })?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// It is made on first use.
    pub fn identity(&self) -> Result<Identity, FileError> {
        Identity::load_or_create(&self.path)
    }

    /// Those that have not expired.
    pub(crate) fn bans(&self) -> Result<Vec<Ban>, FileError> {
        let path = self.path.join("bans.toml");
        let Some(text) = files::read_if_present(&path)? else { return Ok(Vec::new()) };
        let file: BansFile = document::parse(&text).map_err(|error| {
            FileError::new(&path, format!("{error}\nmend the file, or delete it to lift every ban"))
        })?;
        Ok(file.ban.into_iter().filter(|ban| ban.holds(SystemTime::now())).collect())
    }

    pub(crate) fn keep_bans(&self, bans: &[Ban]) -> Result<(), FileError> {
        let text = toml::to_string(&BansFile { version: 1, ban: bans.to_vec() })
            .expect("it holds only strings");
        files::write(&self.path.join("bans.toml"), &text)
    }
}

impl Ban {
    pub(crate) fn holds(&self, now: SystemTime) -> bool {
        self.until.is_none_or(|until| now < until.0)
    }

    /// An address, which for IPv6 stands for its /64, or a range such as 192.0.2.0/24.
    pub(crate) fn parse_range(text: &str) -> Option<IpNet> {
        let single = || text.trim().parse().ok().map(party);
        text.trim().parse::<IpNet>().ok().map(|range| range.trunc()).or_else(single)
    }

    /// How long it lasts and why, to follow "banned".
    pub(crate) fn terms(&self) -> String {
        let until = self
            .until
            .map(|until| format!(" until {}", humantime::format_rfc3339_seconds(until.0)));
        let reason = holdover_shared::text::clean(&self.reason, MAX_NOTE_CHARS);
        format!(
            "{}{}{reason}",
            until.unwrap_or_default(),
            if reason.is_empty() { "" } else { ": " }
        )
    }
}

fn range<'de, D: Deserializer<'de>>(input: D) -> Result<IpNet, D::Error> {
    Ban::parse_range(&String::deserialize(input)?)
        .ok_or_else(|| Error::custom("write it as \"192.0.2.7\" or \"192.0.2.0/24\""))
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&humantime::format_rfc3339_seconds(self.0))
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(input)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        humantime::parse_rfc3339_weak(text.trim())
            .map(Self)
            .map_err(|_| Error::custom("write it in UTC, as 2030-01-31T18:00:00Z"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bans_typed_by_hand_are_read_and_expired_ones_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let typed = "\u{feff}version = 1\r\n[[ban]]\r\naddress = ' 192.0.2.9/24'\r\nuntil = 2999-01-01T00:00:00Z\r\n\
                     [[ban]]\naddress = '::ffff:192.0.2.7'\n[[ban]]\naddress = '::1'\nuntil = '2001-01-01 00:00:00'";
        std::fs::write(folder.path().join("bans.toml"), typed).unwrap();
        let store = DataFolder::open(folder.path()).unwrap();
        let bans = store.bans().unwrap();
        let lines =
            Vec::from_iter(bans.iter().map(|ban| format!("{}{}", ban.address, ban.terms())));
        assert_eq!(lines, ["192.0.2.0/24 until 2999-01-01T00:00:00Z", "192.0.2.7/32"]);
        store.keep_bans(&bans).unwrap();
        assert_eq!(store.bans().unwrap(), bans);
    }

    #[test]
    fn bans_of_version_1_still_open() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("bans.toml"),
            include_str!("../../tests/samples/1/bans.toml"),
        )
        .unwrap();
        let bans = DataFolder::open(folder.path()).unwrap().bans().unwrap();
        let lines =
            Vec::from_iter(bans.iter().map(|ban| format!("{}{}", ban.address, ban.terms())));
        assert_eq!(lines, ["192.0.2.7/32: aimbot", "2001:db8::/64 until 2999-01-31T18:00:00Z"]);
    }

    #[test]
    fn the_most_bans_with_the_longest_notes_can_be_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let address = Ban::parse_range("2001:db8:1111:2222:3333:4444:5555:6666/128").unwrap();
        let until = Some(Moment(SystemTime::now() + std::time::Duration::from_secs(999)));
        let ban = Ban { address, until, reason: "𝔁".repeat(MAX_NOTE_CHARS) };
        let store = DataFolder::open(folder.path()).unwrap();
        store.keep_bans(&vec![ban; MAX_BANS]).unwrap();
        assert_eq!(store.bans().unwrap().len(), MAX_BANS);
    }
}
