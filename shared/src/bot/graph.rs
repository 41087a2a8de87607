//! Where a player can walk, found by walking: outwards from the spawns, with the simulation's own
//! moves, and with every door open. It grows a little in each tick, so a map of any size costs no wait.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::bfs::bfs_reach;
use rand::Rng;

use super::lifts;
use crate::map::{Effect, Effort, Feature, Map};
use crate::sim::{Body, walk_towards};
use crate::time::TickRate;

/// A square of this side holds one place for each floor, in metres.
const CELL_M: f32 = 1.0;
/// Places in one cell that are closer than this in height are one, in metres.
const STOREY_M: f32 = 1.0;
/// The deepest drop that is taken, in metres.
const DROP_M: f32 = 3.6;
/// Past this many, some 250 m square, it stops growing.
const MAX_PLACES: usize = 65_536;
/// Places that are explored in a second, at most.
const GROWTH: u32 = 768;
/// A tick tries no further way once it has spent this, and one way is given up after this. Each is
/// about half a millisecond.
const EFFORT: usize = 25_000;
/// From this near, in metres, a place leads to a pad, a teleporter, a ladder or a lift.
const APPROACH_M: f32 = 2.0;
const AROUND: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub(super) type Node = u32;

pub struct Graph {
    map: Arc<Map>,
    places: Vec<Place>,
    cells: BTreeMap<[i32; 2], Vec<Node>>,
    /// How many ways have been tried: first to each spawn, and then all [`AROUND`] each place in turn.
    tried: usize,
    /// Those from which a spawn can be reached.
    sound: Vec<Node>,
    spawns: Vec<Node>,
    /// Where to head for, on each way that takes one of those.
    entrances: BTreeMap<[Node; 2], Vec3>,
}

struct Place {
    feet: Vec3,
    ways: Vec<Node>,
    /// The places with a way to here, until it is known to lead home.
    comers: Vec<Node>,
    leads_home: bool,
}

fn cell_of(feet: Vec3) -> IVec2 {
    (feet.xz() / CELL_M).floor().as_ivec2()
}

/// Where one who stands close by enters a feature that carries players, and where they come out.
fn passage(feature: &Feature, feet: Vec3) -> Option<(Vec3, Vec3)> {
    let Feature { at, size, .. } = *feature;
    let gap = ((feet - at).abs() - size.with_y(0.0) / 2.0).max(Vec3::ZERO);
    let near = gap.xz().length() < APPROACH_M && gap.y < STOREY_M;
    match feature.effect {
        Effect::Pad(to) | Effect::Teleporter(to) if near => Some((at, to)),
        Effect::Ladder if near => {
            let side = feature.normal() * (feet - at).dot(feature.normal()).signum();
            Some((at + side * 0.4, at + Vec3::Y * size.y - side))
        }
        _ => None,
    }
}

impl Graph {
    pub fn new(map: Arc<Map>) -> Self {
        let (places, cells, sound, spawns, entrances) = Default::default();
        Self { map, places, cells, tried: 0, sound, spawns, entrances }
    }

    /// Finds the ways from up to `places` more. Returns whether it is whole.
    pub fn grow(&mut self, places: usize) -> bool {
        (0..places.saturating_mul(AROUND.len())).any(|_| self.try_next().is_none())
    }

    /// Whether each spawn can be reached from every other without a jump. It grows until it can tell.
    pub fn connects_the_spawns(&mut self) -> bool {
        loop {
            let is_whole = self.grow(self.places.len().max(1024));
            let mut comers = vec![Vec::new(); self.places.len()];
            for (from, place) in (0..).zip(&self.places) {
                place.ways.iter().for_each(|&to| comers[to as usize].push(from));
            }
            let reaches_all = |next: &dyn Fn(usize) -> Vec<Node>| {
                let reached =
                    BTreeSet::from_iter(bfs_reach(self.spawns[0], |&node| next(node as usize)));
                self.spawns.iter().all(|spawn| reached.contains(spawn))
            };
            let connected = reaches_all(&|node| self.places[node].ways.clone())
                && reaches_all(&|node| comers[node].clone());
            if connected || is_whole {
                return connected;
            }
        }
    }

