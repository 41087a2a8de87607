//! The card that F2 opens: each effect, the key that switches it, and whether it is on.

use bevy::prelude::*;

use super::{BODY, GAP, Hud, MARGIN, SMALL, faint, floating, label, panel};
use crate::palette::{PAPER, TEAL};
use crate::settings::{Effect, Graphics, Settings};
use crate::state::{Frame, Tuning};

#[derive(Component)]
struct Card;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    commands.spawn((Card, Node { right: MARGIN, top: percent(28), ..floating() }, ChildOf(*hud)));
}

fn row(key: usize, title: &str, state: String, color: Color) -> impl Bundle {
    let cell = |gaps: f32| Node { width: px(gaps * GAP), ..default() };
    let key = (label(key.to_string(), BODY, TEAL), cell(3.0));
    let cells = children![
        key,
        (label(title, BODY, PAPER), cell(22.0)),
        (label(state, BODY, color), cell(8.0))
    ];
    (Node::default(), cells)
}

fn draw(
    mut commands: Commands,
    (settings, tuning): (Res<Settings>, Res<Tuning>),
    card: Single<Entity, With<Card>>,
    mut drawn: Local<Option<Graphics>>,
) {
    let wanted = tuning.0.then_some(settings.graphics);
    if std::mem::replace(&mut *drawn, wanted) == wanted {
        return;
    }
    commands.entity(*card).despawn_children();
    let Some(graphics) = wanted else { return };
    let mut rows =
        commands.spawn((panel(Node { row_gap: px(GAP / 2.0), ..default() }), ChildOf(*card)));
    rows.with_child(label("GRAPHICS", SMALL, faint()));
    for (key, (effect, title, _)) in (1..).zip(Effect::ALL) {
        let (state, color) = if graphics.has(effect) { ("On", PAPER) } else { ("Off", faint()) };
        rows.with_child(row(key, title, state.to_owned(), color));
    }
    rows.with_child(row(0, "Preset", format!("{:?}", graphics.preset()), PAPER));
}
