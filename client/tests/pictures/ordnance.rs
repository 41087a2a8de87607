//! Doors, rockets and what they leave behind.

use super::*;

#[test]
fn a_door_is_drawn_where_it_stops_bullets_and_takes_their_holes_along() {
    let door = "[[door]]\nat = [0, 0, -2]\nto = [1.5, 0, -2]\nopens = 'use'\nmaterial = 'green'\nseconds = 60";
    let mut shoot = yard((180, 50), door);
    shoot.fire(1).unwrap();
    shoot.wait(1.0).unwrap();
    let (hole, closed) = (shoot.view.holes[0].point, shoot.picture());
    shoot.use_it().unwrap();
    shoot.wait(1.0).unwrap();
    let (open, view) = (shoot.picture(), &shoot.view);
    let is_green = |picture, x: f32| hue(picture, view, [x, 2.0, -1.9]) == GREEN;
    assert_eq!(
        [-0.5, 1.6].map(|x| [is_green(&closed, x), is_green(&open, x)]),
        [[true, false], [false, true]]
    );
    assert!(darkest_around(&open, pixel_of(view, hole + Vec3::X * 1.5)) < DARK);
}

#[test]
fn a_rocket_is_seen_at_once_goes_off_brightly_and_scorches_the_wall() {
    let level = "[[box]]\nat = [0, 0, -9]\nsize = [20, 9, 1]\nmaterial = 'grey'\n[life]\nweapons = ['Condor']";
    let mut shoot = yard((180, 50), level);
    let (before, mark) = (shoot.picture(), pixel_of(&shoot.view, Vec3::new(0.0, 1.66, -8.5)));
    shoot.fire(1).unwrap();
    shoot.wait(0.1).unwrap();
    let world = shoot.studio.app.world();
    assert_eq!(world.resource::<CurrentFrame>().projectiles.len(), 1);
    shoot.wait(0.28).unwrap();
    let fire = shoot.picture();
    let is_fiery = |pixel: &UVec2| color_at(&fire, *pixel).x > color_at(&fire, *pixel).z + 90.0;
    assert!(
        pixels().filter(is_fiery).filter(|&pixel| differs(&before, &fire, pixel)).count() > 1500
    );
    shoot.wait(2.0).unwrap();
    assert!(brightness(&shoot.picture(), mark) < 0.7 * brightness(&before, mark));
}
