//! The card in the middle of the screen: the controls, a countdown or a death; and notices.

use bevy::prelude::*;
use holdover_shared::protocol::{Kill, Phase};
use holdover_shared::replica::Death;
use holdover_shared::sim::Zone;

use super::block::{Block, block, card, row, text};
use super::{BODY, GAP, HEADING, LARGE, SMALL, faint, seconds_left};
use crate::frame::{Connection, CurrentFrame, Focus, Notice, ScoresWanted};
use crate::input::Prompts;
use crate::palette::{BRASS, FOE, ORANGE, PAPER, TEAL, of_player};
use crate::settings::Action;

#[rustfmt::skip]
const TAUGHT: [Action; 14] = [
    Action::Fire, Action::Jump, Action::Sights, Action::Crouch, Action::Reload, Action::Walk,
    Action::NextWeapon, Action::FireMode, Action::Use, Action::Scores, Action::Chat,
    Action::TeamChat, Action::Pause, Action::Screenshot,
];

pub(super) fn view(
    (frame, focus, scores): (Res<CurrentFrame>, Res<Focus>, Res<ScoresWanted>),
    prompts: Prompts,
) -> Option<Block> {
    let lines = match &*focus {
        Focus::Away => vec![text("Click to play", LARGE, PAPER), controls(&prompts)],
        _ if scores.0 || frame.status.phase == Phase::Results || frame.is_spectating() => {
            return None;
        }
        _ if frame.is_kill_cam() => {
            let title = text("KILL-CAM", SMALL, ORANGE);
            let skip =
                row(1.0, [text(prompts.of(Action::Jump), BODY, TEAL), text("Skip", BODY, PAPER)]);
            let lines = [title].into_iter().chain(obituary(&frame)).chain([skip]);
            return Some(card(0.25, lines).centring().across(76.0));
        }
        _ if frame.state.waiting > 0 => {
            let seconds = u32::from(frame.state.waiting).div_ceil(frame.rules.rate.hz());
            let title = frame.run().map_or(&frame.status.title, |(drill, ..)| &drill.name);
            vec![text(title, HEADING, PAPER), text(seconds, 2.0 * LARGE, BRASS)]
        }
        _ if frame.state.alive => return None,
        // The camera has the killer in the middle.
        _ => return Some(card(0.5, obituary(&frame)).centring().across(64.0)),
    };
    Some(card(1.0, lines).centring().across(18.0))
}

fn obituary(frame: &CurrentFrame) -> Vec<Block> {
    let words = |words: &str| text(words, HEADING, PAPER);
    let mut lines = match frame.death {
        Some(death @ Death { kill: Kill { killer: Some((killer, zone)), weapon, .. }, .. }) => {
            let facts = [
                Some(text(&frame.rules.weapon(weapon).name, BODY, BRASS)),
                (zone == Zone::Head).then(|| text("Head shot", BODY, ORANGE)),
                death.distance.map(|metres| text(format!("{metres:.0} m"), BODY, PAPER)),
                frame
                    .sidelines
                    .health(killer)
                    .map(|left| text(format!("{left} health left"), BODY, PAPER)),
            ];
            // A kill-cam has the killer's colours, and the card is the victim's.
            let color = if frame.is_kill_cam() { FOE } else { of_player(frame, killer) };
            vec![
                row(1.0, [words("Killed by"), text(frame.name(killer), HEADING, color)]),
                row(2.5, facts.into_iter().flatten()),
            ]
        }
        Some(_) if frame.state.body.feet.y < frame.rules.map.collision.bottom() => {
            vec![words("You fell")]
        }
        _ => vec![words("You are down")],
    };
    let wait =
        frame.sidelines.respawn_at.map(|at| format!("Back in {}", seconds_left(frame, at).max(1)));
    // A kill-cam's clock is in the past.
    let wait = wait.filter(|_| !frame.is_kill_cam());
    lines.push(text(wait.unwrap_or("Back in a moment".into()), BODY, faint()));
    lines
}

/// A warning of a silent link, and whatever was last posted.
pub(super) fn notices(
    (connection, frame): (Res<Connection>, Res<CurrentFrame>),
    time: Res<Time<Real>>,
    mut notice: ResMut<Notice>,
) -> Vec<Block> {
    notice.1 -= time.delta_secs().min(0.25);
    let line = |line: &str, color| {
        card(0.0, [text(line, BODY, color).with(|node| node.max_width = px(72.0 * GAP))])
    };
    // The results take the middle of the screen, and leave the clock's place free.
    let top = if frame.status.phase == Phase::Results { 3.3 } else { 33.0 };
    let silence = connection.silent.then(|| line("The server has gone silent", ORANGE).across(top));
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
