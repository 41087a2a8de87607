//! Moves like a roamer, and shoots at the edges of what it sees. There, the smallest difference
//! between its view and the server's turns a hit into a miss.

use glam::{Vec2, Vec3};
use holdover_shared::map::{Duty, Ray};
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Buttons, Victim, hitbox, target};
use holdover_shared::view::View;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Pilot, Roamer};

/// Beyond this, in metres, spread would make nearly every shot a plain miss.
const REACH_M: f32 = 14.0;
/// Riding targets are worth walking closer to, from this far, in metres.
const SIGHT_M: f32 = 60.0;

/// It mostly taps the trigger, once in this many seconds. Spraying would spend its rounds on the
/// dead, and those shots prove nothing.
const TAP_PERIOD_S: f32 = 0.17;

pub struct Marksman {
    legs: Roamer,
    dice: Pcg32,
    prefers_targets: bool,
    quarry: Option<Quarry>,
    /// Seconds until it chooses again.
    patience: f32,
    /// How long it holds the trigger in each period, in seconds.
    tap_s: f32,
    firing: bool,
}

#[derive(Clone, Copy)]
struct Quarry {
    victim: Victim,
    /// Which limb or face, and how far to its side: -1 and 1 are its edges.
    part: usize,
    edge: f32,
}

impl Marksman {
    pub fn new(seed: u64) -> Self {
        let (legs, dice) = (Roamer::new(seed).unarmed(), Pcg32::seed_from_u64(!seed));
        Self {
            legs,
            dice,
            prefers_targets: false,
            quarry: None,
            patience: 0.0,
            tap_s: 0.0,
            firing: false,
        }
    }

    /// One that also changes weapons every few seconds.
    pub fn juggling(seed: u64) -> Self {
        Self { legs: Roamer::juggling(seed).unarmed(), ..Self::new(seed) }
    }

    /// One that leaves players alone for as long as a riding target is in sight, and fires through
    /// the sights from twice as far.
    pub fn of_targets(seed: u64) -> Self {
        Self { prefers_targets: true, ..Self::new(seed) }
    }

    /// Anything in plain sight: a player or a riding target in reach, or else one to walk towards.
    fn choose(&mut self, view: &View) -> Option<Quarry> {
        let players = view.others().map(|figure| Victim::Player(figure.id));
        let riding = (0..=u8::MAX)
            .zip(&view.rules.map.targets)
            .filter(|(_, t)| t.rail.is_some() && t.duty == Duty::Free);
        let mut victims: Vec<_> =
            players.chain(riding.map(|(index, _)| Victim::Target(index))).collect();
        victims.shuffle(&mut self.dice);
        victims.sort_by_key(|victim| self.prefers_targets && matches!(victim, Victim::Player(_)));
        let part = *[0, 1, 1, 1, 2, 3, 8, 11].choose(&mut self.dice)?;
        let edge = self.dice.random_range(0.6..1.8) * [-1.0, 1.0].choose(&mut self.dice)?;
        let distance = |victim| {
            let centre = Quarry { victim, part, edge: 0.0 }.point(view)?;
            let direction = (centre - view.eye.position).try_normalize()?;
            let impact = view.trace(Ray { origin: view.eye.position, direction });
            impact.hit.filter(|hit| hit.victim == victim).map(|_| impact.distance)
        };
        let within =
            |range| victims.iter().find(|&&victim| distance(victim).is_some_and(|d| d < range));
        let range =
            if self.prefers_targets || self.dice.random_bool(0.3) { SIGHT_M } else { REACH_M };
        within(range).or_else(|| within(SIGHT_M)).map(|&victim| Quarry { victim, part, edge })
    }
}

impl Quarry {
    /// Where to aim, while it is up and is no team-mate. The map may have changed since it was chosen.
    fn point(&self, view: &View) -> Option<Vec3> {
        let (centre, half_width) = match self.victim {
            Victim::Player(id) => {
                let figure = view
                    .scene
                    .figure(id)
                    .filter(|figure| figure.alive && !view.is_team_mate(id))?;
                let limb = hitbox::limbs(&figure.pose)[self.part];
                (limb.from.midpoint(limb.to), limb.radius)
            }
            Victim::Target(index) => {
                let target = view.rules.map.targets.get(usize::from(index))?;
                let pose =
                    view.scene.targets.get(usize::from(index)).filter(|pose| pose.down == 0.0)?;
                let corners = target::faces(target.kind).iter().flat_map(|(_, corners)| corners);
                let reach = corners.fold(Vec3::ZERO, |reach, &corner| reach.max(corner));
                (pose.placement(target).transform_point3(Vec3::Y * reach.y * 0.6), reach.x)
            }
        };
        Some(centre + view.rotation() * Vec3::X * half_width * self.edge)
    }
}

impl Pilot for Marksman {
    fn steer(&mut self, view: &View, dt: f32) -> Intent {
        let mut intent = self.legs.steer(view, dt);
        self.patience -= dt;
        let fresh = self.patience <= 0.0;
        if fresh {
            self.patience = self.dice.random_range(0.3..0.7);
            self.tap_s = if self.dice.random_bool(0.1) { TAP_PERIOD_S } else { 0.03 };
            self.quarry = self.choose(view);
        }
        let point = self.quarry.and_then(|quarry| quarry.point(view));
        let reach = if self.prefers_targets { 2.0 * REACH_M } else { REACH_M };
        let in_reach = point.is_some_and(|point| point.distance(view.eye.position) < reach);
        if let Some(point) = point {
            intent.turn = view.turn_towards(point);
            intent.walk = if in_reach { intent.walk } else { Vec2::new(intent.walk.x, 1.0) };
        }
        // A shot leaves along the last frame's aim, so the frame that turns holds its fire.
        let in_the_way = || view.trace(view.line_of_sight()).hit.map(|hit| hit.victim);
        let safe = || !matches!(in_the_way(), Some(Victim::Player(id)) if view.is_team_mate(id));
        let firing = in_reach && !fresh && self.patience % TAP_PERIOD_S < self.tap_s && safe();
        let sights = Buttons::SIGHTS
            .when(in_reach && (self.prefers_targets || view.state.life.is_multiple_of(2)));
        intent.held = intent.held | Buttons::FIRE.when(firing) | sights;
        intent.pressed = Buttons::FIRE.when(firing && !self.firing);
        self.firing = firing;
        intent
    }
}
