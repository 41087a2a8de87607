//! Writes the glTF model: meshes of faces, and objects whose properties say what they are.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Quat};
use serde_json::{Value, json};

use super::UNITS_PER_M;
use super::brush::{Face, Polygon};
use super::skin::Look;
use super::textures::Textures;
use crate::document::DocumentError;

/// Linear. A missing texture gets one by its name, unless that has one of the words.
const STONES: [[f32; 3]; 5] = [
    [0.42, 0.36, 0.28],
    [0.3, 0.3, 0.31],
    [0.36, 0.24, 0.17],
    [0.24, 0.28, 0.3],
    [0.46, 0.43, 0.37],
];
const LIQUIDS: [(&str, [f32; 3]); 4] = [
    ("lava", [0.9, 0.22, 0.02]),
    ("slime", [0.16, 0.36, 0.04]),
    ("tele", [0.3, 0.12, 0.7]),
    ("water", [0.05, 0.2, 0.3]),
];
const TRANSLUCENT_ALPHA: f32 = 0.55;
const GLOW: f32 = 0.7;
/// A texture that is no larger than this, in pixels, is drawn as squares.
const CRISP_SIDE: f64 = 256.0;

/// A texture's name, and how it is drawn.
type Paint = (String, Look);

/// For each paint, the corners of its triangles: a position and texture coordinates.
#[derive(Default)]
pub(super) struct Mesh(BTreeMap<Paint, Vec<[f32; 5]>>);

impl Mesh {
    /// `size` is that of the face's texture, in pixels.
    pub(super) fn add(&mut self, face: &Face, polygon: &Polygon, look: Look, size: DVec2) {
        let texture = if look == Look::Unseen { String::new() } else { face.skin.texture.clone() };
        // Near zero, where single precision is good.
        let first = (face.texel(polygon[0]) / size).floor();
        let corner = |point: DVec3| {
            let ([x, y, z], uv) = (metres(point), (face.texel(point) / size - first).as_vec2());
            [x, y, z, uv.x, uv.y]
        };
        let fan = polygon[1..].array_windows().flat_map(|&[b, c]| [polygon[0], b, c].map(corner));
        self.0.entry((texture, look)).or_default().extend(fan);
    }
}

/// With Y up. It is rounded to a 32nd of a unit, so that faces that meet share their corners exactly.
pub(super) fn metres(point: DVec3) -> [f32; 3] {
    [point.x, point.z, -point.y]
        .map(|units| ((units * 32.0).round() / 32.0 / UNITS_PER_M) as f32 + 0.0)
}

#[derive(Default)]
pub(super) struct Model {
    nodes: Vec<Value>,
    /// Those that are inside no other.
    top: Vec<usize>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    data: Vec<u8>,
    /// Each with the index of its material.
    paints: BTreeMap<Paint, usize>,
}

impl Model {
    /// `yaw` is Quake's. Each of `meshes` comes with its own properties, and lies relative to `at`.
    pub(super) fn add(
        &mut self,
        name: &str,
        (at, yaw): (DVec3, f64),
        properties: Value,
        meshes: Vec<(Mesh, Value)>,
    ) {
        let meshes = meshes.into_iter().filter(|(mesh, _)| !mesh.0.is_empty());
        let children = Vec::from_iter(meshes.map(|(mesh, mut properties)| {
            properties["kind"] = "scenery".into();
            let node = json!({ "name": name, "mesh": self.add_mesh(mesh), "extras": properties });
            push(&mut self.nodes, node)
        }));
        let rotation = Quat::from_rotation_y((yaw - 90.0).rem_euclid(360.0).to_radians() as f32);
        let node = json!({ "name": name, "translation": metres(at), "rotation": rotation, "extras": properties, "children": children });
        self.top.push(push(&mut self.nodes, node));
    }

    fn add_mesh(&mut self, mesh: Mesh) -> usize {
        let primitives = Vec::from_iter(mesh.0.into_iter().map(|(paint, corners)| {
            let view = self.add_view(&Vec::from_iter(corners.as_flattened().iter().flat_map(|number| number.to_le_bytes())));
            self.views[view]["byteStride"] = size_of::<[f32; 5]>().into();
            let [positions, uvs] = [("VEC3", 0), ("VEC2", 12)].map(|(shape, offset)| {
                let accessor = json!({ "bufferView": view, "byteOffset": offset, "componentType": 5126, "count": corners.len(), "type": shape });
                push(&mut self.accessors, accessor)
            });
            let next = self.paints.len();
            json!({ "material": *self.paints.entry(paint).or_insert(next), "attributes": { "POSITION": positions, "TEXCOORD_0": uvs } })
        }));
        push(&mut self.meshes, json!({ "primitives": primitives }))
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        push(&mut self.views, view)
    }

    pub(super) fn glb(mut self, pictures: Textures) -> Result<Vec<u8>, DocumentError> {
        let (mut images, mut textures, mut indices) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (name, picture) in
            pictures.all.iter().filter_map(|(name, own)| Some((name, own.as_ref()?)))
        {
            let source = push(&mut images, json!({ "bufferView": self.add_view(&picture.file) }));
            let sampler = (picture.size.max_element() <= CRISP_SIDE).then_some(0);
            indices
                .insert(name, push(&mut textures, json!({ "source": source, "sampler": sampler })));
        }
        let mut materials = vec![Value::Null; self.paints.len()];
        for ((name, look), &index) in &self.paints {
            materials[index] = material(name, *look, indices.get(name).copied());
        }
        let root = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": self.top }], "nodes": self.nodes, "meshes": self.meshes,
            "accessors": self.accessors, "bufferViews": self.views, "buffers": [{ "byteLength": self.data.len() }],
            "materials": materials, "textures": textures, "images": images, "samplers": [{ "magFilter": 9728 }],
        });
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = gltf::Glb {
            header,
            json: root.to_string().into_bytes().into(),
            bin: Some(self.data.into()),
        };
        glb.to_vec().map_err(|error| DocumentError(error.to_string()))
    }
}

fn material(name: &str, look: Look, texture: Option<usize>) -> Value {
    let lower = name.to_lowercase();
    let stone = STONES[lower.bytes().map(usize::from).sum::<usize>() % STONES.len()];
    let liquid = LIQUIDS.iter().find(|(word, _)| lower.contains(word) && look != Look::Opaque);
    let color = texture.map_or(liquid.map_or(stone, |own| own.1), |_| [1.0; 3]);
    let (mode, alpha) = match look {
        Look::CutOut => ("MASK", 1.0),
        Look::Translucent => ("BLEND", TRANSLUCENT_ALPHA),
        _ => ("OPAQUE", 1.0),
    };
    let (texture, glows) = (texture.map(|index| json!({ "index": index })), look == Look::Glowing);
    json!({
        "name": name,
        "alphaMode": mode,
        "doubleSided": look == Look::Translucent,
        "emissiveFactor": color.map(|part| part * GLOW * f32::from(glows)),
        "emissiveTexture": texture.as_ref().filter(|_| glows),
        "pbrMetallicRoughness": {
            "baseColorFactor": [color[0], color[1], color[2], alpha], "baseColorTexture": texture, "metallicFactor": 0,
        },
    })
}

/// Returns its index.
fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}
