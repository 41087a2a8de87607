//! Redraws the tone-mapped picture in pencil.

use bevy::prelude::*;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};

use super::pass::Pass;
use super::shaders;

/// On the player's camera, while the sketch is switched on.
#[derive(Clone, Component, Default, ExtractComponent)]
pub(super) struct Sketched;

#[derive(Resource)]
struct Pencil(Pass);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(ExtractComponentPlugin::<Sketched>::default());
    app.sub_app_mut(RenderApp).add_systems(RenderStartup, prepare);
}

fn prepare(world: &mut World) {
    let picture = texture_2d(TextureSampleType::Float { filterable: false });
    let bindings = BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, picture);
    let pencil = Pass::new(world, ("sketch", shaders::SKETCH), &bindings, None, |_| {});
    world.insert_resource(Pencil(pencil));
}

pub(super) fn draw(
    world: &World,
    target: ViewQuery<&ViewTarget, With<Sketched>>,
    mut context: RenderContext,
) {
    let Pencil(pencil) = world.resource();
    // Asking for the two pictures swaps them, so something must then be drawn.
    if let Some(pictures) = pencil.is_ready(world).then(|| target.into_inner().post_process_write())
        && let Some(pencil) = pencil.bind(world, &BindGroupEntries::single(pictures.source))
    {
        pencil.draw_over(pictures.destination, &[], &mut context);
    }
}
