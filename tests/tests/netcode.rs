//! What a player would notice of the netcode, one behaviour at a time, in virtual time.

use anyhow::Result;
use glam::Vec3;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Kill, Void};
use holdover_shared::sim::{Buttons, Zone};
use holdover_tests::pilots::Roamer;
use holdover_tests::scenarios::crew;
use holdover_tests::{Guest, Setup, Stage, Who};

/// Open ground in the lanes.
const CLEARING: Vec3 = Vec3::new(0.0, 0.02, -14.0);

fn stage(round_trip_ms: u64) -> Stage {
    Stage::new(Setup { link: Faults::new(round_trip_ms, 0, 0.0), ..Setup::simulated(1) }).unwrap()
}

/// Two players three metres apart, the first looking at the second at `height`.
fn face_off(stage: &mut Stage, height: f32) -> Result<[Who; 2]> {
    let [shooter, victim] = [stage.join("Shooter")?, stage.join("Victim")?];
    stage.place(shooter, CLEARING, 0.0)?;
    stage.place(victim, CLEARING + Vec3::NEG_Z * 3.0, 0.0)?;
    stage[shooter].look_at(CLEARING + Vec3::new(0.1 * f32::from(height < 0.8), height, -3.0));
    stage.run(1.5);
    Ok([shooter, victim])
}

fn click(stage: &mut Stage, who: Who) {
    stage[who].press(Buttons::FIRE);
    stage.run(1.0);
}

#[test]
fn head_torso_and_limb_each_take_their_own_damage() -> Result<()> {
    for (height, zone, health) in
        [(1.68, Zone::Head, 50), (1.2, Zone::Torso, 80), (0.3, Zone::Limb, 86)]
    {
        let mut stage = stage(60);
        let [shooter, victim] = face_off(&mut stage, height)?;
        click(&mut stage, shooter);
        assert_eq!(stage[shooter].verdicts[0].hits.first().map(|hit| hit.zone), Some(zone));
        assert_eq!(stage[victim].view().health, health);
    }
    Ok(())
}

#[test]
fn a_shot_at_a_life_that_has_ended_does_not_hurt_the_next() -> Result<()> {
    let mut stage = stage(200);
    let [shooter, victim] = face_off(&mut stage, 1.2)?;
    stage[shooter].press(Buttons::FIRE);
    stage.place(victim, CLEARING + Vec3::NEG_Z * 3.0, 0.0)?;
    stage.run(1.0);
    assert_eq!(stage[shooter].verdicts[0].void, Some(Void::VictimDown));
    assert_eq!(stage[victim].view().health, 100);
    Ok(())
}

#[test]
fn a_teleport_is_never_drawn_as_a_glide() -> Result<()> {
    let mut stage = stage(100);
    let [watcher, jumper] = face_off(&mut stage, 1.2)?;
    let id = stage[jumper].id();
    stage.host(move |host| host.teleport(id, CLEARING + Vec3::X * 9.0, Default::default(), false));
    for _ in 0..300 {
        stage.run(0.002);
        let x = stage[watcher].view().scene.figure(id).unwrap().pose.feet.x;
        assert!(x == 0.0 || x == 9.0, "{x}");
    }
    Ok(())
}

#[test]
fn a_runner_is_drawn_at_an_even_pace_on_a_lossy_link() -> Result<()> {
    let uneven: Vec<_> = (1..=10).map(uneven_frames_of_500).collect::<Result<_>>()?;
    assert!(uneven.iter().sum::<usize>() <= 3 * uneven.len(), "{uneven:?}");
    Ok(())
}

fn uneven_frames_of_500(seed: u64) -> Result<usize> {
    let mut stage = Stage::new(Setup { link: Faults::LOSSY, ..Setup::simulated(seed) })?;
    let [watcher, runner] = face_off(&mut stage, 1.2)?;
    let id = stage[runner].id();
    stage.run(3.0);
    stage[runner].walk(0.0, 1.0);
    stage.run(1.5);
    let mut place = || {
        stage.run(1.0 / 144.0);
        stage[watcher].view().scene.figure(id).unwrap().pose.feet.z
    };
    let places: Vec<_> = (0..500).map(|_| place()).collect();
    let uneven =
        places.windows(2).filter(|pair| ((pair[0] - pair[1]) * 144.0 / 5.8 - 1.0).abs() > 0.25);
    Ok(uneven.count())
}

