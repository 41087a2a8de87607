//! The shapes of targets and how they move. The triangles that are drawn are the ones that are hit.
//!
//! In its own space a target stands on the origin and faces +Z.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec2, Vec3};
use rapier3d::parry::query::{self, RayCast};
use rapier3d::parry::shape;

use super::{Zone, sin_cos};
use crate::map::{Duty, Ray, Target, TargetKind, Triangle};

/// The side of a box target, in metres.
pub const BOX_SIZE_M: f32 = 0.6;
/// The side of a paper target, in metres.
pub const PAPER_SIZE_M: f32 = 1.0;
/// The radii of the paper's bullseye and of its outermost ring, in metres.
pub(crate) const PAPER_RINGS_M: [f32; 2] = [0.08, 0.32];
/// How thick a silhouette or a paper's board is, in metres.
pub(crate) const PLATE_DEPTH_M: f32 = 0.03;
/// No part of any target lies farther than this from its origin, in metres.
const BOUND_M: f32 = 1.9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TargetPose {
    /// 0 upright, 1 flat or sunk.
    pub down: f32,
    /// 0 at the start of its rail, 1 at the end.
    pub travel: f32,
    /// How often it has risen. A hole lasts until the next time.
    pub rises: u8,
}

impl TargetPose {
    /// A drill's target is not there at all while it is down.
    pub fn is_present(&self, target: &Target) -> bool {
        target.duty == Duty::Free || self.down < 1.0
    }

    /// Where the target's foot is, before it falls or sinks.
    pub fn mount(&self, target: &Target) -> Affine3A {
        let at = target.rail.map_or(target.at, |rail| target.at.lerp(rail.to, self.travel));
        Affine3A::from_rotation_translation(Quat::from_rotation_y(target.yaw.to_radians()), at)
    }

    /// From the target's own space to the world.
    pub fn placement(&self, target: &Target) -> Affine3A {
        self.mount(target)
            * match target.kind {
                TargetKind::Silhouette => Affine3A::from_rotation_x(-FRAC_PI_2 * self.down),
                TargetKind::Box => {
                    Affine3A::from_translation(Vec3::NEG_Y * (BOX_SIZE_M + 0.01) * self.down)
                }
                TargetKind::Paper => Affine3A::IDENTITY,
            }
    }
}

/// The middle of its bulk, in its own space.
pub fn middle(kind: TargetKind) -> Vec3 {
    Vec3::Y * [1.15, BOX_SIZE_M / 2.0, PAPER_SIZE_M / 2.0][kind as usize]
}

/// A target's surface, by zone.
pub fn faces(kind: TargetKind) -> &'static [(Zone, Triangle)] {
    static SHAPES: LazyLock<[Vec<(Zone, Triangle)>; 3]> = LazyLock::new(|| {
        let square = |side: f32| mirrored(&[(side / 2.0, 0.0), (side / 2.0, side)]);
        [
            silhouette(),
            prism(Zone::Torso, &square(BOX_SIZE_M), BOX_SIZE_M),
            prism(Zone::Margin, &square(PAPER_SIZE_M), PLATE_DEPTH_M),
        ]
    });
    &SHAPES[kind as usize]
}

fn silhouette() -> Vec<(Zone, Triangle)> {
    let head: Vec<Vec2> = (0..12)
        .map(|corner| sin_cos(TAU * (corner as f32 + 0.5) / 12.0))
        .map(|(sin, cos)| Vec2::new(0.125 * cos, 1.6 + 0.15 * sin))
        .collect();
    let neck = head[9];
    let torso = mirrored(&[(0.19, 0.8), (0.23, 1.36), (neck.x + 0.03, neck.y)]);
    let legs = mirrored(&[(0.11, 0.0), (0.19, 0.8)]);
    let arm = [(0.19, 0.8), (0.28, 0.82), (0.31, 1.27), (0.23, 1.36)].map(Vec2::from);
    let other_arm: Vec<Vec2> = arm.iter().rev().map(|corner| corner.with_x(-corner.x)).collect();
    let parts: [(Zone, &[Vec2]); 5] = [
        (Zone::Head, &head),
        (Zone::Torso, &torso),
        (Zone::Limb, &legs),
        (Zone::Limb, &arm),
        (Zone::Limb, &other_arm),
    ];
    parts.into_iter().flat_map(|(zone, outline)| prism(zone, outline, PLATE_DEPTH_M)).collect()
}

