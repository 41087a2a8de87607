//! The triangles of a box and of a ramp.

use glam::{Quat, Vec3};

use super::Triangle;

/// A solid's faces, as indices of the corners of a box: bit 0 is +X, bit 1 is +Y and bit 2 is +Z.
pub(super) type Faces = &'static [&'static [usize]];
pub(super) const BOX: Faces =
    &[&[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6], &[0, 4, 6, 2], &[1, 3, 7, 5]];
/// Rises towards -Z.
pub(super) const RAMP: Faces =
    &[&[0, 1, 5, 4], &[2, 4, 5, 3], &[0, 2, 3, 1], &[0, 4, 2], &[1, 3, 5]];

pub(super) fn triangles_in(faces: Faces) -> usize {
    faces.iter().map(|face| face.len() - 2).sum()
}

/// `base` is the middle of its underside.
pub(super) fn triangles(
    faces: Faces,
    base: Vec3,
    turn: Quat,
    size: Vec3,
) -> impl Iterator<Item = Triangle> {
    let corner = move |index: usize| {
        let unit = Vec3::from_array([1, 2, 4].map(|bit| f32::from(index & bit != 0)));
        base + turn * ((unit - Vec3::new(0.5, 0.0, 0.5)) * size)
    };
    faces.iter().flat_map(move |face| {
        face[1..].windows(2).map(move |edge| [face[0], edge[0], edge[1]].map(corner))
    })
}
