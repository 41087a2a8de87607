//! Holes, spent cases, the sights and the HUD.

use bevy::prelude::{Transform, With};
use bevy_rapier3d::prelude::RigidBody;
use holdover_shared::map::TargetKind;
use holdover_shared::sim::Anchor;

use super::*;

#[test]
fn holes_are_drawn_where_the_rounds_hit_a_wall() {
    let mut shoot = shoot_on("range");
    shoot.stand([-6.0, 0.02, 19.0], 180.0, 0.0);
    let before = shoot.picture();
    shoot.fire(6).unwrap();
    shoot.wait(2.5).unwrap();
    let after = shoot.picture();
    assert_eq!(shoot.view.holes.len(), 6);
    for pixel in shoot.view.holes.iter().map(|hole| pixel_of(&shoot.view, hole.point)) {
        assert!(
            darkest_around(&before, pixel) > DARK && darkest_around(&after, pixel) < DARK,
            "{pixel}"
        );
    }
}

/// Shoots the first target of a kind from close by, and follows the hole down and up again.
fn follow_a_hole(kind: TargetKind, pitch: f32, down: f32) {
    let mut shoot = shoot_on("range");
    let rules = shoot.view.rules.clone();
    let index = rules.map.targets.iter().position(|target| target.kind == kind).unwrap();
    let target = &rules.map.targets[index];
    shoot.stand([target.at.x, 0.02, target.at.z + 1.2], 0.0, pitch);
    shoot.fire(1).unwrap();
    let hole = shoot.view.holes[0];
    assert!(matches!(hole.anchor, Anchor::Target { .. }));
    let place =
        |view: &View| view.scene.targets[index].placement(target).transform_point3(hole.point);
    let struck = place(&shoot.view);

    while shoot.view.scene.targets[index].down < down {
        shoot.wait(0.016).unwrap();
    }
    let [was, is] = [struck, place(&shoot.view)].map(|point| pixel_of(&shoot.view, point));
    let picture = shoot.picture();
    assert!(is.y > was.y + 20, "it moved only from {was} to {is}");
    assert!(
        darkest_around(&picture, is) < DARK && darkest_around(&picture, was) > DARK,
        "from {was} to {is}"
    );

    shoot.wait(3.0).unwrap();
    assert_eq!(place(&shoot.view), struck, "the target is up again");
    assert!(
        darkest_around(&shoot.picture(), pixel_of(&shoot.view, struck)) > DARK,
        "its hole is still there"
    );
}

#[test]
fn a_hole_falls_with_its_silhouette_and_is_gone_when_that_rises() {
    follow_a_hole(TargetKind::Silhouette, -14.0, 0.6);
}

#[test]
fn a_hole_sinks_with_its_box_and_is_gone_when_that_rises() {
    follow_a_hole(TargetKind::Box, -21.0, 0.3);
}

#[test]
fn the_oldest_case_is_ejected_again_once_the_pool_is_full() {
    let mut shoot = shoot_on("range");
    shoot.stand([0.0, 0.1, 6.0], 90.0, 0.0);
    shoot.fire(64).unwrap();
    shoot.wait(5.0).unwrap();
    shoot.fire(1).unwrap();
    shoot.wait(0.1).unwrap();
    let world = shoot.studio.app.world_mut();
    let mut cases = world.query_filtered::<&Transform, With<RigidBody>>();
    let flying = cases.iter(world).filter(|case| case.translation.y > 1.3).count();
    assert_eq!((cases.iter(world).count(), flying), (64, 1));
}

#[test]
fn a_spent_case_bounces_and_comes_to_lie_on_the_floor() {
    let mut shoot = shoot_on("range");
    shoot.stand([0.0, 0.1, 6.0], 90.0, 0.0);
    shoot.fire(1).unwrap();
    let heights: Vec<_> = (0..200)
        .map(|_| {
            shoot.wait(0.016).unwrap();
            let world = shoot.studio.app.world_mut();
            world
                .query_filtered::<&Transform, With<RigidBody>>()
                .single(world)
                .unwrap()
                .translation
                .y
        })
        .collect();
    let landed = heights.iter().position(|&height| height < 0.16).unwrap();
    assert!(heights[landed..].iter().any(|&height| height > 0.17), "no bounce: {heights:?}");
    assert!((heights[199] - 0.105).abs() < 0.01, "it lies at {} m", heights[199]);
}

#[test]
fn the_iron_sights_halve_the_field_of_view() {
    let mut shoot = shoot_on("range");
    let at = Viewpoint { at: Vec3::new(0.0, 0.02, -4.0), yaw: 0.0, pitch: 0.0, crouch: false };
    shoot.go_to(at, Buttons::SIGHTS).unwrap();
    // The bullseye, 2 m to the left at 6 m, is the only orange thing on that side in its row. Its
    // very middle is a white number.
    let zoomed = FOCAL_LENGTH / 22.5_f32.to_radians().tan() / 6.0;
    let bullseye = SIZE.as_vec2() / 2.0 + Vec2::new(-2.0, shoot.view.camera.y - 1.59) * zoomed;
    let [red, green, blue] = shoot.picture()[(bullseye.x as u32, bullseye.y as u32)].0;
    assert!(red > 180 && green < 150 && blue < 110, "{red} {green} {blue} at {bullseye}");
}

#[test]
fn the_crosshair_opens_with_the_spread_and_the_net_graph_and_hitboxes_can_be_shown() {
    let mut shoot = shoot_on("range");
    shoot.stand([-6.0, 0.02, 19.0], 180.0, 0.0);
    let (view, bare) = (shoot.view.clone(), shoot.picture());
    shoot.set(|settings| settings.hud.visible = true);
    let [still, running] = [0.0, 5.8].map(|speed| {
        let picture = retouched(&mut shoot.studio, &view, |view| {
            (view.state.body.velocity.x, view.state.body.rooted, view.state.body.grounded) =
                (speed, speed == 0.0, false);
        });
        (0..60).find(|gap| differs(&bare, &picture, SIZE / 2 - UVec2::X * gap)).unwrap()
    });
    // A cone of 3.12°, running and in the air, is 17 pixels.
    assert!(still <= 2 && (16..=19).contains(&running), "{still} {running}");

    let mut added_by = |change: fn(&mut Settings)| {
        let opponent = |view: &mut View| {
            let mut figure = view.scene.figures[0];
            (figure.id.0, figure.pose.feet.z) = (1, 20.1);
            view.scene.figures.push(figure);
        };
        let before = retouched(&mut shoot.studio, &view, opponent);
        shoot.set(change);
        area_between(&before, &retouched(&mut shoot.studio, &view, opponent))
    };
    assert!(added_by(|settings| settings.hud.net_graph = true) > 5000.0);
    assert!(added_by(|settings| settings.debug.hitboxes = true) > 1000.0);
}
