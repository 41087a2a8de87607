//! Everyone's scores, for as long as Tab is held.

use std::cmp::Reverse;

use bevy::prelude::*;
use holdover_shared::protocol::Standing;

use super::{BODY, GAP, Hud, SMALL, centred, faint, label, panel};
use crate::palette::{BRASS, PAPER, TEAL};
use crate::state::{Focus, Frame, Seen};

/// The leaders that fit on the screen. The player's own row is always added.
const MAX_ROWS: usize = 16;

#[derive(Component)]
struct Scoreboard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    commands.spawn((Scoreboard, centred(percent(16)), ZIndex(1), ChildOf(*hud)));
}

fn row(cells: [String; 4], size: f32, color: Color) -> impl Bundle {
    let [name, score, kills, deaths] = cells;
    let number = |text| {
        let right = TextLayout { justify: Justify::Right, ..default() };
        (label(text, size, color), right, Node { width: px(9.0 * GAP), ..default() })
    };
    let name =
        (label(name, size, color), Node { min_width: px(30.0 * GAP), flex_grow: 1.0, ..default() });
    (Node::default(), children![name, number(score), number(kills), number(deaths)])
}

fn draw(
    mut commands: Commands,
    (seen, focus, keys): (Res<Seen>, Res<Focus>, Res<ButtonInput<KeyCode>>),
    board: Single<Entity, With<Scoreboard>>,
    mut drawn: Local<Vec<Standing>>,
) {
    let open = keys.pressed(KeyCode::Tab) && *focus == Focus::Playing;
    let mut ranked: Vec<_> = seen.standings.values().filter(|_| open).collect();
    ranked.sort_by_key(|standing| Reverse(standing.score));
    let listed = ranked
        .into_iter()
        .enumerate()
        .filter(|(rank, standing)| *rank < MAX_ROWS || standing.id == seen.me);
    let listed: Vec<_> = listed.map(|(_, standing)| standing.clone()).collect();
    if *drawn == listed {
        return;
    }
    commands.entity(*board).despawn_children();
    if open {
        let mut card =
            commands.spawn((panel(Node { row_gap: px(GAP / 2.0), ..default() }), ChildOf(*board)));
        let title = label(format!("{} · {}", seen.server_name, seen.rules.map.name), BODY, BRASS);
        card.with_child((title, Node { max_width: px(57.0 * GAP), ..default() }));
        card.with_child(row(
            ["PLAYER", "SCORE", "KILLS", "DEATHS"].map(str::to_owned),
            SMALL,
            faint(),
        ));
        for Standing { id, name, score, kills, deaths } in &listed {
            let cells = [name.clone(), score.to_string(), kills.to_string(), deaths.to_string()];
            card.with_child(row(cells, BODY, if *id == seen.me { TEAL } else { PAPER }));
        }
    }
    *drawn = listed;
}
