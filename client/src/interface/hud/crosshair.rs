//! The crosshair, whose gap is the cone that the next round will lie in; and the marks of hits and kills.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use holdover_shared::sim::{PlayerId, Zone};

use super::block::{Block, block, row, slim, text};
use super::mount::widget;
use super::{BODY, Lens, SMALL, faint, name};
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{BRASS, FOE, PAPER};
use crate::scene::camera;
use crate::scene::happenings::Happenings;
use crate::scene::marks::Mark;
use crate::settings::{Crosshair, Settings, Shape};

/// How long a hit's marker shows, and a victim's name, in seconds.
const MARKER_S: f32 = 0.3;
const VICTIM_S: f32 = 1.8;
/// From the middle of the screen, in pixels: to a marker's strokes, and down to a victim's name.
const MARKER_GAP: f32 = 11.0;
const VICTIM_DROP: f32 = 48.0;

/// All that is drawn follows from it, so nothing is done while it stays the same.
#[derive(Clone, Copy, Default, PartialEq, Resource)]
struct Reticle {
    /// In whole pixels.
    cone: f32,
    opacity: f32,
    /// Each with its seconds left.
    marker: Option<(Mark, f32)>,
    victim: Option<(PlayerId, f32)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reticle>()
        .add_systems(Update, aim.after(super::fit).in_set(FrameStep::Viewmodel));
    widget(app, resource_changed::<Reticle>.or_eager(resource_changed::<Settings>), view);
}

fn aim(
    (frame, happenings): (Res<CurrentFrame>, Res<Happenings>),
    (time, lens, mut reticle): (Res<Time>, Res<Lens>, ResMut<Reticle>),
) {
    let later = |left: f32| Some(left - time.delta_secs()).filter(|&left| left > 0.0 && !frame.cut);
    let mut marker = reticle.marker.and_then(|(mark, left)| Some((mark, later(left)?)));
    let mut victim = reticle.victim.and_then(|(id, left)| Some((id, later(left)?)));
    for &mark in &happenings.marks {
        marker = match (mark, marker.map(|(shown, _)| shown)) {
            (Mark::Kill(id), _) => {
                victim = Some((id, VICTIM_S));
                Some((mark, 2.0 * MARKER_S))
            }
            (Mark::Withdrawn, Some(Mark::Predicted)) => None,
            (Mark::Withdrawn, _) | (_, Some(Mark::Kill(_))) => marker,
            (Mark::Predicted, Some(Mark::Confirmed(_))) => marker,
            _ => Some((mark, MARKER_S)),
        };
    }
    let pellets = frame.weapon().pellets.map_or(0.0, |pellets| pellets.spread.to_radians());
    let spread = frame.state.weapon.spread(frame.weapon(), &frame.state.body) + pellets;
    // It gives way to the sights.
    let opacity = f32::from(frame.state.alive) * (1.0 - camera::zoom(&frame));
    reticle.set_if_neq(Reticle {
        cone: (spread.tan() * lens.focal).round(),
        opacity,
        marker,
        victim,
    });
}

fn view(frame: Res<CurrentFrame>, settings: Res<Settings>, reticle: Res<Reticle>) -> [Block; 3] {
    let cross =
        figure(settings.hud.crosshair, settings.crosshair, reticle.cone).faded(reticle.opacity);
    let marker =
        reticle.marker.map(|(mark, left)| marker(mark).faded((2.0 * left / MARKER_S).min(1.0)));
    let victim = reticle.victim.map(|(id, left)| {
        let line = row(0.75, [text("KILLED", SMALL, faint()), name(&frame, id, BODY)]);
        slim(line).faded((4.0 * left).min(1.0)).at(Vec2::Y * VICTIM_DROP)
    });
    [cross, marker.unwrap_or_default(), victim.unwrap_or_default()]
}

/// A crosshair in the middle of its parent, for a cone of so many pixels.
pub(crate) fn figure(shape: Shape, style: Crosshair, cone: f32) -> Block {
    let Crosshair { color, size, thickness, gap, outline, is_static } = style;
    let reach = if is_static { gap } else { gap.max(cone) } + size / 2.0;
    let ways = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let arms = ways.map(|way| (way * reach, thickness + way.abs() * (size - thickness)));
    let dot = (shape != Shape::Cross)
        .then_some((Vec2::ZERO, Vec2::splat(thickness + f32::from(shape == Shape::Dot) * 2.0)));
    let parts = arms.into_iter().filter(|_| shape != Shape::Dot).chain(dot);
    // All the edges go under all the parts, which may touch.
    let layer = |grown: f32, color| {
        parts
            .clone()
            .map(move |(at, size)| bar(size + 2.0 * grown, color).pinned(px(at.x), px(at.y)))
    };
    let edges = layer(outline, Color::BLACK).filter(|_| outline > 0.0);
    block(default(), edges.chain(layer(0.0, color.into()))).at(Vec2::ZERO)
}

/// A prediction is small and faint, since it may yet be withdrawn.
fn marker(mark: Mark) -> Block {
    let (length, color) = match mark {
        Mark::Confirmed(hit) if matches!(hit.zone, Zone::Head | Zone::Bullseye) => (9.0, BRASS),
        Mark::Confirmed(_) | Mark::Blasted => (9.0, PAPER),
        Mark::Kill(_) => (13.0, FOE),
        Mark::Predicted | Mark::Withdrawn => (4.0, PAPER.with_alpha(0.7)),
    };
    let strokes = [0.0, 1.0, 2.0, 3.0].map(|quarter| {
        let angle = FRAC_PI_4 + quarter * FRAC_PI_2;
        let stroke = bar(Vec2::new(length, 2.0), color).edged(1.0).turned(angle);
        stroke.at(Vec2::from_angle(angle) * (MARKER_GAP + length / 2.0))
    });
    block(default(), strokes).at(Vec2::ZERO)
}

fn bar(size: Vec2, color: Color) -> Block {
    block(Node { width: px(size.x), height: px(size.y), ..default() }, []).filled(color)
}
