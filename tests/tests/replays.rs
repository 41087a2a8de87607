//! A replay shows what happened and what each player saw, whatever has become of its file.

#[path = "support/duel.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod duel;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use holdover_server::Config;
use holdover_shared::files;
use holdover_shared::link::Faults;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Said};
use holdover_shared::replay::{Playback, Replay};
use holdover_shared::replica::{Event, Frame};
use holdover_shared::time::TickRate;
use holdover_shared::view::View;
use holdover_tests::pilots::{Marksman, Pilot, Roamer};
use holdover_tests::scenarios::{self, crew};
use holdover_tests::{Setup, Stage, Who, hostile};
use rand::{Rng, SeedableRng};

/// Has `play` play on a stage that `change` sets up. Returns the file with what that returned.
fn record<R>(
    change: impl FnOnce(&mut Setup),
    play: impl FnOnce(&mut Stage) -> Result<R>,
) -> Result<(Vec<u8>, R)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("match.replay");
    let mut setup = Setup { link: Faults::LOSSY, players: 6, ..Setup::simulated(1) };
    (setup.server.map, setup.server.mode) = ("arena".into(), None);
    let limits = &mut setup.server.deathmatch;
    (limits.warm_up_seconds, limits.frag_limit) = (0.0, 0);
    setup.server.record_file = Some(path.clone());
    change(&mut setup);
    let outcome = play(&mut Stage::new(setup)?)?;
    Ok((std::fs::read(path)?, outcome))
}

fn read(bytes: &[u8]) -> Replay {
    Replay::read(bytes.to_vec().into()).unwrap()
}

/// Puts the clock at the instant of a player's own body, in ticks.
fn seek_to(playback: &mut Playback, ticks: f64) -> Frame {
    playback.seek(0.0);
    let start = playback.advance(0.0).sight.stamp.own.ticks();
    playback.seek(playback.replay().rules().rate.millis(ticks - start) / 1000.0);
    playback.advance(0.0)
}

/// A fight among marksmen. Returns every frame that the first of them had on their screen.
fn fight(stage: &mut Stage, seconds: f64) -> Result<Vec<View>> {
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Marksman::juggling);
    let (seen, mut pilot) = (Rc::new(RefCell::new(Vec::new())), Marksman::juggling(9));
    let screen = seen.clone();
    stage[everyone[0]].play(move |view: &View, dt| {
        screen.borrow_mut().push(view.clone());
        pilot.steer(view, dt)
    });
    stage.run(seconds);
    stage.cease_fire();
    Ok(seen.take())
}

fn sample() -> Vec<u8> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").unwrap();
    std::fs::read(Path::new(&folder).join("samples/2/match.replay")).unwrap()
}

#[test]
fn each_shot_is_shown_in_the_very_frame_that_it_was_aimed_from() -> Result<()> {
    for (map, hz) in [("arena", 128), ("foundry", 30)] {
        let on = |setup: &mut Setup| {
            (setup.server.map, setup.server.tick_rate) =
                (map.into(), TickRate::try_from(hz).unwrap());
        };
        let (bytes, seen) = record(on, |stage| fight(stage, 60.0))?;
        let (replay, mut shots) = (read(&bytes), 0);
        let audit = replay.audit(|_| {});
        assert_eq!((audit.confirmed, &audit.fault), (audit.shots, &None));

        let mut playback = Playback::new(replay);
        playback.sit_in(Some(seen[0].me));
        while playback.seconds() < playback.replay().summary().seconds {
            let frame = playback.advance(1.0 / 50.0);
            let Some(shot) = frame.shots().last() else { continue };
            let then =
                seen.iter().find(|view| view.sight == frame.sight).expect("it was on screen");
            assert_eq!(frame.line_of_sight(), then.line_of_sight());
            assert_eq!(shot.seen.scene, then.scene);
            shots += 1;
        }
        assert!(shots > 10, "{shots} shots on {map}");
    }
    Ok(())
}

