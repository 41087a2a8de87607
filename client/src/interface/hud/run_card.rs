//! The results of a drill: the run's figures, the personal best, a chart of the last runs, and rivals.

use bevy::prelude::*;

use super::block::{Block, block, card, chip, column, row, text};
use super::{BODY, GAP, HEADING, LARGE, MARGIN, SMALL, faint, floating, name};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, ORANGE, PAPER, TEAL};
use crate::session::records::{LastRun, Record};

/// The runs in the chart, with this one.
const BARS: usize = 20;
/// The rivals that are listed. The player's own place is always added.
const PODIUM: usize = 3;
const WIDTH: f32 = 35.0 * GAP;

pub(super) fn view(frame: Res<CurrentFrame>, last: Res<LastRun>) -> Option<Block> {
    let Record { drill, own, finish, earlier } =
        last.0.as_ref().filter(|_| frame.state.waiting == 0)?;
    let pair = |title: Block, value: String| {
        row(1.0, [title, text(value, BODY, PAPER)])
            .with(|node| node.justify_content = JustifyContent::SpaceBetween)
    };
    let figures = [
        ("Targets", format!("{} of {}", own.targets_hit, own.targets)),
        ("No-shoots hit", own.no_shoots_hit.to_string()),
        ("Accuracy", format!("{:.0}%", own.accuracy() * 100.0)),
        ("Head shots", own.head_shots.to_string()),
        ("Reaction", own.reaction_ms.map_or("–".into(), |ms| format!("{ms:.0} ms"))),
    ];
    let mut parts = vec![
        column(
            0.0,
            [text(drill, HEADING, PAPER), text(format!("{:.2} s", own.seconds), LARGE, BRASS)],
        ),
        column(0.25, figures.map(|(title, value)| pair(text(title, BODY, faint()), value))),
        match earlier {
            Ok(earlier) => progress(earlier, own.seconds),
            Err(fault) => text(fault, SMALL, ORANGE).with(|node| node.max_width = px(WIDTH)),
        },
    ];
    if finish.outcomes.len() > 1 {
        let placed = (1..)
            .zip(&finish.outcomes)
            .filter(|(place, (id, _))| *place <= PODIUM || *id == frame.me);
        parts.push(column(
            0.25,
            placed.map(|(place, &(id, run))| {
                pair(
                    row(1.0, [text(place, BODY, faint()), name(&frame, id, BODY)]),
                    format!("{:.2} s", run.seconds),
                )
            }),
        ));
    }
    let card = card(1.5, parts).with(|node| node.min_width = px(WIDTH + 4.0 * GAP));
    Some(block(Node { right: MARGIN, top: px(15.0 * GAP), ..floating() }, [card]))
}

/// Shorter is better. The best run is teal, and this one brass.
fn progress(earlier: &[f32], seconds: f32) -> Block {
    let Some(best) = earlier.iter().copied().reduce(f32::min) else {
        return text("Your first run of this drill", BODY, TEAL);
    };
    let heading = match seconds < best {
        true => text(format!("A personal best, by {:.2} s", best - seconds), BODY, TEAL),
        false => text(format!("Personal best {best:.2} s"), BODY, TEAL),
    };
    let shown = &earlier[earlier.len().saturating_sub(BARS - 1)..];
    let slowest = shown.iter().copied().fold(seconds, f32::max).max(0.01);
    let bar = |time: f32, color| {
        chip(WIDTH / BARS as f32 - GAP / 4.0, 2.0 + 6.0 * GAP * time.max(0.0) / slowest, color)
    };
    let bars = shown
        .iter()
        .map(|&time| bar(time, if time == best { TEAL } else { PAPER.with_alpha(0.15) }));
    let chart = row(0.25, bars.chain([bar(seconds, BRASS)]))
        .with(|node| node.align_items = AlignItems::End);
    column(1.0, [heading, chart])
}
