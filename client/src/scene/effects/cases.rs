//! Spent cases, which Rapier bounces off the same triangles that stop bullets.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use holdover_shared::map::Ray;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::Materials;
use crate::scene::models::Armoury;
use crate::scene::viewmodel::Held;

/// How many lie about. After that, the oldest is ejected again.
const POOL: usize = 64;
/// Of a case, in metres.
const HALF_LENGTH_M: f32 = 0.014;
const RADIUS_M: f32 = 0.005;

/// How far from a wall a case starts, at least, in metres.
const CLEARANCE_M: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default())
        .insert_resource(TimestepMode::Variable { max_dt: 0.05, time_scale: 1.0, substeps: 2 })
        .configure_sets(
            PostUpdate,
            (PhysicsSet::SyncBackend, PhysicsSet::StepSimulation, PhysicsSet::Writeback)
                .run_if(is_astir),
        )
        .add_systems(Update, add_level.in_set(FrameStep::Level))
        .add_systems(Update, eject.in_set(FrameStep::Draw));
}

/// Physics rests while the cases do.
fn is_astir(cases: Query<&Sleeping>, levels: Query<(), Added<Collider>>) -> bool {
    !levels.is_empty() || cases.iter().any(|case| !case.sleeping)
}

fn add_level(mut commands: Commands, frame: Res<CurrentFrame>) {
    commands.spawn((
        Scenery,
        Collider::from(frame.rules.map.collision.shape()),
        Transform::default(),
    ));
}

fn eject(
    mut commands: Commands,
    frame: Res<CurrentFrame>,
    held: Res<Held>,
    armoury: Res<Armoury>,
    materials: Res<Materials>,
    mut pool: Local<VecDeque<Entity>>,
) {
    for shot in frame.shots() {
        let model = armoury.of(frame.rules.weapon(shot.weapon));
        let Some(mesh) = &model.case else { continue };
        let mut dice = Pcg32::seed_from_u64(shot.id.0 as u64);
        let mut scatter = |size: f32| (Vec3::from_array(dice.random()) - 0.5) * size;
        // The port may be inside a wall. The eye never is.
        let port = held.place * model.port;
        let (direction, distance) = (port - frame.camera).normalize_and_length();
        let ray = Ray { origin: frame.camera, direction };
        let wall = frame.rules.map.collision.cast(ray, distance + CLEARANCE_M);
        let at = ray.at(wall.map_or(distance, |(wall, _)| wall - CLEARANCE_M));
        let linear = frame.state.body.velocity
            + frame.rotation() * (Vec3::new(1.5, 0.9, -1.4) + scatter(0.7));
        // A change of level takes the cases with it.
        let oldest = (pool.len() == POOL).then(|| pool.pop_front()).flatten();
        let oldest = oldest.filter(|&case| commands.get_spawned_entity(case).is_ok());
        let case = oldest.unwrap_or_else(|| commands.spawn_empty().id());
        pool.push_back(case);
        commands.entity(case).try_insert((
            (
                Scenery,
                Sleeping::default(),
                Mesh3d(mesh.clone()),
                MeshMaterial3d(materials.livery.clone()),
            ),
            Transform::from_translation(at)
                .with_rotation(frame.rotation() * Quat::from_rotation_x(1.57)),
            (RigidBody::Dynamic, Collider::capsule_y(HALF_LENGTH_M - RADIUS_M, RADIUS_M)),
            // Cases meet the level, and not each other.
            CollisionGroups::new(Group::GROUP_2, Group::GROUP_1),
            (SoftCcd { prediction: 0.5 }, Ccd::enabled(), Restitution::coefficient(0.7)),
            (
                Velocity { linear, angular: scatter(40.0) },
                Damping { linear_damping: 0.3, angular_damping: 2.5 },
            ),
        ));
    }
}
