//! What the mode puts on the HUD: lines and timers under the clock, and beacons on places in the world.
//! A newcomer to a range also gets a beacon on its drills.

use bevy::prelude::*;
use holdover_shared::protocol::{HudItem, Phase, Request};
use holdover_shared::things::Place;

use super::block::{Block, chip, column, row, slim, text};
use super::{BODY, GAP, Lens, SMALL, faint, time_left};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, PAPER, of_team};

/// The most beacons at once, nearest first.
const MAX_BEACONS: usize = 12;
/// A beacon stays within this share of the way to the screen's edge, across and up: clear of the corners'
/// gauges. One for a place that is out of view waits at that edge, with an arrow.
const BOUNDS: Vec2 = Vec2::new(0.72, 0.48);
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
        .filter(|(_, thing, kind)| kind.marked && thing.place != Place::Carried(frame.subject()));
    let things = things.filter_map(|(_, thing, kind)| {
        let at = frame.locate(thing)?.0 + Vec3::Y * (kind.height() + 0.6);
        Some(Beacon {
            at,
            color: thing.team.map_or(BRASS, |team| of_team(frame, team)),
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

/// `found_drills` is whether the player has had a post in reach.
pub(super) fn in_world(
    frame: Res<CurrentFrame>,
    lens: Res<Lens>,
    mut found_drills: Local<bool>,
) -> Vec<Block> {
    let show = |Beacon { at, color, label }: Beacon| {
        let spot = lens.project(&frame, at) / lens.half / BOUNDS;
        let arrow = |sign, way: f32| (spot.x * way > 1.0).then(|| text(sign, BODY, color));
        let words = [
            arrow("‹", -1.0),
            Some(chip(GAP, GAP, color).turned(std::f32::consts::FRAC_PI_4)),
            Some(text(label, SMALL, color)),
            Some(text(format!("{:.0} m", at.distance(frame.camera)), SMALL, faint())),
            arrow("›", 1.0),
        ];
        let spot = spot / spot.abs().max_element().max(1.0) * BOUNDS * lens.half;
        slim(row(0.75, words.into_iter().flatten())).at(spot)
    };
    let far = |beacon: &Beacon| beacon.at.xz().distance(frame.camera.xz()) > NEAR_M;
    let beacons = beacons(&frame)
        .into_iter()
        .filter(|beacon| far(beacon) && frame.status.phase != Phase::Results);
    let posts = frame.rules.map.drills.iter().map(|drill| drill.button + Vec3::Y * 0.7);
    let post = posts.min_by(|a, b| a.distance(frame.camera).total_cmp(&b.distance(frame.camera)));
    let post = post
        .filter(|_| !*found_drills && frame.status.phase == Phase::Free && !frame.is_spectating());
    *found_drills |= post.is_some()
        && matches!(frame.view.usable(), Some(Request::Drill(_) | Request::LeaveDrill));
    let drills = post.map(|at| Beacon { at, color: BRASS, label: "Timed drills" });
    beacons
        .chain(drills.filter(|post| far(post) || lens.on_screen(&frame, post.at).is_none()))
        .map(show)
        .collect()
}

pub(super) fn lines(frame: Res<CurrentFrame>) -> Option<Block> {
    let items = frame.hud.iter().filter_map(|item| match item {
        HudItem::Line(words) => Some(text(words, BODY, PAPER)),
        HudItem::Timer(words, end) => Some(row(
            0.75,
            [text(words, SMALL, faint()), text(time_left(&frame, *end), SMALL, BRASS)],
        )),
        _ => None,
    });
    let carries = if frame.is_spectating() { "Carries" } else { "You carry" };
    let carried =
        frame.things.iter().filter(|(_, thing, _)| thing.place == Place::Carried(frame.subject()));
    let carried =
        carried.take(3).map(|(.., kind)| text(format!("{carries}: {}", kind.name), BODY, BRASS));
    let lines = Vec::from_iter(items.chain(carried));
    // The banner and the results take this place.
    let free = frame.status.phase != Phase::Results
        && frame.state.waiting == 0
        && (frame.state.alive || frame.is_spectating());
    (free && !lines.is_empty()).then(|| slim(column(0.0, lines).centring()).across(13.5))
}
