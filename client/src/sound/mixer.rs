//! Mixes mono sounds into stereo by where they are. It knows nothing of devices.
//!
//! The far ear hears a sound later and duller, and both hear it duller from behind or through a wall.
//! The placing is ours because rodio's spatial source makes the farther ear the louder.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_4, TAU};
use std::sync::Arc;

use bevy::math::{Isometry3d, Vec2, Vec3};

/// Samples a second, in the files and out of the mixer.
pub(super) const RATE: u32 = 44_100;
/// Loops aside. One more takes the place of the faintest.
pub(super) const MAX_VOICES: usize = 32;
/// A sound is half as loud, or a little less, at this share of its reach.
const HALF_AT: f32 = 0.08;
/// How far to one side a sound is panned, at most. The far ear still hears something.
const WIDTH: f32 = 0.75;
/// Nearer than this, in metres, a sound moves to the middle of the head.
const HEAD_M: f32 = 0.5;
/// How much later the far ear hears a sound from the side, in seconds.
const EAR_TO_EAR_S: f32 = 0.0006;
/// Above these pitches, in hertz, a sound is lost: through a wall, and round the head.
const WALL_HZ: f32 = 600.0;
const HEAD_HZ: f32 = 3000.0;
/// What a wall leaves of a sound's loudness.
const THROUGH_WALL: f32 = 0.55;
/// A loop that has strayed farther than this from where it should be jumps there, in seconds.
const DRIFT_S: f64 = 0.5;

#[derive(Clone)]
pub(super) struct Voice {
    pub(super) samples: Arc<[f32]>,
    pub(super) gain: f32,
    /// Where it is, and the distance at which it falls silent. Otherwise it is in the head.
    pub(super) place: Option<(Vec3, f32)>,
    /// From 0 in the open to 1 behind a wall.
    pub(super) cover: f32,
    pub(super) pitch: f32,
    /// How far into its samples it is, in seconds. Below zero, it has yet to start.
    pub(super) played_s: f64,
}

struct Playing {
    voice: Voice,
    /// Left and right, at the end of the last block. They glide from there, or they would click.
    gains: Vec2,
    /// How many samples late each ear was then.
    delays: Vec2,
    /// The last output of each ear's low-pass filter.
    filtered: Vec2,
}

#[derive(Default)]
pub(super) struct Mixer {
    pub(super) ears: Isometry3d,
    pub(super) volume: f32,
    voices: Vec<Playing>,
    loops: BTreeMap<usize, Playing>,
}

impl Mixer {
    pub(super) fn play(&mut self, voice: Voice) {
        let gains = voice.gains(self.ears);
        if gains == Vec2::ZERO {
            return;
        }
        self.voices.push(Playing {
            delays: voice.delays(self.ears),
            voice,
            gains,
            filtered: Vec2::ZERO,
        });
        if self.voices.len() > MAX_VOICES {
            self.voices.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
            self.voices.pop();
        }
    }

    /// Keeps these loops going, each known by a number, and fades out all others.
    pub(super) fn set_loops(&mut self, loops: impl IntoIterator<Item = (usize, Voice)>) {
        self.loops.values_mut().for_each(|playing| playing.voice.gain = 0.0);
        for (id, mut voice) in loops.into_iter().filter(|(_, v)| v.gains(self.ears) != Vec2::ZERO) {
            let last = self
                .loops
                .get(&id)
                .filter(|last| (last.voice.played_s - voice.played_s).abs() < DRIFT_S);
            voice.played_s = last.map_or(voice.played_s, |last| last.voice.played_s);
            let (gains, delays, filtered) =
                last.map_or_else(Default::default, |last| (last.gains, last.delays, last.filtered));
            self.loops.insert(id, Playing { voice, gains, delays, filtered });
        }
    }

    /// The next frames, left and right. They stay between -1 and 1.
    pub(super) fn fill(&mut self, block: &mut [Vec2]) {
        block.fill(Vec2::ZERO);
        let ears = self.ears;
        self.voices.retain_mut(|playing| {
            playing.add_to(block, ears, false);
            playing.voice.played_s < playing.voice.seconds()
        });
        self.loops.retain(|_, playing| {
            playing.add_to(block, ears, true);
            playing.voice.gain > 0.0
        });
        block.iter_mut().for_each(|frame| *frame = (*frame * self.volume).map(f32::tanh));
    }
}

impl Voice {
    fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(RATE)
    }

    /// From the head, and no longer than 1.
    fn bearing(&self, ears: Isometry3d) -> Vec3 {
        let offset =
            self.place.map_or(Vec3::ZERO, |(at, _)| ears.inverse_transform_point(at).into());
        offset / offset.length().max(HEAD_M)
    }

    fn gains(&self, ears: Isometry3d) -> Vec2 {
        let loudness = self.place.map_or(1.0, |(at, reach)| {
            let share = (at.distance(ears.translation.into()) / reach).min(1.0);
            (1.0 - share) * HALF_AT / (HALF_AT + share) * THROUGH_WALL.powf(self.cover)
        });
        Vec2::from_angle(FRAC_PI_4 * (1.0 + WIDTH * self.bearing(ears).x)) * loudness * self.gain
    }

    /// How far the head is in each ear's way, from 0 to 1.
    fn shade(&self, ears: Isometry3d) -> Vec2 {
        (Vec2::new(1.0, -1.0) * self.bearing(ears).x).max(Vec2::ZERO)
    }

    /// In samples.
    fn delays(&self, ears: Isometry3d) -> Vec2 {
        self.shade(ears) * EAR_TO_EAR_S * RATE as f32
    }

    /// The share of the way to each new sample that each ear's filter goes. At 1 it lets all through.
    fn brightness(&self, ears: Isometry3d) -> Vec2 {
        let of = |hertz: f32, share: f32| (1.0 - (-TAU * hertz / RATE as f32).exp()).powf(share);
        let hidden = self.shade(ears).max(Vec2::splat(self.bearing(ears).z));
        hidden.map(|share| of(HEAD_HZ, share).min(of(WALL_HZ, self.cover)))
    }
}

impl Playing {
    /// Most sounds die away, so one that is nearly over is missed least.
    fn weight(&self) -> f32 {
        let left = 1.0 - self.voice.played_s.max(0.0) / self.voice.seconds();
        self.gains.length() * (left as f32).powi(3)
    }

    fn add_to(&mut self, block: &mut [Vec2], ears: Isometry3d, looping: bool) {
        let Voice { samples, pitch, played_s, .. } = &self.voice;
        let length = samples.len() as i64;
        let sample = |index: i64| {
            let index = if looping { index.rem_euclid(length) } else { index };
            usize::try_from(index).ok().and_then(|index| samples.get(index)).map_or(0.0, |&s| s)
        };
        let between = |cursor: f64| {
            let (whole, part) = (cursor.floor() as i64, (cursor - cursor.floor()) as f32);
            sample(whole) * (1.0 - part) + sample(whole + 1) * part
        };
        let (gains, delays) = (self.voice.gains(ears), self.voice.delays(ears));
        let (brightness, frames) = (self.voice.brightness(ears), block.len() as f32);
        let mut cursor = played_s * f64::from(RATE);
        for (index, frame) in block.iter_mut().enumerate() {
            let share = index as f32 / frames;
            let heard =
                self.delays.lerp(delays, share).map(|late| between(cursor - f64::from(late)));
            self.filtered += (heard - self.filtered) * brightness;
            *frame += self.gains.lerp(gains, share) * self.filtered;
            cursor += f64::from(*pitch);
        }
        (self.gains, self.delays, self.voice.played_s) = (gains, delays, cursor / f64::from(RATE));
    }
}