#[test]
fn an_own_hole_shows_at_once_and_only_once() -> Result<()> {
    let mut stage = stage(300);
    let who = stage.join("Shooter")?;
    stage[who].look_at(Vec3::ZERO);
    stage.run(1.5);
    stage[who].press(Buttons::FIRE);
    stage.run(0.03);
    let predicted = stage[who].view().holes.clone();
    assert_eq!((predicted.len(), stage.host(|host| host.holes().iter().len())), (1, 0));
    stage.run(1.0);
    assert_eq!(stage[who].view().holes, predicted);
    Ok(())
}

#[test]
fn a_correction_moves_the_eye_at_once_and_the_camera_gently() -> Result<()> {
    let mut stage = stage(60);
    let who = stage.join("Runner")?;
    stage.place(who, CLEARING, 0.0)?;
    stage[who].walk(0.0, 1.0);
    stage.run(1.0);
    let dark_until = stage.now() + std::time::Duration::from_millis(380);
    stage.link(who, move |up, _| up.dark_until = dark_until);
    let (mut last, mut widest, mut fastest) = (stage[who].view().camera, 0.0_f32, 0.0_f32);
    for _ in 0..300 {
        stage.run(1.0 / 144.0);
        let view = stage[who].view();
        (widest, fastest) = (
            widest.max(view.camera.distance(view.eye.position)),
            fastest.max(view.camera.distance(last)),
        );
        last = view.camera;
    }
    assert!(stage.figures().corrections > 0 && widest > 0.1 && fastest < 0.1, "{widest} {fastest}");
    assert!(last.distance(stage[who].view().eye.position) < 1e-3);
    Ok(())
}

#[test]
fn a_fall_off_the_map_ends_in_a_respawn() -> Result<()> {
    let mut stage = stage(60);
    let who = stage.join("Lemming")?;
    stage.place(who, Vec3::new(1000.0, 0.0, 0.0), 0.0)?;
    stage.until("it is back", |stage| stage[who].view().state.body.grounded)?;
    assert_eq!(stage[who].kills, [Kill { killer: None, weapon: 0, victim: stage[who].id() }]);
    assert_eq!((stage[who].view().health, stage.figures().corrections), (100, 0));
    Ok(())
}

#[test]
fn a_frame_of_two_seconds_is_forgotten_within_one() -> Result<()> {
    let mut stage = stage(100);
    let who = stage.join("Hitcher")?;
    crew(&mut stage, &[who], Roamer::new);
    stage.run(3.0);
    stage.hitch(who, 2.0);
    stage.run(3.0);
    stage.measure();
    stage.run(3.0);
    stage.cease_fire();
    let figures = stage.figures();
    assert!(figures.rewind_ms_p99.unwrap() < 145.0 && figures.corrections == 0, "{figures:?}");
    Ok(())
}

#[test]
fn at_ten_frames_a_second_no_lag_builds_up_and_shots_still_agree() -> Result<()> {
    let mut stage = stage(60);
    let guest = Guest { frames_per_second: 10.0, ..stage.guest("Slow") };
    let who = stage.join_as(guest)?;
    crew(&mut stage, &[who], Roamer::new);
    stage.run(60.0);
    stage.cease_fire();
    let figures = stage.figures();
    assert!(
        figures.rewind_ms_p99.unwrap() < 300.0 && figures.snapshots_per_client_s > 120.0,
        "{figures:?}"
    );
    assert_eq!((figures.disagreements, figures.corrections), (0, 0));
    Ok(())
}

#[test]
fn past_the_rewind_cap_shots_are_clamped_to_it() -> Result<()> {
    let mut stage = stage(600);
    let [shooter, _] = face_off(&mut stage, 1.2)?;
    stage.run(2.0);
    click(&mut stage, shooter);
    let verdict = &stage[shooter].verdicts[0];
    assert!(verdict.clamped && (390..=400).contains(&verdict.rewind_ms), "{verdict:?}");
    Ok(())
}

