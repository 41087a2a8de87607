//! Mirrors, monitors, radios and trees, from both kinds of map file.

#[path = "support/model.rs"]
mod model;

use glam::{Vec2, Vec3};
use holdover_shared::files::Recipe;
use holdover_shared::map::{Map, Ray, Shows, Substance};
use model::Model;
use serde_json::json;

const YARD: &str = "version = 1\nname = 'yard'\nspawn = [{ at = [0, 0, 9] }]\n\
                    materials.m = { color = '#808080', pattern = 'planks' }\n\
                    [[box]]\nat = [0, -1, 0]\nsize = [40, 1, 40]\nmaterial = 'm'\n";

fn load(name: &str, bytes: &[u8]) -> Result<std::sync::Arc<Map>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let recipe =
        Recipe { map: path.display().to_string(), weapons: None, rate: Default::default() };
    let level = recipe.load().map_err(|error| error.to_string())?;
    Ok(level.rules.map.clone())
}

fn toml(more: &str) -> Result<std::sync::Arc<Map>, String> {
    load("yard.toml", [YARD, more].concat().as_bytes())
}

fn near(a: Vec3, b: [f32; 3]) -> bool {
    a.distance(b.into()) < 1e-4
}

#[test]
fn objects_named_in_blender_become_fixtures() {
    let mut model = Model::with_floor();
    let glass = model.quad([[-1., 0., 0.], [1., 0., 0.], [1., 3., 0.], [-1., 3., 0.]], None);
    let quarter_turn = [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
    model.place(json!({ "name": "Mirror.001", "mesh": glass, "rotation": quarter_turn, "scale": [2, 1, 1] }));
    let camera = model.add("nodes", json!({ "name": "Camera", "translation": [0, 2, -9] }));
    model.place(json!({ "name": "monitor_left", "translation": [3, 1, 0], "children": [camera] }));
    model.place(
        json!({ "name": "Wireless", "extras": { "kind": "radio" }, "translation": [5, 0, 0] }),
    );
    model.place(json!({ "name": "TREE", "translation": [-5, 0, 0] }));
    let map = load("yard.glb", &model.glb()).unwrap();

    let [mirror, monitor] = map.screens[..] else { panic!("{:?}", map.screens) };
    assert!(
        matches!(mirror.shows, Shows::Reflection)
            && mirror.size.distance(Vec2::new(4.0, 3.0)) < 1e-4
    );
    assert!(
        near(mirror.centre, [0.0, 1.5, 0.0]) && near(mirror.rotation * Vec3::Z, [1.0, 0.0, 0.0])
    );
    assert!(matches!(monitor.shows, Shows::Camera(lens) if near(lens.at, [3.0, 3.0, -9.0])));
    let at = |x, y| Ray { origin: Vec3::new(x, y, 2.0), direction: Vec3::NEG_Z };
    assert_eq!(map.radio_at(at(5.0, 0.15)), Some(0));
    assert_eq!(map.surface(at(-5.0, 1.0), 3.0).unwrap().material.substance, Substance::Wood);
}

#[test]
fn a_radio_is_worked_only_from_close_by_with_nothing_between() {
    let map = toml(
        "[[radio]]\nat = [0, 1, 0]\n[[box]]\nat = [0, 0, -1]\nsize = [2, 3, 0.1]\nmaterial = 'm'",
    )
    .unwrap();
    let from = |x, z: f32| {
        map.radio_at(Ray { origin: Vec3::new(x, 1.1, z), direction: Vec3::NEG_Z * z.signum() })
    };
    assert_eq!(
        [from(0.0, 2.0), from(0.5, 2.0), from(0.0, 3.0), from(0.0, -2.0)],
        [Some(0), None, None, None]
    );
}

#[test]
fn a_faulty_fixture_is_refused_with_its_cause() {
    let mirror = "[[mirror]]\nat = [0, 0, 0]\nsize = [1, 1]\n";
    for (more, cause) in [
        (mirror.replace("[1, 1]", "[0, 1]"), "the mirror on line 9"),
        (mirror.replace("[1, 1]", "[nan, 1]"), "the mirror on line 9"),
        (format!("{mirror}camera = {{ at = [0, 0, 0] }}"), "make it a [[monitor]]"),
        (mirror.repeat(257), "256"),
        ("[[radio]]\nat = [0, 0, 0]\n".repeat(65), "64"),
    ] {
        let message = toml(&more).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
