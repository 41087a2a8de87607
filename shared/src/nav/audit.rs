//! What a mesh says is wrong with a level: spawns that are cut off, pits, and things out of reach.

use glam::Vec3;

use super::{ASTRAY_M, Mesh, Node, circuit, reach};
use crate::map::{Effect, Map};

/// A smaller pit, in square metres, is a crack that nobody falls into.
const MIN_PIT_M2: f32 = 0.5;
/// How far to the side a player picks something up from, in metres, counted from the mesh.
const GRASP_M: f32 = 1.0;
/// Of each kind.
const MAX_FAULTS: usize = 20;

pub(crate) struct Audit {
    /// Each spawn can be reached from every other.
    pub(crate) is_connected: bool,
    /// Each with where it is.
    pub(crate) faults: Vec<(Vec3, String)>,
}

impl Audit {
    pub(crate) fn of(map: &Map, mesh: &Mesh) -> Self {
        let links = [false, true].map(|backwards| mesh.links(backwards));
        let mut faults = cut_off_spawns(map, mesh, &links);
        let is_connected = faults.is_empty();
        if mesh.is_cut_short {
            let text = "the level is too large to survey whole, so bots keep to the ground round its spawns";
            faults.push((map.spawns[0].at, text.to_owned()));
        } else {
            faults.extend(pits(mesh, &links).take(MAX_FAULTS));
            faults.extend(out_of_reach(map, mesh).take(MAX_FAULTS));
        }
        Self { is_connected, faults }
    }
}

/// Those outside the largest group that can reach each other.
fn cut_off_spawns(map: &Map, mesh: &Mesh, links: &[Vec<Vec<Node>>; 2]) -> Vec<(Vec3, String)> {
    let under = |at: Vec3| {
        let falls = (0..50).map(|metres| at - Vec3::Y * metres as f32);
        let off = |spot: &super::Spot| spot.feet.distance(at);
        falls
            .filter_map(|feet| {
                mesh.reached_near(feet, ASTRAY_M).min_by(|a, b| off(a).total_cmp(&off(b)))
            })
            .next()
    };
    let nodes =
        Vec::from_iter(map.spawns.iter().map(|spawn| under(spawn.at).map(|spot| spot.node)));
    let (mut groups, mut largest) = (vec![None; nodes.len()], (0, 0));
    for (first, node) in nodes.iter().enumerate() {
        if let (Some(node), None) = (node, groups[first]) {
            let floor = circuit(links, *node);
            let members =
                (0..nodes.len()).filter(|&other| nodes[other].is_some_and(|node| floor[node]));
            let size = members.map(|member| groups[member] = Some(first)).count();
            largest = if size > largest.0 { (size, first) } else { largest };
        }
    }
    let (main, reached) = (largest.1, reach(&links[0], nodes[largest.1]));
    let others = (0..nodes.len()).filter(|&index| index != main && groups[index] != Some(main));
    let fault = |index: usize| {
        let how = if nodes[index].is_some_and(|node| reached[node]) { "to" } else { "from" };
        let [at, other] = [index, main].map(|index| map.spawns[index].at);
        (at, format!("the spawn at {at:.2} is cut off: no way leads {how} the one at {other:.2}"))
    };
    others.take(MAX_FAULTS).map(fault).collect()
}

fn pits(mesh: &Mesh, links: &[Vec<Vec<Node>>; 2]) -> impl Iterator<Item = (Vec3, String)> {
    let mut is_left = Vec::from_iter(
        mesh.ways.iter().zip(&mesh.leads_home).map(|(ways, home)| ways.is_some() && !home),
    );
    (0..is_left.len()).filter_map(move |first| {
        let (mut waiting, mut patches) = (vec![first], Vec::new());
        while let Some(node) = waiting.pop() {
            if std::mem::take(&mut is_left[node]) {
                patches.push(&mesh.patches[node]);
                waiting.extend(links.iter().flat_map(|links| &links[node]));
            }
        }
        let area: f32 = patches.iter().map(|patch| patch.area()).sum();
        let at = patches.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?.middle();
        (area >= MIN_PIT_M2)
            .then(|| (at, format!("there is a pit of {area:.0} m² at {at:.2} with no way out")))
    })
}

fn out_of_reach(map: &Map, mesh: &Mesh) -> impl Iterator<Item = (Vec3, String)> {
    let things =
        map.features.iter().filter(|own| matches!(own.effect, Effect::Flag(_) | Effect::Pickup(_)));
    let is_reached = |at: Vec3| {
        [at, at - Vec3::Y].iter().any(|&feet| mesh.reached_near(feet, GRASP_M).next().is_some())
    };
    things
        .filter(move |own| !is_reached(own.at))
        .map(|own| (own.at, format!("the {} at {:.2} is out of reach", own.word(), own.at)))
}
