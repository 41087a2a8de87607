//! Real input events in, the server's state out.

use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use holdover_server::Config;
use holdover_shared::protocol::Hello;
use holdover_shared::replica::Event;
use holdover_shared::sim::PlayerState;

use super::*;
use crate::net::Session;

struct Desk {
    app: App,
    window: Entity,
}

impl Desk {
    /// A game that has been clicked on.
    fn new() -> Self {
        let mut session = Session::staged(Config::default(), &Hello::default()).unwrap();
        let mut app = App::new();
        app.add_plugins((InputPlugin, crate::state::plugin, crate::net::plugin, plugin))
            .add_message::<WindowFocused>()
            .insert_resource(Settings::default())
            .insert_resource(session.first_frame().unwrap())
            .insert_non_send(session);
        let window = app.world_mut().spawn(CursorOptions::default()).id();
        let mut desk = Self { app, window };
        desk.click();
        desk.frames(10, 60);
        desk
    }

    fn frames(&mut self, count: u32, per_second: u32) {
        for _ in 0..count {
            self.app
                .world_mut()
                .non_send_mut::<Session>()
                .wait(Duration::from_secs(1) / per_second);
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
        let mut session = self.app.world_mut().non_send_mut::<Session>();
        session.host().unwrap().players().values().next().unwrap().state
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
fn on_a_french_keyboard_the_key_in_the_place_of_w_walks_forwards() {
    let mut desk = Desk::new();
    desk.press(KeyCode::KeyW, Key::Character("z".into()));
    desk.frames(15, 60);
    assert!(desk.on_server().body.velocity.z < -5.0);
}

#[test]
fn typing_wasd_in_chat_says_it_and_moves_nobody() {
    let mut desk = Desk::new();
    let start = desk.on_server().body.feet;
    desk.press(KeyCode::Enter, Key::Enter);
    for (key, letter) in WALK.iter().zip(["w", "a", "s", "d"]) {
        desk.press(key.0, Key::Character(letter.into()));
        desk.frames(5, 60);
    }
    desk.press(KeyCode::Enter, Key::Enter);
    desk.frames(1, 60);
    let events = &desk.app.world().resource::<Seen>().events;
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
fn number_keys_switch_effects_and_presets_only_while_their_card_is_open() {
    let mut desk = Desk::new();
    let mut after = |key_code| {
        desk.press(key_code, Key::Unidentified(bevy::input::keyboard::NativeKey::Unidentified));
        desk.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        let graphics = desk.app.world().resource::<Settings>().graphics;
        (graphics.preset(), graphics.has(Effect::Sketch))
    };
    assert_eq!([KeyCode::Digit3, KeyCode::F2].map(&mut after), [(Preset::High, false); 2]);
    assert_eq!(after(KeyCode::Digit3), (Preset::High, true));
    assert_eq!(after(KeyCode::Digit0), (Preset::Low, false));
}

#[test]
fn e_pauses_the_radio_that_is_aimed_at() {
    let mut desk = Desk::new();
    let seen = desk.app.world().resource::<Seen>().clone();
    let radio = seen.rules.map.radios().next().unwrap();
    let (feet, eye) = (radio.with_y(0.1) + Vec3::Z * 1.2, seen.camera.y - seen.state.body.feet.y);
    let pitch = (radio.y - feet.y - eye).atan2(1.2).to_degrees();
    let playing = [90.0, 0.0].map(|yaw| {
        let aim = holdover_shared::sim::Aim::from_degrees(yaw, pitch);
        desk.app
            .world_mut()
            .non_send_mut::<Session>()
            .host()
            .unwrap()
            .teleport(seen.me, feet, aim, true);
        desk.frames(20, 60);
        desk.press(KeyCode::KeyE, Key::Character("e".into()));
        desk.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        desk.frames(20, 60);
        desk.app.world().resource::<Seen>().tune_played(0).is_some()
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
