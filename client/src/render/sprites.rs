//! Squares that face the camera, for particles. They share one mesh and one material, and differ by
//! a tag that `particle.wgsl` unpacks, so that they are drawn together.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, NoFrustumCulling};
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use serde::Deserialize;

use super::{built_in_picture, shaders};

/// The cells of `particles.png`, row by row.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Picture {
    Flash,
    Flame,
    Puff,
    Wisp,
    Streak,
    Chip,
    Splinter,
    Glow,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub(crate) picture: Picture,
    pub(crate) color: LinearRgba,
    /// From 1 to 7, it shines that brightly. At 0 it is lit by the day.
    pub(crate) glow: u8,
    /// It runs from its origin along its Y axis. Otherwise it is centred, and only rolls.
    pub(crate) streak: bool,
}

impl Look {
    pub(crate) fn tag(self) -> MeshTag {
        let bits = |value: f32, most: f32| (value.clamp(0.0, 1.0) * most).round() as u32;
        let [red, green, blue] = self.color.to_f32_array_no_alpha().map(|c| bits(c.sqrt(), 63.0));
        let color = red | green << 6 | blue << 12 | bits(self.color.alpha, 127.0) << 18;
        let (cell, glow) = (self.picture as u32, u32::from(self.glow.min(7)));
        MeshTag(color | cell << 25 | glow << 28 | u32::from(self.streak) << 31)
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Atlas {
    #[texture(0)]
    #[sampler(1)]
    pictures: Handle<Image>,
}

impl Material for Atlas {
    fn vertex_shader() -> ShaderRef {
        shaders::PARTICLE.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::PARTICLE.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }
}

#[derive(Resource)]
pub(crate) struct SpriteKit(Mesh3d, MeshMaterial3d<Atlas>);

impl SpriteKit {
    /// It is clear until it gets the tag of a [`Look`].
    pub(crate) fn sprite(&self) -> impl Bundle + use<> {
        let bounds = Aabb::from_min_max(Vec3::NEG_ONE, Vec3::ONE);
        (self.0.clone(), self.1.clone(), MeshTag(0), NotShadowCaster, bounds, NoAutoAabb)
    }
}

pub(super) fn plugin(app: &mut App) {
    let world = app.add_plugins(MaterialPlugin::<Atlas>::default()).world_mut();
    let pictures = built_in_picture(include_bytes!("../../../assets/pictures/particles.png"));
    let atlas = Atlas { pictures: world.add_asset(pictures) };
    let square = Mesh3d(world.add_asset(Rectangle::from_length(1.0)));
    let kit = SpriteKit(square, MeshMaterial3d(world.add_asset(atlas)));
    // One is always drawn, so that the shader is ready before the first shot.
    world.spawn((kit.sprite(), NoFrustumCulling));
    world.insert_resource(kit);
}
