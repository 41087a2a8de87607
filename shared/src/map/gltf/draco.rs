//! Unpacks the meshes that Draco has compressed, into buffers that their accessors then read.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index, buffer};
use serde::Deserialize;

use super::container::Container;
use super::{damaged, find};
use crate::document::DocumentError;
use crate::map::budget::Budget;
use crate::map::draft::Draft;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";
/// What a face and a point take at the least, in bytes.
const ITEM_BYTES: usize = 12;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<buffer::View>,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) fn unpack(container: &mut Container, draft: &mut Draft) -> Result<(), DocumentError> {
    let mut meshes = std::mem::take(&mut container.root.meshes);
    for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let packed = primitive.extensions.as_ref().and_then(|all| all.others.get(EXTENSION));
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        // A file may hold the same mesh unpacked too.
        let lacks_data = |index: &Index<_>| {
            find(&container.root.accessors, *index).is_ok_and(|own| own.buffer_view.is_none())
        };
        if let Some(packed) =
            packed.filter(|_| positions.is_some_and(lacks_data) && draft.takes_second_edition())
        {
            let packed = Packed::deserialize(packed).map_err(damaged)?;
            unpack_one(container, primitive, &packed, draft)?;
        }
    }
    container.root.meshes = meshes;
    Ok(())
}

fn unpack_one(
    container: &mut Container,
    primitive: &mut Primitive,
    packed: &Packed,
    draft: &mut Draft,
) -> Result<(), DocumentError> {
    let (bytes, _) = container.view(packed.buffer_view)?;
    draft.spend(Budget::UnpackedBytes, bytes.len())?;
    let (room, faces) = (draft.spent.left(Budget::UnpackedBytes), Budget::Triangles.limit().0);
    let limits = DecodeLimits::default()
        .with_max_faces(faces.min(room / ITEM_BYTES) as u64)
        .with_max_points((3 * faces).min(room / ITEM_BYTES) as u64)
        .with_max_decoded_bytes(room as u64);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(&bytes).with_limits(limits), &mut mesh)
        .map_err(|error| damaged(format!("Draco: {error}")))?;

    let points = mesh.num_points();
    for (semantic, &id) in &packed.attributes {
        let Some(index) = primitive.attributes.get_mut(semantic) else { continue };
        let mut accessor = find(&container.root.accessors, *index)?.clone();
        let (Some(attribute), Valid(shape), Valid(kind)) =
            (mesh.attribute_by_unique_id(id), accessor.type_, accessor.component_type)
        else {
            return Err(damaged("a Draco mesh lacks an attribute"));
        };
        draft.spend(Budget::UnpackedBytes, points * shape.multiplicity() * size_of::<f32>())?;
        let is_whole = accessor.normalized && attribute.data_type().is_integral();
        let most = match kind.0 {
            ComponentType::I8 if is_whole => i8::MAX.into(),
            ComponentType::U8 if is_whole => u8::MAX.into(),
            ComponentType::I16 if is_whole => i16::MAX.into(),
            ComponentType::U16 if is_whole => u16::MAX.into(),
            _ => 1.0_f32,
        };
        let numbers = attribute.read_f32s(points, shape.multiplicity()).into_iter();
        (accessor.count, accessor.component_type) =
            (points.into(), Valid(GenericComponentType(ComponentType::F32)));
        *index = add(
            container,
            accessor,
            numbers.flat_map(|number| (number / most).to_le_bytes()).collect(),
        );
    }
    draft.spend(Budget::UnpackedBytes, mesh.num_faces() * ITEM_BYTES)?;
    let accessor = serde_json::json!({ "componentType": 5125, "type": "SCALAR", "count": 3 * mesh.num_faces() });
    let corners = mesh.faces().as_flattened().iter().flat_map(|point| point.0.to_le_bytes());
    primitive.indices =
        Some(add(container, Accessor::deserialize(accessor).map_err(damaged)?, corners.collect()));
    primitive.mode = Valid(gltf::json::mesh::Mode::Triangles);
    Ok(())
}

/// Adds an accessor like `model`, of new bytes.
fn add(container: &mut Container, model: Accessor, bytes: Vec<u8>) -> Index<Accessor> {
    let view = container.keep(bytes);
    let buffer_view = Some(Index::push(&mut container.root.buffer_views, view));
    let accessor =
        Accessor { buffer_view, byte_offset: None, normalized: false, sparse: None, ..model };
    Index::push(&mut container.root.accessors, accessor)
}
