//! Turns one placed copy of a mesh into triangles in the world, anticlockwise from outside.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Affine3A, Vec3, Vec4Swizzles};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Mesh};
use serde::Deserialize;

use super::accessor::Accessor;
use super::container::Container;
use super::deform::{Deformer, Shape};
use super::{Marks, find, material};
use crate::document::DocumentError;
use crate::map::budget::Budget;
use crate::map::draft::Draft;
use crate::map::{Material, Piece};

/// What triangles must have in common to be one piece: their material, their marks, whether they have
/// texture coordinates and colours, and the mover that they are part of.
pub(super) type Surface = (Option<usize>, Marks, [bool; 2], Option<usize>);

pub(super) struct Copy<'a> {
    pub(super) mesh: Index<Mesh>,
    pub(super) placement: Affine3A,
    pub(super) marks: Marks,
    pub(super) shape: &'a Shape,
    pub(super) label: &'a str,
}

impl Copy<'_> {
    pub(super) fn add(
        &self,
        container: &Container,
        pieces: &mut BTreeMap<Surface, usize>,
        draft: &mut Draft,
    ) -> Result<(), DocumentError> {
        let named = |error| DocumentError(format!("{}: {error}", self.label));
        let primitives = &find(&container.root.meshes, self.mesh).map_err(named)?.primitives;
        draft.spend(Budget::Objects, primitives.len())?;
        for primitive in primitives {
            let Some(faces) = Faces::open(container, primitive).map_err(named)? else {
                draft.warn(|| {
                    format!("{} has loose points or edges, which are left out", self.label)
                });
                continue;
            };
            draft.spend(Budget::Triangles, faces.count).map_err(named)?;
            let morphed = (faces.count + 1).saturating_mul(self.shape.morphs.len());
            draft.spend(Budget::Morphs, morphed).map_err(named)?;
            let deformer = Deformer::open(container, primitive, self.shape).map_err(named)?;
            let details = [faces.uvs.is_some(), faces.colors.is_some()];
            let piece = match pieces.entry((
                primitive.material.map(|index| index.value()),
                self.marks,
                details,
                draft.building,
            )) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(slot) => *slot.insert(
                    draft.add_piece(self.material(container, primitive, &faces).map_err(named)?)?,
                ),
            };
            let first = draft.pieces[piece].triangles.len();
            faces.append(self, &deformer, &mut draft.pieces[piece]).map_err(named)?;
            draft.vet(piece, first, || self.label.to_owned())?;
        }
        Ok(())
    }

    fn material(
        &self,
        container: &Container,
        primitive: &Primitive,
        faces: &Faces,
    ) -> Result<Material, DocumentError> {
        let convert = |index| {
            material::convert(
                container,
                find(&container.root.materials, index)?,
                faces.uvs.is_some(),
            )
        };
        let material = primitive.material.map(convert).transpose()?.unwrap_or_default();
        Ok(Material { stops: self.marks.stops, visible: self.marks.visible, ..material })
    }
}

/// The least and the greatest corner of a mesh, as the file states them.
pub(super) fn bounds(container: &Container, mesh: Index<Mesh>) -> Result<[Vec3; 2], DocumentError> {
    let (root, mut bounds) = (&container.root, [Vec3::MAX, Vec3::MIN]);
    let primitives = find(&root.meshes, mesh)?.primitives.iter();
    for &index in
        primitives.flat_map(|primitive| primitive.attributes.get(&Valid(Semantic::Positions)))
    {
        let positions = find(&root.accessors, index)?;
        for corner in [&positions.min, &positions.max].into_iter().flatten() {
            let corner = Vec3::deserialize(corner).map_err(super::damaged)?;
            bounds = [bounds[0].min(corner), bounds[1].max(corner)];
        }
    }
    Ok(bounds)
}

/// A primitive that has some.
struct Faces {
    count: usize,
    mode: Mode,
    indices: Option<Accessor>,
    positions: Accessor,
    normals: Option<Accessor>,
    uvs: Option<(Accessor, glam::Affine2)>,
    colors: Option<Accessor>,
}

impl Faces {
    fn open(container: &Container, primitive: &Primitive) -> Result<Option<Self>, DocumentError> {
        let open = |index: Option<&Index<_>>| {
            index.map(|&index| Accessor::open(container, index)).transpose()
        };
        let attribute = |semantic| open(primitive.attributes.get(&Valid(semantic)));
        let (Some(positions), Valid(mode)) = (attribute(Semantic::Positions)?, primitive.mode)
        else {
            return Ok(None);
        };
        let indices = open(primitive.indices.as_ref())?;
        let corners = indices.as_ref().unwrap_or(&positions).count;
        let count = match mode {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            _ => return Ok(None),
        };
        let material =
            primitive.material.map(|index| find(&container.root.materials, index)).transpose()?;
        let uvs = match material.and_then(material::mapping) {
            Some((set, mapping)) => attribute(Semantic::TexCoords(set))?.map(|uvs| (uvs, mapping)),
            None => None,
        };
        let (normals, colors) = (attribute(Semantic::Normals)?, attribute(Semantic::Colors(0))?);
        Ok(Some(Self { count, mode, indices, positions, normals, uvs, colors }))
    }

    fn append(
        &self,
        &Copy { placement, shape, .. }: &Copy,
        deformer: &Deformer,
        piece: &mut Piece,
    ) -> Result<(), DocumentError> {
        // A mirror turns faces inside out, and an uneven scale tilts normals the other way.
        let mirrored = (placement.matrix3.determinant() < 0.0) != shape.is_mirrored();
        let for_normals = placement.matrix3.inverse().transpose();
        for face in 0..self.count {
            let [a, b, c] = match self.mode {
                Mode::TriangleStrip => [face, face + 1 + face % 2, face + 2 - face % 2],
                Mode::TriangleFan => [0, face + 1, face + 2],
                _ => [3 * face, 3 * face + 1, 3 * face + 2],
            };
            let mut vertices = if mirrored { [a, c, b] } else { [a, b, c] };
            if let Some(indices) = &self.indices {
                vertices = each(vertices, |corner| indices.index(corner))?;
            }
            let read = |accessor: &Accessor| each(vertices, |vertex| accessor.vector(vertex));
            let position = |at| deformer.position(at, self.positions.vector(at)?.xyz());
            let [a, b, c] =
                each(vertices, position)?.map(|point| placement.transform_point3(point));
            let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let normals =
                |all: &Accessor| each(vertices, |at| deformer.normal(at, all.vector(at)?.xyz()));
            let normals = self.normals.as_ref().map(normals).transpose()?;
            piece.triangles.push([a, b, c]);
            piece.normals.push(
                normals.map_or([flat; 3], |all| all.map(|n| (for_normals * n).normalize_or(flat))),
            );
            if let Some((uvs, mapping)) = &self.uvs {
                piece.uvs.push(read(uvs)?.map(|uv| mapping.transform_point2(uv.xy())));
            }
            piece.colors.extend(self.colors.as_ref().map(read).transpose()?);
        }
        Ok(())
    }
}

fn each<T>(
    [a, b, c]: [usize; 3],
    read: impl Fn(usize) -> Result<T, DocumentError>,
) -> Result<[T; 3], DocumentError> {
    Ok([read(a)?, read(b)?, read(c)?])
}
