//! Draws the players: a skin on the very bones that carry their hitboxes. One whose eyes the
//! camera is in shows only in mirrors and on monitors. One who is out of the picture is not posed.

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
use crate::palette::{chosen, is_foe, of_player};
use crate::render::{Audience, Materials, Uniform, shown};
use crate::scene::camera::Eye;
use crate::scene::happenings::Happenings;
use crate::scene::level::{Filming, film};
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
/// The longest shadow that brings its player into the picture, in metres.
const SHADOW_M: f32 = 40.0;

#[derive(Component)]
pub(crate) struct Avatar {
    /// Each has only a `GlobalTransform`, which is set here.
    pub(crate) bones: [Entity; BONE_COUNT],
    /// In the world.
    pub(crate) weapon_place: GlobalTransform,
    weapon: Entity,
    blob: Entity,
    audience: Audience,
    has_shadow: bool,
    dead_for: f32,
}

#[derive(Default, Deref, Resource)]
pub(crate) struct Avatars(BTreeMap<PlayerId, Entity>);

#[derive(Resource)]
struct BlobModel(Handle<Mesh>);

pub(crate) fn plugin(app: &mut App) {
    let square = app.world_mut().add_asset(Plane3d::new(Vec3::Y, Vec2::splat(0.5)));
    let systems = (come_and_go, cull, equip, pose, lay_blobs).chain().after(film);
    app.insert_resource(BlobModel(square))
        .init_resource::<Avatars>()
        .add_systems(Update, systems.in_set(FrameStep::Draw));
}

fn come_and_go(
    mut commands: Commands,
    (frame, mut index, avatars): (Res<CurrentFrame>, ResMut<Avatars>, Query<&Avatar>),
    (soldier, square, materials): (Res<SoldierModel>, Res<BlobModel>, Res<Materials>),
) {
    let audience_of = |id| if id == frame.subject() { Audience::Feeds } else { Audience::All };
    let is_there =
        |id| frame.scene.figure(id).is_some() || (id == frame.me && !frame.is_spectating());
    let has_shadow = frame.rules.map.light.has_players_shadows();
    let stale = index.0.extract_if(.., |&id, &mut entity| {
        let differs =
            |own: &Avatar| (own.audience, own.has_shadow) != (audience_of(id), has_shadow);
        !is_there(id) || avatars.get(entity).is_ok_and(differs)
    });
    stale.for_each(|(_, entity)| commands.entity(entity).despawn());

    for Figure { id, alive, .. } in frame.figures() {
        index.0.entry(id).or_insert_with(|| {
            let audience = audience_of(id);
            let layers = audience.layers();
            let paint = (MeshMaterial3d(materials.livery.clone()), MeshTag(0), layers.clone());
            // Its middle is at the chest, where its light is measured.
            let bounds = Aabb::from_min_max(Vec3::splat(-REACH_M), REACH_M + Vec3::Y * 2.0);
            let root = commands
                .spawn((Mesh3d(soldier.skin.clone()), paint.clone(), bounds, NoAutoAabb))
                .id();
            let bone = |_| commands.spawn((GlobalTransform::IDENTITY, ChildOf(root))).id();
            let bones: [_; BONE_COUNT] = std::array::from_fn(bone);
            let weapon = commands.spawn((Mesh3d::default(), paint, ChildOf(root))).id();
            let blob =
                (Mesh3d(square.0.clone()), MeshMaterial3d(materials.blob.clone()), NotShadowCaster);
            let blob = commands.spawn((blob, layers, ChildOf(root))).id();
            // The weapon in front of the eye would always lie in the shadow of the head.
            if audience == Audience::Feeds || !has_shadow {
                for part in [root, weapon] {
                    commands.entity(part).insert(NotShadowCaster);
                }
            }
            let joints = soldier.joints.iter().map(|&bone| bones[bone]).collect();
            let skin = SkinnedMesh { inverse_bindposes: soldier.unbind.clone(), joints };
            // One who has just died is seen to fall.
            let dead_for = if alive || frame.vantage.watched() == Some(id) {
                0.0
            } else {
                soldier.death.seconds()
            };
            let avatar = Avatar {
                bones,
                weapon_place: default(),
                weapon,
                blob,
                audience,
                has_shadow,
                dead_for,
            };
            commands.entity(root).insert((skin, avatar)).id()
        });
    }
}

/// Otherwise they stand on blobs.
fn cast_shadows(frame: &CurrentFrame, settings: &Settings) -> bool {
    settings.graphics.has(Effect::Shadows) && frame.rules.map.light.has_players_shadows()
}

