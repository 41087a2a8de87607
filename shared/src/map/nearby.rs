//! What can stop a player during one move.
//!
//! A few triangles are gathered once for all the move's sweeps. Among many, each sweep searches the
//! mesh's tree for itself. Both ways test triangles in the same order, and find the same contact.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::TriMesh;

use super::Triangle;
use super::sweep::{self, Contact, Outline};

/// The most triangles that are gathered.
const FEW: usize = 48;
/// What testing a triangle costs, where looking at a box of the tree costs one.
const TRIANGLE_EFFORT: usize = 4;

/// What is left of an allowance for work. Once it is spent, sweeps give up and their results are wrong.
pub(crate) struct Effort(Cell<usize>);

impl Effort {
    pub(crate) fn of(amount: usize) -> Self {
        Self(Cell::new(amount))
    }

    /// For a player's own move, which both ends must get right.
    pub(crate) fn unlimited() -> Self {
        Self::of(usize::MAX)
    }

    pub(crate) fn left(&self) -> usize {
        self.0.get()
    }

    /// Returns whether some is left.
    pub(crate) fn spend(&self, amount: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(amount));
        self.0.get() > 0
    }
}

pub(crate) struct Nearby<'a> {
    mesh: &'a TriMesh,
    region: Aabb,
    /// All that are in the region, if they are few.
    gathered: Option<Vec<Triangle>>,
    effort: &'a Effort,
}

impl<'a> Nearby<'a> {
    pub(super) fn new(mesh: &'a TriMesh, region: Aabb, effort: &'a Effort) -> Self {
        // Room for a usual move's.
        let mut near = Vec::with_capacity(24);
        near.extend(mesh.bvh().intersect_aabb(&region).take(FEW + 1).map(|at| corners(mesh, at)));
        effort.spend((near.len() + 8) * TRIANGLE_EFFORT);
        Self { mesh, region, gathered: (near.len() <= FEW).then_some(near), effort }
    }

    /// What an upright body first touches as it moves by `motion`.
    pub(crate) fn sweep(
        &self,
        centre: Vec3,
        body @ (_, half_size): (Outline, Vec3),
        motion: Vec3,
    ) -> Option<Contact> {
        let first = Cell::new(None);
        let test = |triangle: Triangle| {
            let triangle = triangle.map(|corner| corner - centre);
            first.set(sweep::against(triangle, body, motion, first.get()).or(first.get()));
        };
        if let Some(gathered) = &self.gathered {
            self.effort.spend(gathered.len());
            gathered.iter().copied().for_each(test);
        } else {
            let may_matter = |bounds: Aabb| {
                let around = [bounds.mins - centre, bounds.maxs - centre];
                self.effort.spend(1)
                    && bounds.intersects(&self.region)
                    && sweep::may_touch(around, half_size, motion, first.get())
            };
            for index in self.mesh.bvh().leaves(|node| may_matter(node.aabb())) {
                self.effort.spend(TRIANGLE_EFFORT);
                test(corners(self.mesh, index));
            }
        }
        first.get().map(|first| Contact { fraction: first.fraction.max(0.0), ..first })
    }
}

pub(super) fn corners(mesh: &TriMesh, index: u32) -> Triangle {
    let triangle = mesh.triangle(index);
    [triangle.a, triangle.b, triangle.c]
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_tree_finds_the_contact_that_testing_every_triangle_does_with_a_fraction_of_the_work() {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        let mut point = |reach: f32| Vec3::from([(); 3].map(|()| dice.random_range(-reach..reach)));
        // Specks on a coarse lattice, so that many contacts tie.
        let lattice = |point: Vec3| (point * 16.0).round() / 16.0;
        let speck = |_| [point(2.0); 3].map(|middle| lattice(middle + point(0.1)));
        let points = Vec::from_iter((0..5000).flat_map(speck));
        let mesh =
            TriMesh::new(points, (0..5000).map(|n| [0, 1, 2].map(|at| 3 * n + at)).collect());
        let (mesh, efforts) = (mesh.unwrap(), [usize::MAX; 2].map(Effort::of));
        let (region, mut contacts) = (Aabb::new(Vec3::splat(-1.9), Vec3::splat(1.9)), 0);
        let all = mesh.bvh().intersect_aabb(&region).map(|index| corners(&mesh, index)).collect();
        let searching = Nearby::new(&mesh, region, &efforts[0]);
        let plain = Nearby { gathered: Some(all), effort: &efforts[1], ..searching };
        for round in 0..2000 {
            let way = [Vec3::ONE, Vec3::Y, Vec3::new(1.0, 0.0, 1.0)][round % 3];
            let outline = [Outline::Round, Outline::Square][round % 2];
            let (centre, motion) = (point(2.5), point(0.5) * way);
            let [found, expected] = [&searching, &plain].map(|nearby| {
                nearby
                    .sweep(centre, (outline, Vec3::new(0.1, 0.3, 0.1)), motion)
                    .map(|c| (c.fraction, c.normal))
            });
            assert_eq!(found, expected, "{centre} by {motion}");
            contacts += usize::from(found.is_some());
        }
        let [searched, tested] = efforts.each_ref().map(|effort| usize::MAX - effort.left());
        assert!(contacts > 500 && searched * 20 < tested, "{contacts}: {searched} of {tested}");
    }
}
