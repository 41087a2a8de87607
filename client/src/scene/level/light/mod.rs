//! Lamps, and the sky's light indoors. A level's faces have theirs baked as it loads, and whatever
//! moves is measured where it is. So a frame costs the same with any number of lamps.

mod bake;
mod cache;
mod charts;
mod mobiles;
mod shine;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use holdover_shared::map::{Material, Opacity};

pub(crate) use self::cache::Lightmaps;
pub(super) use self::mobiles::Lightmapped;
use self::shine::Shine;
use super::mesh::Face;
use crate::frame::{CurrentFrame, FrameStep};

/// There is none on a level that is lit the same everywhere.
#[derive(Default, Resource)]
pub(super) struct Lighting(Option<Shine>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lighting>()
        .add_plugins(mobiles::plugin)
        .add_systems(Update, prepare.in_set(FrameStep::Level));
}

pub(super) fn prepare(frame: Res<CurrentFrame>, mut lighting: ResMut<Lighting>) {
    let map = &frame.rules.map;
    lighting.0 = map.light.is_baked.then(|| Shine::of(map));
}

impl Lighting {
    /// Gives each face its place on the picture that it returns. Large faces are cut up, and those
    /// with two sides become two.
    pub(super) fn bake<'a>(
        &self,
        batches: impl Iterator<Item = &'a mut (Material, Vec<Face>)>,
        cache: Option<&Lightmaps>,
    ) -> Option<Image> {
        let (shine, mut all) = (self.0.as_ref()?, Vec::new());
        for (material, faces) in batches {
            // A leaf is as bright from behind.
            if material.opacity == Opacity::Opaque && std::mem::take(&mut material.two_sided) {
                faces.extend(Vec::from_iter(faces.iter().map(super::mesh::reversed)));
            }
            *faces = charts::cut_up(std::mem::take(faces), shine.heart);
            all.extend(faces);
        }
        let (charts, height) = (!all.is_empty()).then(|| charts::lay_out(&mut all, shine.heart))?;
        let bake = || bake::picture(shine, &charts, height);
        let picture = cache.map_or_else(bake, |cache| cache.get_or((shine, &charts, height), bake));
        Some(Image::from_dynamic(picture.into(), false, RenderAssetUsages::RENDER_WORLD))
    }
}
