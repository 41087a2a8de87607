//! Writes glTF files for tests and benchmarks.

use serde_json::{Value, json};

pub(crate) struct Model {
    pub(crate) json: Value,
    data: Vec<u8>,
}

pub(crate) fn floats<const N: usize>(items: &[[f32; N]]) -> Vec<u8> {
    items.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl Model {
    /// One with a floor of 40 m, and a spawn on it.
    pub(crate) fn with_floor() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] });
        let mut model = Self { json, data: Vec::new() };
        let floor =
            model.quad([[-20., 0., 20.], [20., 0., 20.], [20., 0., -20.], [-20., 0., -20.]], None);
        model.place(json!({ "name": "Floor", "mesh": floor }));
        model.place(json!({ "name": "spawn", "translation": [0, 0, 5] }));
        model
    }

    /// Appends to one of the file's lists, and returns the index.
    pub(crate) fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self
            .json
            .as_object_mut()
            .unwrap()
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Adds a node at the top of the scene.
    pub(crate) fn place(&mut self, node: Value) {
        let index = self.add("nodes", node);
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub(crate) fn vectors<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let view = self.view(&floats(items));
        self.add("accessors", json!({ "bufferView": view, "componentType": 5126, "count": items.len(), "type": format!("VEC{N}") }))
    }

    pub(crate) fn mesh(&mut self, primitive: Value) -> usize {
        self.add("meshes", json!({ "primitives": [primitive] }))
    }

    /// A fan without indices or normals, anticlockwise from its lower left corner.
    pub(crate) fn quad(&mut self, corners: [[f32; 3]; 4], material: Option<usize>) -> usize {
        let (positions, uvs) =
            (self.vectors(&corners), self.vectors(&[[0., 1.], [1., 1.], [1., 0.], [0., 0.]]));
        let bound = |pick: fn(f32, f32) -> f32| {
            json!([0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis]).reduce(pick)))
        };
        let accessor = &mut self.json["accessors"][positions];
        (accessor["min"], accessor["max"]) = (bound(f32::min), bound(f32::max));
        self.mesh(json!({ "mode": 6, "material": material, "attributes": { "POSITION": positions, "TEXCOORD_0": uvs } }))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.data.len() }]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [total, json_size, data_size] =
            [28 + json.len() + self.data.len(), json.len(), self.data.len()]
                .map(|size| (size as u32).to_le_bytes());
        [
            b"glTF\x02\0\0\0",
            &total[..],
            &json_size,
            b"JSON",
            &json,
            &data_size,
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }
}
