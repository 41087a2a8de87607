//! Doors and lifts: how they are written, and what they do to a body.

#[path = "support/model.rs"]
mod model;
#[path = "support/yard.rs"]
mod yard;

use glam::Vec3;
use holdover_shared::bot::Graph;
use holdover_shared::map::{Bundle, Trigger};
use holdover_shared::protocol::World;
use holdover_shared::sim::{Buttons, Command};
use holdover_shared::time::ViewTime;
use holdover_shared::view::Scene;
use model::Model;
use serde_json::json;
use yard::{RATES, Walker, rules, solid};

const DOOR: &str = "[[door]]\nat = [0, 0, -6]\n";
const LIFT: &str = "[[lift]]\nat = [0, 0, -3]\nto = [0, 4.8, -3]\n";

fn walker(level: &str, hz: u32, feet: [f32; 3]) -> Walker {
    Walker::new(rules(level, None, hz).unwrap(), feet)
}

fn walk(forward: i8, buttons: Buttons) -> Command {
    Command { forward, buttons, ..Command::default() }
}

/// Of the first mover, as others see it.
fn offset(Walker { rules, runs, wake, tick, .. }: &Walker) -> Vec3 {
    let world = World::default().in_motion(*tick, runs, [wake].into_iter());
    Scene::on(rules, &world, &world, ViewTime::at(*tick)).terrain(&rules.map).offset(0)
}

#[test]
fn a_door_opens_in_time_for_a_runner_and_closes_behind_them() {
    for hz in RATES {
        let mut ada = walker(DOOR, hz, [0.0; 3]);
        let run = ada.go(2.0, walk(127, Buttons::NONE));
        assert!(run[hz as usize / 2..].iter().all(|state| state.body.speed() > 5.7), "{hz} Hz");
        assert!(offset(&ada).y > 2.5);
        ada.go(2.0, Command::default());
        assert_eq!(offset(&ada), Vec3::ZERO, "{hz} Hz");
    }
}

#[test]
fn a_door_that_opens_by_hand_stops_a_player_until_then_and_never_closes_on_them() {
    for hz in RATES {
        let mut ada = walker(&format!("{DOOR}opens = 'use'\nseconds = 1"), hz, [0.0; 3]);
        ada.go(0.1, walk(0, Buttons::USE));
        ada.go(2.0, walk(127, Buttons::NONE));
        assert!(
            (ada.state.body.feet.z + 5.6).abs() < 0.02 && offset(&ada) == Vec3::ZERO,
            "{hz} Hz"
        );
        ada.go(0.01, walk(0, Buttons::USE));
        ada.go(0.6, Command::default());
        ada.state.body.feet.z = -6.0;
        let stood = ada.state.body.feet;
        for _ in 0..200 {
            ada.go(0.05, Command::default());
            assert!(
                offset(&ada).y > 1.79 && ada.state.body.feet == stood,
                "{hz} Hz: {}",
                offset(&ada)
            );
        }
    }
}

#[test]
fn a_lift_carries_a_player_who_walks_and_jumps_on_it_and_waits_until_they_are_off() {
    for hz in RATES {
        let mut ada =
            walker(&[LIFT, &solid([0.0, 0.0, -9.25], [10.0, 5.0, 10.0])].concat(), hz, [0.0; 3]);
        ada.go(0.5, walk(127, Buttons::NONE));
        let ride = ada.go(0.4, walk(10, Buttons::NONE));
        assert!(ride.iter().all(|state| state.body.grounded), "{hz} Hz");
        let jump = ada.go(0.25, walk(0, Buttons::JUMP));
        assert!(ada.state.body.feet.y > offset(&ada).y + 1.0, "{hz} Hz: {:?}", jump[0].body);
        ada.go(5.0, Command::default());
        assert!((ada.state.body.feet.y - 5.0).abs() < 0.01, "{hz} Hz: {:?}", ada.state.body);
        ada.go(0.6, walk(127, Buttons::NONE));
        ada.go(3.0, Command::default());
        assert!(ada.state.body.feet.y > 4.99 && offset(&ada) == Vec3::ZERO, "{hz} Hz");
    }
}

#[test]
fn a_platform_takes_a_player_sideways_and_downwards() {
    for hz in RATES {
        let mut ada = walker("[[lift]]\nat = [0, 6, 0]\nto = [7, 2, 3]", hz, [0.0, 6.3, 0.0]);
        ada.go(4.0, Command::default());
        assert!(
            ada.state.body.feet.distance(Vec3::new(7.0, 2.2, 3.0)) < 0.02,
            "{hz} Hz: {:?}",
            ada.state.body
        );
    }
}

