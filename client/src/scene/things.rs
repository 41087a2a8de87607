//! Draws things, from the solids that their kinds list.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Team;
use holdover_shared::things::{Kind, KindId, Part, Place, Shape, ThingId, Things};

use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{chosen, of_team};
use crate::render::{Materials, SurfaceMaterial, shown};
use crate::settings::Settings;

/// From a carrier's feet to those of what they carry, and how much smaller that is drawn.
const ON_THE_BACK: Vec3 = Vec3::new(0.0, 0.95, 0.24);
const CARRIED_SCALE: f32 = 0.6;

/// Each is a metre each way, about its middle.
#[derive(Resource)]
struct Solids {
    cube: Handle<Mesh>,
    cylinder: Handle<Mesh>,
    ring: Handle<Mesh>,
    sphere: Handle<Mesh>,
    cone: Handle<Mesh>,
}

/// A kind, and the team that has it.
type Look = (KindId, Option<u8>);

#[derive(Default, Resource)]
struct Drawn {
    things: Arc<Things>,
    /// Of the teams, as the viewer sees them.
    colors: [Color; 2],
    entities: BTreeMap<ThingId, (Look, Entity)>,
    /// One for each part.
    paints: BTreeMap<Look, Vec<Handle<SurfaceMaterial>>>,
}

#[derive(Component)]
struct Model(ThingId);

pub(super) fn plugin(app: &mut App) {
    let (world, cylinder) = (app.world_mut(), Cylinder::new(0.5, 1.0).mesh());
    let solids = Solids {
        cube: world.add_asset(Cuboid::from_length(1.0)),
        cylinder: world.add_asset(cylinder.resolution(24)),
        ring: world.add_asset(cylinder.resolution(64).without_caps()),
        sphere: world.add_asset(Sphere::new(0.5).mesh().uv(24, 12)),
        cone: world.add_asset(Cone::new(0.5, 1.0).mesh().resolution(24)),
    };
    app.insert_resource(solids)
        .init_resource::<Drawn>()
        .add_systems(Update, (follow_table, place).chain().in_set(FrameStep::Draw));
}

fn follow_table(
    mut commands: Commands,
    (frame, solids, materials): (Res<CurrentFrame>, Res<Solids>, Res<Materials>),
    settings: Res<Settings>,
    (mut drawn, mut assets): (ResMut<Drawn>, ResMut<Assets<SurfaceMaterial>>),
) {
    let colors = Team::BOTH.map(|team| chosen(&settings.hud, of_team(&frame, team)));
    let same_colors = std::mem::replace(&mut drawn.colors, colors) == colors;
    if same_colors && Arc::ptr_eq(&drawn.things, &frame.things) {
        return;
    }
    let Drawn { things, entities, paints, .. } = &mut *drawn;
    let same_kinds = same_colors && things.kinds() == frame.things.kinds();
    *things = frame.things.clone();
    paints.retain(|_, _| same_kinds);
    let look_of = |id| things.get(id).map(|(own, _)| (own.kind, own.team.map(|team| team as u8)));
    let stale = entities.extract_if(.., |&id, (look, _)| !same_kinds || look_of(id) != Some(*look));
    stale.for_each(|(_, (_, entity))| commands.entity(entity).despawn());

    for (id, thing, kind) in things.iter() {
        let Some(look) = look_of(id).filter(|_| !entities.contains_key(&id)) else { continue };
        let color = thing.team.map(|team| colors[team as usize]);
        let paint = |part| assets.add(materials.mobile(paint(part, color)));
        let paints = paints.entry(look).or_insert_with(|| kind.parts.iter().map(paint).collect());
        entities.insert(id, (look, spawn(&mut commands, id, kind, &solids, paints)));
    }
}

fn spawn(
    commands: &mut Commands,
    id: ThingId,
    kind: &Kind,
    solids: &Solids,
    paints: &[Handle<SurfaceMaterial>],
) -> Entity {
    let model = commands.spawn((Model(id), Transform::default(), Visibility::Hidden)).id();
    for (part, paint) in kind.parts.iter().zip(paints) {
        let mesh = match part.shape {
            Shape::Cylinder => &solids.cylinder,
            Shape::Ring => &solids.ring,
            Shape::Sphere => &solids.sphere,
            Shape::Cone => &solids.cone,
            _ => &solids.cube,
        };
        let place = Transform::from_translation(part.at + Vec3::Y * part.size.y / 2.0)
            .with_scale(part.size);
        commands
            .spawn((Mesh3d(mesh.clone()), MeshMaterial3d(paint.clone()), place, ChildOf(model)))
            .insert_if(NotShadowCaster, || part.transparency > 0.0);
    }
    model
}

fn paint(part: &Part, team: Option<Color>) -> StandardMaterial {
    let color = team
        .filter(|_| part.team_color)
        .map_or(LinearRgba::from_vec3(part.color), |team| team.to_linear());
    let hollow = part.shape == Shape::Ring;
    let mut paint = StandardMaterial {
        emissive: color * part.glow,
        perceptual_roughness: 0.7,
        double_sided: hollow,
        ..Color::from(color.with_alpha(1.0 - part.transparency)).into()
    };
    paint.cull_mode = paint.cull_mode.filter(|_| !hollow);
    paint
}

/// What the player carries is not drawn: it would be behind the camera.
fn place(frame: Res<CurrentFrame>, mut models: Query<(&Model, &mut Transform, &mut Visibility)>) {
    let seconds = frame.seconds_since(default());
    for (&Model(id), mut transform, mut visibility) in &mut models {
        let Some((thing, kind)) = frame.things.get(id) else { continue };
        let located =
            frame.locate(thing).filter(|_| thing.place != Place::Carried(frame.subject()));
        visibility.set_if_neq(shown(located.is_some()));
        let Some((feet, yaw)) = located else { continue };
        let facing = Transform::from_translation(feet).with_rotation(Quat::from_rotation_y(yaw));
        let spin = (seconds * f64::from(kind.spin) % 360.0).to_radians() as f32;
        transform.set_if_neq(match thing.place {
            Place::Carried(_) => {
                facing
                    * Transform::from_translation(ON_THE_BACK)
                        .with_scale(Vec3::splat(CARRIED_SCALE))
            }
            _ => facing * Transform::from_rotation(Quat::from_rotation_y(spin)),
        });
    }
}
