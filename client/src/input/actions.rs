//! The actions of this frame's context. What was down when the context changed counts for nothing until
//! it is let go, so the click that closes a menu fires no shot.

use std::collections::BTreeSet;

use bevy::clipboard::Clipboard;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;

use crate::frame::{CurrentFrame, Focus};
use crate::session::Watching;
use crate::settings::{Action, Binding, Settings, Situation};

/// A stick counts from this far over.
const DEAD_ZONE: f32 = 0.12;
/// In a menu, a direction that is held repeats after this many seconds.
const REPEAT_DELAY_S: f32 = 0.4;
/// The seconds between repeats.
const REPEAT_PERIOD_S: f32 = 0.06;
const DIRECTIONS: [(Action, Vec2); 4] = [
    (Action::MenuUp, Vec2::Y),
    (Action::MenuDown, Vec2::NEG_Y),
    (Action::MenuLeft, Vec2::NEG_X),
    (Action::MenuRight, Vec2::X),
];

#[derive(Default, Resource)]
pub(crate) struct Actions {
    held: BTreeSet<Action>,
    pressed: BTreeSet<Action>,
    strokes: Vec<Stroke>,
    /// Something that went down, whatever it is bound to.
    pub(crate) raw: Option<Binding>,
    /// The left button went down, and is down.
    pub(crate) clicked: bool,
    pub(crate) dragging: bool,
    /// In counts.
    pub(crate) mouse: Vec2,
    /// The mouse works a replay's timeline, and turns no camera.
    pub(crate) is_pointing: bool,
    /// The left one and the right one.
    pub(crate) sticks: [Vec2; 2],
}

enum Stroke {
    Text(String),
    Backspace,
    Clear,
}

impl Actions {
    pub(crate) fn held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    /// It went down in this frame, even if it is up again.
    pub(crate) fn pressed(&self, action: Action) -> bool {
        self.pressed.contains(&action)
    }

    pub(super) fn all_pressed(&self) -> impl Iterator<Item = Action> {
        self.pressed.iter().copied()
    }

    pub(crate) fn typed(&self) -> bool {
        !self.strokes.is_empty()
    }

