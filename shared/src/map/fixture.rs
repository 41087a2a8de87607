//! What stands in a map and does something: mirrors, monitors, radios and drills' posts.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use serde::Deserialize;

use super::{Map, Ray, Target, facing};
use crate::document::{point, within};

/// The most mirrors and monitors in a map.
pub(super) const MAX_SCREENS: usize = 256;
pub(crate) const MAX_RADIOS: usize = 64;
/// From the eye, in metres.
pub(super) const REACH_M: f32 = 2.5;
/// The radius of a sphere that holds a radio or the head of a post, in metres.
const BALL_M: f32 = 0.28;
/// From a radio's base to its middle, in metres.
const RADIO_HEIGHT_M: f32 = 0.14;

/// A mirror or a monitor: a rectangle that is seen from its own +Z, and stops nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Screen {
    pub centre: Vec3,
    pub rotation: Quat,
    pub size: Vec2,
    pub shows: Shows,
}

#[derive(Clone, Copy, Debug)]
pub enum Shows {
    Reflection,
    Camera(Lens),
}

/// A monitor's camera. Angles are degrees.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
    #[serde(default, deserialize_with = "within::<_, _, -90, 90>")]
    pub pitch: f32,
    /// Across the screen.
    #[serde(default = "Lens::usual_field", deserialize_with = "within::<_, _, 1, 150>")]
    pub field_of_view: f32,
}

impl Lens {
    fn usual_field() -> f32 {
        60.0
    }

    pub(super) fn towards(at: Vec3, direction: Vec3) -> Self {
        let pitch = libm::asinf(direction.normalize_or_zero().y.clamp(-1.0, 1.0)).to_degrees();
        Self { at, yaw: super::yaw_of(direction), pitch, field_of_view: Self::usual_field() }
    }

    /// For a monitor that names no camera: before the nearest target, or else on its own back.
    pub(super) fn chosen_for(screen: &Screen, targets: &[Target]) -> Self {
        let away = |target: &&Target| target.at.distance(screen.centre);
        let Some(target) = targets.iter().min_by(|a, b| away(a).total_cmp(&away(b))) else {
            let back = screen.rotation * Vec3::NEG_Z;
            return Self::towards(screen.centre + back * 0.5, back);
        };
        let front = Quat::from_rotation_y(target.yaw.to_radians()) * Vec3::Z;
        Self::towards(target.at + front * 3.5 + Vec3::Y * 0.9, -front)
    }

    pub fn rotation(&self) -> Quat {
        facing(Vec2::new(self.yaw.to_radians(), self.pitch.to_radians()))
    }
}

impl Screen {
    /// The face of a placed box that lies across its thinnest axis, on the positive side.
    pub(super) fn on_box(placement: Affine3A, [min, max]: [Vec3; 2]) -> Self {
        let extent = max - min;
        let thickness = |axis: usize| extent[axis] * placement.matrix3.col(axis).length();
        let sides = [(Vec3::NEG_Z, Vec3::Y), (Vec3::X, Vec3::NEG_Z), (Vec3::X, Vec3::Y)];
        let (right, up) = sides[Vec3::from([0, 1, 2].map(thickness)).min_position()];
        let out = right.cross(up);
        let centre = placement.transform_point3(min.midpoint(max) + out * extent / 2.0);
        let [right, up] = [right, up].map(|axis| placement.transform_vector3(axis * extent));
        let normal = right.cross(up).normalize() * placement.matrix3.determinant().signum();
        let rotation = Mat3::from_cols(up.normalize().cross(normal), up.normalize(), normal);
        let (rotation, size) = (Quat::from_mat3(&rotation), Vec2::new(right.length(), up.length()));
        Self { centre, rotation, size, shows: Shows::Reflection }
    }

    /// One of this size that stands on a placement's origin.
    pub(super) fn standing(placement: Affine3A, size: Vec2) -> Self {
        let half = size.x / 2.0;
        Self::on_box(placement, [Vec3::new(-half, 0.0, 0.0), Vec3::new(half, size.y, 0.0)])
    }
}

impl Map {
    /// The middle of each radio.
    pub fn radios(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.radio_bases.iter().map(|base| base + Vec3::Y * RADIO_HEIGHT_M)
    }

    /// The radio that a player who looks along `ray` can work.
    pub fn radio_at(&self, ray: Ray) -> Option<u8> {
        self.aimed_at(ray, self.radios())
    }

    /// The same for a drill's post.
    pub(crate) fn post_at(&self, ray: Ray) -> Option<u8> {
        self.aimed_at(ray, self.drills.iter().map(|drill| drill.button))
    }

    fn aimed_at(&self, ray: Ray, middles: impl Iterator<Item = Vec3>) -> Option<u8> {
        (0..)
            .zip(middles)
            .find(|&(_, middle)| self.is_aimed_at(ray, middle))
            .map(|(index, _)| index)
    }

    /// Whether a player who looks along `ray` can work something whose middle is there.
    pub(crate) fn is_aimed_at(&self, ray: Ray, middle: Vec3) -> bool {
        let nearest = ray.at((middle - ray.origin).dot(ray.direction).max(0.0));
        nearest.distance(middle) <= BALL_M && self.reaches(ray.origin, middle, 0.0)
    }

    /// Whether an eye is close to a thing's middle, give or take `slack` metres, with no wall between.
    pub fn reaches(&self, eye: Vec3, middle: Vec3, slack: f32) -> bool {
        let (direction, distance) = (middle - eye).normalize_and_length();
        let gap = (distance - BALL_M).max(0.0);
        distance <= REACH_M + slack
            && self.collision.cast(Ray { origin: eye, direction }, gap).is_none()
    }
}
