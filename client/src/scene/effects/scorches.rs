//! The marks that blasts leave on the level. Each client keeps the last that it has seen.

use std::collections::VecDeque;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Ray;
use holdover_shared::replica::Blast;

use super::decal::{self, Piece, Stain};
use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Materials, shown};

const MAX_SCORCHES: usize = 32;
/// The most faces that one is cut to.
const MAX_FACES: usize = 256;
/// Half of its side, as a share of the blast's radius. A blast marks what is no farther off than that.
const REACH: f32 = 0.3;

/// Oldest first.
#[derive(Component, Default)]
struct Scorches(VecDeque<Vec<Piece>>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.in_set(FrameStep::Level))
        .add_systems(Update, mark.in_set(FrameStep::Draw));
}

fn spawn(mut commands: Commands, materials: Res<Materials>, mut meshes: ResMut<Assets<Mesh>>) {
    let looks =
        (Mesh3d(meshes.add(decal::mesh([]))), MeshMaterial3d(materials.hole.clone()), shown(false));
    commands.spawn((Scenery, Scorches::default(), looks, NotShadowCaster, NoFrustumCulling));
}

fn mark(
    frame: Res<CurrentFrame>,
    sheet: Single<(&mut Scorches, &Mesh3d, &mut Visibility)>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let (mut scorches, handle, mut visibility) = sheet.into_inner();
    if !frame.blasts.is_empty() {
        let all = &mut scorches.0;
        all.extend(frame.blasts.iter().take(MAX_SCORCHES).filter_map(|blast| cut(&frame, blast)));
        all.drain(..all.len().saturating_sub(MAX_SCORCHES));
        meshes.insert(handle, decal::mesh(all.iter().flatten()))?;
        visibility.set_if_neq(shown(true));
    }
    Ok(())
}

/// On what the projectile met, or else on the ground. A mover takes none.
fn cut(frame: &CurrentFrame, blast: &Blast) -> Option<Vec<Piece>> {
    let (collision, spec) =
        (&frame.rules.map.collision, frame.rules.weapon(blast.weapon).projectile?);
    let reach = REACH * spec.blast.radius;
    let (point, normal) = [blast.direction, Vec3::NEG_Y].into_iter().find_map(|direction| {
        let ray = Ray { origin: blast.at, direction };
        let met =
            frame.terrain().cast(ray, reach).filter(|&met| Some(met) == collision.cast(ray, reach));
        met.map(|(distance, normal)| (ray.at(distance), normal))
    })?;
    let mut faces = collision.faces_near(point, reach);
    faces.truncate(MAX_FACES);
    Some(decal::cut(&faces, [point, normal], (Stain::Scorch, reach), blast.shot.0))
}
