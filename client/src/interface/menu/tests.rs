//! The menus of the whole game, off screen, worked by keyboard against real servers.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key as Logical, KeyboardInput, NativeKey};
use bevy::render::RenderApp;
use bevy::render::render_resource::PipelineCache;
use bevy::time::TimeUpdateStrategy;
use holdover_server::admin::Station;
use holdover_server::{Config, DataFolder};
use holdover_shared::protocol::{Key, Said};
use holdover_shared::quic::{Identity, KnownServers};
use tempfile::TempDir;

use super::*;
use crate::session::Outgoing;
use crate::settings::{Action, Binding, Store};
use crate::tools::{Gpu, Studio};

struct Game {
    app: App,
    folder: TempDir,
}

impl Game {
    fn with(settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
        let (store, settings) = Store::open(
            folder.path(),
            &["hud.show_keys=false".into(), "graphics.preset=low".into()],
        )
        .unwrap();
        let mut connector = Connector::new(folder.path());
        let first = connector.backdrop(Duration::ZERO).unwrap();
        let more = |app: &mut App| {
            app.insert_resource(store)
                .insert_non_send(connector)
                .add_plugins(crate::game::interaction);
        };
        let mut studio =
            Studio::new((Gpu::None, UVec2::new(320, 180)), settings, first, more).unwrap();
        studio.switch_camera(true).unwrap();
        let mut app = studio.app;
        app.insert_resource(TimeUpdateStrategy::Automatic).update();
        Self { app, folder }
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn stroke(&mut self, key_code: KeyCode, text: Option<&str>) {
        self.stroke_of(key_code, Logical::Unidentified(NativeKey::Unidentified), text);
    }

    fn stroke_of(&mut self, key_code: KeyCode, logical: Logical, text: Option<&str>) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let (logical_key, text) = (logical.clone(), text.map(Into::into));
            let input = KeyboardInput {
                key_code,
                logical_key,
                state,
                text,
                repeat: false,
                window: Entity::PLACEHOLDER,
            };
            self.app.world_mut().write_message(input);
        }
        (0..2).for_each(|_| self.app.update());
    }

    fn press(&mut self, key: KeyCode) {
        self.stroke(key, None);
    }

    fn write(&mut self, text: &str) {
        self.stroke(KeyCode::KeyX, Some(text));
    }

    fn shows(&mut self, words: &str) -> bool {
        let world = self.app.world_mut();
        world.query::<&Text>().iter(world).any(|text| text.contains(words))
    }

    fn go_to(&mut self, label: &str) {
        for _ in 0..60 {
            let world = self.app.world_mut();
            let mut texts = world.query::<(&Text, &TextColor)>();
            if texts
                .iter(world)
                .any(|(text, color)| text.0 == label && color.0 == crate::palette::TEAL)
            {
                return;
            }
            self.press(KeyCode::ArrowDown);
        }
        panic!("{} has no row {label}", self.get::<Menu>().title);
    }

    fn choose(&mut self, label: &str) {
        self.go_to(label);
        self.press(KeyCode::Enter);
    }

    fn until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed().as_secs() < 60, "{what}: at {:?}", self.get::<Menu>().page);
            self.app.update();
        }
    }

    fn reach(&mut self, title: &str) {
        self.until(title, |game| game.get::<Menu>().title == title);
    }

    fn await_play(&mut self) {
        self.until("play", |game| *game.get::<Focus>() == Focus::Playing);
    }

    fn join(&mut self, address: impl ToString) {
        self.app.world_mut().resource_mut::<Menu>().join = default();
        self.choose("Join");
        self.write(&address.to_string());
        self.press(KeyCode::Enter);
    }
}

fn serve(folder: &TempDir, change: impl FnOnce(&mut Config)) -> Station {
    let mut config = Config::default();
    (config.bind, config.map) = (Some("127.0.0.1:0".parse().unwrap()), "gen:1".into());
    change(&mut config);
    Station::start(DataFolder::open(folder.path()).unwrap(), move || Ok(config.clone())).unwrap()
}

