//! The card in the middle of the screen: the controls, a countdown or a death; and notices.

use bevy::prelude::*;
use holdover_shared::protocol::{Kill, Phase};
use holdover_shared::replica::Event;

use super::block::{Block, block, card, row, text};
use super::{BODY, GAP, HEADING, LARGE, faint, name};
use crate::frame::{Connection, CurrentFrame, Focus, Notice, ScoresWanted};
use crate::input::Prompts;
use crate::palette::{BRASS, ORANGE, PAPER, TEAL};
use crate::settings::Action;

#[rustfmt::skip]
const TAUGHT: [Action; 13] = [
    Action::Fire, Action::Jump, Action::Sights, Action::Crouch, Action::Reload, Action::NextWeapon,
    Action::FireMode, Action::Use, Action::Scores, Action::Chat, Action::TeamChat, Action::Pause,
    Action::Screenshot,
];

pub(super) fn view(
    (frame, focus, scores): (Res<CurrentFrame>, Res<Focus>, Res<ScoresWanted>),
    prompts: Prompts,
    mut death: Local<Option<(u8, Kill)>>,
) -> Option<Block> {
    for event in &frame.events {
        if let &Event::Kill(kill) = event
            && kill.victim == frame.me
        {
            *death = Some((frame.state.life, kill));
        }
    }
    let death = death.filter(|&(life, _)| life == frame.state.life).map(|(_, kill)| kill);
    let lines = match &*focus {
        Focus::Away => vec![text("Click to play", LARGE, PAPER), controls(&prompts)],
        _ if scores.0 || frame.status.phase == Phase::Results || frame.is_spectating() => {
            return None;
        }
        _ if frame.state.waiting > 0 => {
            let seconds = u32::from(frame.state.waiting).div_ceil(frame.rules.rate.hz());
            let title = frame.run().map_or(&frame.status.title, |(drill, ..)| &drill.name);
            vec![text(title, HEADING, PAPER), text(seconds, 2.0 * LARGE, BRASS)]
        }
        _ if frame.state.alive => return None,
        _ => vec![cause_of_death(&frame, death), text("Back in a moment", BODY, faint())],
    };
    Some(card(1.0, lines).centring().across(18.0))
}

fn cause_of_death(frame: &CurrentFrame, death: Option<Kill>) -> Block {
    let words = |words: &str| text(words, HEADING, PAPER);
    match death {
        Some(Kill { killer: Some((killer, _)), weapon, .. }) => {
            let weapon = text(&frame.rules.weapon(weapon).name, HEADING, BRASS);
            row(1.0, [words("Killed by"), name(frame, killer, HEADING), words("with the"), weapon])
        }
        Some(_) => words("You fell"),
        None => words("You are down"),
    }
}

/// A warning of a silent link, and whatever was last posted.
pub(super) fn notices(
    connection: Res<Connection>,
    time: Res<Time<Real>>,
    mut notice: ResMut<Notice>,
) -> Vec<Block> {
    notice.1 -= time.delta_secs().min(0.25);
    let line = |line: &str, color| {
        card(0.0, [text(line, BODY, color).with(|node| node.max_width = px(72.0 * GAP))])
    };
    let silence =
        connection.silent.then(|| line("The server has gone silent", ORANGE).across(33.0));
    silence
        .into_iter()
        .chain((notice.1 > 0.0).then(|| line(&notice.0, BRASS).across(78.0)))
        .collect()
}

fn controls(prompts: &Prompts) -> Block {
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(4),
        column_gap: px(3.0 * GAP),
        row_gap: px(GAP / 2.0),
        margin: UiRect::all(px(GAP)),
        ..default()
    };
    let taught = TAUGHT.map(|action| (prompts.of(action), action.title()));
    let pairs = [(prompts.walk(), "Move")].into_iter().chain(taught);
    block(grid, pairs.flat_map(|(key, does)| [text(key, BODY, TEAL), text(does, BODY, PAPER)]))
}
