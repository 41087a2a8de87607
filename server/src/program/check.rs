//! `check-config` and `check-map`: load what a server would, and say how that went.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use holdover_shared::bot::Graph;
use holdover_shared::files::Recipe;
use holdover_shared::map::{Duty, Effect, Feature, Mover, Trigger};
use holdover_shared::sim::{Aim, EyeTrail, PlayerState, Rules, Runs, Surroundings, Wake};
use holdover_shared::time::Tick;

use super::{Overrides, print};
use crate::config::Config;

/// How long a pad is followed for, in seconds, and how far off it may land, in metres.
const MAX_FLIGHT_S: u32 = 20;
const MISS_M: f32 = 1.5;

pub(super) fn config(file: &Path, json: bool, overrides: Overrides) -> Result<()> {
    let mut config = overrides.over(Config::load(file)?)?;
    config.check()?;
    if !config.rcon_password.is_empty() {
        config.rcon_password = "(set)".into();
    } else if config.rcon_bind.is_some() {
        // No error, since a service has the password in its own environment.
        eprintln!("warning: RCON has an address, so the server will need HOLDOVER_RCON_PASSWORD");
    }
    if config.deathmatch.min_players > config.max_players {
        eprintln!("warning: `min_players` is above `max_players`, so a match may never start");
    }
    if json {
        return print(&serde_json::to_string_pretty(&config)?);
    }
    print(&format!("{} is sound", file.display()))
}

pub(super) fn map(map: String, json: bool, plan: Option<&Path>) -> Result<()> {
    // So that a slip cannot overwrite the map.
    let is_png = |file: &Path| file.extension().is_some_and(|own| own.eq_ignore_ascii_case("png"));
    ensure!(plan.is_none_or(is_png), "--plan needs a file whose name ends in .png");
    let level = Recipe { map, ..Config::default().recipe() }.load()?;
    let (map, bundle) = (&level.rules.map, &level.bundle);
    let triangles: usize = map.pieces.iter().map(|piece| piece.triangles.len()).sum();
    let targets = map.targets.iter().filter(|target| target.duty == Duty::Free).count();
    let mut things = BTreeMap::from(
        ["flag", "pickup", "ladder", "hurt", "pad", "teleporter", "door", "lift"]
            .map(|word| (word, 0)),
    );
    let words = map.features.iter().map(Feature::word).chain(map.movers.iter().map(Mover::word));
    words.for_each(|word| *things.entry(word).or_default() += 1);
    things.insert("marker", map.markers.len());
    things.insert("lamp", map.light.lamps.len());
    let graph = Graph::new(map.clone());
    if let Some(file) = plan {
        std::fs::write(file, graph.plan())
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    let misses = map.features.iter().filter_map(|feature| miss(&level.rules, feature));
    let losses = map.movers.iter().filter_map(|mover| loss(&level.rules, mover));
    let warnings = map.warnings.iter().cloned().chain(misses).chain(losses);
    let warnings = Vec::from_iter(warnings.chain(graph.warnings()));
    if json {
        // To a tenth of a millimetre, which hides the rounding of single precision.
        let point =
            |point: glam::Vec3| point.to_array().map(|n| (f64::from(n) * 1e4).round() / 1e4 + 0.0);
        let spawns: Vec<_> = map.spawns.iter().map(|spawn| point(spawn.at)).collect();
        let figures = serde_json::json!({
            "name": map.name,
            "hash": bundle.id.to_string(),
            "bytes": bundle.bytes.len(),
            "triangles": triangles,
            "bounds": map.bounds.map(point),
            "spawns": spawns,
            "spawns_used": spawns,
            "connected": graph.connects_the_spawns(),
            "things": things,
            "targets": targets,
            "drills": Vec::from_iter(map.drills.iter().map(|drill| &drill.name)),
            "warnings": warnings,
        });
        return print(&figures.to_string());
    }
    let [width, height, depth] = (map.bounds[1] - map.bounds[0]).to_array();
    let (spawns, drills, kilobytes) =
        (map.spawns.len(), map.drills.len(), bundle.bytes.len().div_ceil(1000));
    print(&format!(
        "{}: {width:.1} × {depth:.1} m, {height:.1} m high, {kilobytes} kB to download",
        map.name
    ))?;
    print(&format!("triangles {triangles}, spawns {spawns}, targets {targets}, drills {drills}"))?;
    let things = Vec::from_iter(
        things
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(word, count)| format!("{word} {count}")),
    );
    if !things.is_empty() {
        print(&things.join(", "))?;
    }
    warnings.iter().try_for_each(|warning| print(&format!("warning: {warning}")))
}

/// Stands a player on a pad or in a teleporter, and says what is wrong with where they end up.
fn miss(rules: &Rules, feature: &Feature) -> Option<String> {
    let (Effect::Pad(to) | Effect::Teleporter(to)) = feature.effect else { return None };
    let mut state = PlayerState::spawn(rules, 0, feature.at, Aim::default(), 0);
    // `to` may be a point in the air that the flight leads through.
    let mut nearest = f32::MAX;
    let mut flight = (0..MAX_FLIGHT_S * rules.rate.hz()).map(|_| {
        state.step(rules, None);
        nearest = nearest.min(state.body.feet.distance(to));
        state.body
    });
    let end =
        flight.find(|body| body.grounded && body.features(&rules.map).all(|own| own != feature));
    let (word, at) = (feature.word(), feature.at);
    match end.map(|body| body.feet) {
        Some(_) if nearest < MISS_M => None,
        Some(end) => {
            Some(format!("the {word} at {at:.2} lands a player at {end:.2}, and not at {to:.2}"))
        }
        None => Some(format!("the {word} at {at:.2} never sets a player down")),
    }
}

/// Stands a player on a lift, and says so if they do not arrive with it.
fn loss(rules: &Rules, lift: &Mover) -> Option<String> {
    let deck = (lift.trigger == Trigger::Ride).then(|| lift.deck())?;
    let mut state = PlayerState::spawn(rules, 0, deck, Aim::default(), 0);
    (state.body.feet, state.body.grounded) = (deck + glam::Vec3::Y * 0.01, false);
    let (mut wake, mut runs) = (Wake::default(), Runs::new(rules));
    let trail = EyeTrail::new(0, Tick(0), &state);
    for number in 1..((lift.travel_s + 1.0) * rules.rate.hz() as f32) as i64 {
        wake.step(Surroundings::new(rules, &mut runs), Tick(number), None, &mut state, &trail);
    }
    let (end, to) = (state.body.feet, deck + lift.travel);
    (end.distance(to) > MISS_M)
        .then(|| format!("the lift at {deck:.2} leaves a player at {end:.2}, and not at {to:.2}: something is in their way"))
}
