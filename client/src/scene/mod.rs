//! The world as the current frame shows it. Nothing here reaches the simulation.

pub(crate) mod marks;

pub(crate) mod happenings;

pub(crate) mod camera;

mod level;

mod targets;

mod things;

pub(crate) mod models;

pub(crate) mod avatars;

pub(crate) mod viewmodel;

mod projectiles;

mod effects;

pub(crate) mod particles;

use bevy::prelude::*;

pub(crate) use self::level::Lightmaps;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((happenings::plugin, camera::plugin, level::plugin, targets::plugin))
        .add_plugins((things::plugin, models::plugin, avatars::plugin, viewmodel::plugin))
        .add_plugins((projectiles::plugin, effects::plugin, particles::plugin));
}
