//! Draws the map: a mesh for each of its pieces, its grass, and its mirrors and monitors.

mod grass;
mod mesh;
mod screens;
mod sightline;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::{Material, Opacity};

use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Materials, SurfaceMaterial, Textures};

/// The most parts that all of a map's glass is cut into, to be drawn from back to front.
const MAX_SHARDS: usize = 2048;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((grass::plugin, screens::plugin))
        .add_systems(Update, spawn.in_set(FrameStep::Level));
}

fn spawn(
    mut commands: Commands,
    (frame, shared): (Res<CurrentFrame>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let mut textures = Textures::default();
    let pieces = frame.rules.map.pieces.iter().filter(|piece| piece.material.visible);
    let panes = pieces.clone().filter(|piece| piece.material.opacity == Opacity::Blended).count();
    for piece in pieces {
        let paint = paint(&piece.material, textures.get(&piece.material, &mut images));
        let material = MeshMaterial3d(materials.add(shared.finish(paint, piece.material.pattern)));
        if piece.material.opacity == Opacity::Blended {
            for shard in mesh::shards(piece, MAX_SHARDS / panes) {
                // Bevy would give glass the shadow of a wall.
                commands.spawn((
                    Scenery,
                    Mesh3d(meshes.add(shard)),
                    material.clone(),
                    NotShadowCaster,
                ));
            }
        } else {
            commands.spawn((Scenery, Mesh3d(meshes.add(mesh::whole(piece))), material));
        }
    }
}

fn paint(material: &Material, texture: Option<Handle<Image>>) -> StandardMaterial {
    let alpha_mode = match material.opacity {
        Opacity::Opaque => AlphaMode::Opaque,
        Opacity::CutOut(threshold) => AlphaMode::Mask(threshold),
        Opacity::Blended => AlphaMode::Blend,
    };
    StandardMaterial {
        base_color: LinearRgba::from_vec4(material.color).into(),
        base_color_texture: texture,
        alpha_mode,
        // A leaf's normal stands for its whole crown, so it is the same from behind.
        double_sided: material.two_sided && !matches!(alpha_mode, AlphaMode::Mask(_)),
        cull_mode: StandardMaterial::default().cull_mode.filter(|_| !material.two_sided),
        emissive: LinearRgba::from_vec3(material.glow),
        perceptual_roughness: material.roughness,
        metallic: material.metallic,
        reflectance: 0.15,
        ..default()
    }
}