/// Hides those of whom neither body nor shadow can be in the picture.
fn cull(
    (frame, settings, filming, index): (
        Res<CurrentFrame>,
        Res<Settings>,
        Res<Filming>,
        Res<Avatars>,
    ),
    eye: Single<&Eye>,
    mut avatars: Query<&mut Visibility, With<Avatar>>,
) -> Result {
    let (map, inward) = (&frame.rules.map, frame.rotation().inverse());
    let (shadows, direction) = (cast_shadows(&frame, &settings), -map.sun.direction());
    let may_see = |middle: Vec3, radius| eye.may_see(inward * (middle - frame.camera), radius);
    for Figure { id, pose, racing, .. } in frame.figures() {
        let shadow_shows = || {
            let ray = Ray { origin: pose.eye() + Vec3::Y * 0.2, direction };
            let half =
                map.collision.cast(ray, SHADOW_M).map_or(SHADOW_M, |(length, _)| length) / 2.0;
            may_see(ray.at(half), half + REACH_M)
        };
        let shows = filming.0 || may_see(pose.feet, REACH_M) || (shadows && shadow_shows());
        // Rivals in a drill share one spot.
        let in_the_eye = racing && pose.feet.xz().distance(frame.camera.xz()) < 1.0;
        avatars.get_mut(index[&id])?.set_if_neq(shown(shows && !in_the_eye));
    }
    Ok(())
}

/// Gives each their weapon and uniform.
fn equip(
    (frame, time, settings): (Res<CurrentFrame>, Res<Time>, Res<Settings>),
    (armoury, index): (Res<Armoury>, Res<Avatars>),
    mut avatars: Query<(&Avatar, &mut MeshTag)>,
    mut weapons: Query<(&mut Mesh3d, &mut MeshTag), Without<Avatar>>,
) -> Result {
    let pulse = 0.65 + 0.35 * (time.elapsed_secs_wrapped() * 14.0).sin();
    for Figure { id, alive, shielded, weapon, .. } in frame.figures() {
        let (avatar, mut coat) = avatars.get_mut(index[&id])?;
        let (mut mesh, mut trim) = weapons.get_mut(avatar.weapon)?;
        let uniform = Uniform {
            color: chosen(&settings.hud, of_player(&frame, id)),
            rim: alive && is_foe(&frame, id),
            shield: f32::from(shielded) * pulse,
        };
        coat.set_if_neq(uniform.tag());
        trim.set_if_neq(uniform.tag());
        mesh.set_if_neq(Mesh3d(armoury.of(frame.rules.weapon(weapon)).far.clone()));
    }
    Ok(())
}

fn pose(
    (frame, time, happenings): (Res<CurrentFrame>, Res<Time>, Res<Happenings>),
    (soldier, armoury, index): (Res<SoldierModel>, Res<Armoury>, Res<Avatars>),
    mut avatars: Query<(&mut Avatar, &mut Transform, &Visibility)>,
    (mut joints, mut weapons): (
        Query<&mut GlobalTransform>,
        Query<&mut Transform, Without<Avatar>>,
    ),
) -> Result {
    for Figure { id, alive, pose, weapon, .. } in frame.figures() {
        let (mut avatar, mut root, visibility) = avatars.get_mut(index[&id])?;
        let passed = if frame.cut { soldier.death.seconds() } else { time.delta_secs() };
        avatar.dead_for = if alive { 0.0 } else { avatar.dead_for + passed };
        // A tracer from out of sight may fly into it.
        if visibility == Visibility::Hidden && !happenings.has_fired(id) {
            continue;
        }
        let placement = skeleton::placement(&pose);
        // Each player breathes in their own time.
        let breath =
            (time.elapsed_secs_f64() + f64::from(id.0) * 0.7) % f64::from(soldier.idle.seconds());
        let mut bones = breathing(&pose, &soldier.idle.at(breath as f32));
        if !alive {
            let slump = EaseFunction::SmoothStep.sample_clamped(avatar.dead_for / SLUMP_S);
            bones = blend(&bones, &soldier.death.at(avatar.dead_for), slump);
        }
        for (&joint, bone) in avatar.bones.iter().zip(bones) {
            *joints.get_mut(joint)? = (placement * bone.compute_affine()).into();
        }
        let grip = GRIP - armoury.of(frame.rules.weapon(weapon)).grip;
        let held = bones[RIGHT_HAND] * Transform::from_translation(grip);
        (*root, *weapons.get_mut(avatar.weapon)?) = (transform(placement), held);
        avatar.weapon_place = GlobalTransform::from(placement) * held;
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
        let wanted = !cast_shadows(&frame, &settings);
        let ground = wanted.then(|| frame.terrain().cast(down, BLOB_FADE_M)).flatten();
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
