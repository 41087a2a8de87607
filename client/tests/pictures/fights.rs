//! What a player must be able to tell in a fight, and what must not get in the way.

use holdover_server::Damage;
use holdover_shared::protocol::{Figure, Standing, Team};
use holdover_shared::sim::{PlayerId, Pose};

use super::*;
use crate::settings::Opponents;

const PALE_WALL: &str = "[materials.pale]\ncolor = '#fff8e8'\n[[box]]\nat = [0, 0, -40]\nsize = [90, 40, 1]\nmaterial = 'pale'\n";

/// Puts the viewer on Red, and adds a player who faces them.
fn add(view: &mut View, team: Team, feet: [f32; 3]) -> &mut Figure {
    let id = PlayerId(view.scene.figures.len() as u8);
    let standings = Arc::make_mut(&mut view.standings);
    for (id, team) in [(view.me, Team::Red), (id, team)] {
        standings.insert(
            id,
            Standing { id, team: Some(team), name: "Somebody".into(), ..Standing::default() },
        );
    }
    let pose = Pose { feet: feet.into(), yaw: std::f32::consts::PI, ..Pose::default() };
    view.scene.figures.push_mut(Figure { id, alive: true, pose, ..Figure::default() })
}

fn near_the_middle(radius: f32) -> impl Iterator<Item = UVec2> {
    pixels().filter(move |at| at.as_vec2().distance(SIZE.as_vec2() / 2.0) < radius)
}

#[test]
fn on_red_a_team_mate_is_teal_and_an_opponent_red_or_as_chosen_with_a_shield_or_without() {
    let mut shoot = yard((180, 40), "");
    for (shielded, opponents, foe) in [
        (false, Opponents::Red, RED),
        (true, Opponents::Red, RED),
        (false, Opponents::Yellow, YELLOW),
    ] {
        shoot.set(|settings| settings.hud.opponents = opponents);
        let picture = retouched(&mut shoot.studio, &shoot.view, |view| {
            add(view, Team::Red, [-1.0, 0.0, -3.0]).shielded = shielded;
            add(view, Team::Blue, [0.0, 0.0, -3.0]).shielded = shielded;
        });
        assert_eq!(
            [-1.0, 0.0].map(|x| hue(&picture, &shoot.view, [x + 0.075, 1.73, -2.92])),
            [TEAL, foe]
        );
    }
}

#[test]
fn an_opponent_in_shade_at_thirty_metres_is_bright_and_shows_through_no_wall() {
    let cover = "[[box]]\nat = [-10, 0, -29.4]\nsize = [2, 3, 0.05]\nmaterial = 'grey'\n";
    let mut shoot = yard((0, 30), &[PALE_WALL, cover].concat());
    shoot.set(|settings| settings.hud.visible = true);
    let mut with_foe_at = |x: Option<f32>| {
        retouched(&mut shoot.studio, &shoot.view, |view| {
            add(view, Team::Blue, [x.unwrap_or(500.0), 0.0, -30.0]).alive = true
        })
    };
    let [nobody, open, hidden] = [None, Some(-5.0), Some(-10.0)].map(&mut with_foe_at);
    let figure = Vec::from_iter(pixels().filter(|&at| differs(&nobody, &open, at)));
    let vivid =
        figure.iter().filter(|&&at| hue_at(&open, at) == RED && color_at(&open, at).x > 180.0);
    assert!(vivid.count() > 40, "of {} pixels", figure.len());
    assert_eq!(area_between(&nobody, &hidden), 0.0);
}

#[test]
fn a_team_mate_behind_a_wall_is_a_small_mark_that_fades_at_the_crosshair() {
    let mut shoot = yard((180, 40), PALE_WALL);
    shoot.set(|settings| settings.hud.visible = true);
    let [nobody, aside, ahead] = [500.0, -20.0, -2.0].map(|x| {
        retouched(&mut shoot.studio, &shoot.view, |view| {
            add(view, Team::Red, [x, 0.0, -45.0]).alive = true
        })
    });
    let area = |picture| pixels().filter(|&at| at.y > 120 && differs(&nobody, picture, at)).count();
    assert!(
        (6..40).contains(&area(&aside)) && area(&ahead) == 0,
        "{} {}",
        area(&aside),
        area(&ahead)
    );
}

#[test]
fn the_usual_crosshair_stands_out_from_white_black_and_its_own_colour() {
    for color in ["#ffffff", "#000000", "#30ff60"] {
        let mut shoot = yard((180, 20), &PALE_WALL.replace("#fff8e8", color));
        shoot.stand([0.0, 0.0, -37.0], 0.0, 0.0);
        let bare = shoot.picture();
        shoot.set(|settings| settings.hud.visible = true);
        let picture = shoot.picture();
        let contrast = |&at: &UVec2| {
            (color_at(&bare, at) - color_at(&picture, at)).abs().max_element() > 120.0
        };
        assert!(near_the_middle(10.0).filter(contrast).count() >= 12, "on {color}");
    }
}

#[test]
fn neither_a_shot_nor_a_wound_changes_what_is_aimed_at() {
    let mut shoot = yard((180, 40), "");
    shoot.set(|settings| settings.hud.visible = true);
    for slot in 0..3 {
        shoot.draw(slot).unwrap();
        let sky = Viewpoint { pitch: 30.0, ..shoot.where_the_player_is() };
        shoot.go_to(sky, Buttons::SIGHTS).unwrap();
        shoot.fire(1).unwrap();
        let firing = shoot.picture();
        // The same view, once its particles are gone.
        let view = shoot.view.clone();
        (0..8).for_each(|_| shoot.studio.show(still((*view).clone()), Duration::from_millis(250)));
        let after = shoot.picture();
        let glows = |&at: &UVec2| {
            color_at(&firing, at).x > color_at(&after, at).x + 60.0
                && color_at(&firing, at).x > 235.0
        };
        assert_eq!(near_the_middle(24.0).filter(glows).count(), 0, "weapon {slot}");
        assert!(pixels().filter(glows).count() < 6000, "weapon {slot}");
    }
    shoot.go_to(shoot.where_the_player_is(), Buttons::NONE).unwrap();
    shoot.wait(3.0).unwrap();
    let (whole, me) = (shoot.picture(), shoot.view.me);
    shoot.session.host().unwrap().with_game(|game| game.wound(Damage::new(me, 20)));
    shoot.wait(0.05).unwrap();
    let wounded = shoot.picture();
    assert!(differs(&whole, &wounded, UVec2::new(SIZE.x - 2, 2)), "the corners glow");
    assert_eq!(
        near_the_middle(170.0).filter(|&at| at.y < 180 && differs(&whole, &wounded, at)).count(),
        0
    );
}
