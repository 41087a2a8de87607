//! Chat and notices on the left, with the line being typed, and kills on the right. Each line stays
//! for a few seconds.

use std::collections::VecDeque;

use bevy::prelude::*;
use holdover_shared::protocol::{Kill, Phase, Said};
use holdover_shared::replica::Event;
use holdover_shared::sim::Zone;

use super::block::{Block, block, card, row, slim, text};
use super::{BODY, GAP, MARGIN, SMALL, faint, floating, name};
use crate::frame::{CurrentFrame, Focus};
use crate::palette::{BRASS, ORANGE, PAPER, TEAL};

/// A page of an answer to an admin fits in the first.
const MAX_CHAT_LINES: usize = 10;
const MAX_KILLS: usize = 6;

/// Each with when it came.
#[derive(Default)]
pub(super) struct Lines<const MOST: usize>(VecDeque<(f64, Block)>);

impl<const MOST: usize> Lines<MOST> {
    /// Adds the new ones, and returns those of the last `seconds`.
    fn recent(
        &mut self,
        (frame, time): (&CurrentFrame, &Time),
        seconds: f64,
        new: impl Iterator<Item = Block>,
    ) -> Vec<Block> {
        let (now, is_replay) =
            (time.elapsed_secs_f64(), frame.hindsight.is_some() && !frame.is_kill_cam());
        self.0.retain(|_| !(frame.cut && is_replay));
        self.0.extend(new.map(|line| (now, line)));
        self.0.drain(..self.0.len().saturating_sub(MOST));
        self.0
            .iter()
            .filter(|(then, _)| now < then + seconds)
            .map(|(_, line)| line.clone())
            .collect()
    }
}

pub(super) fn chat(
    (frame, time, focus): (Res<CurrentFrame>, Res<Time>, Res<Focus>),
    mut lines: Local<Lines<MAX_CHAT_LINES>>,
) -> Option<Block> {
    let wrapped =
        |line: &str, color| text(line, BODY, color).with(|node| node.max_width = px(46.0 * GAP));
    let new = frame.events.iter().filter_map(|event| match event {
        Event::Chat { from: None, said } => Some(wrapped(&said.text, faint())),
        &Event::Chat { from: Some(from), said: Said { text: ref line, to_team } } => {
            let mark = to_team.then(|| text("TEAM", SMALL, TEAL));
            let parts = mark.into_iter().chain([
                name(&frame, from, BODY),
                wrapped(line, if to_team { TEAL } else { PAPER }),
            ]);
            Some(row(1.0, parts).with(|node| node.align_items = AlignItems::Baseline))
        }
        _ => None,
    });
    let draft = if let Focus::Typing(draft) = &*focus { Some(draft) } else { None };
    let mut shown =
        lines.recent((&frame, &time), if draft.is_some() { f64::MAX } else { 8.0 }, new);
    shown.extend(draft.map(|draft| {
        wrapped(
            &format!("{}: {}_", if draft.to_team { "To the team" } else { "To all" }, draft.text),
            BRASS,
        )
    }));
    let place = Node { left: MARGIN, bottom: px(16.0 * GAP), ..floating() };
    (!shown.is_empty()).then(|| block(place, [card(0.25, shown)]))
}

pub(super) fn kills(
    frame: Res<CurrentFrame>,
    time: Res<Time>,
    (mut lines, mut last_phase): (Local<Lines<MAX_KILLS>>, Local<Phase>),
) -> Option<Block> {
    // The kills of a warm-up, or of the last match, are none of this one's.
    let phase = frame.status.phase;
    if std::mem::replace(&mut *last_phase, phase) != phase && phase != Phase::Results {
        lines.0.clear();
    }
    let describe = |Kill { killer, weapon, victim }: Kill| {
        let victim = name(&frame, victim, BODY);
        let Some((killer, zone)) = killer else {
            return vec![victim, text("DIED", SMALL, faint())];
        };
        let weapon = text(frame.rules.weapon(weapon).name.to_uppercase(), SMALL, BRASS);
        let head = (zone == Zone::Head).then(|| text("HEAD", SMALL, ORANGE));
        [name(&frame, killer, BODY), weapon].into_iter().chain(head).chain([victim]).collect()
    };
    let new = frame.events.iter().filter_map(|event| {
        let &Event::Kill(kill) = event else { return None };
        (phase != Phase::Countdown).then(|| slim(row(1.0, describe(kill))))
    });
    let (flex_direction, align_items) = (FlexDirection::Column, AlignItems::End);
    let place = Node {
        right: MARGIN,
        top: px(15.0 * GAP),
        flex_direction,
        align_items,
        row_gap: px(GAP / 2.0),
        ..floating()
    };
    Some(block(place, lines.recent((&frame, &time), 6.0, new)))
}
