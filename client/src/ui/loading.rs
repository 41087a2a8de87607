//! Covers the screen while a map is downloaded, or until the first frame has come.

use bevy::prelude::*;

use super::{BODY, GAP, LARGE, faint, floating, label, write};
use crate::palette::{INK, PAPER, TEAL};
use crate::render::shown;
use crate::state::{Download, Focus, Frame, Seen};

/// In the middle of a game, a smaller download would only make the screen flash.
const BRIEF_BYTES: usize = 500_000;

#[derive(Component)]
struct Cover;

#[derive(Component)]
struct Bar;

#[derive(Component)]
struct Amount;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.after(Frame::Net));
}

fn spawn(mut commands: Commands) {
    let screen = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        row_gap: px(2.0 * GAP),
        ..floating()
    };
    let track = Node { width: px(50.0 * GAP), height: px(GAP), ..default() };
    commands.spawn((
        (Cover, screen, BackgroundColor(INK), GlobalZIndex(1)),
        children![
            label("Loading the map", LARGE, PAPER),
            (
                track,
                BackgroundColor(PAPER.with_alpha(0.05)),
                children![(Bar, Node::default(), BackgroundColor(TEAL))]
            ),
            (Amount, label("", BODY, faint())),
        ],
    ));
}

fn draw(
    (seen, download, focus): (Option<Res<Seen>>, Res<Download>, Res<Focus>),
    mut cover: Single<&mut Visibility, With<Cover>>,
    mut bar: Single<&mut Node, With<Bar>>,
    amount: Single<&mut Text, With<Amount>>,
) {
    let waiting = seen.is_none() || download.0.is_some_and(|(_, total)| total > BRIEF_BYTES);
    cover.set_if_neq(shown(waiting && !matches!(*focus, Focus::Disconnected(_))));
    if let Some((done, total)) = download.0 {
        bar.width = percent(100.0 * done as f32 / total.max(1) as f32);
        write(
            &mut amount.into_inner(),
            format!("{:.1} of {:.1} MB", done as f32 / 1e6, total as f32 / 1e6),
        );
    }
}
