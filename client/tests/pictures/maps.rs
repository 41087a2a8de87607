//! Maps from glTF files, and the screen that covers their download.

use bevy::prelude::With;
use holdover_shared::map::Ray;
use image::{Rgba, RgbaImage};
use serde_json::json;

use super::model::Model;
use super::*;
use crate::frame::{Connection, Scenery, Wait};

/// A wall of 2 m, upright on the floor and facing the spawn.
fn wall(x: f32, z: f32) -> [[f32; 3]; 4] {
    [[x - 1.0, 0.0, z], [x + 1.0, 0.0, z], [x + 1.0, 2.0, z], [x - 1.0, 2.0, z]]
}

pub(super) fn paint(model: &mut Model, color: [f32; 4], mode: &str) -> Option<usize> {
    let finish = json!({ "baseColorFactor": color, "metallicFactor": 0 });
    Some(model.add("materials", json!({ "alphaMode": mode, "pbrMetallicRoughness": finish })))
}

pub(super) fn shoot_in(model: &Model) -> Shoot {
    let file = tempfile::NamedTempFile::with_suffix(".glb").unwrap();
    std::fs::write(&file, model.glb()).unwrap();
    let mut shoot = shoot_on(file.path().to_str().unwrap());
    shoot.wait(0.5).unwrap();
    shoot
}

#[test]
fn textures_are_the_right_way_round_cut_outs_have_holes_and_glass_shows_what_is_behind() {
    // Red at the top left, green below it, and nothing on the right.
    let texel = |x, y| {
        Rgba(
            [[[255, 0, 0, 255], [0, 255, 0, 255]][y as usize / 8], [255, 255, 0, 0]]
                [x as usize / 8],
        )
    };
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(16, 16, texel).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut model = Model::with_floor();
    let view = model.view(png.get_ref());
    model.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    model.add("textures", json!({ "source": 0 }));
    let leaves = paint(&mut model, [1.0; 4], "MASK");
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    let (glass, blue) = (
        paint(&mut model, [1.0, 0.0, 0.0, 0.5], "BLEND"),
        paint(&mut model, [0.0, 0.0, 1.0, 1.0], "OPAQUE"),
    );
    let backdrop = [[-9., 0., -1.], [9., 0., -1.], [9., 5., -1.], [-9., 5., -1.]];
    for (corners, material) in
        [(wall(-2.5, 0.0), leaves), (wall(0.0, 0.0), glass), (backdrop, blue)]
    {
        let mesh = model.quad(corners, material);
        model.place(json!({ "mesh": mesh }));
    }
    let mut shoot = shoot_in(&model);
    let picture = shoot.picture();
    let hues = [[-3.0, 1.5, 0.0], [-3.0, 0.5, 0.0], [-2.0, 1.5, 0.0], [0.0, 1.5, 0.0]]
        .map(|at| hue(&picture, &shoot.view, at));
    assert_eq!(
        hues,
        [[true, false, false], [false, true, false], [false, false, true], [true, false, true]]
    );
}

#[test]
fn a_wall_under_a_mirrored_parent_is_drawn_exactly_where_it_is_solid() {
    let mut model = Model::with_floor();
    let one_sided = paint(&mut model, [1.0, 0.0, 0.0, 1.0], "OPAQUE");
    let mesh = model.quad(wall(2.0, -1.0), one_sided);
    let child = model.add("nodes", json!({ "mesh": mesh }));
    model.place(json!({ "scale": [-1, 1, 2], "children": [child] }));
    let mut shoot = shoot_in(&model);
    let (picture, view) = (shoot.picture(), &shoot.view);
    for (x, inside) in [(-3.1, false), (-2.9, true), (-1.1, true), (-0.9, false), (2.0, false)] {
        let solid =
            view.trace(Ray { origin: Vec3::new(x, 1.8, 0.0), direction: Vec3::NEG_Z }).distance
                == 2.0;
        assert_eq!((solid, hue(&picture, view, [x, 1.8, -2.0])[0]), (inside, inside), "at x = {x}");
    }
}

#[test]
fn a_lamp_of_200_watts_and_a_camera_change_nothing() {
    let mut model = Model::with_floor();
    let plain = shoot_in(&model).picture();
    model.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 10_870 }] } });
    model.add("extensionsRequired", "KHR_lights_punctual".into());
    model.add(
        "cameras",
        json!({ "type": "perspective", "perspective": { "yfov": 0.4, "znear": 0.1 } }),
    );
    model.place(json!({ "translation": [0, 2, 0], "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    model.place(json!({ "translation": [7, 5, 7], "camera": 0 }));
    assert!(shoot_in(&model).picture() == plain);
}

#[test]
fn another_map_takes_the_place_of_the_last_and_a_download_shows_its_progress() {
    let [mut shoot, mut fresh] = ["range", "arena"].map(shoot_on);
    shoot.picture();
    let (arena, expected) = (fresh.view.clone(), fresh.picture());
    assert!(area_between(&retouched(&mut shoot.studio, &arena, |_| {}), &expected) < 50.0);
    let [left, usual] = [&mut shoot, &mut fresh].map(|shoot| {
        let world = shoot.studio.app.world_mut();
        world.query_filtered::<(), With<Scenery>>().iter(world).count()
    });
    assert_eq!(left, usual);

    let [quarter, half] = [25, 50].map(|done| {
        let wait = Some(Wait::Download(done << 20, 100 << 20));
        shoot.studio.app.insert_resource(Connection { wait, ..Connection::default() });
        shoot.wait(0.5).unwrap();
        shoot.picture().pixels().filter(|pixel| pixel.0 == [0x5c, 0xd6, 0xc4]).count()
    });
    assert!(quarter > 50 && half.abs_diff(2 * quarter) < 10, "{quarter} {half}");
}

#[test]
fn normal_occlusion_and_emissive_textures_show_in_both_shadings() {
    let mut model = Model::with_floor();
    // Each has its left half, and then its right.
    let textures = [
        ("normalTexture", [[128, 250, 160, 255], [128, 5, 160, 255]]),
        ("occlusionTexture", [[255; 4], [0, 0, 0, 255]]),
        ("emissiveTexture", [[255; 4], [0, 0, 0, 255]]),
    ];
    let places = [-3.0, -0.9, 1.2];
    for ((key, halves), x) in textures.into_iter().zip(places) {
        let mut png = std::io::Cursor::new(Vec::new());
        let picture = RgbaImage::from_fn(16, 16, |x, _| Rgba(halves[x as usize / 8]));
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let view = model.view(png.get_ref());
        let source = model.add("images", json!({ "bufferView": view }));
        let index = model.add("textures", json!({ "source": source }));
        let grey = paint(&mut model, [0.4, 0.4, 0.4, 1.0], "OPAQUE");
        let material = &mut model.json["materials"][index];
        material[key] = json!({ "index": index });
        material["emissiveFactor"] = vec![u8::from(key == "emissiveTexture"); 3].into();
        let mesh = model.quad(wall(x, 0.0), grey);
        model.place(json!({ "mesh": mesh }));
    }
    let mut shoot = shoot_in(&model);
    for picture in shoot.without_and_with(Effect::Toon) {
        let at = |x: f32| brightness(&picture, pixel_of(&shoot.view, Vec3::new(x, 1.6, 0.0)));
        let contrasts = places.map(|x| at(x - 0.5) - at(x + 0.5));
        assert!(contrasts.iter().all(|&contrast| contrast > 25.0), "{contrasts:?}");
    }
}
