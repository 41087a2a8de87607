//! Walks a route whichever way the bot is looking, and breaks loose when that gets nowhere.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rand::Rng;

use super::lifts;
use crate::map::{Effect, Effort};
use crate::nav::{STOREY_M, Step};
use crate::replica::Intent;
use crate::sim::{Buttons, HEIGHT_M, walk_towards};
use crate::view::View;

/// This close to a step it heads for the next, in metres.
const REACHED_M: f32 = 0.25;
/// It expects to cover this many metres in this many seconds.
const PROGRESS_M: f32 = 1.0;
const PROGRESS_S: f32 = 0.9;
/// How long it then runs and jumps some other way, in seconds.
const BOLT_S: f32 = 0.45;
/// It has run into something once it has been slower than this, in metres a second, for these seconds.
const BLOCKED_SPEED: f32 = 1.0;
const BLOCKED_S: f32 = 0.12;
/// How long it then keeps its head down, if that is what hit, in seconds.
const DUCK_S: f32 = 0.4;
/// It looks this far down its route, in metres.
const LOOK_AHEAD_M: f32 = 4.0;
/// For trying one direction to break loose in.
const EFFORT: usize = 8000;

#[derive(Default)]
pub(super) struct Legs {
    /// The last comes first.
    steps: Vec<Step>,
    /// Where it last made progress, and how many seconds ago.
    milestone: (Vec3, f32),
    /// A direction, and the seconds left of it.
    bolt: (Vec3, f32),
    blocked_s: f32,
    duck_s: f32,
    /// By a pad, until it lands.
    thrown: bool,
    /// Or waiting for one.
    pub(super) is_on_a_lift: bool,
    last_feet: Vec3,
}

impl Legs {
    pub(super) fn follow(&mut self, steps: Vec<Step>) {
        self.steps = steps;
        self.steps.reverse();
    }

    pub(super) fn is_idle(&self) -> bool {
        self.bolt.1 <= 0.0 && self.steps.is_empty()
    }

    pub(super) fn ahead(&self) -> Option<Vec3> {
        let mut points = self.steps.iter().rev().map(|step| step.feet);
        let far = points.find(|point| point.distance(self.last_feet) > LOOK_AHEAD_M);
        far.or(self.steps.first().map(|step| step.feet))
    }

    /// Breaking loose is costly, so it is done only in a tick in which this bot `may_search`.
    pub(super) fn act(
        &mut self,
        view: &View,
        may_search: &mut bool,
        dice: &mut impl Rng,
        intent: &mut Intent,
    ) {
        let (feet, dt) = (view.state.body.feet, view.rules.rate.step_s());
        let (body, map) = (&view.state.body, &view.rules.map);
        let on_pad = body.features(map).any(|own| matches!(own.effect, Effect::Pad(_)));
        self.thrown = !body.grounded && (self.thrown || on_pad);
        let before = std::mem::replace(&mut self.last_feet, feet);
        if map.teleports(before, feet) || self.thrown {
            (self.steps, self.milestone) = (Vec::new(), (feet, 0.0));
            return;
        }
        if !body.grounded && body.ladder(map).is_some() {
            // Under an overhang it has its speed, and gets nowhere.
            self.milestone.1 *= f32::from(feet.y - before.y < BLOCKED_SPEED * dt);
            let leads_up = self.steps.iter().rev().take(2).any(|step| step.feet.y > feet.y - 0.5);
            if !leads_up || self.milestone.1 > PROGRESS_S {
                intent.pressed = intent.pressed | Buttons::JUMP;
                return;
            }
        }
        let held_up = self.steps.last().and_then(|step| lifts::hold_up(view, step.feet));
        self.is_on_a_lift = held_up.is_some();
        intent.pressed = intent.pressed
            | Buttons::USE.when(view.terrain().door_at(view.line_of_sight()).is_some());
        (self.milestone.1, self.bolt.1) = (self.milestone.1 + dt, self.bolt.1 - dt);
        let waits = view.state.waiting > 0 || self.is_on_a_lift;
        if feet.xz().distance(self.milestone.0.xz()) > PROGRESS_M || waits {
            self.milestone = (feet, 0.0);
        } else if self.milestone.1 > PROGRESS_S
            && self.bolt.1 <= 0.0
            && body.grounded
            && std::mem::take(may_search)
        {
            (self.bolt, self.steps) = ((most_open(view, dice), BOLT_S), Vec::new());
        }

        let way = if self.bolt.1 > 0.0 {
            intent.held = intent.held & Buttons::FIRE;
            self.bolt.0
        } else {
            held_up.unwrap_or_else(|| self.advance(view, intent))
        };
        self.get_past(view, if waits { Vec3::ZERO } else { way }, intent);
        let own = Quat::from_rotation_y(-view.sight.aim.angles().x) * way;
        intent.walk = Vec2::new(own.x, -own.z);
    }

