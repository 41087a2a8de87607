//! What a glTF file turns into.

#[path = "support/model.rs"]
mod model;

use base64::Engine;
use glam::{Vec2, Vec3};
use holdover_shared::map::{Bundle, Map, Opacity, Ray, Stops, TargetKind, Team, Triangle};
use model::{Model, floats};
use serde_json::{Value, json};

/// Two metres square, standing on the origin and facing +Z.
const WALL: [[f32; 3]; 4] = [[-1., 0., 0.], [1., 0., 0.], [1., 2., 0.], [-1., 2., 0.]];

fn load(model: &Model) -> Map {
    Bundle::pack([("test.glb", &model.glb()[..])]).build().unwrap()
}

fn refusal(model: &Model) -> String {
    Bundle::pack([("test.glb", &model.glb()[..])]).build().unwrap_err().to_string()
}

/// The floor, and a wall under each of `nodes`.
fn with_walls(nodes: &[Value]) -> Model {
    let mut model = Model::with_floor();
    let wall = model.quad(WALL, None);
    for node in nodes {
        let mut node = node.clone();
        node["mesh"] = wall.into();
        model.place(node);
    }
    model
}

fn beyond_the_floor(map: &Map) -> Vec<Triangle> {
    map.pieces.iter().flat_map(|piece| &piece.triangles).skip(2).copied().collect()
}

fn png(side: u32) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(side, 1).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn assert_warns(map: &Map, parts: &[&str]) {
    let warns = |warning: &String| parts.iter().all(|part| warning.contains(part));
    assert!(map.warnings.iter().any(warns), "{parts:?} in {:#?}", map.warnings);
}

#[test]
fn lists_strips_and_fans_with_any_indices_give_the_same_faces() {
    let [a, b, c, d] = WALL;
    for (mode, corners, indices) in [
        (4, vec![a, b, c, a, c, d], None),
        (5, vec![a, b, d, c], None),
        (6, vec![a, b, c, d], None),
        (4, vec![d, c, b, a], Some((5121, vec![3, 2, 1, 3, 1, 0]))),
        (5, vec![a, b, c, d], Some((5123, vec![0, 0, 1, 0, 3, 0, 2, 0]))),
    ] {
        let mut model = Model::with_floor();
        let indices = indices.map(|(kind, bytes)| {
            let (view, count) = (model.view(&bytes), if kind == 5121 { bytes.len() } else { bytes.len() / 2 });
            model.add("accessors", json!({ "bufferView": view, "componentType": kind, "count": count, "type": "SCALAR" }))
        });
        let positions = model.vectors(&corners);
        let mesh = model.mesh(
            json!({ "mode": mode, "indices": indices, "attributes": { "POSITION": positions } }),
        );
        model.place(json!({ "mesh": mesh }));
        let map = load(&model);
        let areas: Vec<_> =
            beyond_the_floor(&map).iter().map(|&[a, b, c]| (b - a).cross(c - a) / 2.0).collect();
        assert_eq!(areas, [Vec3::Z * 2.0; 2], "mode {mode}");
        assert_eq!(
            map.pieces[0].normals,
            [[Vec3::Y; 3], [Vec3::Y; 3], [Vec3::Z; 3], [Vec3::Z; 3]],
            "flat"
        );
    }
}

