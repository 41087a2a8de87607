//! Finds spawns for a level that names none: spread over its largest connected floor, inside its walls,
//! and facing open space.

use glam::{Quat, Vec3};
use pathfinding::directed::bfs::bfs_reach;

use super::survey::Survey;
use super::{Mesh, Spot, circuit};
use crate::map::{Map, Ray, Spawn, spawn_fault, yaw_of};
use crate::sim::FLOOR_NORMAL_Y;

/// The fewest that are wanted and the most, and the places of the mesh that there are for each.
const COUNTS: [usize; 2] = [8, 24];
const PLACES_EACH: usize = 40;
/// The faces from which floors are looked for.
const SEEDS: usize = 300;
/// A floor is judged by so many of its places, and its spawns are chosen from so many.
const SAMPLES: usize = 48;
const CANDIDATES: usize = 2000;
/// It looks round in so many directions, and so many metres far.
const BEARINGS: u8 = 16;
const SIGHT_M: f32 = 80.0;
/// What a floor counts for that has no walls at all, as a roof has not, against one that is walled in.
const UNWALLED_WORTH: f32 = 0.05;
/// What a wall counts for that is seen from behind: such a floor is likely inside something solid.
const BACK_WORTH: f32 = 0.2;
/// Ground that takes a jump to get to has spawns only if it is this large, in square metres.
const MIN_ISLAND_M2: f32 = 60.0;
const EYE: Vec3 = Vec3::new(0.0, 1.5, 0.0);
/// The room that a spawn is wanted to have on every side, in metres.
const ELBOW_ROOM_M: f32 = 0.8;

/// A map keeps its guess if it has no floor to speak of.
pub(crate) fn place_spawns(map: &mut Map) {
    if map.spawns_are_guessed
        && let spawns @ [_, ..] = &choose(map)[..]
    {
        map.replace_spawns(spawns.to_vec());
    }
}

fn choose(map: &Map) -> Vec<Spawn> {
    let (heart, seeds) = seeds(map);
    let mut survey = Survey::new(map);
    // One at a time, so that an endless plain is surveyed where the level is.
    let starts =
        Vec::from_iter(seeds.into_iter().flat_map(|seed| survey.spread([seed].into_iter())));
    let mut places = best_floor(map, &survey.mesh, starts.into_iter().flatten());
    places.sort_by(|a, b| a.feet.distance(heart).total_cmp(&b.feet.distance(heart)));
    places.truncate(CANDIDATES);

    let count = (places.len() / PLACES_EACH).clamp(COUNTS[0], COUNTS[1]);
    let sound = places
        .iter()
        .filter_map(|&place| Some(Spot { feet: survey.settle(place.feet, 0.0)?, ..place }));
    let sound = sound.filter(|place| spawn_fault(&map.collision, place.feet).is_none());
    let areas = island_areas(&survey.mesh);
    let is_open = |&Spot { node, feet }: &Spot| {
        let around =
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|way| feet + way * ELBOW_ROOM_M);
        areas[node] >= MIN_ISLAND_M2
            && around.iter().all(|&at| survey.mesh.reached_near(at, 0.0).next().is_some())
    };
    let (mut open, cramped): (Vec<_>, Vec<_>) = sound.partition(is_open);
    if open.len() < 2 * count {
        open.extend(cramped);
    }
    let spawn = |at: Vec3| {
        // To where it sees far, but not over the level's edge.
        let worth = |&(way, far): &(Vec3, Option<f32>)| {
            let floors = (1..=5).filter(|&pace| survey.mesh.is_near(at + way * 3.0 * pace as f32));
            far.unwrap_or(SIGHT_M).min(20.0)
                + 4.0 * floors.count() as f32
                + way.dot((heart - at).normalize_or_zero())
        };
        let best = view(map, at).max_by(|a, b| worth(a).total_cmp(&worth(b)));
        Spawn { at, yaw: best.map_or(0.0, |(way, _)| yaw_of(way)) }
    };
    let open = Vec::from_iter(open.iter().map(|place| place.feet));
    spread_out(&open, count).into_iter().map(spawn).collect()
}

