//! What lights a level besides its sun: the time of day, and lamps.

use glam::Vec3;
use serde::Deserialize;

use crate::document::{hex_color, point, within};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Light {
    pub sky: Sky,
    pub lamps: Vec<Lamp>,
    /// Lamps shine, and the sky's light falls off indoors. Otherwise it is the same everywhere.
    pub is_baked: bool,
}

impl Light {
    /// They cast none at dusk. It would be 15 m long, and a client must be told of whoever's shadow it may see.
    pub fn has_players_shadows(&self) -> bool {
        self.sky != Sky::Dusk
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sky {
    #[default]
    Day,
    Dusk,
    /// The map's sun is the moon.
    Night,
}

/// It shines all round, and is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Lamp {
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    /// Linear.
    #[serde(default = "usual_color", deserialize_with = "hex_color")]
    pub color: Vec3,
    /// Where its light ends, in metres.
    #[serde(default = "usual_range", deserialize_with = "within::<_, _, 0, 100>")]
    pub range: f32,
    /// At 1, what is next to it is as bright as in the sun.
    #[serde(default = "usual_brightness", deserialize_with = "within::<_, _, 0, 10>")]
    pub brightness: f32,
}

fn usual_color() -> Vec3 {
    Vec3::new(1.0, 0.83, 0.6)
}

fn usual_range() -> f32 {
    10.0
}

fn usual_brightness() -> f32 {
    1.0
}

impl Lamp {
    pub(super) fn usual() -> Self {
        Self {
            at: Vec3::ZERO,
            color: usual_color(),
            range: usual_range(),
            brightness: usual_brightness(),
        }
    }

    /// The light that falls on a face that looks at it from a distance, where sunlight is 1.
    pub fn light_at(&self, metres: f32) -> Vec3 {
        self.color * self.brightness * (1.0 - metres / self.range).max(0.0).powi(2)
    }
}
