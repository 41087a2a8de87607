//! The 32 bits that each mesh has for itself, so that many can share one material. `tag.wgsl` reads them.
//!
//! From the lowest: red, green and blue (5 each), rim (1), shield (3), and then the light that falls on
//! it, as brightness (6), warmth (4) and green tint (3).

use bevy::mesh::MeshTag;
use bevy::prelude::*;

const UNIFORM_BITS: u32 = 19;
/// The brightest light that a tag holds, where sunlight is 1.
const MAX_LIGHT: f32 = 2.0;

/// How one wearer of [`super::Materials::livery`] looks.
pub(crate) struct Uniform {
    pub(crate) color: Color,
    /// Its edges shine in that colour, and from afar all of it does.
    pub(crate) rim: bool,
    /// From 0 to 1, how brightly its edges shine white.
    pub(crate) shield: f32,
}

impl Uniform {
    pub(crate) fn plain(color: Color) -> Self {
        Self { color, rim: false, shield: 0.0 }
    }

    pub(crate) fn tag(&self) -> MeshTag {
        let [red, green, blue] =
            self.color.to_linear().to_vec3().to_array().map(|part| bits(part.sqrt(), 31));
        MeshTag(
            red | green << 5 | blue << 10 | u32::from(self.rim) << 15 | bits(self.shield, 7) << 16,
        )
    }
}

pub(crate) fn with_light(tag: &MeshTag, light: Vec3) -> MeshTag {
    let [red, green, blue] = light.max(Vec3::splat(1e-4)).to_array().map(f32::log2);
    // In stops, and finest near white.
    let hue = |stops: f32, steps| bits(0.5 + (stops.abs() / 8.0).sqrt().copysign(stops), steps);
    let brightness = bits((light.max_element() / MAX_LIGHT).sqrt(), 63).max(1);
    let light =
        brightness | hue((red - blue) / 2.0, 14) << 6 | hue(green - red.midpoint(blue), 6) << 10;
    MeshTag(tag.0 & ((1 << UNIFORM_BITS) - 1) | light << UNIFORM_BITS)
}

/// A share from 0 to 1, as a number from 0 to `most`.
fn bits(share: f32, most: u8) -> u32 {
    (share.clamp(0.0, 1.0) * f32::from(most)).round() as u32
}
