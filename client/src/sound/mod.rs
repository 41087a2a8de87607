//! Sound. `cues` says what a frame starts, `bank` holds the samples, `mixer` places and mixes them,
//! and `output` alone knows of a device.

mod mixer;

mod bank;

mod cues;

mod output;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::audio::AudioPlugin;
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

/// The mixer, shared with the device's thread. Each holds it for some microseconds.
#[derive(Asset, Clone, Default, TypePath)]
struct Desk(Arc<Mutex<Mixer>>);

impl Desk {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default, Resource)]
struct Speakers(Desk);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((mixing, AudioPlugin::default())).add_plugins(output::plugin);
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
    let last = last.replace(frame.0.clone()).unwrap_or_else(|| frame.0.clone());
    let voice = |Cue { sound, at, gain, delay_s }| {
        let voice = bank.varied(sound, at);
        Voice {
            gain: voice.gain * gain * settings.audio.effects,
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
            Some((radio.into(), Voice { played_s, gain: tune.gain * settings.audio.music, ..tune }))
        }));
    }

    let mut mixer = speakers.0.mixer();
    (mixer.ears, mixer.volume) =
        (Isometry3d::new(frame.camera, frame.rotation()), settings.audio.volume);
    voices.into_iter().for_each(|voice| mixer.play(voice));
    mixer.set_loops(loops);
}

#[cfg(test)]
mod tests;
