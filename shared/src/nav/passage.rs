//! Finds the ways that leave the floor, by taking them: a simulated player runs or jumps off a patch's
//! open edges, and into each ladder, pad and teleporter. So they suit any level's movement.

use glam::{Vec3, Vec3Swizzles};

use super::survey::Survey;
use super::tile::{CELL_M, Patch};
use super::{Node, STOREY_M, Spot, Step};
use crate::map::{Effect, Mover, Terrain, Trigger, yaw_of};
use crate::sim::{Aim, Body, Buttons, Command};

/// Of a simulated tick, in seconds, and what one costs of the survey's effort.
const DT: f32 = 1.0 / 30.0;
const TICK_EFFORT: usize = 300;
/// The longest that a passage takes, in ticks.
const MAX_TICKS: usize = 450;
/// The share of the top speed that it runs at, so that a jump has some to spare.
const PACE: f32 = 0.9;
/// Between two tries along an edge, in metres.
const SPACING_M: f32 = 1.0;
/// How far before an edge a run starts, and how far past it a jump, in metres.
const RUN_UP_M: f32 = 0.8;
const BRINK_M: f32 = 0.15;
/// The farthest that a run goes on ground that is not on the mesh, in metres.
const MAX_RUN_M: f32 = 5.0;
/// From this near, in metres, a patch leads to a ladder, a pad, a teleporter or a lift.
const APPROACH_M: f32 = 1.5;
/// A passage ends this near a patch, in metres. No wall fits in between.
const LANDING_M: f32 = 0.35;
/// What leaving the floor costs, and what a jump or a lift does on top of that, in metres of running.
const TOLL_M: f32 = 2.0;
const EXTRA_TOLL_M: f32 = 5.0;

/// Where it ends, the steps before that, and its cost.
type Passage = (Spot, Vec<Step>, f32);

