//! Ladders, pads, teleporters and a level's own movement: how they are written, and what they do to a body.

#[path = "support/model.rs"]
mod model;

use std::sync::Arc;

use glam::Vec3;
use holdover_shared::bot::Graph;
use holdover_shared::files::Recipe;
use holdover_shared::map::{Effect, Gift, Map, Team};
use holdover_shared::sim::{Aim, Body, Buttons, Command, EyeTrail, PlayerState, Rules};
use holdover_shared::time::{PredictedTime, Tick};
use model::Model;
use serde_json::json;

/// A floor, and a block whose top is 5 m up and whose near face is at z = -4.
const YARD: &str = "version = 1\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }, { at = [0, 5, -9] }]\n\
    box = [{ at = [0, -1, 0], size = [40, 1, 40], material = 'm' }, { at = [0, 0, -9], size = [10, 5, 10], material = 'm' }]\n";
const LADDER: &str = "ladder = [{ at = [0, 0, -3.95], size = [0.9, 5, 0.1] }]";
const PAD: &str = "pad = [{ at = [0, 0, 2], to = [1, 5, -9] }]";
const TELEPORTER: &str = "teleporter = [{ at = [0, 0, -2], to = [2, 5, -6] }]";
const RATES: [u32; 4] = [20, 64, 128, 256];

fn load(name: &str, bytes: &[u8], hz: u32) -> Result<Arc<Rules>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let recipe =
        Recipe { map: path.display().to_string(), weapons: None, rate: hz.try_into().unwrap() };
    recipe.load().map(|level| level.rules).map_err(|error| error.to_string())
}

fn yard(more: &str, hz: u32) -> Arc<Rules> {
    load("yard.toml", [YARD, more].concat().as_bytes(), hz).unwrap()
}

fn start(rules: &Rules, feet: [f32; 3]) -> PlayerState {
    PlayerState::spawn(rules, 0, feet.into(), Aim::default(), 0)
}

/// The body after each tick of facing -Z and pushing `forward`.
fn go(
    rules: &Rules,
    state: &mut PlayerState,
    seconds: f32,
    forward: i8,
    buttons: Buttons,
) -> Vec<Body> {
    let command = Command { forward, buttons, ..Command::default() };
    let step = |_| {
        state.step(rules, Some(&command));
        state.body
    };
    (0..(seconds * rules.rate.hz() as f32) as u32).map(step).collect()
}

#[test]
fn a_ladder_is_climbed_held_descended_and_left_at_its_top() {
    for hz in RATES {
        let rules = yard(LADDER, hz);
        let mut state = start(&rules, [0.0, 0.0, -3.0]);
        go(&rules, &mut state, 1.0, 127, Buttons::NONE);
        let held = state.body.feet;
        go(&rules, &mut state, 1.0, 0, Buttons::NONE);
        assert!(held.y > 2.0 && state.body.feet == held, "{hz} Hz: {held}");

        let (mut down, mut off) = (state, state);
        go(&rules, &mut down, 1.5, -127, Buttons::NONE);
        assert!(down.body.grounded && down.body.feet.z > -2.0, "{hz} Hz: {down:?}");
        go(&rules, &mut off, 0.3, 0, Buttons::JUMP);
        assert!(off.body.feet.z > -3.0, "{hz} Hz: {off:?}");
        go(&rules, &mut state, 1.5, 127, Buttons::NONE);
        assert!(state.body.grounded && state.body.feet.y > 4.99, "{hz} Hz: {state:?}");
        let back = go(&rules, &mut state, 3.0, -127, Buttons::NONE);
        assert!(
            back.iter().all(|body| body.velocity.y > -4.0) && state.body.feet.y < 0.1,
            "{hz} Hz"
        );
    }
}

#[test]
fn a_pad_lands_a_player_on_its_point_at_any_rate_and_gravity() {
    for (hz, gravity) in RATES.into_iter().zip([20, 5, 40, 12]) {
        let rules = yard(&format!("movement.gravity = {gravity}\n{PAD}"), hz);
        for x in [-1.0, 0.0, 0.7] {
            let flight = go(&rules, &mut start(&rules, [x, 0.0, 2.0]), 4.0, 0, Buttons::NONE);
            let landing = flight.iter().find(|body| body.grounded).unwrap().feet;
            assert!(landing.distance(Vec3::new(1.0, 5.0, -9.0)) < 0.7, "{hz} Hz: {landing}");
        }
    }
}

#[test]
fn a_teleporter_keeps_a_runners_speed_and_no_eye_lies_on_the_way() {
    for hz in RATES {
        let rules = yard(TELEPORTER, hz);
        let mut state = start(&rules, [0.0; 3]);
        let (mut trail, mut tick) = (EyeTrail::new(1000, Tick(0), &state), Tick(0));
        while state.body.feet.y < 1.0 && tick.0 < 500 {
            state.step(&rules, Some(&Command { forward: 127, ..Command::default() }));
            tick = tick + 1;
            trail.record_on(&rules.map, tick, &state);
        }
        assert!(
            state.body.feet.distance(Vec3::new(2.0, 5.0, -6.0)) < 0.02 && state.body.speed() > 5.0
        );
        let halfway =
            PredictedTime(PredictedTime::at(tick).0.midpoint(PredictedTime::at(tick - 1).0));
        assert!(trail.at(halfway).position.y < 2.0);
    }
}

