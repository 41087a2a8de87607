//! The first set of messages on the reliable stream, and the only module that calls bincode.
//!
//! A variant's position is its number on the wire. The set is closed: new messages go in `messages`.

use bincode::config::standard;
use bytes::Bytes;
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{
    Capabilities, Finish, Kill, MAX_CLIENT_MESSAGE_BYTES, MAX_SERVER_MESSAGE_BYTES, Malformed,
    Standing, Status, Team,
};
use crate::map::MapId;
use crate::sim::{Hole, PlayerId, Pose};
use crate::text;
use crate::time::{Tick, TickRate};

/// The version of this protocol.
pub const VERSION: u16 = 1;
/// The longest password.
pub const MAX_PASSWORD_BYTES: usize = 256;
/// A hello starts with these bytes and then its version, in every release.
const MAGIC: &[u8] = b"HOLDOVER";

/// A client's first message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    pub password: String,
    /// To watch, and not to play.
    pub spectate: bool,
    /// A secret by which the server knows a player who comes back after a drop. Zero is none.
    pub ticket: u64,
}

impl Hello {
    /// With the name cut to what a server would keep of it, so that a long one still fits.
    pub fn new(name: &str, password: &str) -> Self {
        let name = text::clean(name, text::MAX_NAME_CHARS);
        Self { name, password: password.to_owned(), ..Self::default() }
    }

    /// A password as typed, if it fits in a hello.
    pub fn parse_password(text: &str) -> Result<String, String> {
        let fits = text.len() <= MAX_PASSWORD_BYTES;
        fits.then(|| text.to_owned()).ok_or(format!("the limit is {MAX_PASSWORD_BYTES} bytes"))
    }

    pub fn encode(&self) -> Bytes {
        [MAGIC, &VERSION.to_le_bytes(), &encode(self)].concat().into()
    }

    /// What follows one that is sound.
    pub(super) fn trailer<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
        let rest = bytes.strip_prefix(MAGIC)?.strip_prefix(&VERSION.to_le_bytes())?;
        decode::<(Self, T), MAX_CLIENT_MESSAGE_BYTES>(rest).ok().map(|(_, trailer)| trailer)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Goodbye> {
        Self::decode_with_capabilities(bytes).map(|(hello, _)| hello)
    }

