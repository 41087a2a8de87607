//! What E would do, under the crosshair, while the player aims at a radio.

use bevy::prelude::*;

use super::{BODY, GAP, Hud, centred, label, panel, write};
use crate::palette::{PAPER, TEAL};
use crate::render::shown;
use crate::state::{Frame, Seen};

#[derive(Component)]
struct Prompt;

#[derive(Component)]
struct Action;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    let line = children![label("E", BODY, TEAL), (Action, label("", BODY, PAPER))];
    let line = (Node { column_gap: px(1.5 * GAP), ..default() }, line);
    let card = children![(panel(Node::default()), children![line])];
    commands.spawn((Prompt, centred(percent(62)), Visibility::Hidden, ChildOf(*hud), card));
}

fn draw(
    seen: Res<Seen>,
    mut prompt: Single<&mut Visibility, With<Prompt>>,
    mut action: Single<&mut Text, With<Action>>,
) {
    let radio = seen.radio_in_reach();
    prompt.set_if_neq(shown(radio.is_some()));
    if let Some(radio) = radio {
        let verb = if seen.tune_played(radio).is_some() { "Pause" } else { "Play" };
        write(&mut action, format!("{verb} the radio"));
    }
}
