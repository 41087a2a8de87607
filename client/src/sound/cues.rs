//! Which sounds a frame starts.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::{Duty, Ray, Substance};
use holdover_shared::protocol::{Finish, Noise, Phase, Radio, Source};
use holdover_shared::replica::{Event, Frame};
use holdover_shared::sim::{Buttons, Hit, Victim, Zone};
use holdover_shared::things::{Place, Sounds, Thing};
use holdover_shared::view::View;

use super::bank::Sound;
use crate::frame::CurrentFrame;
use crate::scene::happenings::{Bullet, Footfall, Happenings, Struck};
use crate::scene::marks::Mark;
use crate::scene::viewmodel::RELOAD;

/// Metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// From here on, in metres, a shot has lost its crack.
const FAR_M: f32 = 35.0;
/// How long a spent case takes to reach the ground, in seconds.
const CASE_FALL_S: f32 = 0.65;
/// The most things, or movers, that are heard in one frame.
const MAX_THINGS_HEARD: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub(super) sound: Sound,
    /// Without a place it is the player's own.
    pub(super) at: Option<Vec3>,
    pub(super) gain: f32,
    pub(super) delay_s: f32,
}

impl Cue {
    fn own(sound: Sound) -> Self {
        Self { sound, at: None, gain: 1.0, delay_s: 0.0 }
    }

    fn placed(sound: Sound, at: Vec3) -> Self {
        Self { at: Some(at), ..Self::own(sound) }
    }
}

/// `last` is the frame before.
pub(super) fn of_frame(last: &Frame, frame: &CurrentFrame, happenings: &Happenings) -> Vec<Cue> {
    let bullets = happenings
        .bullets
        .iter()
        .filter_map(|bullet| Some(of_bullet(frame, bullet, bullet.fired_from?)))
        .flatten();
    let footfalls = happenings.footfalls.iter().map(|footfall| of_footfall(frame, footfall));
    let marks = happenings.marks.iter().filter_map(|&mark| of_mark(frame, mark));
    let is_own_finish =
        |event| matches!(event, &Event::Finish(Finish { runner, .. }) if runner == frame.me);
    let events =
        marks.chain(frame.events.iter().any(is_own_finish).then_some(Sound::Finish)).map(Cue::own);
    let is_on = |radio: &Radio| matches!(radio, Radio::Playing { .. });
    let radios = last.radios.iter().zip(&*frame.radios).zip(frame.rules.map.radios());
    let switched = radios.filter(|((was, is), _)| is_on(was) != is_on(is));
    let switched = switched.map(|(_, at)| Cue::placed(Sound::RadioSwitch, at));
    bullets
        .chain(footfalls)
        .chain(events)
        .chain(of_player(last, frame))
        .chain(of_clock(last, frame))
        .chain(switched)
        .chain(of_things(last, frame))
        .chain(of_projectiles(frame))
        .chain(frame.noises.iter().filter_map(|&noise| of_noise(frame, noise)))
        .chain(of_movers(last, frame))
        .collect()
}

fn of_projectiles(frame: &Frame) -> impl Iterator<Item = Cue> {
    let blasts = frame.blasts.iter().map(|blast| of_blast(frame, blast.at));
    let bounced = frame.projectiles.iter().filter(|projectile| projectile.bounced);
    blasts.chain(bounced.map(|projectile| Cue::placed(Sound::Bounce, projectile.position)))
}

fn of_blast(frame: &Frame, at: Vec3) -> Cue {
    let metres = at.distance(frame.camera);
    let sound = if metres > FAR_M { Sound::FarBlast } else { Sound::Blast };
    Cue { delay_s: metres / SPEED_OF_SOUND, ..Cue::placed(sound, at) }
}

/// Another player's.
fn of_shot(frame: &Frame, weapon: u8, at: Vec3) -> Cue {
    let (design, is_far) = (frame.rules.weapon(weapon).voice(), at.distance(frame.camera) > FAR_M);
    Cue::placed(if is_far { Sound::FarShot(design) } else { Sound::Shot(design) }, at)
}

