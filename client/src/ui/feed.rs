//! Chat, kills and notices, which stay for a few seconds; and the line being typed.

use std::collections::VecDeque;

use bevy::prelude::*;
use holdover_shared::protocol::Kill;
use holdover_shared::replica::Event;
use holdover_shared::sim::Zone;

use super::{BODY, GAP, Hud, MARGIN, faint, floating, label, panel};
use crate::palette::{BRASS, PAPER, TEAL};
use crate::state::{Focus, Frame, Seen};

const MAX_LINES: usize = 6;
const SHOWN_S: f64 = 8.0;

#[derive(Component)]
struct Feed;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    let place =
        Node { left: MARGIN, bottom: px(16.0 * GAP), max_width: px(60.0 * GAP), ..floating() };
    commands.spawn((Feed, panel(place), Visibility::Hidden, ChildOf(*hud)));
}

fn describe(seen: &Seen, event: &Event) -> Option<(String, Color)> {
    Some(match *event {
        Event::Chat { from: Some(from), ref text } => {
            (format!("{}: {text}", seen.name(from)), PAPER)
        }
        Event::Chat { from: None, ref text } => (text.clone(), faint()),
        Event::Kill(Kill { killer: None, victim }) => {
            (format!("{} fell", seen.name(victim)), BRASS)
        }
        Event::Kill(Kill { killer: Some((killer, zone)), victim }) => {
            let how = if zone == Zone::Head { " in the head" } else { "" };
            (format!("{} shot {}{how}", seen.name(killer), seen.name(victim)), BRASS)
        }
        _ => return None,
    })
}

fn draw(
    mut commands: Commands,
    (seen, time, focus): (Res<Seen>, Res<Time>, Res<Focus>),
    feed: Single<Entity, With<Feed>>,
    mut lines: Local<VecDeque<(f64, (String, Color))>>,
    mut drawn: Local<Vec<(String, Color)>>,
) {
    let now = time.elapsed_secs_f64();
    lines.extend(seen.events.iter().filter_map(|event| Some((now, describe(&seen, event)?))));
    while lines.len() > MAX_LINES || lines.front().is_some_and(|line| now > line.0 + SHOWN_S) {
        lines.pop_front();
    }
    let draft = if let Focus::Typing(line) = &*focus {
        Some((format!("Say: {line}_"), TEAL))
    } else {
        None
    };
    if drawn.iter().eq(lines.iter().map(|(_, line)| line).chain(&draft)) {
        return;
    }
    *drawn = lines.iter().map(|(_, line)| line.clone()).chain(draft).collect();
    let mut feed = commands.entity(*feed);
    feed.despawn_children().insert(crate::render::shown(!drawn.is_empty()));
    for (line, color) in &*drawn {
        feed.with_child((
            label(line, BODY, *color),
            TextLayout { linebreak: LineBreak::WordOrCharacter, ..default() },
        ));
    }
}
