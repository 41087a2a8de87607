//! Draws doors and lifts. A pattern is fixed to the world and would slide over them, so they have none.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Opacity;

use super::{batches, mesh, paint};
use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Materials, SurfaceMaterial, Textures};
use crate::scene::targets::Target;

/// An index into the map's movers.
#[derive(Component)]
struct Mover(usize);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.in_set(FrameStep::Level))
        .add_systems(Update, place.in_set(FrameStep::Draw));
}

fn spawn(
    mut commands: Commands,
    (frame, shared): (Res<CurrentFrame>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let (map, mut textures) = (&frame.rules.map, Textures::default());
    for (index, mover) in map.movers.iter().enumerate() {
        let names = (Scenery, Mover(index), Target((map.targets.len() + index) as u8));
        let whole = commands.spawn((names, Transform::default(), Visibility::default())).id();
        let visible = mover.pieces.iter().filter(|piece| piece.material.visible);
        for (material, faces) in batches::by_material(visible) {
            let paint = shared.mobile(paint(&material, textures.get(&material, &mut images)));
            let looks = (
                Mesh3d(meshes.add(mesh::mesh(&material, &faces))),
                MeshMaterial3d(materials.add(paint)),
            );
            commands
                .spawn((looks, ChildOf(whole)))
                .insert_if(NotShadowCaster, || material.opacity == Opacity::Blended)
                // One is always drawn, so that the shaders are ready before it comes into sight.
                .insert_if(NoFrustumCulling, || index == 0);
        }
    }
}

fn place(frame: Res<CurrentFrame>, mut movers: Query<(&Mover, &mut Transform)>) {
    let terrain = frame.terrain();
    for (&Mover(index), mut transform) in &mut movers {
        transform.set_if_neq(Transform::from_translation(terrain.offset(index)));
    }
}
