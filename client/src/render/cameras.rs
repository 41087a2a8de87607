//! What each camera sees, and which effects it draws.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::anti_alias::smaa::Smaa;
use bevy::camera::Hdr;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::prepass::{DepthPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::pbr::{
    ScreenSpaceAmbientOcclusion, ScreenSpaceAmbientOcclusionQualityLevel, ScreenSpaceTransmission,
};
use bevy::prelude::*;

use super::ink::Inked;
use super::sketch::Sketched;
use super::stencil::HoldsWeapon;
use crate::frame::FrameStep;
use crate::settings::{AntiAliasing, Effect, Settings};

/// Which cameras show a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Audience {
    All,
    /// The player's own: the weapon in hand, and the live picture on a screen.
    Eye,
    /// Those of mirrors and monitors: the player's own body.
    Feeds,
    /// None, but it casts a shadow: the level's stand-in.
    Sun,
}

impl Audience {
    pub(crate) fn layers(self) -> RenderLayers {
        RenderLayers::layer(self as usize)
    }

    /// For a camera or a light.
    pub(super) fn and_all(self) -> RenderLayers {
        self.layers().with(Self::All as usize)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut clusters: ResMut<GlobalClusterSettings>| {
        clusters.gpu_clustering = None
    });
    app.add_systems(Update, switch.run_if(resource_changed::<Settings>).in_set(FrameStep::Draw));
}

/// Makes `entity` the camera of the eye, or of a feed. A feed's picture is tone-mapped with the eye's.
pub(crate) fn make_camera(entity: &mut EntityCommands, audience: Audience) {
    entity.insert((Camera3d::default(), Hdr, Msaa::Off, DepthPrepass, audience.and_all()));
    // The sun is the only light, so there are none to sort into clusters.
    entity.insert(ClusterConfig::None);
    if audience == Audience::Eye {
        entity.insert((HoldsWeapon, Tonemapping::KhronosPbrNeutral));
    } else {
        entity.insert((Tonemapping::None, DebandDither::Disabled));
    }
    // Without it Bevy leaves the transmissive phase alone, and `stencil` draws it.
    entity.remove::<ScreenSpaceTransmission>();
}

fn switch(
    mut commands: Commands,
    settings: Res<Settings>,
    cameras: Query<(Entity, Has<HoldsWeapon>), With<Camera3d>>,
) {
    let has = |effect| settings.graphics.has(effect);
    for (entity, is_eye) in &cameras {
        let (inked, occluded) = (has(Effect::Outlines), is_eye && has(Effect::Ssao));
        let quality_level = ScreenSpaceAmbientOcclusionQualityLevel::Medium;
        let camera = &mut commands.entity(entity);
        let occlusion =
            ScreenSpaceAmbientOcclusion { quality_level, constant_object_thickness: 1.0 };
        keep_if(camera, occluded, occlusion);
        keep_if(camera, inked || occluded, NormalPrepass);
        keep_if(camera, inked, Inked);
        keep_if(camera, is_eye && has(Effect::Sketch), Sketched);
        let smooths = |how| is_eye && settings.graphics.anti_aliasing == how;
        keep_if(camera, smooths(AntiAliasing::Fxaa), Fxaa::default());
        keep_if(camera, smooths(AntiAliasing::Smaa), Smaa::default());
    }
}

fn keep_if<C: Component>(entity: &mut EntityCommands, wanted: bool, component: C) {
    if wanted {
        entity.insert(component);
    } else {
        entity.remove::<C>();
    }
}
