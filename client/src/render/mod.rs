//! The renderer: materials, sunlight and sky, and the passes of our own. See `docs/rendering.md`.

mod shaders;

mod pass;

mod textures;

mod tag;

mod surface;

mod blades;

mod sprites;

mod stencil;

mod ink;

mod flare;

mod sketch;

mod cameras;

mod atmosphere;

mod shadows;

mod splits;

mod sky;

use bevy::anti_alias::fxaa::fxaa;
use bevy::anti_alias::smaa::smaa;
use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::schedule::{Core3d, Core3dSystems};
use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::TextureFormat;

pub(crate) use self::blades::{Blade, BladeMaterial, Blades};
pub(crate) use self::cameras::{Audience, make_camera};
pub(crate) use self::sky::Daylight;
pub(crate) use self::sprites::{Form, MAX_SPRITES, Picture, Sprite, Sprites};
pub(crate) use self::stencil::{Masked, MaskedMaterial};
pub(crate) use self::surface::{Materials, SurfaceMaterial};
pub(crate) use self::tag::{Uniform, with_light};
pub(crate) use self::textures::{Textures, built_in_picture};

/// The camera's near plane, in metres.
pub(crate) const NEAR_M: f32 = 0.05;
/// Farther than this from a camera, in metres, nothing is drawn but the sky.
pub(crate) const FAR_M: f32 = 5000.0;
/// The radius of the sun's disc, in radians: five times the real one's, so that it reads as a disc.
const SUN_RADIUS: f32 = 0.024;
/// The format of the picture before tone mapping.
pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((shaders::plugin, surface::plugin, blades::plugin, sprites::plugin))
        .add_plugins((stencil::plugin, ink::plugin, flare::plugin, sketch::plugin))
        .add_plugins((
            cameras::plugin,
            shadows::plugin,
            splits::plugin,
            sky::plugin,
            textures::plugin,
        ));
    let outlines = ink::draw::<false>.after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    let passes = (
        outlines.in_set(Core3dSystems::MainPass),
        (stencil::draw, ink::draw::<true>, flare::draw)
            .chain()
            .in_set(Core3dSystems::EarlyPostProcess),
        sketch::draw
            .after(tonemapping)
            .before(smaa)
            .before(fxaa)
            .in_set(Core3dSystems::PostProcess),
    );
    app.sub_app_mut(RenderApp).add_systems(Core3d, passes);
}

/// Visible with its parent, or hidden.
pub(crate) fn shown(visible: bool) -> Visibility {
    if visible { Visibility::Inherited } else { Visibility::Hidden }
}

/// A mesh of these corners, three by three.
pub(crate) fn triangle_list(corners: Vec<Vec3>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}
