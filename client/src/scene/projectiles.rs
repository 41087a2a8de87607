//! Draws the rockets and grenades that are in flight.

use bevy::prelude::*;
use holdover_shared::replica::Projectile;
use holdover_shared::sim::ProjectileModel;

use super::models::Armoury;
use super::viewmodel::Held;
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{chosen, of_player};
use crate::render::{Materials, Uniform, shown};
use crate::settings::Settings;

/// One of the player's own is drawn from the muzzle, and takes this many seconds to join its true path.
const CONVERGE_S: f32 = 0.3;
/// How fast a grenade tumbles, in radians a second.
const TUMBLE: f32 = 11.0;

/// There are as many as there have ever been projectiles at once.
#[derive(Component)]
struct Shell;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FrameStep::Draw));
}

pub(super) fn model_of(frame: &CurrentFrame, projectile: &Projectile) -> ProjectileModel {
    frame.rules.weapon(projectile.weapon).projectile.map(|spec| spec.model).unwrap_or_default()
}

/// Where a projectile is drawn, or was so many seconds ago.
pub(super) fn place_of(
    (frame, held, armoury): (&CurrentFrame, &Held, &Armoury),
    projectile: &Projectile,
    seconds_ago: f32,
) -> Vec3 {
    let muzzle = held.place * armoury.of(frame.rules.weapon(projectile.weapon)).muzzle;
    let left = (1.0 - (projectile.age_s - seconds_ago) / CONVERGE_S).clamp(0.0, 1.0);
    let aside =
        (muzzle - frame.camera) * left * left * f32::from(projectile.shooter == frame.subject());
    projectile.position - projectile.velocity * seconds_ago + aside
}

fn draw(
    mut commands: Commands,
    (frame, held, armoury): (Res<CurrentFrame>, Res<Held>, Res<Armoury>),
    (materials, settings): (Res<Materials>, Res<Settings>),
    mut shells: Query<(Entity, &mut Visibility), With<Shell>>,
) {
    let mut shells = shells.iter_mut();
    for projectile in &frame.projectiles {
        let model = model_of(&frame, projectile);
        let tumbles = model == ProjectileModel::Grenade && projectile.velocity != Vec3::ZERO;
        let mut place =
            Transform::from_translation(place_of((&frame, &held, &armoury), projectile, 0.0))
                .looking_to(projectile.velocity, Vec3::Y);
        place.rotate_local_x(-TUMBLE * projectile.age_s * f32::from(tumbles));
        let color = chosen(&settings.hud, of_player(&frame, projectile.shooter));
        let looks = (place, Mesh3d(armoury.projectile(model).clone()), Uniform::plain(color).tag());
        match shells.next() {
            Some((shell, mut visibility)) => {
                visibility.set_if_neq(shown(true));
                commands.entity(shell).insert(looks);
            }
            None => _ = commands.spawn((Shell, looks, MeshMaterial3d(materials.livery.clone()))),
        }
    }
    shells.for_each(|(_, mut visibility)| _ = visibility.set_if_neq(shown(false)));
}
