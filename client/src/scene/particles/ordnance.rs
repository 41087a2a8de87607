//! The trails of projectiles, and their blasts.

use bevy::prelude::*;
use holdover_shared::sim::ProjectileModel;

use super::swarm::{Origin, Swarm};
use crate::frame::CurrentFrame;
use crate::scene::models::Armoury;
use crate::scene::projectiles::{model_of, place_of};
use crate::scene::viewmodel::Held;

/// Between two puffs of a trail, in seconds.
const PUFF_S: f32 = 0.012;
/// With more projectiles than this the trails thin out, and leave room for other particles.
const FULL_TRAILS: f32 = 8.0;
/// A longer frame leaves a gap in a trail, in seconds.
const LONGEST_FRAME_S: f32 = 0.1;
/// The radius of the blast that the effect is written for, in metres.
const BLAST_M: f32 = 3.6;
/// How far from a wall a blast's fire starts, in metres, so that its squares are not cut by it.
const STAND_OFF_M: f32 = 0.45;

pub(super) fn emit(
    (frame, held, armoury): (Res<CurrentFrame>, Res<Held>, Res<Armoury>),
    time: Res<Time>,
    mut swarm: ResMut<Swarm>,
) {
    for blast in &frame.blasts {
        let radius =
            frame.rules.weapon(blast.weapon).projectile.map_or(0.0, |own| own.blast.radius);
        let (scale, own) = ((radius / BLAST_M).clamp(0.15, 3.0), blast.shooter == frame.subject());
        let at = blast.at - blast.direction * STAND_OFF_M * scale;
        swarm.emit("blast", Origin { scale, own, ..Origin::new(at, -blast.direction) });
    }
    let every = PUFF_S * (frame.projectiles.len() as f32 / FULL_TRAILS).max(1.0);
    for projectile in &frame.projectiles {
        let is_rocket = model_of(&frame, projectile) == ProjectileModel::Rocket;
        let (effect, every) = if is_rocket { ("exhaust", every) } else { ("fuse", 2.0 * every) };
        let (own, back) =
            (projectile.shooter == frame.subject(), -projectile.velocity.normalize_or(Vec3::NEG_Y));
        let since = time.delta_secs().min(LONGEST_FRAME_S).min(projectile.age_s);
        let puffs = (0..).map(|count| projectile.age_s % every + count as f32 * every);
        for seconds_ago in puffs.take_while(|&ago| ago < since) {
            let at = place_of((&frame, &held, &armoury), projectile, seconds_ago);
            swarm.emit(
                effect,
                Origin { own, ..Origin::new(at + back * 0.2 * f32::from(is_rocket), back) },
            );
        }
    }
}
