//! The card in the middle of the screen: the controls, a countdown, a death, or why the connection ended.

use bevy::prelude::*;
use holdover_shared::protocol::{Kill, Phase};
use holdover_shared::replica::Event;

use super::block::{Block, block, card, row, text};
use super::{BODY, GAP, HEADING, LARGE, faint, name};
use crate::palette::{BRASS, PAPER, TEAL};
use crate::state::{Focus, ScoresWanted, Seen};

#[rustfmt::skip]
const CONTROLS: [(&str, &str); 16] = [
    ("W A S D", "Move"), ("Left button", "Fire"),
    ("Space", "Jump"), ("Right button", "Sights"),
    ("Ctrl or C", "Crouch"), ("R", "Reload"),
    ("1 2 3, wheel", "Weapons"), ("B", "Fire mode"),
    ("E", "Use"), ("Tab", "Scores"),
    ("Enter, T", "Chat, team chat"), ("M", "Change sides"),
    ("Esc", "Free the pointer"), ("F2", "Graphics"),
    ("F3", "Net graph"), ("F4", "Hitboxes"),
];

pub(super) fn view(
    (seen, focus, scores): (Res<Seen>, Res<Focus>, Res<ScoresWanted>),
    mut death: Local<Option<(u8, Kill)>>,
) -> Option<Block> {
    for event in &seen.events {
        if let &Event::Kill(kill) = event
            && kill.victim == seen.me
        {
            *death = Some((seen.state.life, kill));
        }
    }
    let death = death.filter(|&(life, _)| life == seen.state.life).map(|(_, kill)| kill);
    let lines = match &*focus {
        Focus::Disconnected(goodbye) => {
            let reason = text(format!("Reason: {goodbye}."), BODY, faint());
            let reason = reason.with(|node| node.max_width = px(70.0 * GAP));
            vec![
                text("Disconnected", LARGE, PAPER),
                reason,
                text("Press Esc to quit.", BODY, faint()),
            ]
        }
        Focus::Away => vec![text("Click to play", LARGE, PAPER), controls()],
        _ if scores.0 || seen.status.phase == Phase::Results || seen.is_spectating() => {
            return None;
        }
        _ if seen.state.waiting > 0 => {
            let seconds = u32::from(seen.state.waiting).div_ceil(seen.rules.rate.hz());
            let title = seen.run().map_or(&seen.status.title, |(drill, ..)| &drill.name);
            vec![text(title, HEADING, PAPER), text(seconds, 2.0 * LARGE, BRASS)]
        }
        _ if seen.state.alive => return None,
        _ => vec![cause_of_death(&seen, death), text("Back in a moment", BODY, faint())],
    };
    Some(card(1.0, lines).centring().across(18.0))
}

fn cause_of_death(seen: &Seen, death: Option<Kill>) -> Block {
    let words = |words: &str| text(words, HEADING, PAPER);
    match death {
        Some(Kill { killer: Some((killer, _)), weapon, .. }) => {
            let weapon = text(&seen.rules.weapon(weapon).name, HEADING, BRASS);
            row(1.0, [words("Killed by"), name(seen, killer, HEADING), words("with the"), weapon])
        }
        Some(_) => words("You fell"),
        None => words("You are down"),
    }
}

fn controls() -> Block {
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(4),
        column_gap: px(3.0 * GAP),
        row_gap: px(GAP / 2.0),
        margin: UiRect::all(px(GAP)),
        ..default()
    };
    block(
        grid,
        CONTROLS.iter().flat_map(|(key, does)| [text(key, BODY, TEAL), text(does, BODY, PAPER)]),
    )
}
