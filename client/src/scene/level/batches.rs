//! Gathers a map's faces into few meshes: one set for each way of drawing, and one that casts the shadows.

use std::collections::BTreeMap;

use bevy::prelude::*;
use holdover_shared::map::{Map, Material, Opacity, Piece, Texture};

use super::mesh::{Face, faces};

/// The most faces in a mesh. A camera or a shadow split draws only the meshes that reach into it.
const MAX_FACES: usize = 2048;
/// Level ground that is this close to the lowest, in metres, has nothing under it to shade.
const LOWEST_M: f32 = 0.15;
/// A smaller face, in square metres, is not worth leaving out.
const WIDE_M2: f32 = 4.0;

/// Materials that differ only in colour are one, since faces carry their colour.
pub(super) fn by_material<'a>(
    pieces: impl Iterator<Item = &'a Piece>,
) -> Vec<(Material, Vec<Face>)> {
    let mut batches = BTreeMap::<_, (_, Vec<_>)>::new();
    for piece in pieces {
        let Material { pattern, opacity, two_sided, roughness, metallic, glow, .. } =
            &piece.material;
        let known = |own: &Texture| (own.file.as_ptr().addr(), own.wrap, own.crisp);
        let textures = Vec::from_iter(piece.material.textures().map(|own| own.map(known)));
        let cut = if let Opacity::CutOut(threshold) = opacity { *threshold } else { -1.0 };
        let numbers = [cut, *roughness, *metallic, glow.x, glow.y, glow.z].map(f32::to_bits);
        let key = (*pattern as u8, textures, *two_sided, numbers);
        batches
            .entry(key)
            .or_insert_with(|| (piece.material.clone(), Vec::new()))
            .1
            .extend(faces(piece));
    }
    batches.into_values().collect()
}

/// The opaque faces that can shade something. The ground would fill every shadow map for nothing.
pub(super) fn casters(map: &Map) -> Vec<Face> {
    let visible = || map.pieces.iter().filter(|piece| piece.material.visible);
    let is_ground = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().y > 0.5;
    let top = |[a, b, c]: [Vec3; 3]| a.y.max(b.y).max(c.y);
    let triangles = visible().flat_map(|piece| &piece.triangles).copied();
    let lowest = triangles.filter(|&own| is_ground(own)).map(top).fold(f32::MAX, f32::min);
    let both_sides = |piece: &Piece| {
        // A roof may have no face on top, and must still keep a lamplit room dark.
        let sides = 1 + usize::from(piece.material.two_sided || map.light.is_baked);
        Vec::from_iter(
            faces(piece).flat_map(|[a, b, c]| [[a, b, c], [c, b, a]].into_iter().take(sides)),
        )
    };
    let sun = map.sun.direction();
    let shades = |face: &Face| {
        let corners @ [a, b, c] = face.map(|corner| corner.at);
        let normal = (b - a).cross(c - a);
        let is_floor = normal.normalize_or_zero().y > 0.999 && normal.y / 2.0 > WIDE_M2;
        normal.dot(sun) > 0.0 && !(is_floor && top(corners) < lowest + LOWEST_M)
    };
    let opaque = visible().filter(|piece| piece.material.opacity == Opacity::Opaque);
    opaque.flat_map(both_sides).filter(shades).collect()
}

/// Halves them across their longest side until each part is small.
pub(super) fn parts<'a>(faces: &'a mut [Face], into: &mut Vec<&'a [Face]>) {
    if faces.len() <= MAX_FACES {
        return into.extend((!faces.is_empty()).then_some(&*faces));
    }
    let places = || faces.iter().map(|face| face[0].at);
    let size = places().fold(Vec3::MIN, Vec3::max) - places().fold(Vec3::MAX, Vec3::min);
    let axis = size.max_position();
    // Stably, so that faces that share corners stay near each other.
    let mut along = Vec::from_iter(places().map(|at| at[axis]));
    let half = along.len() / 2;
    let median = *along.select_nth_unstable_by(half, f32::total_cmp).1;
    faces.sort_by_key(|face| face[0].at[axis] >= median);
    let (near, far) = faces.split_at_mut(half);
    parts(near, into);
    parts(far, into);
}