#[test]
fn every_failure_is_a_sentence_and_a_way_on() {
    let (mut game, folder) = (Game::with(""), tempfile::tempdir().unwrap());
    let deaf = UdpSocket::bind("127.0.0.1:0").unwrap();
    game.join("no such:address");
    assert!(game.shows("That is no address"));
    game.press(KeyCode::Escape);
    game.join(deaf.local_addr().unwrap());
    game.choose("Cancel");
    game.reach("Join");
    game.press(KeyCode::Enter);
    game.reach("Nobody answered");
    game.press(KeyCode::Escape);
    game.reach("Join");
    game.choose("Back");

    let station = serve(&folder, |config| config.password = "sesame".into());
    let (address, other) = (station.server.address, Identity::throwaway().fingerprint());
    KnownServers::in_folder(game.folder.path()).trust(&address.into(), other.clone()).unwrap();
    game.join(address);
    game.reach("Another certificate");
    for fingerprint in [other, station.server.fingerprint.clone()] {
        assert!(game.shows(&fingerprint.to_string()[56..]) && !game.shows("Trust the new"));
    }
    game.choose("The host confirms it");
    game.choose("Trust the new certificate and join");
    game.reach("Password needed");
    game.write("sesame");
    game.press(KeyCode::Enter);
    game.await_play();
    assert_eq!(game.get::<Settings>().servers.recent, [address.to_string()]);

    for (command, title, sentence) in [
        ("kick #0 calm down", "Kicked", "Kicked by the host: calm down."),
        ("ban #0", "Banned", "Banned from this server."),
    ] {
        station.console.run(command);
        game.reach(title);
        assert!(game.shows(sentence));
        station
            .console
            .run(&format!("unban {}", Key::load_or_create(game.folder.path()).unwrap().id()));
        game.press(KeyCode::Enter);
        game.await_play();
    }
    drop(station);
    game.reach("Server shut down");
    game.choose("Back");
    game.reach(NAME);
}

#[test]
fn the_pause_menu_freezes_a_solo_game_with_its_bots() {
    let mut game = Game::with("");
    game.choose("Against bots");
    game.choose("Play");
    game.await_play();
    game.press(KeyCode::Escape);
    game.reach("Paused");
    let clock = |game: &Game| game.get::<CurrentFrame>().seconds_since(default());
    let (before, start) = (clock(&game), Instant::now());
    game.until("three seconds have passed", |_| start.elapsed().as_secs() >= 3);
    assert_eq!((clock(&game), game.get::<CurrentFrame>().standings.len()), (before, 8));
    let resumed = Instant::now();
    game.choose("Resume");
    game.until("the clock goes on", |game| clock(game) > before + 0.5);
    // The view may have been as far behind as the longest frame before the pause.
    assert!(clock(&game) - before < resumed.elapsed().as_secs_f64() + 1.5);
}

#[test]
fn a_solo_player_is_not_attacked_behind_the_card_of_keys() {
    let mut game = Game::with("");
    game.app.world_mut().resource_mut::<Settings>().hud.show_keys = true;
    game.choose("Against bots");
    game.choose("Play");
    game.until("the game waits", |game| {
        *game.get::<Focus>() == Focus::Away && game.get::<Connection>().frozen
    });
    game.press(KeyCode::Enter);
    game.until("it goes on", |game| !game.get::<Connection>().frozen);
}

#[test]
fn a_game_against_bots_has_the_map_the_mode_and_the_count_that_were_chosen_and_no_port() {
    let mut game = Game::with("");
    let map = game.folder.path().join("my yard.toml");
    let yard = "version = 1\nname = 'Yard'\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }]\n\
                box = [{ at = [0, -1, 0], size = [30, 1, 30], material = 'm' }]";
    std::fs::write(&map, yard).unwrap();
    game.choose("Against bots");
    game.go_to("Map");
    game.press(KeyCode::ArrowLeft);
    game.choose("Play");
    game.reach("Cannot start");
    game.press(KeyCode::Escape);
    game.go_to("File");
    game.write(&format!("\"{}\" ", map.display()));
    game.choose("Mode");
    game.go_to("Bots");
    game.write("19");
    game.choose("Play");
    game.await_play();
    let frame = game.get::<CurrentFrame>();
    assert_eq!(
        (&*frame.rules.map.name, &*frame.status.title, frame.others().count()),
        ("Yard", "Team deathmatch", 19)
    );
    assert!(game.app.world_mut().non_send_mut::<Connector>().session().unwrap().hosted().is_none());
}

#[test]
fn a_number_is_typed_with_a_point_or_a_comma_dropped_with_escape_and_refused_out_of_range() {
    let mut game = Game::with("");
    game.choose("Settings");
    game.press(KeyCode::ArrowRight);
    game.go_to("Sensitivity");
    for (typed, key, kept) in [
        ("0.314", KeyCode::Enter, 0.314),
        ("1,275", KeyCode::Enter, 1.275),
        ("9", KeyCode::Escape, 1.275),
        ("250", KeyCode::Enter, 1.275),
    ] {
        game.write(typed);
        game.press(key);
        assert_eq!(
            (game.get::<Settings>().input.sensitivity, game.get::<Menu>().title),
            (kept, "Settings")
        );
    }
    assert!(game.shows("1.275") && game.shows("from 0.001 to 100"));
    let saved = std::fs::read_to_string(game.folder.path().join("settings.toml")).unwrap();
    assert!(saved.contains("sensitivity = 1.275\n"), "{saved}");
}

