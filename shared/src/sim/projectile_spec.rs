//! A weapon's `[weapon.projectile]`. `assets/launchers.toml` explains each key.

use serde::Deserialize;

use crate::document::{some_within, within};

/// The longest that anything flies or lies, in seconds.
pub(super) const MAX_FUSE_S: i32 = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProjectileModel {
    #[default]
    Rocket,
    Grenade,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectileSpec {
    #[serde(default)]
    pub model: ProjectileModel,
    /// Metres a second.
    #[serde(deserialize_with = "within::<_, _, 1, 200>")]
    pub speed: f32,
    /// m/s².
    #[serde(default, deserialize_with = "within::<_, _, 0, 60>")]
    pub gravity: f32,
    /// The share of its speed that it keeps at a wall. With none, it goes off there.
    #[serde(default, deserialize_with = "within::<_, _, 0, 1>")]
    pub bounce: f32,
    #[serde(default, deserialize_with = "some_within::<_, 0, MAX_FUSE_S>")]
    pub(super) fuse_seconds: Option<f32>,
    /// Without one, it harms only whom it strikes.
    #[serde(default)]
    pub blast: BlastSpec,
}

/// Damage and push are those at its middle, and fall evenly to nothing at its radius.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BlastSpec {
    /// Metres.
    #[serde(deserialize_with = "within::<_, _, 0, 30>")]
    pub radius: f32,
    pub damage: u8,
    /// Metres a second.
    #[serde(default, deserialize_with = "within::<_, _, 0, 50>")]
    pub push: f32,
    /// The share of the damage that its own shooter takes.
    #[serde(default = "whole", deserialize_with = "within::<_, _, 0, 1>")]
    pub own_damage: f32,
    /// The share that a wall keeps off.
    #[serde(default = "whole", deserialize_with = "within::<_, _, 0, 1>")]
    pub cover: f32,
}

fn whole() -> f32 {
    1.0
}
