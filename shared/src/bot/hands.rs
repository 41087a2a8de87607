//! How a bot aims and fires. Skill is here alone: how soon it reacts, how fast it turns, and how far
//! its aim strays and trails.

use glam::{Vec2, Vec3};
use rand::Rng;

use super::senses::chest;
use super::{Skill, launchers};
use crate::protocol::Figure;
use crate::replica::Intent;
use crate::sim::{Buttons, FireMode, PlayerId, WeaponSpec};
use crate::view::View;

/// How long its aim strays to one side, in seconds.
const STRAY_S: f32 = 0.3;
/// How long it watches someone move before it trusts their course, in seconds.
const COURSE_S: f32 = 0.15;
/// The fastest that it pulls a trigger, in seconds.
const PULL_S: f32 = 0.2;
/// Farther than this it raises the sights, in metres.
const SIGHTS_M: f32 = 11.0;

struct Knack {
    reaction_s: f32,
    /// The share of the way to its mark that it turns in a second.
    agility: f32,
    /// The most that its aim is off, in radians.
    stray: f32,
    /// How far it trails a moving mark, in seconds.
    lag_s: f32,
}

pub(super) struct Hands {
    knack: Knack,
    /// Whom it has had in sight, for how many seconds, and where it takes them to be.
    tracking: Option<(PlayerId, f32, Vec3)>,
    /// Where that one's chest was in the last tick, and how it takes them to be moving.
    course: (Vec3, Vec3),
    /// With the seconds until the next.
    stray: (Vec2, f32),
    since_pull: f32,
}

impl Hands {
    pub(super) fn new(skill: Skill) -> Self {
        let knack = match skill {
            Skill::Easy => Knack { reaction_s: 0.75, agility: 7.0, stray: 0.07, lag_s: 0.08 },
            Skill::Normal => Knack { reaction_s: 0.42, agility: 13.0, stray: 0.036, lag_s: 0.035 },
            Skill::Hard => Knack { reaction_s: 0.22, agility: 26.0, stray: 0.014, lag_s: 0.01 },
        };
        Self {
            knack,
            tracking: None,
            course: Default::default(),
            stray: (Vec2::ZERO, 0.0),
            since_pull: 0.0,
        }
    }

    /// From how far it would use a weapon, in metres.
    pub(super) fn liked_distance(weapon: &WeaponSpec) -> f32 {
        let at_its_best = weapon.damage.falloff.map_or(weapon.range, |falloff| falloff.from);
        weapon
            .projectile
            .as_ref()
            .map_or(0.6 * at_its_best, |own| 0.4 * launchers::reach(own))
            .clamp(3.0, 22.0)
    }

    /// Without a quarry it looks towards the feet `ahead`.
    pub(super) fn act(
        &mut self,
        view: &View,
        quarry: Option<&Figure>,
        ahead: Option<Vec3>,
        dice: &mut impl Rng,
        intent: &mut Intent,
    ) {
        let (dt, weapon, spec) = (view.rules.rate.step_s(), &view.state.weapon, view.weapon());
        self.since_pull += dt;
        let last = self.tracking.take();
        let Some(quarry) = quarry else {
            let turn = ahead.map(|feet| view.turn_towards(feet + Vec3::Y * 1.5));
            intent.turn = turn.unwrap_or_default() * (self.knack.agility.min(8.0) * dt).min(1.0);
            intent.pressed = Buttons::RELOAD.when(weapon.rounds <= spec.magazine / 2);
            return;
        };

        let last = last.filter(|&(id, ..)| id == quarry.id);
        let (_, watched, believed) = last.unwrap_or((quarry.id, 0.0, chest(quarry)));
        let believed = believed.lerp(chest(quarry), (dt / self.knack.lag_s).min(1.0));
        self.tracking = Some((quarry.id, watched + dt, believed));
        self.stray.1 -= dt;
        if self.stray.1 <= 0.0 {
            let mut side = || dice.random_range(-1.0..1.0) * self.knack.stray;
            self.stray = (Vec2::new(side(), 0.6 * side()), STRAY_S);
        }
        let (was, velocity) =
            if last.is_some() { self.course } else { (chest(quarry), Vec3::ZERO) };
        let latest = ((chest(quarry) - was) / dt)
            .with_y(0.0)
            .clamp_length_max(view.rules.map.movement.speed);
        self.course = (chest(quarry), velocity.lerp(latest, (dt / COURSE_S).min(1.0)));
        let launcher = spec.projectile.as_ref();
        let mark = launcher
            .map_or(believed, |own| launchers::mark(view, own, quarry, [believed, self.course.1]));
        let off = view.turn_towards(mark) + self.stray.0;
        if watched > self.knack.reaction_s / 2.0 {
            intent.turn = off * (self.knack.agility * dt).min(1.0);
        }

        let distance = believed.distance(view.eye.position);
        let worthwhile = distance
            < spec.damage.falloff.map_or(spec.range, |f| f.to.min(spec.range))
            && launcher.is_none_or(|own| distance < launchers::reach(own));
        let on_mark = off.length() < 0.05 + 0.3 / distance;
        let fires = watched > self.knack.reaction_s && on_mark && worthwhile;
        let fires = fires && launcher.is_none_or(|own| launchers::is_safe(view, own));
        let pulls = fires && self.since_pull > PULL_S;
        if pulls {
            self.since_pull = 0.0;
        }
        let sights = Buttons::SIGHTS.when(worthwhile && distance > SIGHTS_M);
        intent.held = Buttons::FIRE.when(fires && weapon.mode == FireMode::Auto) | sights;
        intent.pressed = Buttons::FIRE.when(pulls) | Buttons::RELOAD.when(weapon.rounds == 0);
    }
}
