//! Whatever is neither player nor target: a flag, a pickup, a hill. One table holds them all, and the
//! engine names no kind.

mod kind;

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::kind::{Kind, Part, Shape, Sound, Sounds, Touch};
use crate::map::Team;
use crate::sim::PlayerId;

/// The most things in a level at once.
pub const MAX_THINGS: usize = 2048;
/// The most kinds in a level.
const MAX_KINDS: usize = 64;
/// The farthest that a thing lies from the origin, in metres: past the edge of any map.
const MAX_REACH_M: f32 = 10_000.0;

/// It is never used again for another thing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ThingId(u32);

impl ThingId {
    /// The one that follows it. The default is no thing's.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// It holds until the mode begins again.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct KindId(u8);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thing {
    pub kind: KindId,
    pub place: Place,
    /// Whose it is.
    pub team: Option<Team>,
}

impl Thing {
    pub fn new(kind: KindId, place: Place) -> Self {
        Self { kind, place, team: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// `yaw` is in degrees.
    Resting {
        feet: Vec3,
        yaw: f32,
    },
    Carried(PlayerId),
}

impl Place {
    pub fn at(feet: Vec3) -> Self {
        Self::Resting { feet, yaw: 0.0 }
    }
}

/// Why a table does not take a kind or a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ThingError {
    #[error("a level has at most {MAX_KINDS} kinds")]
    TooManyKinds,
    #[error("a level has at most {MAX_THINGS} things")]
    TooManyThings,
    #[error("the thing's kind is not defined")]
    UnknownKind,
    #[error("the thing's place is not a number, or is far outside any map")]
    BadPlace,
}

/// A level's kinds and things. Every thing in it has a known kind and a sound place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Things {
    kinds: Vec<Kind>,
    rows: BTreeMap<ThingId, Thing>,
}

impl Things {
    pub fn get(&self, id: ThingId) -> Option<(&Thing, &Kind)> {
        self.rows.get(&id).map(|thing| (thing, &self.kinds[usize::from(thing.kind.0)]))
    }

    /// Oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ThingId, &Thing, &Kind)> {
        self.rows.iter().map(|(&id, thing)| (id, thing, &self.kinds[usize::from(thing.kind.0)]))
    }

    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    pub fn define(&mut self, kind: Kind) -> Result<KindId, ThingError> {
        if self.kinds.len() == MAX_KINDS {
            return Err(ThingError::TooManyKinds);
        }
        self.kinds.push(kind);
        Ok(KindId(self.kinds.len() as u8 - 1))
    }

    /// Adds, changes or, with `None`, removes a thing.
    pub fn set(&mut self, id: ThingId, thing: Option<Thing>) -> Result<(), ThingError> {
        let Some(thing) = thing else {
            self.rows.remove(&id);
            return Ok(());
        };
        let is_sound = match thing.place {
            Place::Resting { feet, yaw } => feet.length() <= MAX_REACH_M && yaw.is_finite(),
            Place::Carried(_) => true,
        };
        if usize::from(thing.kind.0) >= self.kinds.len() {
            Err(ThingError::UnknownKind)
        } else if !is_sound {
            Err(ThingError::BadPlace)
        } else if self.rows.len() == MAX_THINGS && !self.rows.contains_key(&id) {
            Err(ThingError::TooManyThings)
        } else {
            self.rows.insert(id, thing);
            Ok(())
        }
    }
}
