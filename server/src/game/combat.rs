//! Runs a player's step, and judges the shot in it against the world that the shooter saw.
//!
//! A tick's shots are all traced before any lands, so two players can kill each other.

use glam::Vec3;
use holdover_shared::map::Ray;
use holdover_shared::protocol::{Discharge, Figure, Phase, Verdict, Void};
use holdover_shared::sim::{
    Anchor, Command, Hit, Hole, PlayerId, Sight, Stamp, Surroundings, Victim,
};
use holdover_shared::time::{PredictedTime, Tick};
use holdover_shared::view::{Impact, Scene};
use rand::seq::SliceRandom;

use super::{Damage, Game, History, Mode, Player};

/// A command, with the earliest instants that its sight may name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundedCommand {
    pub(crate) command: Command,
    pub(crate) earliest_own: PredictedTime,
    /// In ticks.
    pub(crate) earliest_view: f64,
    /// The aim in its sight was out of bounds, and has been moved.
    pub(crate) aim_clamped: bool,
}

impl BoundedCommand {
    /// The command `number` with its sight held to what is allowed, and whether that changed it.
    fn held(mut self, history: &History, now: Tick, number: Tick) -> (Command, bool) {
        let Some(Sight { stamp, .. }) = &mut self.command.sight else {
            return (self.command, false);
        };
        let own = stamp.own.max(self.earliest_own).min(PredictedTime::at(number - 1));
        let (view, refused) = history.allow(now, stamp.view, self.earliest_view);
        let clamped = refused || own != stamp.own || self.aim_clamped;
        *stamp = Stamp { own, view };
        (self.command, clamped)
    }
}

/// A shot that has had its effect. A projectile has had it once it has gone off.
#[non_exhaustive]
pub struct Fired {
    pub shooter: PlayerId,
    /// The number of the command that fired it.
    pub shot: Tick,
    /// Its slot.
    pub weapon: u8,
    /// What was on the shooter's screen.
    pub stamp: Stamp,
    /// One for each victim that it did something to, with the best zone.
    pub hits: Vec<Hit>,
    /// One, or each pellet, or the last leg of a projectile.
    pub bullets: Vec<Bullet>,
}

/// The path of one bullet, in the world as its shooter saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bullet {
    pub from: Vec3,
    /// On what it met, or else at the weapon's range.
    pub end: Vec3,
    pub hit: Option<Hit>,
}

pub(crate) struct Ruling {
    pub(crate) shooter: PlayerId,
    pub(crate) verdict: Verdict,
    /// If a round left.
    pub(super) discharge: Option<Discharge>,
    /// If that was bullets.
    volley: Option<Volley>,
}

/// The bullets of one round, and what they were tested against.
struct Volley {
    weapon: u8,
    stamp: Stamp,
    bullets: Vec<(Ray, Impact)>,
    scene: Scene,
}

impl Ruling {
    /// The player whom the bullet hit, or else passed closest to.
    pub(crate) fn nearest_figure(&self) -> Option<&Figure> {
        let Volley { bullets, scene, .. } = self.volley.as_ref()?;
        let (ray, shooter) = (bullets[0].0, self.shooter);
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
    /// Every command with a sight gets a ruling at the end of the tick, whether or not a round left.
    pub(crate) fn step(&mut self, id: PlayerId, number: Tick, bounded: Option<BoundedCommand>) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let (rules, history, now) = (&*self.rules, &self.history, self.tick);
        let held = bounded.map(|bounded| bounded.held(history, now, number));
        let meets =
            |tick, ray, reach| history.scene_near(now, tick).obstacle(&rules.map, id, ray, reach);
        let Player { state, wake, trail, .. } = player;
        let among = Surroundings::new(rules, &mut self.runs).peopled(&meets);
        let stepped =
            wake.step(among, number, held.as_ref().map(|(command, _)| command), state, trail);
        trail.record_on(&rules.map, number, state);
        player.last_step = number;
        player.steps += 1;
        self.detonations.extend(stepped.detonations);

        let Some((Command { sight: Some(sight @ Sight { aim, stamp }), life, .. }, clamped)) = held
        else {
            return;
        };
        let mut verdict =
            Verdict { shot: number, hits: Vec::new(), rewind_ms: 0, clamped: false, void: None };
        let Some(round) = stepped.round else {
            let up = player.state.alive && player.state.life == life;
            verdict.void = Some(if up { Void::NotFired } else { Void::ShooterDown });
            return self.shots.push(Ruling { shooter: id, verdict, discharge: None, volley: None });
        };

        player.shielded_until = Tick::default();
        verdict.rewind_ms = rules.rate.millis(now.0 as f64 - stamp.view.ticks()).round() as u16;
        verdict.clamped = clamped;
        let (weapon, spec) = (player.state.weapon.slot, rules.weapon(player.state.weapon.slot));
        let eye = player.trail.at(stamp.own);
        let hidden = [stamp.view.from, stamp.view.to].map(|tick| history.hidden_from(id, tick));
        let discharge =
            Discharge::new(&player.wake, sight, eye, weapon, round, verdict.clone()).hiding(hidden);
        let scene =
            spec.projectile.is_none().then(|| history.scene(Some(id), stamp.view)).flatten();
        let volley = scene.map(|scene| {
            let scene = scene.for_owner(rules, &player.wake, stamp);
            let rays = eye.bullets(aim, round);
            let bullets =
                Vec::from_iter(rays.map(|ray| (ray, scene.trace(rules, id, ray, spec.range))));
            verdict.hits = bullets.iter().filter_map(|(_, impact)| impact.hit).collect();
            Volley { weapon, stamp, bullets, scene }
        });
        self.shots.push(Ruling { shooter: id, verdict, discharge: Some(discharge), volley });
    }

