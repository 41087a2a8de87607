//! Draws the players: a skin on the very bones that carry their hitboxes. The player's own shows
//! only in mirrors and on monitors.

use std::collections::BTreeMap;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use holdover_shared::map::Ray;
use holdover_shared::protocol::Figure;
use holdover_shared::sim::skeleton::{self, BONE_COUNT, RIGHT_HAND};
use holdover_shared::sim::{PlayerId, Pose};

use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{PAPER, livery};
use crate::render::{Audience, Materials, livery_tag, shown};
use crate::scene::models::{Armoury, Bones, SoldierModel, blend, transform};
use crate::settings::{Effect, Settings};

/// Where the right hand holds a weapon's grip, from its bone.
const GRIP: Vec3 = Vec3::new(-0.025, 0.0, -0.005);
/// How long the last living pose takes to give way to the fall, in seconds.
const SLUMP_S: f32 = 0.3;
/// A body, standing or fallen, stays this close to its feet, in metres.
const REACH_M: f32 = 2.2;
/// A blob shadow's width under the feet, in metres.
const BLOB_WIDTH_M: f32 = 1.05;
/// The height from which there is none, in metres.
const BLOB_FADE_M: f32 = 4.0;

#[derive(Component)]
pub(crate) struct Avatar {
    pub(crate) bones: [Entity; BONE_COUNT],
    pub(crate) weapon: Entity,
    blob: Entity,
    dead_for: f32,
}

#[derive(Default, Deref, Resource)]
pub(crate) struct Avatars(BTreeMap<PlayerId, Entity>);

#[derive(Resource)]
struct BlobModel(Handle<Mesh>);

pub(crate) fn plugin(app: &mut App) {
    let square = app.world_mut().add_asset(Plane3d::new(Vec3::Y, Vec2::splat(0.5)));
    app.insert_resource(BlobModel(square))
        .init_resource::<Avatars>()
        .add_systems(Update, (come_and_go, equip, pose, lay_blobs).chain().in_set(FrameStep::Draw));
}

fn come_and_go(
    mut commands: Commands,
    frame: Res<CurrentFrame>,
    mut avatars: ResMut<Avatars>,
    soldier: Res<SoldierModel>,
    (square, materials): (Res<BlobModel>, Res<Materials>),
) {
    let mut gone = std::mem::take(&mut avatars.0);
    for Figure { id, alive, .. } in frame.figures() {
        let spawn = || {
            let layers = if id == frame.me { Audience::Feeds } else { Audience::All }.layers();
            let paint = (MeshMaterial3d(materials.livery.clone()), MeshTag(0), layers.clone());
            let bounds = Aabb::from_min_max(Vec3::splat(-REACH_M), Vec3::splat(REACH_M));
            let root = commands
                .spawn((Mesh3d(soldier.skin.clone()), paint.clone(), bounds, NoAutoAabb))
                .id();
            let bone = |_| {
                commands.spawn((Transform::default(), Visibility::default(), ChildOf(root))).id()
            };
            let bones: [_; BONE_COUNT] = std::array::from_fn(bone);
            let weapon =
                commands.spawn((Mesh3d::default(), paint, ChildOf(bones[RIGHT_HAND]))).id();
            let blob =
                (Mesh3d(square.0.clone()), MeshMaterial3d(materials.blob.clone()), NotShadowCaster);
            let blob = commands.spawn((blob, layers, ChildOf(root))).id();

            if id == frame.me {
                // The weapon in front of the eye would always lie in the shadow of the head.
                for part in [root, weapon] {
                    commands.entity(part).insert(NotShadowCaster);
                }
            }
            let joints = soldier.joints.iter().map(|&bone| bones[bone]).collect();
            let skin = SkinnedMesh { inverse_bindposes: soldier.unbind.clone(), joints };
            let dead_for = if alive { 0.0 } else { soldier.death.seconds() };
            commands.entity(root).insert((skin, Avatar { bones, weapon, blob, dead_for })).id()
        };
        avatars.0.insert(id, gone.remove(&id).unwrap_or_else(spawn));
    }
    gone.into_values().for_each(|entity| commands.entity(entity).despawn());
}