/// A whole outline from its right half, which runs from the bottom up.
fn mirrored(half: &[(f32, f32)]) -> Vec<Vec2> {
    let left = half.iter().rev().map(|&(x, y)| Vec2::new(-x, y));
    half.iter().copied().map(Vec2::from).chain(left).collect()
}

/// A convex, anticlockwise outline given a depth.
fn prism(zone: Zone, outline: &[Vec2], depth: f32) -> Vec<(Zone, Triangle)> {
    let corner =
        |index: usize, side: f32| outline[index % outline.len()].extend(side * depth / 2.0);
    let (front, back) = (|index| corner(index, 1.0), |index| corner(index, -1.0));
    let caps = (2..outline.len())
        .flat_map(|i| [[front(0), front(i - 1), front(i)], [back(0), back(i), back(i - 1)]]);
    let rim = (0..outline.len())
        .flat_map(|i| [[front(i), back(i), back(i + 1)], [front(i), back(i + 1), front(i + 1)]]);
    caps.chain(rim).map(|triangle| (zone, triangle)).collect()
}

/// Where a ray met a target. The point and normal are in the target's own space.
pub(crate) struct TargetHit {
    pub(crate) distance: f32,
    pub(crate) zone: Zone,
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
}

pub(crate) fn cast(target: &Target, pose: &TargetPose, ray: Ray) -> Option<TargetHit> {
    if !pose.is_present(target) {
        return None;
    }
    let placement = pose.placement(target);
    let offset = Vec3::from(placement.translation) - ray.origin;
    if offset.reject_from_normalized(ray.direction).length() > BOUND_M {
        return None;
    }
    let inward = placement.inverse();
    let local =
        query::Ray::new(inward.transform_vector3(-offset), inward.transform_vector3(ray.direction));
    let hits = faces(target.kind).iter().filter_map(|&(zone, [a, b, c])| {
        let hit =
            shape::Triangle::new(a, b, c).cast_local_ray_and_get_normal(&local, f32::MAX, true)?;
        Some((zone, hit))
    });
    let (zone, hit) = hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))?;
    let point = local.point_at(hit.time_of_impact);
    let zone = if target.kind == TargetKind::Paper { ring_at(point) } else { zone };
    Some(TargetHit { distance: hit.time_of_impact, zone, point, normal: hit.normal })
}

fn ring_at(point: Vec3) -> Zone {
    match point.truncate().distance(Vec2::Y * PAPER_SIZE_M / 2.0) {
        radius if radius <= PAPER_RINGS_M[0] => Zone::Bullseye,
        radius if radius <= PAPER_RINGS_M[1] => Zone::Ring,
        _ => Zone::Margin,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone_at(kind: TargetKind, down: f32, x: f32, y: f32) -> Option<Zone> {
        let target = Target { kind, at: Vec3::ZERO, yaw: 0.0, rail: None, duty: Duty::Free };
        let ray = Ray { origin: Vec3::new(x, y, 50.0), direction: Vec3::NEG_Z };
        cast(&target, &TargetPose { down, ..TargetPose::default() }, ray).map(|hit| hit.zone)
    }

    #[test]
    fn a_silhouette_has_zones_and_a_gap_beside_its_head() {
        let zone = |x, y| zone_at(TargetKind::Silhouette, 0.0, x, y);
        assert_eq!(zone(0.01, 1.6), Some(Zone::Head));
        assert_eq!(zone(0.01, 1.1), Some(Zone::Torso));
        assert_eq!(zone(-0.26, 1.1), Some(Zone::Limb));
        assert_eq!(zone(0.2, 1.6), None);
    }

    #[test]
    fn paper_scores_by_ring() {
        let zones = [0.05, 0.2, 0.45].map(|x| zone_at(TargetKind::Paper, 0.0, x, 0.5).unwrap());
        assert_eq!(zones, [Zone::Bullseye, Zone::Ring, Zone::Margin]);
    }

    #[test]
    fn a_target_that_is_down_is_out_of_the_way() {
        for kind in [TargetKind::Silhouette, TargetKind::Box] {
            assert!(zone_at(kind, 0.0, 0.01, 0.4).is_some());
            assert_eq!(zone_at(kind, 1.0, 0.01, 0.4), None);
        }
    }
}
