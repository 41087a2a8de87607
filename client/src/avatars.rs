//! Draws the other players. Each limb is its own hitbox, so what is drawn is what is hit.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::{Ray, facing};
use holdover_shared::protocol::Figure;
use holdover_shared::sim::hitbox::{self, LIMB_COUNT};
use holdover_shared::sim::{PlayerId, Pose};

use crate::palette::{BLUE, INK, PAPER, STEEL};
use crate::render::{Kit, Materials};
use crate::state::{Frame, Seen};
use crate::weapon::{GRIPS, MUZZLE, WeaponModel};

/// How long the dead take to fall, in seconds.
const FALL_S: f32 = 0.55;
/// How long a muzzle flash lasts, in seconds.
pub(crate) const FLASH_S: f32 = 0.035;

/// Another player has fired. Their spread is not known, so the ray is their aim from the muzzle.
#[derive(Message)]
pub(crate) struct Fired {
    pub(crate) shooter: PlayerId,
    pub(crate) ray: Ray,
}

#[derive(Component)]
struct Avatar {
    /// As it was last drawn.
    figure: Figure,
    dead_for: f32,
    flash_left: f32,
    limbs: [Entity; LIMB_COUNT],
    weapon: Entity,
    flash: Entity,
}

#[derive(Resource)]
struct LimbModels([Handle<Mesh>; LIMB_COUNT]);

pub(crate) fn plugin(app: &mut App) {
    let limbs = hitbox::limbs(&Pose::default());
    let models =
        std::array::from_fn(|index| app.world_mut().add_asset(limb_model(index, &limbs[index])));
    app.insert_resource(LimbModels(models))
        .add_message::<Fired>()
        .add_systems(Update, (come_and_go, pose).chain().in_set(Frame::Draw));
}

/// Along Y, facing -Z. Trim stands out from the hitbox by a centimetre at most.
fn limb_model(index: usize, limb: &hitbox::Limb) -> Mesh {
    let end = Vec3::Y * limb.from.distance(limb.to) / 2.0;
    let (radius, mut kit) = (limb.radius, Kit::default());
    let color = match index {
        0 => PAPER,
        3 | 8..=11 => BLUE.darker(0.09),
        _ => BLUE,
    };
    kit.capsule(-end, end, radius, color);
    match index {
        0 => kit.capsule(Vec3::new(-0.045, 0.0, -0.075), Vec3::new(0.045, 0.0, -0.075), 0.048, INK),
        1 => kit
            .tube(-end * 1.25, -end * 0.85, radius + 0.004, INK)
            .block([0.0, 0.04, -0.14], [0.2, 0.2, 0.085], STEEL)
            .block([0.0, 0.04, 0.14], [0.2, 0.26, 0.085], STEEL),
        5 | 7 => kit.capsule(end * 0.7, end, radius + 0.003, INK),
        9 | 11 => kit.capsule(end * 0.45, end, radius + 0.004, INK),
        _ => &mut kit,
    }
    .build()
}

fn come_and_go(
    mut commands: Commands,
    seen: Res<Seen>,
    avatars: Query<(Entity, &Avatar)>,
    (limb_models, weapon_model, materials): (Res<LimbModels>, Res<WeaponModel>, Res<Materials>),
) {
    let mut drawn: BTreeMap<_, _> =
        avatars.iter().map(|(entity, avatar)| (avatar.figure.id, entity)).collect();
    for &figure in seen.others().filter(|figure| drawn.remove(&figure.id).is_none()) {
        let root = commands.spawn((Transform::default(), Visibility::default())).id();
        let mut part = |mesh: &Handle<Mesh>, parent| {
            commands
                .spawn((
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(materials.paint.clone()),
                    ChildOf(parent),
                ))
                .id()
        };
        let limbs = limb_models.0.each_ref().map(|mesh| part(mesh, root));
        let weapon = part(&weapon_model.body, root);
        part(&weapon_model.magazine, weapon);
        let flash = part(&weapon_model.flash, weapon);
        let glow = MeshMaterial3d(materials.glow.clone());
        commands.entity(flash).insert((glow, NotShadowCaster, Transform::from_translation(MUZZLE)));
        let dead_for = if figure.alive { 0.0 } else { FALL_S };
        commands.entity(root).insert(Avatar {
            figure,
            dead_for,
            flash_left: 0.0,
            limbs,
            weapon,
            flash,
        });
    }
    drawn.into_values().for_each(|gone| commands.entity(gone).despawn());
}

fn pose(
    seen: Res<Seen>,
    time: Res<Time>,
    mut avatars: Query<(&mut Avatar, &mut Transform)>,
    mut parts: Query<(&mut Transform, &mut Visibility), Without<Avatar>>,
    mut fired: MessageWriter<Fired>,
) -> Result {
    for (mut avatar, mut root) in &mut avatars {
        let Some(&figure) = seen.scene.figure(avatar.figure.id) else { continue };
        let last = std::mem::replace(&mut avatar.figure, figure);
        avatar.dead_for = if figure.alive { 0.0 } else { avatar.dead_for + time.delta_secs() };
        let fallen = EaseFunction::QuadraticIn.sample_clamped(avatar.dead_for / FALL_S);
        root.translation = figure.pose.feet + Vec3::Y * 0.16 * fallen;
        root.rotation = facing(Vec2::new(figure.pose.yaw, FRAC_PI_2 * fallen));

        // The same pose, at the origin and facing -Z. The dead let their arms drop.
        let Pose { yaw, pitch, heading, .. } = figure.pose;
        let (pitch, heading) = (pitch.lerp(-1.3, fallen), heading - yaw);
        let local = Pose { feet: Vec3::ZERO, yaw: 0.0, pitch, heading, ..figure.pose };
        for (&entity, limb) in avatar.limbs.iter().zip(hitbox::limbs(&local)) {
            *parts.get_mut(entity)?.0 = Kit::along(limb.from, limb.to);
        }
        let aim = Quat::from_rotation_x(pitch);
        let weapon =
            Transform::from_translation(hitbox::grip(&local) - aim * GRIPS[0]).with_rotation(aim);
        *parts.get_mut(avatar.weapon)?.0 = weapon;

        avatar.flash_left -= time.delta_secs();
        if figure.life == last.life && figure.shots != last.shots {
            avatar.flash_left = FLASH_S;
            let held = *root * weapon;
            let ray = Ray { origin: held * MUZZLE, direction: held.forward().into() };
            fired.write(Fired { shooter: figure.id, ray });
        }
        parts.get_mut(avatar.flash)?.1.set_if_neq(crate::render::shown(avatar.flash_left > 0.0));
    }
    Ok(())
}