/// Gives each their weapon and colours. Those of the shielded pulse.
fn equip(
    (frame, time, armoury, index): (Res<CurrentFrame>, Res<Time>, Res<Armoury>, Res<Avatars>),
    mut avatars: Query<(&Avatar, &mut MeshTag, &mut Visibility)>,
    mut weapons: Query<(&mut Mesh3d, &mut MeshTag, &mut Transform), Without<Avatar>>,
) -> Result {
    for figure in frame.figures() {
        let (avatar, mut coat, mut visibility) = avatars.get_mut(index[&figure.id])?;
        let (mut mesh, mut trim, mut place) = weapons.get_mut(avatar.weapon)?;
        let model = armoury.of(frame.rules.weapon(figure.weapon));
        let pulse =
            f32::from(figure.shielded) * (0.6 + 0.4 * (time.elapsed_secs_wrapped() * 14.0).sin());
        let color = livery(&frame, figure.id).mix(&PAPER, pulse);
        coat.set_if_neq(livery_tag(color));
        trim.set_if_neq(livery_tag(color));
        mesh.set_if_neq(Mesh3d(model.far.clone()));
        place.set_if_neq(Transform::from_translation(GRIP - model.grip));
        // Rivals in a drill share one spot.
        let in_the_eye = figure.racing && figure.pose.feet.xz().distance(frame.camera.xz()) < 1.0;
        visibility.set_if_neq(shown(!in_the_eye));
    }
    Ok(())
}

fn pose(
    (frame, time, soldier, index): (Res<CurrentFrame>, Res<Time>, Res<SoldierModel>, Res<Avatars>),
    mut avatars: Query<(&mut Avatar, &mut Transform)>,
    mut joints: Query<&mut Transform, Without<Avatar>>,
) -> Result {
    for Figure { id, alive, pose, .. } in frame.figures() {
        let (mut avatar, mut root) = avatars.get_mut(index[&id])?;
        *root = transform(skeleton::placement(&pose));
        avatar.dead_for = if alive { 0.0 } else { avatar.dead_for + time.delta_secs() };
        // Each player breathes in their own time.
        let breath =
            (time.elapsed_secs_f64() + f64::from(id.0) * 0.7) % f64::from(soldier.idle.seconds());
        let mut bones = breathing(&pose, &soldier.idle.at(breath as f32));
        if !alive {
            let slump = EaseFunction::SmoothStep.sample_clamped(avatar.dead_for / SLUMP_S);
            bones = blend(&bones, &soldier.death.at(avatar.dead_for), slump);
        }
        for (&joint, bone) in avatar.bones.iter().zip(bones) {
            *joints.get_mut(joint)? = bone;
        }
    }
    Ok(())
}

fn breathing(pose: &Pose, offsets: &Bones) -> Bones {
    let bones = skeleton::bones(pose);
    std::array::from_fn(|bone| transform(bones[bone]) * offsets[bone])
}

/// With shadows off, a dark spot on the ground still tells where a player stands.
fn lay_blobs(
    (frame, settings): (Res<CurrentFrame>, Res<Settings>),
    avatars: Query<(&Avatar, &Transform)>,
    mut blobs: Query<(&mut Transform, &mut Visibility), Without<Avatar>>,
) -> Result {
    for (avatar, root) in &avatars {
        let (mut place, mut visibility) = blobs.get_mut(avatar.blob)?;
        let down = Ray { origin: root.translation + Vec3::Y * 0.3, direction: Vec3::NEG_Y };
        let wanted = !settings.graphics.has(Effect::Shadows);
        let ground = wanted.then(|| frame.rules.map.collision.cast(down, BLOB_FADE_M)).flatten();
        visibility.set_if_neq(shown(ground.is_some()));
        if let Some((drop, normal)) = ground {
            *place = Transform {
                translation: Vec3::Y * (0.31 - drop),
                rotation: Quat::from_rotation_arc(Vec3::Y, root.rotation.inverse() * normal),
                scale: Vec3::splat(BLOB_WIDTH_M * (1.0 - drop / BLOB_FADE_M)),
            };
        }
    }
    Ok(())
}
