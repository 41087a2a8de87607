//! A map's faces, and meshes of them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use holdover_shared::map::{Material, Piece};

use crate::render::triangle_list;

/// Panes that are closer together than this, in metres, may be drawn in the wrong order.
const SHARD_M: f32 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) at: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec4,
    pub(super) lightmap: Option<Vec2>,
}

pub(super) type Face = [Corner; 3];

/// At most `most` of them, or eight. Bevy sorts see-through meshes by their middles, which is right
/// only if each is small.
pub(super) fn shards(piece: &Piece, most: usize) -> Vec<Mesh> {
    let extent: f32 = faces(piece).map(|face| longest_edge(face).0.powi(2)).sum();
    let mut size = SHARD_M.max((extent / (4 * most.max(1)) as f32).sqrt());
    let mut small = Vec::new();
    faces(piece).for_each(|face| split(face, &|_| size, &mut small));
    loop {
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for face in &small {
            let middle = face.iter().map(|corner| corner.at).sum::<Vec3>() / 3.0;
            cells.entry((middle / size).floor().as_ivec3().to_array()).or_default().push(*face);
        }
        if cells.len() <= most.max(8) {
            return cells.values().map(|faces| mesh(&piece.material, faces)).collect();
        }
        size *= 2.0;
    }
}

/// Each with the colour of its material in its own.
pub(super) fn faces(piece: &Piece) -> impl Iterator<Item = Face> {
    piece.triangles.iter().enumerate().map(|(index, &[a, b, c])| {
        let flat = || [(b - a).cross(c - a).normalize_or(Vec3::Y); 3];
        let normals = piece.normals.get(index).copied().unwrap_or_else(flat);
        let uvs = piece.uvs.get(index).copied().unwrap_or_default();
        let colors = piece.colors.get(index).copied().unwrap_or([Vec4::ONE; 3]);
        [(0, a), (1, b), (2, c)].map(|(k, at)| Corner {
            at,
            normal: normals[k],
            uv: uvs[k],
            color: colors[k] * piece.material.color,
            lightmap: None,
        })
    })
}

/// Its length, and the face turned to start with it.
fn longest_edge([a, b, c]: Face) -> (f32, Face) {
    let turns =
        [[a, b, c], [b, c, a], [c, a, b]].map(|face| (face[0].at.distance(face[1].at), face));
    turns.into_iter().fold(turns[0], |best, next| if next.0 > best.0 { next } else { best })
}

/// The same face, seen from behind.
pub(super) fn reversed(&[a, b, c]: &Face) -> Face {
    [c, b, a].map(|corner| Corner { normal: -corner.normal, ..corner })
}

/// Halves it until its longest edge is within the `size` at that edge's middle.
pub(super) fn split(face: Face, size: &impl Fn(Vec3) -> f32, into: &mut Vec<Face>) {
    let (length, [a, b, c]) = longest_edge(face);
    if length <= size(a.at.midpoint(b.at)) {
        return into.push(face);
    }
    let middle = Corner {
        at: a.at.midpoint(b.at),
        normal: a.normal.midpoint(b.normal),
        uv: a.uv.midpoint(b.uv),
        color: a.color.midpoint(b.color),
        lightmap: None,
    };
    split([a, middle, c], size, into);
    split([middle, b, c], size, into);
}

pub(super) fn mesh(material: &Material, faces: &[Face]) -> Mesh {
    let corners = || faces.iter().flatten();
    let mut mesh = triangle_list(corners().map(|corner| corner.at).collect());
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(corners().map(|c| c.normal)));
    mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(corners().map(|c| c.color)));
    let lightmap: Option<Vec<_>> = corners().map(|corner| corner.lightmap).collect();
    if material.textures().any(|own| own.is_some()) || lightmap.is_some() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(corners().map(|c| c.uv)));
    }
    lightmap.into_iter().for_each(|uvs| mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, uvs));
    indexed(mesh)
}

/// With nothing but its shape.
pub(super) fn bare(faces: &[Face]) -> Mesh {
    indexed(triangle_list(faces.iter().flatten().map(|corner| corner.at).collect()))
}

fn indexed(mut mesh: Mesh) -> Mesh {
    mesh.merge_duplicate_vertices().expect("it is new, and has no indices");
    mesh
}
