//! Draws doors and lifts. A pattern is fixed to the world and would slide over them, so they have none.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Opacity;

use super::light::{self, Lighting, Lightmapped};
use super::{batches, mesh, paint};
use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Materials, SurfaceMaterial, Textures};
use crate::scene::targets::Target;

/// An index into the map's movers.
#[derive(Component)]
struct Mover(usize);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.in_set(FrameStep::Level).after(light::prepare))
        .add_systems(Update, place.in_set(FrameStep::Draw));
}

fn spawn(
    mut commands: Commands,
    (frame, shared, lighting): (Res<CurrentFrame>, Res<Materials>, Res<Lighting>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let (map, mut textures) = (&frame.rules.map, Textures::default());
    let visible =
        map.movers.iter().map(|mover| mover.pieces.iter().filter(|own| own.material.visible));
    let mut movers = Vec::from_iter(visible.map(batches::by_material));
    // Each keeps the light that it has at home.
    let lightmap = lighting.bake(movers.iter_mut().flatten(), None);
    let lightmap = lightmap.map(|picture| images.add(picture));
    for (index, batches) in movers.into_iter().enumerate() {
        let names = (Scenery, Mover(index), Target((map.targets.len() + index) as u8));
        let whole = commands.spawn((names, Transform::default(), Visibility::default())).id();
        for (material, faces) in batches {
            let mut paint = shared.mobile(paint(&material, &mut textures, &mut images));
            paint.extension.lightmap = lightmap.clone();
            let looks = (
                Mesh3d(meshes.add(mesh::mesh(&material, &faces))),
                MeshMaterial3d(materials.add(paint)),
            );
            commands
                .spawn((looks, Lightmapped, ChildOf(whole)))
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