#[test]
fn between_shots_a_players_eyes_weapon_and_opponents_are_as_they_were() -> Result<()> {
    let (bytes, seen) = record(|_| {}, |stage| fight(stage, 20.0))?;
    let (mut playback, mut errors) = (Playback::new(read(&bytes)), [const { Vec::new() }; 4]);
    let (mut same_rounds, mut hidden) = (0, 0);
    for then in seen.iter().skip(600).step_by(17).filter(|view| view.state.alive) {
        playback.sit_in(None);
        let own = seek_to(&mut playback, then.sight.stamp.own.ticks()).sight.stamp.own;
        playback.sit_in(Some(then.me));
        let frame = playback.advance(0.0);
        assert_eq!((frame.me, frame.sight.stamp.own), (then.me, own));
        errors[0].push(frame.eye.position.distance(then.eye.position));
        errors[1].push(frame.rotation().angle_between(then.rotation()).to_degrees());
        let shown = then.others().filter_map(|own| Some((own, frame.scene.figure(own.id)?)));
        errors[2].extend(shown.map(|(then, now)| then.pose.feet.distance(now.pose.feet)));
        let present = &frame.hindsight.as_ref().unwrap().present;
        let pairs = present.iter().filter_map(|own| Some((own, frame.scene.figure(own.id)?)));
        errors[3].extend(pairs.map(|(now, shown)| now.pose.feet.distance(shown.pose.feet)));
        same_rounds += usize::from(frame.state.weapon.rounds == then.state.weapon.rounds);
        let marked = &frame.hindsight.as_ref().unwrap().hidden;
        hidden += marked.iter().filter(|&&id| then.scene.figure(id).is_none()).count();
    }
    let count = errors[0].len();
    let [eye_m, aim_degrees, others_m, present_m] = errors.map(|mut all| {
        all.sort_by(f32::total_cmp);
        all[all.len() * 9 / 10]
    });
    assert!(
        eye_m < 0.01 && others_m < 0.03 && aim_degrees < 1.0,
        "{eye_m} {others_m} {aim_degrees}"
    );
    assert!(present_m > 0.3, "the server's present is {present_m} m ahead");
    assert!(same_rounds * 10 > count * 9 && hidden > 10, "{same_rounds} of {count}; {hidden}");
    Ok(())
}

#[test]
fn a_seek_in_either_direction_gives_the_holes_scores_and_things_that_a_spectator_had() -> Result<()>
{
    let harbour = |setup: &mut Setup| {
        (setup.server.map, setup.server.bots, setup.link) = ("harbour".into(), 8, Faults::NONE);
    };
    let (bytes, mut frames) = record(harbour, |stage| {
        let guest = holdover_tests::Guest { spectate: true, ..stage.guest("Watcher") };
        let watcher = stage.join_as(guest)?;
        let frames = (0..40).map(|_| {
            stage.run(3.0);
            let frame = stage[watcher].frame().clone();
            stage.run(0.05);
            let is_quiet = |later: &Frame| {
                (&later.holes, &later.standings, &later.things)
                    == (&frame.holes, &frame.standings, &frame.things)
            };
            is_quiet(stage[watcher].frame()).then_some(frame)
        });
        Ok(Vec::from_iter(frames.flatten()))
    })?;
    let mut playback = Playback::new(read(&bytes));
    frames.reverse();
    frames.rotate_left(7);
    assert!(frames.len() > 10 && frames.iter().any(|frame| frame.holes.len() > 100));
    for then in &frames {
        assert_eq!(seek_to(&mut playback, then.sight.stamp.view.ticks()).scene, then.scene);
        // A spectator is told of these as they happen, and sees the others a little later.
        let frame = seek_to(&mut playback, then.sight.stamp.view.ticks() + 5.0);
        assert_eq!((&frame.holes, &frame.things), (&then.holes, &then.things));
        assert!(then.standings.values().all(|own| frame.standings[&own.id] == *own));
    }
    assert!(playback.replay().highlights().iter().any(|own| own.kill.is_some()));
    Ok(())
}

#[test]
fn players_who_never_rest_take_under_30_kb_a_minute_each() -> Result<()> {
    let play = |stage: &mut Stage| {
        let everyone = stage.join_all(|_| {})?;
        crew(stage, &everyone, Roamer::new);
        stage.run(60.0);
        Ok(())
    };
    let (bytes, ()) = record(|setup| setup.players = 4, play)?;
    let replay = read(&bytes);
    let rate =
        (bytes.len() - replay.level_bytes()) as f64 / 4.0 / (replay.summary().seconds / 60.0);
    assert!(rate < 30_000.0, "{rate}");
    Ok(())
}

