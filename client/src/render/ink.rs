//! Ink outlines. The world's go on before anything see-through, and the weapon's after the weapon.

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::prelude::*;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::binding_types::{texture_2d, texture_depth_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ViewTarget, ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy::render::{RenderApp, RenderStartup};

use super::pass::Pass;
use super::shaders;
use super::stencil::WeaponMask;

/// On each camera, while outlines are switched on.
#[derive(Clone, Component, Default, ExtractComponent)]
pub(super) struct Inked;

#[derive(Resource)]
struct Pens {
    world: Pass,
    weapon: Pass,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(ExtractComponentPlugin::<Inked>::default());
    app.sub_app_mut(RenderApp).add_systems(RenderStartup, prepare);
}

fn prepare(world: &mut World) {
    let normals = texture_2d(TextureSampleType::Float { filterable: false });
    let bindings = (uniform_buffer::<ViewUniform>(true), texture_depth_2d(), normals);
    let bindings = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, bindings);
    let (src_factor, dst_factor) = (BlendFactor::Dst, BlendFactor::Zero);
    let color = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let multiply = Some(BlendState { color, alpha: color });
    let pen = |subject: &str| {
        Pass::new(world, ("ink", shaders::INK), &bindings, multiply, |pipeline| {
            pipeline.fragment.iter_mut().for_each(|stage| stage.shader_defs.push(subject.into()));
        })
    };
    let pens = Pens { world: pen("WORLD"), weapon: pen("WEAPON") };
    world.insert_resource(pens);
}

type InkedView<'a> =
    (&'a ViewTarget, &'a ViewUniformOffset, &'a ViewPrepassTextures, Option<&'a WeaponMask>);

pub(super) fn draw<const WEAPON: bool>(
    world: &World,
    view: ViewQuery<InkedView<'static>, With<Inked>>,
    mut context: RenderContext,
) {
    let (target, offset, prepass, mask) = view.into_inner();
    let pens = world.resource::<Pens>();
    let (pen, depths) = match WEAPON {
        true => (&pens.weapon, mask.map(|mask| &mask.depth)),
        false => (&pens.world, prepass.depth_view()),
    };
    if let Some(uniform) = world.resource::<ViewUniforms>().uniforms.binding()
        && let Some((depths, normals)) = depths.zip(prepass.normal_view())
        && let Some(pen) =
            pen.bind(world, &BindGroupEntries::sequential((uniform, depths, normals)))
    {
        pen.draw_over(target.main_texture_view(), &[offset.offset], &mut context);
    }
}
