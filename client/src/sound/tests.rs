//! Listens to the mixed samples, without a device.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy::time::{TimePlugin, TimeUpdateStrategy};
use holdover_server::Config;
use holdover_shared::protocol::Hello;
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Aim, Buttons, Design};

use super::mixer::{MAX_VOICES, RATE};
use super::*;
use crate::session::{Connector, Outgoing, Session, Source};

const FRAME: Duration = Duration::from_millis(10);

fn mixer() -> Mixer {
    let mut mixer = Mixer::default();
    mixer.volume = 1.0;
    mixer
}

fn mixed(mixer: &mut Mixer, seconds: f32) -> Vec<Vec2> {
    let mut frames = vec![Vec2::ZERO; (seconds * RATE as f32).round() as usize];
    frames.chunks_mut(128).for_each(|block| mixer.fill(block));
    frames
}

/// The root mean square in each ear.
fn loudness(frames: &[Vec2]) -> Vec2 {
    (frames.iter().map(|frame| frame * frame).sum::<Vec2>() / frames.len() as f32).map(f32::sqrt)
}

#[test]
fn a_sound_is_louder_in_the_nearer_ear_whichever_way_the_head_is_turned() {
    let bank = Bank::default();
    for yaw in [0.0, 1.0, 3.0, -2.0] {
        let ears = Isometry3d::new(Vec3::new(40.0, 2.0, -7.0), Quat::from_rotation_y(yaw));
        let [left, right, ahead] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Z].map(|way| {
            let mut mixer = mixer();
            mixer.ears = ears;
            mixer.play(bank.plain(Sound::Shot(default()), Some(ears * (way * 10.0))));
            loudness(&mixed(&mut mixer, 0.3))
        });
        assert!(left.x > 3.0 * left.y && right.y > 3.0 * right.x, "{left} {right}");
        assert!(left.y > 0.0 && (ahead.x / ahead.y - 1.0).abs() < 0.01, "{left} {ahead}");
    }
}

/// How much of the left ear's sound is in its high pitches.
fn treble(frames: &[Vec2]) -> f32 {
    loudness(&Vec::from_iter(frames.windows(2).map(|pair| pair[1] - pair[0]))).x
        / loudness(frames).x
}

#[test]
fn a_sound_is_later_in_the_far_ear_duller_from_behind_and_muffled_by_a_wall() {
    let shot = |at: Vec3, cover| {
        let mut mixer = mixer();
        mixer.play(Voice {
            cover,
            ..Bank::default().plain(Sound::Shot(default()), Some(at * 10.0))
        });
        mixed(&mut mixer, 0.3)
    };
    let onsets =
        [0, 1].map(|ear| shot(Vec3::X, 0.0).iter().position(|frame| frame[ear] != 0.0).unwrap());
    assert_eq!(onsets[0] - onsets[1], 26);
    let [ahead, behind, walled] =
        [shot(Vec3::NEG_Z, 0.0), shot(Vec3::Z, 0.0), shot(Vec3::NEG_Z, 1.0)];
    let trebles = [&ahead, &behind, &walled].map(|frames| treble(frames));
    assert!(trebles.is_sorted_by(|a, b| *a > 1.3 * b), "{trebles:?}");
    assert!(loudness(&walled).x < 0.55 * loudness(&ahead).x);
}

#[test]
fn a_block_covers_a_sound_wholly_a_barrier_hardly_and_the_wall_that_it_comes_from_not_at_all() {
    let mut config = Config::default();
    config.map = "arena".into();
    let mut frame = Session::staged(config, &Hello::default()).unwrap().first_frame().unwrap();
    Arc::make_mut(&mut frame.view).camera = Vec3::new(2.5, 1.66, 11.0);
    let covers =
        [[12.0, 1.0, 8.0], [2.5, 0.3, 5.5], [5.5, 1.5, 9.0]].map(|at| cover(&frame, at.into()));
    assert!(covers[0] == 1.0 && (0.0..0.7).contains(&covers[1]) && covers[2] == 0.0, "{covers:?}");
}