#[test]
fn a_mover_neither_traps_a_player_nor_pushes_them_through_a_wall() {
    let ram = "[[door]]\nat = [0, 0, 2]\nto = [0, 0, -4]\nsize = [3, 3, 1]\n".to_owned()
        + &solid([0.0, 0.0, -3.0], [9.0, 4.0, 0.05]);
    let press = LIFT.to_owned() + &solid([0.0, 4.0, -3.0], [9.0, 0.05, 9.0]);
    for hz in RATES {
        let mut ada = walker(&ram, hz, [0.0; 3]);
        let pushed = ada.go(1.2, Command::default());
        let least = pushed.iter().map(|state| state.body.feet.z).fold(0.0, f32::min);
        assert!((-2.68..-2.6).contains(&least), "{hz} Hz: {least}");
        ada.go(1.0, Command { right: 127, ..Command::default() });
        assert!(ada.state.body.feet.x > 4.0, "{hz} Hz: {:?}", ada.state.body);

        let mut ada = walker(&press, hz, [0.0, 0.5, -3.0]);
        let highest = ada
            .go(3.0, Command::default())
            .iter()
            .map(|state| state.body.feet.y)
            .fold(0.0, f32::max);
        assert!(
            (2.1..2.21).contains(&highest) && ada.state.body.feet.y < 0.3,
            "{hz} Hz: {highest}"
        );
        ada.go(1.0, walk(-127, Buttons::NONE));
        assert!(ada.state.body.feet.z > 1.0, "{hz} Hz: {:?}", ada.state.body);
    }
}

#[test]
fn a_lift_connects_spawns_that_walking_does_not() {
    let ledge =
        "[[spawn]]\nat = [0, 3, -9]\n".to_owned() + &solid([0.0, 0.0, -9.25], [10.0, 3.0, 10.0]);
    let connects = |more: &str| {
        Graph::new(rules(&[&ledge, more].concat(), None, 64).unwrap().map.clone())
            .connects_the_spawns()
    };
    assert!(!connects("") && connects(&LIFT.replace("4.8", "2.8")));
}

#[test]
fn a_faulty_mover_is_refused_with_its_line() {
    for (table, cause) in [
        ("[[lift]]\nat = [0, 0, 0]", "the lift on line 9 needs `to`"),
        (&format!("{LIFT}opens = 'use'"), "takes no `opens`"),
        (&format!("{DOOR}to = [0, 0, -6]"), "goes nowhere"),
        (&format!("{DOOR}speed = 0"), "too slow"),
        (&format!("{DOOR}size = [1, 0, 1]"), "above 0"),
        (&format!("{DOOR}material = 'oak'"), "\"oak\" is not among"),
        (&DOOR.repeat(65), "the limit is 64"),
    ] {
        let message = rules(table, None, 64).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_object_in_blender_moves_with_what_is_inside_it_but_only_if_it_says_so() {
    let mut model = Model::with_floor();
    let sheet = model.quad([[-1., 0., 0.], [1., 0., 0.], [1., 3., 0.], [-1., 3., 0.]], None);
    let handle = model.add("nodes", json!({ "mesh": sheet, "translation": [2, 0, 0] }));
    let to = model.add("nodes", json!({ "name": "to", "translation": [0, 4, 0] }));
    model.place(json!({ "name": "@Door use.001", "mesh": sheet, "children": [handle] }));
    model.place(json!({ "name": "Hoist", "extras": { "kind": "lift" }, "translation": [9, 0, 0], "children": [to] }));
    model.place(json!({ "name": "Door", "mesh": sheet, "translation": [-9, 0, 0] }));
    let map = Bundle::pack([("yard.glb", &model.glb()[..])]).build().unwrap();

    let [door, lift] = &map.movers[..] else { panic!("{:?}", map.warnings) };
    assert_eq!((door.trigger, door.travel, door.bounds[1].x), (Trigger::Use, Vec3::Y * 3.0, 3.0));
    assert_eq!((lift.trigger, lift.travel), (Trigger::Ride, Vec3::Y * 4.0));
    let is_walled =
        |x: f32| !map.collision.is_clear(Vec3::new(x, 1.0, 1.0), Vec3::new(x, 1.0, -1.0));
    assert_eq!([0.0, 2.0, -9.0].map(is_walled), [false, false, true]);
}