impl Survey<'_> {
    pub(super) fn passages(&mut self, node: Node, foothold: Vec3) -> Vec<Passage> {
        let (map, patch, mut found) = (self.map, self.mesh.patches[node], Vec::new());
        let is_ride = |effect: &Effect| {
            matches!(effect, Effect::Ladder | Effect::Pad(_) | Effect::Teleporter(_))
        };
        for feature in map.features.iter().filter(|own| is_ride(&own.effect)) {
            let (from, [min, max]) = (patch.closest(feature.at), feature.corners());
            let way = (feature.at - from).with_y(0.0).normalize_or(feature.normal());
            if from.distance(from.clamp(min, max)) < APPROACH_M {
                found.extend(self.attempt(foothold, from, way, false));
            }
        }
        for lift in map.movers.iter().filter(|own| own.trigger == Trigger::Ride) {
            found.extend(self.rides(&patch, lift));
        }
        for (from, way) in self.open_edges(&patch) {
            let run = self.attempt(foothold, from, way, false);
            let height = run.as_ref().map_or(f32::MIN, |(end, ..)| end.feet.y);
            if height < from.y - map.movement.step_height() {
                let jump = self.attempt(foothold, from, way, true);
                found.extend(
                    jump.filter(|(end, ..)| end.feet.y > height + map.movement.step_height()),
                );
            }
            found.extend(run);
        }
        found
    }

    /// Points on its sides that have neither floor nor a high wall before them, each with the way out.
    fn open_edges(&mut self, patch: &Patch) -> Vec<(Vec3, Vec3)> {
        let ([min, max], laws, mut edges) = (patch.corners(), &self.map.movement, Vec::new());
        let over_a_jump =
            Vec3::Y * (laws.jump_speed().powi(2) / (2.0 * laws.gravity) + 0.2).min(1.6);
        for (side, way) in (0..).zip([Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]) {
            let (size, across) = ((max - min).extend(0.0).xzy(), way.cross(Vec3::Y));
            let count = ((size * across).length() / SPACING_M).ceil();
            for share in (0..count as u32).map(|index| (index as f32 + 0.5) / count - 0.5) {
                let from = patch.middle() + size * (way / 2.0 + across * share);
                let (near, far) = (from + over_a_jump, from + over_a_jump + way * 0.5);
                let is_level = |spot: Spot| (spot.feet.y - from.y).abs() < laws.step_height() + 0.2;
                let cell = (from / SPACING_M).floor().as_ivec3();
                if !self.mesh.near(from + way * CELL_M / 2.0, 0.0).any(is_level)
                    && self.tried.insert([cell.x, cell.y, cell.z, side])
                    && !self.map.collision.touches(near.min(far), near.max(far))
                {
                    edges.push((from, way));
                }
            }
        }
        edges
    }

    /// Runs one `way` over the point `from`, until that leads to a patch.
    fn attempt(&mut self, foothold: Vec3, from: Vec3, way: Vec3, jumps: bool) -> Option<Passage> {
        let (map, edge) = (self.map, self.walk(foothold, from)?);
        let start =
            self.walk(edge, from - way * RUN_UP_M).filter(|&at| self.locate(at, 0.0).is_some());
        let start = start.unwrap_or(edge);
        let doors =
            (0..map.movers.len()).filter(|&index| map.movers[index].trigger != Trigger::Ride);
        let terrain = doors.fold(Terrain::new(map, std::iter::repeat(0.0)), Terrain::without);
        let mut body = Body { feet: start, grounded: true, crouch: 1.0, ..Body::default() };
        let mut command = Command {
            forward: 127,
            aim: Aim::from_degrees(yaw_of(way), 0.0),
            ..Command::default()
        };
        let (mut steps, mut cost) = (vec![Step::to(if jumps { start } else { edge })], TOLL_M);
        let (mut has_flown, mut is_stopped, mut run) = (false, false, 0.0);
        for tick in 0..MAX_TICKS {
            let (before, past) = (body.feet, (body.feet - from).dot(way));
            let takes_off = jumps && !has_flown && (past >= BRINK_M || is_stopped);
            if takes_off {
                steps.push(Step { feet: before, jumps });
                cost += EXTRA_TOLL_M;
            } else if is_stopped || run > MAX_RUN_M || before.y < map.collision.bottom() {
                return None;
            }
            command.buttons = Buttons::JUMP.when(takes_off);
            body.step(&terrain, &command, PACE, DT);
            let touches =
                |wanted: fn(&Effect) -> bool| body.features(map).any(|own| wanted(&own.effect));
            if touches(|effect| matches!(effect, Effect::Hurt(_)))
                || !self.effort.spend(TICK_EFFORT)
                || body.is_in_thicket(&map.collision)
            {
                return None;
            }
            let is_teleported = map.teleports(before, body.feet);
            if command.forward > 0
                && (is_teleported || touches(|effect| matches!(effect, Effect::Pad(_))))
            {
                steps.push(Step::to(before + way * RUN_UP_M));
                command.forward = 0;
            }
            let moved = if is_teleported { 0.0 } else { before.distance(body.feet) };
            has_flown |= !body.grounded || is_teleported;
            cost += moved;
            if body.grounded {
                let slack = match command.forward {
                    0 => APPROACH_M,
                    _ if has_flown => LANDING_M,
                    _ => 0.0,
                };
                let has_left = has_flown || (past > 2.0 * BRINK_M && !jumps);
                if has_left && let Some(end) = self.locate(body.feet, slack) {
                    let is_straight = (end.feet - from).reject_from(way).xz().length() < RUN_UP_M;
                    return (is_straight || command.forward == 0).then_some((end, steps, cost));
                }
                run += moved;
            }
            is_stopped = body.grounded && tick > 2 && (body.feet - before).dot(way) < 0.01;
        }
        None
    }

    /// From beside a lift that is at home, to each patch beside its far end.
    fn rides(&mut self, patch: &Patch, lift: &Mover) -> Vec<Passage> {
        let (map, knee) = (self.map, Vec3::Y * (self.map.movement.step_height() + 0.1));
        let beside = |patch: &Patch, offset: Vec3| {
            let [min, max] = lift.bounds.map(|corner| (corner + offset).xz());
            let near = patch.closest(lift.middle() + offset);
            if near.xz().distance(near.xz().clamp(min, max)) > APPROACH_M || patch.area() < 0.1 {
                return None;
            }
            let deck = lift.deck() + offset;
            let near = patch.closest(deck);
            let is_level = (near.y - deck.y).abs() < knee.y.min(STOREY_M);
            (is_level && map.collision.is_clear(near + knee, deck + knee)).then_some(near)
        };
        let Some(entry) = beside(patch, Vec3::ZERO) else { return Vec::new() };
        let far_end = lift.bounds.map(|corner| (corner + lift.travel).xz());
        let around = [far_end[0] - APPROACH_M, far_end[1] + APPROACH_M];
        self.build(around);
        let cost = TOLL_M + EXTRA_TOLL_M + lift.travel_s * map.movement.speed;
        let exit = |node: Node| {
            let patch = &self.mesh.patches[node];
            let feet =
                self.settle(beside(patch, lift.travel)?.move_towards(patch.middle(), 0.5), 0.0)?;
            Some((Spot { node, feet }, [entry, lift.deck()].map(Step::to).into(), cost))
        };
        self.mesh.around(around).filter_map(exit).collect()
    }
}
