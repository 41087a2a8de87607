//! Which part of a mirror or a monitor the player sees, and the camera that fills that part.
//!
//! A mirror's camera stands at the eye's reflection and looks squarely out through the glass, with a
//! lopsided frustum whose near plane is the glass itself. So nothing behind it is drawn, from any
//! angle, and depth, shadows and ink work as they do in any other view.

use bevy::camera::{CameraProjection, SubCameraView};
use bevy::math::Vec3A;
use bevy::prelude::*;
use holdover_shared::map::{Map, Opacity, Ray, Screen, Shows};

use crate::render::{FAR_M, NEAR_M};

/// How far a screen's picture lies off its face, in metres.
pub(super) const LIFT_M: f32 = 0.004;
/// Rays across and up that look for a gap between the eye and a screen.
const PROBES: u8 = 7;

/// The player's camera.
#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub(super) place: Transform,
    /// Of half the field of view, across and up.
    pub(super) tangents: Vec2,
}

pub(super) struct Glimpse {
    /// Of the screen, in metres from its middle.
    pub(super) part: Rect,
    /// The share of the picture's width and height that it takes.
    pub(super) share: Vec2,
}

impl Viewer {
    /// `None` if the screen is outside the picture, or faces away.
    pub(super) fn glimpse(&self, screen: &Screen) -> Option<Glimpse> {
        if self.in_front_of(screen).z <= LIFT_M {
            return None;
        }
        let inward = self.place.rotation.inverse();
        let frame = |at: Vec2| inward * (point_on(screen, at) - self.place.translation);
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        let mut outline = corners.map(|corner| Vec2::from(corner) * screen.size).to_vec();
        for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let outward = (side / self.tangents).extend(1.0);
            outline = clipped(&outline, |at| frame(at).dot(outward));
        }
        let bounds = |map: &dyn Fn(Vec2) -> Vec2| {
            outline.iter().fold(Rect::EMPTY, |rect, &at| rect.union_point(map(at)))
        };
        let share = bounds(&|at| frame(at).xy() / -frame(at).z / self.tangents).size() / 2.0;
        let part = bounds(&|at| at);
        (!part.is_empty()).then_some(Glimpse { part, share })
    }

    /// Whether walls hide all of `part`.
    pub(super) fn is_blocked(&self, map: &Map, screen: &Screen, part: Rect) -> bool {
        (0..PROBES * PROBES).all(|probe| {
            let share = (Vec2::from([probe % PROBES, probe / PROBES].map(f32::from)) + 0.5)
                / f32::from(PROBES);
            let (origin, end) =
                (self.place.translation, point_on(screen, part.min + part.size() * share));
            let (direction, distance) = (end - origin).normalize_and_length();
            map.surface(Ray { origin, direction }, distance).is_some_and(|wall| {
                wall.material.visible && wall.material.opacity == Opacity::Opaque
            })
        })
    }

    /// The camera whose picture belongs on `part`. A mirror's goes on back to front.
    pub(super) fn camera_for(&self, screen: &Screen, part: Rect) -> (Transform, Pane) {
        match screen.shows {
            Shows::Reflection => {
                let eye = self.in_front_of(screen);
                let at = screen.centre + screen.rotation * eye.with_z(-eye.z);
                let place = Transform::from_translation(at)
                    .looking_to(screen.rotation * Vec3::Z, screen.rotation * Vec3::Y);
                let tangent = |at: Vec2| (at - eye.xy()) / eye.z * Vec2::new(-1.0, 1.0);
                let tangents = Rect::from_corners(tangent(part.min), tangent(part.max));
                (place, Pane { tangents, near: eye.z + LIFT_M })
            }
            Shows::Camera(lens) => {
                let zoom = (lens.field_of_view.to_radians() / 2.0).tan() / (screen.size.x / 2.0);
                let tangents = Rect::from_corners(part.min * zoom, part.max * zoom);
                let place = Transform::from_translation(lens.at).with_rotation(lens.rotation());
                (place, Pane { tangents, near: NEAR_M })
            }
        }
    }

    fn in_front_of(&self, screen: &Screen) -> Vec3 {
        screen.rotation.inverse() * (self.place.translation - screen.centre)
    }
}

pub(super) fn point_on(screen: &Screen, at: Vec2) -> Vec3 {
    screen.centre + screen.rotation * at.extend(LIFT_M)
}

/// The part of a convex outline where `outside` is not positive.
fn clipped(outline: &[Vec2], outside: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let flat = Vec::from_iter(outline.iter().map(|corner| corner.extend(0.0)));
    holdover_shared::map::clip(&flat, |point| outside(point.xy()))
        .into_iter()
        .map(Vec3::truncate)
        .collect()
}

/// A perspective through any rectangle square to the line of sight.
#[derive(Clone, Debug)]
pub(super) struct Pane {
    /// The rectangle, one metre away.
    tangents: Rect,
    near: f32,
}

impl CameraProjection for Pane {
    fn get_clip_from_view(&self) -> Mat4 {
        let scale = self.tangents.half_size().recip();
        let shift = (self.tangents.center() * scale).extend(0.0).extend(-1.0);
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, shift, Vec4::Z * self.near)
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.get_clip_from_view()
    }

    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        FAR_M
    }

    fn get_frustum_corners(&self, near: f32, far: f32) -> [Vec3A; 8] {
        let Rect { min, max } = self.tangents;
        let corners = [max.with_y(min.y), max, min.with_y(max.y), min];
        std::array::from_fn(|index| {
            let z = [near, far][index / 4];
            (corners[index % 4] * z.abs()).extend(z).into()
        })
    }
}
