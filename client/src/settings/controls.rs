//! Named actions, the contexts in which each counts, and what is bound to it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bevy::prelude::{GamepadButton, KeyCode, MouseButton};
use serde::de::IntoDeserializer;
use serde::de::value::Error;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Context {
    Play,
    Spectate,
    Replay,
    Chat,
    Menu,
}

const PLAY: &[Context] = &[Context::Play];
const SPECTATE: &[Context] = &[Context::Spectate];
const CHAT: &[Context] = &[Context::Chat];
const MENU: &[Context] = &[Context::Menu];
const REPLAY: &[Context] = &[Context::Replay];
const LIVE: &[Context] = &[Context::Play, Context::Spectate];
const GAME: &[Context] = &[Context::Play, Context::Spectate, Context::Replay];
const ALL: &[Context] =
    &[Context::Play, Context::Spectate, Context::Replay, Context::Chat, Context::Menu];

/// Declares each action with what a player calls it, its contexts and its usual bindings.
macro_rules! actions {
    ($($action:ident $title:literal $contexts:ident $usual:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Action { $($action),+ }

        const ACTIONS: &[(Action, &str, &[Context], &str)] = &[$((Action::$action, $title, $contexts, $usual)),+];
    };
}

actions! {
    Forward        "Forward"               GAME     "KeyW"
    Backward       "Backward"              GAME     "KeyS"
    Left           "Left"                  GAME     "KeyA"
    Right          "Right"                 GAME     "KeyD"
    Jump           "Jump"                  PLAY     "Space PadSouth"
    Crouch         "Crouch"                PLAY     "ControlLeft KeyC PadEast"
    Walk           "Walk silently"         PLAY     "ShiftLeft PadLeftThumb"
    Fire           "Fire"                  PLAY     "MouseLeft PadRightTrigger2"
    Sights         "Sights"                PLAY     "MouseRight PadLeftTrigger2"
    Reload         "Reload"                PLAY     "KeyR PadWest"
    FireMode       "Fire mode"             PLAY     "KeyB PadDPadUp"
    Use            "Use"                   PLAY     "KeyE PadNorth"
    NextWeapon     "Next weapon"           PLAY     "WheelDown PadRightTrigger"
    PreviousWeapon "Previous weapon"       PLAY     "WheelUp PadLeftTrigger"
    Weapon1        "Weapon 1"              PLAY     "Digit1"
    Weapon2        "Weapon 2"              PLAY     "Digit2"
    Weapon3        "Weapon 3"              PLAY     "Digit3"
    Weapon4        "Weapon 4"              PLAY     "Digit4"
    Weapon5        "Weapon 5"              PLAY     "Digit5"
    Weapon6        "Weapon 6"              PLAY     "Digit6"
    Weapon7        "Weapon 7"              PLAY     "Digit7"
    Weapon8        "Weapon 8"              PLAY     "Digit8"
    ChangeSides    "Change sides"          PLAY     "KeyM PadDPadDown"
    Scores         "Scores"                GAME     "Tab PadSelect"
    Chat           "Chat"                  LIVE     "Enter"
    TeamChat       "Team chat"             LIVE     "KeyT"
    Choice1        "Vote: first choice"    LIVE     "F1 PadDPadLeft"
    Choice2        "Vote: second choice"   LIVE     "F2 PadDPadRight"
    Choice3        "Vote: third choice"    LIVE     "F5 PadRightThumb"
    Pause          "Pause"                 GAME     "Escape PadStart"
    NetGraph       "Net graph"             GAME     "F3"
    Hitboxes       "Hitboxes"              GAME     "F4"
    Screenshot     "Screenshot"            ALL      "F12"
    NextPlayer     "Watch the next player" SPECTATE "MouseLeft PadRightTrigger2"
    ChangeView     "Eyes or shoulder"      SPECTATE "MouseRight PadLeftTrigger2"
    FlyUp          "Fly up"                SPECTATE "Space PadSouth"
    FlyDown        "Fly down"              SPECTATE "ControlLeft KeyC PadEast"
    Halt           "Replay: pause"         REPLAY   "Space PadSouth"
    TickBack       "Replay: a tick back"   REPLAY   "Comma PadWest"
    TickOn         "Replay: a tick on"     REPLAY   "Period PadEast"
    Slower         "Replay: slower"        REPLAY   "Minus ArrowDown PadDPadDown"
    Faster         "Replay: faster"        REPLAY   "Equal ArrowUp PadDPadUp"
    SkipBack       "Replay: 5 s back"      REPLAY   "ArrowLeft WheelUp PadDPadLeft"
    SkipOn         "Replay: 5 s on"        REPLAY   "ArrowRight WheelDown PadDPadRight"
    LastKill       "Replay: last kill"     REPLAY   "KeyZ PadLeftTrigger"
    NextKill       "Replay: next kill"     REPLAY   "KeyX PadRightTrigger"
    FollowNext     "Replay: next player"   REPLAY   "KeyF PadRightTrigger2"
    FollowView     "Replay: eyes or chase" REPLAY   "KeyV PadLeftTrigger2"
    LookRound      "Replay: look round"    REPLAY   "MouseRight"
    ShowPresent    "Replay: the present"   REPLAY   "KeyG PadNorth"
    ShowHidden     "Replay: the hidden"    REPLAY   "KeyH PadLeftThumb"
    Send           "Send the line"         CHAT     "Enter NumpadEnter"
    Discard        "Discard the line"      CHAT     "Escape PadEast"
    MenuUp         "Menu: up"              MENU     "ArrowUp PadDPadUp"
    MenuDown       "Menu: down"            MENU     "ArrowDown Tab PadDPadDown"
    MenuLeft       "Menu: less"            MENU     "ArrowLeft PadDPadLeft"
    MenuRight      "Menu: more"            MENU     "ArrowRight PadDPadRight"
    Accept         "Menu: accept"          MENU     "Enter NumpadEnter PadSouth"
    Back           "Menu: back"            MENU     "Escape PadEast"
}

impl Action {
    /// Those of a server's prompt, in its order.
    pub(crate) const CHOICES: [Self; 3] = [Self::Choice1, Self::Choice2, Self::Choice3];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        ACTIONS.iter().map(|row| row.0)
    }

    pub(crate) fn weapons() -> impl Iterator<Item = Self> {
        Self::all().filter(|action| (Self::Weapon1..=Self::Weapon8).contains(action))
    }

    /// Those that the first release lacks.
    fn newcomers() -> impl Iterator<Item = Self> {
        let is_new = |action: &Self| {
            matches!(action, Self::Walk | Self::ChangeView)
                || Self::CHOICES.contains(action)
                || ACTIONS[*action as usize].2 == REPLAY
        };
        Self::all().filter(is_new)
    }

    pub(crate) fn title(self) -> &'static str {
        ACTIONS[self as usize].1
    }

    pub(crate) fn counts_in(self, context: Context) -> bool {
        ACTIONS[self as usize].2.contains(&context)
    }
}

