//! The sun's lens flare. `flare.wgsl` measures how much of the disc shows, and draws it.

use bevy::camera::CameraUpdateSystems;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::prelude::*;
use bevy::render::extract_component::{
    ComponentUniforms, DynamicUniformIndex, ExtractComponent, ExtractComponentPlugin,
    UniformComponentPlugin,
};
use bevy::render::render_resource::binding_types::{texture_depth_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};

use super::stencil::WeaponMask;
use super::{FLARE_SHADER, HDR_FORMAT, SUN_RADIUS};
use crate::settings::Settings;
use crate::state::Seen;

/// On the camera, while the flare is switched on.
#[derive(Clone, Copy, Component, ExtractComponent, ShaderType)]
pub(super) struct Flare {
    /// Towards the sun, in view space.
    sun: Vec3,
    radius: f32,
    /// Of half the field of view, across and up.
    tangents: Vec2,
}

#[derive(Resource)]
pub(super) struct FlarePipeline {
    layout: BindGroupLayoutDescriptor,
    id: CachedRenderPipelineId,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        ExtractComponentPlugin::<Flare>::default(),
        UniformComponentPlugin::<Flare>::default(),
    ))
    .add_systems(PostUpdate, aim.run_if(resource_exists::<Seen>).after(CameraUpdateSystems));
    app.sub_app_mut(RenderApp).add_systems(RenderStartup, queue_pipeline);
}

fn aim(
    mut commands: Commands,
    settings: Res<Settings>,
    seen: Res<Seen>,
    camera: Single<(Entity, &Transform, &Camera), With<Camera3d>>,
) {
    let (entity, transform, camera) = *camera;
    if !settings.graphics.lens_flare {
        commands.entity(entity).remove::<Flare>();
        return;
    }
    let sun = transform.rotation.inverse() * seen.rules.map.sun.direction();
    let lens = camera.clip_from_view();
    let tangents = Vec2::new(lens.x_axis.x, lens.y_axis.y).recip();
    commands.entity(entity).insert(Flare { sun, radius: SUN_RADIUS, tangents });
}

fn queue_pipeline(mut commands: Commands, cache: Res<PipelineCache>) {
    let bindings = (uniform_buffer::<Flare>(true), texture_depth_2d(), texture_depth_2d());
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, bindings);
    let layout = BindGroupLayoutDescriptor::new("flare", &entries);
    // With an alpha of zero, this blend adds.
    let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = vec![Some(ColorTargetState { blend, ..HDR_FORMAT.into() })];
    let id = cache.queue_render_pipeline(RenderPipelineDescriptor {
        label: Some("flare".into()),
        layout: vec![layout.clone()],
        vertex: VertexState { shader: FLARE_SHADER, ..default() },
        fragment: Some(FragmentState { shader: FLARE_SHADER, targets, ..default() }),
        ..default()
    });
    commands.insert_resource(FlarePipeline { layout, id });
}

type FlareView<'a> =
    (&'a ViewTarget, &'a ViewPrepassTextures, &'a WeaponMask, &'a DynamicUniformIndex<Flare>);

pub(super) fn draw(
    view: ViewQuery<FlareView<'static>, With<Flare>>,
    flare: Res<FlarePipeline>,
    uniforms: Res<ComponentUniforms<Flare>>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let (target, prepass, mask, index) = view.into_inner();
    let (Some(pipeline), Some(uniform), Some(world_depth)) =
        (cache.get_render_pipeline(flare.id), uniforms.binding(), prepass.depth_view())
    else {
        return;
    };
    let depth_only = TextureViewDescriptor { aspect: TextureAspect::DepthOnly, ..default() };
    let weapon_depth = mask.0.texture.create_view(&depth_only);
    let entries = BindGroupEntries::sequential((uniform, world_depth, &weapon_depth));
    let layout = cache.get_bind_group_layout(&flare.layout);
    let bindings = context.render_device().create_bind_group("flare", &layout, &entries);

    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("flare"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: target.main_texture_view(),
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: LoadOp::Load, store: StoreOp::Store },
        })],
        ..default()
    });
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &bindings, &[index.index()]);
    pass.draw(0..3, 0..1);
}