/// The middle of the level's detail, and points all over its floors, the nearest to that first.
fn seeds(map: &Map) -> (Vec3, Vec<Vec3>) {
    let [min, max] = map.collision.bounds();
    let faces = map.collision.obstacles(min, max);
    let middle = |&[a, b, c]: &[Vec3; 3]| (a + b + c) / 3.0;
    let heart =
        faces.iter().map(|face| middle(face).as_dvec3()).sum::<glam::DVec3>() / faces.len() as f64;
    // By the root of their area, so that neither a few huge faces nor many small ones get them all.
    let weight = |&[a, b, c]: &[Vec3; 3]| {
        let normal = (b - a).cross(c - a);
        f64::from(
            f32::from(normal.normalize_or_zero().y.abs() >= FLOOR_NORMAL_Y)
                * normal.length().sqrt(),
        )
    };
    let (gap, mut passed) = (faces.iter().map(weight).sum::<f64>() / SEEDS as f64, 0.0);
    let mut seeds = vec![heart.as_vec3(), map.spawns[0].at];
    for face in &faces {
        passed += weight(face);
        if passed > gap {
            passed %= gap;
            seeds.push(middle(face));
        }
    }
    seeds.sort_by(|a, b| a.distance(heart.as_vec3()).total_cmp(&b.distance(heart.as_vec3())));
    seeds.retain(|&seed| spawn_fault(&map.collision, seed).is_none());
    (heart.as_vec3(), seeds)
}

/// The places of the floor that is worth the most, of those that one can get all round from `starts`.
fn best_floor(map: &Map, mesh: &Mesh, starts: impl Iterator<Item = usize>) -> Vec<Spot> {
    let links = [false, true].map(|backwards| mesh.links(backwards));
    let (mut judged, mut best) = (vec![false; mesh.patches.len()], (0.0, Vec::new()));
    for start in starts {
        if judged[start] {
            continue;
        }
        let floor = circuit(&links, start);
        judged.iter_mut().zip(&floor).for_each(|(judged, own)| *judged |= own);
        let places = mesh.places_on(&floor);
        let samples = places.iter().step_by(places.len().div_ceil(SAMPLES));
        let walled = |place: &Spot| {
            let wall = |(way, far): (Vec3, Option<f32>)| {
                let is_back = map.collision.meets_back(place.feet + EYE, way) == Some(true);
                far.map_or(0.0, |_| if is_back { BACK_WORTH } else { 1.0 })
            };
            let walls: f32 = view(map, place.feet).map(wall).sum();
            let is_sound = spawn_fault(&map.collision, place.feet).is_none();
            f32::from(is_sound) * (UNWALLED_WORTH + (walls / f32::from(BEARINGS)).powi(3))
        };
        let area: f32 = mesh
            .patches
            .iter()
            .zip(floor)
            .filter(|(_, own)| *own)
            .map(|(patch, _)| patch.area())
            .sum();
        let worth = area * samples.clone().map(walled).sum::<f32>() / samples.count() as f32;
        if worth > best.0 {
            best = (worth, places);
        }
    }
    best.1
}

/// For each patch, the area that can be walked to from it.
fn island_areas(mesh: &Mesh) -> Vec<f32> {
    let mut areas = vec![0.0; mesh.patches.len()];
    let walks =
        |&node: &usize| mesh.ways(node).filter(|way| way.steps.is_empty()).map(|way| way.to);
    for first in 0..areas.len() {
        if areas[first] == 0.0 {
            let unmeasured =
                |node: &usize| Vec::from_iter(walks(node).filter(|&to| areas[to] == 0.0));
            let island = Vec::from_iter(bfs_reach(first, unmeasured));
            let area = island.iter().map(|&node| mesh.patches[node].area()).sum();
            island.into_iter().for_each(|node| areas[node] = area);
        }
    }
    areas
}

/// Level directions all round, each with the distance to a wall.
fn view(map: &Map, feet: Vec3) -> impl Iterator<Item = (Vec3, Option<f32>)> {
    (0..BEARINGS).map(move |bearing| {
        let turn = std::f32::consts::TAU * f32::from(bearing) / f32::from(BEARINGS);
        let ray = Ray { origin: feet + EYE, direction: Quat::from_rotation_y(turn) * Vec3::NEG_Z };
        (ray.direction, map.collision.obstacle(ray, SIGHT_M).map(|(far, _)| far))
    })
}

/// The first, and then each time the one that is farthest from all that are taken.
fn spread_out(places: &[Vec3], count: usize) -> Vec<Vec3> {
    let (mut taken, mut gaps) = (Vec::new(), vec![f32::MAX; places.len()]);
    for _ in 0..count.min(places.len()) {
        let best =
            (0..places.len()).rev().max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
        taken.push(places[best]);
        gaps.iter_mut().zip(places).for_each(|(gap, at)| *gap = gap.min(at.distance(places[best])));
    }
    taken
}
