//! Which effect each happening starts, and on what.

use bevy::prelude::*;
use holdover_shared::map::Substance;
use holdover_shared::sim::PlayerId;
use holdover_shared::sim::skeleton::RIGHT_HAND;

use super::swarm::{Origin, Swarm};
use crate::frame::CurrentFrame;
use crate::palette::{PAPER, chosen, of_player};
use crate::render::Audience;
use crate::scene::avatars::{Avatar, Avatars};
use crate::scene::happenings::{Bullet, Happenings, Struck};
use crate::scene::models::Armoury;
use crate::scene::viewmodel::Held;
use crate::settings::Settings;

/// How far from a surface its dust starts, in metres, so that a square is not cut by it.
const STAND_OFF_M: f32 = 0.05;

pub(super) fn emit(
    (frame, happenings, settings): (Res<CurrentFrame>, Res<Happenings>, Res<Settings>),
    (held, armoury): (Res<Held>, Res<Armoury>),
    (index, avatars, bones): (Res<Avatars>, Query<&Avatar>, Query<&GlobalTransform>),
    mut swarm: ResMut<Swarm>,
) {
    let avatar = |id: PlayerId| avatars.get(*index.get(&id)?).ok();
    let located = |entity| Some((entity, *bones.get(entity).ok()?));
    for bullet @ &Bullet { shooter, fired_from, end, .. } in &happenings.bullets {
        let own = shooter == frame.subject();
        let audience = if own { Audience::Feeds } else { Audience::All };
        let in_hand = avatar(shooter)
            .map(|avatar| (avatar.weapon_place, located(avatar.bones[RIGHT_HAND]), audience, 1.0));
        let at_eye =
            own.then_some((held.place, Some((held.entity, held.place)), Audience::Eye, held.scale));
        for (weapon, carrier, audience, scale) in in_hand.into_iter().chain(at_eye) {
            let Some(slot) = fired_from else { continue };
            let at = weapon * armoury.of(frame.rules.weapon(slot)).muzzle;
            let (direction, clear) = (end - at).normalize_and_length();
            let barrel = Origin {
                carrier,
                audience,
                scale,
                own,
                ..Origin::new(at, weapon.forward().into())
            };
            swarm.emit("muzzle", barrel);
            swarm.emit("tracer", Origin { direction, clear, ..barrel });
        }
        let nearest_bone = |id| {
            let bones = avatar(id)?.bones.into_iter().filter_map(located);
            bones.min_by(|a, b| {
                a.1.translation().distance(end).total_cmp(&b.1.translation().distance(end))
            })
        };
        strike(&mut swarm, bullet, (&frame, &settings), nearest_bone);
    }
    for footfall in happenings.footfalls.iter().filter(|footfall| footfall.lands) {
        swarm.emit("landing", Origin::new(footfall.pose.feet + Vec3::Y * STAND_OFF_M, Vec3::Y));
    }
}

fn strike(
    swarm: &mut Swarm,
    bullet: &Bullet,
    (frame, settings): (&CurrentFrame, &Settings),
    nearest_bone: impl Fn(PlayerId) -> Option<(Entity, GlobalTransform)>,
) {
    let own = bullet.shooter == frame.subject();
    let off =
        |normal: Vec3| Origin { own, ..Origin::new(bullet.end + normal * STAND_OFF_M, normal) };
    let back = off(-bullet.ray.direction);
    match bullet.struck {
        None => {}
        Some(Struck::Steel) => swarm.emit("metal", back),
        Some(Struck::Paper) => swarm.emit("paper", back),
        Some(Struck::Player(id)) => {
            let audience = if id == frame.subject() { Audience::Feeds } else { Audience::All };
            let color = chosen(&settings.hud, of_player(frame, id)).into();
            swarm.emit("body", Origin { carrier: nearest_bone(id), color, audience, ..back });
        }
        Some(Struck::Level { substance, normal, color }) => {
            let (debris, dusty) = match substance {
                Substance::Stone => ("stone", true),
                Substance::Wood => ("wood", true),
                Substance::Earth => ("earth", true),
                Substance::Metal => ("metal", false),
                Substance::Glass => ("glass", false),
            };
            let color = if dusty { color } else { Color::WHITE };
            swarm.emit(debris, Origin { color: color.into(), ..off(normal) });
            if dusty {
                swarm.emit("dust", Origin { color: color.mix(&PAPER, 0.4).into(), ..off(normal) });
            }
        }
    }
}