#[test]
fn a_sound_fades_with_distance_to_silence() {
    let bank = Bank::default();
    let levels = [1.0, 3.0, 8.0, 20.0, 29.0, 30.0].map(|metres| {
        let mut mixer = mixer();
        mixer.play(bank.plain(Sound::Step("stone"), Some(Vec3::Z * metres)));
        loudness(&mixed(&mut mixer, 0.3)).x
    });
    assert!(levels.is_sorted_by(|a, b| a > b) && levels[5] == 0.0, "{levels:?}");
    assert!(levels[4] < levels[0] / 100.0, "it does not end abruptly: {levels:?}");
}

#[test]
fn a_repeated_sound_never_has_the_same_take_or_pitch_twice_running() {
    let mut bank = Bank::default();
    let shots: Vec<_> = (0..50).map(|_| bank.varied(Sound::Shot(default()), None)).collect();
    assert!(shots.is_sorted_by(|a, b| a.samples != b.samples && a.pitch != b.pitch));
}

#[test]
fn a_flood_of_sounds_keeps_the_loudest_and_does_not_clip() {
    let steady = |gain| Voice {
        samples: [1.0; 999].into(),
        gain,
        place: None,
        cover: 0.0,
        pitch: 1.0,
        played_s: 0.0,
    };
    let mut crowd = mixer();
    [0.002].into_iter().chain([0.001; 500]).for_each(|gain| crowd.play(steady(gain)));
    let voices = mixed(&mut crowd, 0.01)[0].length() / 0.001;
    assert_eq!(voices.round() as usize, MAX_VOICES + 1);
    (0..500).for_each(|_| crowd.play(steady(1.0)));
    assert!(mixed(&mut crowd, 0.01).iter().all(|frame| frame.max_element() <= 1.0));
}

#[test]
fn the_tune_and_the_wind_loop_without_a_gap_or_a_click() {
    let bank = Bank::default();
    for sound in [Sound::Tune, Sound::Wind] {
        let voice = bank.plain(sound, None);
        let (mut mixer, length) = (mixer(), voice.samples.len() as f64 / f64::from(RATE));
        mixer.set_loops([(0, Voice { played_s: length - 1.0, ..voice })]);
        let frames = mixed(&mut mixer, 2.0);
        let seam = RATE as usize;
        let steps: Vec<_> = frames.windows(2).map(|pair| (pair[1].x - pair[0].x).abs()).collect();
        let greatest = |steps: &[f32]| steps.iter().copied().fold(0.0, f32::max);
        assert!(greatest(&steps[seam - 2..seam + 2]) < greatest(&steps[..seam - 2]), "{sound:?}");
        for side in [seam - 441..seam, seam..seam + 441] {
            assert!(loudness(&frames[side]).x > loudness(&frames).x / 10.0, "{sound:?}");
        }
    }
}

/// The game on the range, with everything but a picture and a device.
struct Listener {
    app: App,
    heard: Vec<Sound>,
    _folder: tempfile::TempDir,
}

impl Listener {
    fn at(feet: Vec3, yaw: f32, pitch: f32) -> Self {
        let mut session = Session::staged(Config::default(), &Hello::default()).unwrap();
        let first = session.first_frame().unwrap();
        session.host().unwrap().teleport(first.me, feet, Aim::from_degrees(yaw, pitch), false);
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        app.add_plugins((TimePlugin, crate::frame::plugin, crate::session::plugin))
            .add_plugins((crate::scene::happenings::plugin, mixing))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(Settings::default())
            .insert_resource(first)
            .insert_non_send(Connector::playing(folder.path(), Source::Server(Box::new(session))));
        app.update();
        app.insert_resource(crate::frame::Connection::default());
        let mut listener = Self { app, heard: Vec::new(), _folder: folder };
        listener.listen(1.0, Intent::default());
        listener.heard.clear();
        listener
    }

