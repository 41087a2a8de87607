//! The renderer: materials, sunlight and sky, and the two passes of our own.
//!
//! A frame is: depth prepass, shadows, world, weapon (`stencil`), `flare`, tone mapping, SMAA, HUD.

mod flare;
mod kit;
mod shadows;
mod sky;
mod stencil;
mod surface;
mod textures;

use bevy::asset::uuid_handle;
use bevy::core_pipeline::schedule::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::TextureFormat;

pub(crate) use self::kit::{Kit, triangle_list};
pub(crate) use self::stencil::{Masked, MaskedMaterial};
pub(crate) use self::surface::{Finish, Materials, SurfaceMaterial};
pub(crate) use self::textures::Textures;

/// The camera's near plane, in metres.
pub(crate) const NEAR_M: f32 = 0.05;
/// The radius of the sun's disc, in radians: five times the real one's, so that it reads as a disc.
const SUN_RADIUS: f32 = 0.024;
/// The format of the picture before tone mapping.
const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

const NOISE_SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a01");
const SURFACE_SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a02");
const SKY_SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a03");
const FLARE_SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a04");
const BACKDROP_SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a05");

pub(crate) fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, source) in [
        (NOISE_SHADER, "noise.wgsl", include_str!("../../../assets/shaders/noise.wgsl")),
        (SURFACE_SHADER, "surface.wgsl", include_str!("../../../assets/shaders/surface.wgsl")),
        (SKY_SHADER, "sky.wgsl", include_str!("../../../assets/shaders/sky.wgsl")),
        (FLARE_SHADER, "flare.wgsl", include_str!("../../../assets/shaders/flare.wgsl")),
        (BACKDROP_SHADER, "backdrop.wgsl", include_str!("../../../assets/shaders/backdrop.wgsl")),
    ] {
        shaders.insert(&handle, Shader::from_wgsl(source, name)).expect("a UUID is never stale");
    }
    app.add_plugins((
        surface::plugin,
        sky::plugin,
        shadows::plugin,
        stencil::plugin,
        flare::plugin,
    ));
    let passes = (stencil::draw, flare::draw).chain().in_set(Core3dSystems::EarlyPostProcess);
    app.sub_app_mut(RenderApp).add_systems(Core3d, passes);
}

/// Visible with its parent, or hidden.
pub(crate) fn shown(visible: bool) -> Visibility {
    if visible { Visibility::Inherited } else { Visibility::Hidden }
}