#[test]
fn no_weapon_effect_or_wound_needs_a_shader_that_loading_has_not_made() {
    let mut game = Game::with("[graphics]\nshadows = true\nssao = true");
    game.choose("Against bots");
    game.choose("Play");
    game.await_play();
    let pipelines = |game: &Game| {
        let world = game.app.sub_app(RenderApp).world();
        let all = world.resource::<PipelineCache>().pipelines();
        Vec::from_iter(all.map(|pipeline| format!("{:?}", pipeline.descriptor)))
    };
    let ready = pipelines(&game);
    game.app.world_mut().resource_mut::<Settings>().controls.bind(
        Action::Fire,
        0,
        Some(Binding::Key(KeyCode::KeyF)),
    );
    for (slot, key) in (0..).zip([KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3]) {
        game.until("the weapon has fired", |game| {
            let before = game.get::<CurrentFrame>().state.weapon;
            [key, KeyCode::KeyF].into_iter().for_each(|key| game.press(key));
            before.slot == slot && game.get::<CurrentFrame>().state.weapon.shots > before.shots
        });
    }
    game.until("the player is wounded", |game| game.get::<CurrentFrame>().health < 100);
    game.press(KeyCode::F3);
    assert_eq!(pipelines(&game)[ready.len()..], [""; 0]);
}

#[test]
fn a_game_that_keeps_to_this_machine_is_joined_by_its_invitation_and_run_by_its_host() {
    let (mut host, mut friend) = (Game::with("name = 'Ada'"), Game::with("name = 'Bo'"));
    let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    host.choose("Host");
    host.go_to("Bots");
    host.write("0");
    host.go_to("Port");
    (0..5).for_each(|_| host.stroke_of(KeyCode::Backspace, Logical::Backspace, None));
    host.write(&port.to_string());
    host.choose("Keep to this machine");
    host.choose("Open the port and play");
    host.await_play();
    host.press(KeyCode::Escape);
    host.reach("Menu");
    assert!(host.shows("Only this machine can join"));
    // There is no clipboard here, so it is shown.
    host.choose("Copy the invitation");
    let pasted = host.get::<Notice>().0.clone();
    let fingerprint = Identity::load_or_create(host.folder.path()).unwrap().fingerprint();
    assert!(pasted.ends_with(&format!("holdover://127.0.0.1:{port}#{fingerprint}")), "{pasted}");
    friend.join(pasted);
    friend.until("play", |friend| {
        host.app.update();
        *friend.get::<Focus>() == Focus::Playing
    });

    let mut both = [host, friend];
    let mut until =
        |what: &str, who: usize, line: &str, condition: &dyn Fn(&mut [Game; 2]) -> bool| {
            both[who].app.world_mut().resource_mut::<Outgoing>().chat =
                Some(Said { text: line.into(), to_team: false });
            let start = Instant::now();
            while !condition(&mut both) {
                assert!(start.elapsed().as_secs() < 60, "{what}");
                both.iter_mut().for_each(|game| game.app.update());
            }
        };
    until("the vote shows", 0, "!vote restart", &|[_, friend]| {
        friend.shows("Restart the match? It needs 2")
    });
    until("the key votes", 0, "", &|[_, friend]| {
        friend.press(KeyCode::F2);
        friend.shows("Restart the match? No")
    });
    until("the pause shows", 0, "/pause", &|[_, friend]| {
        friend.get::<Connection>().frozen && friend.shows("Paused")
    });
    let [host, friend] = &mut both;
    host.choose("Players");
    host.choose("Bo");
    assert!(host.shows("Muted"));

    host.app.world_mut().resource_mut::<Outgoing>().chat =
        Some(Said { text: "/quit".into(), to_team: false });
    host.reach("Server shut down");
    friend.reach("Server shut down");
}

