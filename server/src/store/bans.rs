//! `bans.toml`, with the bans and the mutes. Hosts edit it by hand too, so a change keeps its comments and its layout.

use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use holdover_shared::document::{self, MAX_DOCUMENT_BYTES};
use holdover_shared::files::{self, FileError};
use holdover_shared::protocol::KeyId;
use ipnet::IpNet;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table};

use super::DataFolder;
use crate::backoff::party;

/// Of a ban's note, in characters.
pub(crate) const MAX_NOTE_CHARS: usize = 100;

/// A ban or a mute: of an id, of an address, or of both.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ban {
    pub(crate) id: Option<KeyId>,
    #[serde(default, deserialize_with = "range")]
    pub(crate) address: Option<IpNet>,
    /// What they were called. It is only for the host's eyes.
    #[serde(default)]
    pub(crate) name: String,
    pub(crate) until: Option<Moment>,
    #[serde(default)]
    pub(crate) reason: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sanction {
    Ban,
    Mute,
}

impl Sanction {
    /// Its command, and its table in the file.
    pub(crate) fn word(self) -> &'static str {
        ["ban", "mute"][self as usize]
    }
}

/// In the order of [`Sanction`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sanctions([Vec<Ban>; 2]);

impl Sanctions {
    pub(crate) fn of(&self, kind: Sanction) -> &[Ban] {
        &self.0[kind as usize]
    }

    /// Of those that hold for someone, the one that lasts longest.
    pub(crate) fn on(
        &self,
        kind: Sanction,
        id: Option<KeyId>,
        address: Option<IpAddr>,
    ) -> Option<&Ban> {
        let (now, address) = (SystemTime::now(), address.map(|own| own.to_canonical()));
        let covers = |ban: &&Ban| {
            (id.is_some() && ban.id == id)
                || ban.address.zip(address).is_some_and(|(all, own)| all.contains(&own))
        };
        let holding = self.of(kind).iter().filter(covers).filter(|ban| ban.holds(now));
        holding.max_by_key(|ban| ban.left(now))
    }

    fn holding(self) -> Self {
        Self(self.0.map(|all| all.into_iter().filter(|own| own.holds(SystemTime::now())).collect()))
    }
}

/// Written as 2030-01-31T18:00:00Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment(pub(crate) SystemTime);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BansFile {
    #[serde(rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    #[serde(default)]
    ban: Vec<Ban>,
    #[serde(default)]
    mute: Vec<Ban>,
}

impl DataFolder {
    /// Those that have not expired.
    pub(crate) fn sanctions(&self) -> Result<Sanctions, FileError> {
        Ok(self.read_bans()?.1.holding())
    }

    /// Lifts those of a kind that `goes` picks and those that have expired, and adds a `new` one. Returns
    /// all that hold.
    pub(crate) fn change_sanctions(
        &self,
        kind: Sanction,
        goes: impl Fn(&Ban) -> bool,
        new: Option<Ban>,
    ) -> Result<Sanctions, FileError> {
        let (path, (text, mut all)) = (self.path.join("bans.toml"), self.read_bans()?);
        let mut file: DocumentMut = text.parse().expect("it has just been parsed");
        let old = &mut all.0[kind as usize];
        let stays = |ban: &Ban| !goes(ban) && ban.holds(SystemTime::now());
        match file.entry(kind.word()).or_insert(ArrayOfTables::new().into()) {
            Item::Value(toml_edit::Value::Array(list)) => {
                let mut old = old.iter();
                list.retain(|_| old.next().is_some_and(stays));
                list.extend(new.iter().map(|ban| ban.table().into_inline_table()));
            }
            item => {
                let tables =
                    item.as_array_of_tables_mut().expect("it has just been read as a list");
                let orphans = retain_with_comments(tables, old.iter().map(stays));
                tables.extend(new.iter().map(Ban::table));
                file.set_trailing(orphans + file.trailing().as_str().unwrap_or_default());
            }
        }
        let text = file.to_string();
        if text.len() > MAX_DOCUMENT_BYTES {
            let fault =
                format!("it is full at {MAX_DOCUMENT_BYTES} bytes: lift some bans, or ban a range");
            return Err(FileError::new(path, fault));
        }
        files::write(&path, &text)?;
        old.retain(stays);
        old.extend(new);
        Ok(all.holding())
    }

