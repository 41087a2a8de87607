//! Finds a way over the mesh by A*, and pulls it taut through the edges that it crosses.

use std::cell::Cell;

use glam::{Vec3, Vec3Swizzles};
use pathfinding::directed::astar::astar;

use super::{Mesh, Node, Spot, Step};

/// The most patches that one search looks at. A longer journey is planned in stages.
const EFFORT: u32 = 2500;
/// Overstates the distance left, which finds a good way much sooner than the best.
const HASTE: f32 = 1.4;
/// How far it keeps from the ends of an edge, in metres.
const BERTH_M: f32 = 0.3;

impl Mesh {
    /// The steps after `from`. They may end short of the goal, and none leads into a pit. `danger`
    /// is how many metres more a metre counts for at a place.
    pub(crate) fn route(&self, from: Spot, goal: Spot, danger: impl Fn(Vec3) -> f32) -> Vec<Step> {
        let (spent, centimetres) = (Cell::new(0), |metres: f32| (metres * 100.0) as u32);
        let ways = |&node: &Node| {
            spent.set(spent.get() + 1);
            let toll = 1.0 + danger(self.patches[node].middle());
            let safe = self
                .ways(node)
                .filter(move |way| self.leads_home[way.to] || !self.leads_home[node]);
            safe.map(move |way| (way.to, centimetres(way.cost * toll)))
        };
        let left =
            |&node: &Node| centimetres(self.patches[node].middle().distance(goal.feet) * HASTE);
        let is_end = |&node: &Node| node == goal.node || spent.get() >= EFFORT;
        let Some((nodes, _)) = astar(&from.node, ways, left, is_end) else { return Vec::new() };

        let (mut steps, mut gates, mut start) = (Vec::new(), Vec::new(), from.feet);
        for &[here, next] in nodes.array_windows() {
            let way = self.ways(here).find(|way| way.to == next).expect("the search took it");
            if let [first, .., last] = way.steps[..] {
                steps.extend(corners(start, &std::mem::take(&mut gates), first.feet));
                steps.extend(&way.steps);
                start = last.feet;
            } else {
                gates.extend(self.gate(here, next));
            }
        }
        let end = self.patches[nodes[nodes.len() - 1]].closest(goal.feet);
        steps.extend(corners(start, &gates, end).into_iter().chain([Step::to(end)]));
        steps
    }

    /// The left and the right end of where one patch is left for the next.
    fn gate(&self, here: Node, next: Node) -> Option<[Vec3; 2]> {
        let [a, b] = self.patches[here].edge_with(&self.patches[next], f32::MAX)?;
        let ends = [a, b].map(|end| end.move_towards(a.midpoint(b), BERTH_M));
        let is_in_order = leftwards(self.patches[here].middle(), b, a) > 0.0;
        Some(if is_in_order { ends } else { [ends[1], ends[0]] })
    }
}

/// Positive if `point` is to the left for one who looks from `eye` at `ahead`.
fn leftwards(eye: Vec3, ahead: Vec3, point: Vec3) -> f32 {
    (point - eye).xz().perp_dot((ahead - eye).xz())
}

/// Where the shortest line through all the gates bends. It narrows a funnel from the last bend until
/// one side would cross the other.
fn corners(start: Vec3, gates: &[[Vec3; 2]], end: Vec3) -> Vec<Step> {
    let gates = [gates, &[[end; 2]]].concat();
    let (mut bends, mut apex, mut first) = (Vec::new(), start, 0);
    'funnel: while first < gates.len() {
        let mut sides = [first; 2];
        for (index, gate) in gates.iter().enumerate().skip(first + 1) {
            for (side, inwards) in [(0, -1.0), (1, 1.0)] {
                let (own, other) = (gates[sides[side]][side], gates[sides[1 - side]][1 - side]);
                if leftwards(apex, other, gate[side]) * inwards > 0.0 {
                    (apex, first) = (other, sides[1 - side] + 1);
                    bends.push(Step::to(apex));
                    continue 'funnel;
                } else if leftwards(apex, own, gate[side]) * inwards >= 0.0 {
                    sides[side] = index;
                }
            }
        }
        break;
    }
    bends
}