    /// Applies this frame's typing to a line of at most `limit` characters.
    pub(crate) fn edit(&self, line: &mut String, limit: usize) {
        for stroke in &self.strokes {
            match stroke {
                Stroke::Text(text) => {
                    line.extend(text.chars().take(limit.saturating_sub(line.chars().count())))
                }
                Stroke::Backspace => drop(line.pop()),
                Stroke::Clear => line.clear(),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Memory {
    focus: Option<std::mem::Discriminant<Focus>>,
    stale: Vec<Binding>,
    /// Ctrl, or the command key, is down.
    command: bool,
    /// Seconds until a held direction repeats.
    repeat: f32,
}

type Keyboard<'w, 's> = (
    Res<'w, ButtonInput<KeyCode>>,
    MessageReader<'w, 's, KeyboardInput>,
    Option<ResMut<'w, Clipboard>>,
);

pub(super) fn read(
    (keys, mut typing, mut clipboard): Keyboard,
    (buttons, motion, wheel): (
        Res<ButtonInput<MouseButton>>,
        Res<AccumulatedMouseMotion>,
        Res<AccumulatedMouseScroll>,
    ),
    (pads, watching): (Query<&Gamepad>, Res<Watching>),
    (settings, focus, frame, time): (Res<Settings>, Res<Focus>, Res<CurrentFrame>, Res<Time<Real>>),
    mut actions: ResMut<Actions>,
    mut memory: Local<Memory>,
) {
    let turned =
        [(wheel.delta.y > 0.0, Binding::WheelUp), (wheel.delta.y < 0.0, Binding::WheelDown)];
    let mut fresh =
        Vec::from_iter(turned.into_iter().filter_map(|(turned, way)| turned.then_some(way)));
    fresh.extend(keys.get_just_pressed().copied().map(Binding::Key));
    fresh.extend(buttons.get_just_pressed().copied().map(Binding::Mouse));
    fresh.extend(pads.iter().flat_map(Gamepad::get_just_pressed).copied().map(Binding::Pad));
    let mut down = Vec::from_iter(keys.get_pressed().copied().map(Binding::Key));
    down.extend(buttons.get_pressed().copied().map(Binding::Mouse));
    down.extend(pads.iter().flat_map(Gamepad::get_pressed).copied().map(Binding::Pad));
    let kind = std::mem::discriminant(&*focus);
    if memory.focus.replace(kind) != Some(kind) {
        memory.stale.clone_from(&down);
    }
    memory.stale.retain(|binding| down.contains(binding) && !fresh.contains(binding));
    down.retain(|binding| !memory.stale.contains(binding));

    let context = match *focus {
        Focus::Playing if watching.is_some() => Situation::Replay,
        Focus::Playing if frame.is_spectating() => Situation::Spectate,
        Focus::Playing => Situation::Play,
        Focus::Typing(_) => Situation::Chat,
        Focus::Away | Focus::Menu => Situation::Menu,
    };
    let among = |bindings: &[Binding]| {
        let is_on = |&action: &Action| {
            settings.controls.of(action).iter().any(|own| bindings.contains(own))
        };
        BTreeSet::from_iter(Action::all().filter(|action| action.counts_in(context)).filter(is_on))
    };
    let (mut held, mut pressed) = (among(&down), among(&fresh));
    let sticks = [Gamepad::left_stick, Gamepad::right_stick].map(|stick| {
        let (way, tilt) = pads.iter().map(stick).sum::<Vec2>().normalize_and_length();
        way * f32::inverse_lerp(DEAD_ZONE, 1.0, tilt).clamp(0.0, 1.0)
    });
    if context == Situation::Menu {
        held.extend(
            DIRECTIONS
                .iter()
                .filter(|(_, way)| way.dot(sticks[0]) > 0.72)
                .map(|(action, _)| action),
        );
        memory.repeat -= time.delta_secs().min(REPEAT_PERIOD_S);
        for (action, _) in DIRECTIONS.into_iter().filter(|(action, _)| held.contains(action)) {
            if !actions.held(action) || memory.repeat <= 0.0 {
                memory.repeat = if actions.held(action) { REPEAT_PERIOD_S } else { REPEAT_DELAY_S };
                pressed.insert(action);
            }
        }
    }

    let editing = matches!(*focus, Focus::Typing(_) | Focus::Menu);
    let strokes = typing.read().filter_map(|key| {
        // Followed key by key, since a slow frame can hold a shortcut and the typing after it.
        match key.logical_key {
            Key::Control | Key::Super => memory.command = key.state.is_pressed(),
            // On Windows it comes with a Ctrl, and types letters.
            Key::AltGraph => memory.command = false,
            _ => {}
        }
        let (key, command) =
            (Some(key).filter(|key| editing && key.state.is_pressed())?, memory.command);
        let text = match &key.logical_key {
            Key::Backspace => return Some(if command { Stroke::Clear } else { Stroke::Backspace }),
            Key::Character(letter)
                if command
                    && (letter.eq_ignore_ascii_case("v") || key.key_code == KeyCode::KeyV) =>
            {
                clipboard.as_mut()?.fetch_text().poll_result()?.ok()?.trim().to_owned()
            }
            _ => key.text.as_ref().filter(|_| !command)?.to_string(),
        };
        Some(text.replace(char::is_control, "")).filter(|text| !text.is_empty()).map(Stroke::Text)
    });
    let left = Binding::Mouse(MouseButton::Left);
    let (clicked, dragging, raw) =
        (fresh.contains(&left), down.contains(&left), fresh.first().copied());
    let is_pointing = context == Situation::Replay && !held.contains(&Action::LookRound);
    *actions = Actions {
        held,
        pressed,
        strokes: strokes.collect(),
        raw,
        clicked,
        dragging,
        mouse: if is_pointing { Vec2::ZERO } else { motion.delta },
        is_pointing,
        sticks,
    };
}
