//! What the mode puts on the HUD: lines and timers under the clock, and beacons on places in the world.

use bevy::prelude::*;
use holdover_shared::protocol::{HudItem, Phase};
use holdover_shared::things::Place;

use super::block::{Block, card, chip, column, row, text};
use super::{BODY, GAP, SMALL, faint};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, PAPER, colors_of};
use crate::scene::camera::Eye;

/// The most beacons at once, nearest first.
const MAX_BEACONS: usize = 12;
/// A beacon stays this many percent of the screen from its middle, across and up: clear of the corners'
/// gauges. One for a place that is out of view waits at that edge, with an arrow.
const BOUNDS: Vec2 = Vec2::new(36.0, 24.0);
/// Nearer than this, in metres, a thing speaks for itself.
const NEAR_M: f32 = 3.5;

/// A place that the mode wants seen, through walls.
pub(super) struct Beacon<'a> {
    pub(super) at: Vec3,
    pub(super) color: Color,
    label: &'a str,
}

pub(super) fn beacons(frame: &CurrentFrame) -> Vec<Beacon<'_>> {
    let things = frame
        .things
        .iter()
        .filter(|(_, thing, kind)| kind.marked && thing.place != Place::Carried(frame.me));
    let things = things.filter_map(|(_, thing, kind)| {
        let at = frame.locate(thing)?.0 + Vec3::Y * (kind.height() + 0.6);
        Some(Beacon {
            at,
            color: thing.team.map_or(BRASS, |team| colors_of(team).lighter(0.18)),
            label: &kind.name,
        })
    });
    let markers = frame.hud.iter().filter_map(|item| match item {
        HudItem::Marker(label, at) => Some(Beacon { at: *at, color: BRASS, label }),
        _ => None,
    });
    let mut all = Vec::from_iter(things.chain(markers));
    all.sort_by(|a, b| a.at.distance(frame.camera).total_cmp(&b.at.distance(frame.camera)));
    all.truncate(MAX_BEACONS);
    all
}

pub(super) fn in_world(frame: Res<CurrentFrame>, camera: Single<(&Eye, &Camera)>) -> Vec<Block> {
    let size = camera.1.logical_viewport_size().unwrap_or(Vec2::ONE);
    let show = |Beacon { at, color, label }: Beacon| {
        let ahead = frame.rotation().inverse() * (at - frame.camera);
        let mut spot = ahead.xy() / (-ahead.z).max(0.01) / camera.0.tangent
            * Vec2::new(50.0, -50.0 * size.x / size.y);
        if ahead.z > 0.0 {
            spot = Vec2::new(50_f32.copysign(ahead.x), 0.0);
        }
        let beyond = (spot.abs() / BOUNDS).max_element().max(1.0);
        let arrow = |sign, way: f32| (spot.x * way > BOUNDS.x).then(|| text(sign, BODY, color));
        let words = [
            arrow("‹", -1.0),
            Some(chip(GAP, GAP, color).turned(std::f32::consts::FRAC_PI_4)),
            Some(text(label, SMALL, color)),
            Some(text(format!("{:.0} m", ahead.length()), SMALL, faint())),
            arrow("›", 1.0),
        ];
        let (spot, words) = (50.0 + spot / beyond, words.into_iter().flatten());
        slim(row(0.75, words)).pinned(percent(spot.x), percent(spot.y))
    };
    let far = |beacon: &Beacon| beacon.at.xz().distance(frame.camera.xz()) > NEAR_M;
    beacons(&frame)
        .into_iter()
        .filter(|beacon| far(beacon) && frame.status.phase != Phase::Results)
        .map(show)
        .collect()
}

pub(super) fn lines(frame: Res<CurrentFrame>) -> Option<Block> {
    let items = frame.hud.iter().filter_map(|item| match item {
        HudItem::Line(words) => Some(text(words, BODY, PAPER)),
        HudItem::Timer(words, end) => {
            let left = (-frame.seconds_since(*end)).max(0.0).ceil();
            let clock = format!("{}:{:02}", (left / 60.0).floor(), left % 60.0);
            Some(row(0.75, [text(words, SMALL, faint()), text(clock, SMALL, BRASS)]))
        }
        _ => None,
    });
    let carried =
        frame.things.iter().filter(|(_, thing, _)| thing.place == Place::Carried(frame.me));
    let carried =
        carried.take(3).map(|(.., kind)| text(format!("You carry: {}", kind.name), BODY, BRASS));
    let lines = Vec::from_iter(items.chain(carried));
    // The banner and the results take this place.
    let free = frame.status.phase != Phase::Results
        && frame.state.waiting == 0
        && (frame.state.alive || frame.is_spectating());
    (free && !lines.is_empty()).then(|| slim(column(0.0, lines).centring()).across(13.5))
}

fn slim(words: Block) -> Block {
    card(0.0, [words]).with(|node| node.padding = UiRect::axes(px(1.25 * GAP), px(GAP / 3.0)))
}