    /// The file's text, and all that it lists.
    fn read_bans(&self) -> Result<(String, Sanctions), FileError> {
        let path = self.path.join("bans.toml");
        let text = files::read_if_present(&path)?.unwrap_or("version = 1\n".into());
        let file: BansFile = document::parse(&text).map_err(|error| {
            FileError::new(&path, format!("{error}\nmend the file, or delete it to lift every ban"))
        })?;
        if file.ban.iter().chain(&file.mute).any(|own| own.id.is_none() && own.address.is_none()) {
            return Err(FileError::new(
                &path,
                "each ban and each mute needs an `id` or an `address`",
            ));
        }
        Ok((text, Sanctions([file.ban, file.mute])))
    }
}

/// The comments above a table that goes pass to the next. Returns those that no table follows.
fn retain_with_comments(tables: &mut ArrayOfTables, stays: impl Iterator<Item = bool>) -> String {
    let mut comments = String::new();
    for (mut table, stays) in std::mem::take(tables).into_iter().zip(stays) {
        let above = table.decor().prefix().and_then(RawString::as_str).unwrap_or_default();
        if stays || above.contains('#') {
            comments += above;
        }
        if stays {
            table.decor_mut().set_prefix(std::mem::take(&mut comments));
            tables.push(table);
        }
    }
    comments
}

impl Ban {
    pub(crate) fn holds(&self, now: SystemTime) -> bool {
        self.until.is_none_or(|until| now < until.0)
    }

    pub(crate) fn left(&self, now: SystemTime) -> Duration {
        self.until.map_or(Duration::MAX, |until| until.0.duration_since(now).unwrap_or_default())
    }

    /// Whom it is of.
    pub(crate) fn subject(&self) -> String {
        let name = holdover_shared::text::clean(&self.name, MAX_NOTE_CHARS);
        let name = (!name.is_empty()).then(|| format!("({name})"));
        let parts = [self.id.map(String::from), self.address.map(|own| own.to_string()), name];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    }

    /// An address, which for IPv6 stands for its /64, or a range such as 192.0.2.0/24.
    pub(crate) fn parse_range(text: &str) -> Option<IpNet> {
        let single = || text.trim().parse().ok().map(party);
        text.trim().parse::<IpNet>().ok().map(|range| range.trunc()).or_else(single)
    }

