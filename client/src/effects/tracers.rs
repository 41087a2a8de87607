//! The streak of a bullet, and the dust where it lands.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Ray;
use holdover_shared::sim::Victim;
use holdover_shared::view::Impact;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::Lifetime;
use crate::avatars::Fired;
use crate::palette::{BLUE, SAND};
use crate::render::{Kit, Materials};
use crate::state::{Frame, Seen};
use crate::viewmodel::Held;
use crate::weapon::MUZZLE;

/// Slow enough to be seen, in metres a second.
const TRACER_SPEED: f32 = 260.0;
const TRACER_LENGTH_M: f32 = 2.5;
const CHIPS: usize = 6;
const CHIP_LIFETIME_S: f32 = 0.3;
/// The most streaks and chips at once. In a crowd, further shots go without.
const MAX_PIECES: usize = 512;

/// Flies by itself. A chip also falls and shrinks.
#[derive(Component)]
struct Flying {
    velocity: Vec3,
    chip: bool,
}

#[derive(Resource)]
struct Models {
    streak: Handle<Mesh>,
    dust: Handle<Mesh>,
    cloth: Handle<Mesh>,
}

pub(super) fn plugin(app: &mut App) {
    let chip =
        |color| Kit::default().shape(Sphere::new(0.022).mesh().uv(5, 3), default(), color).build();
    let streak =
        Kit::default().tube(Vec3::ZERO, Vec3::NEG_Z * TRACER_LENGTH_M, 0.004, Color::WHITE).build();
    let [streak, dust, cloth] =
        [streak, chip(SAND), chip(BLUE)].map(|mesh| app.world_mut().add_asset(mesh));
    app.insert_resource(Models { streak, dust, cloth })
        .add_systems(Update, (fly, launch).chain().in_set(Frame::Draw));
}

fn launch(
    mut commands: Commands,
    (seen, held): (Res<Seen>, Res<Held>),
    (models, materials): (Res<Models>, Res<Materials>),
    mut fired: MessageReader<Fired>,
    flying: Query<(), With<Flying>>,
) {
    let own = seen.shots().map(|shot| (held.0 * MUZZLE, shot.ray, shot.impact));
    let others = fired.read().map(|&Fired { shooter, ray }| {
        (ray.origin, ray, seen.scene.trace(&seen.rules, shooter, ray))
    });
    let room = MAX_PIECES.saturating_sub(flying.count()) / (CHIPS + 1);
    let shots: Vec<(Vec3, Ray, Impact)> = own.chain(others).collect();
    for (muzzle, ray, impact) in shots.into_iter().take(room) {
        let end = ray.at(impact.distance);
        let flight_s = (muzzle.distance(end) - TRACER_LENGTH_M) / TRACER_SPEED;
        if flight_s > 0.0 {
            let place = Transform::from_translation(muzzle).looking_at(end, Vec3::Y);
            commands.spawn((
                (
                    Mesh3d(models.streak.clone()),
                    MeshMaterial3d(materials.glow.clone()),
                    NotShadowCaster,
                ),
                (
                    place,
                    Flying { velocity: place.forward() * TRACER_SPEED, chip: false },
                    Lifetime(flight_s),
                ),
            ));
        }
        let on_player = impact.hit.is_some_and(|hit| matches!(hit.victim, Victim::Player(_)));
        let mut dice = Pcg32::seed_from_u64(impact.distance.to_bits().into());
        for _ in (0..CHIPS).filter(|_| impact.distance < seen.rules.weapon.range) {
            let velocity =
                (Vec3::from_array(dice.random()) - 0.5) * 2.6 + Vec3::Y * 1.2 - ray.direction * 1.4;
            let mesh = if on_player { &models.cloth } else { &models.dust };
            commands.spawn((
                (Mesh3d(mesh.clone()), MeshMaterial3d(materials.paint.clone()), NotShadowCaster),
                (
                    Transform::from_translation(end),
                    Flying { velocity, chip: true },
                    Lifetime(CHIP_LIFETIME_S),
                ),
            ));
        }
    }
}

fn fly(time: Res<Time>, mut pieces: Query<(&mut Flying, &mut Transform, &Lifetime)>) {
    for (mut flying, mut transform, lifetime) in &mut pieces {
        transform.translation += flying.velocity * time.delta_secs();
        if flying.chip {
            flying.velocity.y -= 9.8 * time.delta_secs();
            transform.scale = Vec3::splat(lifetime.0 / CHIP_LIFETIME_S);
        }
    }
}
