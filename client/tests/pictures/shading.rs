//! Toon shading, ink, the sketch, ambient occlusion and the sky.

use std::f32::consts::PI;

use super::*;

#[test]
fn toon_shading_lights_faces_in_bands_where_pbr_lights_them_by_degrees() {
    // The sun is behind the camera, and each wall is turned farther from it.
    let walls = [(-3.0, 0), (-1.0, 45), (1.0, 66), (3.0, 100)];
    let boxes = walls.map(|(x, yaw)| {
        format!(
            "[[box]]\nat = [{x}, 0, -6]\nsize = [1.5, 3, 0.01]\nyaw = -{yaw}\nmaterial = 'grey'\n"
        )
    });
    let mut shoot = yard((180, 25), &boxes.concat());
    shoot.only(&[]);
    let [pbr, toon] = shoot.without_and_with(Effect::Toon).map(|picture| {
        walls.map(|(x, _)| brightness(&picture, pixel_of(&shoot.view, Vec3::new(x, 2.0, -6.0))))
    });
    assert!(pbr.is_sorted_by(|a, b| a - b > 12.0), "{pbr:?}");
    assert!(
        (toon[0] - toon[1]).abs() < 5.0 && toon[1..].is_sorted_by(|a, b| a - b > 12.0),
        "{toon:?}"
    );
}

#[test]
fn ink_follows_silhouettes_creases_and_edges_without_a_gap_and_leaves_far_ground_clean() {
    let mut shoot = yard(
        (180, 40),
        "[[box]]\nat = [-1.5, 0, -4]\nsize = [1, 1, 1]\nyaw = 45\nmaterial = 'grey'",
    );
    shoot.only(&[Effect::Toon]);
    let [plain, inked] = shoot.without_and_with(Effect::Outlines);
    let at = |picture, point| darkest_around(picture, pixel_of(&shoot.view, point));
    let is_inked = |point| at(&inked, point) < 0.7 * at(&plain, point);
    let corner = |x: f32, y, z: f32| Vec3::new(-1.5 + x * 0.707, y, -4.0 + z * 0.707);
    for (name, from, to) in [
        ("convex upright edge", corner(0.0, 0.0, 1.0), corner(0.0, 1.0, 1.0)),
        ("convex top edge", corner(0.0, 1.0, 1.0), corner(1.0, 1.0, 0.0)),
        ("crease on the floor", corner(0.0, 0.0, 1.0), corner(1.0, 0.0, 0.0)),
        ("silhouette against a parallel floor", corner(1.0, 1.0, 0.0), corner(0.0, 1.0, -1.0)),
        ("silhouette down to the floor", corner(1.0, 1.0, 0.0), corner(1.0, 0.0, 0.0)),
    ] {
        let gaps = (0..=40).filter(|&step| !is_inked(from.lerp(to, step as f32 / 40.0)));
        assert_eq!(Vec::from_iter(gaps), [0; 0], "the {name}");
    }
    assert!(!is_inked(corner(0.5, 0.5, 0.5)), "the middle of a face");
    let far_ground = pixels().filter(|at| at.x > 330 && (182..215).contains(&at.y));
    assert_eq!(far_ground.filter(|&at| differs(&plain, &inked, at)).count(), 0);
}

#[test]
fn pencil_strokes_turn_with_the_hue_and_thicken_with_the_darkness() {
    let walls = [(-3.0, "red"), (-1.0, "green"), (1.0, "grey"), (3.0, "dark")];
    let boxes = walls.map(|(x, paint)| {
        format!("[[box]]\nat = [{x}, 0, -4]\nsize = [2, 5, 0.1]\nmaterial = '{paint}'\n")
    });
    let mut shoot = yard((180, 25), &boxes.concat());
    shoot.only(&[Effect::Toon, Effect::Sketch]);
    let picture = shoot.picture();
    let [red, green, grey, dark] = walls.map(|(x, _)| {
        let corner = pixel_of(&shoot.view, Vec3::new(x - 0.5, 3.2, -3.95));
        let patch = || (0..6400).map(|index| corner + UVec2::new(index % 80, index / 80));
        let light = |at| brightness(&picture, at);
        let slope =
            |at| Vec2::from([UVec2::X, UVec2::Y].map(|step| light(at + step) - light(at - step)));
        // Squared as complex numbers, opposite slopes add up.
        let grain: Vec2 = patch().map(|at| slope(at).rotate(slope(at))).sum();
        let order = grain.length() / patch().map(|at| slope(at).length_squared()).sum::<f32>();
        (grain, order, patch().filter(|&at| light(at) < 170.0).count())
    });
    assert!(red.1 > 0.5 && green.1 > 0.5, "strokes lie in one direction: {red:?} {green:?}");
    assert!(red.0.angle_to(green.0).abs() / 2.0 > PI / 5.0, "{red:?} {green:?}");
    assert!(dark.2 > 2 * grey.2, "{dark:?} {grey:?}");
}

#[test]
fn ambient_occlusion_darkens_a_corner_and_not_the_open_floor() {
    let mut shoot =
        yard((0, 30), "[[box]]\nat = [0, 0, -4.5]\nsize = [20, 5, 1]\nmaterial = 'grey'");
    shoot.stand([0.0; 3], 0.0, -25.0);
    shoot.only(&[Effect::Toon, Effect::Shadows]);
    let [plain, occluded] = shoot.without_and_with(Effect::Ssao);
    let [corner, open] = [-3.93, -2.0].map(|z| {
        let row = (0..20).map(|step| pixel_of(&shoot.view, Vec3::new(step as f32 * -0.05, 0.0, z)));
        row.map(|at| brightness(&plain, at) - brightness(&occluded, at)).sum::<f32>() / 20.0
    });
    assert!(corner > 8.0 && open < 2.0, "{corner} {open}");
}

#[test]
fn the_sky_goes_from_blue_to_sunset_and_takes_sunlight_haze_and_ambient_light_with_it() {
    let boxes = "[[box]]\nat = [-2, 0, -5]\nsize = [1, 3, 1]\nmaterial = 'grey'\n\
                 [[box]]\nat = [-640, 0, -900]\nsize = [100, 200, 1]\nmaterial = 'dark'\n\
                 [[box]]\nat = [-3.6, 0, -4]\nsize = [0.4, 3, 0.1]\nmaterial = 'dark'";
    let [noon, dusk] = [80, 3].map(|pitch| {
        let mut shoot = yard((-35, pitch), boxes);
        shoot.only(&[Effect::Toon]);
        let picture = shoot.picture();
        let color = |at: [f32; 3]| color_at(&picture, pixel_of(&shoot.view, at.into()));
        // The sky near the sun, a face that only the sky lights, one that the sun lights, haze.
        [
            [5.0, 3.4, -10.0],
            [-2.0, 2.0, -4.5],
            [-1.5, 2.0, -5.0],
            [-640.0, 150.0, -900.0],
            [-3.6, 2.0, -3.95],
        ]
        .map(color)
    });
    let warmth = |color: Vec3| color.x - color.z;
    assert!(warmth(noon[0]) < -50.0 && warmth(dusk[0]) > 30.0, "{noon:?} {dusk:?}");
    for part in 1..4 {
        assert!(warmth(dusk[part]) > warmth(noon[part]) + 8.0, "{part}: {noon:?} {dusk:?}");
    }
    assert!(noon[3].z > noon[4].z + 60.0, "far things pale: {noon:?}");
}
