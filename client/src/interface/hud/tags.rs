//! Words in the world: names over team-mates, the name under the crosshair, and drills over their posts.

use bevy::prelude::*;
use holdover_shared::protocol::Role;
use holdover_shared::sim::{PlayerId, Victim};

use super::block::{Block, card, row, text};
use super::{BODY, GAP, SMALL, faint, name};
use crate::frame::CurrentFrame;
use crate::palette::BRASS;
use crate::scene::camera::Eye;
use crate::session::spectator::Spectator;

/// The most names at once, nearest first.
const MAX_NAMES: usize = 16;
/// A post's sign is read from this far, in metres.
const SIGN_M: f32 = 9.0;

pub(super) fn view(
    frame: Res<CurrentFrame>,
    spectator: Res<Spectator>,
    camera: Single<(&Eye, &Camera)>,
) -> Vec<Block> {
    let (map, size) = (&frame.rules.map, camera.1.logical_viewport_size().unwrap_or(Vec2::ONE));
    let tag = |words: Block| {
        card(0.0, [words]).with(|node| node.padding = UiRect::axes(px(0.75 * GAP), px(GAP / 8.0)))
    };
    let over = |point: Vec3, words: Block| {
        let ahead = frame.rotation().inverse() * (point - frame.camera);
        let at =
            ahead.xy() / -ahead.z / camera.0.tangent * Vec2::new(50.0, -50.0 * size.x / size.y);
        let shows = ahead.z < 0.0 && at.abs().max_element() < 50.0;
        shows.then(|| tag(words).pinned(percent(50.0 + at.x), percent(50.0 + at.y)))
    };
    let title = |id: PlayerId, size| {
        let bot = frame.standings.get(&id).filter(|own| own.role == Role::Bot);
        row(
            0.75,
            [name(&frame, id, size)].into_iter().chain(bot.map(|_| text("BOT", SMALL, faint()))),
        )
    };

    let is_named = |id, head| match frame.is_spectating() {
        true => Some(id) != spectator.following && map.collision.is_clear(frame.camera, head),
        false => frame.is_team_mate(id),
    };
    let heads = frame.others().filter(|figure| figure.alive);
    let heads = heads
        .map(|figure| (figure.id, figure.pose.feet + Vec3::Y * (1.75 - 0.55 * figure.pose.crouch)));
    let mut named = Vec::from_iter(heads.filter(|&(id, head)| is_named(id, head)));
    named.sort_by(|a, b| a.1.distance(frame.camera).total_cmp(&b.1.distance(frame.camera)));
    let lift = |head: Vec3| head + Vec3::Y * (0.25 + 0.022 * head.distance(frame.camera));
    let names = named.into_iter().filter_map(|(id, head)| over(lift(head), title(id, SMALL)));

    let posts = map.drills.iter().map(|drill| (drill.button + Vec3::Y * 0.36, &drill.name));
    let posts = posts.filter(|&(sign, _)| {
        sign.distance(frame.camera) < SIGN_M && map.collision.is_clear(frame.camera, sign)
    });
    let posts = posts
        .filter(|_| frame.run().is_none())
        .filter_map(|(sign, drill)| over(sign, text(drill, SMALL, BRASS)));

    let aimed_at = match frame.trace(frame.line_of_sight()).hit.map(|hit| hit.victim) {
        Some(Victim::Player(id)) if frame.state.alive => Some(tag(title(id, BODY)).across(57.0)),
        _ => None,
    };
    names.take(MAX_NAMES).chain(posts).chain(aimed_at).collect()
}
