//! The limits of a map. They hold for all its files together.

use super::drill::MAX_DRILLS;
use super::feature::MAX_FEATURES;
use super::fixture::{MAX_RADIOS, MAX_SCREENS};
use super::{MAX_BUNDLE_BYTES, MAX_MOVERS, MAX_TARGETS};
use crate::document::{DocumentError, refuse};

/// What a map may have only so much of. Each is counted before the work that it stands for.
#[derive(Clone, Copy)]
pub(super) enum Budget {
    Triangles,
    Objects,
    /// What the JSON of all models takes once it is parsed.
    ParsedKilobytes,
    /// A triangle counts for each morph target that moves it. Weights and joints count too.
    Morphs,
    /// Compressed meshes count as they are and as they become.
    UnpackedBytes,
    Materials,
    TexturePixels,
    /// A file counts each time that it is named.
    TextureBytes,
    Spawns,
    Markers,
    Lamps,
    Features,
    Movers,
    Screens,
    Radios,
    Drills,
    Targets,
}

impl Budget {
    pub(super) fn limit(self) -> (usize, &'static str) {
        match self {
            Self::Triangles => (2_000_000, "triangles"),
            Self::Objects => (500_000, "objects and parts of objects"),
            Self::ParsedKilobytes => (640_000, "kB of glTF entries, counted as they lie in memory"),
            Self::Morphs => (20_000_000, "bones, shape keys and triangles that shape keys move"),
            Self::UnpackedBytes => (MAX_BUNDLE_BYTES, "bytes of compressed meshes, once unpacked"),
            Self::Lamps => (8192, "lamps"),
            Self::Materials => (4096, "materials"),
            Self::TexturePixels => (1 << 28, "pixels of texture"),
            Self::TextureBytes => (2 * MAX_BUNDLE_BYTES, "bytes of texture"),
            Self::Spawns => (1024, "spawns"),
            Self::Markers => (4096, "markers"),
            Self::Features => {
                (MAX_FEATURES, "flags, pickups, ladders, pads, teleporters and hurts")
            }
            Self::Movers => (MAX_MOVERS, "doors and lifts"),
            Self::Screens => (MAX_SCREENS, "mirrors and monitors"),
            Self::Radios => (MAX_RADIOS, "radios"),
            Self::Drills => (MAX_DRILLS, "drills"),
            Self::Targets => (MAX_TARGETS, "targets, with those of drills, and doors and lifts"),
        }
    }
}

#[derive(Default)]
pub(super) struct Spent([usize; Budget::Targets as usize + 1]);

impl Spent {
    pub(super) fn add(&mut self, budget: Budget, amount: usize) -> Result<(), DocumentError> {
        let (spent, (limit, what)) = (&mut self.0[budget as usize], budget.limit());
        *spent = spent.saturating_add(amount);
        if *spent > limit {
            refuse!("too many {what}: the limit is {limit}");
        }
        Ok(())
    }

    pub(super) fn left(&self, budget: Budget) -> usize {
        budget.limit().0.saturating_sub(self.0[budget as usize])
    }
}
