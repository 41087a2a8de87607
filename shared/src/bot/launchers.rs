//! What a bot knows of projectiles: where to aim one, and when it would do itself harm.

use glam::Vec3;

use crate::protocol::Figure;
use crate::sim::ProjectileSpec;
use crate::view::View;

/// It fires at nothing closer than so many radii of the blast.
const SAFE_RADII: f32 = 1.5;
/// Nor at what takes longer to reach, in seconds.
const LONGEST_FLIGHT_S: f32 = 1.3;
/// How far under the chest a blast's mark lies, in metres. A near miss then goes off on the floor.
const SHINS_M: f32 = 1.0;

/// In metres.
pub(super) fn safe_distance(spec: &ProjectileSpec) -> f32 {
    SAFE_RADII * spec.blast.radius
}

/// In metres.
pub(super) fn reach(spec: &ProjectileSpec) -> f32 {
    LONGEST_FLIGHT_S * spec.speed
}

/// Where to aim at a quarry whose chest is at a point, and keeps its velocity.
pub(super) fn mark(
    view: &View,
    spec: &ProjectileSpec,
    quarry: &Figure,
    [chest, velocity]: [Vec3; 2],
) -> Vec3 {
    let eye = view.eye.position;
    let flight_s = |to: Vec3| to.distance(eye) / spec.speed;
    let seconds = flight_s(chest + velocity * flight_s(chest));
    let (ahead, drop) = (chest + velocity * seconds, spec.gravity * seconds * seconds / 2.0);
    let shins = ahead - Vec3::Y * SHINS_M * (1.0 - 0.5 * quarry.pose.crouch);
    let is_splashed = spec.blast.radius > 0.0 && spec.bounce == 0.0 && quarry.pose.air == 0.0;
    Vec3::Y * drop + if is_splashed && view.terrain().is_clear(eye, shins) { shins } else { ahead }
}

/// Whether nothing close by would set it off.
pub(super) fn is_safe(view: &View, spec: &ProjectileSpec) -> bool {
    let (ray, room) = (view.line_of_sight(), safe_distance(spec));
    view.terrain().cast(ray, room).is_none()
        && view.scene.obstacle(&view.rules.map, view.me, ray, room).is_none()
}
