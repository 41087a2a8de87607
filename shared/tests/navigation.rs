//! What the navigation mesh makes of a level: where one gets to, what is wrong, and where to start.

use glam::{Quat, Vec3};
use holdover_shared::bot::Graph;
use holdover_shared::files::{Loaded, Recipe};
use holdover_shared::map::{Bundle, Map, Ray};

const HEAD: &str = "version = 1\nmaterials.m.color = '#808080'\n";

fn load(tables: &str) -> std::sync::Arc<Map> {
    let bundle = Bundle::pack([("level.toml", [HEAD, tables].concat().as_bytes())]);
    Loaded::build(bundle, None, Default::default()).unwrap().rules.map.clone()
}

fn solids(all: &[([f32; 3], [f32; 3])]) -> String {
    let table = |(at, size): &_| format!("[[box]]\nat = {at:?}\nsize = {size:?}\nmaterial = 'm'\n");
    all.iter().map(table).collect()
}

/// A walkway 6 m wide with a spawn at each end, and something in its middle.
fn walkway(middle: &str) -> Graph {
    let ends = solids(&[([0., -1., 8.], [6., 1., 12.]), ([0., -1., -8.], [6., 1., 12.])]);
    Graph::new(load(&format!(
        "spawn = [{{ at = [0, 0, 12] }}, {{ at = [0, 0, -12] }}]\n{ends}{middle}"
    )))
}

const BRIDGE: ([f32; 3], [f32; 3]) = ([0., -1., 0.], [6., 1., 4.]);

/// A wall across the bridge, with an opening.
fn wall(x: f32, z: f32, [width, height]: [f32; 2]) -> String {
    let jamb = |side: f32| ([x + side * (width / 2.0 + 6.0), -5.0, z], [12.0, 11.0, 0.2]);
    solids(&[BRIDGE, jamb(-1.0), jamb(1.0), ([x, height, z], [width, 6.0 - height, 0.2])])
}

#[test]
fn a_door_joins_two_rooms_wherever_it_lies_if_a_player_fits_it() {
    for (x, z) in [(0.0, -0.1), (0.37, 0.0), (-1.04, 0.1), (1.5, 0.25), (-0.55, 1.13)] {
        for (size, fits) in
            [([1.0, 2.1], true), ([0.8, 2.0], true), ([1.0, 1.4], true), ([0.5, 2.1], false)]
        {
            let graph = walkway(&wall(x, z, size));
            assert_eq!(graph.connects_the_spawns(), fits, "{size:?} at {x}, {z}");
        }
    }
}

#[test]
fn a_gap_and_a_ledge_are_crossed_if_a_jump_clears_them() {
    let gap = |width: f32| {
        let half = 2.0 - width / 2.0;
        solids(&[1.0, -1.0].map(|side| ([0., -1., side * (2.0 - half / 2.0)], [6., 1., half])))
    };
    let hurdle = |height: f32| solids(&[BRIDGE, ([0., -5., 0.], [30., 5.0 + height, 2.])]);
    assert!(walkway(&gap(2.0)).connects_the_spawns());
    assert!(!walkway("[movement]\njump = 0.2").connects_the_spawns());
    assert!(walkway(&hurdle(0.9)).connects_the_spawns());
    let warnings = walkway(&hurdle(2.5)).warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("cut off")), "{warnings:?}");
}

#[test]
fn a_pit_is_reported_until_it_has_a_ladder_and_so_is_a_pickup_out_of_reach() {
    let pit = solids(&[
        ([0., -5., 0.], [6., 1., 4.]),
        ([0., -5., 2.5], [6., 4., 1.]),
        ([0., -5., -2.5], [6., 4., 1.]),
        ([2.5, -1., 0.], [1., 1., 4.]),
    ]);
    let pickup = "[[pickup]]\nat = [0, 5, 8]\ngives = 'health'\n";
    let warnings = walkway(&format!("{pit}{pickup}")).warnings();
    assert!(
        matches!(&warnings[..], [a, b] if a.contains("pit") && b.contains("out of reach")),
        "{warnings:?}"
    );
    let ladder = "[[ladder]]\nat = [-1, -4, -1.95]\nsize = [0.9, 4, 0.1]\n";
    assert_eq!(walkway(&format!("{pit}{ladder}")).warnings(), [""; 0]);
}

#[test]
fn the_built_in_maps_have_no_faults_and_each_has_a_plan() {
    for map in ["range", "arena", "foundry", "harbour", "gen:7"] {
        let recipe = Recipe { map: map.into(), weapons: None, rate: Default::default() };
        let graph = Graph::new(recipe.load().unwrap().rules.map.clone());
        assert_eq!(graph.warnings(), [""; 0], "{map}");
        let plan = image::load_from_memory(&graph.plan()).unwrap().into_rgb8();
        let colors = std::collections::BTreeSet::from_iter(plan.pixels().map(|pixel| pixel.0));
        assert!(plan.width().max(plan.height()) > 1000 && colors.len() > 3, "{map}");
    }
}

#[test]
fn a_level_without_spawns_gets_eight_inside_its_walls_apart_and_facing_the_room() {
    let walls = [1.0, -1.0].map(|side: f32| {
        [([side * 10.0, 0., 0.], [0.4, 4., 20.]), ([0., 0., side * 10.0], [20., 4., 0.4])]
    });
    let (floor, roof) = (([0., -1., 0.], [20., 1., 20.]), ([0., 4., 0.], [30., 0.5, 30.]));
    let map = load(&solids(&[walls.as_flattened(), &[floor, roof]].concat()));
    assert!(map.spawns.len() >= 8, "{:?}", map.spawns);
    for (index, spawn) in map.spawns.iter().enumerate() {
        assert!(spawn.at.y.abs() < 0.2 && spawn.at.abs().max_element() < 9.5, "{spawn:?}");
        assert!(map.spawns[..index].iter().all(|other| other.at.distance(spawn.at) > 4.0));
        let direction = Quat::from_rotation_y(spawn.yaw.to_radians()) * Vec3::NEG_Z;
        assert!(map.surface(Ray { origin: spawn.at + Vec3::Y, direction }, 8.0).is_none());
    }
}

#[test]
fn no_spawn_is_put_inside_a_thick_floor_or_on_a_loose_tile() {
    let (slab, tile) = (([0., -12., 0.], [60., 12., 60.]), ([34., -1., 34.], [6., 1., 6.]));
    let step = ([29., -1., 33.], [2., 1., 4.]);
    let map = load(&solids(&[slab, step, tile]));
    let is_on_the_slab = |at: Vec3| at.y.abs() < 0.2 && at.abs().max_element() < 30.0;
    assert!(map.spawns.iter().all(|spawn| is_on_the_slab(spawn.at)), "{:?}", map.spawns);
}
