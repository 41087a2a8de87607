//! A player's limbs as capsules, each fixed to a bone.

use glam::Vec3;

use super::movement::by_crouch;
use super::skeleton::{self, ARM_BONE_M, LEG_BONE_M};
use super::slide::HEIGHT_M;
use super::{Pose, Zone};
use crate::map::Ray;

pub const LIMB_COUNT: usize = 14;
/// A sphere of this radius around the body's middle holds every limb, in metres.
const BOUND_M: f32 = 1.2;
/// Half of the shoulders' width and half of a rocket's, in metres.
const BODY_RADIUS_M: f32 = 0.38;

#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub zone: Zone,
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// Head, trunk, shoulders and hips; each upper arm and forearm; each thigh, shin and foot.
pub fn limbs(pose: &Pose) -> [Limb; LIMB_COUNT] {
    let [hips, spine, chest, head, a, b, _, c, d, _, e, f, g, h, i, j] = skeleton::bones(pose);
    let place = skeleton::placement(pose);
    let limb = |zone, bone: glam::Affine3A, ends: [[f32; 3]; 2], radius| {
        let [from, to] = ends.map(|end| place.transform_point3(bone.transform_point3(end.into())));
        Limb { zone, from, to, radius }
    };
    let long =
        |bone, length, radius| limb(Zone::Limb, bone, [[0.0; 3], [0.0, length, 0.0]], radius);
    let foot = |bone| limb(Zone::Limb, bone, [[0.0, -0.022, 0.02], [0.0, -0.022, -0.13]], 0.058);
    [
        limb(Zone::Head, head, [[0.0, 0.105, -0.01], [0.0, 0.155, -0.01]], 0.125),
        limb(Zone::Torso, spine, [[0.0, 0.16, 0.0], [0.0, 0.37, 0.0]], 0.165),
        limb(Zone::Torso, chest, [[-0.101, 0.0, -0.043], [0.101, 0.0, 0.043]], 0.125),
        limb(Zone::Torso, hips, [[-0.055, 0.0, 0.0], [0.055, 0.0, 0.0]], 0.135),
        long(a, ARM_BONE_M, 0.064),
        long(b, ARM_BONE_M, 0.054),
        long(c, ARM_BONE_M, 0.064),
        long(d, ARM_BONE_M, 0.054),
        long(e, LEG_BONE_M, 0.094),
        long(f, LEG_BONE_M, 0.074),
        foot(g),
        long(h, LEG_BONE_M, 0.094),
        long(i, LEG_BONE_M, 0.074),
        foot(j),
    ]
}

/// The distance along `ray` to the nearest limb, and that limb's zone.
pub(crate) fn cast(pose: &Pose, ray: Ray) -> Option<(f32, Zone)> {
    let to_middle = pose.feet + Vec3::Y * 0.9 - ray.origin;
    let nearest = to_middle.dot(ray.direction);
    if nearest < -BOUND_M || (to_middle - ray.direction * nearest).length() > BOUND_M {
        return None;
    }
    // Start beside the body: far from it, the quadratics would lose their precision.
    let skipped = (nearest - BOUND_M).max(0.0);
    let near = Ray { origin: ray.at(skipped), ..ray };
    let hits = limbs(pose).into_iter().filter_map(|limb| Some((limb.cast(near)?, limb.zone)));
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(distance, zone)| (skipped + distance, zone))
}

/// The same for a projectile, which meets one capsule around the whole body, within `reach`.
pub(crate) fn cast_to_body(pose: &Pose, ray: Ray, reach: f32) -> Option<f32> {
    if (pose.feet + Vec3::Y * 0.9).distance_squared(ray.origin) > (reach + BOUND_M).powi(2) {
        return None;
    }
    let top = by_crouch(HEIGHT_M, pose.crouch) - BODY_RADIUS_M;
    let [from, to] = [BODY_RADIUS_M, top].map(|height| pose.feet + Vec3::Y * height);
    let body = Limb { zone: Zone::Torso, from, to, radius: BODY_RADIUS_M };
    body.cast(ray).filter(|&distance| distance <= reach)
}

impl Limb {
    /// Where `ray` enters. A ray that starts inside hits at once.
    fn cast(&self, ray: Ray) -> Option<f32> {
        let (axis, start) = (self.to - self.from, ray.origin - self.from);
        let along = |offset: Vec3| offset.dot(axis) / axis.length_squared();
        if (start - axis * along(start).clamp(0.0, 1.0)).length() <= self.radius {
            return Some(0.0);
        }
        let side = entry(start.reject_from(axis), ray.direction.reject_from(axis), self.radius)
            .filter(|&distance| (0.0..=1.0).contains(&along(start + ray.direction * distance)));
        let ends = [start, start - axis].map(|offset| entry(offset, ray.direction, self.radius));
        ends.into_iter().chain([side]).flatten().min_by(f32::total_cmp)
    }
}

/// When a point that leaves `start` at `velocity` comes within `radius` of the origin.
fn entry(start: Vec3, velocity: Vec3, radius: f32) -> Option<f32> {
    let (a, b) = (velocity.length_squared(), start.dot(velocity));
    let root = (b * b - a * (start.length_squared() - radius * radius)).sqrt();
    Some((-b - root) / a).filter(|&time| time >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone_at(pose: &Pose, x: f32, y: f32) -> Option<Zone> {
        let ray = Ray { origin: Vec3::new(x, y, 100.0), direction: Vec3::NEG_Z };
        cast(pose, ray).map(|(_, zone)| zone)
    }

    #[test]
    fn a_standing_player_has_a_head_a_torso_and_limbs() {
        let pose = Pose::default();
        assert_eq!(zone_at(&pose, 0.0, 1.66), Some(Zone::Head));
        assert_eq!(zone_at(&pose, 0.0, 1.2), Some(Zone::Torso));
        assert_eq!(zone_at(&pose, 0.12, 0.4), Some(Zone::Limb));
        assert_eq!(zone_at(&pose, 0.0, 0.2), None, "between the legs");
        assert_eq!(zone_at(&pose, 0.13, 1.66), None, "past the ear");
    }

    #[test]
    fn crouching_lowers_the_head_to_the_crouched_eye() {
        let pose = Pose { crouch: 1.0, ..Pose::default() };
        assert_eq!(zone_at(&pose, 0.0, 1.3), None);
        assert_eq!(zone_at(&pose, 0.0, 1.11), Some(Zone::Head));
    }

    #[test]
    fn limbs_stay_joined_above_the_ground_and_inside_the_bound_in_every_pose() {
        for i in 0..20_000 {
            let share = |period: u32| (i % period) as f32 / (period - 1) as f32;
            let (gait, heading, pitch) = (share(17) * 6.3, share(13) * 6.3, share(11) * 3.1 - 1.55);
            let (crouch, pace, air) = (share(5), share(7), share(3));
            let pose = Pose { gait, heading, pitch, crouch, pace, air, ..Pose::default() };
            let (limbs, bones) = (limbs(&pose), skeleton::bones(&pose));
            for (limb, next_bone) in [(4, 5), (5, 6), (6, 8), (7, 9), (8, 11), (9, 12), (12, 15)] {
                let gap = limbs[limb].to.distance(bones[next_bone].translation.into());
                assert!(gap < 0.005, "{pose:?} opens a gap of {gap} m after limb {limb}");
            }
            for (end, radius) in limbs.iter().flat_map(|l| [(l.from, l.radius), (l.to, l.radius)]) {
                assert!(end.distance(Vec3::Y * 0.9) + radius < BOUND_M, "{pose:?}");
                assert!(end.y - radius > -0.03, "{pose:?}");
            }
        }
    }
}
