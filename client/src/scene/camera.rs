//! The camera stands at the view's eye and looks along its aim, so the crosshair never lies.

use bevy::prelude::*;

use crate::frame::{CurrentFrame, FrameStep};
use crate::render::{Audience, FAR_M, NEAR_M, make_camera};
use crate::settings::Settings;

/// The shape of screen that a field of view is stated for. A wider one shows more at the sides.
const USUAL_ASPECT: f32 = 16.0 / 9.0;

/// The player's camera. Until [`FrameStep::Camera`] has run, it is where the last frame left it.
#[derive(Component)]
pub(crate) struct Eye {
    /// The tangent of half the field of view across the screen.
    pub(crate) tangent: f32,
    aspect: f32,
}

impl Eye {
    /// Whether a ball may reach into the picture. `ahead` is its middle, as the camera sees it.
    pub(crate) fn may_see(&self, ahead: Vec3, radius: f32) -> bool {
        let tangents = Vec2::new(self.tangent, self.tangent / self.aspect);
        ahead
            .xy()
            .abs()
            .cmplt(tangents * -ahead.z + radius * (1.0 + tangents * tangents).map(f32::sqrt))
            .all()
    }

    /// How many times as wide as the usual shape the screen is. At least 1.
    pub(crate) fn wide(&self) -> f32 {
        (self.aspect / USUAL_ASPECT).max(1.0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, spawn).add_systems(Update, follow.in_set(FrameStep::Camera));
}

fn spawn(mut commands: Commands) {
    let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -NEAR_M);
    let lens = PerspectiveProjection { near: NEAR_M, far: FAR_M, near_clip_plane, ..default() };
    let eye = (Eye { tangent: 1.0, aspect: 1.0 }, Projection::Perspective(lens), IsDefaultUiCamera);
    make_camera(&mut commands.spawn(eye), Audience::Eye);
}

/// How far the sights are raised, eased so that the move starts and ends softly.
pub(crate) fn zoom(frame: &CurrentFrame) -> f32 {
    EaseFunction::SmoothStep.sample_clamped(frame.sights)
}

fn follow(
    frame: Res<CurrentFrame>,
    settings: Res<Settings>,
    camera: Single<(&mut Eye, &mut Transform, &mut Projection)>,
) {
    let (mut eye, mut transform, mut projection) = camera.into_inner();
    (transform.translation, transform.rotation) = (frame.camera, frame.rotation());

    let degrees =
        settings.view.field_of_view * 1.0.lerp(frame.weapon().sights.zoom.recip(), zoom(&frame));
    if let Projection::Perspective(lens) = &mut *projection {
        eye.aspect = lens.aspect_ratio;
        eye.tangent = (degrees.to_radians() / 2.0).tan() * eye.wide();
        lens.fov = 2.0 * (eye.tangent / lens.aspect_ratio).atan();
    }
}
