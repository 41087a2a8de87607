//! Queries against a level's solid triangles. Both ends get the same answers, bit for bit.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::details::intersection_test_aabb_triangle;
use rapier3d::parry::query::{self, RayCast};
use rapier3d::parry::shape::{SharedShape, TriMesh};

use super::nearby::{self, Effort, Nearby};
use super::{Piece, Stops, Triangle};

/// Corners are snapped to this grid. Parry's BVH recurses once for each triangle among those that
/// are vanishingly close together, which overflows the stack.
const STEPS_PER_M: f32 = 65_536.0;
const STOP_BULLETS: [Stops; 2] = [Stops::Everything, Stops::Bullets];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

#[derive(Debug)]
pub struct Collision {
    bullets: Arc<TriMesh>,
    players: Arc<TriMesh>,
    /// The first triangle of `bullets` that is from each piece, and that piece.
    sources: Vec<[usize; 2]>,
}

impl Collision {
    /// `None` unless something stops players and something stops bullets.
    pub(super) fn new(pieces: &[Piece]) -> Option<Self> {
        let snap = |corner: &Vec3| (*corner * STEPS_PER_M).round() / STEPS_PER_M;
        let mesh = |stops: &[Stops]| {
            let solid = pieces.iter().filter(|piece| stops.contains(&piece.material.stops));
            let corners: Vec<Vec3> = solid.flat_map(|p| &p.triangles).flatten().map(snap).collect();
            let indices = (0..corners.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
            TriMesh::new(corners, indices).ok().map(Arc::new)
        };
        let bullets = mesh(&STOP_BULLETS)?;
        let one_only =
            |piece: &Piece| matches!(piece.material.stops, Stops::Players | Stops::Bullets);
        let players = match pieces.iter().any(one_only) {
            true => mesh(&[Stops::Everything, Stops::Players])?,
            false => bullets.clone(),
        };
        let (mut sources, mut first) = (Vec::new(), 0);
        for (index, piece) in pieces.iter().enumerate() {
            if STOP_BULLETS.contains(&piece.material.stops) {
                sources.push([first, index]);
                first += piece.triangles.len();
            }
        }
        Some(Self { bullets, players, sources })
    }

    /// The distance to the first surface that stops a bullet, and its normal, facing the ray.
    pub fn cast(&self, ray: Ray, range: f32) -> Option<(f32, Vec3)> {
        self.cast_to_face(ray, range).map(|(distance, normal, _)| (distance, normal))
    }

    /// Whether a bullet gets from one point to the other.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast(Ray { origin: from, direction }, distance).is_none()
    }

    /// Like [`Collision::cast`], with the index of the face's piece, and the face's index in that.
    pub(super) fn cast_to_face(&self, ray: Ray, range: f32) -> Option<(f32, Vec3, [usize; 2])> {
        let ray = query::Ray::new(ray.origin, ray.direction);
        let hit = self.bullets.cast_local_ray_and_get_normal(&ray, range, true)?;
        // Parry numbers the backs of the faces after their fronts.
        let face = hit.feature.unwrap_face() as usize % self.bullets.num_triangles();
        let [first, piece] =
            self.sources[self.sources.partition_point(|source| source[0] <= face) - 1];
        Some((hit.time_of_impact, hit.normal, [piece, face - first]))
    }

    /// The triangles that stop bullets within `radius` of `point`, and perhaps some more.
    pub fn faces_near(&self, point: Vec3, radius: f32) -> Vec<Triangle> {
        let region = Aabb::new(point - radius, point + radius);
        let near = self.bullets.bvh().intersect_aabb(&region);
        near.map(|index| nearby::corners(&self.bullets, index)).collect()
    }

    /// What stops bullets, as a Rapier shape for cosmetic physics.
    pub fn shape(&self) -> SharedShape {
        SharedShape(self.bullets.clone())
    }

    /// The height of the lowest solid point.
    pub fn bottom(&self) -> f32 {
        self.players.local_aabb().mins.y
    }

    /// The least and the greatest corner of what stops players.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        let bounds = self.players.local_aabb();
        [bounds.mins, bounds.maxs]
    }

    /// Whether a box reaches into what stops players, or lies within it.
    pub fn overlaps(&self, [min, max]: [Vec3; 2]) -> bool {
        let is_enclosed = |way| self.meets_back(min.midpoint(max), way) == Some(true);
        self.touches(min, max) || (is_enclosed(Vec3::Y) && is_enclosed(Vec3::NEG_Y))
    }

    /// Whether the first face that would stop a player on this line is met from behind.
    pub(crate) fn meets_back(&self, origin: Vec3, direction: Vec3) -> Option<bool> {
        let ray = query::Ray::new(origin, direction);
        let hit = self.players.cast_local_ray_and_get_normal(&ray, f32::MAX, true)?;
        Some(self.players.is_backface(hit.feature))
    }

    /// The distance down to the first face that would stop a player, and its normal.
    pub(super) fn ground_under(&self, point: Vec3, range: f32) -> Option<(f32, Vec3)> {
        self.obstacle(Ray { origin: point, direction: Vec3::NEG_Y }, range)
    }

    /// The same along any ray.
    pub(crate) fn obstacle(&self, ray: Ray, range: f32) -> Option<(f32, Vec3)> {
        let ray = query::Ray::new(ray.origin, ray.direction);
        let hit = self.players.cast_local_ray_and_get_normal(&ray, range, true)?;
        Some((hit.time_of_impact, hit.normal))
    }

    /// Whether a face that stops players passes through a box.
    pub(crate) fn touches(&self, min: Vec3, max: Vec3) -> bool {
        let region = Aabb::new(min, max);
        let mut near = self.players.bvh().intersect_aabb(&region);
        near.any(|index| intersection_test_aabb_triangle(&region, &self.players.triangle(index)))
    }

    /// The faces that stop players in or around a box.
    pub(crate) fn obstacles(&self, min: Vec3, max: Vec3) -> Vec<Triangle> {
        let region = Aabb::new(min, max);
        let near = self.players.bvh().intersect_aabb(&region);
        near.map(|index| nearby::corners(&self.players, index)).collect()
    }

    /// Whether more than `count` faces that stop players lie in or around a box.
    pub(crate) fn has_more_than(&self, count: usize, min: Vec3, max: Vec3) -> bool {
        self.players.bvh().intersect_aabb(&Aabb::new(min, max)).nth(count).is_some()
    }

    /// What can stop a player inside a region.
    pub(crate) fn nearby<'a>(&'a self, min: Vec3, max: Vec3, effort: &'a Effort) -> Nearby<'a> {
        Nearby::new(&self.players, Aabb::new(min, max), effort)
    }
}