#[test]
fn interleaved_sparse_and_quantised_accessors_are_read() {
    let mut model = Model::with_floor();
    let interleaved = model.view(&floats(&[[9., 0., 0., 0.], [9., 1., 0., 0.], [9., 7., 7., 7.]]));
    model.json["bufferViews"][interleaved]["byteStride"] = 16.into();
    let (indices, values) =
        (model.view(&[1, 2]), model.view(&floats(&[[1., 0., 0.], [0., 1., 0.]])));
    let sparse = json!({ "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let bytes = model.view(&[0, 0, 0, 127, 0, 0, 0, 127, 0]);
    for mut accessor in [
        json!({ "componentType": 5126, "bufferView": interleaved, "byteOffset": 4, "sparse": sparse }),
        json!({ "componentType": 5126, "sparse": sparse }),
        json!({ "componentType": 5120, "bufferView": bytes, "normalized": true }),
    ] {
        (accessor["count"], accessor["type"]) = (3.into(), "VEC3".into());
        let positions = model.add("accessors", accessor);
        let mesh = model.mesh(json!({ "attributes": { "POSITION": positions } }));
        model.place(json!({ "mesh": mesh }));
    }
    assert_eq!(beyond_the_floor(&load(&model)), [[Vec3::ZERO, Vec3::X, Vec3::Y]; 3]);
}

#[test]
fn a_wall_under_a_mirrored_and_stretched_parent_faces_outwards_and_is_solid_there() {
    let mut model = Model::with_floor();
    let positions = model.vectors(&[[0., 0., 0.], [2., 0., -2.], [2., 2., -2.]]);
    let normals = model.vectors(&[[1., 0., 1.]; 3]);
    let mesh = model.mesh(json!({ "attributes": { "POSITION": positions, "NORMAL": normals } }));
    let child = model.add(
        "nodes",
        json!({ "mesh": mesh, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, -1, 1] }),
    );
    model.place(json!({ "scale": [-1, 1, 2], "children": [child] }));
    let map = load(&model);
    let ([a, b, c], outwards) = (beyond_the_floor(&map)[0], Vec3::new(-2.0, 0.0, 1.0).normalize());
    assert!((b - a).cross(c - a).normalize().abs_diff_eq(outwards, 1e-6));
    assert!(map.pieces[0].normals[2][0].abs_diff_eq(outwards, 1e-6));
    let hit =
        map.collision.cast(Ray { origin: Vec3::new(-2.5, 0.5, 0.0), direction: Vec3::NEG_Z }, 9.0);
    assert_eq!(hit.unwrap().0, 5.0);
}

#[test]
fn every_instance_of_a_mesh_is_there() {
    let mut model =
        with_walls(&[json!({ "translation": [3, 0, 0] }), json!({ "translation": [6, 0, 0] })]);
    let places = model.vectors(&[[9., 0., 0.], [12., 0., 0.]]);
    model.place(json!({ "mesh": 1, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } }));
    let lefts: Vec<_> =
        beyond_the_floor(&load(&model)).iter().step_by(2).map(|face| face[0].x).collect();
    assert_eq!(lefts, [2.0, 5.0, 8.0, 11.0]);
}

