//! The faces of a level that hide things, whether they stand or lie, and the lines that they block.

use std::cell::Cell;

use glam::{Vec3, Vec3A, Vec4};
use holdover_shared::map::Map;
use holdover_shared::rapier3d::parry::bounding_volume::Aabb;
use holdover_shared::rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};

use super::faces::{self, Face};
use super::polygon::height;

/// A level keeps so many, the largest, and so does each of its doors and lifts.
const MAX_WALLS: [usize; 2] = [1 << 15, 64];
/// A smaller one, in square metres, is detail.
const LARGE_M2: f32 = 1.0;
/// Each is grown by this much, in metres, so that no line slips through a seam.
const SEAL_M: f32 = 0.004;
/// Detail that is this close to what stops players, in metres, stops them too.
const SOLID_M: f32 = 0.25;
/// A line that meets a wall this far from its edges, in metres, looks for no better one.
const AMPLE_M: f32 = 1.0;
/// The most boxes of the tree that one line looks at.
const MAX_VISITS: i32 = 2000;
/// The most walls that are gathered round a place.
const MAX_NEARBY: usize = 48;

/// What is left of an allowance for work. Looking at one box of the tree costs one.
pub(super) type Effort = Cell<i32>;

pub(super) struct Wall {
    pub(super) plane: Vec4,
    /// They face inwards.
    pub(super) edges: Box<[Vec4]>,
    /// Otherwise it is seen through from behind.
    pub(super) two_sided: bool,
    /// Players do not pass through, since it or something close by stops them.
    is_solid: bool,
    /// The bit of the mover that it is part of, as that stands at home.
    pub(super) mover: u64,
}

impl Wall {
    /// How far from its edges it blocks an eye's line to a point, in metres, if it does.
    pub(super) fn blocks(&self, eye: Vec3, point: Vec3) -> Option<f32> {
        let is_drawn = self.two_sided || height(self.plane, eye) > 0.0;
        self.crossing(eye, point).filter(|_| is_drawn).map(|(_, inside)| inside)
    }

    /// The share of a line that comes before it, and how far from its edges the line passes through.
    pub(super) fn crossing(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let [start, end] = [from, to].map(|at| height(self.plane, at));
        let share = (start * end < 0.0).then(|| start / (start - end))?;
        let at = from.lerp(to, share);
        let inside = self.edges.iter().map(|&edge| height(edge, at)).fold(f32::MAX, f32::min);
        (inside >= 0.0).then_some((share, inside))
    }
}

/// Which walls are passed over.
#[derive(Clone, Copy)]
pub(super) struct Except {
    /// A bit for each mover.
    pub(super) movers: u64,
    pub(super) detail: bool,
}

impl Except {
    pub(super) const MOVERS: Self = Self { movers: u64::MAX, detail: false };
}

/// Walls to look among, those to pass over, and what pays for it.
pub(super) type Probe<'a> = (&'a Walls, Except, &'a Effort);

pub(super) struct Walls {
    /// The level's largest first.
    all: Vec<Wall>,
    /// Of the large ones and of the detail, each with the index of each leaf's wall.
    trees: [(Bvh, Vec<u16>); 2],
}

