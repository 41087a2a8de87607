//! Muzzle flash, smoke, tracers, sparks, dust and blasts. All of it is cosmetic.

mod ordnance;
mod recipe;
mod swarm;
mod triggers;

use std::sync::LazyLock;

use bevy::prelude::*;

use self::recipe::Recipes;
use self::swarm::Swarm;
use crate::frame::{CurrentFrame, FrameStep};
use crate::render::Sprites;
use crate::scene::viewmodel::Held;

static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
    Recipes::parse(include_str!("../../../../assets/particles.toml"))
        .expect("assets/particles.toml")
});

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Swarm::new(&RECIPES)).add_systems(
        Update,
        (advance, triggers::emit, ordnance::emit, draw).chain().in_set(FrameStep::Effects),
    );
}

fn advance(
    (frame, time): (Res<CurrentFrame>, Res<Time>),
    held: Res<Held>,
    bones: Query<&GlobalTransform>,
    mut swarm: ResMut<Swarm>,
) {
    let locate = |carrier| {
        if carrier == held.entity { Some(held.place) } else { bones.get(carrier).ok().copied() }
    };
    if frame.cut {
        swarm.clear();
    }
    swarm.advance(time.delta_secs(), locate);
}

fn draw(frame: Res<CurrentFrame>, mut swarm: ResMut<Swarm>, mut sprites: Sprites) {
    swarm.sort_from(frame.camera);
    sprites.show(swarm.sprites());
}
