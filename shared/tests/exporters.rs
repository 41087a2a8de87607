//! Valid glTF as other people's tools write it, and files that only look like it.

#[path = "support/model.rs"]
mod model;

use glam::Vec3;
use holdover_shared::files::Loaded;
use holdover_shared::map::{Bundle, Map, Stops};
use holdover_shared::protocol::Capabilities;
use model::{Model, floats};
use serde_json::{Value, json};

const SHARD: [[f32; 3]; 3] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.]];

fn refusal(files: &[(&str, &[u8])]) -> String {
    Bundle::pack(files.iter().copied()).build().unwrap_err().to_string()
}

/// It also checks that a client of the first release is told to update.
fn load(model: &Model) -> Map {
    let bundle = Bundle::pack([("test.glb", &model.glb()[..])]);
    let rules = Loaded::build(bundle.clone(), None, Default::default()).unwrap().rules;
    assert!(
        Capabilities::default().check(&rules).is_err() && Capabilities::OURS.check(&rules).is_ok()
    );
    bundle.build().unwrap()
}

/// The floor, and one triangle under `node`.
fn with_shard(mut node: Value) -> (Model, usize) {
    let mut model = Model::with_floor();
    let positions = model.vectors(&SHARD);
    let mesh = model.mesh(json!({ "attributes": { "POSITION": positions } }));
    node["mesh"] = mesh.into();
    model.place(node);
    (model, mesh)
}

fn shard(map: &Map) -> [Vec3; 3] {
    *map.pieces.last().unwrap().triangles.last().unwrap()
}

#[test]
fn an_empty_scene_beside_the_real_one_is_passed_over_whichever_is_chosen() {
    for chosen in [0, 1] {
        let mut model = Model::with_floor();
        model.add("scenes", json!({ "name": "Scene.001" }));
        model.json["scene"] = chosen.into();
        assert_eq!(load(&model).spawns[0].at, Vec3::Z * 5.0);
    }
}

#[test]
fn an_animation_of_something_that_is_no_node_is_left_out() {
    let mut model = Model::with_floor();
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/alphaCutoff" } });
    let channel = json!({ "sampler": 0, "target": { "path": "pointer", "extensions": pointer } });
    model.add(
        "animations",
        json!({ "channels": [channel], "samplers": [{ "input": 0, "output": 0 }] }),
    );
    assert_eq!(load(&model).pieces.len(), 1);
}

#[test]
fn a_hidden_node_is_not_drawn_and_its_maker_is_told_that_it_is_solid() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let (mut model, _) = with_shard(json!({ "name": "Blockout", "extensions": hidden }));
    model.add("extensionsRequired", "KHR_node_visibility".into());
    let map = load(&model);
    let material = &map.pieces[1].material;
    assert!(!material.visible && material.stops == Stops::Everything);
    assert!(map.warnings[0].contains("\"Blockout\" is hidden but solid"), "{:?}", map.warnings);
}

#[test]
fn a_material_of_diffuse_and_glossiness_keeps_its_colour() {
    let (mut model, mesh) = with_shard(json!({}));
    let glossy = json!({ "diffuseFactor": [1, 0.5, 0, 1], "glossinessFactor": 0.75 });
    let name = "KHR_materials_pbrSpecularGlossiness";
    let material = model.add("materials", json!({ "extensions": { name: glossy } }));
    model.json["meshes"][mesh]["primitives"][0]["material"] = material.into();
    model.add("extensionsRequired", name.into());
    let material = load(&model).pieces.remove(1).material;
    assert_eq!((material.color.to_array(), material.roughness), ([1.0, 0.5, 0.0, 1.0], 0.25));
}

#[test]
fn morph_weights_shape_a_mesh_and_the_nodes_win() {
    for (node, rise) in [(json!({}), 1.0), (json!({ "weights": [1.0] }), 2.0)] {
        let (mut model, mesh) = with_shard(node);
        let change = model.vectors(&[[0., 2., 0.]; 3]);
        model.json["meshes"][mesh]["primitives"][0]["targets"] = json!([{ "POSITION": change }]);
        model.json["meshes"][mesh]["weights"] = json!([0.5]);
        assert_eq!(shard(&load(&model)), SHARD.map(|corner| Vec3::from(corner) + Vec3::Y * rise));
    }
}

