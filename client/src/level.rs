//! Draws the map, with one mesh for each of its pieces.

use bevy::prelude::*;
use holdover_shared::map::{Material, Opacity, Piece};

use crate::render::{Finish, SurfaceMaterial, Textures, triangle_list};
use crate::state::{Frame, Scenery, Seen};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.in_set(Frame::Level));
}

fn spawn(
    mut commands: Commands,
    seen: Res<Seen>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let mut textures = Textures::default();
    for piece in seen.rules.map.pieces.iter().filter(|piece| piece.material.visible) {
        let Material {
            color,
            pattern,
            ref texture,
            opacity,
            two_sided,
            roughness,
            metallic,
            glow,
            ..
        } = piece.material;
        let base = StandardMaterial {
            base_color: LinearRgba::from_vec4(color).into(),
            base_color_texture: texture
                .as_ref()
                .and_then(|texture| textures.get(texture, &mut images)),
            alpha_mode: match opacity {
                Opacity::Opaque => AlphaMode::Opaque,
                Opacity::CutOut(threshold) => AlphaMode::Mask(threshold),
                Opacity::Blended => AlphaMode::Blend,
            },
            double_sided: two_sided,
            cull_mode: StandardMaterial::default().cull_mode.filter(|_| !two_sided),
            emissive: LinearRgba::from_vec3(glow),
            perceptual_roughness: roughness,
            metallic,
            reflectance: 0.15,
            ..default()
        };
        let material = MeshMaterial3d(materials.add(Finish::over(base, pattern)));
        let mut entity = commands.spawn((Scenery, Mesh3d(meshes.add(mesh(piece))), material));
        // Bevy would give glass the shadow of a wall.
        if opacity == Opacity::Blended {
            entity.insert(bevy::light::NotShadowCaster);
        }
    }
}

fn mesh(piece: &Piece) -> Mesh {
    let mut mesh = triangle_list(piece.triangles.as_flattened().to_vec());
    if piece.normals.is_empty() {
        mesh.compute_flat_normals();
    } else {
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, piece.normals.as_flattened().to_vec());
    }
    if !piece.uvs.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, piece.uvs.as_flattened().to_vec());
    }
    if !piece.colors.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, piece.colors.as_flattened().to_vec());
    }
    mesh
}
