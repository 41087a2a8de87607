//! The numbers in the corners: health, weapons, ammunition and fire mode, score and ping.

use bevy::prelude::*;
use holdover_shared::sim::{FULL_HEALTH, FireMode};

use super::block::{Block, block, card, row, slim, text};
use super::{GAP, HEADING, LARGE, MARGIN, SMALL, faint, floating};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, ORANGE, PAPER, TEAL};

/// At or below this share, health and ammunition turn orange.
const LOW: f32 = 0.3;

pub(super) fn view(frame: Res<CurrentFrame>) -> Vec<Block> {
    let corner = |gauge, place: fn(&mut Node)| block(floating(), [gauge]).with(place);
    let left = |gauge| corner(gauge, |node| (node.left, node.bottom) = (MARGIN, MARGIN));
    let right = |gauge| corner(gauge, |node| (node.right, node.bottom) = (MARGIN, MARGIN));
    let health = |health: u8| {
        let share = f32::from(health) / f32::from(FULL_HEALTH);
        left(gauge("Health", "", [text(health, LARGE, PAPER), bar(share, or_low(share, TEAL))]))
    };
    if frame.is_spectating() {
        let Some(watched) = frame.vantage.watched().and_then(|id| frame.scene.figure(id)) else {
            return Vec::new();
        };
        let weapon = text(&frame.rules.weapon(watched.weapon).name, HEADING, PAPER);
        let health = frame.sidelines.health(watched.id).map(health);
        return [right(gauge("Weapon", "", [weapon]))].into_iter().chain(health).collect();
    }
    let score = frame.standing().map_or(0, |own| own.score);
    let score = gauge(
        "Score",
        &format!("{:.0} ms", frame.stats.round_trip_ms),
        [text(score, LARGE, PAPER)],
    );
    let mut gauges = vec![
        health(frame.health),
        right(ammunition(&frame)),
        corner(score, |node| (node.right, node.top) = (MARGIN, MARGIN)),
    ];
    if frame.rules.weapons.len() > 1 {
        gauges.push(corner(weapons(&frame), |node| {
            (node.right, node.bottom) = (MARGIN, px(15.0 * GAP))
        }));
    }
    gauges
}

fn ammunition(frame: &CurrentFrame) -> Block {
    let (weapon, spec) = (&frame.state.weapon, frame.weapon());
    let share = f32::from(weapon.rounds) / f32::from(spec.magazine);
    let (mode, bar) = match (weapon.reloading(spec), weapon.mode) {
        (Some(progress), _) => ("RELOAD", bar(progress, PAPER)),
        (None, mode) => {
            let mode = match mode {
                FireMode::Semi => "SEMI",
                FireMode::Burst => "BURST",
                FireMode::Auto => "AUTO",
            };
            (mode, bar(share, or_low(share, BRASS)))
        }
    };
    let spare = weapon.spare().map(|spare| {
        text(format!("/ {spare}"), HEADING, if spare == 0 { ORANGE } else { faint() })
    });
    let rounds = row(1.0, [text(weapon.rounds, LARGE, PAPER)].into_iter().chain(spare));
    gauge(&spec.name, mode, [rounds, bar])
}

/// Each with its number.
fn weapons(frame: &CurrentFrame) -> Block {
    let slots =
        (0..).zip(&frame.rules.weapons).filter(|&(slot, _)| frame.state.weapon.may_draw(slot));
    let color = |slot| if slot == frame.state.weapon.slot { BRASS } else { faint() };
    slim(row(
        1.5,
        slots.map(|(slot, weapon)| {
            text(format!("{} {}", slot + 1, weapon.name), SMALL, color(slot))
        }),
    ))
}

fn gauge(heading: &str, aside: &str, reading: impl IntoIterator<Item = Block>) -> Block {
    let heading =
        row(2.0, [text(heading.to_uppercase(), SMALL, faint()), text(aside, SMALL, PAPER)]);
    let heading = heading.with(|node| node.justify_content = JustifyContent::SpaceBetween);
    card(0.0, [heading].into_iter().chain(reading)).with(|node| node.min_width = px(22.0 * GAP))
}

fn or_low(share: f32, full: Color) -> Color {
    if share <= LOW { ORANGE } else { full }
}

fn bar(share: f32, color: Color) -> Block {
    let fill =
        block(Node { width: percent(share.min(1.0) * 100.0), ..default() }, []).filled(color);
    let track = Node { height: px(GAP / 2.0), margin: UiRect::bottom(px(GAP / 2.0)), ..default() };
    block(track, [fill]).filled(PAPER.with_alpha(0.1))
}
