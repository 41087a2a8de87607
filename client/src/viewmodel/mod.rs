//! The weapon and hands that the player sees. `motion` moves them; `render::stencil` masks them.

mod motion;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use self::motion::{Motion, Stance};
use crate::camera::Eye;
use crate::palette::{BLUE, INK};
use crate::render::{Kit, Masked, MaskedMaterial, Materials, SurfaceMaterial, shown};
use crate::settings::Settings;
use crate::state::{Frame, Seen};
use crate::weapon::{GRIPS, MUZZLE, WeaponModel};

/// The tangent of half the field of view in which the weapon seems to be, from the hip and behind
/// the sights. It is squeezed sideways to that end, so that zooming does not swell it.
const OWN_TANGENT: [f32; 2] = [0.86, 0.62];

/// Where the weapon is in the world, for what flies out of it.
#[derive(Default, Resource)]
pub(crate) struct Held(pub(crate) GlobalTransform);

#[derive(Clone, Copy, Component, PartialEq)]
enum Part {
    Lens,
    Weapon,
    Magazine,
    SupportHand,
    Flash,
}

/// One of the two that the weapon is drawn with.
#[derive(Component)]
struct Coat {
    masked: Handle<MaskedMaterial>,
    plain: Handle<SurfaceMaterial>,
}

pub(crate) fn plugin(app: &mut App) {
    let recoat = coat.run_if(resource_changed::<Settings>);
    app.init_resource::<Held>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (recoat, animate).in_set(Frame::Viewmodel));
}

fn spawn(
    mut commands: Commands,
    camera: Single<Entity, With<Eye>>,
    (model, materials): (Res<WeaponModel>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut masked: ResMut<Assets<MaskedMaterial>>,
) {
    let [paint, glow] = Masked::twins().map(|material| masked.add(material));
    let painted = |mesh: Handle<Mesh>| {
        (
            Mesh3d(mesh),
            Coat { masked: paint.clone(), plain: materials.paint.clone() },
            NotShadowCaster,
        )
    };
    let flash = Coat { masked: glow, plain: materials.glow.clone() };
    commands.spawn((
        (Part::Lens, Transform::default(), Visibility::default(), ChildOf(*camera)),
        children![(
            (Part::Weapon, painted(model.body.clone())),
            children![
                (Part::Magazine, painted(model.magazine.clone())),
                painted(meshes.add(arm(GRIPS[0], Vec3::new(0.17, -0.16, 0.3)))),
                (
                    Part::SupportHand,
                    painted(meshes.add(arm(GRIPS[1], Vec3::new(-0.22, -0.2, 0.24))))
                ),
                (
                    Part::Flash,
                    Mesh3d(model.flash.clone()),
                    flash,
                    NotShadowCaster,
                    NoFrustumCulling
                ),
            ],
        )],
    ));
}

/// A gloved hand closed round `grip`, and a forearm that leaves it by `reach`.
fn arm(grip: Vec3, reach: Vec3) -> Mesh {
    let (glove, side) = (INK.lighter(0.03), Vec3::X * reach.x.signum());
    let (palm, along) = (grip + side * 0.026 + Vec3::Z * 0.012, reach.normalize());
    let mut kit = Kit::default();
    for finger in [-1.5, -0.5, 0.5, 1.5] {
        let knuckle = grip + side * 0.026 + Vec3::new(0.0, finger * 0.016, -0.024 - finger * 0.005);
        kit.capsule(palm + Vec3::Y * finger * 0.011, knuckle, 0.011, glove);
        kit.capsule(knuckle, knuckle - side * 0.042 - Vec3::Z * 0.006, 0.0092, glove);
    }
    kit.capsule(palm + Vec3::Y * 0.015, palm + Vec3::new(0.0, 0.046, -0.038), 0.0105, glove)
        .capsule(palm, palm + along * 0.06, 0.027, glove)
        .tube(
            palm + along * 0.075,
            palm + along * 0.1,
            0.035,
            BLUE.darker(0.1).with_saturation(0.35),
        )
        .capsule(palm + along * 0.125, palm + reach, 0.04, BLUE.darker(0.06).with_saturation(0.4))
        .build()
}

fn coat(mut commands: Commands, settings: Res<Settings>, parts: Query<(Entity, &Coat)>) {
    for (entity, coat) in &parts {
        let mut part = commands.entity(entity);
        part.remove::<(MeshMaterial3d<MaskedMaterial>, MeshMaterial3d<SurfaceMaterial>)>();
        if settings.debug.viewmodel_stencil {
            part.insert(MeshMaterial3d(coat.masked.clone()));
        } else {
            part.insert(MeshMaterial3d(coat.plain.clone()));
        }
    }
}

fn animate(
    (seen, time): (Res<Seen>, Res<Time>),
    camera: Single<(&Eye, &Transform)>,
    mut parts: Query<(&Part, &mut Transform, &mut Visibility), Without<Eye>>,
    mut held: ResMut<Held>,
    mut motion: Local<Motion>,
) {
    let (eye, camera) = *camera;
    let Stance { weapon, magazine, support_hand, flash } = motion.advance(&seen, time.delta_secs());
    let squeeze = eye.tangent / OWN_TANGENT[0].lerp(OWN_TANGENT[1], crate::camera::zoom(&seen));
    let lens = Transform::from_scale(Vec3::new(squeeze, squeeze, 1.0));
    held.0 = GlobalTransform::from(*camera) * lens * weapon;
    for (part, mut transform, mut visibility) in &mut parts {
        let (place, visible) = match part {
            Part::Lens => (lens, seen.state.alive),
            Part::Weapon => (weapon, true),
            Part::Magazine => (magazine, true),
            Part::SupportHand => (support_hand, true),
            // Shrunk rather than hidden, so that its shader is ready before the first shot.
            Part::Flash => (flash.with_translation(MUZZLE), true),
        };
        *transform = place;
        visibility.set_if_neq(shown(visible));
    }
}