#[test]
fn a_faulty_settings_file_is_shown_with_its_line_and_kept_when_a_binding_is_changed() {
    let typed = "# Mine\nname = \"Ada\n";
    let mut game = Game::with(typed);
    game.until("the fault is shown", |game| game.shows("line 2"));
    game.choose("Settings");
    (0..2).for_each(|_| game.press(KeyCode::ArrowRight));
    game.go_to("Jump");
    game.press(KeyCode::ArrowRight);
    game.press(KeyCode::Enter);
    game.press(KeyCode::KeyR);
    assert!(game.shows("shares a binding with Reload") && game.shows("settings.faulty-1.toml"));
    let (_, saved) = Store::open(game.folder.path(), &[]).unwrap();
    assert_eq!(
        saved.controls.of(Action::Jump)[..2],
        [KeyCode::Space, KeyCode::KeyR].map(Binding::Key)
    );
    assert_eq!(
        std::fs::read_to_string(game.folder.path().join("settings.faulty-1.toml")).unwrap(),
        typed
    );
}

#[test]
fn a_gamepad_drives_the_menus() {
    let mut game = Game::with("");
    let mut hold = |button: Option<GamepadButton>, stick: f32| {
        let mut pad = Gamepad::default();
        pad.analog_mut().set(GamepadAxis::LeftStickY, stick);
        button.into_iter().for_each(|button| pad.digital_mut().press(button));
        let pad = game.app.world_mut().spawn(pad).id();
        game.app.world_mut().run_schedule(Update);
        game.app.world_mut().despawn(pad);
        game.app.update();
        game.get::<Menu>().title
    };
    hold(None, 1.0);
    hold(Some(GamepadButton::DPadUp), 0.0);
    assert_eq!(
        [GamepadButton::South, GamepadButton::East].map(|button| hold(Some(button), 0.0)),
        ["Settings", NAME]
    );
}

/// It counts the threads of its process, so it runs again in one of its own.
#[cfg(target_os = "linux")]
#[test]
fn leaving_and_joining_twenty_times_leaks_nothing() {
    if std::env::var_os("ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output =
            alone.arg("leaving_and_joining_twenty_times").env("ALONE", "1").output().unwrap();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    let mut game = Game::with("");
    let holdings = |game: &mut Game| {
        let world = game.app.world_mut();
        let assets =
            [world.resource::<Assets<Mesh>>().len(), world.resource::<Assets<Image>>().len()];
        let entities = world
            .query_filtered::<(), Or<(With<GlobalTransform>, With<Node>)>>()
            .iter(world)
            .count();
        [entities, assets[0], assets[1], std::fs::read_dir("/proc/self/task").unwrap().count()]
    };
    let visit = |game: &mut Game| {
        game.choose("Against bots");
        game.choose("Play");
        game.await_play();
        game.press(KeyCode::Escape);
        game.choose("Leave");
        game.reach(NAME);
    };
    // Glyphs are drawn in the first visit.
    visit(&mut game);
    let first = holdings(&mut game);
    (0..20).for_each(|_| visit(&mut game));
    let what = format!("{:?} has shrunk to {first:?}", holdings(&mut game));
    game.until(&what, |game| holdings(game).iter().zip(first).all(|(&now, first)| now <= first));
}

#[test]
fn a_solo_game_is_listed_and_can_be_paused_stepped_and_wound_back() {
    let mut game = Game::with("");
    game.choose("Range");
    game.await_play();
    let start = game.get::<CurrentFrame>().sight.stamp.own.ticks();
    game.until("two seconds", |game| {
        game.get::<CurrentFrame>().sight.stamp.own.ticks() > start + 256.0
    });
    game.press(KeyCode::Escape);
    game.choose("Leave");
    let folder = game.folder.path().join("replays");
    game.until("the replay is whole", |_| {
        let mut files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.any(|path| {
            holdover_shared::files::read_summary(&path).is_ok_and(|own| own.is_complete)
        })
    });
    std::fs::write(folder.join("notes.replay"), "not one").unwrap();
    game.choose("Replays");
    game.until("the list", |game| game.shows("Practice") && game.shows("Unreadable"));
    game.choose("The Range");
    game.await_play();

    let seconds = |game: &Game| game.get::<crate::session::Watching>().0.as_ref().unwrap().seconds;
    game.until("half a second", |game| seconds(game) > 0.5);
    game.press(KeyCode::Space);
    let paused_at = seconds(&game);
    assert!(game.shows("As seen by") && game.get::<CurrentFrame>().state.alive);
    [KeyCode::Period, KeyCode::Period, KeyCode::Comma].into_iter().for_each(|key| game.press(key));
    assert!((seconds(&game) * 128.0 - (paused_at * 128.0 + 0.01).floor() - 1.0).abs() < 1e-3);
    game.press(KeyCode::KeyV);
    assert!(game.shows("Behind") && game.get::<CurrentFrame>().is_spectating());
    game.press(KeyCode::ArrowLeft);
    assert_eq!(seconds(&game), 0.0);
    game.press(KeyCode::Escape);
    game.choose("Leave");
    game.reach("Replays");
}
