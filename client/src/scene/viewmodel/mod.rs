//! The weapon and hands that the player sees. `motion` moves them; `render::stencil` masks them.

mod motion;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

pub(crate) use self::motion::RELOAD;
use self::motion::{Motion, Stance};
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{chosen, of_player};
use crate::render::{Audience, Masked, MaskedMaterial, Materials, SurfaceMaterial, Uniform, shown};
use crate::scene::camera::Eye;
use crate::scene::happenings::Happenings;
use crate::scene::models::Armoury;
use crate::settings::Settings;

/// The tangent of half the field of view in which the weapon seems to be, from the hip and behind
/// the sights. It is squeezed sideways to that end, so that zooming does not swell it.
const OWN_TANGENT: [f32; 2] = [0.86, 0.62];

/// The weapon, and where it is in the world in this frame, for what flies out of it.
#[derive(Resource)]
pub(crate) struct Held {
    pub(crate) entity: Entity,
    pub(crate) place: GlobalTransform,
    /// What to scale things by that should seem as large behind the sights as from the hip.
    pub(crate) scale: f32,
    coat: Handle<MaskedMaterial>,
}

#[derive(Clone, Copy, Component, PartialEq)]
enum Part {
    Lens,
    Weapon,
    Magazine,
    FiringHand,
    SupportHand,
}

pub(crate) fn plugin(app: &mut App) {
    let recoat = coat.run_if(resource_changed::<Settings>);
    app.add_systems(Startup, spawn)
        .add_systems(Update, (recoat, animate, dress).chain().in_set(FrameStep::Viewmodel));
}

fn spawn(
    mut commands: Commands,
    camera: Single<Entity, With<Eye>>,
    materials: Res<Materials>,
    (plain, mut masked): (Res<Assets<SurfaceMaterial>>, ResMut<Assets<MaskedMaterial>>),
) {
    let lens = commands
        .spawn((Part::Lens, Transform::default(), Visibility::default(), ChildOf(*camera)))
        .id();
    let mut add = |part: Part, parent| {
        let looks = (Mesh3d::default(), MeshTag(0), NotShadowCaster, Audience::Eye.layers());
        commands.spawn((part, looks, ChildOf(parent))).id()
    };
    let entity = add(Part::Weapon, lens);
    add(Part::Magazine, entity);
    add(Part::FiringHand, entity);
    add(Part::SupportHand, entity);
    let coat = masked.add(Masked::twin(plain.get(&materials.livery).expect("it is there").clone()));
    commands.insert_resource(Held { entity, place: default(), scale: 1.0, coat });
}

fn coat(
    mut commands: Commands,
    (settings, held, materials): (Res<Settings>, Res<Held>, Res<Materials>),
    parts: Query<Entity, (With<Part>, With<Mesh3d>)>,
) {
    for entity in &parts {
        let mut part = commands.entity(entity);
        part.remove::<(MeshMaterial3d<MaskedMaterial>, MeshMaterial3d<SurfaceMaterial>)>();
        if settings.debug.viewmodel_stencil {
            part.insert(MeshMaterial3d(held.coat.clone()));
        } else {
            part.insert(MeshMaterial3d(materials.livery.clone()));
        }
    }
}

fn dress(
    (frame, armoury, settings): (Res<CurrentFrame>, Res<Armoury>, Res<Settings>),
    mut parts: Query<(&Part, &mut Mesh3d, &mut MeshTag)>,
) {
    let model = armoury.of(frame.weapon());
    let color = chosen(&settings.hud, of_player(&frame, frame.subject()));
    for (part, mut mesh, mut tag) in &mut parts {
        let wanted = match part {
            Part::Lens | Part::Weapon => &model.body,
            Part::Magazine => &model.magazine,
            Part::FiringHand => &model.firing_hand,
            Part::SupportHand => &model.support_hand,
        };
        mesh.set_if_neq(Mesh3d(wanted.clone()));
        tag.set_if_neq(Uniform::plain(color).tag());
    }
}

fn animate(
    (frame, time, armoury, settings): (Res<CurrentFrame>, Res<Time>, Res<Armoury>, Res<Settings>),
    camera: Single<(&Eye, &Transform)>,
    mut parts: Query<(&Part, &mut Transform, &mut Visibility), Without<Eye>>,
    (happenings, mut held): (Res<Happenings>, ResMut<Held>),
    mut motion: Local<Motion>,
) {
    let (eye, camera) = *camera;
    (motion.bobs, motion.fires) = (settings.view.head_bob, happenings.has_fired(frame.subject()));
    let Stance { weapon, magazine, support_hand } =
        motion.advance(&frame, armoury.of(frame.weapon()), time.delta_secs());
    held.scale = eye.tangent / eye.wide();
    let squeeze =
        held.scale / OWN_TANGENT[0].lerp(OWN_TANGENT[1], crate::scene::camera::zoom(&frame));
    let lens = Transform::from_scale(Vec3::new(squeeze, squeeze, 1.0));
    held.place = GlobalTransform::from(*camera) * lens * weapon;
    for (part, mut transform, mut visibility) in &mut parts {
        *transform = match part {
            Part::Lens => lens,
            Part::Weapon => weapon,
            Part::Magazine => magazine,
            Part::FiringHand => Transform::IDENTITY,
            Part::SupportHand => support_hand,
        };
        visibility.set_if_neq(shown(frame.state.alive));
    }
}