    /// Grows by what one tick has time for, however detailed the map is.
    pub fn grow_for_a_tick(&mut self, rate: TickRate) {
        let mut spent = 0;
        for _ in 0..GROWTH.div_ceil(rate.hz()) as usize * AROUND.len() {
            spent += self.try_next().unwrap_or(EFFORT);
            if spent >= EFFORT {
                break;
            }
        }
    }

    /// Returns the effort that it took, unless the graph is whole.
    fn try_next(&mut self) -> Option<usize> {
        let effort = Effort::of(EFFORT);
        match self.tried.checked_sub(self.map.spawns.len()) {
            None => self.add_spawn(self.map.spawns[self.tried].at, &effort),
            Some(way) if way / AROUND.len() == self.places.len() => return None,
            Some(way) => {
                let (from, turn) = ((way / AROUND.len()) as Node, way % AROUND.len());
                self.try_way(from, AROUND[turn].into(), &effort);
                if turn == 0 {
                    self.try_features(from, &effort);
                    self.try_lifts(from, &effort);
                }
            }
        }
        self.tried += 1;
        Some(EFFORT - effort.left())
    }

    fn add_spawn(&mut self, at: Vec3, effort: &Effort) {
        let feet = self.ground_under(at, effort).unwrap_or(at);
        let node = self.find(cell_of(feet), feet.y).unwrap_or_else(|| self.add(feet));
        self.spawns.push(node);
        self.mark_home(node);
    }

    fn ground_under(&self, at: Vec3, effort: &Effort) -> Option<Vec3> {
        let above = at + Vec3::Y * 0.3;
        walk_towards(&self.map, effort, above, above + Vec3::X * 0.02, 50.0)
    }

    fn try_features(&mut self, from: Node, effort: &Effort) {
        let (map, feet) = (self.map.clone(), self.place(from));
        for (feature, (entrance, exit)) in
            map.features.iter().filter_map(|own| Some((own, passage(own, feet)?)))
        {
            let gets_in = |end: Vec3| {
                let body = Body { feet: end, ..Body::default() };
                body.features(&map).chain(body.ladder(&map)).any(|own| std::ptr::eq(own, feature))
            };
            if walk_towards(&map, effort, feet, entrance, DROP_M).is_some_and(gets_in) {
                self.try_passage(from, [entrance, exit], DROP_M, effort);
            }
        }
    }

    fn try_lifts(&mut self, from: Node, effort: &Effort) {
        let (map, feet, knee) = (self.map.clone(), self.place(from), Vec3::Y * 0.5);
        let is_open = |from: Vec3, to: Vec3| map.collision.is_clear(from + knee, to + knee);
        for (_, lift) in lifts::all(&map).filter(|(_, lift)| lifts::is_at(lift, feet, APPROACH_M)) {
            let deck = lift.deck();
            for exit in lifts::landings(lift) {
                if is_open(feet, deck) && is_open(deck + lift.travel, exit) {
                    self.try_passage(from, [deck, exit], map.movement.step_height(), effort);
                }
            }
        }
    }

    /// Links a place to the ground at most `drop` metres under an exit.
    fn try_passage(&mut self, from: Node, [entrance, exit]: [Vec3; 2], drop: f32, effort: &Effort) {
        let end = self.ground_under(exit, effort).filter(|end| end.y > exit.y - drop);
        if let Some(end) = end.filter(|_| self.places.len() < MAX_PLACES) {
            let to = self.find(cell_of(end), end.y).unwrap_or_else(|| self.add(end));
            self.entrances.insert([from, to], entrance);
            self.link(from, to);
        }
    }

    fn try_way(&mut self, from: Node, step: IVec2, effort: &Effort) {
        let (map, feet) = (self.map.clone(), self.place(from));
        let cell = cell_of(feet) + step;
        let walk = |goal: Vec2| walk_towards(&map, effort, feet, goal.extend(0.0).xzy(), DROP_M);
        // A narrow door need not lie in the middle of a cell.
        let asides: &[f32] = if step.x * step.y == 0 { &[0.0, 0.4, -0.4] } else { &[0.0] };
        let goals = asides
            .iter()
            .map(|aside| (cell.as_vec2() + 0.5 + step.perp().as_vec2() * aside) * CELL_M);
        let Some(end) = goals.filter_map(walk).find(|&end| cell_of(end) == cell) else { return };
        let is_trap = |own: &Feature| {
            matches!(own.effect, Effect::Hurt(_) | Effect::Pad(_) | Effect::Teleporter(_))
        };
        let is_in_trap = |feet| {
            Body { feet, ..Body::default() }.features(&map).any(is_trap)
                || lifts::all(&map).any(|(_, lift)| lifts::is_at(lift, feet, 0.0))
        };
        if is_in_trap(end) || is_in_trap(feet.midpoint(end)) {
            return;
        }
        let arrives = |to: Vec3| {
            end.distance(to) < 0.1 || walk(to.xz()).is_some_and(|end| end.distance(to) < 0.2)
        };
        let to = match self.find(cell, end.y) {
            Some(known) if arrives(self.place(known)) => known,
            None if self.places.len() < MAX_PLACES => self.add(end),
            _ => return,
        };
        self.link(from, to);
    }

