//! Plays a replay by script, and shows each frame in a studio.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use bevy::math::UVec2;
use holdover_shared::replica::Intent;

use super::shoot::FRAME;
use super::studio::{Gpu, Studio};
use crate::session::{Deck, Screening};
use crate::settings::Settings;

/// So much is played before a picture, in seconds, for smoke to hang and the dead to fall.
const RUN_UP_S: f64 = 1.5;

pub(super) struct Rerun {
    pub(super) studio: Studio,
    pub(super) screening: Screening,
    pub(super) deck: Deck,
}

impl Rerun {
    pub(super) fn new(
        mut screening: Screening,
        size: UVec2,
        settings: Settings,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let mut deck = Deck::new(screening.replay());
        let first = screening.frame(&mut deck, &Intent::default(), [0.0; 2]);
        Ok(Self {
            studio: Studio::with_data((Gpu::Real, size), settings, first, folder)?,
            screening,
            deck,
        })
    }

    /// Shows the frame at so many seconds from the start, and those that lead up to it.
    pub(super) fn play_to(&mut self, seconds: f64) {
        if !(0.0..RUN_UP_S).contains(&(seconds - self.deck.seconds)) {
            self.deck.seek(seconds - RUN_UP_S);
        }
        self.deck.is_paused = false;
        self.show(0.0);
        while seconds - self.deck.seconds > 1e-6 && !self.deck.is_paused {
            self.show((seconds - self.deck.seconds).min(FRAME.as_secs_f64()));
        }
    }

    fn show(&mut self, dt: f64) {
        let frame = self.screening.frame(&mut self.deck, &Intent::default(), [dt as f32; 2]);
        self.studio.show(frame, Duration::from_secs_f64(dt));
    }
}