fn of_noise(frame: &Frame, noise: Noise) -> Option<Cue> {
    let at = noise.place();
    let ground = || frame.terrain().surface(Ray { origin: at, direction: Vec3::NEG_Y }, 3.0);
    Some(match noise.source() {
        Source::Step => Cue::placed(
            step_on(ground().map_or(Substance::Stone, |own| own.material.substance)),
            at,
        ),
        Source::Landing => Cue::placed(Sound::Land, at),
        Source::Shot(weapon) => of_shot(frame, weapon, at),
        Source::Blast => of_blast(frame, at),
        _ => return None,
    })
}

fn step_on(ground: Substance) -> Sound {
    Sound::Step(name(if ground == Substance::Glass { Substance::Stone } else { ground }))
}

/// Each is heard as it leaves an end of its way, and as it reaches one.
fn of_movers<'a>(last: &'a Frame, frame: &'a Frame) -> impl Iterator<Item = Cue> {
    let (map, terrains) = (&frame.rules.map, [last.terrain(), frame.terrain()]);
    let cues = map.movers.iter().enumerate().filter_map(move |(index, mover)| {
        let offsets = terrains.each_ref().map(|terrain| terrain.offset(index));
        let sound = match offsets.map(|offset| offset == Vec3::ZERO || offset == mover.travel) {
            [true, false] => Sound::MoverStart,
            [false, true] => Sound::MoverStop,
            _ => return None,
        };
        // From where it is nearest to the ears, so that it does not muffle itself.
        let [min, max] = mover.bounds.map(|corner| corner + offsets[1]);
        Some(Cue::placed(sound, frame.camera.clamp(min, max)))
    });
    cues.take(MAX_THINGS_HEARD)
}

/// A table that arrives whole, as a level begins, is silent.
fn of_things(last: &Frame, frame: &Frame) -> Vec<Cue> {
    if Arc::ptr_eq(&last.things, &frame.things) || last.things.kinds() != frame.things.kinds() {
        return Vec::new();
    }
    let sound = |was: Option<&Thing>, is: &Thing, sounds: Sounds| match (was, is.place) {
        (None, _) => sounds.appears,
        (Some(was), Place::Carried(_)) if was.place != is.place => sounds.taken,
        (Some(was), _) if was.place != is.place => sounds.moves,
        (Some(was), _) => sounds.changes_team.filter(|_| was.team != is.team && is.team.is_some()),
    };
    let changed = frame.things.iter().map(|(id, thing, kind)| {
        (thing, sound(last.things.get(id).map(|(was, _)| was), thing, kind.sounds))
    });
    let gone = last.things.iter().filter(|&(id, ..)| frame.things.get(id).is_none());
    let heard = changed.chain(gone.map(|(_, thing, kind)| (thing, kind.sounds.vanishes)));
    let cues = heard.filter_map(|(thing, sound)| {
        Some(Cue::placed(Sound::Thing(sound?), frame.locate(thing)?.0 + Vec3::Y))
    });
    cues.take(MAX_THINGS_HEARD).collect()
}

fn of_bullet(frame: &CurrentFrame, bullet: &Bullet, weapon: u8) -> impl Iterator<Item = Cue> {
    let spec = frame.rules.weapon(weapon);
    let design = spec.voice();
    let (report, case) = if bullet.shooter == frame.subject() {
        let ground = frame.state.body.feet + frame.rotation() * Vec3::new(1.0, 0.0, -0.9);
        (
            Cue::own(Sound::Shot(design)),
            spec.projectile
                .is_none()
                .then_some(Cue { delay_s: CASE_FALL_S, ..Cue::placed(Sound::Case, ground) }),
        )
    } else {
        (of_shot(frame, weapon, bullet.ray.origin), None)
    };
    let impact = bullet.struck.map(|struck| match struck {
        Struck::Level { substance, .. } => Sound::Impact(name(substance)),
        Struck::Steel => Sound::TargetRing,
        Struck::Paper => Sound::Impact("paper"),
        Struck::Player(_) => Sound::Impact("body"),
    });
    // It takes time to come back, which also keeps it from being drowned by the shot.
    let delay_s = bullet.end.distance(frame.camera) / SPEED_OF_SOUND;
    let impact = impact.map(|sound| Cue { delay_s, ..Cue::placed(sound, bullet.end) });
    [Some(report), case, impact].into_iter().flatten()
}

