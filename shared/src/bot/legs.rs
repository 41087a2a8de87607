//! Walks a route whichever way the bot is looking, and breaks loose when that gets nowhere.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rand::Rng;

use super::graph::Node;
use super::lifts;
use super::route::Route;
use crate::map::{Effect, Effort};
use crate::replica::Intent;
use crate::sim::{Buttons, walk_towards};
use crate::view::View;

/// This close to a step it heads for the next, in metres.
const REACHED_M: f32 = 0.45;
/// It expects to cover this many metres in this many seconds.
const PROGRESS_M: f32 = 1.0;
const PROGRESS_S: f32 = 0.9;
/// How long it then runs and jumps some other way, in seconds.
const BOLT_S: f32 = 0.45;
/// It looks this many steps down its route.
const LOOK_AHEAD: usize = 4;
/// For trying one direction to break loose in.
const EFFORT: usize = 8000;

#[derive(Default)]
pub(super) struct Legs {
    route: Option<Route>,
    /// Where it last made progress, and how many seconds ago.
    milestone: (Vec3, f32),
    /// A direction, and the seconds left of it.
    bolt: (Vec3, f32),
    /// By a pad, until it lands.
    thrown: bool,
    /// Or waiting for one.
    pub(super) is_on_a_lift: bool,
    last_feet: Vec3,
}

impl Legs {
    pub(super) fn follow(&mut self, mut route: Route) {
        // The first step is where it is, or just behind.
        route.steps.pop();
        self.route = Some(route);
    }

    pub(super) fn goal(&self) -> Option<Node> {
        self.route.as_ref().map(|route| route.goal)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.bolt.1 <= 0.0 && self.ahead().is_none()
    }

    pub(super) fn ahead(&self) -> Option<Vec3> {
        let steps = &self.route.as_ref()?.steps;
        steps.get(steps.len().saturating_sub(LOOK_AHEAD)).copied()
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
        if map.teleports(std::mem::replace(&mut self.last_feet, feet), feet) || self.thrown {
            (self.route, self.milestone) = (None, (feet, 0.0));
            return;
        }
        if !body.grounded && body.ladder(map).is_some() {
            let mut next = self.route.iter().flat_map(|route| route.steps.iter().rev().take(2));
            if !next.any(|step| step.y > feet.y - 0.5) {
                intent.pressed = intent.pressed | Buttons::JUMP;
                return;
            }
            self.milestone.1 *= f32::from(body.velocity.y <= 0.0);
        }
        let next = self.route.as_ref().and_then(|route| route.steps.last());
        let held_up = next.and_then(|&step| lifts::hold_up(view, step));
        self.is_on_a_lift = held_up.is_some();
        intent.pressed = intent.pressed
            | Buttons::USE.when(view.terrain().door_at(view.line_of_sight()).is_some());
        (self.milestone.1, self.bolt.1) = (self.milestone.1 + dt, self.bolt.1 - dt);
        let waits = view.state.waiting > 0 || self.is_on_a_lift;
        if feet.xz().distance(self.milestone.0.xz()) > PROGRESS_M || waits {
            self.milestone = (feet, 0.0);
        } else if self.milestone.1 > PROGRESS_S && self.bolt.1 <= 0.0 && std::mem::take(may_search)
        {
            let way = most_open(view, dice);
            (self.bolt, self.route) = ((way, BOLT_S), None);
            intent.pressed = intent.pressed | Buttons::JUMP;
        }

        let way = if self.bolt.1 > 0.0 {
            intent.held = intent.held & Buttons::FIRE;
            self.bolt.0
        } else if let Some(way) = held_up {
            way
        } else {
            let Some(Route { steps, .. }) = &mut self.route else { return };
            while steps.pop_if(|step| step.xz().distance(feet.xz()) < REACHED_M).is_some() {}
            steps.last().map_or(Vec3::ZERO, |&step| (step - feet).with_y(0.0).normalize_or_zero())
        };
        let own = Quat::from_rotation_y(-view.sight.aim.angles().x) * way;
        intent.walk = Vec2::new(own.x, -own.z);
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
