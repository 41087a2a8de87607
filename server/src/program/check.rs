//! `check-config` and `check-map`: load what a server would, and say how that went.

use std::path::Path;

use anyhow::Result;
use holdover_shared::files::Recipe;
use holdover_shared::map::Duty;

use super::{Overrides, print};
use crate::config::Config;

pub(super) fn config(file: &Path, json: bool, overrides: Overrides) -> Result<()> {
    let mut config = overrides.over(Config::load(file)?)?;
    config.check()?;
    if !config.rcon_password.is_empty() {
        config.rcon_password = "(set)".into();
    } else if config.rcon_bind.is_some() {
        // No error, since a service has the password in its own environment.
        eprintln!("warning: RCON has an address, so the server will need HOLDOVER_RCON_PASSWORD");
    }
    if json {
        return print(&serde_json::to_string_pretty(&config)?);
    }
    print(&format!("{} is sound", file.display()))
}

pub(super) fn map(map: String, json: bool) -> Result<()> {
    let level = Recipe { map, ..Config::default().recipe() }.load()?;
    let (map, bundle) = (&level.rules.map, &level.bundle);
    let triangles: usize = map.pieces.iter().map(|piece| piece.triangles.len()).sum();
    let targets = map.targets.iter().filter(|target| target.duty == Duty::Free).count();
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
            "targets": targets,
            "drills": Vec::from_iter(map.drills.iter().map(|drill| &drill.name)),
            "warnings": map.warnings,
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
    map.warnings.iter().try_for_each(|warning| print(&format!("warning: {warning}")))
}
