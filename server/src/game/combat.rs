//! Runs a player's step, and judges the shot in it against the world that the shooter saw.

use glam::Vec3;
use holdover_shared::map::Ray;
use holdover_shared::protocol::{Figure, Kill, Phase, ToClient, Verdict, Void};
use holdover_shared::sim::{Anchor, Command, Hit, Hole, PlayerId, Stamp, Victim};
use holdover_shared::time::{PredictedTime, Tick};
use holdover_shared::view::{Impact, Scene};

use super::history::Rewound;
use super::{Game, Mode, Player};

/// A command, with the earliest instants that its sight may name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) command: Command,
    pub(crate) earliest_own: PredictedTime,
    /// In ticks.
    pub(crate) earliest_view: f64,
}

/// A shot that has had its effect.
#[non_exhaustive]
pub struct Fired {
    pub shooter: PlayerId,
    /// Its slot.
    pub weapon: u8,
    /// What was on the shooter's screen.
    pub stamp: Stamp,
    /// One for each victim that it did something to, with the best zone.
    pub hits: Vec<Hit>,
}

pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    /// The first bullet, and what it was tested against.
    tested: Option<(Ray, Scene)>,
}

impl Ruling {
    /// The player whom the bullet hit, or else passed closest to.
    pub(crate) fn nearest_figure(&self, shooter: PlayerId) -> Option<&Figure> {
        let (ray, scene) = self.tested.as_ref()?;
        if let Some(&Hit { victim: Victim::Player(id), .. }) = self.verdict.hits.first() {
            return scene.figure(id);
        }
        let miss = |figure: &Figure| {
            let middle = figure.pose.feet + Vec3::Y;
            ray.at((middle - ray.origin).dot(ray.direction).max(0.0)).distance(middle)
        };
        let others = scene.figures.iter().filter(|figure| figure.alive && figure.id != shooter);
        others.min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }
}

impl Game {
    /// Every command with a sight gets a ruling, whether or not a round left.
    pub(crate) fn step(
        &mut self,
        mode: &mut dyn Mode,
        id: PlayerId,
        number: Tick,
        order: Option<Order>,
    ) -> Option<Ruling> {
        let player = self.players.get_mut(&id)?;
        let round = player.state.step(&self.rules, order.as_ref().map(|order| &order.command));
        player.trail.record(number, &player.state);
        player.last_step = number;
        player.steps += 1;

        let Order { command, earliest_own, earliest_view } = order?;
        let sight = command.sight?;
        let mut verdict =
            Verdict { shot: number, hits: Vec::new(), rewind_ms: 0, clamped: false, void: None };
        let Some(round) = round else {
            let up = player.state.alive && player.state.life == command.life;
            verdict.void = Some(if up { Void::NotFired } else { Void::ShooterDown });
            return Some(Ruling { verdict, tested: None });
        };

        player.shielded_until = Tick::default();
        let own = sight.stamp.own.max(earliest_own).min(PredictedTime::at(number - 1));
        let (eye, weapon) = (player.trail.at(own), player.state.weapon.slot);
        let Rewound { scene, time, clamped } =
            self.history.rewind(self.tick, sight.stamp.view, earliest_view);
        let trace = |ray| (ray, scene.trace(&self.rules, id, ray, self.rules.weapon(weapon).range));
        let (rays, impacts): (Vec<_>, Vec<_>) = eye.bullets(sight.aim, round).map(trace).unzip();
        verdict.hits = impacts.iter().filter_map(|impact| impact.hit).collect();
        verdict.rewind_ms =
            self.rules.rate.millis(self.tick.0 as f64 - time.ticks()).round() as u16;
        verdict.clamped = clamped || own != sight.stamp.own;

        if self.status.phase == Phase::Results {
            verdict.void = Some(Void::MatchOver);
        } else {
            let stamp = Stamp { own, view: time };
            let mut fired = Fired { shooter: id, weapon, stamp, hits: Vec::new() };
            if !self.land(mode, &mut fired, eye.position, &impacts, &scene) {
                verdict.void = Some(Void::VictimDown);
            }
            mode.fired(self, &fired);
        }
        impacts.iter().filter_map(|impact| impact.hole(id, number)).for_each(|h| self.add_hole(h));
        Some(Ruling { verdict, tested: Some((rays[0], scene)) })
    }

    /// Applies a shot's bullets, victim by victim. Returns whether all of those were still up.
    fn land(
        &mut self,
        mode: &mut dyn Mode,
        fired: &mut Fired,
        eye: Vec3,
        impacts: &[Impact],
        seen: &Scene,
    ) -> bool {
        let (damage, mut all_up) = (&self.rules.weapon(fired.weapon).damage, true);
        let mut blows = Vec::<(Hit, u8)>::new();
        for (hit, metres) in impacts.iter().filter_map(|end| Some((end.hit?, end.distance))) {
            let harm = damage.to(hit.zone, metres);
            match blows.iter_mut().find(|(known, _)| known.victim == hit.victim) {
                Some((known, sum)) => {
                    (known.zone, *sum) = (known.zone.min(hit.zone), sum.saturating_add(harm))
                }
                None => blows.push((hit, harm)),
            }
        }
        for (hit, harm) in blows {
            if !self.is_as_seen(hit.victim, seen) {
                all_up = false;
                continue;
            }
            match hit.victim {
                Victim::Target(index) => {
                    self.targets[usize::from(index)]
                        .strike(&self.rules.map.targets[usize::from(index)]);
                }
                Victim::Player(id) => {
                    let shielded = seen.figure(id).is_some_and(|figure| figure.shielded);
                    if shielded || !mode.may_hurt(self, fired.shooter, id) {
                        continue;
                    }
                    self.tell(id, ToClient::Hurt(eye));
                    let killer = Some((fired.shooter, hit.zone));
                    self.wound(mode, harm, Kill { killer, weapon: fired.weapon, victim: id });
                }
            }
            fired.hits.push(hit);
        }
        if let Some(Player { shots, .. }) = self.players.get_mut(&fired.shooter) {
            *shots = (shots.0 + 1, shots.1 + u32::from(!fired.hits.is_empty()));
        }
        all_up
    }

    /// Whether the life that was `seen` goes on.
    fn is_as_seen(&self, victim: Victim, seen: &Scene) -> bool {
        match victim {
            Victim::Target(index) => {
                self.targets[usize::from(index)].is_up(seen.targets[usize::from(index)].rises)
            }
            Victim::Player(id) => self.players.get(&id).zip(seen.figure(id)).is_some_and(
                |(Player { state, .. }, figure)| state.alive && state.life == figure.life,
            ),
        }
    }

    fn wound(&mut self, mode: &mut dyn Mode, harm: u8, if_fatal: Kill) {
        let Some(victim) = self.players.get_mut(&if_fatal.victim) else { return };
        (victim.health, victim.hurt_at) = (victim.health.saturating_sub(harm), self.tick);
        if victim.health == 0 {
            self.kill(mode, if_fatal);
        }
    }

    fn add_hole(&mut self, hole: Hole) {
        if let Anchor::Target { index, rises } = hole.anchor
            && rises != self.targets[usize::from(index)].pose().rises
        {
            return;
        }
        self.holes.add(hole);
        self.news.holes.push(hole);
    }
}
