//! Sound. `cues` says what a frame starts, `bank` holds the samples, `mixer` places and mixes them,
//! and `output` alone knows of a device.

mod mixer;

mod bank;

mod cues;

mod follower;

mod output;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use holdover_shared::replica::Frame;

use self::bank::{Bank, Sound};
use self::cues::Cue;
use self::mixer::{Mixer, Voice};
use crate::frame::{Connection, CurrentFrame, FrameStep, Wait};
use crate::scene::happenings::Happenings;
use crate::settings::Settings;

/// The loop that is no radio's.
const WIND: usize = usize::MAX;
/// A sound on a surface, or in a radio, is taken to start this far towards the ears, in metres.
const OFF_THE_WALL_M: f32 = 0.3;
/// How far round a corner sound goes, in metres.
const DETOUR_M: f32 = 1.0;

/// The mixer, shared with the device's thread. Each holds it for some microseconds.
#[derive(Clone, Default, Resource)]
struct Speakers(Arc<Mutex<Mixer>>);

impl Speakers {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((mixing, output::plugin));
}

fn mixing(app: &mut App) {
    app.init_resource::<Speakers>()
        .init_resource::<Bank>()
        .add_systems(Update, hear.in_set(FrameStep::Effects));
}

fn hear(
    (frame, happenings, connection): (Res<CurrentFrame>, Res<Happenings>, Res<Connection>),
    (settings, speakers, time): (Res<Settings>, Res<Speakers>, Res<Time<Real>>),
    mut bank: ResMut<Bank>,
    mut last: Local<Option<Frame>>,
) {
    let last =
        last.replace(frame.0.clone()).filter(|_| !frame.cut).unwrap_or_else(|| frame.0.clone());
    let voice = |Cue { sound, at, gain, delay_s }| {
        let voice = bank.varied(sound, at);
        Voice {
            gain: voice.gain * gain * settings.audio.effects,
            cover: at.map_or(0.0, |at| cover(&frame, at)),
            played_s: f64::from(-delay_s),
            ..voice
        }
    };
    let cues = cues::of_frame(&last, &frame, &happenings).into_iter();
    let voices: Vec<_> =
        cues.filter(|_| connection.wait != Some(Wait::Shaders)).map(voice).collect();

    let wind = Voice { played_s: time.elapsed_secs_f64(), ..bank.plain(Sound::Wind, None) };
    let mut loops = vec![(WIND, Voice { gain: wind.gain * settings.audio.effects, ..wind })];
    // While the view stands still, so would a tune.
    if !connection.frozen && !connection.silent {
        loops.extend((0..).zip(frame.rules.map.radios()).filter_map(|(radio, at)| {
            let played_s = frame.tune_played(radio)?;
            let tune = bank.plain(Sound::Tune, Some(at));
            let (gain, cover) = (tune.gain * settings.audio.music, cover(&frame, at));
            Some((radio.into(), Voice { played_s, gain, cover, ..tune }))
        }));
    }

    let mut mixer = speakers.mixer();
    (mixer.ears, mixer.volume) =
        (Isometry3d::new(frame.camera, frame.rotation()), settings.audio.volume);
    voices.into_iter().for_each(|voice| mixer.play(voice));
    mixer.set_loops(loops);
}

/// The share of the ways from a sound to the ears that a wall blocks. So low cover, a post or the edge of
/// a door muffles in part.
fn cover(frame: &Frame, source: Vec3) -> f32 {
    let (terrain, toward) = (frame.terrain(), (frame.camera - source).normalize_or_zero());
    let (source, aside) = (source + toward * OFF_THE_WALL_M, toward.cross(Vec3::Y) * DETOUR_M);
    if terrain.is_clear(source, frame.camera) {
        return 0.0;
    }
    let is_open = |way: &Vec3| {
        terrain.is_clear(source, source + way) && terrain.is_clear(source + way, frame.camera)
    };
    1.0 - [aside, -aside, Vec3::Y * 1.5 * DETOUR_M].into_iter().filter(is_open).count() as f32 / 3.0
}

#[cfg(test)]
mod tests;
