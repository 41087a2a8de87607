//! What a surface looks like, and what it stops.

use bytes::Bytes;
use glam::{Vec3, Vec4};
use serde::Deserialize;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Linear, with alpha.
    pub color: Vec4,
    pub pattern: Pattern,
    pub substance: Substance,
    /// The colour. All of its textures are as glTF lays them out, and on the same coordinates.
    pub texture: Option<Texture>,
    pub normal_texture: Option<Texture>,
    /// In red.
    pub occlusion_texture: Option<Texture>,
    /// Scales the roughness, in green, and the metalness, in blue.
    pub roughness_texture: Option<Texture>,
    /// Scales the glow.
    pub glow_texture: Option<Texture>,
    pub opacity: Opacity,
    pub two_sided: bool,
    pub roughness: f32,
    pub metallic: f32,
    /// Linear.
    pub glow: Vec3,
    pub stops: Stops,
    pub visible: bool,
}

impl Default for Material {
    /// For a mesh without one: grey, with joints that give a sense of size.
    fn default() -> Self {
        Self {
            color: Vec4::new(0.5, 0.48, 0.44, 1.0),
            pattern: Pattern::Slabs,
            substance: Substance::Stone,
            texture: None,
            normal_texture: None,
            occlusion_texture: None,
            roughness_texture: None,
            glow_texture: None,
            opacity: Opacity::Opaque,
            two_sided: true,
            roughness: 0.92,
            metallic: 0.0,
            glow: Vec3::ZERO,
            stops: Stops::Everything,
            visible: true,
        }
    }
}

impl Material {
    /// Every place for a texture, in the order of the fields.
    pub fn textures(&self) -> impl Iterator<Item = Option<&Texture>> {
        let Self { normal_texture, occlusion_texture, roughness_texture, glow_texture, .. } = self;
        [&self.texture, normal_texture, occlusion_texture, roughness_texture, glow_texture]
            .into_iter()
            .map(Option::as_ref)
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    /// A PNG, JPEG or WebP file whose size is within the limits. Materials that share one share its bytes.
    pub file: Bytes,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Its pixels are drawn as squares.
    pub crisp: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    Opaque,
    /// Drawn only where alpha reaches this.
    CutOut(f32),
    Blended,
}

/// The detail that the renderer draws on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    #[default]
    Plain,
    Slabs,
    Planks,
    Soil,
    /// Soil that blades of grass grow on.
    Grass,
}

/// What a surface is made of, which decides how a bullet or a boot sounds on it, and what flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Substance {
    Stone,
    Wood,
    Metal,
    Earth,
    Glass,
}

impl Substance {
    /// For a material that names none.
    pub(super) fn likely(pattern: Pattern, opacity: Opacity) -> Self {
        match (pattern, opacity) {
            (_, Opacity::Blended) => Self::Glass,
            (Pattern::Planks, _) => Self::Wood,
            (Pattern::Soil | Pattern::Grass, _) => Self::Earth,
            (Pattern::Plain | Pattern::Slabs, _) => Self::Stone,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stops {
    #[default]
    Everything,
    Players,
    Bullets,
    Nothing,
}

impl Stops {
    /// What both stop.
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Players, Self::Bullets) | (Self::Bullets, Self::Players) => Self::Nothing,
            _ => self.max(other),
        }
    }
}
