//! Draws each target from the very triangles that bullets are tested against.

use bevy::prelude::*;
use holdover_shared::map::{Duty, TargetKind, Triangle};
use holdover_shared::sim::target::{self, BOX_SIZE_M, PAPER_SIZE_M};

use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Materials, SurfaceMaterial, built_in_picture, shown, triangle_list};

/// Each kind's printed face, and how much that covers, in metres from the middle of its lower edge.
/// The last is a no-shoot's.
const PRINTS: [(TargetKind, &[u8], Vec2); 4] = [
    (
        TargetKind::Silhouette,
        include_bytes!("../../../assets/pictures/silhouette.png"),
        Vec2::new(0.875, 1.75),
    ),
    (TargetKind::Box, include_bytes!("../../../assets/pictures/box.png"), Vec2::splat(BOX_SIZE_M)),
    (
        TargetKind::Paper,
        include_bytes!("../../../assets/pictures/paper.png"),
        Vec2::splat(PAPER_SIZE_M),
    ),
    (
        TargetKind::Silhouette,
        include_bytes!("../../../assets/pictures/no-shoot.png"),
        Vec2::new(0.875, 1.75),
    ),
];
/// Their paint is fluorescent, so that they stand out in shadow too.
const GLOW: f32 = 0.12;

/// An index into the scene's targets, which end with the movers.
#[derive(Component)]
pub(crate) struct Target(pub(crate) u8);

#[derive(Resource)]
struct Models([(Mesh3d, MeshMaterial3d<SurfaceMaterial>); PRINTS.len()]);

pub(crate) fn plugin(app: &mut App) {
    let world = app.world_mut();
    let models = PRINTS.map(|(kind, file, size)| {
        let print = Some(world.add_asset(built_in_picture(file)));
        let paint = StandardMaterial {
            base_color_texture: print.clone(),
            emissive: LinearRgba::WHITE * GLOW,
            emissive_texture: print,
            perceptual_roughness: 0.9,
            ..default()
        };
        let material = world.resource::<Materials>().mobile(paint);
        (Mesh3d(world.add_asset(mesh(kind, size))), MeshMaterial3d(world.add_asset(material)))
    });
    app.insert_resource(Models(models))
        .add_systems(Update, spawn.in_set(FrameStep::Level))
        .add_systems(Update, place.in_set(FrameStep::Draw));
}

fn mesh(kind: TargetKind, print: Vec2) -> Mesh {
    let faces: Vec<_> = target::faces(kind).iter().map(|face| face.1).collect();
    let spots = |&[a, b, c]: &Triangle| {
        let facing = (b - a).cross(c - a).abs().max_position();
        [a, b, c].map(|at| match (kind, facing) {
            (TargetKind::Box, 0) => at.zy(),
            (TargetKind::Box, 1) => at.xz() + Vec2::Y * print.y / 2.0,
            _ => at.xy(),
        })
    };
    let uvs = faces
        .iter()
        .flat_map(spots)
        .map(|at| Vec2::new(0.5, 1.0) + at / print * Vec2::new(1.0, -1.0));
    triangle_list(faces.as_flattened().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(uvs))
        .with_computed_flat_normals()
}

fn spawn(mut commands: Commands, frame: Res<CurrentFrame>, models: Res<Models>) {
    for (index, target) in (0..=u8::MAX).zip(&frame.rules.map.targets) {
        let print =
            if target.duty == Duty::NoShoot { PRINTS.len() - 1 } else { target.kind as usize };
        commands.spawn((Scenery, Target(index), models.0[print].clone()));
    }
}

fn place(frame: Res<CurrentFrame>, mut targets: Query<(&Target, &mut Transform, &mut Visibility)>) {
    for (&Target(index), mut transform, mut visibility) in &mut targets {
        let index = usize::from(index);
        let Some(target) = frame.rules.map.targets.get(index) else { continue };
        let pose = frame.scene.targets[index];
        transform.set_if_neq(Transform::from_matrix(pose.placement(target).into()));
        visibility.set_if_neq(shown(pose.is_present(target)));
    }
}
