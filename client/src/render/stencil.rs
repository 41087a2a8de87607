//! Draws the weapon into a stencil buffer, and the world only where the weapon is not. So the
//! weapon is lit like the world, yet never sinks into it.
//!
//! Bevy's depth buffer has no stencil. A trace of transmission puts the weapon's material in the
//! transmissive phase, which the camera leaves undrawn, and this pass draws that phase with a
//! depth-stencil texture of its own.

use bevy::image::ToExtents;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
    Transmissive3d,
};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::texture::TextureCache;
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use bevy::shader::ShaderDefVal;

use super::pass::{Pass, attachment};
use super::surface::follow_settings;
use super::{SurfaceMaterial, shaders};
use crate::frame::FrameStep;

const MASK_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;
/// The stencil value of the weapon's pixels.
const WEAPON: u32 = 1;
/// What Bevy's shaders would read from a prepass or a picture that the weapon is not in.
const LEFT_OUT: [&str; 3] = ["_TRANSMISSION", "_AMBIENT_OCCLUSION", "LOAD_PREPASS_NORMALS"];

/// On the one camera that draws the weapon.
#[derive(Clone, Component, ExtractComponent)]
pub(super) struct HoldsWeapon;

pub(crate) type MaskedMaterial = ExtendedMaterial<SurfaceMaterial, Masked>;

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub(crate) struct Masked {}

impl Masked {
    pub(crate) fn twin(mut base: SurfaceMaterial) -> MaskedMaterial {
        base.base.specular_transmission = 1e-4;
        MaskedMaterial { base, extension: Self {} }
    }
}

impl MaterialExtension for Masked {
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
            let left_out = |name: &str| LEFT_OUT.iter().any(|end| name.ends_with(end));
            shader_defs.retain(|def| !matches!(def, ShaderDefVal::Bool(name, _) if left_out(name)));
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

/// The weapon's depth and stencil, on its camera's view.
#[derive(Component)]
pub(super) struct WeaponMask {
    both: TextureView,
    pub(super) depth: TextureView,
}

#[derive(Resource)]
struct Backdrop(Pass);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<MaskedMaterial>::default())
        .add_plugins(ExtractComponentPlugin::<HoldsWeapon>::default())
        .add_systems(Update, follow_settings::<MaskedMaterial>.in_set(FrameStep::Draw));
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, prepare)
        .add_systems(Render, prepare_masks.in_set(RenderSystems::PrepareResources));
}

fn prepare(world: &mut World) {
    let picture = texture_2d(TextureSampleType::Float { filterable: false });
    let bindings = BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, picture);
    let pass = Pass::new(world, ("backdrop", shaders::BACKDROP), &bindings, None, |pipeline| {
        pipeline.depth_stencil =
            Some(stencil_test(CompareFunction::NotEqual, StencilOperation::Keep));
    });
    world.insert_resource(Backdrop(pass));
}

fn prepare_masks(
    mut commands: Commands,
    mut textures: ResMut<TextureCache>,
    device: Res<RenderDevice>,
    cameras: Query<(Entity, &ExtractedCamera), With<HoldsWeapon>>,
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
        let mask = textures.get(&device, descriptor);
        let depth = TextureViewDescriptor { aspect: TextureAspect::DepthOnly, ..default() };
        let depth = mask.texture.create_view(&depth);
        commands.entity(entity).insert(WeaponMask { both: mask.default_view, depth });
    }
}

pub(super) fn draw(
    world: &World,
    view: ViewQuery<(&ExtractedView, &ViewTarget, &WeaponMask)>,
    phases: Res<ViewSortedRenderPhases<Transmissive3d>>,
    mut context: RenderContext,
) -> Result {
    let (entity, Backdrop(backdrop)) = (view.entity(), world.resource());
    let (view, target, mask) = view.into_inner();
    let Some(weapon) = phases.get(&view.retained_view_entity).filter(|_| backdrop.is_ready(world))
    else {
        return Ok(());
    };
    let pictures = target.post_process_write();
    let backdrop = backdrop.bind(world, &BindGroupEntries::single(pictures.source));
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("weapon"),
        color_attachments: &[Some(attachment(pictures.destination))],
        depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
            view: &mask.both,
            depth_ops: Some(default()),
            stencil_ops: Some(default()),
        }),
        ..default()
    });
    pass.set_stencil_reference(WEAPON);
    weapon.render(&mut pass, world, entity)?;
    backdrop.iter().for_each(|backdrop| backdrop.draw_in(&mut pass, &[]));
    Ok(())
}
