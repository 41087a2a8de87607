//! The camera stands at the view's eye and looks along its aim, so the crosshair never lies.

use bevy::prelude::*;

use crate::frame::{CurrentFrame, FrameStep};
use crate::render::{Audience, FAR_M, NEAR_M, make_camera};
use crate::settings::Settings;

/// The shape of screen that a field of view is stated for. A wider one shows more at the sides.
const USUAL_ASPECT: f32 = 16.0 / 9.0;
/// How far the eye of the dead sinks, in metres.
const COLLAPSE_M: f32 = 0.75;
/// How long that takes, in seconds.
const COLLAPSE_S: f32 = 0.5;

/// The player's camera. Until [`FrameStep::Camera`] has run, it is where the last frame left it.
#[derive(Component)]
pub(crate) struct Eye {
    /// The tangent of half the field of view across the screen.
    pub(crate) tangent: f32,
    /// How many times as wide as the usual shape the screen is. At least 1.
    pub(crate) wide: f32,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, spawn).add_systems(Update, follow.in_set(FrameStep::Camera));
}

fn spawn(mut commands: Commands) {
    let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -NEAR_M);
    let lens = PerspectiveProjection { near: NEAR_M, far: FAR_M, near_clip_plane, ..default() };
    let eye = (Eye { tangent: 1.0, wide: 1.0 }, Projection::Perspective(lens), IsDefaultUiCamera);
    make_camera(&mut commands.spawn(eye), Audience::Eye);
}

/// How far the sights are raised, eased so that the move starts and ends softly.
pub(crate) fn zoom(frame: &CurrentFrame) -> f32 {
    EaseFunction::SmoothStep.sample_clamped(frame.sights)
}

fn follow(
    frame: Res<CurrentFrame>,
    (time, settings): (Res<Time>, Res<Settings>),
    camera: Single<(&mut Eye, &mut Transform, &mut Projection)>,
    mut dead_for: Local<f32>,
) {
    let (mut eye, mut transform, mut projection) = camera.into_inner();
    *dead_for = if frame.state.alive || frame.is_spectating() {
        0.0
    } else {
        *dead_for + time.delta_secs()
    };
    let collapse = EaseFunction::QuadraticOut.sample_clamped(*dead_for / COLLAPSE_S);
    transform.translation = frame.camera - Vec3::Y * COLLAPSE_M * collapse;
    transform.rotation = frame.rotation() * Quat::from_rotation_z(0.3 * collapse);

    let degrees =
        settings.view.field_of_view * 1.0.lerp(frame.weapon().sights.zoom.recip(), zoom(&frame));
    if let Projection::Perspective(lens) = &mut *projection {
        eye.wide = (lens.aspect_ratio / USUAL_ASPECT).max(1.0);
        eye.tangent = (degrees.to_radians() / 2.0).tan() * eye.wide;
        lens.fov = 2.0 * (eye.tangent / lens.aspect_ratio).atan();
    }
}