    pub fn decode_with_capabilities(bytes: &[u8]) -> Result<(Self, Capabilities), Goodbye> {
        let (version, rest) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or_else(|| Malformed("not a hello".into()))?;
        let version = u16::from_le_bytes(*version);
        if version != VERSION {
            let older = if version > VERSION { "the host" } else { "you" };
            return Err(Goodbye::new(
                Cause::Version,
                format!(
                    "the server speaks protocol version {VERSION} and your game speaks \
                     {version}, so {older} must update Holdover"
                ),
            ));
        }
        Ok((decode::<_, MAX_CLIENT_MESSAGE_BYTES>(rest)?, Capabilities::behind::<Self>(rest)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    Chat(Said),
    /// Whether to send a [`ToClient::Tested`] for each shot.
    Audit(bool),
    /// Send the map of the level with this serial.
    Fetch(u32),
    /// The level with this serial has been built.
    Ready(u32),
    Ask(Request),
    Rename(String),
    #[serde(other)]
    Unknown,
}

/// A line of chat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    pub text: String,
    /// It is for the speaker's team alone, if they have one.
    pub to_team: bool,
}

impl Said {
    pub fn to_all(text: impl Into<String>) -> Self {
        Self { text: text.into(), to_team: false }
    }

    /// With its text made safe to show.
    pub fn cleaned(&self) -> Self {
        Self { text: text::clean(&self.text, text::MAX_LINE_CHARS), to_team: self.to_team }
    }
}

/// What a player can ask of the game, besides commands. The server may do nothing about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// Pause or resume the radio with this index in the map.
    SwitchRadio(u8),
    /// Start the drill with this index in the map, or join its countdown.
    Drill(u8),
    LeaveDrill,
    Side(Team),
    /// From a later release.
    #[serde(other)]
    Unknown,
}

impl ToServer {
    pub fn encode(&self) -> Bytes {
        encode(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        decode::<_, MAX_CLIENT_MESSAGE_BYTES>(bytes)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    /// The first message. A `Level` follows it.
    Welcome(Welcome),
    /// Play stops, and the holes are gone, until the client is ready and gets a `Begin`.
    Level(Level),
    /// The next bytes of the map that was fetched.
    Chunk(Vec<u8>),
    /// The snapshots after this tick are of the level that the client is ready for.
    Begin(Tick),
    /// Players who have joined or whose scores have changed.
    Standings(Vec<Standing>),
    Left(PlayerId),
    Kill(Kill),
    /// From a player, or else from the server.
    Chat {
        from: Option<PlayerId>,
        said: Said,
    },
    Holes(#[serde(with = "super::holes")] Vec<Hole>),
    /// The player nearest to a shot's path, in the pose that the server tested.
    Tested {
        shot: Tick,
        player: PlayerId,
        pose: Pose,
    },
    /// All of the map's, after `Begin` and whenever one is switched.
    Radios(Vec<Radio>),
    Status(Status),
    /// This player has been wounded, from an eye at this point.
    Hurt(Vec3),
    /// To each who has run a drill to its end, then and whenever a rival does.
    Finish(Finish),
    #[serde(other)]
    Unknown,
}

impl ToClient {
    pub fn encode(&self) -> Bytes {
        encode(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        decode::<_, MAX_SERVER_MESSAGE_BYTES>(bytes)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub server_name: String,
    pub you: PlayerId,
    pub rewind_cap_ms: u16,
}

/// What the server plays with. Both ends build their rules from the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// Counts this server's levels, from zero.
    pub serial: u32,
    pub rate: TickRate,
    pub map: MapId,
    /// The size of the map's bundle.
    pub map_bytes: u32,
    /// The text of the weapons file.
    pub weapons: String,
}

/// How far a radio is into its endless tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Radio {
    /// As if without a pause, from this tick on.
    Playing {
        since: Tick,
    },
    Paused {
        ticks: i64,
    },
}

/// Why a connection ended. It travels as QUIC's close code and reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Goodbye {
    pub cause: Cause,
    pub text: String,
}

impl Goodbye {
    pub fn new(cause: Cause, text: impl Into<String>) -> Self {
        Self { cause, text: text.into() }
    }
}

impl From<Malformed> for Goodbye {
    fn from(fault: Malformed) -> Self {
        Self::new(Cause::Misconduct, fault.to_string())
    }
}

/// The discriminant is the close code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Left,
    Shutdown,
    Version,
    Password,
    Full,
    Misconduct,
    TimedOut,
    Kicked,
    Banned,
    /// Too many connections or attempts just now.
    Busy,
    /// A code from a later release, or a failure of the transport.
    Other,
}

impl Cause {
    pub(crate) fn from_code(code: u64) -> Self {
        use Cause::*;
        let known =
            [Left, Shutdown, Version, Password, Full, Misconduct, TimedOut, Kicked, Banned, Busy];
        known.into_iter().find(|&cause| cause as u64 == code).unwrap_or(Other)
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Bytes {
    bincode::serde::encode_to_vec(value, standard()).expect("messages are plain data").into()
}

pub(crate) fn decode<T: DeserializeOwned, const LIMIT: usize>(
    bytes: &[u8],
) -> Result<T, Malformed> {
    let decoded = bincode::serde::decode_from_slice(bytes, standard().with_limit::<LIMIT>());
    decoded.map(|(value, _)| value).map_err(|error| Malformed(error.to_string()))
}

/// An encoding whose length depends on the type alone, so that two values compare byte by byte.
pub(super) fn put_fixed(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let config = standard().with_fixed_int_encoding();
    bincode::serde::encode_into_std_write(value, bytes, config).expect("state is plain data");
}

pub(super) fn take_fixed<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let config = standard().with_fixed_int_encoding().with_limit::<1024>();
    bincode::serde::decode_from_std_read(bytes, config)
        .map_err(|error| Malformed(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_from_a_later_release_reads_as_unknown() {
        assert_eq!(ToClient::decode(&[200, 1, 2, 3]), Ok(ToClient::Unknown));
        assert_eq!(ToServer::decode(&[200, 1, 2, 3]), Ok(ToServer::Unknown));
        assert_eq!(ToServer::decode(&[4, 200, 1]), Ok(ToServer::Ask(Request::Unknown)));
    }

    #[test]
    fn a_huge_length_is_refused_before_anything_is_allocated() {
        assert!(ToServer::decode(&[0, 253, 0, 0, 0, 0, 0, 1, 0, 0]).is_err());
    }
}
