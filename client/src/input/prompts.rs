//! What to call a binding on screen: by the letter of the player's layout, and by the device in use.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::settings::{Action, Binding, Settings};

/// Keys whose letters a layout moves together. One of them that is pressed tells the others.
const KNOWN_LAYOUTS: [&[(KeyCode, char)]; 2] = [
    &[
        (KeyCode::KeyW, 'Z'),
        (KeyCode::KeyZ, 'W'),
        (KeyCode::KeyA, 'Q'),
        (KeyCode::KeyQ, 'A'),
        (KeyCode::KeyM, ','),
        (KeyCode::Semicolon, 'M'),
    ],
    &[(KeyCode::KeyY, 'Z'), (KeyCode::KeyZ, 'Y')],
];

/// The window system tells a key's letter only when it is pressed.
#[derive(Default, Resource)]
pub(crate) struct Layout {
    letters: HashMap<KeyCode, String>,
    /// A gamepad was used last.
    pad: bool,
}

pub(super) fn learn(
    mut keys: MessageReader<KeyboardInput>,
    mouse: Res<ButtonInput<MouseButton>>,
    pads: Query<&Gamepad>,
    mut layout: ResMut<Layout>,
) {
    let on_pad = pads.iter().any(|pad| pad.get_pressed().next().is_some());
    layout.pad = on_pad || (layout.pad && keys.is_empty() && mouse.get_pressed().len() == 0);
    // The digits keep their numbers, which a French keyboard has on the shift.
    for key in keys.read().filter(|key| !format!("{:?}", key.key_code).starts_with("Digit")) {
        let Key::Character(letter) = &key.logical_key else { continue };
        let letter = letter.to_uppercase();
        let explains = |keys: &&[(KeyCode, char)]| {
            keys.iter().any(|&(code, own)| code == key.key_code && letter.starts_with(own))
        };
        for &(code, own) in KNOWN_LAYOUTS.into_iter().find(explains).unwrap_or_default() {
            layout.letters.entry(code).or_insert(own.into());
        }
        layout.letters.insert(key.key_code, letter);
    }
}

impl Layout {
    pub(crate) fn name(&self, binding: Binding) -> String {
        use GamepadButton::*;
        let name = match binding {
            Binding::Key(key) if self.letters.contains_key(&key) => &self.letters[&key],
            Binding::Key(KeyCode::ControlLeft) => "Ctrl",
            Binding::Key(KeyCode::ShiftLeft) => "Shift",
            Binding::Key(KeyCode::Escape) => "Esc",
            Binding::Mouse(MouseButton::Left) => "Left button",
            Binding::Mouse(MouseButton::Right) => "Right button",
            Binding::Pad(South) => "Pad A",
            Binding::Pad(East) => "Pad B",
            Binding::Pad(West) => "Pad X",
            Binding::Pad(North) => "Pad Y",
            Binding::Pad(LeftTrigger) => "Pad LB",
            Binding::Pad(RightTrigger) => "Pad RB",
            Binding::Pad(LeftTrigger2) => "Pad LT",
            Binding::Pad(RightTrigger2) => "Pad RT",
            _ => {
                return spaced(
                    String::from(binding)
                        .replace("DPad", "")
                        .trim_start_matches("Key")
                        .trim_start_matches("Digit"),
                );
            }
        };
        name.to_owned()
    }
}

/// `ShiftRight` as "Shift right".
fn spaced(name: &str) -> String {
    let word = |(index, letter): (usize, char)| match letter.is_uppercase() && index > 0 {
        true => format!(" {}", letter.to_ascii_lowercase()),
        false => letter.into(),
    };
    name.char_indices().map(word).collect()
}

#[derive(SystemParam)]
pub(crate) struct Prompts<'w> {
    settings: Res<'w, Settings>,
    layout: Res<'w, Layout>,
}

impl Prompts<'_> {
    /// The first binding of an action on the device in use, or else on another.
    pub(crate) fn of(&self, action: Action) -> String {
        let bindings = self.settings.controls.of(action);
        let best = bindings
            .iter()
            .find(|binding| binding.is_pad() == self.layout.pad)
            .or(bindings.first());
        best.map_or("–".into(), |&binding| self.layout.name(binding))
    }

    pub(crate) fn walk(&self) -> String {
        let keys = [Action::Forward, Action::Left, Action::Backward, Action::Right]
            .map(|action| self.of(action));
        if self.layout.pad { "Left stick".into() } else { keys.join(" ") }
    }
}
