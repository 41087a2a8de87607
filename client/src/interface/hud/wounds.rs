//! Where wounds came from: an arc on a ring round the crosshair for each, which turns with the player.

use bevy::prelude::*;
use holdover_shared::replica::Event;

use super::block::{Block, block};
use crate::frame::CurrentFrame;
use crate::palette::ORANGE;

const SHOWN_S: f32 = 1.6;
/// In pixels.
const RADIUS: f32 = 120.0;
/// An arc is this many strokes each side of its middle.
const STROKES_PER_SIDE: i8 = 3;
/// The angle from one to the next.
const STROKE_STEP_RAD: f32 = 0.085;
/// Wounds from places closer than this are shown as one, in metres.
const SAME_PLACE_M: f32 = 3.0;
const MAX_ARCS: usize = 6;

pub(super) fn view(
    frame: Res<CurrentFrame>,
    time: Res<Time>,
    mut wounds: Local<Vec<(Vec3, f32)>>,
) -> Vec<Block> {
    wounds.iter_mut().for_each(|(_, left)| *left -= time.delta_secs());
    wounds.retain(|&(_, left)| left > 0.0);
    for event in &frame.events {
        if let &Event::Hurt(from) = event {
            wounds.retain(|(known, _)| known.distance(from) > SAME_PLACE_M);
            wounds.insert(0, (from, SHOWN_S));
            wounds.truncate(MAX_ARCS);
        }
    }
    let arc = |&(from, left): &(Vec3, f32)| {
        let bearing = -frame.turn_towards(from).x;
        (-STROKES_PER_SIDE..=STROKES_PER_SIDE).map(move |stroke| {
            let (angle, thickness) = (
                bearing + f32::from(stroke) * STROKE_STEP_RAD,
                11.0 - 2.5 * f32::from(stroke.abs()),
            );
            let mark = Node {
                width: px(RADIUS * STROKE_STEP_RAD + 1.0),
                height: px(thickness),
                ..default()
            };
            let mark = block(mark, []).filled(ORANGE.with_alpha((2.0 * left / SHOWN_S).min(1.0)));
            mark.turned(angle).pinned(px(RADIUS * angle.sin()), px(-RADIUS * angle.cos()))
        })
    };
    vec![block(Node::default(), wounds.iter().flat_map(arc)).pinned(percent(50), percent(50))]
}