impl Walls {
    pub(super) fn of(map: &Map) -> Self {
        let (mut all, mut leaves) = (Vec::new(), <[(Vec<_>, Vec<_>); 2]>::default());
        let level = faces::find(&map.pieces, MAX_WALLS[0]).into_iter().map(|face| (face, 0));
        let movers = map.movers.iter().enumerate().flat_map(|(index, mover)| {
            faces::find(&mover.pieces, MAX_WALLS[1]).into_iter().map(move |face| (face, 1 << index))
        });
        for (Face { outline, normal, two_sided, area }, mover) in level.chain(movers) {
            let [min, max] = faces::bounds(outline.iter().copied());
            // The tree recurses without end among boxes that are vanishingly close.
            let [min, max] = [(min * 256.0).floor() - 1.0, (max * 256.0).ceil() + 1.0];
            let (boxes, indices) = &mut leaves[usize::from(area < LARGE_M2)];
            boxes.push(Aabb::new(min / 256.0, max / 256.0));
            indices.push(all.len() as u16);

            let (plane, middle) = (normal.extend(-normal.dot(outline[0])), outline.middle());
            let edges = outline.edges(normal).map(|edge| edge + Vec4::W * SEAL_M).collect();
            let is_solid =
                mover == 0 && map.collision.overlaps([middle - SOLID_M, middle + SOLID_M]);
            all.push(Wall { plane, edges, two_sided, is_solid, mover });
        }
        let tree = |(boxes, indices): (Vec<_>, _)| {
            (Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), indices)
        };
        Self { all, trees: leaves.map(tree) }
    }

    pub(super) fn get(&self, index: u16) -> &Wall {
        &self.all[usize::from(index)]
    }

    /// The index of a wall that blocks an eye's line to a point: a large one, which it meets far from any edge.
    pub(super) fn blocker(
        &self,
        [eye, point]: [Vec3; 2],
        except: Except,
        effort: &Effort,
    ) -> Option<u16> {
        self.trees(except).find_map(|tree| {
            let mut best = (f32::MIN, None);
            along(tree, [eye, point], effort, |index| {
                let wall = self.get(index);
                let better = wall
                    .blocks(eye, point)
                    .filter(|&inside| inside > best.0 && wall.mover & except.movers == 0);
                best = better.map_or(best, |inside| (inside, Some(index)));
                best.0 < AMPLE_M
            });
            best.1
        })
    }

    /// The share of a line that comes before the first wall, from either side.
    pub(super) fn first(&self, [from, to]: [Vec3; 2], except: Except, effort: &Effort) -> f32 {
        let mut first = 1.0_f32;
        for tree in self.trees(except) {
            along(tree, [from, from.lerp(to, first)], effort, |index| {
                let wall = Some(self.get(index)).filter(|wall| wall.mover & except.movers == 0);
                first = wall
                    .and_then(|own| own.crossing(from, to))
                    .map_or(first, |own| first.min(own.0));
                true
            });
        }
        first
    }

    /// The largest of the solid ones in a box.
    pub(super) fn nearby(&self, [min, max]: [Vec3; 2], except: Except) -> Vec<&Wall> {
        let (region, mut indices) = (Aabb::new(min, max), Vec::new());
        for (tree, walls) in self.trees(except) {
            indices.extend(
                tree.intersect_aabb(&region)
                    .take(MAX_VISITS as usize)
                    .map(|leaf| walls[leaf as usize]),
            );
        }
        indices.sort_unstable();
        indices
            .into_iter()
            .map(|index| self.get(index))
            .filter(|wall| wall.is_solid)
            .take(MAX_NEARBY)
            .collect()
    }

    fn trees(&self, except: Except) -> impl Iterator<Item = &(Bvh, Vec<u16>)> {
        self.trees.iter().take(2 - usize::from(except.detail))
    }
}

/// Shows `visit` the walls that a line may meet, for as long as it returns true.
fn along(
    (tree, walls): &(Bvh, Vec<u16>),
    [from, to]: [Vec3; 2],
    effort: &Effort,
    mut visit: impl FnMut(u16) -> bool,
) {
    let (origin, way) = (Vec3A::from(from), Vec3A::from(to - from));
    let (scale, mut visits) = (way.abs().max(Vec3A::splat(1e-9)).copysign(way).recip(), 0);
    tree.traverse(|node| {
        let [a, b] = [node.mins(), node.maxs()].map(|at| (Vec3A::from(at) - origin) * scale);
        visits += 1;
        if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(1.0) {
            TraversalAction::Prune
        } else if node.leaf_data().is_none_or(|leaf| visit(walls[leaf as usize]))
            && visits < MAX_VISITS
        {
            TraversalAction::Continue
        } else {
            TraversalAction::EarlyExit
        }
    });
    effort.update(|left| left - visits);
}
