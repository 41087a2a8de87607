//! From keys, mouse and gamepad to named actions, and from those to what the player does.

mod actions;

mod prompts;

mod steering;

use bevy::input::{InputSystems, mouse::AccumulatedMouseMotion};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, RawHandleWrapper, WindowFocused};
use holdover_shared::protocol::Said;
use holdover_shared::text::MAX_LINE_CHARS;
use wgpu::rwh::RawWindowHandle;

pub(crate) use self::actions::Actions;
pub(crate) use self::prompts::{Layout, Prompts};
use crate::frame::{Focus, FrameStep, ScoresWanted};
use crate::session::Outgoing;
use crate::settings::{Action, Settings};

pub(crate) fn plugin(app: &mut App) {
    let systems = (prompts::learn, actions::read, steering::steer, follow, hold_pointer);
    app.init_resource::<Actions>()
        .init_resource::<Layout>()
        .add_systems(PreUpdate, count_motion_once.after(InputSystems))
        .add_systems(Update, systems.chain().in_set(FrameStep::Input));
}

/// The actions that act on the game rather than in it. The menu follows its own.
fn follow(
    actions: Res<Actions>,
    mut windows: MessageReader<WindowFocused>,
    (mut focus, mut settings): (ResMut<Focus>, ResMut<Settings>),
    (mut outgoing, mut scores): (ResMut<Outgoing>, ResMut<ScoresWanted>),
) {
    let lost = windows.read().last().is_some_and(|window| !window.focused);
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

/// X11 reports each movement twice while winit holds the pointer.
fn count_motion_once(
    window: Single<&RawHandleWrapper>,
    mut motion: ResMut<AccumulatedMouseMotion>,
) {
    if matches!(window.get_window_handle(), RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)) {
        motion.delta /= 2.0;
    }
}

fn hold_pointer(focus: Res<Focus>, mut cursor: Single<&mut CursorOptions>) {
    let held = matches!(*focus, Focus::Playing | Focus::Typing(_));
    if cursor.visible == held {
        cursor.visible = !held;
        cursor.grab_mode = if held { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}

#[cfg(test)]
mod tests;