#[test]
fn a_first_word_or_a_kind_makes_a_spawn_or_a_target_whose_mesh_is_not_part_of_the_level() {
    let names = [
        "Spawn.001",
        "SPAWN 2",
        "spawn3",
        "target_left",
        "Target.box",
        "Spawner",
        "old spawn",
        "Targets",
    ];
    let mut nodes = names.map(|name| json!({ "name": name, "translation": [0, 0, -9] })).to_vec();
    let turned_left = [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
    nodes.push(json!({ "name": "spawn", "rotation": turned_left, "extras": { "Kind": "Target ", "shape": "paper", "rail": 4, "speed": "1.5" } }));
    nodes.push(json!({ "name": "Target store", "extras": { "kind": "scenery" } }));
    let map = load(&with_walls(&nodes));
    assert_eq!((map.spawns.len(), beyond_the_floor(&map).len()), (1 + 3, 2 * 4));
    let kinds: Vec<_> = map.targets.iter().map(|target| target.kind).collect();
    assert_eq!(kinds, [TargetKind::Silhouette, TargetKind::Box, TargetKind::Paper]);
    let rail = map.targets[2].rail.unwrap();
    assert!(
        (map.targets[2].yaw - 90.0).abs() < 0.01
            && rail.to.abs_diff_eq(Vec3::NEG_Z * 4.0, 1e-5)
            && rail.speed == 1.5
    );
}

#[test]
fn names_and_properties_mark_what_a_mesh_stops_and_whether_it_is_seen() {
    for (node, stops, visible) in [
        (json!({ "name": "Fence.playersonly.001" }), Stops::Players, true),
        (json!({ "name": "bush NoCollide" }), Stops::Nothing, true),
        (json!({ "name": "invisible_wall" }), Stops::Everything, false),
        (json!({ "extras": { "stops": "players", "visible": 0 } }), Stops::Players, false),
    ] {
        let mut inherited = with_walls(&[]);
        let mut parent = node.clone();
        parent["children"] = json!([inherited.add("nodes", json!({ "mesh": 1 }))]);
        inherited.place(parent);
        for map in [load(&with_walls(&[node])), load(&inherited)] {
            assert_eq!(
                (map.pieces[1].material.stops, map.pieces[1].material.visible),
                (stops, visible)
            );
            let bullet = map
                .collision
                .cast(Ray { origin: Vec3::new(0.5, 1.0, 3.0), direction: Vec3::NEG_Z }, 9.0);
            assert_eq!(bullet.is_some(), stops == Stops::Everything);
        }
    }
}

#[test]
fn a_material_keeps_its_texture_its_mapping_and_its_opacity() {
    let mut model = Model::with_floor();
    let uri = format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png(4)));
    model.add("images", json!({ "uri": uri }));
    model.add("textures", json!({ "source": 0 }));
    let texture =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [3, 2] } } });
    let material = json!({ "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": { "baseColorTexture": texture } });
    for material in [
        material,
        json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } }),
    ] {
        let material = model.add("materials", material);
        let mesh = model.quad(WALL, Some(material));
        model.place(json!({ "mesh": mesh }));
    }
    let map = load(&model);
    let (leaves, glass) = (&map.pieces[1], &map.pieces[2].material);
    assert_eq!(leaves.material.texture.as_ref().unwrap().file, png(4));
    assert_eq!(
        (leaves.uvs[0][1], leaves.material.opacity),
        (Vec2::new(3.0, 2.0), Opacity::CutOut(0.25))
    );
    assert!(glass.opacity == Opacity::Blended && glass.color.w < 0.5);
}

#[test]
fn each_fault_gets_a_warning_that_names_its_object() {
    let mut model =
        with_walls(&[json!({ "name": "Wall", "extras": { "visibel": 0, "an_add_on": 1 } })]);
    model.place(json!({ "name": "spawn.stuck", "translation": [0.5, 0, 0.1] }));
    model.place(json!({ "name": "spawn.adrift", "translation": [50, 0, 0] }));
    model.place(json!({ "name": "target\u{1b}[2J", "extras": { "colour": 1, "speed": 99 } }));
    model.add("images", json!({ "name": "Brick", "uri": "old%20brick.png" }));
    let map = load(&model);
    assert_warns(&map, &["\"spawn.stuck\"", "inside a wall"]);
    assert_warns(&map, &["\"spawn.adrift\"", "over nothing"]);
    assert_warns(&map, &["\"Brick\"", "old brick.png", "missing"]);
    assert_warns(&map, &["\"Wall\"", "`visibel`", "did you mean `visible`"]);
    assert_warns(&map, &["\"target[2J\"", "unknown key `colour`"]);
    assert_warns(&map, &["`speed` is 99", "0 to 30"]);
    assert_eq!(map.warnings.len(), 6);
}

#[test]
fn a_level_in_centimetres_gets_a_warning_and_one_in_millimetres_a_refusal() {
    let mut model = Model::with_floor();
    model.json["nodes"][0]["scale"] = json!([100, 100, 100]);
    assert_warns(&load(&model), &["4000 m across", "\"Floor\"", "units"]);
    model.json["nodes"][0]["scale"] = json!([1000, 1000, 1000]);
    let message = refusal(&model);
    assert!(message.contains("\"Floor\"") && message.contains("units"), "{message}");
}

