//! What the netcode hands to the rest of the game, and the order of a frame.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::protocol::Goodbye;
use holdover_shared::replica::{Event, Shot, Stats};
use holdover_shared::sim::PlayerId;
use holdover_shared::view::View;

/// Inside `Update`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SystemSet)]
pub(crate) enum Frame {
    Input,
    Net,
    Camera,
    Draw,
}

/// This frame. It is there from the start: the window opens only after the first snapshot.
#[derive(Clone, Deref, Resource)]
pub(crate) struct Seen {
    #[deref]
    pub(crate) view: Arc<View>,
    /// Since the last frame.
    pub(crate) events: Vec<Event>,
    pub(crate) stats: Stats,
}

impl Seen {
    /// The player's own.
    pub(crate) fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.events.iter().filter_map(|event| match event {
            Event::Shot(shot) => Some(shot),
            _ => None,
        })
    }

    pub(crate) fn name(&self, id: PlayerId) -> &str {
        self.standings.get(&id).map_or("Someone", |standing| &standing.name)
    }
}

/// What the keyboard and mouse are doing.
#[derive(Clone, Debug, Default, PartialEq, Resource)]
pub(crate) enum Focus {
    /// The pointer is free, and the player stands still.
    #[default]
    Away,
    Playing,
    /// With the line so far.
    Typing(String),
    Disconnected(Goodbye),
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Focus>()
        .configure_sets(Update, (Frame::Input, Frame::Net, Frame::Camera, Frame::Draw).chain());
}