    /// Earlier commands land first. Among those of one number, chance decides who gets a kill.
    pub(super) fn land_shots(&mut self, mode: &mut dyn Mode) -> Vec<Ruling> {
        let mut rulings = std::mem::take(&mut self.shots);
        rulings.shuffle(&mut self.dice);
        rulings.sort_by_key(|ruling| ruling.verdict.shot);
        for Ruling { shooter, verdict, volley, .. } in &mut rulings {
            let Some(volley) = volley else { continue };
            verdict.void = match self.status.phase {
                Phase::Results => Some(Void::MatchOver),
                _ => self.land(mode, *shooter, verdict.shot, volley),
            };
            let holes =
                volley.bullets.iter().filter_map(|(_, end)| end.hole(*shooter, verdict.shot));
            holes.for_each(|hole| self.add_hole(hole));
        }
        rulings
    }

    /// Applies a shot's bullets, victim by victim. It is void if one of those was already down.
    fn land(
        &mut self,
        mode: &mut dyn Mode,
        shooter: PlayerId,
        shot: Tick,
        Volley { weapon, stamp, bullets, scene }: &Volley,
    ) -> Option<Void> {
        let (weapon, eye, mut void) = (*weapon, bullets[0].0.origin, None);
        let mut blows = Vec::<(Hit, u8)>::new();
        for (hit, metres) in bullets.iter().filter_map(|(_, end)| Some((end.hit?, end.distance))) {
            let harm = self.rules.weapon(weapon).damage.to(hit.zone, metres);
            match blows.iter_mut().find(|(known, _)| known.victim == hit.victim) {
                Some((known, sum)) => {
                    (known.zone, *sum) = (known.zone.min(hit.zone), sum.saturating_add(harm))
                }
                None => blows.push((hit, harm)),
            }
        }
        let path = |&(ray, Impact { distance, hit, .. }): &(Ray, Impact)| Bullet {
            from: ray.origin,
            end: ray.at(distance),
            hit,
        };
        let bullets = bullets.iter().map(path).collect();
        let mut fired = Fired { shooter, shot, weapon, stamp: *stamp, hits: Vec::new(), bullets };
        for (hit, amount) in blows {
            if self.is_as_seen(hit.victim, scene) {
                self.strike(mode, &mut fired, scene, (hit, amount), eye);
            } else {
                void = Some(Void::VictimDown);
            }
        }
        self.conclude(mode, &fired);
        void
    }

    /// Deals an amount of harm for a hit, from a point. Unless a shield or the
    /// mode forbids that, it adds the hit to `fired` and returns true.
    pub(super) fn strike(
        &mut self,
        mode: &mut dyn Mode,
        fired: &mut Fired,
        seen: &Scene,
        (hit, amount): (Hit, u8),
        from: Vec3,
    ) -> bool {
        match hit.victim {
            Victim::Target(index) => {
                self.targets[usize::from(index)]
                    .strike(&self.rules.map.targets[usize::from(index)]);
            }
            Victim::Player(victim) => {
                let shielded = seen.figure(victim).is_some_and(|figure| figure.shielded);
                if shielded || !mode.may_hurt(self, fired.shooter, victim) {
                    return false;
                }
                let (attacker, weapon, zone) = (Some(fired.shooter), fired.weapon, hit.zone);
                let (shot, from) = (Some(fired.shot), Some(from));
                self.deal(mode, Damage { victim, amount, attacker, weapon, zone, shot, from });
            }
        }
        fired.hits.push(hit);
        true
    }

    pub(super) fn deal(&mut self, mode: &mut dyn Mode, mut damage: Damage) {
        mode.adjust_damage(self, &mut damage);
        self.wound(damage);
        self.tell_mode(mode);
    }

    /// Counts a shot that has had its effect, and tells the mode.
    pub(super) fn conclude(&mut self, mode: &mut dyn Mode, fired: &Fired) {
        if let Some(Player { shots, .. }) = self.players.get_mut(&fired.shooter) {
            *shots = (shots.0 + 1, shots.1 + u32::from(!fired.hits.is_empty()));
        }
        mode.fired(self, fired);
        self.tell_mode(mode);
    }

    /// Whether the life that was `seen` goes on.
    pub(super) fn is_as_seen(&self, victim: Victim, seen: &Scene) -> bool {
        match victim {
            Victim::Target(index) => {
                self.targets[usize::from(index)].is_up(seen.targets[usize::from(index)].rises)
            }
            Victim::Player(id) => self.players.get(&id).zip(seen.figure(id)).is_some_and(
                |(Player { state, .. }, figure)| state.alive && state.life == figure.life,
            ),
        }
    }

    fn add_hole(&mut self, hole: Hole) {
        if let Anchor::Target { index, rises } = hole.anchor
            && self.targets.get(usize::from(index)).is_some_and(|own| own.pose().rises != rises)
        {
            return;
        }
        self.holes.add(hole);
        self.news.holes.push(hole);
    }
}
