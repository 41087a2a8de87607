//! Paints the minimap's picture: the plan of the floor that the player is on, or what they have explored
//! of it.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::{Map, Plan};

use crate::palette::{INK, PAPER, STEEL};

/// A plan that does not hold the whole level is made anew this far from its middle, in metres.
const ROAMING_M: f32 = 16.0;
/// A floor that is this much higher or lower, in metres, is another, and has an edge.
const STOREY_M: f32 = 0.7;
/// Ground with this many cells free on all sides is part of a room. No doorway is so wide.
const ROOMY: i32 = 4;
/// How many steps from a room, or from the player, are explored with it.
const FRINGE: u8 = 9;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// All that a picture follows from.
#[derive(Clone)]
pub(super) struct Order {
    pub(super) map: Arc<Map>,
    pub(super) feet: Vec3,
    /// Where the player has stood, unless everything is on show.
    pub(super) trail: Option<Vec<Vec3>>,
}

pub(super) struct Chart {
    plan: Plan,
    middle: Vec3,
    /// The height of the floor in the picture.
    level: f32,
    /// For each cell, the steps that were left on reaching it; and how much of the trail that accounts for.
    explored: Option<(Vec<u8>, usize)>,
}

impl Chart {
    /// Brings a chart of the same map up to date. Returns its texels too, if they have changed.
    pub(super) fn follow(old: Option<Self>, order: &Order) -> (Self, Option<Vec<u8>>) {
        let Order { map, feet, trail } = order;
        let mut changed = false;
        let spawns = map.spawns.iter().map(|spawn| spawn.at);
        let [least, most] =
            [Vec3::min, Vec3::max].map(|pick| spawns.clone().fold(map.spawns[0].at, pick));
        // A level that fits lies round its spawns, wherever in it the player is.
        let whole =
            || Some(Self::around(map, least.midpoint(most))).filter(|new| new.serves(*feet));
        let kept = old.map_or_else(whole, |old| Some(old).filter(|old| old.serves(*feet)));
        let mut chart = kept.unwrap_or_else(|| Self::around(map, *feet));
        if chart.floor_at(*feet).is_none_or(|floor| (floor - feet.y).abs() > STOREY_M) {
            changed |= chart.plan.spread(&map.collision, *feet);
        }
        let level = chart.floor_at(*feet).unwrap_or(feet.y);
        if (level - chart.level).abs() > STOREY_M {
            (chart.level, changed) = (level, true);
        }
        changed |= chart.explore(trail.as_deref());
        let texels = changed.then(|| chart.paint());
        (chart, texels)
    }

    /// In metres: where the picture starts, and the ground that there is. That runs on past a cut edge.
    pub(super) fn bounds(&self) -> (Vec2, Rect) {
        let (corner, [least, most]) =
            (-self.plan.place(Vec3::ZERO) * Plan::CELL_M, self.plan.extent());
        let least = least.map(|cell| if cell > 0 { cell } else { -Plan::SIDE });
        let most = most.map(|cell| if cell < Plan::SIDE { cell } else { 2 * Plan::SIDE });
        let [min, max] = [least, most].map(|cell| corner + cell.as_vec2() * Plan::CELL_M);
        (corner, Rect::from_corners(min, max))
    }

    fn around(map: &Map, middle: Vec3) -> Self {
        let mut plan = Plan::around(middle);
        map.spawns.iter().for_each(|spawn| _ = plan.spread(&map.collision, spawn.at));
        Self { plan, middle, level: f32::MAX, explored: None }
    }

    fn serves(&self, feet: Vec3) -> bool {
        let [least, most] = self.plan.extent();
        let is_whole = least.min_element() > 0 && most.max_element() < Plan::SIDE;
        let here = self.plan.place(feet).as_ivec2();
        (is_whole && here.clamp(least, most) == here)
            || (feet - self.middle).xz().abs().max_element() < ROAMING_M
    }

    /// The plan stops short of walls, and a player does not.
    fn floor_at(&self, feet: Vec3) -> Option<f32> {
        let here = self.plan.place(feet).as_ivec2();
        let floors = (0..9).filter_map(|index| {
            self.plan.floor(here + IVec2::new(index % 3, index / 3) - 1, feet.y)
        });
        floors.min_by(|a, b| (a - feet.y).abs().total_cmp(&(b - feet.y).abs()))
    }

