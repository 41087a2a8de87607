//! A floor plan: the ground that can be walked, jumped or dropped to, on a grid seen from above.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Collision;

/// Half the width of what must pass, in metres. It is over half a cell, so no wall slips between two.
const CLEARANCE_M: f32 = 0.2;
/// The highest ledge that is climbed, in metres: a jump's.
const CLIMB_M: f32 = 1.05;
/// The least headroom, in metres: a crouch's.
const HEADROOM_M: f32 = 1.25;
/// The deepest drop that is followed, in metres.
const DROP_M: f32 = 12.0;
/// Steeper ground is no floor.
const FLOOR_NORMAL_Y: f32 = 0.69;
/// Heights in a cell that are closer than this, in metres, are one floor.
const SAME_FLOOR_M: f32 = 0.5;
/// The most floors in all cells together: four over the whole square.
const MAX_FLOORS: usize = 4 * (Plan::SIDE * Plan::SIDE) as usize;

/// It covers one square of a level. Cells are counted from the square's corner, along X and Z.
pub struct Plan {
    corner: Vec2,
    /// For each cell, the index of its first floor.
    firsts: Vec<Option<u32>>,
    floors: Vec<Floor>,
    extent: [IVec2; 2],
}

struct Floor {
    height: f32,
    /// In the same cell.
    next: Option<u32>,
}

impl Plan {
    /// In cells.
    pub const SIDE: i32 = 384;
    /// The side of a cell, in metres.
    pub const CELL_M: f32 = 0.25;

    /// An empty one.
    pub fn around(middle: Vec3) -> Self {
        Self {
            corner: middle.xz().round() - Self::SIDE as f32 * Self::CELL_M / 2.0,
            firsts: vec![None; (Self::SIDE * Self::SIDE) as usize],
            floors: Vec::new(),
            extent: [IVec2::splat(Self::SIDE), IVec2::ZERO],
        }
    }

    /// Adds all the ground that can be reached from `feet`. Returns whether any of it is new.
    pub fn spread(&mut self, collision: &Collision, feet: Vec3) -> bool {
        let known = self.floors.len();
        let mut open = VecDeque::from([(self.place(feet).floor().as_ivec2(), feet.y)]);
        while let Some((cell, from)) = open.pop_front().filter(|_| self.floors.len() < MAX_FLOORS) {
            let Some(index) = Self::index(cell).filter(|_| !self.has(cell, from)) else { continue };
            let Some(height) = self.step(collision, cell, from).filter(|&to| !self.has(cell, to))
            else {
                continue;
            };
            let next = self.firsts[index].replace(self.floors.len() as u32);
            self.floors.push(Floor { height, next });
            self.extent = [self.extent[0].min(cell), self.extent[1].max(cell + 1)];
            open.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|way| (cell + way, height)));
        }
        self.floors.len() > known
    }

    /// Where a point lies on the grid, in cells.
    pub fn place(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.corner) / Self::CELL_M
    }

    /// The least and the greatest corner of what has been reached.
    pub fn extent(&self) -> [IVec2; 2] {
        self.extent
    }

    /// The floor of a cell that matters to someone who stands at the height `level`: the highest that
    /// they could step or drop to, or else the lowest.
    pub fn floor(&self, cell: IVec2, level: f32) -> Option<f32> {
        let below = self.heights(cell).filter(|&height| height < level + HEADROOM_M);
        below.reduce(f32::max).or_else(|| self.heights(cell).reduce(f32::min))
    }

    fn index(cell: IVec2) -> Option<usize> {
        let inside = cell.min_element() >= 0 && cell.max_element() < Self::SIDE;
        inside.then(|| (cell.y * Self::SIDE + cell.x) as usize)
    }

    fn heights(&self, cell: IVec2) -> impl Iterator<Item = f32> {
        let floor = |index: Option<u32>| Some(&self.floors[index? as usize]);
        let first = floor(Self::index(cell).and_then(|index| self.firsts[index]));
        std::iter::successors(first, move |own| floor(own.next)).map(|own| own.height)
    }

    fn has(&self, cell: IVec2, height: f32) -> bool {
        self.heights(cell).any(|known| (known - height).abs() < SAME_FLOOR_M)
    }

    /// Where one lands who enters a cell from the height `from`.
    fn step(&self, collision: &Collision, cell: IVec2, from: f32) -> Option<f32> {
        let middle = self.corner + (cell.as_vec2() + 0.5) * Self::CELL_M;
        let at = |offset: f32, up: f32| (middle + offset).extend(from + up).xzy();
        if collision.touches(at(-CLEARANCE_M, CLIMB_M), at(CLEARANCE_M, HEADROOM_M)) {
            return None;
        }
        let (drop, normal) = collision.ground_under(at(0.0, CLIMB_M), CLIMB_M + DROP_M)?;
        (normal.y > FLOOR_NORMAL_Y).then_some(from + CLIMB_M - drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Recipe;

    #[test]
    fn the_arenas_plan_has_both_levels_and_neither_the_blocks_insides_nor_the_fields() {
        let recipe = Recipe { map: "arena".into(), weapons: None, rate: Default::default() };
        let map = recipe.load().unwrap().rules.map.clone();
        let mut plan = Plan::around(Vec3::ZERO);
        assert!(plan.spread(&map.collision, map.spawns[0].at));
        assert!(map.spawns.iter().all(|spawn| !plan.spread(&map.collision, spawn.at)));
        let floor = |[x, z]: [f32; 2], level| {
            plan.floor(plan.place(Vec3::new(x, 0.0, z)).as_ivec2(), level).map(f32::round)
        };
        let [under_the_bridge, in_a_block, outside] = [[4.0, 0.0], [8.0, 8.0], [30.0, 0.0]];
        assert_eq!([0.0, 3.0].map(|level| floor(under_the_bridge, level)), [Some(0.0), Some(3.0)]);
        assert_eq!([in_a_block, outside].map(|spot| floor(spot, 0.0)), [Some(3.0), None]);
        let size = (plan.extent()[1] - plan.extent()[0]).as_vec2() * Plan::CELL_M;
        assert!(size.distance(Vec2::new(44.0, 56.0)) < 1.0, "{size}");
    }
}
