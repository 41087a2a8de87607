//! An entity of a `.map` file: its class, its keys and its brushes.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::brush::Brush;
use super::classes::Kind;
use crate::document::{DocumentError, refuse};
use crate::text;

const MAX_ENTITIES: usize = 65_536;
const MAX_BRUSHES: usize = 100_000;
const MAX_SIDES: usize = 2048;
/// Each side of a brush cuts each other.
const MAX_CUTS: usize = 50_000_000;
/// The spawn flag of what only single players get.
const NOT_IN_DEATHMATCH: u32 = 2048;

pub(super) struct Entity {
    /// In lower case, and safe to print.
    pub(super) class: String,
    pub(super) kind: Option<Kind>,
    keys: BTreeMap<String, String>,
    pub(super) brushes: Vec<Brush>,
}

impl Entity {
    /// Those that a deathmatch has.
    pub(super) fn all(map: quake_map::QuakeMap) -> Result<Vec<Self>, DocumentError> {
        let sides = || map.entities.iter().flat_map(|own| &own.brushes).map(Vec::len);
        if map.entities.len() > MAX_ENTITIES || sides().count() > MAX_BRUSHES {
            refuse!(
                "it is too large: the limits are {MAX_BRUSHES} brushes and {MAX_ENTITIES} entities"
            );
        } else if sides().any(|count| count > MAX_SIDES)
            || sides().map(|count| count * count).sum::<usize>() > MAX_CUTS
        {
            refuse!(
                "its brushes have too many faces: the limits are {MAX_SIDES} for one, and {MAX_CUTS} for the sum of their squares"
            );
        }
        let mut all = Vec::from_iter(map.entities.iter().map(Self::new));
        let omitted =
            all.iter().filter(|own| own.number("_tb_layer_omit_from_export") == Some(1.0));
        let omitted =
            BTreeSet::from_iter(omitted.filter_map(|own| Some(own.text("_tb_id")?.to_owned())));
        let is_omitted = |own: &Self| {
            ["_tb_id", "_tb_layer"]
                .iter()
                .any(|key| own.text(key).is_some_and(|id| omitted.contains(id)))
        };
        all.retain(|own| !is_omitted(own) && !own.has_flag(NOT_IN_DEATHMATCH));
        if all.iter().any(|own| matches!(own.kind, Some(Kind::Spawn(_)))) {
            all.retain(|own| own.kind != Some(Kind::Start));
        }
        Ok(all)
    }

    fn new(entity: &quake_map::Entity) -> Self {
        let pairs = entity.edict.iter().map(|(key, value)| {
            (key.to_string_lossy().trim().to_lowercase(), value.to_string_lossy().trim().to_owned())
        });
        let keys = BTreeMap::from_iter(pairs);
        let class = text::clean(keys.get("classname").map_or("no class", String::as_str), 40)
            .to_lowercase();
        let brushes = entity.brushes.iter().filter_map(|sides| Brush::new(sides)).collect();
        Self { kind: Kind::of(&class), class, keys, brushes }
    }

    /// What to call it in a warning, so that it can be found in the editor.
    pub(super) fn label(&self) -> String {
        let DVec3 { x, y, z } = self.middle();
        format!("{} at {x:.0} {y:.0} {z:.0}", self.class)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.vector(key).map(|numbers| numbers.x)
    }

    /// Those of its three numbers that are left out are zero.
    pub(super) fn vector(&self, key: &str) -> Option<DVec3> {
        let mut numbers = self.text(key)?.split_whitespace().map(str::parse::<f64>);
        let mut next = || numbers.next().unwrap_or(Ok(0.0)).ok();
        Some(DVec3::new(next()?, next()?, next()?)).filter(|all| all.is_finite())
    }

    pub(super) fn has_flag(&self, flag: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & flag != 0)
    }

    /// Of its brushes, or else its origin twice.
    pub(super) fn bounds(&self) -> [DVec3; 2] {
        let all = self.brushes.iter().map(|brush| brush.bounds);
        let joined = all.reduce(|[min, max], [least, most]| [min.min(least), max.max(most)]);
        joined.unwrap_or([self.vector("origin").unwrap_or_default(); 2])
    }

    pub(super) fn middle(&self) -> DVec3 {
        let [min, max] = self.bounds();
        min.midpoint(max)
    }

    /// Its pitch, which is positive downwards, and its yaw from +X, in degrees.
    pub(super) fn angles(&self) -> [f64; 2] {
        let all = self.vector("angles").unwrap_or_default();
        match self.number("angle").unwrap_or(all.y) {
            -1.0 => [-90.0, 0.0],
            -2.0 => [90.0, 0.0],
            yaw => [all.x, yaw],
        }
    }

    pub(super) fn direction(&self) -> DVec3 {
        let [(dip, level), (sin, cos)] =
            self.angles().map(|angle| libm::sincos(angle.to_radians()));
        // Rounded, so that a right angle is exact.
        (DVec3::new(level * cos, level * sin, -dip) * 1e9).round() / 1e9
    }
}
