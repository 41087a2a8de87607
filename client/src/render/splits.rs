//! Keeps the farther shadow maps from frame to frame, and redraws them by turns.
//!
//! Bevy draws every split of every camera into one texture in each frame. Here a kept split keeps its
//! matrices and loses its pass, and each feed has a texture of its own, so that none spoils the eye's.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::light::cascade::Cascade;
use bevy::light::{Cascades, DirectionalLightShadowMap, SimulationLightSystems};
use bevy::pbr::{ShadowView, ViewLightEntities, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::DepthAttachment;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::shadows::SPLITS;
use super::stencil::HoldsWeapon;

/// Each split is due once in so many of its camera's frames, at the second number.
const TURNS: [[u8; 2]; SPLITS] = [[1, 0], [2, 1], [2, 0], [8, 0]];
/// One that should have moved by this share of its width is drawn out of turn.
const DRIFT: f32 = 0.04;
/// A feed's shadow maps have twice as many texels across as its picture, but at least this many.
const LEAST_TEXELS: u32 = 256;

/// On each camera: what its shadow maps hold.
#[derive(Component, Default)]
struct Kept {
    splits: [Option<Cascade>; SPLITS],
    frames: u8,
}

/// On each camera, for this frame.
#[derive(Clone, Component, Default, ExtractComponent)]
struct Redraw {
    due: [bool; SPLITS],
    /// The side of a feed's own shadow maps.
    own_texels: Option<u32>,
}

/// A feed's, in the render world.
#[derive(Component)]
struct OwnMaps {
    texels: u32,
    all: TextureView,
    layers: [TextureView; SPLITS],
}

pub(super) fn plugin(app: &mut App) {
    let keep = keep
        .after(SimulationLightSystems::UpdateDirectionalLightCascades)
        .before(SimulationLightSystems::UpdateLightFrusta);
    app.add_plugins(ExtractComponentPlugin::<Redraw>::default())
        .add_observer(|added: On<Add, Camera3d>, mut commands: Commands| {
            commands.entity(added.entity).insert((Kept::default(), Redraw::default()));
        })
        .add_systems(PostUpdate, keep);
    app.sub_app_mut(RenderApp)
        .add_systems(Render, spare_passes.in_set(RenderSystems::PrepareViews));
}

fn keep(
    sun: Single<(&DirectionalLight, &mut Cascades)>,
    (time, usual): (Res<Time>, Res<DirectionalLightShadowMap>),
    mut cameras: Query<(Entity, &Camera, Has<HoldsWeapon>, &mut Kept, &mut Redraw)>,
) {
    let ((light, mut cascades), usual) = (sun.into_inner(), usual.size as u32);
    for (entity, camera, is_eye, mut kept, mut redraw) in &mut cameras {
        let wanted = cascades.cascades.get_mut(&entity).filter(|_| light.shadow_maps_enabled);
        // Bevy's texture does not outlast a pause. A still picture may take as long as it needs.
        if (is_eye && wanted.is_none()) || !light.shadow_maps_enabled || time.delta().is_zero() {
            kept.splits = default();
        }
        let Some(wanted) = wanted else { continue };
        let picture = camera.physical_target_size().unwrap_or_default().max_element();
        let own_texels = (!is_eye).then(|| (2 * picture).max(LEAST_TEXELS).min(usual));
        if redraw.own_texels != own_texels {
            kept.splits = default();
        }
        let texels = own_texels.unwrap_or(usual) as f32;
        kept.frames = kept.frames.wrapping_add(1);
        let due = std::array::from_fn(|split| {
            let (wanted, [period, turn]) = (&mut wanted[split], TURNS[split]);
            wanted.texel_size *= usual as f32 / texels;
            let rests = kept.frames % period != turn;
            match kept.splits[split].as_ref().filter(|old| rests && covers(old, wanted, texels)) {
                Some(old) => {
                    wanted.clone_from(old);
                    false
                }
                None => {
                    kept.splits[split] = Some(wanted.clone());
                    true
                }
            }
        });
        *redraw = Redraw { due, own_texels };
    }
}

/// Whether one split will do for another.
fn covers(old: &Cascade, wanted: &Cascade, texels: f32) -> bool {
    let [from, to] = [old, wanted].map(|own| own.world_from_cascade);
    (old.texel_size, from.z_axis) == (wanted.texel_size, to.z_axis)
        && from.w_axis.distance(to.w_axis) < DRIFT * wanted.texel_size * texels
}

type Shaded<'a> = (
    Entity,
    &'a Redraw,
    &'a mut ViewLightEntities,
    &'a mut ViewShadowBindings,
    Option<&'a OwnMaps>,
);

fn spare_passes(
    mut commands: Commands,
    mut cameras: Query<Shaded>,
    mut splits: Query<&mut ShadowView>,
    device: Res<RenderDevice>,
) {
    for (entity, redraw, mut passes, mut bindings, old) in &mut cameras {
        if passes.lights.len() != SPLITS {
            continue;
        }
        if let Some(texels) = redraw.own_texels {
            let new =
                old.is_none_or(|old| old.texels != texels).then(|| OwnMaps::new(&device, texels));
            let maps = new.as_ref().or(old).expect("it is one or the other");
            bindings.directional_light_depth_texture_view = maps.all.clone();
            for (&split, layer) in passes.lights.iter().zip(&maps.layers) {
                if let Ok(mut split) = splits.get_mut(split) {
                    split.depth_attachment = DepthAttachment::new(layer.clone(), Some(0.0));
                }
            }
            new.into_iter().for_each(|new| _ = commands.entity(entity).insert(new));
        }
        let mut due = redraw.due.into_iter();
        passes.lights.retain(|_| due.next() == Some(true));
    }
}

impl OwnMaps {
    fn new(device: &RenderDevice, texels: u32) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("a feed's shadow maps"),
            size: Extent3d { width: texels, height: texels, depth_or_array_layers: SPLITS as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: CORE_3D_DEPTH_FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let layer = |layer: usize| {
            texture.create_view(&TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..default()
            })
        };
        Self { texels, all: texture.create_view(&default()), layers: std::array::from_fn(layer) }
    }
}
