//! glTF as it is downloaded: compressed, with more textures, and with names that were meant for others.

#[path = "support/model.rs"]
mod model;

use base64::Engine;
use glam::Vec3;
use holdover_shared::map::{Bundle, Map};
use model::Model;
use serde_json::{Value, json};

const WALL: [[f32; 3]; 4] = [[-1., 0., 0.], [1., 0., 0.], [1., 2., 0.], [-1., 2., 0.]];
/// That wall, as Draco's own encoder packs it.
const DRACO_WALL: &str = "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCmAAAAAAA/z8AAAAAgL8AAAAAAAAAAAAAAEAO";

fn load(model: &Model) -> Result<Map, String> {
    Bundle::pack([("test.glb", &model.glb()[..])]).build().map_err(|error| error.to_string())
}

fn requiring(extension: &str) -> Model {
    let mut model = Model::with_floor();
    model.json["extensionsRequired"] = json!([extension]);
    model
}

fn assert_has_the_wall(map: &Map) {
    let faces = map.pieces.iter().flat_map(|piece| &piece.triangles).skip(2);
    let areas = Vec::from_iter(faces.map(|&[a, b, c]| (b - a).cross(c - a) / 2.0));
    assert!(matches!(areas[..], [a, b] if (a + b).abs_diff_eq(Vec3::Z * 4.0, 1e-3)), "{areas:?}");
}

fn with_draco(bytes: &[u8]) -> Model {
    let mut model = requiring("KHR_draco_mesh_compression");
    let packed = json!({ "bufferView": model.view(bytes), "attributes": { "POSITION": 0 } });
    let positions =
        model.add("accessors", json!({ "componentType": 5126, "count": 4, "type": "VEC3" }));
    let mesh = model.mesh(json!({
        "attributes": { "POSITION": positions },
        "extensions": { "KHR_draco_mesh_compression": packed },
    }));
    model.place(json!({ "mesh": mesh }));
    model
}

/// `change` is made to what the file says of its positions.
fn with_meshopt(change: impl FnOnce(&mut Value)) -> Model {
    let mut model = requiring("EXT_meshopt_compression");
    let mut accessor = |bytes: Vec<u8>, (mode, count, stride), (kind, shape)| {
        let index = model.view(&bytes);
        let view = &mut model.json["bufferViews"][index];
        let mut packed = view.clone();
        (packed["mode"], packed["count"]) = (json!(mode), json!(count));
        packed["byteStride"] = json!(stride);
        view["extensions"] = json!({ "EXT_meshopt_compression": packed });
        let own =
            json!({ "bufferView": index, "componentType": kind, "count": count, "type": shape });
        (index, model.add("accessors", own))
    };
    let corners = meshopt::encode_vertex_buffer(&WALL).unwrap();
    let (view, positions) = accessor(corners, ("ATTRIBUTES", 4, 12), (5126, "VEC3"));
    let faces = meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4).unwrap();
    let (_, indices) = accessor(faces, ("TRIANGLES", 6, 2), (5123, "SCALAR"));
    change(&mut model.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"]);
    let mesh = model.mesh(json!({ "indices": indices, "attributes": { "POSITION": positions } }));
    model.place(json!({ "mesh": mesh }));
    model
}

#[test]
fn a_draco_mesh_is_unpacked_and_no_damage_to_it_does_harm() {
    let whole = base64::prelude::BASE64_STANDARD.decode(DRACO_WALL).unwrap();
    assert_has_the_wall(&load(&with_draco(&whole)).unwrap());
    assert!(load(&with_draco(&whole[..40])).unwrap_err().contains("Draco"));
    let damages = (0..whole.len()).flat_map(|at| [0, 0x7f, 0xff].map(|byte| (at, byte)));
    let is_refused = |&(at, byte): &(usize, u8)| {
        let mut damaged = whole.clone();
        damaged[at] = byte;
        load(&with_draco(&damaged)).is_err()
    };
    assert!(damages.filter(is_refused).count() > 50);
}

