//! Blades of grass, as meshes that `grass.wgsl` bends and thins.

use bevy::mesh::{Indices, MeshVertexBufferLayoutRef};
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use holdover_shared::map::Pattern;

use super::surface::follow_settings;
use super::{Materials, SurfaceMaterial, shaders, triangle_list};
use crate::frame::FrameStep;

/// Each corner's share of the width and of the height.
const OUTLINE: [(f32, f32); 5] = [(-0.5, 0.0), (0.5, 0.0), (-0.4, 0.55), (0.4, 0.55), (0.0, 1.0)];
const TRIANGLES: [u32; 9] = [0, 1, 2, 1, 3, 2, 2, 3, 4];
/// A tip's colour, over its root's.
const TIP_TINT: Vec3 = Vec3::new(1.55, 1.45, 1.1);

pub(crate) type BladeMaterial = ExtendedMaterial<SurfaceMaterial, Blades>;

pub(crate) struct Blade {
    pub(crate) root: Vec3,
    /// From the root.
    pub(crate) tip: Vec3,
    /// Across the root.
    pub(crate) width: Vec2,
    /// The ground's, so that a blade is lit as the ground is.
    pub(crate) normal: Vec3,
    pub(crate) color: Vec3,
    /// From this far, in metres, it is not drawn.
    pub(crate) vanishes: f32,
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(crate) struct Blades {}

impl Blades {
    pub(crate) fn material(materials: &Materials) -> BladeMaterial {
        let (cull_mode, perceptual_roughness, reflectance) = (None, 1.0, 0.0);
        let base = StandardMaterial { cull_mode, perceptual_roughness, reflectance, ..default() };
        BladeMaterial { base: materials.finish(base, Pattern::Plain), extension: Self {} }
    }

    pub(crate) fn mesh(blades: &[Blade]) -> Mesh {
        fn each<T>(blades: &[Blade], corner: impl Fn(&Blade, f32, f32) -> T) -> Vec<T> {
            blades.iter().flat_map(|b| OUTLINE.map(|(side, up)| corner(b, side, up))).collect()
        }
        let sideways = each(blades, |b, side, up| b.width * side + b.tip.xz() * up * up);
        let upwards = each(blades, |b, _, up| Vec2::new(b.tip.y * up, b.vanishes));
        let colors = each(blades, |b, _, up| (b.color * Vec3::ONE.lerp(TIP_TINT, up)).extend(up));
        let firsts = (0..).step_by(OUTLINE.len()).take(blades.len());
        let indices = firsts.flat_map(|first: u32| TRIANGLES.map(|corner| first + corner));
        triangle_list(each(blades, |b, _, _| b.root))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each(blades, |b, _, _| b.normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, sideways)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, upwards)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
            .with_inserted_indices(Indices::U32(indices.collect()))
    }
}

impl MaterialExtension for Blades {
    fn vertex_shader() -> ShaderRef {
        shaders::GRASS.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        shaders::GRASS.into()
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(stage) = &mut descriptor.fragment {
            stage.shader_defs.push("GRASS_BLADES".into());
        }
        Ok(())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<BladeMaterial>::default())
        .add_systems(Update, follow_settings::<BladeMaterial>.in_set(FrameStep::Draw));
}
