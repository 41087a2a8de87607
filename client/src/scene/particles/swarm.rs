//! The particles that are alive, and how they move. There are never more than [`MAX_PARTICLES`].

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::recipe::{Emitter, Recipes};
use crate::render::{Audience, Form, MAX_SPRITES, Sprite};

/// A shot makes about twenty, which live for half a second.
pub(super) const MAX_PARTICLES: usize = MAX_SPRITES;
/// The share of its life for which a particle does not fade.
const PRIME: f32 = 0.45;

/// Where an effect starts.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) at: Vec3,
    pub(super) direction: Vec3,
    /// How far that direction is open, in metres.
    pub(super) clear: f32,
    /// The model or bone that it is on, and where that is now.
    pub(super) carrier: Option<(Entity, GlobalTransform)>,
    pub(super) color: LinearRgba,
    /// Of its particles' width.
    pub(super) scale: f32,
    pub(super) audience: Audience,
    /// The player caused it.
    pub(super) own: bool,
}

impl Origin {
    pub(super) fn new(at: Vec3, direction: Vec3) -> Self {
        let (clear, color) = (f32::INFINITY, LinearRgba::WHITE);
        let (scale, audience) = (1.0, Audience::All);
        Self { at, direction, clear, carrier: None, color, scale, audience, own: false }
    }
}

struct Particle {
    emitter: &'static Emitter,
    /// Its place, heading and colour, all in the world.
    now: Origin,
    speed: f32,
    age: f32,
    life: f32,
    size: f32,
    roll: f32,
}

#[derive(Resource)]
pub(super) struct Swarm {
    recipes: &'static Recipes,
    particles: Vec<Particle>,
    dice: Pcg32,
}

impl Swarm {
    pub(super) fn new(recipes: &'static Recipes) -> Self {
        Self {
            recipes,
            particles: Vec::with_capacity(MAX_PARTICLES),
            dice: Pcg32::seed_from_u64(0),
        }
    }

