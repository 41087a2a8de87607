//! Words in the world: names over team-mates, the name under the crosshair, and drills over their posts.
//!
//! A name never covers an opponent, another name or the crosshair. Where it would, and for a team-mate
//! behind a wall, there is a small mark in its place.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use holdover_shared::protocol::{Figure, Role};
use holdover_shared::sim::{PlayerId, Victim};

use super::block::{Block, block, card, chip, row, screen, text};
use super::{BODY, GAP, Lens, SMALL, faint, name};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, is_foe, of_player};

/// The most players who are named or marked at once, nearest first.
const MAX_TAGS: usize = 16;
/// A post's sign is read from this far, in metres.
const SIGN_M: f32 = 9.0;
/// How far a name reaches from its middle, in pixels.
const NAME_REACH: Vec2 = Vec2::new(48.0, 12.0);
/// A mark fades between these distances from the crosshair, in pixels. Within the second there is no name.
const FADE_START: f32 = 30.0;
const FADE_END: f32 = 110.0;

pub(super) fn view(frame: Res<CurrentFrame>, lens: Res<Lens>) -> Vec<Block> {
    let (names, marks) = over_heads(&frame, &lens);
    let map = &frame.rules.map;
    let posts = map.drills.iter().filter(|_| frame.run().is_none()).filter_map(|drill| {
        let sign = drill.button + Vec3::Y * 0.36;
        let at = lens.on_screen(&frame, sign).filter(|_| sign.distance(frame.camera) < SIGN_M)?;
        map.collision
            .is_clear(frame.camera, sign)
            .then(|| tag(text(&drill.name, SMALL, BRASS)).at(at))
    });
    let (ray, range) = (frame.line_of_sight(), frame.weapon().range);
    let aimed_at = match frame
        .scene
        .trace(&frame.rules, frame.subject(), ray, range)
        .hit
        .map(|hit| hit.victim)
    {
        Some(Victim::Player(id)) if frame.state.alive => {
            Some(tag(title(&frame, id, BODY)).across(60.0))
        }
        _ => None,
    };
    // Each kind has a parent of its own, so that one more of it does not rewrite the others.
    let kinds = [marks, names, posts.collect(), Vec::from_iter(aimed_at), hidden(&frame, &lens)];
    let used = kinds.iter().rposition(|kind| !kind.is_empty()).map_or(0, |last| last + 1);
    kinds.into_iter().take(used).map(|kind| block(screen(), kind)).collect()
}

/// In a replay, on each whom the server kept from the watched player: through walls.
fn hidden(frame: &CurrentFrame, lens: &Lens) -> Vec<Block> {
    let ids = frame.hindsight.iter().flat_map(|hindsight| &hindsight.hidden);
    let living = ids.filter_map(|&id| frame.scene.figure(id)).filter(|figure| figure.alive);
    let label = |figure: &Figure| {
        let at = lens.on_screen(frame, figure.pose.feet.midpoint(figure.pose.eye()))?;
        Some(tag(row(0.75, [text("HIDDEN", SMALL, BRASS), name(frame, figure.id, SMALL)])).at(at))
    };
    living.filter_map(label).collect()
}

/// The names, and the marks.
fn over_heads(frame: &CurrentFrame, lens: &Lens) -> (Vec<Block>, Vec<Block>) {
    let killer = frame.death.and_then(|death| death.kill.killer).filter(|_| !frame.state.alive);
    let is_killer = |id| killer.is_some_and(|(killer, _)| killer == id);
    let is_tagged = |id| match frame.is_spectating() {
        true => Some(id) != frame.vantage.watched(),
        false => !is_foe(frame, id) || is_killer(id),
    };
    let distance = |figure: &Figure| figure.pose.feet.distance(frame.camera);
    let in_sight = |figure: &Figure| frame.terrain().is_clear(frame.camera, figure.pose.eye());
    let living = || frame.others().filter(|figure| figure.alive);
    let mut tagged =
        Vec::from_iter(living().filter(|figure| is_tagged(figure.id)).filter_map(|figure| {
            let at = lens.on_screen(frame, figure.pose.eye() + Vec3::Y * 0.25)?;
            Some((figure, at - Vec2::Y * NAME_REACH.y))
        }));
    tagged.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));

    let (mut named, mut marks) = (Vec::<(PlayerId, Vec2)>::new(), Vec::new());
    for (figure @ &Figure { id, .. }, at) in tagged.into_iter().take(MAX_TAGS) {
        let hides = |foe: &Figure| {
            let [head, feet] =
                [foe.pose.eye(), foe.pose.feet].map(|point| lens.project(frame, point));
            let body = Rect::from_corners(head, feet).inflate(head.distance(feet) / 6.0);
            !is_tagged(foe.id)
                && (at.clamp(body.min, body.max) - at).abs().cmplt(NAME_REACH).all()
                && in_sight(foe)
        };
        let crowded =
            || named.iter().any(|(_, other)| (at - other).abs().cmplt(2.0 * NAME_REACH).all());
        let aside = at.length() > FADE_END || !frame.state.alive;
        let shows = in_sight(figure);
        if shows && aside && !crowded() && !living().any(hides) {
            named.push((id, at));
        } else if shows || !is_foe(frame, id) {
            let opacity = f32::inverse_lerp(FADE_START, FADE_END, at.length()).clamp(0.1, 0.9);
            let mark = chip(5.0, 5.0, of_player(frame, id)).edged(1.0).turned(FRAC_PI_4);
            marks.push(mark.faded(opacity * opacity).at(at));
        }
    }
    named.sort_by_key(|&(id, _)| id);
    (named.into_iter().map(|(id, at)| tag(title(frame, id, SMALL)).at(at)).collect(), marks)
}

fn title(frame: &CurrentFrame, id: PlayerId, size: f32) -> Block {
    let bot = frame.standings.get(&id).filter(|own| own.role == Role::Bot);
    row(0.75, [name(frame, id, size)].into_iter().chain(bot.map(|_| text("BOT", SMALL, faint()))))
}

fn tag(words: Block) -> Block {
    card(0.0, [words]).with(|node| node.padding = UiRect::axes(px(0.75 * GAP), px(GAP / 8.0)))
}
