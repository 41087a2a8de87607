//! Plays the mixer on the system's default sound device, and moves with that default.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use bevy::prelude::*;
use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, BufferSize, StreamError};
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::Speakers;
use super::follower::{Follower, Outlets, Trouble};
use super::mixer::RATE;

/// Frames mixed at a time: 1.5 ms.
const BLOCK: usize = 64;
/// How often the default device is looked up.
const LOOK_PERIOD: Duration = Duration::from_secs(1);

/// On a thread of its own, since opening a device can take a second.
pub(super) fn plugin(app: &mut App) {
    let speakers = app.world().resource::<Speakers>().clone();
    let follow = move || {
        let (report, troubles) = channel();
        let mut follower = Follower::new(System { speakers, report });
        loop {
            if let Err(error) = follower.look(troubles.try_iter()) {
                warn!("there is no sound: {error}");
            }
            std::thread::sleep(LOOK_PERIOD);
        }
    };
    let thread = std::thread::Builder::new().name("sound".into());
    thread.spawn(follow).expect("the system can start a thread");
}

struct System {
    speakers: Speakers,
    report: Sender<Trouble>,
}

impl Outlets for System {
    type Stream = MixerDeviceSink;

    fn default_name(&self) -> Option<String> {
        Some(cpal::default_host().default_output_device()?.id().ok()?.to_string())
    }

    fn open(&mut self, period: u32) -> anyhow::Result<MixerDeviceSink> {
        let report = self.report.clone();
        let on_error = move |error| {
            let starved = matches!(error, StreamError::BufferUnderrun);
            _ = report.send(if starved { Trouble::Starved } else { Trouble::Lost });
        };
        let mut sink = DeviceSinkBuilder::from_default_device()?
            .with_buffer_size(BufferSize::Fixed(period))
            .with_error_callback(on_error)
            .open_sink_or_fallback()?;
        sink.log_on_drop(false);
        let speakers = self.speakers.clone();
        sink.mixer().add(Samples { speakers, block: [Vec2::ZERO; BLOCK], taken: 0 });
        Ok(sink)
    }
}

/// The mixer, as one endless source.
struct Samples {
    speakers: Speakers,
    block: [Vec2; BLOCK],
    /// Left and right count as two.
    taken: usize,
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == 0 {
            self.speakers.mixer().fill(&mut self.block);
        }
        let sample = self.block[self.taken / 2][self.taken % 2];
        self.taken = (self.taken + 1) % (2 * BLOCK);
        Some(sample)
    }
}

impl Source for Samples {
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