    /// What does not fit is left out.
    pub(super) fn emit(&mut self, effect: &str, origin: Origin) {
        let Self { recipes, particles, dice } = self;
        for emitter in recipes.get(effect) {
            let count = emitter.count.roll(dice).round() as usize;
            for _ in 0..count.min(MAX_PARTICLES - particles.len()) {
                let tilt = Quat::from_rotation_x(
                    emitter.spread.to_radians() * dice.random::<f32>().sqrt(),
                );
                let turn = Quat::from_rotation_z(dice.random_range(0.0..TAU));
                let now = Origin {
                    direction: Quat::from_rotation_arc(Vec3::Z, origin.direction)
                        * turn
                        * tilt
                        * Vec3::Z,
                    carrier: origin.carrier.filter(|_| emitter.attached),
                    color: emitter.color.map_or(origin.color, LinearRgba::from),
                    ..origin
                };
                let [speed, mut life, size] =
                    [emitter.speed, emitter.life, emitter.size].map(|v| v.roll(dice));
                if emitter.stops {
                    life = life.min((origin.clear - emitter.streak.unwrap_or(0.0)) / speed);
                }
                let roll = dice.random_range(0.0..TAU);
                particles.extend((life > 0.0).then_some(Particle {
                    emitter,
                    now,
                    speed,
                    age: 0.0,
                    life,
                    size,
                    roll,
                }));
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.particles.clear();
    }

    /// `locate` tells where a carrier is now, unless it has gone.
    pub(super) fn advance(&mut self, dt: f32, locate: impl Fn(Entity) -> Option<GlobalTransform>) {
        let mut offspring = Vec::new();
        self.particles.retain_mut(|particle| {
            let (emitter, was) = (particle.emitter, particle.age);
            particle.fly(dt.min(particle.life - was), &locate);
            particle.age += dt;
            let beat = |every: f32| (was / every).floor() != (particle.age / every).floor();
            let trail = emitter.trail.as_ref().filter(|trail| beat(trail.every));
            let burst = emitter.burst.as_ref().filter(|_| particle.age >= particle.life);
            let effects = trail.map(|trail| &trail.effect).into_iter().chain(burst);
            offspring.extend(effects.map(|effect| (effect, particle.now)));
            particle.age < particle.life
        });
        offspring.into_iter().for_each(|(effect, origin)| self.emit(effect, origin));
    }

    /// The farthest first.
    pub(super) fn sort_from(&mut self, eye: Vec3) {
        let distance = |particle: &Particle| particle.now.at.distance_squared(eye);
        self.particles.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    }

    pub(super) fn sprites(&self) -> impl ExactSizeIterator<Item = Sprite> {
        self.particles.iter().map(|&Particle { emitter, now, age, life, size, roll, .. }| {
            let share = age / life;
            let growth = 1.0.lerp(emitter.growth, EaseFunction::QuadraticOut.sample_clamped(share));
            let fade = if emitter.stops { 1.0 } else { ((1.0 - share) / (1.0 - PRIME)).min(1.0) };
            Sprite {
                at: now.at,
                width: size * growth * now.scale,
                form: emitter
                    .streak
                    .map_or(Form::Square(roll), |length| Form::Streak(now.direction * length)),
                picture: emitter.picture,
                color: now.color.with_alpha(emitter.opacity * fade),
                glow: emitter.glow,
                audience: now.audience,
                own: now.own,
            }
        })
    }
}

impl Particle {
    fn fly(&mut self, dt: f32, locate: impl Fn(Entity) -> Option<GlobalTransform>) {
        let now = &mut self.now;
        if let Some((entity, was)) = now.carrier {
            now.carrier = locate(entity).map(|is| (entity, is));
            let moved = now.carrier.map_or(was, |(_, is)| is).affine() * was.affine().inverse();
            now.at = moved.transform_point3(now.at);
            now.direction = moved.transform_vector3(now.direction).normalize();
        }
        let slowed = now.direction * self.speed * (-self.emitter.drag * dt).exp();
        let velocity = slowed - Vec3::Y * self.emitter.gravity * dt;
        (now.direction, self.speed) = (velocity.normalize_or(now.direction), velocity.length());
        now.at += velocity * dt;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn swarm(recipes: &str) -> Swarm {
        Swarm::new(Box::leak(Box::new(Recipes::parse(recipes).unwrap())))
    }

    fn places(swarm: &Swarm) -> Vec<Vec3> {
        swarm.sprites().map(|sprite| sprite.at).collect()
    }

    #[test]
    fn speeds_and_lives_fill_their_stated_ranges_inside_the_cone() {
        let mut swarm =
            swarm("a = [{ count = [500, 0], speed = [4, 1], life = [2, 0.5], spread = 30 }]");
        swarm.emit("a", Origin::new(Vec3::ZERO, Vec3::X));
        swarm.advance(1.0, |_| None);
        let most =
            |measure: fn(&Vec3) -> f32| places(&swarm).iter().map(measure).fold(f32::MIN, f32::max);
        assert!(
            (4.9..=5.0).contains(&most(|at| at.length()))
                && (-3.1..=-3.0).contains(&most(|at| -at.length()))
        );
        assert!((29.0..30.01).contains(&most(|at| at.angle_between(Vec3::X).to_degrees())));
        let left = [0.49, 0.51, 0.51].map(|dt| {
            swarm.advance(dt, |_| None);
            swarm.sprites().len()
        });
        assert!(left[0] == 500 && (200..300).contains(&left[1]) && left[2] == 0, "{left:?}");
    }

    #[test]
    fn a_particle_leaves_a_trail_and_bursts_where_it_ends() {
        let mut swarm = swarm(
            "rocket = [{ speed = [1, 0], life = [0.875, 0], burst = 'stars', trail = { effect = 'smoke', every = 0.25 } }]
             smoke = [{ life = [9, 0] }]
             stars = [{ count = [2, 0] }]",
        );
        swarm.emit("rocket", Origin::new(Vec3::ZERO, Vec3::Z));
        (0..7).for_each(|_| swarm.advance(0.125, |_| None));
        let millimetres = places(&swarm).into_iter().map(|at| (at.z * 1000.0).round());
        assert_eq!(Vec::from_iter(millimetres), [250.0, 500.0, 750.0, 875.0, 875.0]);
    }

    #[test]
    fn only_attached_particles_go_with_their_bone() {
        let mut swarm = swarm("a = [{ attached = true }, {}]");
        let carrier = Some((Entity::PLACEHOLDER, GlobalTransform::IDENTITY));
        swarm.emit("a", Origin { carrier, ..Origin::new(Vec3::X, Vec3::Y) });
        let turned =
            Transform::from_xyz(0.0, 5.0, 0.0).with_rotation(Quat::from_rotation_y(TAU / 2.0));
        swarm.advance(0.1, |_| Some(turned.into()));
        assert!(places(&swarm)[0].distance(Vec3::new(-1.0, 5.0, 0.0)) < 1e-5);
        assert_eq!(places(&swarm)[1], Vec3::X);
    }

    #[test]
    fn an_effect_that_feeds_itself_fills_the_pool_and_no_more() {
        let mut swarm = swarm("a = [{ count = [9, 0], life = [0.1, 0], burst = 'a' }]");
        swarm.emit("a", Origin::new(Vec3::ZERO, Vec3::Y));
        (0..20).for_each(|_| swarm.advance(0.1, |_| None));
        assert_eq!(
            (swarm.sprites().len(), swarm.particles.capacity()),
            (MAX_PARTICLES, MAX_PARTICLES)
        );
    }

    #[test]
    fn a_burst_into_an_unknown_effect_is_refused_by_name() {
        let error = Recipes::parse("a = [{ burst = 'b' }]").err().unwrap();
        assert_eq!(error.to_string(), "there is no effect named \"b\"");
    }
}
