//! The material of everything in the world. `surface.wgsl` draws it.

use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError, TextureFormat,
};
use bevy::shader::ShaderRef;
use holdover_shared::map::Pattern;

use super::{built_in_picture, shaders};
use crate::frame::FrameStep;
use crate::settings::{Effect, Settings};

/// The patterns that no map can name, as `surface.wgsl` numbers them.
const HOLE: u32 = 100;
const LIVERY: u32 = 101;
const BLOB: u32 = 102;

pub(crate) type SurfaceMaterial = ExtendedMaterial<StandardMaterial, Finish>;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
#[bind_group_data(Lighting)]
pub(crate) struct Finish {
    #[uniform(100)]
    pattern: u32,
    lighting: Lighting,
    #[texture(101)]
    #[sampler(102)]
    ramp: Handle<Image>,
}

/// Each has a shader of its own, so that what is switched off costs nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lighting {
    toon: bool,
    tint_splits: bool,
}

impl From<&Finish> for Lighting {
    fn from(finish: &Finish) -> Self {
        finish.lighting
    }
}

impl MaterialExtension for Finish {
    fn prepass_fragment_shader() -> ShaderRef {
        shaders::PREPASS.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::SURFACE.into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Lighting { toon, tint_splits } = key.bind_group_data;
        if let Some(stage) = &mut descriptor.fragment {
            stage.shader_defs.extend(toon.then(|| "TOON".into()));
            stage.shader_defs.extend(tint_splits.then(|| "TINT_SPLITS".into()));
        }
        Ok(())
    }
}

/// The ones that many things share, and the means to make more.
#[derive(Resource)]
pub(crate) struct Materials {
    /// The mesh's own colours, and its wearer's by a [`livery_tag`].
    pub(crate) livery: Handle<SurfaceMaterial>,
    pub(crate) hole: Handle<SurfaceMaterial>,
    /// A round shadow, on a square.
    pub(crate) blob: Handle<SurfaceMaterial>,
    plain: Finish,
}

impl Materials {
    pub(crate) fn finish(&self, base: StandardMaterial, pattern: Pattern) -> SurfaceMaterial {
        let extension = Finish { pattern: pattern as u32, ..self.plain.clone() };
        SurfaceMaterial { base, extension }
    }
}

pub(crate) fn livery_tag(color: Color) -> MeshTag {
    MeshTag(u32::from_le_bytes(color.to_linear().to_u8_array()))
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let mut ramp = built_in_picture(include_bytes!("../../../assets/pictures/ramp.png"));
        ramp.texture_descriptor.format = TextureFormat::Rgba8Unorm;
        let plain = Finish { pattern: 0, lighting: default(), ramp: world.add_asset(ramp) };
        let paint = StandardMaterial { perceptual_roughness: 0.6, reflectance: 0.3, ..default() };
        let stain = |color: Color| StandardMaterial {
            alpha_mode: AlphaMode::Blend,
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..color.into()
        };
        let shade = Color::srgba(0.02, 0.03, 0.08, 0.6);
        let [livery, hole, blob] =
            [(paint, LIVERY), (stain(Color::WHITE), HOLE), (stain(shade), BLOB)]
                .map(|(base, pattern)| SurfaceMaterial {
                    base,
                    extension: Finish { pattern, ..plain.clone() },
                })
                .map(|material| world.add_asset(material));
        Self { livery, hole, blob, plain }
    }
}

/// A material that is a [`SurfaceMaterial`], or is built on one.
pub(super) trait Finished: Material {
    fn finish(&mut self) -> &mut Finish;
}

impl Finished for SurfaceMaterial {
    fn finish(&mut self) -> &mut Finish {
        &mut self.extension
    }
}

impl<E: MaterialExtension> Finished for ExtendedMaterial<SurfaceMaterial, E> {
    fn finish(&mut self) -> &mut Finish {
        self.base.finish()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<SurfaceMaterial>::default())
        .init_resource::<Materials>()
        .add_systems(Update, follow_settings::<SurfaceMaterial>.in_set(FrameStep::Draw));
}

/// A change sends every material to the graphics card again, so it waits for a switch or a new one.
pub(super) fn follow_settings<M: Finished>(
    settings: Res<Settings>,
    mut materials: ResMut<Assets<M>>,
    mut last: Local<(Lighting, Vec<AssetId<M>>)>,
) {
    let toon = settings.graphics.has(Effect::Toon);
    let wanted = Lighting { toon, tint_splits: settings.debug.cascades };
    if last.0 != wanted || !materials.ids().eq(last.1.iter().copied()) {
        *last = (wanted, materials.ids().collect());
        for finish in materials.iter_mut().map(|(_, material)| material.finish()) {
            finish.lighting = wanted;
        }
    }
}