/// A key goes by its place on the keyboard, whatever the layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
    Pad(GamepadButton),
}

impl Binding {
    pub(crate) fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// Whether it has a name that can be read back.
    pub(crate) fn can_be_saved(self) -> bool {
        Self::try_from(String::from(self)) == Ok(self)
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        match binding {
            Binding::Key(key) => format!("{key:?}"),
            Binding::Mouse(MouseButton::Other(number)) => format!("Mouse{number}"),
            Binding::Mouse(button) => format!("Mouse{button:?}"),
            Binding::Pad(button) => format!("Pad{button:?}"),
            wheel => format!("{wheel:?}"),
        }
    }
}

impl TryFrom<String> for Binding {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
            T::deserialize(IntoDeserializer::<Error>::into_deserializer(name)).ok()
        }
        let name = name.trim();
        let binding = match (name, name.strip_prefix("Mouse"), name.strip_prefix("Pad")) {
            ("WheelUp", ..) => Some(Self::WheelUp),
            ("WheelDown", ..) => Some(Self::WheelDown),
            (_, Some(button), _) => {
                named(button).or(button.parse().ok().map(MouseButton::Other)).map(Self::Mouse)
            }
            (.., Some(button)) => named(button).map(Self::Pad),
            _ => named(name).map(Self::Key),
        };
        binding.ok_or(
            "write a binding as KeyW, Digit1, Space, ShiftLeft, MouseRight, WheelUp or PadSouth",
        )
    }
}

/// Only the actions that the player has bound otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Action, Vec<Binding>>")]
pub(crate) struct Controls(BTreeMap<Action, Vec<Binding>>);