#[test]
fn recording_changes_nothing_that_a_client_is_sent() -> Result<()> {
    let trace = |stage: &mut Stage| fight(stage, 5.0).map(|_| stage.trace());
    let mut unrecorded = None;
    let (_, recorded) = record(|setup| unrecorded = Some(setup.clone()), trace)?;
    let mut setup = unrecorded.unwrap();
    setup.server.record_file = None;
    assert_eq!(trace(&mut Stage::new(setup)?)?, recorded);
    Ok(())
}

#[test]
fn rockets_doors_and_lifts_are_judged_again_too() -> Result<()> {
    for name in ["movers", "projectiles"] {
        let file = tempfile::NamedTempFile::new()?;
        let scenario = scenarios::named(name).unwrap();
        let mut setup = Setup { seconds: 20.0, ..scenario.setup(Setup::simulated(2)) };
        setup.server.record_file = Some(file.path().into());
        scenario.play(setup)?;
        let audit = files::read_replay(file.path())?.audit(|_| {});
        assert!(audit.shots > 10 && audit.fault.is_none(), "{name}: {audit:?}");
    }
    Ok(())
}

#[test]
fn each_match_is_a_file_with_its_result_and_nothing_private() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (mut stage, [winner, loser]): (_, [Who; 2]) =
        duel::arena(ModeName::TeamDeathmatch, |config: &mut Config| {
            (config.record, config.password) = (Some(folder.path().into()), "sesame-seed".into());
            (config.motd, config.deathmatch.team_frag_limit) = ("Join 192.0.2.7".into(), 1);
        })?;
    stage[winner].replica().say(&Said { text: "go left".into(), to_team: true });
    stage[winner].replica().say(&Said::to_all("good luck"));
    duel::kill(&mut stage, winner, loser)?;
    stage.until("the next match", |stage| stage[winner].view().status.phase == Phase::WarmUp)?;
    stage.run(2.0);
    drop(stage);

    let paths = Vec::from_iter(folder.path().read_dir()?.map(|entry| entry.unwrap().path()));
    let mut summaries =
        Vec::from_iter(paths.iter().map(|path| (files::read_summary(path).unwrap(), path)));
    summaries.sort_by(|a, b| b.0.seconds.total_cmp(&a.0.seconds));
    let [(summary, path), _] = &summaries[..] else { panic!("{paths:?}") };
    let (best, replay) = (&summary.scores.players[0], files::read_replay(path)?);
    assert!(summary.is_complete && summary.scores.result().ends_with(" wins 1 to 0"));
    assert_eq!((&*best.name, best.kills, best.damage, best.hits), ("Player 1", 1, 100, best.shots));
    assert_eq!((replay.summary(), replay.highlights().len()), (summary, 1));

    let (mut playback, mut lines) = (Playback::new(replay), Vec::new());
    playback.sit_in(Some(holdover_shared::sim::PlayerId(0)));
    while playback.seconds() < summary.seconds {
        lines.extend(playback.advance(0.1).events.into_iter().filter_map(|event| match event {
            Event::Chat { said, .. } if !said.text.ends_with("joined") => Some(said.text),
            _ => None,
        }));
    }
    assert_eq!(lines, ["good luck"]);
    assert!(!std::fs::read(path)?.windows(6).any(|bytes| bytes == b"sesame"));
    Ok(())
}

#[test]
fn a_flood_of_chat_in_a_pause_spoils_no_replay_and_leaves_nobody_deaf() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (mut stage, [ada, _]) =
        duel::arena(ModeName::Deathmatch, |config| config.record = Some(folder.path().into()))?;
    stage.host(|host| host.pause()).unwrap();
    // Some 10 MB, which is more than a reel holds.
    for _ in 0..10 {
        stage.run(1.0);
        stage.host(|host| (0..1000).for_each(|_| host.say(&"🙂".repeat(240))));
    }
    stage.run(2.0);
    stage.host(|host| host.say("still there?"));
    stage.until("she hears it", |stage| {
        stage[ada].chat.iter().any(|(_, line)| line == "still there?")
    })?;
    drop(stage);
    for entry in folder.path().read_dir()? {
        let replay = files::read_replay(&entry?.path())?;
        assert_eq!((replay.damage(), replay.summary().is_complete), (None, true));
    }
    Ok(())
}

