//! Draws the map, with one mesh for each of its materials.

use bevy::prelude::*;

use crate::render::{Finish, Kit, SurfaceMaterial};
use crate::state::Seen;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    seen: Res<Seen>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
) {
    for piece in seen.rules.map.pieces.iter().filter(|piece| piece.material.visible) {
        let mut kit = Kit::default();
        for &triangle in &piece.triangles {
            kit.face(triangle, Color::WHITE);
        }
        let material = Finish::matte(
            Srgba::from_u8_array_no_alpha(piece.material.color).into(),
            piece.material.pattern,
        );
        commands.spawn((Mesh3d(meshes.add(kit.build())), MeshMaterial3d(materials.add(material))));
    }
}
