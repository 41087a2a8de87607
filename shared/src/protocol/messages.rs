//! The second set of stream messages. The first release reads each as `Unknown`.
//!
//! A variant's position is its number on the wire: add new ones just before `Unknown`.

use std::collections::BTreeMap;

use bytes::Bytes;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::stream::{decode, encode};
use super::{MAX_CLIENT_MESSAGE_BYTES, MAX_SERVER_MESSAGE_BYTES, Malformed};
use crate::sim::{MAX_PLAYERS, PlayerId};
use crate::text;
use crate::things::{Thing, ThingId, Things};
use crate::time::Tick;

/// Each of these messages starts with it. It is past the number of every message of the first set.
const SECOND_SET: u8 = 100;
/// The most that a HUD shows at once.
pub const MAX_HUD_ITEMS: usize = 8;
/// The most columns that a mode adds to the scoreboard.
pub const MAX_COLUMNS: usize = 3;
/// Of a column's title.
const MAX_TITLE_CHARS: usize = 10;
/// Of an item's words.
const MAX_HUD_CHARS: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ServerMessage {
    /// The whole table: the TOML of each kind, and every thing.
    AllThings(Vec<String>, Vec<(ThingId, Thing)>),
    /// What things have become in a tick. One that is `None` has been removed.
    ChangedThings(Tick, Vec<(ThingId, Option<Thing>)>),
    /// All that the mode puts on this player's HUD.
    Hud(Vec<HudItem>),
    Sidelines(Sidelines),
    /// All that the mode adds to the scoreboard.
    Columns(Vec<Column>),
    /// One of this player's projectiles has harmed another player, or struck a target.
    BlastHit,
    /// The packed moments before this player's death, as the killer who is named saw them.
    KillCam(PlayerId, Vec<u8>),
    /// No tick follows this one until the milliseconds have passed, which a later message gives.
    Pause(Tick, Option<u32>),
    Prompt(Option<Prompt>),
    /// From a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ClientMessage {
    Use(ThingId),
    /// Whether to send a [`ServerMessage::KillCam`] after each death.
    WantKillCam(bool),
    /// From a later release.
    #[serde(other)]
    Unknown,
}

/// What a player is told only while they are out of the fight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sidelines {
    /// For a spectator, everyone's. For the dead, their killer's at the kill.
    pub healths: Vec<(PlayerId, u8)>,
    pub respawn_at: Option<Tick>,
}

impl Sidelines {
    pub fn health(&self, of: PlayerId) -> Option<u8> {
        self.healths.iter().find(|&&(id, _)| id == of).map(|&(_, health)| health)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.healths.len() <= MAX_PLAYERS && self.respawn_at.is_none_or(Tick::is_possible_deadline)
    }
}

/// What the server asks or says apart from the game: a vote, who is ready, or a pause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prompt {
    pub title: String,
    /// A player takes one by saying `!1`, `!2` or `!3`.
    pub choices: Vec<String>,
    /// The index of the one that this player has taken.
    pub chosen: Option<u8>,
}

impl Prompt {
    pub const MAX_CHOICES: usize = 3;

    pub fn new(title: &str, choices: &[impl AsRef<str>], chosen: Option<u8>) -> Self {
        let clean = |words: &str| text::clean(words, MAX_HUD_CHARS);
        let choices = choices.iter().take(Self::MAX_CHOICES).map(|own| clean(own.as_ref()));
        Self { title: clean(title), choices: choices.collect(), chosen }
    }
}

/// A number for each player, on the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Column {
    pub title: String,
    /// One who is not in it has zero.
    pub counts: BTreeMap<PlayerId, i32>,
}

impl Column {
    /// The title is cut to ten characters.
    pub fn new(title: &str) -> Self {
        Self { title: text::clean(title, MAX_TITLE_CHARS), counts: BTreeMap::new() }
    }

    pub(crate) fn cleaned(self) -> Self {
        Self { counts: self.counts, ..Self::new(&self.title) }
    }
}

/// Something that a mode puts on a HUD.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HudItem {
    /// Under the match's clock.
    Line(String),
    /// The same, followed by the time that is left until a tick.
    Timer(String, Tick),
    /// A label on a point of the world, seen through walls and on the minimap.
    Marker(String, Vec3),
}

impl HudItem {
    /// Made safe to show, unless its time or its place is impossible.
    pub fn cleaned(&self) -> Option<Self> {
        let clean = |words: &String| text::clean(words, MAX_HUD_CHARS);
        match self {
            Self::Line(words) => Some(Self::Line(clean(words))),
            Self::Timer(words, end) => {
                end.is_possible_deadline().then(|| Self::Timer(clean(words), *end))
            }
            Self::Marker(words, at) => (at.length() < 1e5).then(|| Self::Marker(clean(words), *at)),
        }
    }
}

impl ServerMessage {
    pub fn all_of(things: &Things) -> Self {
        let kinds = things.kinds().iter().map(|kind| kind.text().to_owned());
        Self::AllThings(kinds.collect(), things.iter().map(|(id, &thing, _)| (id, thing)).collect())
    }

    pub fn encode(&self) -> Bytes {
        encode(&(SECOND_SET, self))
    }

    /// `None` for a message of the first set.
    pub fn decode(bytes: &[u8]) -> Option<Result<Self, Malformed>> {
        bytes.strip_prefix(&[SECOND_SET]).map(decode::<_, MAX_SERVER_MESSAGE_BYTES>)
    }
}

impl ClientMessage {
    pub fn encode(&self) -> Bytes {
        encode(&(SECOND_SET, self))
    }

    /// `None` for a message of the first set.
    pub fn decode(bytes: &[u8]) -> Option<Result<Self, Malformed>> {
        bytes.strip_prefix(&[SECOND_SET]).map(decode::<_, MAX_CLIENT_MESSAGE_BYTES>)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{ToClient, ToServer};

    #[test]
    fn the_first_set_passes_over_the_second_and_the_second_over_what_is_later() {
        assert_eq!(
            ToClient::decode(&ServerMessage::Hud(Vec::new()).encode()),
            Ok(ToClient::Unknown)
        );
        let usage = ClientMessage::Use(ThingId::default());
        assert_eq!(ToServer::decode(&usage.encode()), Ok(ToServer::Unknown));
        assert_eq!(ClientMessage::decode(&usage.encode()), Some(Ok(usage)));
        assert_eq!(ServerMessage::decode(&[SECOND_SET, 99, 1]), Some(Ok(ServerMessage::Unknown)));
        assert_eq!(ClientMessage::decode(&ToServer::Audit(true).encode()), None);
    }
}
