//! What shots leave behind. All of it is cosmetic: nothing here reaches the simulation.

mod cases;
mod decal;
mod hitboxes;
mod holes;
mod scorches;

use bevy::prelude::*;

use crate::frame::FrameStep;

/// Seconds until the entity is removed.
#[derive(Component)]
struct Lifetime(f32);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((cases::plugin, hitboxes::plugin, holes::plugin, scorches::plugin))
        .add_systems(Update, expire.before(FrameStep::Draw));
}

fn expire(mut commands: Commands, time: Res<Time>, mut mortals: Query<(Entity, &mut Lifetime)>) {
    for (entity, mut lifetime) in &mut mortals {
        lifetime.0 -= time.delta_secs();
        if lifetime.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