#[test]
fn one_whose_last_reel_is_damaged_is_listed_as_far_as_it_plays() -> Result<()> {
    let (mut bytes, file) = (sample().to_vec(), tempfile::NamedTempFile::new()?);
    let in_the_last_reel = bytes.len() - 20;
    bytes[in_the_last_reel] ^= 1;
    std::fs::write(&file, bytes)?;
    let summary = files::read_summary(file.path())?;
    assert!(!summary.is_complete && summary == *files::read_replay(file.path())?.summary());
    Ok(())
}

#[test]
fn the_sample_opens_whole() {
    let replay = read(&sample());
    let (summary, audit) = (replay.summary().clone(), replay.audit(|_| {}));
    let best = &summary.scores.players[0];
    assert_eq!((summary.is_complete, &*summary.map, summary.seconds), (true, "Yard", 17.0625));
    assert_eq!(
        (&*best.name, best.kills, best.damage, replay.highlights().len()),
        ("Player 2", 2, 200, 2)
    );
    let mut card = best.clone();
    card.team = Some(holdover_shared::protocol::Team::Red);
    assert_eq!(serde_json::json!(card)["team"], "red");
    assert_eq!((audit.shots, audit.confirmed, audit.fault), (67, 67, None));
    let mut playback = Playback::new(replay);
    playback.sit_in(Some(holdover_shared::sim::PlayerId(0)));
    playback.seek(6.0);
    let frame = playback.advance(0.0);
    assert_eq!(
        (frame.camera.to_array(), frame.state.weapon.rounds, frame.holes.len()),
        ([-0.29492188, 1.6639062, 4.435547], 32, 16)
    );
}

#[test]
fn a_file_that_is_cut_anywhere_plays_up_to_there_or_says_why_not() {
    let (whole, mut last) = (sample(), 0.0);
    for length in (0..whole.len()).step_by(97) {
        match Replay::read(whole[..length].to_vec().into()) {
            Ok(replay) => {
                let (summary, audit) = (replay.summary(), replay.audit(|_| {}));
                assert!(!summary.is_complete && audit.fault.is_none());
                assert!((last..last + 2.0).contains(&summary.seconds));
                last = summary.seconds;
            }
            Err(error) => {
                let message = error.to_string();
                assert!(last == 0.0 && (message.contains("cut short") || length == 0), "{message}");
            }
        }
    }
    assert!(last > read(&whole).summary().seconds - 2.0);
}

#[test]
fn a_damaged_file_plays_up_to_the_damage_and_fails_its_check() {
    let mut bytes = sample();
    let (length, place) = (read(&bytes).summary().seconds, bytes.len() * 3 / 4);
    bytes[place] ^= 1;
    let replay = read(&bytes);
    assert!((1.0..length).contains(&replay.summary().seconds));
    assert!(replay.audit(|_| {}).fault.unwrap().contains("damaged after 0:"));

    bytes[16] = 9;
    let refusal = |bytes: Vec<u8>| Replay::read(bytes.into()).err().unwrap().to_string();
    assert!(refusal(bytes).contains("version 9"));
    assert!(refusal(b"version = 1\nname = 'yard'".to_vec()).contains("not a Holdover replay"));
}

#[test]
fn a_file_with_any_bytes_changed_and_its_checksums_made_right_does_no_harm() {
    let (whole, mut dice) = (sample(), rand_pcg::Pcg32::seed_from_u64(1));
    assert!(hostile::replays(&whole));
    let passed = (0..200).filter(|_| {
        let mut bytes = whole.clone();
        for _ in 0..dice.random_range(1..4) {
            bytes[dice.random_range(0..whole.len())] ^= 1 << dice.random_range(0..8);
        }
        hostile::replays(&bytes)
    });
    assert!(passed.count() < 60);
}
