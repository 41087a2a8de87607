//! What the netcode hands to the rest of the game, and the order of a frame.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::Map;
use holdover_shared::protocol::{Figure, Said};
use holdover_shared::replica::{Frame, Intent};
use holdover_shared::sim::{PlayerId, Pose};

/// Inside `Update`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SystemSet)]
pub(crate) enum FrameStep {
    Input,
    Net,
    /// Runs when the map has changed, after the old [`Scenery`] has gone. It and the later sets run
    /// only once there is a [`CurrentFrame`].
    Level,
    Camera,
    Viewmodel,
    Draw,
    /// What needs everything else in its place: particles and sound.
    Effects,
}

/// It belongs to one map, and goes with it.
#[derive(Component)]
pub(crate) struct Scenery;

/// How the game stands towards a server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Resource)]
pub(crate) struct Connection {
    /// There is no game, and [`CurrentFrame`] is the view behind the title.
    pub(crate) backdrop: bool,
    /// What play is waiting for.
    pub(crate) wait: Option<Wait>,
    /// It has heard nothing for a while.
    pub(crate) silent: bool,
    /// The game is paused, or a replay is not running at its own speed.
    pub(crate) frozen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wait {
    Server,
    /// With the bytes that have arrived, and how many there are.
    Download(usize, usize),
    Map,
    Shaders,
}

/// A line that shows over everything, and for how many seconds more.
#[derive(Default, Resource)]
pub(crate) struct Notice(pub(crate) String, pub(crate) f32);

impl Notice {
    pub(crate) fn post(&mut self, line: impl ToString) {
        self.0 = line.to_string();
        self.1 = 3.0 + self.0.len() as f32 / 15.0;
    }
}

/// This frame. It is there from the first snapshot on.
#[derive(Clone, Deref, DerefMut, Resource)]
pub(crate) struct CurrentFrame(pub(crate) Frame);

impl CurrentFrame {
    /// Everyone. The player's own figure is where the camera is, not where the server last had it.
    pub(crate) fn figures(&self) -> impl Iterator<Item = Figure> {
        let (state, aim) = (&self.state, self.sight.aim.angles());
        let feet = self.camera.with_y(state.body.feet.y);
        let mut own = Figure::of(self.me, state);
        if state.alive {
            own.pose = Pose { feet, yaw: aim.x, pitch: aim.y, ..own.pose };
        }
        self.others().copied().chain((!self.is_spectating()).then_some(own))
    }

    /// Drops what happened in this frame, so that it is not acted on twice.
    pub(crate) fn forget(&mut self) {
        self.events.clear();
        self.blasts.clear();
        self.noises.clear();
        (self.blast_hit, self.cut) = (false, false);
        self.projectiles.iter_mut().for_each(|projectile| projectile.bounced = false);
        self.intent = Intent::default();
    }

    pub(crate) fn name(&self, id: PlayerId) -> &str {
        self.standings.get(&id).map_or("Someone", |standing| &standing.name)
    }
}

/// Whether the key for the scoreboard is down.
#[derive(Default, Resource)]
pub(crate) struct ScoresWanted(pub(crate) bool);

/// What the keyboard and mouse are doing.
#[derive(Clone, Debug, Default, PartialEq, Resource)]
pub(crate) enum Focus {
    /// The pointer is free, the player stands still, and the keys are on show.
    #[default]
    Away,
    Playing,
    /// With the line so far.
    Typing(Said),
    Menu,
}

pub(crate) fn plugin(app: &mut App) {
    let drawing = (
        FrameStep::Level.run_if(map_changed),
        FrameStep::Camera,
        FrameStep::Viewmodel,
        FrameStep::Draw,
        FrameStep::Effects,
    );
    app.init_resource::<Focus>()
        .init_resource::<Notice>()
        .init_resource::<ScoresWanted>()
        .init_resource::<Connection>()
        .configure_sets(
            Update,
            (
                FrameStep::Input,
                FrameStep::Net,
                drawing.chain().run_if(resource_exists::<CurrentFrame>),
            )
                .chain(),
        )
        .add_systems(
            Update,
            clear_scenery.run_if(map_changed).after(FrameStep::Net).before(FrameStep::Level),
        );
}

fn map_changed(frame: Option<Res<CurrentFrame>>, mut last: Local<Option<Arc<Map>>>) -> bool {
    let Some(map) = frame.map(|frame| frame.rules.map.clone()) else { return false };
    last.replace(map.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &map))
}

fn clear_scenery(mut commands: Commands, scenery: Query<Entity, With<Scenery>>) {
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());
}