    /// Ground is explored a room at a time, and open country is one room. Returns whether that has
    /// changed what is on show.
    fn explore(&mut self, trail: Option<&[Vec3]>) -> bool {
        let Some(trail) = trail else { return self.explored.take().is_some() };
        let unexplored = || (vec![0; (Plan::SIDE * Plan::SIDE) as usize], 0);
        let (steps, done) = self.explored.get_or_insert_with(unexplored);
        let mut changed = false;
        for feet in trail.iter().skip(std::mem::replace(done, trail.len())) {
            let is_open = |cell| {
                self.plan.floor(cell, feet.y).is_some_and(|floor| floor < feet.y + 2.0 * STOREY_M)
            };
            let is_roomy = |cell| {
                WAYS.iter().all(|&way| {
                    is_open(cell + way * ROOMY) && is_open(cell + (way + way.perp()) * (ROOMY - 1))
                })
            };
            let mut open = VecDeque::from([(self.plan.place(*feet).as_ivec2(), FRINGE)]);
            while let Some((from, left)) = open.pop_front() {
                for cell in WAYS.map(|way| from + way).into_iter().filter(|&cell| is_open(cell)) {
                    let left = if left == FRINGE && is_roomy(cell) { FRINGE } else { left - 1 };
                    let known = &mut steps[(cell.y * Plan::SIDE + cell.x) as usize];
                    if left > *known {
                        changed |= std::mem::replace(known, left) == 0;
                        open.push_back((cell, left));
                    }
                }
            }
        }
        changed
    }

    /// The player's floor is the palest ground, and has pale edges.
    fn paint(&self) -> Vec<u8> {
        let [void, lower, own, higher, edge] = [
            INK,
            INK.mix(&STEEL, 0.55),
            STEEL.mix(&PAPER, 0.22),
            INK.mix(&STEEL, 0.22),
            PAPER.mix(&STEEL, 0.1),
        ]
        .map(|color| color.to_srgba().to_u8_array());
        let floor = |cell| self.plan.floor(cell, self.level).map(|floor| floor - self.level);
        let texel = |index: i32| {
            let cell = IVec2::new(index % Plan::SIDE, index / Plan::SIDE);
            let is_seen = self.explored.as_ref().is_none_or(|(steps, _)| steps[index as usize] > 0);
            let Some(rise) = floor(cell).filter(|_| is_seen) else { return void };
            let ends = |way| floor(cell + way).is_none_or(|next| (next - rise).abs() > STOREY_M);
            match rise {
                rise if rise > 2.0 * STOREY_M => higher,
                rise if rise < -STOREY_M => lower,
                rise if rise <= STOREY_M && WAYS.into_iter().any(ends) => edge,
                _ => own,
            }
        };
        (0..Plan::SIDE * Plan::SIDE).flat_map(texel).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of a spot in the open, one behind a post and one in the next room are painted as floor.
    fn shown(trail: Option<Vec<Vec3>>) -> [bool; 3] {
        let map =
            "version = 1\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }]\nbox = [
            { at = [0, -1, 0], size = [40, 1, 40], material = 'm' },
            { at = [0, 0, -3], size = [0.2, 3, 0.2], material = 'm' },
            { at = [-0.8, 0, 3], size = [38.4, 3, 0.2], material = 'm' }]";
        let order = Order { map: Map::from_toml(map).unwrap().into(), feet: Vec3::ZERO, trail };
        let (chart, texels) = Chart::follow(None, &order);
        let (chart, again) = Chart::follow(Some(chart), &order);
        assert!(again.is_none(), "nothing has changed");
        [Vec3::X * 9.0, Vec3::NEG_Z * 9.0 + Vec3::X, Vec3::Z * 6.0].map(|spot| {
            let cell = chart.plan.place(spot).as_ivec2();
            texels.as_ref().unwrap()[4 * (cell.y * Plan::SIDE + cell.x) as usize] > 80
        })
    }

    #[test]
    fn a_match_shows_the_whole_floor_and_exploring_goes_round_a_post_but_not_through_a_door() {
        assert_eq!(shown(None), [true; 3]);
        assert_eq!(shown(Some(vec![Vec3::ZERO])), [true, true, false]);
    }
}
