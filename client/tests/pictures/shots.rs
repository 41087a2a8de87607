//! The sights, and the particles of a shot.

use super::*;

#[test]
fn the_tip_of_the_front_post_is_where_the_bullet_goes() {
    let mut shoot = yard((180, 40), "[[box]]\nat = [0, 0, -9]\nsize = [9, 9, 1]\nmaterial = 'red'");
    shoot.only(&[Effect::Toon]);
    // The point of the rifle's chevron is thinner than a pixel.
    for (slot, unseen) in [(0, 1), (1, 2), (2, 1)] {
        shoot.draw(slot).unwrap();
        shoot.go_to(shoot.where_the_player_is(), Buttons::SIGHTS).unwrap();
        let picture = shoot.picture();
        let is_post = |at: UVec2| {
            at.as_vec2().distance(SIZE.as_vec2() / 2.0) < 12.0 && hue_at(&picture, at)[1]
        };
        let top = pixels().find(|&at| is_post(at)).unwrap().y;
        let across: Vec<_> = (0..SIZE.x).filter(|&x| is_post(UVec2::new(x, top + 2))).collect();
        let middle = (across[0] + across[across.len() - 1] + 1) as f32 / 2.0;
        assert!(
            top.abs_diff(SIZE.y / 2) <= unseen && (middle - FOCAL_LENGTH).abs() <= 0.5,
            "weapon {slot}: {middle}, {top}"
        );
        assert_eq!(hue_at(&picture, SIZE / 2 - UVec2::Y * 4), RED, "the wall shows above it");
    }
}

#[test]
fn a_shot_flashes_at_the_muzzle_draws_a_tracer_and_leaves_nothing_in_the_air() {
    let mut shoot =
        yard((0, 40), "[[box]]\nat = [0, 0, -30]\nsize = [90, 40, 1]\nmaterial = 'dark'");
    shoot.only(&[Effect::Toon]);
    shoot.stand([0.0, 10.0, 0.0], 0.0, 0.0);
    let glowing = |shoot: &mut Shoot| {
        let picture = shoot.picture();
        let above_ground = pixels().filter(|at| at.y < 270);
        Vec::from_iter(
            above_ground.filter(|&at| color_at(&picture, at).x > 235.0).map(|at| at.as_vec2()),
        )
    };
    let before = glowing(&mut shoot).len();
    shoot.fire(1).unwrap();
    let flash = glowing(&mut shoot);
    let held = shoot.studio.app.world().resource::<crate::scene::viewmodel::Held>().place;
    let model = shoot
        .studio
        .app
        .world()
        .resource::<crate::scene::models::Armoury>()
        .of(shoot.view.weapon());
    let muzzle = pixel_of(&shoot.view, held * model.muzzle).as_vec2();
    assert!(flash.iter().filter(|at| at.distance(muzzle) < 50.0).count() > before + 200);

    let towards_the_hole = |at: &&Vec2| (20.0..40.0).contains(&at.distance(SIZE.as_vec2() / 2.0));
    assert!(flash.iter().filter(towards_the_hole).count() > 10, "the tracer leaves the muzzle");

    shoot.wait(0.05).unwrap();
    let end = pixel_of(&shoot.view, shoot.view.holes[0].point).as_vec2();
    let tracer = glowing(&mut shoot);
    assert!(
        tracer.iter().all(|at| at.distance(end) > 12.0),
        "it is gone at the crosshair: {tracer:?}"
    );
    shoot.wait(2.0).unwrap();
    assert!(glowing(&mut shoot).len() <= before + 5);
}

#[test]
fn stone_throws_dust_of_its_own_colour_and_metal_throws_sparks() {
    let walls = "[materials.steel]\ncolor = '#303030'\nsubstance = 'metal'\n\
                 [[box]]\nat = [0, 0, -3]\nsize = [9, 9, 1]\nmaterial = 'green'\n\
                 [[box]]\nat = [0, 0, 3]\nsize = [9, 9, 1]\nmaterial = 'steel'";
    let mut shoot = yard((90, 40), walls);
    shoot.only(&[Effect::Toon]);
    let [stone, metal] = [0.0, 180.0].map(|yaw| {
        shoot.stand([0.0; 3], yaw, 0.0);
        shoot.fire(1).unwrap();
        shoot.wait(0.1).unwrap();
        let flying = shoot.picture();
        shoot.wait(2.0).unwrap();
        let settled = shoot.picture();
        let changed =
            pixels().filter(|&at| at.x < 335 && at.y < 200 && differs(&flying, &settled, at));
        let colors: Vec<_> = changed.map(|at| color_at(&flying, at)).collect();
        let dust = colors.iter().filter(|color| color.y > color.x + 25.0).count();
        (dust, colors.iter().filter(|color| color.x > 235.0).count())
    });
    assert!(stone.0 > 150 && stone.1 == 0 && metal.0 == 0 && metal.1 > 10, "{stone:?} {metal:?}");
}
