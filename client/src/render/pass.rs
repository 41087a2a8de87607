//! One triangle over the whole picture, which is all that each of our own passes draws.

use bevy::core_pipeline::FullscreenShader;
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice};

use super::HDR_FORMAT;

pub(super) struct Pass {
    name: &'static str,
    layout: BindGroupLayoutDescriptor,
    pipeline: CachedRenderPipelineId,
}

/// A pass whose shader has compiled, with what it reads.
pub(super) struct Bound<'a> {
    name: &'static str,
    pipeline: &'a RenderPipeline,
    bindings: BindGroup,
}

impl Pass {
    /// `adjust` may change a pipeline that blends its shader's output into the picture.
    pub(super) fn new(
        world: &World,
        (name, shader): (&'static str, Handle<Shader>),
        bindings: &[BindGroupLayoutEntry],
        blend: Option<BlendState>,
        adjust: impl FnOnce(&mut RenderPipelineDescriptor),
    ) -> Self {
        let layout = BindGroupLayoutDescriptor::new(name, bindings);
        let targets = vec![Some(ColorTargetState { blend, ..HDR_FORMAT.into() })];
        let mut descriptor = RenderPipelineDescriptor {
            label: Some(name.into()),
            layout: vec![layout.clone()],
            vertex: world.resource::<FullscreenShader>().to_vertex_state(),
            fragment: Some(FragmentState { shader, targets, ..default() }),
            ..default()
        };
        adjust(&mut descriptor);
        let pipeline = world.resource::<PipelineCache>().queue_render_pipeline(descriptor);
        Self { name, layout, pipeline }
    }

    pub(super) fn is_ready(&self, world: &World) -> bool {
        world.resource::<PipelineCache>().get_render_pipeline(self.pipeline).is_some()
    }

    pub(super) fn bind<'a>(&self, world: &'a World, to: &[BindGroupEntry]) -> Option<Bound<'a>> {
        let cache = world.resource::<PipelineCache>();
        let pipeline = cache.get_render_pipeline(self.pipeline)?;
        let layout = cache.get_bind_group_layout(&self.layout);
        let bindings = world.resource::<RenderDevice>().create_bind_group(self.name, &layout, to);
        Some(Bound { name: self.name, pipeline, bindings })
    }
}

impl Bound<'_> {
    /// `offsets` are those of its uniforms.
    pub(super) fn draw_over(&self, picture: &TextureView, offsets: &[u32], to: &mut RenderContext) {
        let color_attachments = &[Some(attachment(picture))];
        let descriptor =
            RenderPassDescriptor { label: Some(self.name), color_attachments, ..default() };
        self.draw_in(&mut to.begin_tracked_render_pass(descriptor), offsets);
    }

    pub(super) fn draw_in<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, offsets: &[u32]) {
        pass.set_render_pipeline(self.pipeline);
        pass.set_bind_group(0, &self.bindings, offsets);
        pass.draw(0..3, 0..1);
    }
}

pub(super) fn attachment(view: &TextureView) -> RenderPassColorAttachment<'_> {
    let ops = Operations { load: LoadOp::Load, store: StoreOp::Store };
    RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