    fn table(&self) -> Table {
        let until = self.until.map(|until| humantime::format_rfc3339_seconds(until.0).to_string());
        let (id, address) = (self.id.map(String::from), self.address.map(|own| own.to_string()));
        let (name, reason) =
            (Some(self.name.clone()).filter(|own| !own.is_empty()), Some(self.reason.clone()));
        let keys = [
            ("id", id),
            ("address", address),
            ("name", name),
            ("until", until),
            ("reason", reason),
        ];
        keys.into_iter().filter_map(|(key, text)| Some((key, toml_edit::value(text?)))).collect()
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

fn range<'de, D: Deserializer<'de>>(input: D) -> Result<Option<IpNet>, D::Error> {
    Ban::parse_range(&String::deserialize(input)?)
        .map(Some)
        .ok_or_else(|| Error::custom("write it as \"192.0.2.7\" or \"192.0.2.0/24\""))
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

    impl DataFolder {
        fn bans(&self) -> Result<Vec<Ban>, FileError> {
            Ok(self.sanctions()?.of(Sanction::Ban).to_vec())
        }

        fn change_ban(
            &self,
            address: Option<IpNet>,
            new: Option<Ban>,
        ) -> Result<Vec<Ban>, FileError> {
            let all = self.change_sanctions(Sanction::Ban, |ban| ban.address == address, new)?;
            Ok(all.of(Sanction::Ban).to_vec())
        }
    }

    #[test]
    fn bans_and_mutes_by_id_of_the_second_release_still_open() {
        let (store, _folder) = store_of(include_str!("../../../tests/samples/2/bans.toml"));
        let (all, id) =
            (store.sanctions().unwrap(), "0123456789abcdef0123456789abcdef".parse().ok());
        let on = |kind, id, address: &str| {
            all.on(kind, id, address.parse().ok()).map(|own| own.reason.as_str())
        };
        assert_eq!(on(Sanction::Ban, id, "198.51.100.1"), Some("aimbot"));
        assert_eq!(on(Sanction::Ban, None, "192.0.2.7"), Some("aimbot"));
        assert_eq!(
            (on(Sanction::Ban, None, "192.0.2.9"), on(Sanction::Mute, None, "192.0.2.9")),
            (None, Some("spam"))
        );
    }

    #[test]
    fn bans_typed_by_hand_are_read_and_expired_ones_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let typed = "\u{feff}version = 1\r\n[[ban]]\r\naddress = ' 192.0.2.9/24'\r\nuntil = 2999-01-01T00:00:00Z\r\n\
                     [[ban]]\naddress = '::ffff:192.0.2.7'\n[[ban]]\naddress = '::1'\nuntil = '2001-01-01 00:00:00'";
        std::fs::write(folder.path().join("bans.toml"), typed).unwrap();
        let store = DataFolder::open(folder.path()).unwrap();
        let bans = store.bans().unwrap();
        let lines = Vec::from_iter(bans.iter().map(|ban| ban.subject() + &ban.terms()));
        assert_eq!(lines, ["192.0.2.0/24 until 2999-01-01T00:00:00Z", "192.0.2.7/32"]);
        assert_eq!(store.change_ban(bans[1].address, Some(bans[1].clone())).unwrap(), bans);
        assert_eq!(store.bans().unwrap(), bans);
    }

    #[test]
    fn bans_of_version_1_still_open() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("bans.toml"),
            include_str!("../../../tests/samples/1/bans.toml"),
        )
        .unwrap();
        let bans = DataFolder::open(folder.path()).unwrap().bans().unwrap();
        let lines = Vec::from_iter(bans.iter().map(|ban| ban.subject() + &ban.terms()));
        assert_eq!(lines, ["192.0.2.7/32: aimbot", "2001:db8::/64 until 2999-01-31T18:00:00Z"]);
    }

    fn store_of(text: &str) -> (DataFolder, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bans.toml"), text).unwrap();
        (DataFolder::open(folder.path()).unwrap(), folder)
    }

    fn ban_of(address: &str) -> Ban {
        Ban { address: Ban::parse_range(address), reason: "\"x\"".into(), ..Ban::default() }
    }

    #[test]
    fn a_ban_and_an_unban_keep_the_files_comments() {
        let (store, folder) = store_of(
            "# Ours\nversion = 1\n\n# From the cup\n[[ban]]\naddress = '10.0.0.1'\n\n\
             [[ban]]\naddress = '10.0.0.2' # twice\n# The end\n",
        );
        let (old, new) = (ban_of("10.0.0.1"), ban_of("10.0.0.3"));
        store.change_ban(new.address, Some(new.clone())).unwrap();
        let held = store.change_ban(old.address, None).unwrap();
        assert!(held == store.bans().unwrap() && held.len() == 2 && held[1] == new);
        let text = std::fs::read_to_string(folder.path().join("bans.toml")).unwrap();
        let comments = ["# Ours", "# From the cup", "# twice", "# The end"];
        assert!(comments.iter().all(|comment| text.contains(comment)), "{text}");
    }

    #[test]
    fn no_change_leaves_a_file_too_large_to_start_with() {
        let addresses = || (0..27_000_u32).map(|n| std::net::Ipv4Addr::from(n + (10 << 24)));
        let tables = String::from_iter(addresses().map(|a| format!("[[ban]]\naddress='{a}'\n")));
        let inline = String::from_iter(addresses().map(|a| format!("{{address='{a}'}},")));
        for list in [tables, format!("ban=[{inline}]\n")] {
            let padding = "#".repeat(MAX_DOCUMENT_BYTES - list.len() - 12);
            let (store, _folder) = store_of(&format!("version=1\n{padding}\n{list}"));
            let new = ban_of("192.0.2.1");
            let refusal = store.change_ban(new.address, Some(new)).unwrap_err().to_string();
            assert!(refusal.contains("it is full"), "{refusal}");
            store.change_ban(ban_of("10.0.0.7").address, None).unwrap();
            assert_eq!(store.bans().unwrap().len(), 26_999);
        }
    }
}
