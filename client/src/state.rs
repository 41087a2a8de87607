//! What the netcode hands to the rest of the game, and the order of a frame.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::Map;
use holdover_shared::protocol::Goodbye;
use holdover_shared::replica::{Event, Shot, Stats};
use holdover_shared::sim::PlayerId;
use holdover_shared::view::View;

/// Inside `Update`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SystemSet)]
pub(crate) enum Frame {
    Input,
    Net,
    /// Runs when the map has changed, after the old [`Scenery`] has gone. It and the later sets run
    /// only once there is a [`Seen`].
    Level,
    Camera,
    Viewmodel,
    Draw,
}

/// It belongs to one map, and goes with it.
#[derive(Component)]
pub(crate) struct Scenery;

/// The bytes of the map that have arrived, and how many there are, while it is downloaded.
#[derive(Default, Resource)]
pub(crate) struct Download(pub(crate) Option<(usize, usize)>);

/// This frame. It is there from the first snapshot on.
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
    let drawing = (Frame::Level.run_if(map_changed), Frame::Camera, Frame::Viewmodel, Frame::Draw);
    app.init_resource::<Focus>()
        .init_resource::<Download>()
        .configure_sets(
            Update,
            (Frame::Input, Frame::Net, drawing.chain().run_if(resource_exists::<Seen>)).chain(),
        )
        .add_systems(
            Update,
            clear_scenery.run_if(map_changed).after(Frame::Net).before(Frame::Level),
        );
}

fn map_changed(seen: Option<Res<Seen>>, mut last: Local<Option<Arc<Map>>>) -> bool {
    let Some(map) = seen.map(|seen| seen.rules.map.clone()) else { return false };
    last.replace(map.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &map))
}

fn clear_scenery(mut commands: Commands, scenery: Query<Entity, With<Scenery>>) {
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());
}
