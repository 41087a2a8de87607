//! Bit-exact traces of the simulation, the wire and the map builder: see `docs/formats.md`.
//!
//! `traces SAMPLES OUT [MAP]...` writes those of a folder of samples into `OUT`, and what each
//! further map builds into. It uses only what the first release has, so it builds against any.

mod actor;
mod build;
mod digest;
mod play;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use holdover_shared::files::Recipe;
use holdover_shared::sim::Rules;

use self::play::Play;

const MAPS: [&str; 5] = ["course.toml", "duel.toml", "level.gltf", "map.toml", "prop.glb"];
/// The slowest, one whose tick is no whole number of microseconds, and the usual two.
const RATES_HZ: [u32; 4] = [20, 60, 64, 128];

fn rules(samples: &Path, map: &Path, hz: u32) -> Result<Arc<Rules>> {
    let (map, weapons) = (map.display().to_string(), Some(samples.join("weapons.toml")));
    Ok(Recipe { map, weapons, rate: hz.try_into()? }.load()?.rules)
}

/// The name of each trace, and its lines.
fn traces(samples: &Path, more_maps: &[PathBuf]) -> Result<Vec<(String, Vec<String>)>> {
    let mut all = Vec::new();
    for map in MAPS.map(|name| samples.join(name)).iter().chain(more_maps) {
        let name = map.file_name().context("a map has no name")?.display();
        all.push((format!("{name}.txt"), build::trace(&rules(samples, map, 64)?.map)));
    }
    for hz in RATES_HZ {
        let rules = rules(samples, &samples.join("course.toml"), hz)?;
        all.push((format!("play-{hz}.txt"), Play::new(&rules).trace()));
    }
    Ok(all)
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let ([samples, out], more_maps) =
        arguments.split_first_chunk().context("usage: traces SAMPLES OUT [MAP]...")?;
    std::fs::create_dir_all(out)?;
    for (name, lines) in traces(samples, more_maps)? {
        std::fs::write(out.join(name), lines.join("\n") + "\n")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> PathBuf {
        Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("samples/1")
    }

    #[test]
    fn every_bit_is_as_the_first_release_computed_it() -> Result<()> {
        for (name, lines) in traces(&samples(), &[])? {
            let stored = std::fs::read_to_string(samples().join("traces").join(&name))?;
            for (today, released) in lines.iter().zip(stored.lines()) {
                assert_eq!(today, released, "the first difference in {name}");
            }
            assert_eq!(lines.len(), stored.lines().count(), "{name}");
        }
        Ok(())
    }

    #[test]
    fn the_play_at_each_rate_has_some_of_everything() -> Result<()> {
        let wanted = "jump, long fall, stair, slope, crouch under a roof, countdown, rooted, reload, \
            sights, Kestrel in Semi, Kestrel in Burst, Kestrel in Auto, Heron in Semi, \
            Shrike in Semi, player's Head, player's Torso, player's Limb, Silhouette's Torso, \
            Silhouette's Limb, Box's Torso, Paper's Ring, Paper's Margin";
        for hz in RATES_HZ {
            let rules = rules(&samples(), &samples().join("course.toml"), hz)?;
            let mut play = Play::new(&rules);
            play.trace();
            let missing = Vec::from_iter(wanted.split(", ").filter(|w| !play.covered.contains(*w)));
            assert!(missing.is_empty(), "at {hz} Hz: {missing:?}");
        }
        Ok(())
    }
}
