//! Trees, the wire fence, glass and grass.

use serde_json::json;

use super::maps::{paint, shoot_in};
use super::model::Model;
use super::*;

/// How often the ground passes from shadow to light along a line.
fn holes_along(shoot: &Shoot, [lit, shadowed]: &[RgbImage; 2], from: Vec3, to: Vec3) -> usize {
    let spots = (0..400).map(|step| pixel_of(&shoot.view, from.lerp(to, step as f32 / 400.0)));
    let dark: Vec<_> =
        spots.map(|at| brightness(lit, at) - brightness(shadowed, at) > 25.0).collect();
    dark.windows(2).filter(|pair| pair[0] && !pair[1]).count()
}

#[test]
fn the_shadow_of_leaves_has_holes() {
    let mut shoot = yard((90, 35), "[[tree]]\nat = [-7, 0, -4]");
    shoot.stand([0.0, 1.5, -1.5], 0.0, -50.0);
    shoot.only(&[Effect::Toon]);
    let pictures = shoot.without_and_with(Effect::Shadows);
    let across =
        |x| holes_along(&shoot, &pictures, Vec3::new(x, 0.0, -7.5), Vec3::new(x, 0.0, -2.3));
    // A solid crown would be left once by each line.
    let holes = [-2.0, -1.0, 0.0, 1.0, 2.0].map(across);
    assert!(holes.iter().sum::<usize>() >= 15, "{holes:?}");
}

#[test]
fn the_shadow_of_the_wire_fence_is_a_mesh() {
    let fence = std::fs::read("../assets/maps/props/fence.glb").unwrap();
    let prop = "[[prop]]\nmodel = 'fence.glb'\nat = [-1, 0, -1]\nyaw = 90\nscale = 2";
    let mut shoot = yard_with((90, 45), prop, &[("fence.glb", &fence)]);
    shoot.stand([0.0; 3], 0.0, -65.0);
    shoot.only(&[Effect::Toon]);
    let pictures = shoot.without_and_with(Effect::Shadows);
    let holes =
        holes_along(&shoot, &pictures, Vec3::new(-0.2, 0.0, -1.8), Vec3::new(-0.2, 0.0, -0.2));
    assert!(holes >= 4, "{holes}");
}

#[test]
fn the_nearer_of_two_panes_is_on_top_wherever_their_middles_lie() {
    let mut model = Model::with_floor();
    // They cross, so that each is in front on one side.
    for (color, slant) in [([1.0, 0.0, 0.0, 0.85], 2.0), ([0.0, 1.0, 0.0, 0.85], -2.0)] {
        let glass = paint(&mut model, color, "BLEND");
        let corners = [[-4., 0., slant], [4., 0., -slant], [4., 3., -slant], [-4., 3., slant]];
        let mesh = model.quad(corners, glass);
        model.place(json!({ "mesh": mesh }));
    }
    let mut shoot = shoot_in(&model);
    shoot.stand([0.0, 0.0, 6.0], 0.0, 0.0);
    let picture = shoot.picture();
    for x in [1.0, 1.4, 1.8] {
        let hues = [-x, x].map(|x: f32| hue(&picture, &shoot.view, [x, 2.0, x.abs() / 2.0]));
        assert_eq!(hues, [RED, GREEN], "{x} m from where they cross");
    }
}

#[test]
fn grass_sways_at_the_tip_and_not_at_the_root_in_a_wave_that_travels() {
    // Two small patches, half a wave apart, with the eye at the height of their blades.
    let patch = |x: f32| {
        format!(
            "[[box]]\nat = [{x}, 0, -0.8]\nsize = [0.9, 1.6, 0.5]\nmaterial = 'lawn'\n\
             [[box]]\nat = [{x}, 0, -1.5]\nsize = [4, 4, 0.1]\nmaterial = 'red'\n"
        )
    };
    let mut shoot = yard((180, 40), &[patch(0.0), patch(4.5)].concat());
    shoot.only(&[Effect::Toon, Effect::Grass]);
    // How far right the blades are, in pixels, low down and high up, at each sixth of the period.
    let [first, second] = [0.0, 4.5].map(|x| {
        shoot.stand([x, 0.0, 0.0], 0.0, 0.0);
        let pictures = [0; 6].map(|_| {
            shoot.wait(0.5).unwrap();
            shoot.picture()
        });
        let ground = pixel_of(&shoot.view, Vec3::new(x, 1.6, -1.05)).y;
        // The shift that lays the most of the first picture's blades on another's.
        let shift = |picture: &RgbImage, rows: std::ops::Range<u32>| {
            let blades = pixels().filter(|at| rows.contains(&at.y) && hue_at(&pictures[0], *at)[1]);
            let blades: Vec<_> = blades.filter(|at| (30..SIZE.x - 30).contains(&at.x)).collect();
            let laid = |by: &i32| {
                let moved = blades.iter().map(|at| at.with_x(at.x.wrapping_add_signed(*by)));
                moved.filter(|&at| hue_at(picture, at)[1]).count()
            };
            (-30..30).max_by_key(laid).unwrap() as f32
        };
        let mut moments = pictures.each_ref().map(|picture| {
            [shift(picture, ground - 12..ground - 2), shift(picture, 0..ground - 45)]
        });
        let means = [0, 1].map(|part| moments.iter().map(|at| at[part]).sum::<f32>() / 6.0);
        moments.iter_mut().for_each(|at| *at = [at[0] - means[0], at[1] - means[1]]);
        // With `stand`, the next patch is then seen two whole periods later.
        shoot.wait(2.4).unwrap();
        moments
    });
    let [root, tip] = [0, 1].map(|part| first.iter().map(|at| at[part].abs()).fold(0.0, f32::max));
    // Ten degrees either way is 4 cm at the tallest tip, which is 16 pixels here.
    assert!((5.0..20.0).contains(&tip) && root < tip / 3.0, "{first:?}");
    let together: f32 = first.iter().zip(second).map(|(a, b)| a[1] * b[1]).sum();
    assert!(together < -tip * tip, "half a wave apart they lean apart: {first:?} {second:?}");
}

#[test]
fn grass_thins_with_distance_and_grows_on_nothing_else() {
    let mut shoot =
        yard((180, 40), "[[box]]\nat = [-50, 0, 0]\nsize = [100, 0.01, 200]\nmaterial = 'lawn'");
    shoot.stand([0.0, 2.0, 0.0], 0.0, 0.0);
    shoot.only(&[Effect::Toon]);
    let [bare, grown] = shoot.without_and_with(Effect::Grass);
    let cover = |side: f32, metres: std::ops::Range<f32>| {
        let ground = pixels().filter(|&at| {
            let ray = ray_through(&shoot.view, at);
            ray.x * side > 0.05 && metres.contains(&(ray.length() * shoot.view.camera.y / -ray.y))
        });
        let changed: Vec<_> = ground.map(|at| differs(&bare, &grown, at)).collect();
        changed.iter().filter(|&&blade| blade).count() as f32 / changed.len() as f32
    };
    let [near, far, beyond] = [7.0..11.0, 28.0..40.0, 55.0..90.0].map(|metres| cover(-1.0, metres));
    assert!(near > 0.05 && far > 0.0 && far < near / 2.0 && beyond == 0.0, "{near} {far} {beyond}");
    assert_eq!(cover(1.0, 0.0..90.0), 0.0);
}