fn of_footfall(
    frame: &CurrentFrame,
    &Footfall { player, pose, substance, lands }: &Footfall,
) -> Cue {
    let (sound, gain) = if lands { (Sound::Land, 1.0) } else { (step_on(substance), pose.pace) };
    match player == frame.subject() {
        true => Cue { gain: 0.3 * gain, ..Cue::own(sound) },
        false => Cue { gain, ..Cue::placed(sound, pose.feet + Vec3::Y * 0.3) },
    }
}

/// Only what the server has confirmed is heard.
fn of_mark(frame: &CurrentFrame, mark: Mark) -> Option<Sound> {
    let duty = |index| frame.rules.map.targets.get(usize::from(index)).map(|target| target.duty);
    match mark {
        Mark::Confirmed(Hit { victim, zone }) => match (victim, zone) {
            (Victim::Target(index), _) if duty(index) == Some(Duty::NoShoot) => {
                frame.run().map(|_| Sound::Foul)
            }
            (_, Zone::Head | Zone::Bullseye) => Some(Sound::HeadHit),
            (Victim::Player(_), _) => Some(Sound::Hit),
            (Victim::Target(_), _) => None,
        },
        Mark::Blasted => Some(Sound::Hit),
        Mark::Kill(_) => Some(Sound::Kill),
        Mark::Predicted | Mark::Withdrawn => None,
    }
}

fn of_player(last: &Frame, frame: &CurrentFrame) -> impl Iterator<Item = Cue> {
    let (was, is) = (last.state.weapon, frame.state.weapon);
    let [from, to] = [was, is].map(|weapon| weapon.reloading(frame.weapon()).unwrap_or(0.0));
    let passes = |moment: f32| from < moment && moment <= to;
    let changes = [
        (
            Sound::DryFire,
            frame.intent.pressed.has(Buttons::FIRE) && was.rounds == 0 && frame.state.alive,
        ),
        (Sound::Selector, was.mode != is.mode && was.slot == is.slot),
        (Sound::Draw, was.slot != is.slot),
        (Sound::MagazineOut, passes(RELOAD.unlatched)),
        (Sound::MagazineIn, passes(RELOAD.returned)),
        (Sound::Bolt, passes(RELOAD.cocked)),
        (Sound::Hurt, frame.health < last.health),
    ];
    let same_life = (last.subject(), last.state.life) == (frame.subject(), frame.state.life);
    changes.into_iter().filter(move |&(_, due)| due && same_life).map(|(sound, _)| Cue::own(sound))
}

/// A countdown's last three seconds, its end, and the end of a match.
fn of_clock(last: &View, frame: &CurrentFrame) -> Option<Cue> {
    let [was, is] =
        [last, frame].map(|view| u32::from(view.state.waiting).div_ceil(view.rules.rate.hz()));
    let sound = match (was, is) {
        (1, 0) if last.state.life == frame.state.life => Sound::Go,
        (_, 1..=3) if was != is => Sound::Beep,
        _ if [last, frame].map(|view| view.status.phase) == [Phase::Playing, Phase::Results] => {
            Sound::Finish
        }
        _ => return None,
    };
    Some(Cue::own(sound))
}

fn name(substance: Substance) -> &'static str {
    match substance {
        Substance::Stone => "stone",
        Substance::Wood => "wood",
        Substance::Metal => "metal",
        Substance::Earth => "earth",
        Substance::Glass => "glass",
    }
}