    fn link(&mut self, from: Node, to: Node) {
        self.places[from as usize].ways.push(to);
        match self.leads_home(to) {
            true => self.mark_home(from),
            false => self.places[to as usize].comers.push(from),
        }
    }

    fn find(&self, cell: IVec2, height: f32) -> Option<Node> {
        let mut floors = self.cells.get(&cell.to_array())?.iter().copied();
        floors.find(|&node| (self.place(node).y - height).abs() < STOREY_M)
    }

    fn add(&mut self, feet: Vec3) -> Node {
        let node = self.places.len() as Node;
        self.places.push(Place { feet, ways: Vec::new(), comers: Vec::new(), leads_home: false });
        self.cells.entry(cell_of(feet).to_array()).or_default().push(node);
        node
    }

    fn mark_home(&mut self, node: Node) {
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            let place = &mut self.places[node as usize];
            if !std::mem::replace(&mut place.leads_home, true) {
                waiting.extend(std::mem::take(&mut place.comers));
                self.sound.push(node);
            }
        }
    }

    /// All that have been found so far, and from which a spawn can be reached.
    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.sound.iter().map(|&node| self.place(node))
    }

    pub(super) fn place(&self, node: Node) -> Vec3 {
        self.places[node as usize].feet
    }

    /// Where to head for between two places, if that is not the second.
    pub(super) fn entrance(&self, from: Node, to: Node) -> Option<Vec3> {
        self.entrances.get(&[from, to]).copied()
    }

    /// Whether a spawn can be reached from it, as it cannot from a pit.
    pub(super) fn leads_home(&self, node: Node) -> bool {
        self.places[node as usize].leads_home
    }

    /// None leads into a pit.
    pub(super) fn ways(&self, node: Node) -> impl Iterator<Item = Node> {
        let ways = self.places[node as usize].ways.iter().copied();
        ways.filter(move |&to| self.leads_home(to) || !self.leads_home(node))
    }

    /// The closest place within a step or two, with no wall between.
    pub(super) fn nearest(&self, feet: Vec3) -> Option<Node> {
        let cells =
            [[0; 2]].into_iter().chain(AROUND).map(|step| cell_of(feet) + IVec2::from(step));
        let mut near = Vec::from_iter(cells.filter_map(|cell| self.find(cell, feet.y)));
        near.sort_by(|&a, &b| {
            self.place(a).distance(feet).total_cmp(&self.place(b).distance(feet))
        });
        let knee = Vec3::Y * 0.5;
        near.into_iter()
            .find(|&node| self.map.collision.is_clear(feet + knee, self.place(node) + knee))
    }

    /// Like [`Graph::nearest`], but cheap enough for every tick.
    pub(super) fn has_place_near(&self, feet: Vec3) -> bool {
        let mut steps = [[0; 2]].into_iter().chain(AROUND);
        steps.any(|step| self.find(cell_of(feet) + IVec2::from(step), feet.y).is_some())
    }

    pub(super) fn anywhere(&self, dice: &mut impl Rng) -> Node {
        self.sound[dice.random_range(0..self.sound.len())]
    }

    /// Where a walk of up to `metres` in some direction ends.
    pub(super) fn ramble(&self, mut node: Node, metres: f32, dice: &mut impl Rng) -> Node {
        let (sin, cos) = libm::sincosf(dice.random_range(0.0..TAU));
        let along = |node: &Node| self.place(*node).xz().dot(Vec2::new(cos, sin));
        for _ in 0..(metres * dice.random_range(0.5..1.0) / CELL_M) as u32 {
            node = self.ways(node).max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(node);
        }
        node
    }
}
