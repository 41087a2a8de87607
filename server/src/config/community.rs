//! The settings about people: who may come, who is in charge, and what can be voted on.

use std::sync::Arc;

use holdover_shared::document::within;
use holdover_shared::protocol::KeyId;
use serde::{Deserialize, Serialize};

/// `[players]` in the server's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Access {
    /// They have reserved places too, and are always allowed.
    pub admins: Ids,
    pub reserved: Ids,
    /// How many places there are for those beyond `max_players`.
    #[serde(deserialize_with = "within::<_, _, 0, 128>")]
    pub reserved_places: u8,
    /// Unless it is empty, nobody else is let in.
    pub allow: Ids,
    pub require_id: bool,
}

impl Default for Access {
    fn default() -> Self {
        let (admins, reserved, allow) = Default::default();
        Self { admins, reserved, reserved_places: 2, allow, require_id: false }
    }
}

impl Access {
    pub(crate) fn has_place_for(&self, id: Option<KeyId>) -> bool {
        self.admins.has(id) || self.reserved.has(id)
    }
}

/// A set. Copies are cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<KeyId>", into = "Vec<KeyId>")]
pub struct Ids(Arc<[KeyId]>);

impl Ids {
    pub(crate) fn has(&self, id: Option<KeyId>) -> bool {
        id.is_some_and(|id| self.0.binary_search(&id).is_ok())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Vec<KeyId>> for Ids {
    fn from(mut ids: Vec<KeyId>) -> Self {
        ids.sort();
        Self(ids.into())
    }
}

impl From<Ids> for Vec<KeyId> {
    fn from(ids: Ids) -> Self {
        ids.0.to_vec()
    }
}

/// `[votes]` in the server's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VoteRules {
    /// At the results.
    pub next_map: bool,
    /// These three can be called in play.
    pub kick: bool,
    pub restart: bool,
    pub map: bool,
    /// Of those who were playing when it was called.
    #[serde(deserialize_with = "within::<_, _, 51, 100>")]
    pub quorum_percent: u8,
    #[serde(deserialize_with = "within::<_, _, 5, 300>")]
    pub seconds: u16,
    /// Before the same player or address calls another.
    #[serde(deserialize_with = "within::<_, _, 0, 3600>")]
    pub wait_seconds: u16,
}

/// One person with several connections could pass any of the three, so they are off.
impl Default for VoteRules {
    fn default() -> Self {
        let (kick, restart, map) = Default::default();
        Self {
            next_map: true,
            kick,
            restart,
            map,
            quorum_percent: 60,
            seconds: 30,
            wait_seconds: 90,
        }
    }
}