#[test]
fn a_meshopt_mesh_is_unpacked_and_the_sizes_that_it_claims_are_checked_first() {
    assert_has_the_wall(&load(&with_meshopt(|_| {})).unwrap());
    for (key, value, cause) in [
        ("count", json!(1_u64 << 40), "once unpacked"),
        ("count", json!(4000), "does not unpack"),
        ("byteStride", json!(7), "steps of 4"),
        ("mode", json!("TRIANGLES"), "do not go together"),
    ] {
        let error = load(&with_meshopt(|packed| packed[key] = value)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_material_keeps_all_five_textures_from_a_webp_file() {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4).write_to(&mut file, image::ImageFormat::WebP).unwrap();
    let mut model = requiring("EXT_texture_webp");
    let view = model.view(file.get_ref());
    model.add("images", json!({ "bufferView": view, "mimeType": "image/webp" }));
    model.add("textures", json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } }));
    let used = json!({ "index": 0 });
    let material = model.add(
        "materials",
        json!({
            "pbrMetallicRoughness": { "baseColorTexture": used, "metallicRoughnessTexture": used },
            "normalTexture": used, "occlusionTexture": used, "emissiveTexture": used,
            "emissiveFactor": [1, 1, 1],
        }),
    );
    let mesh = model.quad(WALL, Some(material));
    model.place(json!({ "mesh": mesh }));
    let map = load(&model).unwrap();
    let textures = map.pieces.last().unwrap().material.textures().flatten();
    assert_eq!(Vec::from_iter(textures.map(|own| &own.file[..])), [&file.get_ref()[..]; 5]);
    assert_eq!(map.warnings, [""; 0]);
}

/// With a point lamp of Blender's 100 W under each name.
fn with_lamps(names: &[&str]) -> Model {
    let mut model = Model::with_floor();
    let light = json!({ "type": "point", "intensity": 5435, "color": [1, 0, 0] });
    model.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
    for name in names {
        let held = json!({ "KHR_lights_punctual": { "light": 0 } });
        model.place(json!({ "name": name, "translation": [0, 3, 0], "extensions": held }));
    }
    model
}

#[test]
fn what_is_left_out_or_taken_for_something_else_is_said_and_a_strangers_property_is_not() {
    let mut model = with_lamps(&["Point"]);
    let mesh = model.quad(WALL, None);
    for (name, z) in [("target_practice", 0), ("Spawn Room", 2), ("spawn blue", 4), ("@Dorr", 6)] {
        model.place(json!({ "name": name, "translation": [0, 0, z], "mesh": mesh }));
    }
    model.place(json!({ "name": "Crate", "mesh": mesh, "extras": { "tape": 3 } }));
    model.add("animations", json!({ "channels": [], "samplers": [] }));
    let warnings = load(&model).unwrap().warnings;
    let said =
        ["did you mean `@door`", "lose their meshes (2, such as", "animations (1)", "lamps (1)"];
    assert_eq!(warnings.len(), said.len(), "{warnings:#?}");
    assert!(warnings.iter().zip(said).all(|(own, part)| own.contains(part)), "{warnings:#?}");
}

#[test]
fn lamps_shine_once_one_is_marked_or_the_level_was_not_made_for_this_game() {
    let stored = load(&with_lamps(&["Point"])).unwrap().light;
    assert!(!stored.is_baked && stored.lamps.is_empty());
    let marked = load(&with_lamps(&["@lamp", "Point"])).unwrap().light;
    let lamps = Vec::from_iter(marked.lamps.iter().map(|own| (own.at.y, own.color, own.range)));
    assert_eq!((marked.is_baked, lamps), (true, vec![(3.0, Vec3::X, 10.0); 2]));
    let mut download = with_lamps(&["Point"]);
    download.json["nodes"][1]["name"] = "Empty".into();
    assert_eq!(load(&download).unwrap().light.lamps.len(), 1);
}