#[test]
fn a_level_sets_the_speed_the_jump_the_step_and_the_air_control() {
    let rules = yard("movement = { speed = 10, jump = 2.5, gravity = 9, air_control = 0 }", 64);
    assert_eq!(
        go(&rules, &mut start(&rules, [9.0, 0.0, 9.0]), 1.0, 127, Buttons::NONE)[63].speed(),
        10.0
    );
    let mut state = start(&rules, [0.0; 3]);
    go(&rules, &mut state, 0.1, 0, Buttons::JUMP);
    let flight = go(&rules, &mut state, 1.0, 127, Buttons::NONE);
    let top = flight.iter().map(|body| body.feet.y).fold(0.0, f32::max);
    assert!((top - 2.5).abs() < 0.03 && state.body.feet.z == 0.0, "{top} {state:?}");

    for (movement, climbs) in [("", false), ("movement.step_height = 0.8", true)] {
        let rules = load(
            "ledge.toml",
            (YARD.replace("10, 5, 10", "10, 0.7, 10") + movement).as_bytes(),
            64,
        )
        .unwrap();
        let run = go(&rules, &mut start(&rules, [0.0; 3]), 1.5, 127, Buttons::NONE);
        assert_eq!(run[95].feet.y > 0.6, climbs);
    }
}

#[test]
fn each_kind_of_ride_connects_spawns_that_walking_does_not() {
    let connects = |more: &str| Graph::new(yard(more, 128).map.clone()).connects_the_spawns();
    assert!(!connects("") && !connects("teleporter = [{ at = [3, 5, -12], to = [5, 0, 5] }]"));
    for way_up in [LADDER, PAD, TELEPORTER] {
        assert!(connects(way_up), "{way_up}");
    }
}

#[test]
fn a_faulty_feature_is_refused_with_its_line_or_warned_of() {
    for (table, cause) in [
        ("[[pad]]\nat = [0, 0, 0]", "the pad on line 5 needs `to`"),
        ("[[flag]]\nat = [0, 0, 0]", "needs a `team`"),
        ("[[ladder]]\nat = [0, 0, 0]\nto = [0, 1, 0]", "takes no `to`"),
        ("[[hurt]]\nat = [0, 0, 0]\nper_secnd = 4", "did you mean `per_second`"),
        ("[[pickup]]\nat = [0, 0, 0]\ngives = 'health'\nseconds = nan", "from 1 to 3600"),
        ("mode = 'capture-the-flga'", "did you mean `capture-the-flag`"),
        (&"[[hurt]]\nat = [0, 0, 0]\n".repeat(513), "the limit is 512"),
    ] {
        let message = Map::from_toml(&[YARD, table].concat()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let tables = "pickup = [{ at = [0, 1, -9], gives = 'Railgun' }]\nflag = [{ at = [0, 0, 0], team = 'red' }]";
    let warnings = yard(tables, 128).map.warnings.join("\n");
    for part in ["inside a wall", "\"railgun\"", "condor, heron", "only one team has a flag"] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn objects_in_blender_become_features_only_if_they_say_so() {
    let mut model = Model::with_floor();
    let sheet = model.quad([[-1., 0., 0.], [1., 0., 0.], [1., 3., 0.], [-1., 3., 0.]], None);
    let quarter_turn = [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
    let to = model.add("nodes", json!({ "name": "To.001", "translation": [0, 0, -9] }));
    model.place(json!({ "name": "@Ladder.002", "mesh": sheet, "rotation": quarter_turn, "translation": [5, 0, 0] }));
    model.place(json!({ "name": "@pad", "translation": [3, 0, 0], "children": [to] }));
    model.place(json!({ "name": "Gate", "extras": { "kind": "Teleporter", "to": "1, 0, 2" } }));
    model.place(json!({ "name": "@flag red", "translation": [0, 0, -7] }));
    model.place(json!({ "name": "@pickup_Heron", "extras": { "seconds": "45" } }));
    model.place(json!({ "name": "Ladder", "mesh": sheet, "translation": [-9, 0, 0] }));
    model.place(json!({ "name": "@teleporter" }));
    let map = &load("yard.glb", &model.glb(), 128).unwrap().map;

    let [ladder, pad, gate, _, pickup] = &map.features[..] else { panic!("{:?}", map.features) };
    assert!(
        ladder.at.distance(Vec3::X * 5.0) + ladder.size.distance(Vec3::new(0.0, 3.0, 2.0)) < 1e-3
    );
    assert_eq!(pad.effect, Effect::Pad(Vec3::new(3.0, 0.0, -9.0)));
    assert_eq!(gate.effect, Effect::Teleporter(Vec3::new(1.0, 0.0, 2.0)));
    assert_eq!(map.flag(Team::Red), Some(Vec3::Z * -7.0));
    let Effect::Pickup(pickup) = &pickup.effect else { panic!() };
    assert_eq!((&pickup.gift, pickup.seconds), (&Gift::Weapon("heron".into()), 45.0));
    assert!(!map.collision.is_clear(Vec3::new(-9.0, 1.0, 1.0), Vec3::new(-9.0, 1.0, -1.0)));
    let [astray, lone] = &map.warnings[..] else { panic!("{:?}", map.warnings) };
    assert!(astray.contains("left out") && lone.contains("only one team"), "{astray} {lone}");
}
