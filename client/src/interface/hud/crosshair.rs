//! The crosshair, whose gap is the cone that the next round will lie in; and the hit marker.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use holdover_shared::protocol::Kill;
use holdover_shared::replica::Event;
use holdover_shared::sim::Zone;

use super::block::{Block, block, chip};
use super::{Hud, floating};
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{BRASS, INK, ORANGE, PAPER};
use crate::scene::camera::{self, Eye};
use crate::settings::{Crosshair, Settings};

/// Length and thickness, in pixels.
const STROKE: Vec2 = Vec2::new(8.0, 2.0);
const MARKER_S: f32 = 0.3;

/// The diagonal ones are the hit marker.
#[derive(Component)]
struct Stroke {
    direction: Rot2,
    marker: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(FrameStep::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    let margin = UiRect { left: px(-STROKE.x / 2.0), top: px(-STROKE.y / 2.0), ..default() };
    let (left, top, width, height) = (percent(50), percent(50), px(STROKE.x), px(STROKE.y));
    for eighth in 0..8u8 {
        commands.spawn((
            Stroke {
                direction: Rot2::radians(f32::from(eighth) * FRAC_PI_4),
                marker: eighth % 2 == 1,
            },
            Node { left, top, width, height, margin, ..floating() },
            Outline::new(px(1), Val::ZERO, INK),
            ZIndex(-1),
            ChildOf(*hud),
        ));
    }
}

/// It gives way to the sights.
fn opacity(frame: &CurrentFrame) -> f32 {
    f32::from(frame.state.alive) * (1.0 - camera::zoom(frame))
}

pub(super) fn dot(frame: Res<CurrentFrame>, settings: Res<Settings>) -> Option<Block> {
    let rim = Node { padding: UiRect::all(px(1)), border_radius: BorderRadius::MAX, ..default() };
    let dot = block(rim, [chip(3.0, 3.0, PAPER.with_alpha(opacity(&frame)))])
        .filled(INK.with_alpha(0.6 * opacity(&frame)));
    (settings.hud.crosshair != Crosshair::Cross).then(|| dot.pinned(percent(50), percent(50)))
}

fn draw(
    (frame, time, scale, settings): (Res<CurrentFrame>, Res<Time>, Res<UiScale>, Res<Settings>),
    (eye, camera): (Single<&Eye>, Single<&Camera, With<IsDefaultUiCamera>>),
    mut strokes: Query<(&Stroke, &mut UiTransform, &mut BackgroundColor, &mut Outline)>,
    mut marker: Local<(f32, Color)>,
) {
    // A hit is marked at once: the server is going to agree.
    marker.0 -= time.delta_secs();
    for event in &frame.events {
        *marker = match *event {
            Event::Shot(ref shot) => match shot.hits().map(|hit| hit.zone).min() {
                Some(Zone::Head | Zone::Bullseye) => (MARKER_S, BRASS),
                Some(_) => (MARKER_S, PAPER),
                None => continue,
            },
            Event::Kill(Kill { killer: Some((killer, _)), .. }) if killer == frame.me => {
                (2.0 * MARKER_S, ORANGE)
            }
            _ => continue,
        };
    }
    let half_width = camera.logical_viewport_size().unwrap_or_default().x / 2.0 / scale.0;
    let pellets = frame.weapon().pellets.map_or(0.0, |pellets| pellets.spread.to_radians());
    let cone = (frame.state.weapon.spread(frame.weapon(), &frame.state.body) + pellets).tan()
        / eye.tangent
        * half_width;
    for (stroke, mut transform, mut fill, mut outline) in &mut strokes {
        let (gap, color, opacity) = match stroke.marker {
            true => (9.0, marker.1, (2.0 * marker.0 / MARKER_S).clamp(0.0, 1.0)),
            false => (
                cone.max(2.0),
                PAPER,
                opacity(&frame) * f32::from(settings.hud.crosshair != Crosshair::Dot),
            ),
        };
        let offset = stroke.direction * Vec2::X * (gap + STROKE.x / 2.0).round();
        (transform.translation, transform.rotation) =
            (Val2::px(offset.x, offset.y), stroke.direction);
        (fill.0, outline.color) = (color.with_alpha(opacity), INK.with_alpha(opacity * 0.6));
    }
}