    fn seen(&self) -> &CurrentFrame {
        self.app.world().resource()
    }

    /// What `intent` presses is pressed once.
    fn listen(&mut self, seconds: f32, mut intent: Intent) -> Vec<Vec2> {
        let frame = |_| {
            let last = self.seen().0.clone();
            self.app.world_mut().resource_mut::<Outgoing>().intent = intent;
            intent.pressed = Buttons::NONE;
            self.app.world_mut().non_send_mut::<Connector>().session().unwrap().wait(FRAME);
            self.app.update();
            let cues = cues::of_frame(&last, self.seen(), self.app.world().resource());
            self.heard.extend(cues.iter().map(|cue| cue.sound));
            mixed(&mut self.app.world().resource::<Speakers>().mixer(), FRAME.as_secs_f32())
        };
        (0..(seconds * 100.0) as u32).flat_map(frame).collect()
    }

    fn press(&mut self, pressed: Buttons, seconds: f32) -> Vec<Sound> {
        self.listen(seconds, Intent { pressed, ..Intent::default() });
        std::mem::take(&mut self.heard)
    }
}

#[test]
fn the_weapon_is_heard_through_a_magazine_a_dry_pull_a_reload_and_a_change_of_mode() {
    use Sound::*;
    let mut listener = Listener::at(Vec3::new(0.0, 0.02, -14.0), 0.0, 85.0);
    let wind = loudness(&listener.listen(0.5, Intent::default())).x;
    let fire =
        loudness(&listener.listen(4.0, Intent { held: Buttons::FIRE, ..Intent::default() })).x;
    assert!(wind > 0.0 && fire > 10.0 * wind, "{wind} {fire}");
    assert_eq!(std::mem::take(&mut listener.heard), [Shot(Default::default()), Case].repeat(50));
    listener.listen(0.1, Intent::default());
    assert_eq!(listener.press(Buttons::FIRE, 4.0), [DryFire, MagazineOut, MagazineIn, Bolt]);
    assert_eq!(listener.press(Buttons::FIRE_MODE, 0.2), [Selector]);
}

#[test]
fn what_is_hit_decides_the_sound() {
    let rules = Listener::at(Vec3::ZERO, 0.0, 0.0).seen().rules.clone();
    let mut heard = BTreeSet::new();
    for target in rules.map.targets.iter().filter(|target| target.rail.is_none()).take(12) {
        heard.extend(Listener::at(target.at + Vec3::Z * 1.5, 0.0, -41.0).press(Buttons::FIRE, 0.2));
    }
    for ground in [Vec3::new(0.0, 0.1, 6.0), Vec3::new(0.0, 0.02, -14.0)] {
        heard.extend(Listener::at(ground, 0.0, -80.0).press(Buttons::FIRE, 0.2));
    }
    let expected = [Sound::TargetRing, Sound::Impact("stone"), Sound::Impact("earth")];
    assert!(expected.iter().all(|sound| heard.contains(sound)), "{heard:?}");
}

#[test]
fn a_step_is_heard_whenever_a_foot_comes_down_and_a_landing_after_a_jump() {
    let mut listener = Listener::at(Vec3::new(0.0, 0.02, -14.0), 0.0, 0.0);
    let run = Intent { walk: Vec2::Y, ..Intent::default() };
    listener.listen(0.5, run);
    listener.heard.clear();
    // At a run, two paces take 0.54 s.
    listener.listen(2.7, run);
    assert_eq!(listener.heard, [Sound::Step("earth"); 10]);
    listener.press(Buttons::NONE, 1.0);
    assert_eq!(listener.press(Buttons::JUMP, 1.5), [Sound::Land]);
}

