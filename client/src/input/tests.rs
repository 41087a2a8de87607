//! Real input events in, the server's state out.

use std::time::Duration;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::input::{ButtonState, InputPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::{CursorGrabMode, CursorOptions};
use holdover_server::Config;
use holdover_shared::protocol::Hello;
use holdover_shared::replica::Event;
use holdover_shared::sim::PlayerState;

use super::*;
use crate::frame::CurrentFrame;
use crate::session::{Connector, Session, Source};
use crate::settings::Binding;

struct Desk {
    app: App,
    window: Entity,
    _folder: tempfile::TempDir,
}

impl Desk {
    /// A game that has been clicked on.
    fn new() -> Self {
        let mut session = Session::staged(Config::default(), &Hello::default()).unwrap();
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        app.add_plugins((
            TimePlugin,
            InputPlugin,
            crate::frame::plugin,
            crate::session::plugin,
            plugin,
        ))
        .add_message::<WindowFocused>()
        .insert_resource(Settings::default())
        .insert_resource(session.first_frame().unwrap())
        .insert_non_send(Connector::playing(folder.path(), Source::Server(Box::new(session))));
        let window = app.world_mut().spawn((Window::default(), CursorOptions::default())).id();
        let mut desk = Self { app, window, _folder: folder };
        desk.click();
        desk.frames(10, 60);
        desk
    }

    fn session(&mut self) -> &mut Session {
        self.app.world_mut().non_send_mut::<Connector>().into_inner().session().unwrap()
    }

    fn settings(&mut self) -> &mut Settings {
        self.app.world_mut().resource_mut::<Settings>().into_inner()
    }

    fn frames(&mut self, count: u32, per_second: u32) {
        let length = Duration::from_secs(1) / per_second;
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        for _ in 0..count {
            self.session().wait(length);
            self.app.update();
        }
    }

    fn trigger(&mut self, state: ButtonState) {
        let (button, window) = (MouseButton::Left, self.window);
        self.app.world_mut().write_message(MouseButtonInput { button, state, window });
    }

    fn click(&mut self) {
        self.trigger(ButtonState::Pressed);
        self.trigger(ButtonState::Released);
    }

    fn press(&mut self, key_code: KeyCode, logical_key: Key) {
        let text = if let Key::Character(text) = &logical_key { Some(text.clone()) } else { None };
        let (state, window) = (ButtonState::Pressed, self.window);
        let input = KeyboardInput { key_code, logical_key, state, text, repeat: false, window };
        self.app.world_mut().write_message(input);
        self.frames(1, 60);
    }

    fn on_server(&mut self) -> PlayerState {
        self.session().host().unwrap().players().values().next().unwrap().state
    }

    fn pointer_is_held(&self) -> bool {
        self.app.world().get::<CursorOptions>(self.window).unwrap().grab_mode
            == CursorGrabMode::Locked
    }
}

#[test]
fn a_thousand_counts_of_the_mouse_turn_as_far_at_any_frame_rate() {
    let yaws = [(10, 30), (80, 240)].map(|(frames, per_second)| {
        let mut desk = Desk::new();
        for _ in 0..frames {
            desk.app
                .world_mut()
                .write_message(MouseMotion { delta: Vec2::X * 1000.0 / frames as f32 });
            desk.frames(1, per_second);
        }
        desk.frames(10, 60);
        desk.on_server().aim.angles().x.to_degrees()
    });
    assert!(yaws[0] == yaws[1] && (yaws[0] + 44.0).abs() < 0.01, "{yaws:?}");
}

#[test]
fn a_click_within_one_frame_fires_one_round_whether_it_has_no_tick_or_several() {
    let mut desk = Desk::new();
    for (shots, per_second) in (1..).zip([2000, 2000, 64, 20]) {
        desk.click();
        desk.frames(1, per_second);
        desk.frames(30, 60);
        assert_eq!(desk.on_server().weapon.shots, shots, "in a frame of 1/{per_second} s");
    }
}

#[test]
fn losing_focus_stops_everything_and_the_click_that_returns_fires_nothing() {
    let mut desk = Desk::new();
    desk.press(KeyCode::KeyW, Key::Character("w".into()));
    desk.trigger(ButtonState::Pressed);
    desk.frames(15, 60);
    assert!(desk.pointer_is_held() && desk.on_server().body.speed() > 5.0);

    desk.app.world_mut().write_message(WindowFocused { window: desk.window, focused: false });
    desk.frames(30, 60);
    let stopped = desk.on_server();
    assert!(!desk.pointer_is_held() && stopped.body.speed() == 0.0 && stopped.weapon.shots < 6);

    desk.trigger(ButtonState::Released);
    desk.trigger(ButtonState::Pressed);
    desk.frames(30, 60);
    assert!(desk.pointer_is_held() && desk.on_server().weapon.shots == stopped.weapon.shots);
}

#[test]
fn the_pointer_is_centred_before_it_is_held_and_a_refused_grab_is_tried_again() {
    let mut desk = Desk::new();
    let window = desk.app.world().get::<Window>(desk.window).unwrap();
    assert_eq!(window.cursor_position(), Some(window.size() / 2.0));
    desk.app.world_mut().get_mut::<CursorOptions>(desk.window).unwrap().grab_mode =
        CursorGrabMode::None;
    desk.frames(20, 60);
    assert!(desk.pointer_is_held());
}

#[test]
fn the_walk_key_halves_the_pace_in_any_direction_and_makes_no_step() {
    use crate::scene::happenings::{self, Happenings};
    let mut desk = Desk::new();
    happenings::plugin(&mut desk.app);
    desk.press(KeyCode::ShiftLeft, Key::Shift);
    desk.press(KeyCode::KeyS, Key::Character("s".into()));
    desk.press(KeyCode::KeyD, Key::Character("d".into()));
    for _ in 0..40 {
        desk.frames(1, 60);
        assert!(desk.app.world().resource::<Happenings>().footfalls.is_empty());
    }
    assert!((desk.on_server().body.speed() / holdover_shared::sim::RUN_SPEED - 0.5).abs() < 0.01);
}

#[test]
fn on_a_french_keyboard_the_key_in_the_place_of_w_walks_forwards() {
    let mut desk = Desk::new();
    desk.press(KeyCode::KeyW, Key::Character("z".into()));
    desk.frames(15, 60);
    assert!(desk.on_server().body.velocity.z < -5.0);
    let prompt = desk.app.world_mut().run_system_cached(|prompts: Prompts| prompts.walk());
    assert_eq!(prompt.unwrap(), "Z Q S D");
}

#[test]
fn typing_wasd_in_chat_says_it_and_moves_nobody() {
    let mut desk = Desk::new();
    let start = desk.on_server().body.feet;
    desk.press(KeyCode::Enter, Key::Enter);
    for (key, letter) in [KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyS, KeyCode::KeyD]
        .into_iter()
        .zip(["w", "a", "s", "d"])
    {
        desk.press(key, Key::Character(letter.into()));
        desk.frames(5, 60);
    }
    desk.press(KeyCode::NumpadEnter, Key::Enter);
    desk.frames(1, 60);
    let events = &desk.app.world().resource::<CurrentFrame>().events;
    assert!(
        events.iter().any(|event| matches!(event, Event::Chat { said, .. } if said.text == "wasd"))
    );
    assert_eq!(desk.on_server().body.feet, start);
}

#[test]
fn f3_shows_the_net_graph() {
    let mut desk = Desk::new();
    desk.press(KeyCode::F3, Key::F3);
    assert!(desk.app.world().resource::<Settings>().hud.net_graph);
}

#[test]
fn an_action_follows_its_new_binding_and_a_toggled_one_stays_on() {
    let mut desk = Desk::new();
    desk.settings().controls.bind(Action::Crouch, 0, Some(Binding::Mouse(MouseButton::Left)));
    desk.settings().controls.bind(Action::Fire, 0, Some(Binding::Key(KeyCode::KeyF)));
    desk.settings().input.toggle_crouch = true;
    let crouches = [0; 2].map(|_| {
        desk.click();
        desk.frames(30, 60);
        desk.on_server().body.crouch
    });
    assert_eq!((crouches, desk.on_server().weapon.shots), ([1.0, 0.0], 0));
    desk.press(KeyCode::KeyF, Key::Character("f".into()));
    desk.frames(5, 60);
    assert!(desk.on_server().weapon.shots > 0);
}

#[test]
fn a_gamepad_walks_turns_and_fires_and_its_look_can_be_inverted() {
    let (mut desk, mut pad) = (Desk::new(), Gamepad::default());
    desk.settings().input.invert = true;
    pad.analog_mut().set(GamepadAxis::LeftStickY, 1.0);
    pad.analog_mut().set(GamepadAxis::RightStickX, 0.8);
    pad.analog_mut().set(GamepadAxis::RightStickY, 0.6);
    pad.digital_mut().press(GamepadButton::RightTrigger2);
    let pad = desk.app.world_mut().spawn(pad).id();
    desk.frames(15, 60);
    desk.app.world_mut().despawn(pad);
    desk.frames(3, 60);
    let state = desk.on_server();
    let aim = state.aim.angles().map(f32::to_degrees);
    assert!(
        aim.distance(Vec2::new(-48.0, -36.0)) < 0.1
            && state.body.speed() > 3.0
            && state.weapon.shots > 2,
        "{state:?}"
    );
}

#[test]
fn a_new_name_reaches_the_server_and_a_silent_link_is_noticed_within_a_second() {
    let mut desk = Desk::new();
    desk.settings().name = "Ωμέγα".into();
    desk.frames(10, 60);
    assert_eq!(desk.app.world().resource::<CurrentFrame>().standing().unwrap().name, "Ωμέγα");
    desk.app.insert_resource(crate::frame::Connection::default());
    let silent = [0, 900].map(|millis| {
        desk.session().wait(Duration::from_millis(millis));
        while desk.session().host().unwrap().poll_output().is_some() {}
        desk.app.update();
        desk.app.world().resource::<crate::frame::Connection>().silent
    });
    assert_eq!(silent, [false, true]);
}

#[test]
fn e_pauses_the_radio_that_is_aimed_at() {
    let mut desk = Desk::new();
    let frame = desk.app.world().resource::<CurrentFrame>().clone();
    let radio = frame.rules.map.radios().next().unwrap();
    let (feet, eye) = (radio.with_y(0.1) + Vec3::Z * 1.2, frame.camera.y - frame.state.body.feet.y);
    let pitch = (radio.y - feet.y - eye).atan2(1.2).to_degrees();
    let playing = [90.0, 0.0].map(|yaw| {
        let aim = holdover_shared::sim::Aim::from_degrees(yaw, pitch);
        desk.session().host().unwrap().teleport(frame.me, feet, aim, true);
        desk.frames(20, 60);
        desk.press(KeyCode::KeyE, Key::Character("e".into()));
        desk.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        desk.frames(20, 60);
        desk.app.world().resource::<CurrentFrame>().tune_played(0).is_some()
    });
    assert_eq!(playing, [true, false]);
}

#[test]
fn number_keys_and_the_wheel_change_weapons() {
    use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
    let mut desk = Desk::new();
    desk.press(KeyCode::Digit3, Key::Character("3".into()));
    desk.press(KeyCode::Digit7, Key::Character("7".into()));
    desk.frames(5, 60);
    assert_eq!(desk.on_server().weapon.slot, 2);
    let (unit, window, phase) =
        (MouseScrollUnit::Line, desk.window, bevy::input::touch::TouchPhase::Moved);
    desk.app.world_mut().write_message(MouseWheel { unit, x: 0.0, y: -1.0, window, phase });
    desk.frames(5, 60);
    assert_eq!(desk.on_server().weapon.slot, 0);
}
