//! What the server asks or says apart from the game: a vote, who is ready, or a pause.

use bevy::prelude::*;

use super::block::{Block, block, card, row, text};
use super::{BODY, GAP, LARGE, MARGIN, floating};
use crate::frame::CurrentFrame;
use crate::input::Prompts;
use crate::palette::{BRASS, PAPER, TEAL};
use crate::settings::Action;

pub(super) fn view(frame: Res<CurrentFrame>, prompts: Prompts) -> Option<Block> {
    let prompt = frame.prompt.as_ref()?;
    if frame.is_paused {
        return Some(card(0.0, [text(&prompt.title, LARGE, PAPER)]).across(26.0));
    }
    let choice = |(index, (words, action)): (u8, (&String, Action))| {
        let color = if prompt.chosen == Some(index) { BRASS } else { PAPER };
        row(1.5, [text(prompts.of(action), BODY, TEAL), text(words, BODY, color)])
    };
    let title = text(&prompt.title, BODY, PAPER).with(|node| node.max_width = px(26.0 * GAP));
    let choices = (0..).zip(prompt.choices.iter().zip(Action::CHOICES)).map(choice);
    let place = Node { right: MARGIN, bottom: px(18.0 * GAP), ..floating() };
    Some(block(place, [card(0.5, [title].into_iter().chain(choices))]))
}
