//! Opens a `.glb` or `.gltf` file, with the buffers and pictures that it holds or refers to.

use std::io::Cursor;

use base64::Engine;
use bytes::Bytes;
use gltf::json::buffer::View;
use gltf::json::{Image, Index};

use super::schema::{self, Root};
use super::{damaged, draco, find, meshopt};
use crate::document::{DocumentError, refuse};
use crate::map::budget::Budget;
use crate::map::bundle::{self, Source};
use crate::map::draft::Draft;

/// The longest side of a texture, in pixels, which every graphics card takes.
pub(in crate::map) const MAX_TEXTURE_SIDE: u32 = 8192;
/// The most commas in one file's JSON, as in every edition.
const MAX_JSON_ENTRIES: usize = 4_000_000;
/// Required extensions that are understood, or that change only what is left out anyway.
const UNDERSTOOD: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_unlit",
];
/// The same from the second edition on, by how their names start. So is Meshopt.
const UNDERSTOOD_LATER: [&str; 6] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    draco::EXTENSION,
];
/// What a checkout without Git LFS has in place of each large file.
const LFS_POINTER: &[u8] = b"version https://git-lfs";
const LFS_FAULT: &str = "is only a Git LFS pointer (install Git LFS, and run `git lfs pull`)";

pub(super) struct Container {
    pub(super) root: Root,
    buffers: Vec<Bytes>,
    /// `None` where there is a warning instead.
    pub(super) pictures: Vec<Option<Bytes>>,
}

impl Container {
    pub(super) fn open(
        name: &str,
        source: &mut dyn Source,
        draft: &mut Draft,
    ) -> Result<Self, DocumentError> {
        if !crate::map::is_gltf(name) {
            refuse!("a model must be a .glb or .gltf file");
        }
        let Some(file) = source.read(name)? else { refuse!("there is no such file") };
        if file.starts_with(LFS_POINTER) {
            refuse!("it {LFS_FAULT}");
        }
        let (json, blob) = split(&file)?;
        if json.iter().filter(|&&byte| byte == b',').count() > MAX_JSON_ENTRIES {
            refuse!("it describes too much: the limit is {MAX_JSON_ENTRIES} entries of JSON");
        }
        draft.spend(Budget::ParsedKilobytes, schema::parsed_bytes(&json) / 1000)?;
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
        let root: Root = serde_json::from_slice(json).map_err(damaged)?;
        if root.defeats_first_edition() {
            draft.takes_second_edition();
        }
        let mut understood = |name: &str| {
            let mut later = UNDERSTOOD_LATER.iter().chain(&meshopt::EXTENSIONS);
            UNDERSTOOD.contains(&name)
                || (later.any(|start| name.starts_with(start)) && draft.takes_second_edition())
        };
        if let Some(extension) = root.extensions_required.iter().find(|name| !understood(name)) {
            refuse!(
                "it needs the extension {extension:.100?}, which Holdover lacks: export again without it"
            );
        }
        draft.spend(Budget::Objects, root.buffers.len() + root.images.len())?;

        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            buffers.push(match &buffer.uri {
                _ if meshopt::makes_needless(&root, buffer) => Bytes::new(),
                None => blob.clone().unwrap_or_default(),
                Some(uri) => {
                    fetch(name, uri, &[".bin", ".glbin", ".glbuf"], source)?.map_err(|fault| {
                        DocumentError(format!(
                            "its data file {fault}: keep it beside the .gltf file"
                        ))
                    })?
                }
            });
        }
        let mut container = Self { root, buffers, pictures: Vec::new() };
        meshopt::unpack(&mut container, draft)?;
        draco::unpack(&mut container, draft)?;
        for (index, image) in container.root.images.iter().enumerate() {
            let picture = container.picture(name, index, image, source, draft)?;
            container.pictures.push(picture);
        }
        Ok(container)
    }

    /// A view's bytes, and the stride of what is in them.
    pub(super) fn view(&self, index: Index<View>) -> Result<(Bytes, Option<usize>), DocumentError> {
        let view = find(&self.root.buffer_views, index)?;
        let start = view.byte_offset.unwrap_or_default().0;
        let bytes = self.slice(view.buffer.value(), start, view.byte_length.0)?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    pub(super) fn slice(
        &self,
        buffer: usize,
        start: u64,
        length: u64,
    ) -> Result<Bytes, DocumentError> {
        let end = start.saturating_add(length);
        let buffer = self.buffers.get(buffer).filter(|buffer| end <= buffer.len() as u64);
        Ok(buffer
            .ok_or_else(|| damaged("a buffer is cut short"))?
            .slice(start as usize..end as usize))
    }

    /// Adds a buffer, and returns a view of all of it.
    pub(super) fn keep(&mut self, bytes: Vec<u8>) -> View {
        let (buffer, byte_length) = (Index::new(self.buffers.len() as u32), bytes.len().into());
        self.buffers.push(bytes.into());
        let (byte_offset, byte_stride, name, target, extensions, extras) = Default::default();
        View { buffer, byte_length, byte_offset, byte_stride, name, target, extensions, extras }
    }

    fn picture(
        &self,
        model: &str,
        index: usize,
        image: &Image,
        source: &mut dyn Source,
        draft: &mut Draft,
    ) -> Result<Option<Bytes>, DocumentError> {
        let label = image
            .name
            .as_ref()
            .map_or(format!("texture {index}"), |name| format!("texture {name:.100?}"));
        let file = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => fetch(model, uri, &[".png", ".jpg", ".jpeg", ".webp"], source)?,
            (None, Some(view)) => Ok(self.view(view)?.0),
            (None, None) => Err("is missing".to_owned()),
        };
        draft.spend(Budget::TextureBytes, file.as_ref().map_or(0, Bytes::len))?;
        let measured = file.and_then(|file| {
            let reader = image::ImageReader::new(Cursor::new(&file)).with_guessed_format().ok();
            let size = reader.and_then(|reader| reader.into_dimensions().ok());
            Ok((size.ok_or("is not a PNG, JPEG or WebP picture")?, file))
        });
        match measured {
            Ok(((width, height), _)) if width.max(height) > MAX_TEXTURE_SIDE => {
                refuse!(
                    "{label} is {width}×{height} pixels, and the limit is {MAX_TEXTURE_SIDE} a side"
                )
            }
            Ok(((width, height), file)) => {
                draft.spend(Budget::TexturePixels, (width * height) as usize)?;
                Ok(Some(file))
            }
            Err(fault) => {
                draft.warn(|| format!("{label} {fault}, so it is drawn as a plain colour"));
                Ok(None)
            }
        }
    }
}

