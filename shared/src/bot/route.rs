//! A* over the graph, in which danger makes a way longer. One search looks at a bounded number of
//! places, so a long journey is planned in stages.

use std::cell::Cell;

use glam::Vec3;
use pathfinding::directed::astar::astar;

use super::danger::Danger;
use super::graph::{Graph, Node};

/// The most places that one search looks at.
const EFFORT: u32 = 1500;
/// Overstates the distance left, which finds a good way much sooner than the best.
const HASTE: f32 = 1.4;

pub(super) struct Route {
    pub(super) goal: Node,
    /// The last comes first. They may end short of the goal.
    pub(super) steps: Vec<Vec3>,
}

pub(super) fn find(graph: &Graph, from: Node, goal: Node, danger: &Danger) -> Route {
    let (spent, centimetres) = (Cell::new(0), |metres: f32| (metres * 100.0) as u32);
    let ways = |&node: &Node| {
        spent.set(spent.get() + 1);
        let (here, toll) = (graph.place(node), 1.0 + danger.at(graph.place(node)));
        graph.ways(node).map(move |to| (to, centimetres(here.distance(graph.place(to)) * toll)))
    };
    let left = |&node: &Node| centimetres(graph.place(node).distance(graph.place(goal)) * HASTE);
    let found = astar(&from, ways, left, |&node| node == goal || spent.get() >= EFFORT);
    let nodes = found.map(|(nodes, _)| nodes).unwrap_or_default();
    let before = |index: usize| graph.entrance(nodes[index.checked_sub(1)?], nodes[index]);
    let steps =
        (0..nodes.len()).rev().flat_map(|index| [Some(graph.place(nodes[index])), before(index)]);
    Route { goal, steps: steps.flatten().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Map;

    fn graph(boxes: &[&str]) -> Graph {
        let mut graph = seed(boxes);
        assert!(graph.grow(usize::MAX));
        graph
    }

    fn seed(boxes: &[&str]) -> Graph {
        let boxes =
            Vec::from_iter(boxes.iter().map(|solid| format!("{{ {solid}, material = 'm' }}")));
        let head = "version = 1\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 12] }]";
        Graph::new(Map::from_toml(&format!("{head}\nbox = [{}]", boxes.join(","))).unwrap().into())
    }

    fn route(graph: &Graph, danger: &Danger) -> Vec<Vec3> {
        let [from, goal] = [12.0, -12.0].map(|z| graph.nearest(Vec3::Z * z).unwrap());
        let steps = find(graph, from, goal, danger).steps;
        assert_eq!(steps[0], graph.place(goal));
        steps
    }

    const FLOOR: &str = "at = [0, -1, 0], size = [36, 1, 30]";

    #[test]
    fn a_route_goes_round_the_side_of_a_block_that_is_not_dangerous() {
        let graph = graph(&[FLOOR, "at = [0, 0, 0], size = [16, 3, 10]"]);
        for side in [-1.0, 1.0] {
            let mut danger = Danger::default();
            danger.mark(Vec3::X * 10.0 * side, 3.0);
            assert!(route(&graph, &danger).iter().any(|at| at.x * side < -8.0), "{side}");
            danger.fade(60.0);
            assert_eq!(danger.at(Vec3::X * 10.0 * side), 0.0);
        }
    }

    #[test]
    fn a_door_of_90_cm_is_found_wherever_it_lies() {
        for door in (0..10).map(|tenths| 5.0 + tenths as f32 / 10.0) {
            let wall = |x: f32| format!("at = [{x}, 0, 0], size = [30, 3, 0.3]");
            let graph = graph(&[FLOOR, &wall(door - 15.45), &wall(door + 15.45)]);
            assert!(route(&graph, &Danger::default()).iter().any(|at| at.x > 4.5), "{door}");
        }
    }

    #[test]
    fn a_tick_of_growth_stops_early_among_many_triangles_and_goes_on_in_the_next() {
        let grass = |row| {
            let z = 11.0 + row as f32 / 50.0;
            format!(
                "at = [-1, 0, {z}], size = [0.01, 0.3, 0.01], yaw = 9, repeat = {{ count = 100, step = [0.02, 0, 0] }}"
            )
        };
        let boxes = Vec::from_iter((0..100).map(grass).chain([FLOOR.to_owned()]));
        let mut graph = seed(&Vec::from_iter(boxes.iter().map(String::as_str)));
        graph.grow_for_a_tick(20.try_into().unwrap());
        assert!(graph.nearest(Vec3::new(2.5, 0.0, 12.0)).is_none());
        (0..2000).for_each(|_| graph.grow_for_a_tick(20.try_into().unwrap()));
        assert!(graph.grow(1));
    }

    #[test]
    fn no_way_leads_into_a_pit_or_off_the_map() {
        let graph =
            graph(&["at = [0, -1, 12], size = [8, 1, 8]", "at = [0, -3, 4], size = [8, 1, 8]"]);
        let (top, pit) = (
            graph.nearest(Vec3::Z * 12.0).unwrap(),
            graph.nearest(Vec3::new(0.0, -2.0, 4.0)).unwrap(),
        );
        assert!(find(&graph, top, pit, &Danger::default()).steps.is_empty());
        assert!(graph.nearest(Vec3::new(7.0, 0.0, 12.0)).is_none());
    }
}
