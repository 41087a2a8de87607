//! Draws each target from the very triangles that bullets are tested against.

use bevy::prelude::*;
use holdover_shared::map::TargetKind;
use holdover_shared::sim::Zone;
use holdover_shared::sim::target::{self, BOX_SIZE_M, PAPER_RINGS_M, PAPER_SIZE_M, PLATE_DEPTH_M};

use crate::palette::{BRASS, INK, ORANGE, PAPER};
use crate::render::{Kit, Materials};
use crate::state::{Frame, Scenery, Seen};

/// How far print lies off the face that it is on, in metres. Holes lie farther off.
const PRINT_M: f32 = 0.001;

/// An index into the map's targets.
#[derive(Component)]
pub(crate) struct Target(pub(crate) u8);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.in_set(Frame::Level))
        .add_systems(Update, place.in_set(Frame::Draw));
}

fn spawn(
    mut commands: Commands,
    seen: Res<Seen>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let models = [TargetKind::Silhouette, TargetKind::Box, TargetKind::Paper]
        .map(|kind| meshes.add(model(kind)));
    for (index, target) in (0..=u8::MAX).zip(&seen.rules.map.targets) {
        let model = Mesh3d(models[target.kind as usize].clone());
        commands.spawn((Scenery, Target(index), model, MeshMaterial3d(materials.paint.clone())));
    }
}

fn model(kind: TargetKind) -> Mesh {
    let mut kit = Kit::default();
    for &(zone, triangle) in target::faces(kind) {
        let color = match (kind, zone) {
            (TargetKind::Box, _) => BRASS,
            (TargetKind::Paper, _) => PAPER,
            (_, Zone::Limb) => ORANGE.darker(0.1),
            _ => ORANGE,
        };
        kit.face(triangle, color);
    }
    let mut ring = |height: f32, depth: f32, radii: [f32; 2], color| {
        let place = Transform::from_xyz(0.0, height, depth / 2.0 + PRINT_M);
        kit.shape(Annulus::new(radii[0], radii[1]), place, color);
    };
    match kind {
        TargetKind::Silhouette => {
            for (height, radii) in [(1.14, [0.0, 0.045]), (1.14, [0.11, 0.14]), (1.6, [0.0, 0.05])]
            {
                ring(height, PLATE_DEPTH_M, radii, PAPER);
            }
        }
        TargetKind::Box => ring(BOX_SIZE_M / 2.0, BOX_SIZE_M, [0.15, 0.2], PAPER),
        TargetKind::Paper => {
            let [bullseye, outermost] = PAPER_RINGS_M;
            ring(PAPER_SIZE_M / 2.0, PLATE_DEPTH_M, [0.0, bullseye], ORANGE);
            for radius in [1.0, 2.0, 3.0].map(|step| bullseye.lerp(outermost, step / 3.0)) {
                ring(
                    PAPER_SIZE_M / 2.0,
                    PLATE_DEPTH_M,
                    [radius - 0.012, radius],
                    INK.lighter(0.12),
                );
            }
        }
    }
    kit.build()
}

fn place(seen: Res<Seen>, mut targets: Query<(&Target, &mut Transform)>) {
    for (&Target(index), mut transform) in &mut targets {
        let index = usize::from(index);
        let placement = seen.scene.targets[index].placement(&seen.rules.map.targets[index]);
        transform.set_if_neq(Transform::from_matrix(placement.into()));
    }
}
