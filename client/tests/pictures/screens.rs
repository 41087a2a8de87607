//! Mirrors and monitors.

use bevy::prelude::Camera;

use super::*;

/// A mirror 4 m ahead, a red post to the left of the player and behind, a green one to the right,
/// and a magenta wall just behind the glass.
const MIRROR: &str = "
    [[mirror]]
    at = [0, 0, -4]
    size = [8, 3]
    [[box]]
    at = [-1.5, 0, 1]
    size = [0.5, 2.5, 0.5]
    material = 'red'
    [[box]]
    at = [1.5, 0, 1]
    size = [0.5, 2.5, 0.5]
    material = 'green'
    [[box]]
    at = [0, 0.05, -4.06]
    size = [7.9, 2.9, 0.1]
    material = 'magenta'
";

fn cameras_at_work(shoot: &mut Shoot) -> usize {
    let count = |studio: &mut Studio| {
        let world = studio.app.world_mut();
        Ok(world.query::<&Camera>().iter(world).filter(|camera| camera.is_active).count())
    };
    shoot.studio.rolling(count).unwrap()
}

#[test]
fn a_mirror_shows_each_post_where_its_image_stands_from_any_angle_and_nothing_behind_the_glass() {
    let mut shoot = yard((40, 50), MIRROR);
    shoot.only(&[Effect::Toon, Effect::Outlines, Effect::Mirrors]);
    for (feet, yaw, pitch) in [
        ([0.0, 0.0, 0.0], 0.0, 0.0),
        ([3.5, 0.0, -2.0], 35.0, -8.0),
        ([-3.0, 0.5, -3.5], -25.0, -14.0),
    ] {
        shoot.stand(feet, yaw, pitch);
        let picture = shoot.picture();
        for (x, paint) in [(-1.5, RED), (1.5, GREEN)] {
            let hues =
                [0.0, -0.7, 0.7].map(|side| hue(&picture, &shoot.view, [x + side, 2.2, -9.0]));
            assert!(hues[0] == paint && hues[1] != paint && hues[2] != paint, "{feet:?}: {hues:?}");
        }
        let behind =
            |&at: &UVec2| hue_at(&picture, at) == MAGENTA && color_at(&picture, at).y < 60.0;
        assert_eq!(Vec::from_iter(pixels().filter(behind)), [], "{feet:?}");
    }
}

#[test]
fn a_mirror_shows_the_players_own_body_in_their_colour_and_the_weapon_in_hand_only_once() {
    let mut shoot = yard((40, 50), MIRROR);
    shoot.only(&[Effect::Toon, Effect::Mirrors]);
    shoot.stand([0.0, 0.0, -2.5], 0.0, 0.0);
    let [standing, crouched] = [0.0, 1.0].map(|crouch| {
        retouched(&mut shoot.studio, &shoot.view, |view| view.state.body.crouch = crouch)
    });
    let helmet = [0.075, 1.73, -5.42];
    assert_eq!(hue(&standing, &shoot.view, helmet), TEAL);
    assert!(differs(&standing, &crouched, pixel_of(&shoot.view, helmet.into())));
    // That is where the weapon in front of the eye would be mirrored.
    let beside = pixel_of(&shoot.view, Vec3::new(0.16, 1.58, -5.1));
    assert!(brightness(&crouched, beside) > 110.0);
}

#[test]
fn screens_cost_a_camera_only_while_in_sight_and_two_that_face_each_other_do_not_recurse() {
    let second = "[[mirror]]\nat = [0, 0, 4]\nsize = [8, 3]\nyaw = 180\n\
                  [[box]]\nat = [12, 0, 0]\nsize = [1, 9, 30]\nmaterial = 'grey'";
    let mut shoot = yard((40, 50), &[MIRROR, second].concat());
    for (feet, yaw, cameras, why) in [
        ([0.0, 0.0, 0.0], 0.0, 2, "one mirror is ahead"),
        ([10.0, 0.0, 0.0], 90.0, 3, "both are in sight"),
        ([10.0, 0.0, 0.0], -90.0, 1, "both are behind the player"),
        ([14.0, 0.0, 0.0], 90.0, 1, "a wall hides both"),
        ([0.0, 0.0, 8.0], 180.0, 1, "neither is ahead"),
    ] {
        shoot.stand(feet, yaw, 0.0);
        assert_eq!(cameras_at_work(&mut shoot), cameras, "{why}");
    }
    shoot.stand([0.0; 3], 0.0, 0.0);
    let picture = shoot.picture();
    // Were the second mirror live in the first, the red post would show again, 16 m farther off.
    assert_eq!(hue(&picture, &shoot.view, [-1.5, 2.2, -9.0]), RED);
    assert_ne!(hue(&picture, &shoot.view, [-1.5, 2.2, -25.0]), RED);
    shoot.only(&[]);
    assert_eq!(cameras_at_work(&mut shoot), 1, "mirrors are switched off");
}

#[test]
fn a_monitor_shows_its_cameras_view_the_right_way_round_and_as_it_is_now() {
    let scene = "
        [[monitor]]
        at = [0, 1.2, -2]
        size = [2, 1]
        camera = { at = [0, 1.2, 50], yaw = 180, field_of_view = 90 }
        [[box]]
        at = [2, 0, 53.25]
        size = [0.5, 3, 0.5]
        material = 'green'
        [[target]]
        kind = 'silhouette'
        at = [-1.5, 0, 53]
        yaw = 180
    ";
    let mut shoot = yard((0, 50), scene);
    let [up, down] = [0.0, 1.0].map(|down| {
        retouched(&mut shoot.studio, &shoot.view, |view| view.scene.targets[0].down = down)
    });
    // Three metres from its camera, the picture is three times as wide as the screen.
    let [post, target] = [[-0.667, 1.9, -2.0], [0.5, 1.52, -2.0]];
    assert_eq!([post, target].map(|at| hue(&up, &shoot.view, at)), [GREEN, RED]);
    assert_ne!(hue(&down, &shoot.view, target), RED);
    shoot.only(&[]);
    assert!(brightness(&shoot.picture(), pixel_of(&shoot.view, post.into())) < DARK);
}
