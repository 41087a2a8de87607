//! A player's limbs as capsules, derived from a pose alone. Each keeps its length in every pose.

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::{Pose, Zone, sin_cos};
use crate::map::Ray;

pub const LIMB_COUNT: usize = 12;
/// A sphere of this radius around the body's middle holds every limb, in metres.
const BOUND_M: f32 = 1.2;
const LEG_BONE_M: f32 = 0.43;
const ARM_BONE_M: f32 = 0.29;
const SPINE_M: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub zone: Zone,
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// The joints that the rest hangs from, for a body at the origin that faces -Z.
struct Frame {
    hips: Vec3,
    spine: Vec3,
    neck: Vec3,
    look: Quat,
}

impl Frame {
    fn of(pose: &Pose) -> Self {
        let hips = Vec3::new(0.0, 0.92.lerp(0.43, pose.crouch), 0.2 * pose.crouch);
        let spine = Quat::from_rotation_x(-0.5 * pose.crouch) * Vec3::Y;
        Self { hips, spine, neck: hips + spine * SPINE_M, look: Quat::from_rotation_x(pose.pitch) }
    }

    /// A point given relative to the neck, turning with the aim.
    fn aimed(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.neck + self.look * Vec3::new(x, y, z)
    }
}

fn placement(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(pose.yaw), pose.feet)
}

/// Where the firing hand holds the weapon, in the world.
pub fn grip(pose: &Pose) -> Vec3 {
    placement(pose).transform_point3(Frame::of(pose).aimed(0.09, -0.08, -0.32))
}

/// Head, chest, shoulders and hips; then left and right upper arm, forearm, thigh and shin.
pub fn limbs(pose: &Pose) -> [Limb; LIMB_COUNT] {
    let frame = Frame::of(pose);
    let Frame { hips, spine, neck, .. } = frame;
    let place = placement(pose);
    let limb = |zone, from, to, radius| Limb {
        zone,
        from: place.transform_point3(from),
        to: place.transform_point3(to),
        radius,
    };
    let arm = |side: f32, hand: Vec3| {
        let shoulder = neck + Vec3::X * 0.21 * side;
        let elbow = joint(shoulder, hand, ARM_BONE_M, frame.look * Vec3::new(side, -1.5, 0.0));
        [limb(Zone::Limb, shoulder, elbow, 0.06), limb(Zone::Limb, elbow, hand, 0.052)]
    };
    let leg = |side: f32| {
        let (swing, lift) = sin_cos(pose.gait);
        let ahead = Quat::from_rotation_y(pose.heading - pose.yaw) * Vec3::NEG_Z;
        let lift = ((lift * side).max(0.0) * 0.16 + swing * swing * 0.1) * pose.pace;
        let ankle =
            Vec3::new(0.12 * side, 0.08 + lift, 0.0) + ahead * swing * side * 0.38 * pose.pace;
        let hip = hips + Vec3::X * 0.1 * side;
        let knee = joint(hip, ankle, LEG_BONE_M, Vec3::new(0.15 * side, 0.2, -1.0));
        [limb(Zone::Limb, hip, knee, 0.092), limb(Zone::Limb, knee, ankle, 0.075)]
    };
    let head = neck + Vec3::Y * 0.22;
    let across = |centre: Vec3, reach: f32, radius: f32| {
        limb(Zone::Torso, centre - Vec3::X * reach, centre + Vec3::X * reach, radius)
    };
    let [a, b] = arm(-1.0, frame.aimed(0.07, -0.08, -0.44));
    let [c, d] = arm(1.0, frame.aimed(0.09, -0.08, -0.32));
    let ([e, f], [g, h]) = (leg(-1.0), leg(1.0));
    let head = limb(Zone::Head, head, head + Vec3::Y * 0.04, 0.12);
    let chest = limb(Zone::Torso, hips + spine * 0.14, neck - spine * 0.13, 0.175);
    let shoulders = across(neck - spine * 0.03, 0.12, 0.12);
    [head, chest, shoulders, across(hips, 0.06, 0.135), a, b, c, d, e, f, g, h]
}

/// The middle joint of two bones of equal length, bent towards `bend`.
fn joint(root: Vec3, tip: Vec3, bone: f32, bend: Vec3) -> Vec3 {
    let half = (tip - root) / 2.0;
    let out = (bone * bone - half.length_squared()).max(0.0).sqrt();
    root + half + bend.reject_from(half).normalize_or_zero() * out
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
        assert_eq!(zone_at(&pose, 0.125, 1.66), None, "past the ear");
    }

    #[test]
    fn crouching_lowers_the_head_to_the_crouched_eye() {
        let pose = Pose { crouch: 1.0, ..Pose::default() };
        assert_eq!(zone_at(&pose, 0.0, 1.3), None);
        assert_eq!(zone_at(&pose, 0.0, 1.11), Some(Zone::Head));
    }

    #[test]
    fn limbs_keep_their_length_and_stay_inside_the_bound_in_every_pose() {
        let rest = limbs(&Pose::default());
        for i in 0..5000 {
            let share = |period: u32| (i % period) as f32 / (period - 1) as f32;
            let (gait, heading, pitch) = (share(17) * 6.3, share(13) * 6.3, share(11) * 3.0 - 1.5);
            let pose =
                Pose { gait, heading, pitch, crouch: share(5), pace: share(3), ..Pose::default() };
            for (limb, rest) in limbs(&pose).iter().zip(&rest) {
                let stretch = limb.from.distance(limb.to) - rest.from.distance(rest.to);
                assert!(stretch.abs() < 0.02, "{pose:?} stretches {limb:?}");
                let reach = [limb.from, limb.to].map(|end| end.distance(Vec3::Y * 0.9));
                assert!(reach[0].max(reach[1]) + limb.radius < BOUND_M, "{pose:?}");
            }
        }
    }
}
