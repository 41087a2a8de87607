//! The built-in and generated maps, explored on foot with the game's own movement.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use holdover_shared::files::{Loaded, Recipe};
use holdover_shared::map::Ray;
use holdover_shared::sim::{Aim, Command, PlayerState, Rules};

/// A square metre of floor, and its height in metres.
type Place = [i32; 3];

fn load(map: &str) -> Loaded {
    Recipe { map: map.into(), weapons: None, rate: 20.try_into().unwrap() }.load().unwrap()
}

fn place_of(feet: Vec3) -> Place {
    [feet.x.floor(), feet.z.floor(), feet.y.round()].map(|metres| metres as i32)
}

/// Every place that can be walked to from a spawn, without jumping, and where one can go on to.
struct Paths {
    spawns: Vec<Place>,
    next: BTreeMap<Place, Vec<Place>>,
}

impl Paths {
    fn explore(rules: &Arc<Rules>) -> Self {
        let spawned = rules
            .map
            .spawns
            .iter()
            .map(|spawn| PlayerState::spawn(rules, 0, spawn.at, Aim::default(), 0));
        let mut waiting: Vec<_> = spawned.collect();
        let spawns = waiting.iter().map(|state| place_of(state.body.feet)).collect();
        let mut next = BTreeMap::new();
        while let Some(state) = waiting.pop() {
            let here @ [x, z, _] = place_of(state.body.feet);
            next.entry(here).or_insert_with(|| {
                let around = [[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]];
                let reached: Vec<_> =
                    around.into_iter().filter_map(|cell| walk(rules, state, cell)).collect();
                waiting.extend(&reached);
                reached.iter().map(|state| place_of(state.body.feet)).collect()
            });
        }
        Self { spawns, next }
    }

    fn reachable(&self, start: Place, open: impl Fn(Place) -> bool) -> BTreeSet<Place> {
        let (mut found, mut waiting) = (BTreeSet::from([start]), vec![start]);
        while let Some(place) = waiting.pop() {
            waiting
                .extend(self.next[&place].iter().filter(|&&next| open(next) && found.insert(next)));
        }
        found
    }

    fn reversed(&self) -> Self {
        let mut next: BTreeMap<_, _> = self.next.keys().map(|&place| (place, Vec::new())).collect();
        for (&from, places) in &self.next {
            places.iter().for_each(|&to| next.entry(to).or_default().push(from));
        }
        Self { spawns: self.spawns.clone(), next }
    }

    /// Since all are in one ring, each can be reached from every other.
    fn assert_spawns_are_joined(&self, map: &str) {
        for (&from, to) in self.spawns.iter().zip(self.spawns.iter().cycle().skip(1)) {
            assert!(self.reachable(from, |_| true).contains(to), "{map}: from {from:?} to {to:?}");
        }
    }
}

fn walk(rules: &Rules, mut state: PlayerState, cell: [i32; 2]) -> Option<PlayerState> {
    let goal = glam::IVec2::from(cell).as_vec2() + 0.5;
    state.body.velocity = Vec3::ZERO;
    for _ in 0..30 {
        let (way, before) = (goal - state.body.feet.xz(), state.body.feet);
        if way.length() < 0.17 && state.body.grounded {
            return Some(state);
        }
        let aim = Aim::from_degrees(libm::atan2f(-way.x, -way.y).to_degrees(), 0.0);
        state.step(rules, Some(&Command { forward: 127, aim, ..Command::default() }));
        if state.body.feet.distance(before) < 0.02 {
            break;
        }
    }
    None
}

fn walk_shoot_houses(seeds: std::ops::Range<u64>) {
    for map in seeds.map(|seed| format!("gen:{seed}")) {
        let rules = load(&map).rules;
        assert!(rules.map.warnings.is_empty(), "{map}: {:?}", rules.map.warnings);
        assert!(rules.map.spawns.len() >= 8 && rules.map.targets.len() >= 16, "{map}");
        let paths = Paths::explore(&rules);
        paths.assert_spawns_are_joined(&map);
        assert!(paths.next.keys().all(|[x, z, _]| x.abs() <= 24 && z.abs() <= 24), "{map} leaks");
    }
}

#[test]
fn in_the_first_hundred_shoot_houses_every_spawn_can_be_walked_to_from_every_other() {
    walk_shoot_houses(0..100);
}

#[test]
fn in_the_second_hundred_too() {
    walk_shoot_houses(100..200);
}

#[test]
fn a_seed_gives_the_same_shoot_house_everywhere_and_another_seed_another() {
    assert_eq!(
        load(" GEN:7").bundle.id.to_string(),
        "340ae31a5d348b4934772873f8656c4735869de96bb7ea4c8d5f43a384da15f9"
    );
    assert_ne!(
        load("gen:7").rules.map.pieces[0].triangles,
        load("gen:8").rules.map.pieces[0].triangles
    );
}

#[test]
fn the_built_in_maps_are_sound_and_their_upper_levels_can_be_walked_to() {
    for (map, height) in [("range", 4), ("arena", 3), ("foundry", 7), ("harbour", 2)] {
        let rules = load(map).rules;
        assert!(rules.map.warnings.is_empty(), "{:?}", rules.map.warnings);
        let paths = Paths::explore(&rules);
        paths.assert_spawns_are_joined(map);
        assert!(
            paths.reachable(paths.spawns[0], |_| true).iter().any(|place| place[2] == height),
            "{map}"
        );
    }
}

#[test]
fn no_spawn_of_a_map_for_matches_faces_a_wall() {
    let maps = ["arena", "foundry", "harbour"].map(|name| load(name).rules.map.clone());
    for (map, spawn) in maps.iter().flat_map(|map| map.spawns.iter().map(move |own| (map, own))) {
        let (eye, yaw) = (spawn.at + Vec3::Y * 1.66, spawn.yaw.to_radians());
        let ahead = eye - Vec3::new(libm::sinf(yaw), 0.0, libm::cosf(yaw)) * 4.5;
        assert!(map.collision.is_clear(eye, ahead), "{spawn:?}");
    }
}

#[test]
fn the_arena_has_three_routes_no_dead_ends_and_open_sky() {
    let rules = load("arena").rules;
    let paths = Paths::explore(&rules);
    let [south, north] = [paths.spawns[0], paths.spawns[1]];
    for lane in [-22..-11, -5..5, 11..22] {
        let on_the_route =
            |[x, z, height]: Place| z.abs() > 12 || (lane.contains(&x) && height == 0);
        assert!(paths.reachable(south, on_the_route).contains(&north), "{lane:?}");
    }
    // A dead end is a part with no way out once one spot, four metres across, is held.
    let (all, back) = (paths.next.len(), paths.reversed());
    for &[x, z, height] in paths.next.keys().filter(|[x, z, _]| x % 2 == 0 && z % 2 == 0) {
        let open = |[a, b, c]: Place| {
            !((x - 2..x + 2).contains(&a) && (z - 2..z + 2).contains(&b) && (c - height).abs() <= 1)
        };
        let found = back.reachable(if open(south) { south } else { north }, open).len();
        assert!(
            all - found <= 16 + 6,
            "blocking {x}, {z} cuts off {} square metres",
            all - found - 16
        );
    }
    let sky = |&&[x, z, height]: &&Place| {
        let origin = Vec3::new(x as f32 + 0.5, height as f32 + 1.5, z as f32 + 0.5);
        rules.map.collision.cast(Ray { origin, direction: Vec3::Y }, 100.0).is_none()
    };
    assert!(paths.next.keys().filter(sky).count() * 10 > all * 9 && paths.spawns.len() >= 16);
}
