//! The built-in look of ladders, pads, teleporters, doors and lifts, from boxes.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::budget::Budget;
use super::draft::Draft;
use super::solid::{self, BOX};
use super::{Effect, Feature, Material, Opacity, Pattern, Stops, Substance};
use crate::document::DocumentError;

/// In metres.
const RUNG_GAP_M: f32 = 0.3;
const BAR_M: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Paint {
    /// The only one that is solid.
    Plating,
    Steel,
    Safety,
    Light,
    Veil,
}

impl Paint {
    pub(super) fn material(self) -> Material {
        let (color, alpha, glow) = match self {
            Self::Plating => (Vec3::new(0.16, 0.21, 0.27), 1.0, 0.0),
            Self::Steel => (Vec3::new(0.06, 0.08, 0.11), 1.0, 0.0),
            Self::Safety => (Vec3::new(0.8, 0.45, 0.04), 1.0, 0.1),
            Self::Light => (Vec3::new(0.25, 0.9, 0.45), 1.0, 0.9),
            Self::Veil => (Vec3::new(0.42, 0.2, 0.95), 0.6, 0.9),
        };
        Material {
            color: color.extend(alpha),
            glow: color * glow,
            opacity: if alpha < 1.0 { Opacity::Blended } else { Opacity::Opaque },
            pattern: Pattern::Plain,
            two_sided: false,
            substance: Substance::Metal,
            stops: if self == Self::Plating { Stops::Everything } else { Stops::Nothing },
            ..Material::default()
        }
    }
}

pub(super) fn draw(features: &[Feature], draft: &mut Draft) -> Result<(), DocumentError> {
    let mut pieces = BTreeMap::new();
    for (paint, base, size) in features.iter().filter(|own| own.visible).flat_map(boxes) {
        draft.spend(Budget::Triangles, solid::triangles_in(BOX))?;
        let piece = match pieces.get(&paint) {
            Some(&piece) => piece,
            None => *pieces.entry(paint).or_insert(draft.add_piece(paint.material())?),
        };
        draft.pieces[piece].triangles.extend(solid::triangles(BOX, base, Quat::IDENTITY, size));
    }
    Ok(())
}

/// Each with the middle of its base, and its size.
fn boxes(feature: &Feature) -> Vec<(Paint, Vec3, Vec3)> {
    let Feature { at, size, .. } = *feature;
    match feature.effect {
        Effect::Ladder => {
            let across = size * (Vec3::X + Vec3::Z - feature.normal());
            let rail = Vec3::new(BAR_M * 1.4, size.y, BAR_M * 1.4);
            let rails = [-0.5, 0.5].map(|side| (Paint::Safety, at + across * side, rail));
            let heights = (1..(size.y / RUNG_GAP_M).ceil() as u32).map(|n| n as f32 * RUNG_GAP_M);
            let rung =
                |height| (Paint::Safety, at + Vec3::Y * height, across.max(Vec3::splat(BAR_M)));
            heights.map(rung).chain(rails).collect()
        }
        Effect::Pad(_) => {
            let paints = [Paint::Steel, Paint::Light].into_iter().cycle();
            let tier = |(paint, n): (Paint, u8)| {
                let n = f32::from(n);
                (paint, at, (size * (1.0 - 0.16 * n)).with_y(0.05 + 0.015 * n))
            };
            paints.zip(0..6).map(tier).collect()
        }
        Effect::Teleporter(_) => vec![(Paint::Veil, at, size)],
        Effect::Flag(_) | Effect::Pickup(_) | Effect::Hurt(_) => Vec::new(),
    }
}

/// The warning paint on a box of a size, whose base's middle is the origin. A lift's runs round its rim,
/// and a door's across its foot, its waist and its head.
pub(super) fn stripes(size: Vec3, is_lift: bool) -> Vec<(Vec3, Vec3)> {
    const PROUD_M: f32 = 0.004;
    let (width, all) = (0.14_f32.min(size.y.max(size.x) / 8.0), size + 2.0 * PROUD_M);
    if !is_lift {
        let band = |share: f32| (Vec3::Y * size.y * share, all.with_y(width));
        return [0.04, 0.42, 0.9].map(band).into();
    }
    let rim = |(side, sign): (Vec3, f32)| {
        let height = size.y.min(0.2);
        let base = side * sign * (all - width) / 2.0 + Vec3::Y * (size.y - height + PROUD_M);
        (base, (all + side * (width - all)).with_y(height))
    };
    [(Vec3::X, -1.0), (Vec3::X, 1.0), (Vec3::Z, -1.0), (Vec3::Z, 1.0)].map(rim).into()
}
