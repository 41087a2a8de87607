//! Behind the loading screen, a stand-in fires at the ground in front of the camera until every shader
//! that this needs is ready. So the first real shot neither stutters nor goes unseen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};
use holdover_shared::protocol::Figure;
use holdover_shared::sim::{PlayerId, Pose};

use crate::frame::{Connection, CurrentFrame, FrameStep, Wait};

/// No player has it.
const STAND_IN: PlayerId = PlayerId(u8::MAX);
/// Frames in a row with no shader missing: one to appear, one to fire, and two to reach the renderer.
const CALM_FRAMES: u8 = 4;
/// A shader that is not ready after this many seconds is not going to be.
const PATIENCE_S: f32 = 30.0;

#[derive(Clone, Default, Resource)]
struct Compiling(Arc<AtomicBool>);

pub(crate) fn plugin(app: &mut App) {
    let compiling = Compiling::default();
    let note = |cache: Res<PipelineCache>, compiling: Res<Compiling>| {
        compiling.0.store(cache.waiting_pipelines().next().is_some(), Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp)
        .insert_resource(compiling.clone())
        .add_systems(Render, note.in_set(RenderSystems::Cleanup));
    app.insert_resource(compiling)
        .add_systems(Update, rehearse.after(FrameStep::Net).before(FrameStep::Level));
}

#[derive(Default)]
struct Progress {
    seconds: f32,
    frames: u8,
    calm: u8,
}

fn rehearse(
    (mut frame, mut connection): (ResMut<CurrentFrame>, ResMut<Connection>),
    (compiling, time): (Res<Compiling>, Res<Time<Real>>),
    mut progress: Local<Progress>,
) {
    if connection.wait != Some(Wait::Shaders) {
        *progress = Progress::default();
        return;
    }
    progress.seconds += time.delta_secs();
    progress.frames = progress.frames.wrapping_add(1);
    progress.calm = if compiling.0.load(Ordering::Relaxed) { 0 } else { progress.calm + 1 };
    if progress.calm > CALM_FRAMES || progress.seconds > PATIENCE_S {
        connection.wait = None;
        return;
    }
    let feet = frame.camera + frame.rotation() * Vec3::new(0.0, -1.3, -3.0);
    let pose = Pose { feet, pitch: -1.0, ..default() };
    let shots = progress.frames.min(2);
    Arc::make_mut(&mut frame.view).scene.figures.push(Figure {
        id: STAND_IN,
        alive: true,
        pose,
        shots,
        ..default()
    });
}
