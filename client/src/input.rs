//! Turns the keyboard and mouse into an intent. Keys go by their place, whatever the layout.

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};
use holdover_shared::protocol::{Request, Said};
use holdover_shared::sim::Buttons;
use holdover_shared::text::MAX_LINE_CHARS;

use crate::net::Outgoing;
use crate::settings::{Effect, Preset, Settings};
use crate::state::{Focus, Frame, ScoresWanted, Seen, Tuning};

/// The turn for one count of the mouse at a sensitivity of 1, as in most shooters.
const DEGREES_PER_COUNT: f32 = 0.022;

const KEYS: [(KeyCode, Buttons); 5] = [
    (KeyCode::Space, Buttons::JUMP),
    (KeyCode::ControlLeft, Buttons::CROUCH),
    (KeyCode::KeyC, Buttons::CROUCH),
    (KeyCode::KeyR, Buttons::RELOAD),
    (KeyCode::KeyB, Buttons::FIRE_MODE),
];
const MOUSE_BUTTONS: [(MouseButton, Buttons); 2] =
    [(MouseButton::Left, Buttons::FIRE), (MouseButton::Right, Buttons::SIGHTS)];
const WALK: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyW, Vec2::Y),
    (KeyCode::KeyA, Vec2::NEG_X),
    (KeyCode::KeyS, Vec2::NEG_Y),
    (KeyCode::KeyD, Vec2::X),
];

/// For the weapons in their order, or the effects in that of [`Effect::ALL`].
#[rustfmt::skip]
const DIGITS: [KeyCode; Effect::ALL.len()] = [
    KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5,
    KeyCode::Digit6, KeyCode::Digit7, KeyCode::Digit8, KeyCode::Digit9,
];

pub(crate) fn plugin(app: &mut App) {
    let playing = resource_equals(Focus::Playing).and_then(resource_exists::<Seen>);
    let systems =
        (follow_keys, follow_pointer, (steer, ask, draw, tune).run_if(playing), hold_pointer, peek);
    app.add_systems(Update, systems.chain().in_set(Frame::Input));
}

/// The keys that act on the game rather than in it.
fn follow_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut focus: ResMut<Focus>,
    mut settings: ResMut<Settings>,
    mut outgoing: ResMut<Outgoing>,
    mut exit: MessageWriter<AppExit>,
) {
    for key in keys.read().filter(|key| key.state == ButtonState::Pressed) {
        match (&mut *focus, &key.logical_key) {
            (Focus::Typing(Said { text: line, .. }), Key::Backspace) => drop(line.pop()),
            (Focus::Typing(Said { text: line, .. }), _)
                if !matches!(key.logical_key, Key::Enter | Key::Escape) =>
            {
                let typed =
                    key.text.iter().flat_map(|text| text.chars()).filter(|c| !c.is_control());
                line.extend(typed.take(MAX_LINE_CHARS - line.chars().count()));
            }
            _ if key.repeat => {}
            (Focus::Typing(line), key) => {
                outgoing.chat = (*key == Key::Enter && !line.text.is_empty()).then(|| line.clone());
                *focus = Focus::Playing;
            }
            (Focus::Playing, Key::Enter) => *focus = Focus::Typing(Said::default()),
            (Focus::Playing, _) if key.key_code == KeyCode::KeyT => {
                *focus = Focus::Typing(Said { to_team: true, ..default() });
            }
            (Focus::Playing, Key::Escape) => *focus = Focus::Away,
            (Focus::Disconnected(_), Key::Escape) => drop(exit.write(AppExit::error())),
            (_, Key::F3) => settings.hud.net_graph ^= true,
            (_, Key::F4) => settings.debug.hitboxes ^= true,
            _ => {}
        }
    }
}

fn follow_pointer(
    mut windows: MessageReader<WindowFocused>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
    mut focus: ResMut<Focus>,
) {
    let lost = windows.read().last().is_some_and(|window| !window.focused);
    match *focus {
        Focus::Playing | Focus::Typing(_) if lost => *focus = Focus::Away,
        Focus::Away if mouse.just_pressed(MouseButton::Left) => {
            // The click that takes the pointer fires nothing, however long it is held.
            mouse.reset_all();
            *focus = Focus::Playing;
        }
        _ => {}
    }
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    settings: Res<Settings>,
    seen: Res<Seen>,
    mut outgoing: ResMut<Outgoing>,
) {
    let intent = &mut outgoing.intent;
    // Behind the sights the view is narrower, and so is a turn.
    let degrees = DEGREES_PER_COUNT
        * settings.input.sensitivity
        * 1.0.lerp(seen.weapon().sights.zoom.recip(), seen.sights);
    intent.turn = -motion.delta * degrees.to_radians();
    intent.walk = WALK.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, way)| way).sum();
    let keys = KEYS.map(|(key, button)| (button, keys.pressed(key), keys.just_pressed(key)));
    let clicks =
        MOUSE_BUTTONS.map(|(key, button)| (button, mouse.pressed(key), mouse.just_pressed(key)));
    for (button, held, pressed) in keys.into_iter().chain(clicks) {
        intent.held = intent.held | button.when(held);
        intent.pressed = intent.pressed | button.when(pressed);
    }
}

fn ask(keys: Res<ButtonInput<KeyCode>>, seen: Res<Seen>, mut outgoing: ResMut<Outgoing>) {
    if keys.just_pressed(KeyCode::KeyE) {
        outgoing.request = seen.usable();
    } else if keys.just_pressed(KeyCode::KeyM) {
        outgoing.request = seen.standing().and_then(|own| Some(Request::Side(own.team?.other())));
    }
}

fn draw(
    (keys, wheel): (Res<ButtonInput<KeyCode>>, Res<AccumulatedMouseScroll>),
    (seen, tuning): (Res<Seen>, Res<Tuning>),
    mut outgoing: ResMut<Outgoing>,
) {
    let (slot, count) = (seen.state.weapon.slot, seen.rules.weapons.len() as u8);
    let turned = (wheel.delta.y != 0.0)
        .then(|| (slot + if wheel.delta.y < 0.0 { 1 } else { count - 1 }) % count);
    let chosen = (0..).zip(DIGITS).find(|&(_, key)| !tuning.0 && keys.just_pressed(key));
    outgoing.intent.draw = chosen.map(|(slot, _)| slot).or(turned);
}

fn peek(keys: Res<ButtonInput<KeyCode>>, focus: Res<Focus>, mut scores: ResMut<ScoresWanted>) {
    scores.0 = keys.pressed(KeyCode::Tab) && *focus == Focus::Playing;
}

fn tune(
    keys: Res<ButtonInput<KeyCode>>,
    mut tuning: ResMut<Tuning>,
    mut settings: ResMut<Settings>,
) {
    tuning.0 ^= keys.just_pressed(KeyCode::F2);
    let (graphics, pressed) = (settings.graphics, |key| tuning.0 && keys.just_pressed(key));
    for (_, (effect, ..)) in DIGITS.into_iter().zip(Effect::ALL).filter(|&(key, _)| pressed(key)) {
        settings.graphics.switch(effect, !graphics.has(effect));
    }
    if pressed(KeyCode::Digit0) {
        settings.graphics =
            Preset::ALL[(graphics.preset() as usize + 1) % Preset::ALL.len()].into();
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
