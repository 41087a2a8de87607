//! What a level says about its players: how they move, and what a life starts with.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::document::{some_within, within};
use crate::text::{self, MAX_NAME_CHARS};

/// Top speed on foot, in metres a second, unless a level says otherwise.
pub(crate) const USUAL_SPEED: f32 = 5.8;
/// m/s. At the usual gravity it lifts the feet by one metre.
const JUMP_SPEED: f32 = 6.4;
/// In a list of weapons. It may name some that a match lacks.
const MAX_NAMES: usize = 64;

/// A map's `[movement]`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Movement {
    /// On foot, in metres a second.
    #[serde(deserialize_with = "within::<_, _, 1, 20>")]
    pub speed: f32,
    /// How high, in metres.
    #[serde(deserialize_with = "some_within::<_, 0, 20>")]
    jump: Option<f32>,
    /// The highest ledge that is walked over, and the deepest drop that the feet follow, in metres.
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    step_height: f32,
    /// m/s².
    #[serde(deserialize_with = "within::<_, _, 1, 60>")]
    pub gravity: f32,
    /// m/s².
    #[serde(deserialize_with = "within::<_, _, 0, 100>")]
    pub air_control: f32,
}

impl Default for Movement {
    /// Gravity is twice the Earth's, since the true one feels like floating. Air control is enough to
    /// steer a jump, and too little to reverse one.
    fn default() -> Self {
        Self { speed: USUAL_SPEED, jump: None, step_height: 0.4, gravity: 20.0, air_control: 9.0 }
    }
}

impl Movement {
    /// In metres a second.
    pub fn jump_speed(&self) -> f32 {
        self.jump.map_or(JUMP_SPEED, |height| (2.0 * self.gravity * height).sqrt())
    }

    /// In metres. With none at all, the feet could not follow a slope.
    pub fn step_height(&self) -> f32 {
        self.step_height.max(0.1)
    }
}

/// A map's `[life]`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Life {
    /// By name. Without a list it starts with all.
    #[serde(deserialize_with = "some_names")]
    pub weapons: Option<Vec<String>>,
    /// For each of them. Without a number, ammunition never runs out.
    pub spare_magazines: Option<u8>,
    /// Health comes back by itself, in a mode that has that.
    pub healing: bool,
}

impl Default for Life {
    fn default() -> Self {
        Self { weapons: None, spare_magazines: None, healing: true }
    }
}

fn some_names<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    let names = Vec::<String>::deserialize(input)?;
    if names.len() > MAX_NAMES {
        return Err(Error::custom(format!("the limit is {MAX_NAMES} weapons")));
    }
    Ok(Some(names.iter().map(|name| text::clean(name, MAX_NAME_CHARS)).collect()))
}
