//! Muzzle flash, smoke, tracers, sparks and dust. All of it is cosmetic.

mod recipe;
mod swarm;
mod triggers;

use std::sync::LazyLock;

use bevy::camera::visibility::RenderLayers;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use self::recipe::Recipes;
use self::swarm::Swarm;
use crate::frame::FrameStep;
use crate::render::{SpriteKit, shown};

static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
    Recipes::parse(include_str!("../../../../assets/particles.toml"))
        .expect("assets/particles.toml")
});

/// One of the pool, which grows to the most particles that there have been, and is then reused.
#[derive(Component)]
pub(crate) struct Pooled;

pub(crate) fn plugin(app: &mut App) {
    let systems = (advance, triggers::emit, grow_pool, draw).chain();
    app.insert_resource(Swarm::new(&RECIPES))
        .add_systems(Update, systems.in_set(FrameStep::Effects));
}

fn advance(time: Res<Time>, places: TransformHelper, mut swarm: ResMut<Swarm>) {
    swarm.advance(time.delta_secs(), |carrier| places.compute_global_transform(carrier).ok());
}

fn grow_pool(
    mut commands: Commands,
    (swarm, kit): (Res<Swarm>, Res<SpriteKit>),
    pool: Query<(), With<Pooled>>,
) {
    for _ in pool.count()..swarm.sprites().len() {
        commands.spawn((Pooled, kit.sprite(), RenderLayers::default()));
    }
}

type Drawn<'a> = (&'a mut Transform, &'a mut MeshTag, &'a mut RenderLayers, &'a mut Visibility);

fn draw(swarm: Res<Swarm>, mut pool: Query<Drawn, With<Pooled>>) {
    let mut sprites = swarm.sprites();
    for (mut transform, mut tag, mut layers, mut visibility) in &mut pool {
        let sprite = sprites.next();
        visibility.set_if_neq(shown(sprite.is_some()));
        if let Some((place, look, audience)) = sprite {
            (*transform, *tag) = (place, look.tag());
            layers.set_if_neq(audience.layers());
        }
    }
}
