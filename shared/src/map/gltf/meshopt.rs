//! Unpacks the buffer views that Meshopt has compressed.

use gltf::json::Buffer;
use meshopt::{decode_index_buffer, decode_index_sequence, decode_vertex_buffer, typed_to_bytes};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::container::Container;
use super::damaged;
use super::schema::Root;
use crate::document::{DocumentError, refuse};
use crate::map::budget::Budget;
use crate::map::draft::Draft;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

/// A file that does not require the extension has the same data unpacked too.
fn extension<'a>(root: &Root, all: &'a Map<String, Value>) -> Option<&'a Value> {
    let is_required = |name: &&str| root.extensions_required.iter().any(|own| own == name);
    EXTENSIONS.into_iter().find_map(|name| all.get(name).filter(|_| is_required(&name)))
}

/// Whether a buffer only stands for what is unpacked.
pub(super) fn makes_needless(root: &Root, buffer: &Buffer) -> bool {
    let own = buffer.extensions.as_ref().and_then(|all| extension(root, &all.others));
    own.is_some_and(|own| own["fallback"] == true)
}

pub(super) fn unpack(container: &mut Container, draft: &mut Draft) -> Result<(), DocumentError> {
    let mut views = Vec::new();
    for (index, view) in container.root.buffer_views.iter().enumerate() {
        if let Some(own) =
            view.extensions.as_ref().and_then(|all| extension(&container.root, &all.others))
        {
            let packed = Packed::deserialize(own).map_err(damaged)?;
            draft.spend(Budget::UnpackedBytes, packed.count.saturating_mul(packed.byte_stride))?;
            views.push((index, packed));
        }
    }
    for (index, packed) in views {
        let bytes = container.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
        let mut view = container.keep(packed.decode(&bytes)?);
        view.byte_stride = container.root.buffer_views[index].byte_stride;
        container.root.buffer_views[index] = view;
    }
    Ok(())
}

impl Packed {
    /// The library aborts on a stride or a count that does not suit the mode, so it is given none.
    fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, DocumentError> {
        let (count, filter) = (self.count, self.filter.as_deref().unwrap_or("NONE"));
        let vertices = |stride: usize| {
            // The library takes a stride only as the size of a type.
            macro_rules! by_stride {
                ($($words:literal)*) => {
                    match stride {
                        $(_ if stride == 4 * $words => finish(decode_vertex_buffer::<[u32; $words]>(bytes, count), |all| {
                            if filter == "EXPONENTIAL" {
                                meshopt::decode_filter_exp(all);
                            }
                        }),)*
                        _ => refuse!("a compressed vertex has {stride} bytes, and must have 4 to 128 in steps of 4"),
                    }
                };
            }
            by_stride!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
        };
        match (self.mode.as_str(), filter, self.byte_stride) {
            ("TRIANGLES", _, 2) if count % 3 == 0 => {
                finish(decode_index_buffer::<u16>(bytes, count), |_| {})
            }
            ("TRIANGLES", _, 4) if count % 3 == 0 => {
                finish(decode_index_buffer::<u32>(bytes, count), |_| {})
            }
            ("INDICES", _, 2) => finish(decode_index_sequence::<u16>(bytes, count), |_| {}),
            ("INDICES", _, 4) => finish(decode_index_sequence::<u32>(bytes, count), |_| {}),
            ("ATTRIBUTES", "NONE" | "EXPONENTIAL", stride) => vertices(stride),
            ("ATTRIBUTES", "OCTAHEDRAL", 4) => {
                finish(decode_vertex_buffer(bytes, count), meshopt::decode_filter_oct::<i8>)
            }
            ("ATTRIBUTES", "OCTAHEDRAL", 8) => {
                finish(decode_vertex_buffer(bytes, count), meshopt::decode_filter_oct::<i16>)
            }
            ("ATTRIBUTES", "QUATERNION", 8) => {
                finish(decode_vertex_buffer(bytes, count), meshopt::decode_filter_quat)
            }
            ("ATTRIBUTES", "COLOR", 4) => {
                finish(decode_vertex_buffer(bytes, count), meshopt::decode_filter_color::<u8>)
            }
            ("ATTRIBUTES", "COLOR", 8) => {
                finish(decode_vertex_buffer(bytes, count), meshopt::decode_filter_color::<u16>)
            }
            _ => Err(damaged("Meshopt data whose mode, filter and sizes do not go together")),
        }
    }
}

fn finish<T>(
    decoded: meshopt::Result<Vec<T>>,
    filter: impl FnOnce(&mut [T]),
) -> Result<Vec<u8>, DocumentError> {
    let mut items = decoded.map_err(|_| damaged("Meshopt data that does not unpack"))?;
    filter(&mut items);
    Ok(typed_to_bytes(&items).to_vec())
}
