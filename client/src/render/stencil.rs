//! Draws the weapon into a stencil buffer, and the world only where the weapon is not. So the
//! weapon is lit like the world, yet never sinks into it.
//!
//! Bevy's depth buffer has no stencil. A trace of transmission puts the weapon's material in the
//! transmissive phase, which the camera leaves undrawn, and this pass draws that phase with a
//! depth-stencil texture of its own.

use bevy::core_pipeline::FullscreenShader;
use bevy::image::ToExtents;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
    Transmissive3d,
};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use bevy::shader::{ShaderDefVal, ShaderRef};

use super::{BACKDROP_SHADER, Finish, HDR_FORMAT, SURFACE_SHADER};

const MASK_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;
/// The stencil value of the weapon's pixels.
const WEAPON: u32 = 1;

pub(crate) type MaskedMaterial = ExtendedMaterial<StandardMaterial, Masked>;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(crate) struct Masked {}

impl Masked {
    /// The twins of the world's paint and glow.
    pub(crate) fn twins() -> [MaskedMaterial; 2] {
        [Finish::paint(), Finish::glow()].map(|base| MaskedMaterial {
            base: StandardMaterial { specular_transmission: 1e-4, ..base },
            extension: Self {},
        })
    }
}

impl MaterialExtension for Masked {
    fn fragment_shader() -> ShaderRef {
        SURFACE_SHADER.into()
    }

    fn enable_prepass() -> bool {
        false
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
        descriptor.depth_stencil = Some(DepthStencilState {
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::GreaterEqual),
            ..stencil_test(CompareFunction::Always, StencilOperation::Replace)
        });
        if let Some(FragmentState { shader_defs, .. }) = &mut descriptor.fragment {
            shader_defs.retain(|def| {
                !matches!(def, ShaderDefVal::Bool(name, _) if name.ends_with("_TRANSMISSION"))
            });
            shader_defs.push("VIEWMODEL".into());
        }
        Ok(())
    }
}

fn stencil_test(compare: CompareFunction, pass_op: StencilOperation) -> DepthStencilState {
    let face = StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE };
    DepthStencilState {
        format: MASK_FORMAT,
        depth_write_enabled: Some(false),
        depth_compare: Some(CompareFunction::Always),
        stencil: StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff },
        bias: default(),
    }
}

/// The weapon's depth and stencil, on each view.
#[derive(Component)]
pub(super) struct WeaponMask(pub(super) CachedTexture);

#[derive(Resource)]
pub(super) struct Backdrop {
    layout: BindGroupLayoutDescriptor,
    pipeline: CachedRenderPipelineId,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<MaskedMaterial>::default());
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, queue_pipeline)
        .add_systems(Render, prepare_masks.in_set(RenderSystems::PrepareResources));
}

fn queue_pipeline(
    mut commands: Commands,
    cache: Res<PipelineCache>,
    screen: Res<FullscreenShader>,
) {
    let picture = texture_2d(TextureSampleType::Float { filterable: false });
    let entries = BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, picture);
    let layout = BindGroupLayoutDescriptor::new("backdrop", &entries);
    let targets = vec![Some(HDR_FORMAT.into())];
    let pipeline = cache.queue_render_pipeline(RenderPipelineDescriptor {
        label: Some("backdrop".into()),
        layout: vec![layout.clone()],
        vertex: screen.to_vertex_state(),
        depth_stencil: Some(stencil_test(CompareFunction::NotEqual, StencilOperation::Keep)),
        fragment: Some(FragmentState { shader: BACKDROP_SHADER, targets, ..default() }),
        ..default()
    });
    commands.insert_resource(Backdrop { layout, pipeline });
}

fn prepare_masks(
    mut commands: Commands,
    mut textures: ResMut<TextureCache>,
    device: Res<RenderDevice>,
    cameras: Query<(Entity, &ExtractedCamera), With<Camera3d>>,
) {
    for (entity, camera) in &cameras {
        let Some(size) = camera.physical_target_size else { continue };
        let descriptor = TextureDescriptor {
            label: Some("weapon mask"),
            size: size.to_extents(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: MASK_FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        commands.entity(entity).insert(WeaponMask(textures.get(&device, descriptor)));
    }
}

pub(super) fn draw(
    world: &World,
    view: ViewQuery<(&ExtractedView, &ViewTarget, &WeaponMask)>,
    phases: Res<ViewSortedRenderPhases<Transmissive3d>>,
    backdrop: Res<Backdrop>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) -> Result {
    let entity = view.entity();
    let (view, target, mask) = view.into_inner();
    let phase = phases.get(&view.retained_view_entity);
    let Some((weapon, pipeline)) = phase.zip(cache.get_render_pipeline(backdrop.pipeline)) else {
        return Ok(());
    };
    let pictures = target.post_process_write();
    let layout = cache.get_bind_group_layout(&backdrop.layout);
    let entries = BindGroupEntries::single(pictures.source);
    let bindings = context.render_device().create_bind_group("backdrop", &layout, &entries);

    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("weapon"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: pictures.destination,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        })],
        depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
            view: &mask.0.default_view,
            depth_ops: Some(default()),
            stencil_ops: Some(default()),
        }),
        ..default()
    });
    pass.set_stencil_reference(WEAPON);
    weapon.render(&mut pass, world, entity)?;
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.draw(0..3, 0..1);
    Ok(())
}
