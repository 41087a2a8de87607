//! Keeps lightmaps in the data folder, so that a level is baked once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Cursor;
use std::path::Path;

use bevy::prelude::*;
use holdover_shared::files::Cache;
use image::{ImageFormat, RgbaImage};

use super::charts::{Chart, WIDTH};
use super::shine::Shine;

/// Some hundreds of levels.
const MAX_BYTES: u64 = 128 << 20;
/// Whoever changes how light is worked out gets none that was worked out the old way.
const METHOD: [&str; 2] = [include_str!("bake.rs"), include_str!("shine.rs")];

#[derive(Resource)]
pub(crate) struct Lightmaps(Cache);

impl Lightmaps {
    /// `folder` is the data folder.
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self(Cache::new(folder.join("lightmaps"), "png", MAX_BYTES))
    }

    /// The one that is kept, if it is whole, or else what `bake` returns.
    pub(super) fn get_or(
        &self,
        (shine, charts, height): (&Shine, &[Chart], u32),
        bake: impl FnOnce() -> RgbaImage,
    ) -> RgbaImage {
        let name = format!("{:016x}", fingerprint(shine, charts));
        let file = self.0.get(&name, MAX_BYTES as usize);
        let kept = file.and_then(|file| image::load_from_memory(&file).ok()).map(RgbaImage::from);
        kept.filter(|kept| kept.dimensions() == (WIDTH, height)).unwrap_or_else(|| {
            let (baked, mut file) = (bake(), Cursor::new(Vec::new()));
            if baked.write_to(&mut file, ImageFormat::Png).is_ok() {
                self.0.put(name, file.get_ref());
            }
            baked
        })
    }
}

/// Of all that the texels depend on.
fn fingerprint(shine: &Shine, charts: &[Chart]) -> u64 {
    let mut hasher = DefaultHasher::new();
    METHOD.hash(&mut hasher);
    charts.iter().for_each(|own| (own.corner, own.size, own.texel.to_bits()).hash(&mut hasher));
    let corners = charts.iter().flat_map(|chart| chart.triangles.as_flattened()).copied();
    for numbers in corners.chain(shine.makings()) {
        numbers.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    hasher.finish()
}
