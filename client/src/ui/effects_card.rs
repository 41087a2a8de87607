//! The card that F2 opens: each effect, the key that switches it, and whether it is on.

use bevy::prelude::*;

use super::block::{Block, card, row, text};
use super::{BODY, MARGIN, SMALL, faint};
use crate::palette::{PAPER, TEAL};
use crate::settings::{Effect, Settings};
use crate::state::Tuning;

pub(super) fn view(settings: Res<Settings>, tuning: Res<Tuning>) -> Option<Block> {
    let graphics = tuning.0.then_some(settings.graphics)?;
    let line = |key: usize, title: &str, state: &str, color| {
        let cells = [
            (text(key, BODY, TEAL), 3.0),
            (text(title, BODY, PAPER), 22.0),
            (text(state, BODY, color), 8.0),
        ];
        row(0.0, cells.map(|(text, gaps)| text.cell(gaps, JustifyContent::Start)))
    };
    let mut lines = vec![text("GRAPHICS", SMALL, faint())];
    lines.extend((1..).zip(Effect::ALL).map(
        |(key, (effect, title, _))| match graphics.has(effect) {
            true => line(key, title, "On", PAPER),
            false => line(key, title, "Off", faint()),
        },
    ));
    lines.push(line(0, "Preset", &format!("{:?}", graphics.preset()), PAPER));
    Some(card(0.5, lines).with(|node| {
        (node.position_type, node.right, node.top) = (PositionType::Absolute, MARGIN, percent(28))
    }))
}