/// The JSON, and the binary chunk of a `.glb`.
fn split(file: &Bytes) -> Result<(Bytes, Option<Bytes>), DocumentError> {
    if !file.starts_with(b"glTF") {
        return Ok((file.clone(), None));
    }
    let stated =
        file.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length));
    if stated.is_none_or(|length| !(12..=file.len()).contains(&(length as usize))) {
        return Err(damaged("the file is cut short"));
    }
    let glb = gltf::Glb::from_slice(file).map_err(damaged)?;
    Ok((file.slice_ref(&glb.json), glb.bin.map(|bin| file.slice_ref(&bin))))
}

/// What `uri` holds or names; or else a phrase that says why not. A file is read only if it has one
/// of `endings`, so that a map cannot have a server send out what else lies in its folder.
fn fetch(
    model: &str,
    uri: &str,
    endings: &[&str],
    source: &mut dyn Source,
) -> Result<Result<Bytes, String>, DocumentError> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) =
            data.split_once(";base64,").ok_or_else(|| damaged("data that is not base64"))?;
        return Ok(Ok(base64::prelude::BASE64_STANDARD.decode(encoded).map_err(damaged)?.into()));
    }
    let name =
        bundle::resolve(model, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())?;
    if !endings.iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        return Ok(Err(format!("({name:.200?}) does not end in {}", endings.join(" or "))));
    }
    Ok(match source.read(&name)? {
        Some(file) if file.starts_with(LFS_POINTER) => Err(format!("({name:.200?}) {LFS_FAULT}")),
        file => file.ok_or(format!("({name:.200?}) is missing")),
    })
}
