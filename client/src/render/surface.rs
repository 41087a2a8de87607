//! The material of everything in the world. `surface.wgsl` draws it.

use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use holdover_shared::map::Pattern;

use super::SURFACE_SHADER;
use crate::settings::Settings;
use crate::state::Frame;

pub(crate) type SurfaceMaterial = ExtendedMaterial<StandardMaterial, Finish>;

#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub(crate) struct Finish {
    /// A map's [`Pattern`], or the one after those for a bullet hole.
    #[uniform(100)]
    pattern: u32,
    #[uniform(100)]
    tint_splits: u32,
}

impl MaterialExtension for Finish {
    fn fragment_shader() -> ShaderRef {
        SURFACE_SHADER.into()
    }
}

impl Finish {
    pub(crate) fn over(base: StandardMaterial, pattern: Pattern) -> SurfaceMaterial {
        SurfaceMaterial { base, extension: Self { pattern: pattern as u32, tint_splits: 0 } }
    }

    /// Paint on metal or plastic, in the colours of the mesh.
    pub(super) fn paint() -> StandardMaterial {
        StandardMaterial { perceptual_roughness: 0.6, reflectance: 0.3, ..default() }
    }

    /// Burning powder.
    pub(super) fn glow() -> StandardMaterial {
        StandardMaterial {
            emissive: LinearRgba::rgb(7.0, 3.6, 0.9),
            cull_mode: None,
            ..Color::BLACK.into()
        }
    }
}

/// The ones that many things share.
#[derive(Resource)]
pub(crate) struct Materials {
    pub(crate) paint: Handle<SurfaceMaterial>,
    pub(crate) glow: Handle<SurfaceMaterial>,
    pub(crate) hole: Handle<SurfaceMaterial>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let plain = |base| SurfaceMaterial { base, extension: Finish::default() };
        let base = StandardMaterial { alpha_mode: AlphaMode::Blend, reflectance: 0.0, ..default() };
        let hole = SurfaceMaterial { base, extension: Finish { pattern: 4, tint_splits: 0 } };
        let [paint, glow, hole] = [plain(Finish::paint()), plain(Finish::glow()), hole]
            .map(|material| world.add_asset(material));
        Self { paint, glow, hole }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<SurfaceMaterial>::default())
        .init_resource::<Materials>()
        .add_systems(Update, tint_splits.in_set(Frame::Draw));
}

fn tint_splits(settings: Res<Settings>, mut materials: ResMut<Assets<SurfaceMaterial>>) {
    let wanted = u32::from(settings.debug.cascades);
    // Only to look at them mutably would send every material to the graphics card again.
    if materials.iter().any(|(_, material)| material.extension.tint_splits != wanted) {
        materials.iter_mut().for_each(|(_, material)| material.extension.tint_splits = wanted);
    }
}
