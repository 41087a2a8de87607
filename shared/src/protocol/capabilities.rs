//! What a peer can do beyond the first release. It trails the hello and the welcome, where that
//! release passes over it.

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stream::{decode, encode};
use super::{Cause, Goodbye, MAX_SERVER_MESSAGE_BYTES};
use crate::map::{Edition, Outline};
use crate::sim::{PlayerId, Rules, Wake, WeaponSpec};

/// A set. The default is the empty one, of the first release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities(u64);

impl Capabilities {
    /// It builds maps by [`Edition::Second`], and knows movers, projectiles and round players.
    const SECOND_EDITION: Self = Self(1);
    /// It knows things, the mode's HUD, and players who do not carry every weapon.
    pub const OPEN_MODES: Self = Self(1 << 1);
    /// It reads players row by row, and hears those who are hidden from it.
    pub(crate) const VEILS: Self = Self(1 << 2);
    /// It stops its clocks for a pause.
    pub const PAUSES: Self = Self(1 << 3);
    /// Those of this release.
    pub const OURS: Self =
        Self(Self::SECOND_EDITION.0 | Self::OPEN_MODES.0 | Self::VEILS.0 | Self::PAUSES.0);

    /// Those that both have.
    pub fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// `message`, which is a hello or a welcome, with these after it.
    pub fn after(self, message: Bytes) -> Bytes {
        if self == Self::default() { message } else { [message, encode(&self)].concat().into() }
    }

    /// Those that follow a `T`.
    pub(crate) fn behind<T: DeserializeOwned>(bytes: &[u8]) -> Self {
        decode::<(T, Self), MAX_SERVER_MESSAGE_BYTES>(bytes).map_or(Self(0), |(_, own)| own)
    }

    /// Whether a client with these builds `rules` as this server does.
    pub fn check(self, rules: &Rules) -> Result<(), Goodbye> {
        let knows_weapons = || {
            self.has(Self::SECOND_EDITION)
                || rules.weapons.iter().all(WeaponSpec::is_of_first_release)
        };
        let text = if rules.map.edition > self.edition() {
            "this server's map needs a newer game: update Holdover"
        } else if !knows_weapons() {
            "this server's weapons need a newer game: update Holdover"
        } else {
            return Ok(());
        };
        Err(Goodbye::new(Cause::Version, text))
    }

    pub(crate) fn edition(self) -> Edition {
        if self.has(Self::SECOND_EDITION) { Edition::Second } else { Edition::First }
    }

    pub fn has(self, wanted: Self) -> bool {
        self.shared_with(wanted) == wanted
    }
}

impl Wake {
    /// Its owner moves as both ends know how to, given what they can both do.
    pub fn shared(owner: PlayerId, capabilities: Capabilities) -> Self {
        let is_round = capabilities.has(Capabilities::SECOND_EDITION);
        Self::with_outline(owner, if is_round { Outline::Round } else { Outline::Square })
    }
}