#[test]
fn without_a_spawn_players_start_on_the_floor_rather_than_the_roof() {
    let mut model = Model::with_floor();
    model.json["nodes"][1] = json!({ "name": "Roof", "mesh": 0, "translation": [0, 3, 0] });
    let map = load(&model);
    assert_warns(&map, &["no spawn"]);
    assert!(map.spawns.len() == 1 && map.spawns[0].at.y == 0.0 && map.spawns[0].at.length() < 15.0);
}

#[test]
fn a_heap_of_vanishingly_small_triangles_loads() {
    let speck =
        |step| WALL.map(|corner| corner.map(|metres| (metres + 1.0) * f32::from_bits(step)));
    let mut model = Model::with_floor();
    let positions = model.vectors(&Vec::from_iter((1..30_000).flat_map(speck)));
    let mesh = model.mesh(json!({ "attributes": { "POSITION": positions } }));
    model.place(json!({ "mesh": mesh }));
    assert_eq!(beyond_the_floor(&load(&model)).len(), 39_998);
}

#[test]
fn an_unknown_extension_that_is_required_is_refused_by_name() {
    let mut model = Model::with_floor();
    model.add("extensionsRequired", "VENDOR_splines".into());
    let message = refusal(&model);
    assert!(message.contains("VENDOR_splines") && message.contains("export again"), "{message}");
}

#[test]
fn each_limit_is_refused_by_name_however_small_the_file() {
    let refused = |fault: &str, spoil: fn(&mut Model)| {
        let mut model = Model::with_floor();
        spoil(&mut model);
        assert!(refusal(&model).contains(fault), "{}", refusal(&model));
    };
    refused("too many triangles", |model| {
        model.json["accessors"][0] =
            json!({ "componentType": 5126, "count": 1_u64 << 40, "type": "VEC3" });
    });
    refused("too many objects", |model| {
        let many = model.add(
            "accessors",
            json!({ "componentType": 5126, "count": 1_u64 << 40, "type": "VEC3" }),
        );
        model.json["nodes"][0]["extensions"] =
            json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": many } } });
    });
    refused("inside itself", |model| model.json["nodes"][0]["children"] = json!([0]));
    refused("nested too deeply", |model| {
        model.place(json!({ "children": [3] }));
        for child in 4..300 {
            model.add("nodes", json!({ "children": [child] }));
        }
    });
    refused("8192 a side", |model| {
        let view = model.view(&png(8193));
        model.add("images", json!({ "bufferView": view }));
    });
    refused("too many targets", |model| {
        (0..256).for_each(|_| model.place(json!({ "name": "target" })))
    });
    refused("reaches past its buffer", |model| model.json["accessors"][0]["count"] = 5.into());
    refused("not a number", |model| {
        model.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] =
            model.vectors(&[[f32::NAN; 3]; 3]).into()
    });
}

#[test]
fn a_marker_needs_its_sign_or_its_property_and_a_spawn_can_have_a_team() {
    let mut model = with_walls(&[json!({ "name": "Marker board" })]);
    model.place(json!({ "name": "@Marker Hill.001", "translation": [1, 0, 0] }));
    model.place(json!({ "name": "Empty", "extras": { "kind": "marker", "name": "HILL" } }));
    model.place(json!({ "name": "spawn", "translation": [4, 0, 0], "extras": { "team": "Red" } }));
    let map = load(&model);
    assert_eq!(Vec::from_iter(map.markers_named("Hill").map(|marker| marker.at.x)), [1.0, 0.0]);
    assert!(beyond_the_floor(&map).len() == 2 && map.warnings.is_empty(), "{:?}", map.warnings);
    let xs = |team| Vec::from_iter(map.spawns_for(team).iter().map(|spawn| spawn.at.x));
    assert_eq!(
        [Some(Team::Red), Some(Team::Blue), None].map(xs),
        [vec![4.0], vec![0.0], vec![0.0, 4.0]]
    );
}
