//! Shadows, the flare and the stencilled weapon.

use holdover_shared::replica::Intent;

use super::*;

/// Plain ground, a low sun on the left, and a wall to throw a shadow across the middle of the
/// picture at each of `walls`, which are distances and lengths.
fn walled(walls: &[(f32, f32)]) -> Shoot {
    let wall = |(far, length): &(f32, f32)| {
        format!("[[box]]\nat = [-8, 0, -{far}]\nsize = [1, 6, {length}]\nmaterial = 'grey'\n")
    };
    yard((90, 25), &walls.iter().map(wall).collect::<String>())
}

/// How much darker shadows make the ground at each distance straight ahead.
fn shade<const N: usize>(shoot: &mut Shoot, distances: [f32; N]) -> [f32; N] {
    let [lit, shadowed] = shoot.without_and_with(Effect::Shadows);
    let pixels = distances.map(|distance| pixel_of(&shoot.view, Vec3::NEG_Z * distance));
    pixels.map(|pixel| brightness(&lit, pixel) - brightness(&shadowed, pixel))
}

#[test]
fn the_splits_lie_where_the_practical_scheme_puts_them() {
    let mut shoot = walled(&[]);
    shoot.stand([0.0, 2.0, 0.0], 0.0, -25.0);
    let plain = shoot.picture();
    shoot.set(|settings| settings.debug.cascades = true);
    for far in [300.0_f32, 200.0] {
        shoot.set(|settings| settings.graphics.shadow_distance = Some(far));
        let (near, lambda) = (0.05, 0.92);
        let ends = [0.25, 0.5, 0.75, 1.0].map(|share| {
            lambda * near * (far / near).powf(share)
                + (1.0 - lambda) * (near + (far - near) * share)
        });
        let (picture, view) = (shoot.picture(), &shoot.view);
        let split_in_row = |row: u32| {
            let depth = view.camera.y / -ray_through(view, UVec2::new(SIZE.x / 2, row)).y;
            ends.iter().position(|&end| (0.0..end).contains(&depth))
        };
        let mut rows_checked = [0; 4];
        for row in (1..SIZE.y - 1).filter(|&row| split_in_row(row - 1) == split_in_row(row + 1)) {
            let [red, green, blue] = picture[(SIZE.x / 2, row)].0.map(i32::from);
            let least = red.min(green).min(blue);
            let tint = [red, green, blue].map(|channel| channel > least + 45);
            let tints = [
                [true, false, false],
                [false, true, false],
                [false, false, true],
                [true, true, false],
            ];
            if let Some(split) = split_in_row(row) {
                assert_eq!(tint, tints[split], "row {row} with shadows to {far} m");
                rows_checked[split] += 1;
            } else if ray_through(view, UVec2::new(0, row)).y < 0.0 {
                let tinted = differs(&plain, &picture, UVec2::new(SIZE.x / 2, row));
                assert!(!tinted, "row {row} is past {far} m");
            }
        }
        assert!(rows_checked.iter().all(|&rows| rows >= 10), "{rows_checked:?}");
    }
}

#[test]
fn there_is_a_shadow_in_each_split_and_light_between_them() {
    let mut shoot = walled(&[(4.5, 0.6), (11.0, 2.0), (30.0, 8.0), (140.0, 100.0)]);
    shoot.stand([0.0, 2.0, 0.0], 0.0, -15.0);
    let shadowed = shade(&mut shoot, [4.5, 11.0, 30.0, 130.0]);
    assert!(shadowed.iter().all(|&shade| shade > 15.0), "{shadowed:?}");
    // The first lies four centimetres from a shadow's edge, which is sharp at the player's feet.
    let open = shade(&mut shoot, [4.85, 7.0, 18.0, 55.0]);
    assert!(open.iter().all(|&shade| shade < 2.0), "{open:?}");
}

