//! Hands the mixer to the sound device, as one endless source.

use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source};
use bevy::prelude::*;

use super::mixer::RATE;
use super::{Desk, Speakers};

/// Frames mixed at a time: 3 ms.
const BLOCK: usize = 128;

pub(super) struct Stream {
    desk: Desk,
    block: [Vec2; BLOCK],
    /// Left and right count as two.
    taken: usize,
}

pub(super) fn plugin(app: &mut App) {
    let world = app.add_audio_source::<Desk>().world_mut();
    let desk = world.add_asset::<Desk>(world.resource::<Speakers>().0.clone());
    world.spawn(AudioPlayer(desk));
}

impl Decodable for Desk {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        Stream { desk: self.clone(), block: [Vec2::ZERO; BLOCK], taken: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == 0 {
            self.desk.mixer().fill(&mut self.block);
        }
        let sample = self.block[self.taken / 2][self.taken % 2];
        self.taken = (self.taken + 1) % (2 * BLOCK);
        Some(sample)
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