    /// Ticks off the steps that it has reached, and returns the way to the next.
    fn advance(&mut self, view: &View, intent: &mut Intent) -> Vec3 {
        let body = &view.state.body;
        let stride = body.speed() * view.rules.rate.step_s();
        if self.steps.iter().rev().take(2).any(|step| step.jumps) || !body.grounded {
            // The sights would slow the run-up.
            intent.held = intent.held & Buttons::FIRE;
        }
        while let Some(&step) = self.steps.last() {
            let to = step.feet - body.feet;
            let is_over = to.xz().length() < REACHED_M.max(stride);
            if !is_over || (to.y.abs() > STOREY_M && !body.grounded) {
                return to.with_y(0.0).normalize_or_zero();
            } else if to.y.abs() > STOREY_M {
                self.steps.clear();
            } else if step.jumps && to.xz().length() > stride && to.dot(body.velocity) > 0.0 {
                return to.with_y(0.0).normalize_or_zero();
            }
            intent.pressed = intent.pressed | Buttons::JUMP.when(step.jumps);
            self.steps.pop();
        }
        Vec3::ZERO
    }

    /// Ducks under what stops its head, and jumps at what stops its feet.
    fn get_past(&mut self, view: &View, way: Vec3, intent: &mut Intent) {
        let (body, dt) = (&view.state.body, view.rules.rate.step_s());
        let is_slow = way != Vec3::ZERO && body.grounded && body.velocity.dot(way) < BLOCKED_SPEED;
        (self.blocked_s, self.duck_s) =
            (f32::from(is_slow) * (self.blocked_s + dt), self.duck_s - dt);
        if self.blocked_s > BLOCKED_S {
            let is_barred = |[low, high]: [f32; 2]| {
                let (ahead, side) = (body.feet + way * 0.3, Vec3::new(0.15, 0.0, 0.15));
                view.rules
                    .map
                    .collision
                    .touches(ahead - side + Vec3::Y * low, ahead + side + Vec3::Y * high)
            };
            match [[0.1, HEIGHT_M[1] - 0.05], [HEIGHT_M[1], HEIGHT_M[0] + 0.2]].map(is_barred) {
                [true, false] => intent.pressed = intent.pressed | Buttons::JUMP,
                [_, true] => self.duck_s = DUCK_S,
                [false, false] => {}
            }
            self.blocked_s = 0.0;
        }
        intent.held = intent.held | Buttons::CROUCH.when(self.duck_s > 0.0);
    }
}

/// Of a few directions, the one in which a walk gets farthest and ends on the ground.
fn most_open(view: &View, dice: &mut impl Rng) -> Vec3 {
    let (feet, first) = (view.state.body.feet, dice.random_range(0.0..TAU));
    let ways =
        (0..5).map(|fifth| Quat::from_rotation_y(first + TAU * fifth as f32 / 5.0) * Vec3::X);
    let reach =
        |way: Vec3| walk_towards(&view.rules.map, &Effort::of(EFFORT), feet, feet + way * 2.0, 4.0);
    let gained = ways.map(|way| (reach(way).map_or(0.0, |end| end.distance(feet)), way));
    gained.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::X, |(_, way)| way)
}
