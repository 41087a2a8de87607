//! Wounds: an arc round the crosshair towards where each came from, and a glow in the screen's corners.

use bevy::prelude::*;
use holdover_shared::replica::Event;
use holdover_shared::sim::PlayerId;

use super::Hud;
use super::block::{Block, block, screen};
use super::mount::widget;
use crate::frame::{Connection, CurrentFrame, FrameStep, Wait};
use crate::palette::FOE;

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
/// The glow's opacity in the very corners: for each point of health that is lost, and at most.
const GLOW_PER_POINT: f32 = 0.02;
const MOST_GLOW: f32 = 0.7;
/// How fast that fades, per second.
const GLOW_FADE: f32 = 1.0;
/// It begins at the ellipse that touches the screen's edges, and the corners lie this many percent out.
const CORNERS: f32 = 141.0;

#[derive(Component, Default)]
struct Glow {
    opacity: f32,
    /// Whose life it was in the last frame, and their health.
    last: ((PlayerId, u8), u8),
}

pub(super) fn plugin(app: &mut App) {
    let world = app.world_mut();
    let hud = world.query_filtered::<Entity, With<Hud>>().single(world).expect("there is one");
    world.spawn((Glow::default(), screen(), BackgroundGradient::default(), ChildOf(hud)));
    widget(app, || true, arcs);
    app.add_systems(Update, glow.in_set(FrameStep::Draw));
}

/// `wounds` has each one's source, its seconds left and its life.
fn arcs(
    frame: Res<CurrentFrame>,
    time: Res<Time>,
    mut wounds: Local<Vec<(Vec3, f32, u8)>>,
) -> Vec<Block> {
    wounds.retain(|_| !frame.cut);
    wounds.iter_mut().for_each(|(_, left, _)| *left -= time.delta_secs());
    for event in &frame.events {
        if let &Event::Hurt(from) = event {
            wounds.retain(|(known, ..)| known.distance(from) > SAME_PLACE_M);
            wounds.insert(0, (from, SHOWN_S, frame.state.life));
            wounds.truncate(MAX_ARCS);
        }
    }
    wounds.retain(|&(_, left, life)| left > 0.0 && life == frame.state.life && frame.state.alive);
    let arc = |&(from, left, _): &(Vec3, f32, u8)| {
        let strokes = (-STROKES_PER_SIDE..=STROKES_PER_SIDE).map(|stroke| {
            let (angle, height) =
                (f32::from(stroke) * STROKE_STEP_RAD, px(11.0 - 2.5 * f32::from(stroke.abs())));
            let mark =
                block(Node { width: px(RADIUS * STROKE_STEP_RAD + 1.0), height, ..default() }, []);
            mark.filled(FOE)
                .turned(angle)
                .pinned(px(RADIUS * angle.sin()), px(-RADIUS * angle.cos()))
        });
        let arc = block(default(), strokes).faded((2.0 * left / SHOWN_S).min(1.0));
        arc.turned(-frame.turn_towards(from).x).at(Vec2::ZERO)
    };
    wounds.iter().map(arc).collect()
}

fn glow(
    (frame, time, connection): (Res<CurrentFrame>, Res<Time>, Res<Connection>),
    glow: Single<(&mut Glow, &mut BackgroundGradient, &mut Visibility)>,
) {
    let ((mut glow, mut gradient, mut visibility), life) =
        (glow.into_inner(), (frame.subject(), frame.state.life));
    let (last_life, health) = std::mem::replace(&mut glow.last, (life, frame.health));
    let lost = f32::from(health.saturating_sub(frame.health));
    let opacity = glow.opacity - GLOW_FADE * time.delta_secs() + GLOW_PER_POINT * lost;
    glow.opacity =
        if life == last_life && !frame.cut { opacity.clamp(0.0, MOST_GLOW) } else { 0.0 };
    // Its shader is made behind the loading screen, while the rest of the HUD is hidden.
    let rehearses = connection.wait == Some(Wait::Shaders);
    visibility.set_if_neq(if rehearses { Visibility::Visible } else { Visibility::Inherited });
    let rehearsal = f32::from(rehearses) * GLOW_PER_POINT;
    let vignette =
        Some(glow.opacity.max(rehearsal)).filter(|&opacity| opacity > 0.0).map(|opacity| {
            let stops = [(0.0, 100.0), (opacity, CORNERS)];
            let stops = stops.map(|(opacity, at)| {
                ColorStop::new(FOE.darker(0.1).with_alpha(opacity), percent(at))
            });
            RadialGradient::new(
                UiPosition::CENTER,
                RadialGradientShape::FarthestCorner,
                stops.into(),
            )
            .into()
        });
    gradient.set_if_neq(BackgroundGradient(Vec::from_iter(vignette)));
}
