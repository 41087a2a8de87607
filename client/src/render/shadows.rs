//! Sunlight, with parallel-split shadow maps.
//!
//! Bevy fits each split with a square of constant size and moves it by whole texels, so shadows do
//! not shimmer. The splits themselves are ours, since Bevy's own are purely logarithmic.

use bevy::light::{CascadeShadowConfig, DirectionalLightShadowMap};
use bevy::prelude::*;

use super::{Audience, NEAR_M};
use crate::settings::{Effect, Settings};

/// The most that Bevy takes.
pub(super) const SPLITS: usize = 4;
/// The weight of the logarithmic scheme against the uniform one. At 300 m the first split ends at
/// 6.4 m, which makes a texel at the player's feet 7 mm.
const LAMBDA: f32 = 0.92;
/// The share of each split that is blended with the next, to hide the seam.
const OVERLAP: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, configure.run_if(resource_changed::<Settings>));
}

/// Where each split ends, by the practical split scheme.
fn split_ends(near: f32, far: f32) -> Vec<f32> {
    let end =
        |share: f32| (near + (far - near) * share).lerp(near * (far / near).powf(share), LAMBDA);
    (1..=SPLITS).map(|split| end(split as f32 / SPLITS as f32)).collect()
}

fn spawn(mut commands: Commands) {
    let light = DirectionalLight { shadow_normal_bias: 1.4, ..default() };
    commands.spawn((light, Audience::Feeds.and_all().with(Audience::Sun as usize)));
}

fn configure(
    settings: Res<Settings>,
    sun: Single<(&mut DirectionalLight, &mut CascadeShadowConfig)>,
    mut map: ResMut<DirectionalLightShadowMap>,
) {
    let (mut light, mut cascades) = sun.into_inner();
    light.shadow_maps_enabled = settings.graphics.has(Effect::Shadows);
    map.size = settings.graphics.shadow_texels();
    let bounds = split_ends(NEAR_M, settings.graphics.shadow_reach());
    *cascades =
        CascadeShadowConfig { bounds, overlap_proportion: OVERLAP, minimum_distance: NEAR_M };
}
