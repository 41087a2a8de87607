//! A square picture, cut to the faces that it lies on. `patterns.wgsl` paints it.

use bevy::prelude::*;
use holdover_shared::map::{self, Triangle};

use crate::render::triangle_list;

/// How far it lies off its face, in metres.
const LIFT_M: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) enum Stain {
    Hole,
    Scorch,
}

/// With each corner's place in the picture.
pub(super) type Piece = (Triangle, [Vec2; 3]);

/// `reach` is half of its side, in metres, and `number` varies its rim.
pub(super) fn cut(
    faces: &[Triangle],
    [point, normal]: [Vec3; 2],
    (stain, reach): (Stain, f32),
    number: i64,
) -> Vec<Piece> {
    let across = normal.any_orthonormal_vector() * reach;
    let up = normal.cross(across);
    // The shader takes whole multiples of four as the number and the kind.
    let variety = 4.0 * Vec2::new((number % 32) as f32, f32::from(stain as u8));
    let spot = |corner: Vec3| {
        Vec2::from([across, up].map(|axis| (corner - point).dot(axis))) / reach.powi(2)
    };
    let placed = |piece: Triangle| {
        (piece.map(|corner| corner + normal * LIFT_M), piece.map(|c| spot(c) + variety))
    };
    map::patch(faces, point, across, up).into_iter().map(placed).collect()
}

/// It starts with a triangle of no area, since a mesh may not be empty.
pub(super) fn mesh<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> Mesh {
    let (corners, spots): (Vec<_>, Vec<_>) =
        [default()].into_iter().chain(pieces.into_iter().copied()).unzip();
    triangle_list(corners.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, spots.into_flattened())
        .with_computed_flat_normals()
}
