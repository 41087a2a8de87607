//! Players that the server plays. A bot sees only a [`View`], and gives the commands that a person's
//! game would. Each tick it senses and remembers, decides where to go, and acts.

mod beat;
mod danger;
mod graph;
mod hands;
mod launchers;
mod legs;
mod lifts;
mod senses;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use self::beat::{Beat, Trodden};
pub use self::graph::Graph;
use self::hands::Hands;
use self::legs::Legs;
use self::senses::Senses;
use crate::nav::{Mesh, Spot, Step};
use crate::replica::{Controls, Intent};
use crate::sim::{Command, FULL_HEALTH};
use crate::view::View;

/// With less health than this it makes for cover.
const SHAKEN: u8 = FULL_HEALTH * 2 / 5;
/// The places that it weighs up for one decision.
const OPTIONS: usize = 10;
/// How long a plan stands while an opponent is in sight, in seconds.
const FIGHT_PLAN_S: f32 = 0.7;
/// The same otherwise.
const PLAN_S: f32 = 4.0;
/// An opponent who was last noticed longer ago than this is forgotten, in seconds.
const MEMORY_S: f32 = 7.0;
/// The share of lives that start with a flanking run, and how near a goal ends one, in metres.
const FLANKING: f64 = 0.33;
const AT_HAND_M: f32 = 15.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Easy,
    #[default]
    Normal,
    Hard,
}

/// Somewhere that a bot should be. It fights on its way there, and stays there once it has arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    pub feet: Vec3,
    /// How near is near enough, in metres.
    pub radius: f32,
}

impl Goal {
    pub fn new(feet: Vec3, radius: f32) -> Self {
        Self { feet, radius }
    }
}

