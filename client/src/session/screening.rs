//! A replay that is being watched: its playback and its camera, as a deck orders them.

use std::path::Path;

use anyhow::{Context, Result};
use bevy::math::{Vec2, Vec3};
use holdover_shared::files;
use holdover_shared::protocol::{Role, Standing};
use holdover_shared::replay::{Playback, Replay};
use holdover_shared::replica::{Frame, Intent};
use holdover_shared::text::likeness;

use super::deck::{Deck, Orders};
use super::director::Director;
use crate::frame::CurrentFrame;

pub(crate) struct Screening {
    playback: Playback,
    director: Director,
}

impl Screening {
    /// At its start, in the eyes of a person if it has one.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut playback = Playback::new(files::read_replay(path)?);
        let (first, mut director) = (playback.advance(0.0), Director::default());
        let person = first.standings.values().find(|own| own.role == Role::Person);
        person.into_iter().for_each(|person| director.follow(person.id));
        director.review(&first);
        Ok(Self { playback, director })
    }

    pub(crate) fn replay(&self) -> &Replay {
        self.playback.replay()
    }

    /// `dt` is the seconds since the last frame, of which `played` count for the replay at its own speed.
    pub(crate) fn frame(
        &mut self,
        deck: &mut Deck,
        intent: &Intent,
        [dt, played]: [f32; 2],
    ) -> CurrentFrame {
        let Orders { seeks, seconds, follow, pressed } = std::mem::take(&mut deck.orders);
        if seeks {
            self.playback.seek(deck.seconds);
        }
        follow.into_iter().for_each(|player| self.director.follow(player));
        let (seat, vantage) = self.director.screen(&Intent { pressed, ..*intent }, dt);
        self.playback.sit_in(seat);
        self.playback.look_from(vantage);
        let played = if deck.is_paused || seeks { 0.0 } else { f64::from(played) * deck.speed() };
        let mut frame = self.playback.advance(played + seconds);
        deck.seconds = self.playback.seconds();
        deck.is_paused |= deck.is_at_end();
        self.director.review(&frame);

        let hindsight = frame.hindsight.get_or_insert_default();
        hindsight.present.retain(|_| deck.shows_present);
        hindsight.hidden.retain(|_| deck.shows_hidden);
        CurrentFrame(frame)
    }

    /// Who had a name, whatever its case, at so many seconds.
    pub(crate) fn find(&mut self, name: &str, seconds: f64) -> Result<Standing> {
        self.playback.seek(seconds);
        let frame: Frame = self.playback.advance(0.0);
        let players =
            || frame.standings.values().filter(|own| frame.scene.figure(own.id).is_some());
        let found = players().find(|own| likeness(&own.name) == likeness(name.trim()));
        found.cloned().with_context(|| {
            let names = Vec::from_iter(players().map(|own| &own.name));
            format!("nobody called {name:?} is playing at that time, only {names:?}")
        })
    }

    /// As [`Session::fly_to`](super::Session::fly_to).
    pub(crate) fn fly_to(&mut self, eye: Vec3, degrees: Vec2) {
        self.director.fly_to(eye, degrees.map(f32::to_radians));
    }
}
