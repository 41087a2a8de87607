//! The material of everything in the world. `surface.wgsl` draws it.

use bevy::mesh::MeshVertexBufferLayoutRef;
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
use crate::frame::{CurrentFrame, FrameStep};
use crate::settings::{Effect, Settings};

/// As `paint.wgsl` names them.
const TEXTURES: [&str; 4] = ["COLOR_MAP", "OCCLUSION_MAP", "ROUGHNESS_MAP", "GLOW_MAP"];

pub(crate) type SurfaceMaterial = ExtendedMaterial<StandardMaterial, Finish>;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
#[bind_group_data(Variant)]
pub(crate) struct Finish {
    variant: Variant,
    #[texture(101)]
    #[sampler(102)]
    ramp: Handle<Image>,
    /// For a mesh whose second texture coordinates lie on it.
    #[texture(103)]
    pub(crate) lightmap: Option<Handle<Image>>,
    /// For a mesh that is built where it stands. Its transform is passed over.
    pub(crate) is_still: bool,
}

/// Each has a shader of its own, so that no pixel pays for what it does not show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// As `surface.wgsl` and `patterns.wgsl` name it.
    pattern: &'static str,
    /// Which of [`TEXTURES`] it has.
    textures: [bool; TEXTURES.len()],
    lighting: Lighting,
    has_lightmap: bool,
    is_still: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lighting {
    toon: bool,
    shadows: bool,
    tint_splits: bool,
    baked: bool,
}

impl From<&Finish> for Variant {
    fn from(finish: &Finish) -> Self {
        Self {
            has_lightmap: finish.lightmap.is_some(),
            is_still: finish.is_still,
            ..finish.variant
        }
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
        let Variant {
            pattern,
            textures,
            lighting: Lighting { toon, shadows, tint_splits, baked },
            has_lightmap,
            is_still,
        } = key.bind_group_data;
        if is_still {
            descriptor.vertex.shader = shaders::STILL;
        }
        let switches = [
            (pattern, true),
            ("TOON", toon),
            ("SHADOWS", shadows),
            ("TINT_SPLITS", tint_splits),
            ("BAKED", baked),
            ("BAKED_FACES", has_lightmap),
        ];
        if let Some(stage) = &mut descriptor.fragment {
            let switches = switches.into_iter().chain(TEXTURES.into_iter().zip(textures));
            stage.shader_defs.extend(switches.filter(|(_, on)| *on).map(|(name, _)| name.into()));
        }
        Ok(())
    }
}

/// The ones that many things share, and the means to make more.
#[derive(Resource)]
pub(crate) struct Materials {
    /// The mesh's own colours, and its wearer's by a [`super::Uniform`].
    pub(crate) livery: Handle<SurfaceMaterial>,
    pub(crate) hole: Handle<SurfaceMaterial>,
    /// A round shadow, on a square.
    pub(crate) blob: Handle<SurfaceMaterial>,
    ramp: Handle<Image>,
}

impl Materials {
    pub(crate) fn finish(&self, base: StandardMaterial, pattern: Pattern) -> SurfaceMaterial {
        let pattern = match pattern {
            Pattern::Plain => "PLAIN",
            Pattern::Slabs => "SLABS",
            Pattern::Planks => "PLANKS",
            Pattern::Soil | Pattern::Grass => "SOIL",
        };
        finished(base, pattern, &self.ramp)
    }

    /// For what moves. A kept shadow map would have it shade itself from where it was.
    pub(crate) fn mobile(&self, base: StandardMaterial) -> SurfaceMaterial {
        finished(base, "MOBILE", &self.ramp)
    }
}

fn finished(
    base: StandardMaterial,
    pattern: &'static str,
    ramp: &Handle<Image>,
) -> SurfaceMaterial {
    let textures = [
        &base.base_color_texture,
        &base.occlusion_texture,
        &base.metallic_roughness_texture,
        &base.emissive_texture,
    ]
    .map(Option::is_some);
    let variant =
        Variant { pattern, textures, lighting: default(), has_lightmap: false, is_still: false };
    SurfaceMaterial {
        base,
        extension: Finish { variant, ramp: ramp.clone(), lightmap: None, is_still: false },
    }
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let mut ramp = built_in_picture(include_bytes!("../../../assets/pictures/ramp.png"));
        ramp.texture_descriptor.format = TextureFormat::Rgba8Unorm;
        let ramp = world.add_asset(ramp);
        let paint = StandardMaterial { perceptual_roughness: 0.6, reflectance: 0.3, ..default() };
        let stain = |color: Color| StandardMaterial {
            alpha_mode: AlphaMode::Blend,
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..color.into()
        };
        let shade = Color::srgba(0.02, 0.03, 0.08, 0.6);
        let [livery, hole, blob] =
            [(paint, "LIVERY"), (stain(Color::WHITE), "HOLE"), (stain(shade), "BLOB")]
                .map(|(base, pattern)| world.add_asset(finished(base, pattern, &ramp)));
        Self { livery, hole, blob, ramp }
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
    (settings, frame): (Res<Settings>, Res<CurrentFrame>),
    mut materials: ResMut<Assets<M>>,
    mut last: Local<(Lighting, Vec<AssetId<M>>)>,
) {
    let [toon, shadows] =
        [Effect::Toon, Effect::Shadows].map(|effect| settings.graphics.has(effect));
    let (tint_splits, baked) = (settings.debug.cascades, frame.rules.map.light.is_baked);
    let wanted = Lighting { toon, shadows, tint_splits, baked };
    if last.0 != wanted || !materials.ids().eq(last.1.iter().copied()) {
        *last = (wanted, materials.ids().collect());
        for finish in materials.iter_mut().map(|(_, material)| material.finish()) {
            finish.variant.lighting = wanted;
        }
    }
}