pub struct Bot {
    goal: Option<Goal>,
    dice: Pcg32,
    /// The life that all below belongs to.
    life: Option<u8>,
    controls: Controls,
    /// A bit for each weapon that it lacked in the last tick.
    missing: u8,
    /// The launcher that it has put away for a fight at close quarters.
    stowed: Option<u8>,
    senses: Senses,
    hands: Hands,
    legs: Legs,
    /// What it is about, and for how many seconds more.
    plan: (Purpose, f32),
    beat: Beat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Purpose {
    Patrol,
    /// Each with where the opponent is, or was.
    Hunt(Vec3),
    Fight(Vec3),
    Hide(Vec3),
    Hold(Goal),
}

impl Bot {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            dice: Pcg32::seed_from_u64(seed),
            goal: None,
            life: None,
            missing: 0,
            stowed: None,
            controls: Controls::default(),
            senses: Senses::default(),
            hands: Hands::new(skill),
            legs: Legs::default(),
            plan: (Purpose::Patrol, 0.0),
            beat: Beat::default(),
        }
    }

    /// Without a goal it patrols and hunts.
    pub fn set_goal(&mut self, goal: Option<Goal>) {
        self.goal = goal;
    }

    /// Call it once a tick. The bots of a server share `may_search`, which is true at the start of a
    /// tick and is taken by the first that needs a route.
    pub fn command(&mut self, view: &Arc<View>, graph: &Graph, may_search: &mut bool) -> Command {
        let dt = view.rules.rate.step_s();
        let mut intent = Intent::default();
        if self.life.replace(view.state.life) != Some(view.state.life) {
            (self.controls, self.legs) = (Controls::of(&view.state), Legs::default());
            self.senses.start_afresh();
            self.beat.comes_first |= self.dice.random_bool(FLANKING);
            (self.missing, self.stowed) = (view.state.weapon.missing, None);
            intent.draw = Some(self.dice.random_range(0..view.rules.weapons.len() as u8));
        }
        if view.state.alive {
            intent.draw = intent.draw.or(self.better_weapon(view));
            self.senses.sense(view, dt);
            let mut may_bolt = *may_search;
            if let Some(mesh) = graph.mesh() {
                self.decide(view, (mesh, &mut graph.trodden()), may_search, dt);
            }
            let ahead = self.senses.expects().or(self.legs.ahead());
            self.hands.act(view, self.senses.quarry(view), ahead, &mut self.dice, &mut intent);
            self.legs.act(view, &mut may_bolt, &mut self.dice, &mut intent);
            *may_search &= may_bolt;
        }
        self.controls.take(&intent, Some(view));
        self.controls.command(view.state.life, Some(view)).0
    }

    /// One that it has just come by, any other once this one is spent, or one that suits the distance.
    fn better_weapon(&mut self, view: &View) -> Option<u8> {
        let weapon = &view.state.weapon;
        let gained = std::mem::replace(&mut self.missing, weapon.missing) & !weapon.missing;
        let is_loaded = |&slot: &u8| {
            let rounds = weapon.stowed[usize::from(slot)].0 | weapon.spare[usize::from(slot)];
            slot != weapon.slot && weapon.may_draw(slot) && rounds > 0
        };
        match (gained, weapon.rounds, weapon.spare()) {
            (1.., ..) => Some(gained.ilog2() as u8),
            (_, 0, Some(0)) => (0..view.rules.weapons.len() as u8).find(is_loaded),
            _ => {
                let apart = self
                    .senses
                    .quarry(view)
                    .map(|own| own.pose.feet.distance(view.state.body.feet));
                let is_close = |slot: u8, slack: f32| {
                    let safe =
                        view.rules.weapon(slot).projectile.as_ref().map(launchers::safe_distance);
                    apart.zip(safe).is_some_and(|(apart, safe)| apart < safe * slack)
                };
                if !is_close(weapon.slot, 1.0) {
                    return self.stowed.take_if(|slot| !is_close(*slot, 2.0)).filter(is_loaded);
                }
                self.stowed = Some(weapon.slot);
                (0..view.rules.weapons.len() as u8)
                    .find(|slot| is_loaded(slot) && !is_close(*slot, 1.0))
            }
        }
    }

    fn decide(
        &mut self,
        view: &View,
        (mesh, trodden): (&Mesh, &mut Trodden),
        may_search: &mut bool,
        dt: f32,
    ) {
        let helpless = view.health < SHAKEN || view.state.weapon.rounds == 0;
        let body = &view.state.body;
        self.beat.tread(body.feet, trodden);
        // A bot that stood and fought would never see the rest of a vast level.
        self.beat.comes_first |= self.goal.is_none() && trodden.leaves_much(mesh);
        self.beat.comes_first &=
            self.goal.is_none_or(|goal| goal.feet.distance(body.feet) > AT_HAND_M);
        let purpose = match (self.senses.quarry(view), self.senses.lead(MEMORY_S)) {
            _ if self.beat.comes_first => Purpose::Patrol,
            _ if let Some(goal) = self.goal.filter(|goal| mesh.is_near(goal.feet)) => {
                Purpose::Hold(goal)
            }
            (_, Some(threat)) if helpless => Purpose::Hide(threat),
            (Some(quarry), _) => Purpose::Fight(quarry.pose.feet),
            (None, Some(lead)) => Purpose::Hunt(lead),
            (None, None) => Purpose::Patrol,
        };
        self.plan.1 -= dt;
        let stands = std::mem::discriminant(&purpose) == std::mem::discriminant(&self.plan.0);
        if stands && self.plan.1 > 0.0 && !self.legs.is_idle() {
            return;
        }
        let is_under_way = !self.legs.is_idle() && self.legs.is_on_a_lift;
        if *may_search
            && body.grounded
            && !is_under_way
            && let Some(here) = mesh.nearest(&view.rules.map, body.feet)
        {
            *may_search = false;
            let goal = self.choose_goal(view, mesh, here, purpose);
            let patrol = || self.beat.place((&view.rules.map, mesh, here), trodden, &mut self.dice);
            let goal = goal.or_else(patrol).unwrap_or(here);
            let mut steps = mesh.route(here, goal, |at| self.senses.danger.at(at));
            // The mesh keeps clear of walls, and a small goal need not.
            if let Purpose::Hold(Goal { feet, radius: ..1.0 }) = purpose
                && steps.last() == Some(&Step::to(goal.feet))
            {
                steps.push(Step::to(feet));
            }
            if steps.is_empty() && purpose == Purpose::Patrol {
                self.beat.give_up();
            }
            self.legs.follow(steps);
            let lively = matches!(purpose, Purpose::Fight(_) | Purpose::Hold(_));
            self.plan = (purpose, if lively { FIGHT_PLAN_S } else { PLAN_S });
        }
    }

    /// Without one it patrols.
    fn choose_goal(
        &mut self,
        view: &View,
        mesh: &Mesh,
        here: Spot,
        purpose: Purpose,
    ) -> Option<Spot> {
        let (feet, map) = (view.state.body.feet, &view.rules.map);
        let danger = |at: Vec3| self.senses.danger.at(at);
        let exposed =
            |at: Vec3, to: Vec3| map.collision.is_clear(at + Vec3::Y * 1.4, to + Vec3::Y * 1.4);
        let mut ramble = |from: Spot, metres: f32| {
            let way = Quat::from_rotation_y(self.dice.random_range(0.0..TAU)) * Vec3::X;
            mesh.towards(from, from.feet + way * metres * self.dice.random_range(0.5..1.0))
        };
        let mut best = |radius: f32, cost: &dyn Fn(Vec3) -> f32| {
            // It never stands still, so a place close by is no use.
            let cost = |at: Vec3| cost(at) + 50.0 * (2.5 - at.distance(feet)).max(0.0);
            let costed =
                (0..OPTIONS).map(|_| ramble(here, radius)).map(|spot| (cost(spot.feet), spot));
            costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(here, |(_, spot)| spot)
        };
        match purpose {
            Purpose::Hide(threat) => Some(best(10.0, &|at| {
                f32::from(exposed(at, threat)) * 20.0 + danger(at) - 0.2 * at.distance(threat)
            })),
            Purpose::Fight(quarry) => {
                let liked = Hands::liked_distance(view.weapon());
                Some(best(5.0, &|at| {
                    let sideways = (at - feet).reject_from(quarry - feet).length();
                    f32::from(!exposed(at, quarry)) * 10.0 + (at.distance(quarry) - liked).abs()
                        - sideways
                }))
            }
            Purpose::Hold(goal) => mesh.nearest(map, goal.feet).map(|middle| {
                let suits = |spot: &Spot| {
                    spot.feet.distance(goal.feet) < 0.8 * goal.radius
                        && spot.feet.distance(feet) > 1.0
                };
                (0..OPTIONS).map(|_| ramble(middle, goal.radius)).find(suits).unwrap_or(middle)
            }),
            Purpose::Hunt(lead) => {
                let spot = mesh.nearest(map, lead);
                let spot = spot.filter(|&spot| lead.distance(feet) > 3.0 && mesh.leads_home(spot));
                if spot.is_none() {
                    self.senses.forget_lead();
                }
                spot
            }
            Purpose::Patrol => None,
        }
    }
}