#[test]
fn kept_splits_show_what_fresh_ones_would_while_the_player_turns_beside_a_monitor() {
    let mut shoot = shoot_on("range");
    shoot.only(&[Effect::Toon, Effect::Shadows, Effect::Monitors]);
    shoot.visit("spawn");
    shoot.studio.roll().unwrap();
    for turn in [0.0, 0.0, 0.01, 0.01, 0.3] {
        shoot.frame(Intent { turn: Vec2::X * turn, ..Intent::default() }).unwrap();
    }
    let kept = shoot.studio.capture_after(Duration::from_micros(1)).unwrap();
    let fresh = shoot.picture();
    assert!(area_between(&kept, &fresh) < 600.0, "{}", area_between(&kept, &fresh));
}

#[test]
fn shadows_fade_out_at_their_set_distance() {
    let mut shoot = walled(&[(100.0, 160.0)]);
    shoot.stand([0.0, 20.0, 0.0], 0.0, 0.0);
    shoot.set(|settings| settings.graphics.shadow_distance = Some(100.0));
    let [whole, fading, gone] = shade(&mut shoot, [70.0, 90.0, 105.0]);
    assert!(
        whole > 15.0 && (0.25..0.7).contains(&(fading / whole)) && gone < 1.0,
        "{whole} {fading} {gone}"
    );
}

#[test]
fn the_flare_follows_how_much_of_the_sun_shows() {
    let mut shoot = shoot_on("range");
    // The light that the flare adds on average, and how much more at a ghost across from the sun
    // than at a spot that is nearer to the sun.
    let added = |shoot: &mut Shoot| {
        let [off, on] = shoot.without_and_with(Effect::LensFlare);
        let (view, middle) = (&shoot.view, SIZE.as_vec2() / 2.0);
        let sun = pixel_of(view, view.camera + view.rules.map.sun.direction()).as_vec2();
        let gain = |pixel| brightness(&on, pixel) - brightness(&off, pixel);
        let along = |share| gain(middle.lerp(sun, share).as_uvec2());
        (pixels().map(gain).sum::<f32>() / (SIZE.x * SIZE.y) as f32, along(-0.28) - along(-0.1))
    };
    let [(full, ghost), (part, _), (none, _)] =
        ["sun", "sun-half-hidden", "sun-hidden"].map(|name| {
            shoot.visit(name);
            added(&mut shoot)
        });
    assert!(
        full > 4.0 && (0.35..0.7).contains(&(part / full)) && none == 0.0,
        "{full} {part} {none}"
    );
    assert!(ghost > 3.0, "{ghost}");

    let sun = shoot.viewpoint("sun").unwrap();
    shoot.stand(sun.at.into(), sun.yaw, -30.0);
    assert_eq!(added(&mut shoot).0, 0.0, "the sun is above the picture");
}

#[test]
fn the_stencil_keeps_the_weapon_whole_in_a_wall_and_in_the_ground() {
    let mut shoot = shoot_on("range");
    shoot.only(&[Effect::Toon, Effect::Shadows]);
    let mut weapon_area = |name, stencil| {
        shoot.set(|settings| settings.debug.viewmodel_stencil = stencil);
        shoot.visit(name);
        let armed = shoot.picture();
        area_between(
            &armed,
            &retouched(&mut shoot.studio, &shoot.view, |view| view.state.alive = false),
        )
    };
    let whole = weapon_area("sun", true);
    assert!(whole > 10_000.0 && (weapon_area("sun", false) / whole - 1.0).abs() < 0.03, "{whole}");
    for name in ["wall", "floor"] {
        let [masked, plain] = [true, false].map(|stencil| weapon_area(name, stencil) / whole);
        assert!(masked > 0.97 && plain < 0.8, "{name}: {masked} with the stencil, {plain} without");
    }
}

#[test]
fn the_weapon_is_shaded_by_the_scene() {
    let mut shoot = shoot_on("range");
    let [sunny, shaded] = ["sun", "sun-hidden"].map(|name| {
        let at = shoot.viewpoint(name).unwrap().at;
        shoot.stand(at.into(), 0.0, 0.0);
        let picture = shoot.picture();
        (300..340).map(|y| brightness(&picture, UVec2::new(450, y))).sum::<f32>()
    });
    assert!(shaded < sunny * 0.85, "{shaded} in the water tower's shadow, {sunny} beside it");
}