/// A key that a player put to use before an action came keeps its meaning.
impl From<BTreeMap<Action, Vec<Binding>>> for Controls {
    fn from(stored: BTreeMap<Action, Vec<Binding>>) -> Self {
        let mut controls = Self(stored);
        for action in Action::newcomers() {
            if !controls.0.contains_key(&action) && controls.conflict(action).is_some() {
                let is_free = |own: &Binding| controls.rival(action, *own).is_none();
                let free = controls.of(action).iter().copied().filter(is_free).collect();
                controls.0.insert(action, free);
            }
        }
        controls
    }
}

impl Controls {
    pub(crate) fn of(&self, action: Action) -> &[Binding] {
        static USUAL: LazyLock<Vec<Vec<Binding>>> = LazyLock::new(|| {
            let parse = |name: &str| name.to_owned().try_into().expect("the table is sound");
            ACTIONS.iter().map(|row| row.3.split(' ').map(parse).collect()).collect()
        });
        self.0.get(&action).unwrap_or(&USUAL[action as usize])
    }

    /// Two on the keyboard and mouse, and one on the gamepad. A file may list more.
    pub(crate) fn slots(&self, action: Action) -> [Option<Binding>; 3] {
        let [keys, pad] = self.by_device(action);
        [keys.first(), keys.get(1), pad.first()].map(Option::<&_>::copied)
    }

    /// Fills or empties one of the [`Controls::slots`], or else the first of the binding's own device.
    pub(crate) fn bind(&mut self, action: Action, slot: usize, binding: Option<Binding>) {
        let on_pad = binding.map_or(slot == 2, Binding::is_pad);
        let mut devices = self.by_device(action);
        let (own, index) = (&mut devices[usize::from(on_pad)], usize::from(slot == 1 && !on_pad));
        own.splice(index.min(own.len())..(index + 1).min(own.len()), binding);
        own.dedup();
        self.0.insert(action, devices.concat());
    }

    /// Another action that shares a binding and a context with this one.
    pub(crate) fn conflict(&self, action: Action) -> Option<Action> {
        self.of(action).iter().find_map(|&binding| self.rival(action, binding))
    }

    fn rival(&self, action: Action, binding: Binding) -> Option<Action> {
        let meets = |other: Action| {
            ALL.iter().any(|&context| action.counts_in(context) && other.counts_in(context))
        };
        Action::all()
            .find(|&other| other != action && meets(other) && self.of(other).contains(&binding))
    }

    fn by_device(&self, action: Action) -> [Vec<Binding>; 2] {
        let (pad, keys) = self.of(action).iter().partition(|binding| binding.is_pad());
        [keys, pad]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_conflicts_only_within_a_context_and_the_usual_ones_never_do() {
        let mut controls = Controls::default();
        assert!(Action::all().all(|action| controls.conflict(action).is_none()));
        controls.bind(Action::FlyUp, 0, Some(Binding::Key(KeyCode::KeyR)));
        assert_eq!(controls.conflict(Action::Reload), None);
        controls.bind(Action::Jump, 0, Some(Binding::Key(KeyCode::KeyR)));
        assert_eq!(controls.conflict(Action::Reload), Some(Action::Jump));
        assert_eq!(
            controls.of(Action::Jump),
            [Binding::Key(KeyCode::KeyR), Binding::Pad(GamepadButton::South)]
        );
        assert!(Binding::Mouse(MouseButton::Other(9)).can_be_saved());
    }

    #[test]
    fn each_slot_is_filled_and_emptied_on_its_own() {
        let [space, south] =
            [Binding::Key(KeyCode::Space), Binding::Pad(GamepadButton::South)].map(Some);
        let (mut controls, wheel) = (Controls::default(), Some(Binding::WheelDown));
        let mut bind = |slot, binding| {
            controls.bind(Action::Jump, slot, binding);
            controls.slots(Action::Jump)
        };
        assert_eq!(bind(1, wheel), [space, wheel, south]);
        assert_eq!(bind(2, None), [space, wheel, None]);
        assert_eq!(bind(0, south), [space, wheel, south]);
        assert_eq!(bind(0, None), [wheel, None, south]);
    }

    #[test]
    fn one_who_crouched_with_shift_in_the_first_release_does_not_now_walk_with_it() {
        let controls: Controls = toml::from_str("crouch = ['ShiftLeft']").unwrap();
        assert_eq!(controls.of(Action::Walk), [Binding::Pad(GamepadButton::LeftThumb)]);
    }
}
