//! Lights what has no lightmap: players, their weapons, things, targets and glass. Each gets the light
//! at one point, which reaches its shader in its tag.

use bevy::camera::primitives::Aabb;
use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::Lighting;
use crate::render::{Daylight, MaskedMaterial, SurfaceMaterial, with_light};

/// How far one moves before it is measured again, in metres.
const STRIDE_M: f32 = 0.3;
/// The most that are measured again in a frame.
const MOST_A_FRAME: usize = 6;
/// How fast what is shown follows, per second.
const CATCH_UP: f32 = 9.0;

#[derive(Component)]
pub(in crate::scene::level) struct Lightmapped;

struct Measure {
    at: Vec3,
    light: Vec3,
    shown: Vec3,
    /// How far it has moved since.
    drift: Vec3,
    is_used: bool,
}

type Unmapped = (
    Or<(With<MeshMaterial3d<SurfaceMaterial>>, With<MeshMaterial3d<MaskedMaterial>>)>,
    Without<Lightmapped>,
);

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<MeshMaterial3d<SurfaceMaterial>, MeshTag>()
        .add_systems(PostUpdate, light);
}

/// All parts of a whole are lit alike, since a barrel may be inside a wall.
fn light(
    (lighting, daylight, time): (Res<Lighting>, Res<Daylight>, Res<Time>),
    mut parts: Query<(Entity, &mut MeshTag), Unmapped>,
    (parents, wholes): (Query<&ChildOf>, Query<(&Transform, Option<&Aabb>)>),
    mut measures: Local<EntityHashMap<Measure>>,
) {
    measures.retain(|_, own| std::mem::take(&mut own.is_used) && !lighting.is_changed());
    let Some(shine) = &lighting.0 else { return };
    let measure = |at: Vec3| {
        let light = shine.light(shine.sight(at, Vec3::ZERO, None));
        light.truncate() / (1.0 + light.truncate().max_element() / 2.0) + daylight.0 * light.w
    };
    // A frame in which no time passes is a still picture.
    let is_still = time.delta().is_zero();
    for (part, mut tag) in &mut parts {
        let whole = parents.root_ancestor(part);
        let Ok((place, bounds)) = wholes.get(whole) else { continue };
        let at = place.transform_point(bounds.map_or(Vec3::ZERO, |own| own.center.into()))
            + Vec3::Y * 0.05;
        let own = measures.entry(whole).or_insert_with(|| {
            let light = measure(at);
            Measure { at, light, shown: light, drift: Vec3::ZERO, is_used: true }
        });
        if is_still && own.at != at {
            let light = measure(at);
            (own.at, own.light, own.shown) = (at, light, light);
        }
        (own.drift, own.is_used) = (at - own.at, true);
        tag.set_if_neq(with_light(&tag, own.shown));
    }
    for _ in 0..MOST_A_FRAME {
        let due = measures.values_mut().filter(|own| own.drift.length() > STRIDE_M);
        let Some(own) = due.max_by(|a, b| a.drift.length().total_cmp(&b.drift.length())) else {
            break;
        };
        own.at += std::mem::take(&mut own.drift);
        own.light = measure(own.at);
    }
    measures
        .values_mut()
        .for_each(|own| own.shown.smooth_nudge(&own.light, CATCH_UP, time.delta_secs()));
}
