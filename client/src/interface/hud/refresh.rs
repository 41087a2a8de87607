//! Tells a quiet frame from one in which the HUD may have changed, so that in a quiet one no widget is
//! even looked at.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::replica::{Event, Usable};
use holdover_shared::sim::{FireMode, PlayerId};
use holdover_shared::view::View;

use crate::frame::{CurrentFrame, Focus, ScoresWanted};
use crate::settings::Settings;

/// Clocks, and whatever else is not watched, are brought up to date this often a second.
const BEATS_PER_S: f64 = 10.0;

#[derive(Default, Resource)]
pub(super) struct Stale {
    words: bool,
    /// Of what follows the world.
    places: bool,
}

/// What must show at once.
#[derive(PartialEq)]
pub(super) struct Gist {
    beat: u64,
    life: (u8, bool, u8),
    weapon: (u8, u16, FireMode, Option<f32>),
    /// Where the status, the scores and the mode's lines lie. That changes when they do.
    tables: [usize; 3],
    watched: Option<PlayerId>,
    usable: Option<Usable>,
    focus: (Discriminant<Focus>, bool),
}

pub(super) fn is_stale(stale: Res<Stale>) -> bool {
    stale.words
}

pub(super) fn has_moved(stale: Res<Stale>) -> bool {
    stale.words || stale.places
}

pub(super) fn judge(
    (frame, focus, scores): (Res<CurrentFrame>, Res<Focus>, Res<ScoresWanted>),
    (settings, time): (Res<Settings>, Res<Time<Real>>),
    (mut stale, mut last): (ResMut<Stale>, Local<Option<Gist>>),
    mut last_view: Local<Option<Arc<View>>>,
) {
    let (state, weapon) = (&frame.state, &frame.state.weapon);
    let gist = Gist {
        beat: (time.elapsed_secs_f64() * BEATS_PER_S) as u64,
        life: (state.life, state.alive, frame.health),
        weapon: (weapon.slot, weapon.rounds, weapon.mode, weapon.reloading(frame.weapon())),
        tables: [
            Arc::as_ptr(&frame.status).addr(),
            Arc::as_ptr(&frame.standings).addr(),
            frame.hud.as_ptr().addr(),
        ],
        watched: frame.vantage.watched(),
        usable: frame.usable(),
        focus: (discriminant(&*focus), scores.0),
    };
    stale.words = last.replace(gist) != *last
        || frame.events.iter().any(|event| !matches!(event, Event::Snapshot(_)))
        || frame.run().is_some()
        || frame.cut
        || matches!(*focus, Focus::Typing(_))
        || settings.is_changed()
        || time.delta().is_zero();
    stale.places = last_view.replace(frame.view.clone()).is_none_or(|old| {
        (old.camera, old.rotation(), old.sights, &old.scene.figures)
            != (frame.camera, frame.rotation(), frame.sights, &frame.scene.figures)
    });
}
