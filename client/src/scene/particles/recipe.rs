//! Effects as `assets/particles.toml` describes them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use holdover_shared::document;
use rand::Rng;
use serde::{Deserialize, Deserializer};

use crate::render::Picture;

/// Each effect's emitters, by its name.
pub(super) struct Recipes(BTreeMap<String, Vec<Emitter>>);

/// Lengths are metres, times are seconds and angles are degrees.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Emitter {
    pub(super) picture: Picture,
    pub(super) count: Varied,
    pub(super) speed: Varied,
    /// Half the angle of the cone in which particles leave.
    pub(super) spread: f32,
    pub(super) life: Varied,
    pub(super) size: Varied,
    /// The size at the end of life, over the size at the start.
    pub(super) growth: f32,
    /// Makes the picture this long, and lays it along the flight.
    pub(super) streak: Option<f32>,
    pub(super) gravity: f32,
    /// The rate at which speed decays.
    pub(super) drag: f32,
    /// Without one, a particle takes the colour of what it came from.
    #[serde(deserialize_with = "hex")]
    pub(super) color: Option<Srgba>,
    pub(super) opacity: f32,
    pub(super) glow: u8,
    /// Its particles move with the model or the bone that it is on.
    pub(super) attached: bool,
    /// Its particles end where the way is blocked.
    pub(super) stops: bool,
    /// What each particle leaves behind as it flies, and what it ends in.
    pub(super) trail: Option<Trail>,
    pub(super) burst: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trail {
    pub(super) effect: String,
    pub(super) every: f32,
}

/// A mean, and the most that it varies either way.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Varied(f32, f32);

impl Varied {
    pub(super) fn roll(self, dice: &mut impl Rng) -> f32 {
        self.0 + self.1 * dice.random_range(-1.0..=1.0)
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            picture: Picture::Puff,
            count: Varied(1.0, 0.0),
            speed: Varied(0.0, 0.0),
            spread: 0.0,
            life: Varied(1.0, 0.0),
            size: Varied(0.1, 0.0),
            growth: 1.0,
            streak: None,
            gravity: 0.0,
            drag: 0.0,
            color: None,
            opacity: 1.0,
            glow: 0,
            attached: false,
            stops: false,
            trail: None,
            burst: None,
        }
    }
}

fn hex<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Srgba>, D::Error> {
    Srgba::hex(String::deserialize(input)?).map(Some).map_err(serde::de::Error::custom)
}

impl Recipes {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let recipes = Self(document::parse(text)?);
        for Emitter { trail, burst, .. } in recipes.0.values().flatten() {
            for name in burst.iter().chain(trail.iter().map(|trail| &trail.effect)) {
                ensure!(recipes.0.contains_key(name), "there is no effect named {name:?}");
            }
        }
        Ok(recipes)
    }

    /// An effect that is not described has no emitters.
    pub(super) fn get(&self, name: &str) -> &[Emitter] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}