#[test]
fn a_skinned_mesh_lies_where_its_joints_put_it_and_not_where_its_node_is() {
    let (mut model, mesh) = with_shard(json!({ "skin": 0, "translation": [9, 9, 9] }));
    model.place(json!({ "name": "Bone", "translation": [0, 3, 0] }));
    let bind = model.view(&floats(&[glam::Mat4::from_translation(Vec3::NEG_Y).to_cols_array()]));
    let bind = model.add(
        "accessors",
        json!({ "bufferView": bind, "componentType": 5126, "count": 1, "type": "MAT4" }),
    );
    model.add("skins", json!({ "joints": [3], "inverseBindMatrices": bind }));
    let [joints, weights] = [[0.; 4], [1., 0., 0., 0.]].map(|each| model.vectors(&[each; 3]));
    let attributes = &mut model.json["meshes"][mesh]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    assert_eq!(shard(&load(&model)), SHARD.map(|corner| Vec3::from(corner) + Vec3::Y * 2.0));
}

#[test]
fn properties_on_a_mesh_count_unless_its_node_has_its_own() {
    for (own, spawns) in [(json!({}), 2), (json!({ "kind": "scenery" }), 1)] {
        let (mut model, mesh) = with_shard(json!({ "translation": [3, 0, 3], "extras": own }));
        model.json["meshes"][mesh]["extras"] = json!({ "Kind": "spawn", "targetNames": [] });
        let map = load(&model);
        assert!(map.spawns.len() == spawns && map.warnings.is_empty(), "{:?}", map.warnings);
    }
}

#[test]
fn a_git_lfs_pointer_is_named_as_one() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let gltf = br#"{ "buffers": [{ "uri": "yard.bin", "byteLength": 12345 }] }"#;
    for files in [&[("yard.glb", &pointer[..])][..], &[("yard.gltf", gltf), ("yard.bin", pointer)]]
    {
        assert!(refusal(files).contains("git lfs pull"), "{}", refusal(files));
    }
}

#[test]
fn json_that_would_fill_the_memory_is_refused_in_one_file_or_spread_over_many() {
    let list = |name: &str, item: &str, count: usize| {
        format!(
            r#"{{ "scenes": [{{ "nodes": [] }}], "{name}": [{}] }}"#,
            vec![item; count].join(",")
        )
    };
    let nested = format!(r#"{{ "extensions": {}0{} }}"#, r#"{"a":"#.repeat(100), "}".repeat(100));
    for text in [
        list("nodes", "{}", 3_900_000),
        list("nodes", &nested, 10_000),
        list("materials", "[]", 1_000_000),
    ] {
        assert!(refusal(&[("a.gltf", text.as_bytes())]).contains("kB of glTF entries"));
    }
    // What is not read still counts, so this takes no memory to test.
    let (model, names) =
        (list("cameras", "{}", 40_000), Vec::from_iter((0..21).map(|n| format!("{n}.gltf"))));
    let props = String::from_iter(names.iter().map(|name| format!("[[prop]]\nmodel = '{name}'\n")));
    let map = format!("version = 1\n{props}");
    let models = names.iter().map(|name| (name.as_str(), model.as_bytes()));
    let files = Vec::from_iter([("map.toml", map.as_bytes())].into_iter().chain(models));
    assert!(refusal(&files).contains("kB of glTF entries"), "{}", refusal(&files));
}

#[test]
fn features_and_lifts_that_lead_nowhere_count_against_their_limits() {
    for (name, limit) in [("@pad", 512), ("@lift", 64)] {
        let mut model = Model::with_floor();
        (0..limit).for_each(|_| model.place(json!({ "name": name })));
        assert!(load(&model).warnings[0].contains("needs `to`"));
        model.place(json!({ "name": name }));
        let message = refusal(&[("a.glb", &model.glb()[..])]);
        assert!(message.contains(&format!("the limit is {limit}")), "{message}");
    }
}

#[test]
fn a_lamps_colour_of_megabytes_on_many_nodes_is_a_warning() {
    let mut model = Model::with_floor();
    let lights = json!([{ "type": "point", "color": "x".repeat(4 << 20) }]);
    model.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": lights } });
    let node = json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    (0..20_000).for_each(|_| model.place(node.clone()));
    let bundle = Bundle::pack([("a.glb", &model.glb()[..])]);
    assert!(bundle.build().unwrap().warnings[0].contains("its lamps"));
}
