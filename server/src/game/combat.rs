//! Runs a player's step, and judges the shot in it against the world that the shooter saw.

use holdover_shared::map::Ray;
use holdover_shared::protocol::{Figure, Verdict, Void};
use holdover_shared::sim::{Anchor, Command, Hit, Hole, PlayerId, Victim};
use holdover_shared::time::{PredictedTime, Tick};
use holdover_shared::view::Scene;

use super::Game;
use super::history::Rewound;

/// A command, with the earliest instants that its sight may name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) command: Command,
    pub(crate) earliest_own: PredictedTime,
    /// In ticks.
    pub(crate) earliest_view: f64,
}

pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    /// The bullet, and what it was tested against.
    tested: Option<(Ray, Scene)>,
}

impl Ruling {
    /// The player whom the bullet hit, or else passed closest to.
    pub(crate) fn nearest_figure(&self, shooter: PlayerId) -> Option<&Figure> {
        let (ray, scene) = self.tested.as_ref()?;
        if let Some(Hit { victim: Victim::Player(id), .. }) = self.verdict.hit {
            return scene.figure(id);
        }
        let miss = |figure: &Figure| {
            let middle = figure.pose.feet + glam::Vec3::Y;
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
            Verdict { shot: number, hit: None, rewind_ms: 0, clamped: false, void: None };
        let Some(round) = round else {
            let up = player.state.alive && player.state.life == command.life;
            verdict.void = Some(if up { Void::NotFired } else { Void::ShooterDown });
            return Some(Ruling { verdict, tested: None });
        };
        let own = sight.stamp.own.max(earliest_own).min(PredictedTime::at(number - 1));
        let ray = player.trail.at(own).bullet(sight.aim, round);
        let Rewound { scene, time, clamped } =
            self.history.rewind(self.tick, sight.stamp.view, earliest_view);
        let impact = scene.trace(&self.rules, id, ray);

        verdict.hit = impact.hit;
        verdict.rewind_ms =
            self.rules.rate.millis(self.tick.0 as f64 - time.ticks()).round() as u16;
        verdict.clamped = clamped || own != sight.stamp.own;
        if impact.hit.is_some_and(|hit| !self.land(id, hit, &scene)) {
            verdict.void = Some(Void::VictimDown);
        }
        impact.hole(id, number).into_iter().for_each(|hole| self.add_hole(hole));
        Some(Ruling { verdict, tested: Some((ray, scene)) })
    }

    /// Applies a hit, unless the life that was `seen` has since ended.
    fn land(&mut self, shooter: PlayerId, hit: Hit, seen: &Scene) -> bool {
        match hit.victim {
            Victim::Target(index) => {
                let index = usize::from(index);
                if !self.targets[index]
                    .strike(&self.rules.map.targets[index], seen.targets[index].rises)
                {
                    return false;
                }
            }
            Victim::Player(id) => {
                let seen_life = seen.figure(id).map(|figure| figure.life);
                let victim = self.players.get_mut(&id);
                let Some(victim) =
                    victim.filter(|v| v.state.alive && Some(v.state.life) == seen_life)
                else {
                    return false;
                };
                victim.health = victim.health.saturating_sub(self.rules.weapon.damage.to(hit.zone));
                if victim.health == 0 {
                    self.kill(id, Some((shooter, hit.zone)));
                }
            }
        }
        if let Some(shooter) = self.players.get_mut(&shooter) {
            shooter.standing.score =
                shooter.standing.score.saturating_add(self.mode.points_for_hit(hit));
        }
        true
    }

    fn add_hole(&mut self, hole: Hole) {
        if let Anchor::Target { index, rises } = hole.anchor
            && rises != self.targets[usize::from(index)].pose().rises
        {
            return;
        }
        self.holes.add(hole);
        self.new_holes.push(hole);
    }
}
