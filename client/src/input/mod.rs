//! From keys, mouse and gamepad to named actions, and from those to what the player does.

mod actions;

mod pointer;

mod prompts;

mod steering;

use bevy::prelude::*;
use bevy::window::WindowFocused;
use holdover_shared::protocol::Said;
use holdover_shared::text::MAX_LINE_CHARS;

pub(crate) use self::actions::Actions;
pub(crate) use self::prompts::{Layout, Prompts};
use crate::frame::{CurrentFrame, Focus, FrameStep, ScoresWanted};
use crate::session::{Outgoing, Watching};
use crate::settings::{Action, Settings};

pub(crate) fn plugin(app: &mut App) {
    let systems = (prompts::learn, actions::read, steering::steer, follow, choose);
    app.init_resource::<Actions>()
        .init_resource::<Layout>()
        .add_plugins(pointer::plugin)
        .add_systems(Update, systems.chain().in_set(FrameStep::Input));
}

/// The actions that act on the game rather than in it. The menu follows its own.
fn follow(
    actions: Res<Actions>,
    mut windows: MessageReader<WindowFocused>,
    (mut focus, mut settings): (ResMut<Focus>, ResMut<Settings>),
    (mut outgoing, mut scores): (ResMut<Outgoing>, ResMut<ScoresWanted>),
    mut watching: ResMut<Watching>,
) {
    let lost = windows.read().last().is_some_and(|window| !window.focused) && watching.is_none();
    if let Some(deck) = &mut watching.0 {
        actions.all_pressed().for_each(|action| deck.obey(action));
    }
    scores.0 = actions.held(Action::Scores);
    match &mut *focus {
        Focus::Playing | Focus::Typing(_) if lost => *focus = Focus::Away,
        Focus::Typing(line) => {
            actions.edit(&mut line.text, MAX_LINE_CHARS);
            if actions.pressed(Action::Send) && !line.text.is_empty() {
                outgoing.chat = Some(line.clone());
            }
            if actions.pressed(Action::Send) || actions.pressed(Action::Discard) {
                *focus = Focus::Playing;
            }
        }
        Focus::Playing if actions.pressed(Action::Pause) => *focus = Focus::Menu,
        Focus::Playing if actions.pressed(Action::Chat) || actions.pressed(Action::TeamChat) => {
            *focus =
                Focus::Typing(Said { to_team: actions.pressed(Action::TeamChat), ..default() });
        }
        Focus::Away if actions.pressed(Action::Back) => *focus = Focus::Menu,
        Focus::Away if actions.clicked || actions.pressed(Action::Accept) => {
            *focus = Focus::Playing
        }
        _ => {}
    }
    if actions.pressed(Action::NetGraph) {
        settings.hud.net_graph ^= true;
    }
    if actions.pressed(Action::Hitboxes) {
        settings.debug.hitboxes ^= true;
    }
}

/// A prompt is answered through chat, as a game without these keys would.
fn choose(actions: Res<Actions>, frame: Res<CurrentFrame>, mut outgoing: ResMut<Outgoing>) {
    let offered = frame.prompt.as_ref().map_or(0, |prompt| prompt.choices.len());
    for (number, _) in (1..=offered).zip(Action::CHOICES).filter(|&(_, own)| actions.pressed(own)) {
        outgoing.chat = Some(Said { text: format!("!{number}"), to_team: false });
    }
}

#[cfg(test)]
mod tests;
