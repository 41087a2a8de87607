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
use holdover_shared::map::Sky;

use super::pass::Pass;
use super::stencil::{HoldsWeapon, WeaponMask};
use super::{SUN_RADIUS, shaders};
use crate::frame::CurrentFrame;
use crate::settings::{Effect, Settings};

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
struct FlarePass(Pass);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        ExtractComponentPlugin::<Flare>::default(),
        UniformComponentPlugin::<Flare>::default(),
    ))
    .add_systems(
        PostUpdate,
        aim.run_if(resource_exists::<CurrentFrame>).after(CameraUpdateSystems),
    );
    app.sub_app_mut(RenderApp).add_systems(RenderStartup, prepare);
}

fn aim(
    mut commands: Commands,
    settings: Res<Settings>,
    frame: Res<CurrentFrame>,
    camera: Single<(Entity, &Transform, &Camera), With<HoldsWeapon>>,
) {
    let (entity, transform, camera) = *camera;
    if !settings.graphics.has(Effect::LensFlare) || frame.rules.map.light.sky == Sky::Night {
        commands.entity(entity).remove::<Flare>();
        return;
    }
    let sun = transform.rotation.inverse() * frame.rules.map.sun.direction();
    let lens = camera.clip_from_view();
    let tangents = Vec2::new(lens.x_axis.x, lens.y_axis.y).recip();
    commands.entity(entity).insert(Flare { sun, radius: SUN_RADIUS, tangents });
}

fn prepare(world: &mut World) {
    let bindings = (uniform_buffer::<Flare>(true), texture_depth_2d(), texture_depth_2d());
    let bindings = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, bindings);
    // With an alpha of zero, this blend adds.
    let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let pass = Pass::new(world, ("flare", shaders::FLARE), &bindings, blend, |pipeline| {
        pipeline.vertex = VertexState { shader: shaders::FLARE, ..default() };
    });
    world.insert_resource(FlarePass(pass));
}

type FlareView<'a> =
    (&'a ViewTarget, &'a ViewPrepassTextures, &'a WeaponMask, &'a DynamicUniformIndex<Flare>);

pub(super) fn draw(
    world: &World,
    view: ViewQuery<FlareView<'static>, With<Flare>>,
    mut context: RenderContext,
) {
    let (target, prepass, mask, index) = view.into_inner();
    let FlarePass(pass) = world.resource();
    if let Some(uniform) = world.resource::<ComponentUniforms<Flare>>().binding()
        && let Some(depth) = prepass.depth_view()
        && let Some(pass) =
            pass.bind(world, &BindGroupEntries::sequential((uniform, depth, &mask.depth)))
    {
        pass.draw_over(target.main_texture_view(), &[index.index()], &mut context);
    }
}
