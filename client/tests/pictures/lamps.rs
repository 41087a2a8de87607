//! Lamps, and the sky's light indoors.

use super::*;

/// Two closed rooms side by side, with a wall 10 cm thick between them at x = 0.
fn rooms(head: &str, tables: &str) -> Shoot {
    rooms_with_data(head, tables, None)
}

fn rooms_with_data(head: &str, tables: &str, folder: Option<&std::path::Path>) -> Shoot {
    let walls = [
        ([0., -1., 0.], [60., 1., 60.]),
        ([0., 3., 0.], [12.2, 0.2, 8.2]),
        ([0., 0., 0.], [0.1, 3., 8.]),
        ([-6., 0., 0.], [0.2, 3., 8.]),
        ([6., 0., 0.], [0.2, 3., 8.]),
        ([0., 0., -4.], [12., 3., 0.2]),
        ([0., 0., 4.], [12., 3., 0.2]),
    ];
    let walls =
        walls.map(|(at, size)| format!("{{ at = {at:?}, size = {size:?}, material = 'm' }}"));
    let map = format!(
        "version = 1\n{head}\nmaterials.m.color = '#b0b0b0'\nspawn = [{{ at = [0, 0, 15] }}]\nbox = [{}]\n{tables}",
        walls.join(", ")
    );
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&file, map).unwrap();
    shoot_with_data(file.path().to_str().unwrap(), folder)
}

/// The colour of the floor at a place, as it is seen from 3 m away.
fn floor_at(shoot: &mut Shoot, x: f32, z: f32) -> Vec3 {
    shoot.stand([x * 1.5, 0.0, z + 3.0], 0.0, -10.0);
    color_at(&shoot.picture(), pixel_of(&shoot.view, Vec3::new(x, 0.0, z)))
}

#[test]
fn a_lamp_lights_its_room_and_not_the_next_in_both_shadings() {
    let mut shoot = rooms("", "[[lamp]]\nat = [-1, 1.5, 0]\ncolor = '#ff2000'");
    for is_toon in [false, true] {
        shoot.set(|settings| settings.graphics.switch(Effect::Toon, is_toon));
        let [own, next] = [-0.4, 0.4].map(|x| floor_at(&mut shoot, x, 0.0));
        assert!(own.x > own.z + 50.0 && next.x < next.z + 8.0, "{own}, {next}");
    }
}

#[test]
fn a_kept_lightmap_is_used_until_it_is_damaged_or_the_level_changes() {
    let data = tempfile::tempdir().unwrap();
    let floor = |color: &str| {
        let lamp = format!("[[lamp]]\nat = [-1, 1.5, 0]\ncolor = '{color}'");
        floor_at(&mut rooms_with_data("", &lamp, Some(data.path())), -0.4, 0.0)
    };
    let red = floor("#ff2000");
    let file = data.path().join("lightmaps").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut swapped = image::open(&file).unwrap().into_rgba8();
    swapped.pixels_mut().for_each(|texel| texel.0.swap(0, 2));
    swapped.save(&file).unwrap();
    let [kept, changed] = ["#ff2000", "#20ff00"].map(floor);
    assert!(kept.z > kept.x + 50.0 && changed.y > changed.z + 50.0, "{kept}, {changed}");

    std::fs::write(&file, &std::fs::read(&file).unwrap()[..100]).unwrap();
    assert!(floor("#ff2000").distance(red) < 3.0);
}

#[test]
fn the_hills_round_a_level_do_not_take_the_texels_that_its_floors_need() {
    let mut shoot = shoot_on("foundry");
    shoot.stand([15.4, 3.5, 11.0], 0.0, -22.0);
    let picture = shoot.picture();
    let shades = [[14.6, 8.0], [15.4, 8.0], [14.6, 4.0], [15.8, 4.0]]
        .map(|[x, z]| brightness(&picture, pixel_of(&shoot.view, Vec3::new(x, 3.5, z))));
    assert!(shades.iter().all(|&shade| shade > 45.0), "{shades:?}");
}

#[test]
fn a_lamp_lights_the_weapon_of_whoever_stands_by_it() {
    let mut shoot = rooms("", "[[lamp]]\nat = [-3, 2, 1]\ncolor = '#ff2000'\nbrightness = 2");
    let [lit, unlit] = [-3.0, 3.0].map(|x| {
        shoot.stand([x, 0.0, 0.0], 0.0, 0.0);
        let with = shoot.picture();
        let without = retouched(&mut shoot.studio, &shoot.view, |view| view.state.alive = false);
        let weapon = Vec::from_iter(pixels().filter(|&pixel| differs(&without, &with, pixel)));
        weapon.iter().map(|&pixel| color_at(&with, pixel)).sum::<Vec3>() / weapon.len() as f32
    });
    assert!(lit.x > unlit.x + 15.0 && lit.z < unlit.z + 8.0, "{lit}, {unlit}");
}

#[test]
fn a_room_is_darker_than_before_once_a_level_names_its_sky_and_night_is_darker_than_day() {
    let [stored, day, dusk, night] =
        ["", "sky = 'day'", "sky = 'dusk'", "sky = 'night'"].map(|head| {
            let mut shoot = rooms(head, "");
            [0.0, 20.0].map(|z| floor_at(&mut shoot, 2.0, z).element_sum() / 3.0)
        });
    assert!(day[0] < stored[0] - 15.0 && (day[1] - stored[1]).abs() < 8.0, "{stored:?}, {day:?}");
    assert!(day[1] > dusk[1] + 15.0 && dusk[1] > night[1] + 10.0, "{day:?}, {dusk:?}, {night:?}");
    assert!(night[1] > 25.0, "a player can still see: {night:?}");
}