#[test]
fn the_radio_is_heard_from_its_side_until_it_is_paused_and_then_goes_on_where_it_was() {
    let radio = Listener::at(Vec3::ZERO, 0.0, 0.0).seen().rules.map.radios().next().unwrap();
    let mut listener = Listener::at(radio.with_y(0.1) + Vec3::Z * 1.2, 90.0, 0.0);
    let mut switch = |seconds| {
        let played = listener.seen().tune_played(0);
        let level = loudness(&listener.listen(seconds, Intent::default()));
        listener.app.world_mut().resource_mut::<Outgoing>().request =
            Some(holdover_shared::protocol::Request::SwitchRadio(0));
        assert_eq!(listener.press(Buttons::NONE, 0.5), [Sound::RadioSwitch]);
        (played, level)
    };
    let [(start, playing), (none, paused), (resumed, _)] = [2.0, 5.0, 0.1].map(&mut switch);
    assert!(playing.y > 2.0 * playing.x && playing.y > 3.0 * paused.y, "{playing} {paused}");
    assert!(none.is_none() && (resumed.unwrap() - start.unwrap() - 2.5).abs() < 0.1);
}

#[test]
fn a_thing_is_heard_as_its_kind_says_when_it_appears_is_taken_is_dropped_and_goes() {
    use holdover_shared::things::{self, Kind, Place};
    let mut listener = Listener::at(Vec3::new(0.0, 0.02, -14.0), 0.0, 0.0);
    let (me, place) = (listener.seen().me, Place::at(Vec3::NEG_Z * 16.0));
    let mut heard_after = |job: &mut dyn FnMut(&mut holdover_server::Game)| {
        let mut connector = listener.app.world_mut().non_send_mut::<Connector>();
        connector.session().unwrap().host().unwrap().with_game(job);
        listener.press(Buttons::NONE, 0.3)
    };
    let flag = "name = 'Flag'\nsounds = { appears = 'go', taken = 'rattle', moves = 'thud', vanishes = 'fanfare' }";
    let (mut kind, mut id) = Default::default();
    let heard = [
        heard_after(&mut |game| kind = game.things.define(Kind::from_toml(flag).unwrap()).unwrap()),
        heard_after(&mut |game| id = game.things.add(kind, place).unwrap()),
        heard_after(&mut |game| {
            game.things.change(id, |flag| flag.place = Place::Carried(me)).unwrap()
        }),
        heard_after(&mut |game| game.things.change(id, |flag| flag.place = place).unwrap()),
        heard_after(&mut |game| game.things.remove(id)),
    ];
    let expected =
        [things::Sound::Go, things::Sound::Rattle, things::Sound::Thud, things::Sound::Fanfare];
    assert_eq!(heard.concat(), expected.map(Sound::Thing));
}

#[test]
fn every_sound_has_a_file_of_mono_samples_at_the_mixers_rate() {
    use rodio::{Decoder, Source};
    for file in std::fs::read_dir("../assets/sounds").unwrap() {
        let decoder = Decoder::new_wav(std::fs::File::open(file.unwrap().path()).unwrap()).unwrap();
        assert_eq!((decoder.channels().get(), decoder.sample_rate().get()), (1, RATE));
    }
    let (bank, grounds) = (Bank::default(), ["stone", "wood", "metal", "earth"]);
    let impacts = grounds.into_iter().chain(["glass", "body", "paper"]).map(Sound::Impact);
    let designs = [Design::Kestrel, Design::Heron, Design::Shrike, Design::Condor, Design::Puffin];
    let shots = [Sound::Shot, Sound::FarShot].into_iter().flat_map(|sound| designs.map(sound));
    let others = [
        Sound::Blast,
        Sound::FarBlast,
        Sound::Bounce,
        Sound::MoverStart,
        Sound::MoverStop,
        Sound::Draw,
        Sound::Beep,
        Sound::Go,
        Sound::Foul,
        Sound::Finish,
        Sound::Hit,
        Sound::HeadHit,
        Sound::Kill,
        Sound::Hurt,
    ];
    for sound in impacts.chain(grounds.map(Sound::Step)).chain(others).chain(shots) {
        assert!(
            bank.plain(sound, None).samples.iter().any(|sample| sample.abs() > 0.5),
            "{sound:?}"
        );
    }
}