#[test]
fn whatever_the_link_or_the_frames_do_only_the_cap_clamps_an_honest_client() -> Result<()> {
    let mut setup = Setup { players: 6, ..Setup::simulated(2) };
    setup.server.rewind_cap_ms = 1000;
    let mut stage = Stage::new(setup)?;
    let mut links = Faults::PROFILES.into_iter();
    let everyone = stage.join_all(|guest| guest.link = links.next().unwrap().1)?;
    crew(&mut stage, &everyone, Roamer::new);
    for round in 0..300 {
        let (who, seconds) = (everyone[round % 6], 0.03 * (round % 23) as f64);
        match round % 5 {
            0 => stage.blackout(who, seconds),
            1 => stage.spike(who, seconds),
            2 => stage.hitch(who, seconds),
            3 => stage.stall(seconds / 2.0),
            _ => stage[who].guest.frames_per_second = [12.0, 30.0, 500.0, 75.0][round / 5 % 4],
        }
        stage.run(0.7);
    }
    let verdicts: Vec<_> = everyone.iter().flat_map(|&who| &stage[who].verdicts).collect();
    let wronged: Vec<_> =
        verdicts.iter().filter(|verdict| verdict.clamped && verdict.rewind_ms < 990).collect();
    assert!(verdicts.len() > 3000 && wronged.is_empty(), "{wronged:?}");
    Ok(())
}

#[test]
fn a_full_server_keeps_every_client_up_to_date_in_datagrams_of_the_smallest_size() -> Result<()> {
    let mut stage =
        Stage::new(Setup { players: 128, link: Faults::new(700, 5, 1.0), ..Setup::simulated(1) })?;
    let everyone = stage.join_all(|guest| guest.frames_per_second = 30.0)?;
    crew(&mut stage, &everyone, |seed| Roamer::new(seed).unarmed());
    stage.run(1.5);
    stage.measure();
    stage.run(1.0);
    let figures = stage.figures();
    // A replica refuses a datagram past the size, so these came in parts.
    assert!(
        figures.bytes_down_per_client_s / figures.snapshots_per_client_s > 1162.0,
        "{figures:?}"
    );
    assert!(figures.snapshots_per_client_s > 120.0 && figures.disconnects == 0, "{figures:?}");
    stage.settle()
}

#[test]
fn the_net_graphs_figures_are_those_of_the_link() -> Result<()> {
    let mut stage = Stage::new(Setup { link: Faults::new(150, 6, 5.0), ..Setup::simulated(1) })?;
    let who = stage.join("Watcher")?;
    stage.run(30.0);
    let stats = *stage[who].replica().stats();
    let loss = 1.0 - stats.snapshots_received as f64 / stats.snapshots_sent as f64;
    assert!(
        (stats.round_trip_ms - 150.0).abs() < 6.0 && (2.0..7.0).contains(&stats.jitter_ms),
        "{stats:?}"
    );
    assert!(
        (0.04..0.06).contains(&loss) && (5.0..45.0).contains(&stats.view_delay_ms),
        "{stats:?}"
    );
    Ok(())
}

#[test]
fn an_audited_shot_comes_back_with_the_very_pose_that_was_seen() -> Result<()> {
    let mut stage = stage(150);
    let [shooter, runner] = face_off(&mut stage, 1.2)?;
    stage[shooter].replica().audit(true);
    stage[runner].walk(0.0, 1.0);
    stage.run(0.6);
    let seen = stage[shooter].view().scene.figure(stage[runner].id()).unwrap().pose;
    click(&mut stage, shooter);
    assert!(seen.pace == 1.0 && stage[shooter].tested == [seen]);
    Ok(())
}

#[test]
fn a_misprediction_is_replayed_so_that_it_costs_one_correction() -> Result<()> {
    let mut stage = stage(200);
    let [runner, _] = face_off(&mut stage, 1.2)?;
    stage[runner].walk(1.0, 0.0);
    let altered = stage.host(|host| host.tick()) + 64;
    stage[runner].cheat(move |_, mut input| {
        let numbers = Vec::from_iter(input.numbered().map(|(number, _)| number));
        if let Some(index) = numbers.iter().position(|&number| number == altered) {
            input.commands[index].forward = 127;
        }
        vec![input]
    });
    stage.run(1.5);
    assert_eq!(stage[runner].replica().stats().corrections, 1);
    Ok(())
}
