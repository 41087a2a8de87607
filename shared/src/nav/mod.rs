//! The navigation mesh: a level's floor as rectangles, and the ways from each to others.
//!
//! `tile` finds the rectangles, `passage` the jumps, drops and rides between them, and `survey` spreads
//! both from where players start. Doors count as open.

mod audit;
mod passage;
mod picture;
mod route;
mod spawns;
mod survey;
mod tile;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

pub(crate) use self::audit::Audit;
pub(crate) use self::spawns::place_spawns;
use self::survey::Survey;
use self::tile::{Patch, tile_of};
use crate::map::Map;

/// Floors that are closer than this in height are one, in metres.
pub(crate) const STOREY_M: f32 = 1.2;
/// How far off the mesh a player still counts as at it, in metres.
const ASTRAY_M: f32 = 1.5;
/// A square of this side has one of [`Mesh::places`] on each floor, in metres.
const PLACE_M: f32 = 2.0;

/// An index into the patches.
type Node = usize;

#[derive(Default)]
pub(crate) struct Mesh {
    /// With those of the same tiles that nobody gets to.
    patches: Vec<Patch>,
    tiles: BTreeMap<[i32; 2], Range<Node>>,
    /// For each patch that can be reached.
    ways: Vec<Option<Vec<Way>>>,
    /// For each patch, whether a spawn can be reached from it.
    leads_home: Vec<bool>,
    /// Spread evenly over those from which one can.
    pub(crate) places: Vec<Spot>,
    /// The level is larger than the limits.
    is_cut_short: bool,
}

struct Way {
    to: Node,
    /// In metres of running.
    cost: f32,
    /// None lead over a shared edge.
    steps: Vec<Step>,
}

/// A point of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) feet: Vec3,
    /// From here to the next.
    pub(crate) jumps: bool,
}

impl Step {
    pub(crate) fn to(feet: Vec3) -> Self {
        Self { feet, jumps: false }
    }
}

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    node: Node,
    pub(crate) feet: Vec3,
}

impl Mesh {
    /// All that can be reached from the spawns. It takes up to some seconds.
    pub(crate) fn of(map: &Map) -> Self {
        let mut survey = Survey::new(map);
        let spawns = survey.spread(map.spawns.iter().map(|spawn| spawn.at));
        let mut mesh = survey.mesh;
        mesh.leads_home = reach(&mesh.links(true), spawns.into_iter().flatten());
        mesh.places = mesh.places_on(&mesh.leads_home);
        mesh
    }

    /// The closest that can be reached, within a step or two and with no wall between.
    pub(crate) fn nearest(&self, map: &Map, feet: Vec3) -> Option<Spot> {
        let mut near = Vec::from_iter(self.reached_near(feet, ASTRAY_M));
        near.sort_by(|a, b| a.feet.distance(feet).total_cmp(&b.feet.distance(feet)));
        let knee = Vec3::Y * 0.5;
        near.into_iter().take(8).find(|spot| map.collision.is_clear(feet + knee, spot.feet + knee))
    }

    /// Like [`Mesh::nearest`], but cheap enough for every tick.
    pub(crate) fn is_near(&self, feet: Vec3) -> bool {
        self.reached_near(feet, ASTRAY_M).next().is_some()
    }

    /// Whether a spawn can be reached from it, as it cannot from a pit.
    pub(crate) fn leads_home(&self, spot: Spot) -> bool {
        self.leads_home[spot.node]
    }

    /// Where a walk towards a point ends, if it takes no jump, drop or ride.
    pub(crate) fn towards(&self, from: Spot, point: Vec3) -> Spot {
        let left = |spot: &Spot| spot.feet.xz().distance(point.xz());
        let next = |spot: &Spot| {
            let walks = self.ways(spot.node).filter(|way| way.steps.is_empty());
            let best = walks
                .map(|way| self.spot(way.to, point))
                .min_by(|a, b| left(a).total_cmp(&left(b)));
            best.filter(|best| left(best) < left(spot))
        };
        std::iter::successors(Some(self.spot(from.node, point)), next)
            .take(64)
            .last()
            .unwrap_or(from)
    }

    /// The point of a patch that is closest to any other.
    fn spot(&self, node: Node, point: Vec3) -> Spot {
        Spot { node, feet: self.patches[node].closest(point) }
    }

    fn ways(&self, node: Node) -> impl Iterator<Item = &Way> {
        self.ways[node].iter().flatten()
    }

    fn reached_near(&self, feet: Vec3, slack: f32) -> impl Iterator<Item = Spot> {
        self.near(feet, slack).filter(|spot| self.ways[spot.node].is_some())
    }

    /// Those on the same floor, and at most `slack` metres to the side.
    fn near(&self, feet: Vec3, slack: f32) -> impl Iterator<Item = Spot> {
        let spots = self
            .around([feet.xz() - slack, feet.xz() + slack])
            .map(move |node| self.spot(node, feet));
        spots.filter(move |spot| {
            let off = spot.feet - feet;
            off.xz().length_squared() <= slack * slack && off.y.abs() < STOREY_M
        })
    }

    /// The patches of the tiles that a rectangle touches.
    fn around(&self, corners: [Vec2; 2]) -> impl Iterator<Item = Node> {
        tiles_under(corners).filter_map(|tile| self.tiles.get(&tile.to_array()).cloned()).flatten()
    }

    /// For each patch those that it leads to, or else those that lead to it.
    fn links(&self, backwards: bool) -> Vec<Vec<Node>> {
        let mut links = vec![Vec::new(); self.patches.len()];
        for from in 0..links.len() {
            for &Way { to, .. } in self.ways(from) {
                if backwards { links[to].push(from) } else { links[from].push(to) }
            }
        }
        links
    }

    /// The large patches are taken first, so that few lie along walls.
    fn places_on(&self, chosen: &[bool]) -> Vec<Spot> {
        let mut nodes = Vec::from_iter((0..chosen.len()).filter(|&node| chosen[node]));
        nodes.sort_by(|&a, &b| self.patches[b].area().total_cmp(&self.patches[a].area()));
        let (mut taken, mut places) = (BTreeSet::new(), Vec::new());
        for node in nodes {
            let [min, max] = self.patches[node].corners();
            let height = self.patches[node].middle().y;
            for cell in
                grid([min + 0.01, max - 0.01].map(|corner| (corner / PLACE_M).floor().as_ivec2()))
            {
                if taken.insert([cell.x, cell.y, (height / PLACE_M).round() as i32]) {
                    let middle = (cell.as_vec2() + 0.5) * PLACE_M;
                    places.push(self.spot(node, middle.extend(height).xzy()));
                }
            }
        }
        places
    }
}

fn tiles_under(corners: [Vec2; 2]) -> impl Iterator<Item = IVec2> {
    grid(corners.map(tile_of))
}

/// From one corner to the other, with both.
fn grid([min, max]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// For each patch, whether `links` lead to it from any of `starts`.
fn reach(links: &[Vec<Node>], starts: impl IntoIterator<Item = Node>) -> Vec<bool> {
    let (mut reached, mut waiting) = (vec![false; links.len()], Vec::from_iter(starts));
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            waiting.extend(&links[node]);
        }
    }
    reached
}

/// For each patch, whether one can get there from `node` and back. `links` are forwards and backwards.
fn circuit(links: &[Vec<Vec<Node>>; 2], node: Node) -> Vec<bool> {
    let [there, back] = links.each_ref().map(|links| reach(links, [node]));
    there.into_iter().zip(back).map(|(there, back)| there && back).collect()
}
