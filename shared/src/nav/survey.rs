//! Builds a mesh outwards from some points, a tile at a time, so that what nobody can reach costs nothing.

use std::collections::{BTreeSet, VecDeque};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::tile::{self, CELL_M};
use super::{ASTRAY_M, Mesh, Node, Spot, Step, Way, tiles_under};
use crate::map::{Effort, Map};
use crate::sim::walk_towards;

/// Some 400 m square.
const MAX_TILES: usize = 1000;
const MAX_PATCHES: usize = 200_000;
/// For all tiles, and for all walks and passages. Each is some seconds.
const TILE_EFFORT: usize = 200_000_000;
const MOVE_EFFORT: usize = 400_000_000;
/// Voxels cannot tell whether a player fits where the floor is narrower than this, in cells. A walk can.
const NARROW: i32 = 3;
/// How near its goal such a walk must end, in metres.
const ARRIVED_M: f32 = 0.13;
/// How much longer a metre of crawling takes.
const CRAWL_COST: f32 = 2.5;
/// The farthest that a player may fall at the start of a life, in metres.
const FALL_M: f32 = 50.0;

pub(super) struct Survey<'a> {
    pub(super) map: &'a Map,
    pub(super) mesh: Mesh,
    /// For each patch that has been reached, a place where a player fits.
    footholds: Vec<Option<Vec3>>,
    waiting: VecDeque<Node>,
    /// The places and directions from which passages have been tried.
    pub(super) tried: BTreeSet<[i32; 4]>,
    tile_effort: usize,
    pub(super) effort: Effort,
}

impl<'a> Survey<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        let (mesh, footholds, waiting, tried) = Default::default();
        let (tile_effort, effort) = (TILE_EFFORT, Effort::of(MOVE_EFFORT));
        Self { map, mesh, footholds, waiting, tried, tile_effort, effort }
    }

    /// Adds all that can be reached from `starts`. Returns the patch under each.
    pub(super) fn spread(&mut self, starts: impl Iterator<Item = Vec3>) -> Vec<Option<Node>> {
        let firsts = starts.map(|at| self.start(at)).collect();
        while let Some(node) = self.waiting.pop_front() {
            let foothold = self.footholds[node].expect("it has been reached");
            let mut ways = self.walks(node, foothold);
            for (end, steps, cost) in self.passages(node, foothold) {
                if end.node != node && ways.iter().all(|way| way.to != end.node) {
                    let [from, to] = [node, end.node].map(|node| self.mesh.patches[node].middle());
                    let cost = from.distance(steps[0].feet) + cost + end.feet.distance(to);
                    self.arrive(end.node, end.feet);
                    let last = Step::to(self.mesh.patches[end.node].closest(end.feet));
                    ways.push(Way { to: end.node, cost, steps: [steps, vec![last]].concat() });
                }
            }
            self.mesh.ways[node] = Some(ways);
        }
        self.mesh.is_cut_short |= self.tile_effort == 0 || self.effort.left() == 0;
        firsts
    }

    /// The closest patch within `slack` metres. The spot keeps `feet`.
    pub(super) fn locate(&mut self, feet: Vec3, slack: f32) -> Option<Spot> {
        self.build([feet.xz() - slack, feet.xz() + slack]);
        let off = |spot: &Spot| spot.feet.distance(feet);
        let spot = self.mesh.near(feet, slack).min_by(|a, b| off(a).total_cmp(&off(b)))?;
        Some(Spot { feet, ..spot })
    }

    /// Where a walk ends that takes no drop.
    pub(super) fn walk(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        walk_towards(self.map, &self.effort, from, to, 0.0)
    }

    /// Where a player stands over a point of the floor, or at most `depth` metres under it.
    pub(super) fn settle(&self, at: Vec3, depth: f32) -> Option<Vec3> {
        let above = at + Vec3::Y * 0.35;
        walk_towards(self.map, &self.effort, above, above + Vec3::X * 0.02, depth + 0.7)
    }

    pub(super) fn build(&mut self, corners: [Vec2; 2]) {
        for tile in tiles_under(corners) {
            let Mesh { patches, tiles, ways, is_cut_short, .. } = &mut self.mesh;
            if tiles.contains_key(&tile.to_array()) {
                continue;
            } else if tiles.len() >= MAX_TILES || patches.len() >= MAX_PATCHES {
                *is_cut_short = true;
                continue;
            }
            let first = patches.len();
            patches
                .extend(tile::patches(self.map, tile, &mut self.tile_effort).into_iter().flatten());
            tiles.insert(tile.to_array(), first..patches.len());
            ways.resize_with(patches.len(), || None);
            self.footholds.resize(patches.len(), None);
        }
    }

    fn start(&mut self, at: Vec3) -> Option<Node> {
        let feet = self.settle(at, FALL_M)?;
        let node = self.locate(feet, ASTRAY_M)?.node;
        self.arrive(node, feet);
        Some(node)
    }

    fn arrive(&mut self, node: Node, feet: Vec3) {
        if self.footholds[node].is_none() {
            self.footholds[node] = Some(feet);
            self.waiting.push_back(node);
        }
    }

    /// The ways over its edges.
    fn walks(&mut self, node: Node, foothold: Vec3) -> Vec<Way> {
        let (own, step) = (self.mesh.patches[node], self.map.movement.step_height());
        let [min, max] = own.corners();
        let around = [min - CELL_M, max + CELL_M];
        self.build(around);
        let edge = |to: Node| Some((to, own.edge_with(&self.mesh.patches[to], step)?));
        let mut ways = Vec::new();
        for (to, [a, b]) in Vec::from_iter(self.mesh.around(around).filter_map(edge)) {
            let other = self.mesh.patches[to];
            let width = (other.cells[1] - other.cells[0])
                .min_element()
                .min((a.distance(b) / CELL_M).round() as i32);
            let end = if width >= NARROW {
                self.footholds[to].or_else(|| self.settle(other.middle(), 0.0))
            } else {
                let goal = a.midpoint(b).move_towards(other.middle(), 2.0 * CELL_M);
                let end = self.walk(foothold, a.midpoint(b)).and_then(|edge| self.walk(edge, goal));
                end.filter(|end| end.xz().distance(goal.xz()) < ARRIVED_M)
            };
            if let Some(end) = end {
                self.arrive(to, end);
                let toll = if other.is_low { CRAWL_COST } else { 1.0 };
                ways.push(Way {
                    to,
                    cost: own.middle().distance(other.middle()) * toll,
                    steps: Vec::new(),
                });
            }
        }
        ways
    }
}
