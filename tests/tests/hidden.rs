//! What a client is told of an opponent behind a wall, by any door.

#[path = "support/yard.rs"]
mod yard;

use std::time::Duration;

use anyhow::Result;
use glam::Vec3;
use holdover_server::{Config, Host, Output};
use holdover_shared::files::Shelf;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Cause, Hello, Noise, Packet, Phase, Source};
use holdover_shared::replica::{Intent, Replica};
use holdover_shared::sim::{Aim, Buttons};
use holdover_tests::{Guest, Stage, Who};

/// Either side of a wall along X, which is 8 m high and ends at x = ±10.
const NEAR: Vec3 = Vec3::new(0.0, 0.0, 8.0);
const FAR: Vec3 = Vec3::new(0.3, 0.0, -8.3);
const HIGH_SUN: &str = "sun = { yaw = 0, pitch = 89 }\n";

/// A viewer at [`NEAR`] and an opponent at [`FAR`]. `more` is of the map.
fn duel(more: &str, change: impl FnOnce(&mut Config)) -> Result<(Stage, [Who; 2])> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("wall.toml");
    let head = "version = 1\nmode = 'deathmatch'\nmaterials.m.color = '#808080'\n\
        materials.unseen = { color = '#808080', visible = false }\n\
        materials.hedge = { color = '#808080', stops = 'players' }\n\
        spawn = [{ at = [-15, 0, 15] }, { at = [15, 0, 15] }]\n";
    let sun = if more.starts_with("sun") { "" } else { HIGH_SUN };
    let floor = "\n[[box]]\nat = [0, -1, 0]\nsize = [120, 1, 120]\nmaterial = 'm'\n";
    std::fs::write(&path, [head, sun, more, floor].concat())?;
    let mut stage = yard::stage(1, "", |config| {
        config.map = path.display().to_string();
        change(config);
    })?;
    stage.setup.link = Faults::new(100, 0, 0.0);
    let both = [stage.join("Viewer")?, stage.join("Opponent")?];
    stage.until("the match is on", |stage| stage[both[0]].view().status.phase == Phase::Playing)?;
    stage.place(both[0], NEAR, 0.0)?;
    stage.place(both[1], FAR, 0.0)?;
    stage.run(1.0);
    Ok((stage, both))
}

fn slab(table: &str, x: f32, width: f32, material: &str) -> String {
    format!("[[{table}]]\nat = [{x}, 0, 0]\nsize = [{width}, 8, 0.2]\nmaterial = '{material}'\n")
}

fn wall() -> String {
    slab("box", 0.0, 20.0, "m")
}

fn knows(stage: &Stage, [viewer, opponent]: [Who; 2]) -> bool {
    stage[viewer].view().scene.figure(stage[opponent].id()).is_some()
}

fn is_sent(more: &str, change: impl FnOnce(&mut Config)) -> bool {
    let (stage, both) = duel(more, change).unwrap();
    knows(&stage, both)
}

/// What `who` hears within some seconds.
fn listen(stage: &mut Stage, who: Who, seconds: f64) -> Vec<Noise> {
    stage[who].noises.clear();
    stage.run(seconds);
    stage[who].noises.clone()
}

#[test]
fn only_what_is_seen_and_stops_bullets_hides_and_only_in_a_match_that_wants_it() {
    assert!(!is_sent(&wall(), |_| {}));
    assert!(is_sent(&wall(), |config| config.hide_players = false));
    for material in ["unseen", "hedge"] {
        assert!(is_sent(&slab("box", 0.0, 20.0, material), |_| {}), "{material}");
    }
}

#[test]
fn two_walls_that_meet_hide_as_one_and_a_slit_of_two_centimetres_between_them_does_not() {
    let halves = |gap: f32| {
        slab("box", -4.9, 10.0, "m") + &slab("box", 5.1 + gap, 10.0, "m").replace("8,", "7,")
    };
    assert!(!is_sent(&halves(0.0), |_| {}));
    assert!(is_sent(&halves(0.02), |_| {}));
}

#[test]
fn a_mirror_a_monitor_and_a_long_shadow_each_give_an_opponent_away() {
    let mirror = "[[mirror]]\nat = [30, 0, 0]\nsize = [3, 3]\nyaw = -90\n";
    let monitor = "[[monitor]]\nat = [0, 1, 4]\nsize = [1.6, 0.9]\ncamera = { at = [0, 2, -3] }\n";
    assert!(is_sent(&(wall() + mirror), |_| {}));
    assert!(is_sent(&(wall() + monitor), |_| {}));
    let narrow = slab("box", 0.0, 8.0, "m");
    assert!(!is_sent(&narrow, |_| {}));
    for (sky, is_cast) in [("day", true), ("dusk", false)] {
        let level = format!("sun = {{ yaw = 90, pitch = 7 }}\nsky = '{sky}'\n{narrow}");
        assert_eq!(is_sent(&level, |_| {}), is_cast, "{sky}");
    }
}

#[test]
fn a_shut_door_hides_until_someone_could_open_it() -> Result<()> {
    let door = slab("door", 0.0, 2.0, "m");
    let level = slab("box", -6.0, 10.0, "m") + &slab("box", 6.0, 10.0, "m") + &door;
    let (mut stage, both) = duel(&level, |_| {})?;
    assert!(!knows(&stage, both));
    stage[both[0]].walk(0.0, 1.0);
    stage
        .until("the door stirs", |stage| stage[both[0]].view().terrain().offset(0) != Vec3::ZERO)?;
    assert!(knows(&stage, both));
    Ok(())
}

#[test]
fn whoever_is_beyond_a_teleporter_is_there_in_the_first_frame() -> Result<()> {
    let teleporter = "[[teleporter]]\nat = [0, 0, 3]\nsize = [2, 2.4, 0.4]\nto = [0, 0, -3]\n";
    let (mut stage, both) = duel(&(wall() + teleporter), |_| {})?;
    assert!(!knows(&stage, both));
    stage[both[0]].walk(0.0, 1.0);
    stage.until("the viewer is through", |stage| stage[both[0]].view().camera.z < 0.0)?;
    assert!(knows(&stage, both));
    Ok(())
}

#[test]
fn a_teleporter_tells_nothing_to_one_who_stands_on_the_floor_over_it() -> Result<()> {
    let teleporter = "[[teleporter]]\nat = [4, 0, 8]\nsize = [2, 2.4, 0.4]\nto = [0, 0, -3]\n";
    let floor = "[[box]]\nat = [4, 3.3, 8]\nsize = [4, 0.2, 4]\nmaterial = 'm'\n";
    let (mut stage, both) = duel(&(wall() + teleporter + floor), |_| {})?;
    for (feet, is_told) in [(Vec3::new(4.0, 3.5, 8.0), false), (Vec3::new(4.0, 0.0, 8.8), true)] {
        stage.place(both[0], feet, 0.0)?;
        stage.run(1.0);
        assert_eq!(knows(&stage, both), is_told, "{feet}");
    }
    Ok(())
}

#[test]
fn a_life_begins_with_whoever_is_in_sight_even_if_they_were_hidden_a_moment_before() -> Result<()> {
    let (mut stage, both @ [viewer, opponent]) = duel(&wall(), |_| {})?;
    for ticks in [1, 1, 1, 2, 2, 3] {
        stage.place(viewer, NEAR, 0.0)?;
        stage.place(opponent, NEAR + Vec3::X, 0.0)?;
        stage.run(0.503);
        let life = stage[viewer].view().state.life;
        for (who, feet, wait) in [(opponent, FAR, ticks), (viewer, FAR + Vec3::X, 0)] {
            let id = stage[who].id();
            stage.host(move |host| host.teleport(id, feet, Aim::default(), false));
            stage.run(f64::from(wait) / 128.0);
        }
        while stage[viewer].view().state.life == life {
            stage.run(0.001);
        }
        assert!(knows(&stage, both), "after {ticks} ticks");
    }
    Ok(())
}

#[test]
fn team_mates_are_always_sent() -> Result<()> {
    let (mut stage, both) = duel(&wall(), |config| config.set_mode(Some("team-deathmatch")))?;
    assert!(!knows(&stage, both));
    let ids = both.map(|who| stage[who].id());
    stage.with_game(move |game| {
        let team = game.player(ids[0]).unwrap().standing.team;
        game.player_mut(ids[1]).unwrap().standing.team = team;
    });
    stage.until("the team-mate is sent", |stage| knows(stage, both))
}

#[test]
fn a_hidden_runner_is_heard_coarsely_and_within_earshot_and_a_walker_is_not() -> Result<()> {
    let (mut stage, both @ [viewer, opponent]) = duel(&wall(), |_| {})?;
    stage[opponent].walk(0.0, 0.4);
    assert_eq!(listen(&mut stage, viewer, 1.5), []);
    stage[opponent].walk(0.0, 1.0);
    let steps = listen(&mut stage, viewer, 5.0);
    assert!(steps.len() > 3 && !knows(&stage, both), "{steps:?}");
    for step in steps {
        let (place, ears) = (step.place(), stage[viewer].view().camera);
        assert!(
            step.source() == Source::Step && place.x == 1.0 && place.distance(ears) < 30.0,
            "{place}"
        );
    }
    assert_eq!(listen(&mut stage, viewer, 1.0), []);
    Ok(())
}

#[test]
fn a_hidden_shot_is_heard_and_its_hole_comes_once_that_tells_nothing() -> Result<()> {
    let (mut stage, [viewer, opponent]) = duel(&wall(), |_| {})?;
    stage[opponent].look_at(FAR + Vec3::NEG_Z * 2.0);
    stage.run(0.5);
    stage[opponent].press(Buttons::FIRE);
    let heard = listen(&mut stage, viewer, 5.0);
    assert!(matches!(heard[..], [shot] if shot.source() == Source::Shot(0)), "{heard:?}");
    assert_eq!([viewer, opponent].map(|who| stage[who].view().holes.len()), [0, 1]);
    stage.settle()?;
    assert_eq!(stage[viewer].view().holes.len(), 1);
    Ok(())
}

#[test]
fn an_audit_names_nobody_who_is_hidden() -> Result<()> {
    let (mut stage, [viewer, _]) = duel(&wall(), |_| {})?;
    stage[viewer].replica().audit(true);
    stage.run(0.5);
    stage[viewer].press(Buttons::FIRE);
    stage.until("the verdict comes", |stage| !stage[viewer].verdicts.is_empty())?;
    stage.run(0.5);
    assert!(stage[viewer].tested.is_empty());
    Ok(())
}

#[test]
fn a_hidden_players_rocket_is_sent_once_it_may_be_seen_and_else_only_heard() -> Result<()> {
    let launchers = |config: &mut Config| config.weapons = Some("../assets/launchers.toml".into());
    let (mut stage, both @ [viewer, opponent]) =
        duel(&slab("box", 0.0, 40.0, "m").replace("8,", "16,"), launchers)?;
    let mut fire_at = |point: Vec3| {
        stage[opponent].look_at(point);
        stage.run(2.0);
        stage[opponent].press(Buttons::FIRE);
        let mut is_seen = false;
        for _ in 0..100 {
            stage.run(0.03);
            is_seen |= !stage[viewer].frame().projectiles.is_empty();
        }
        assert!(!knows(&stage, both));
        (
            is_seen,
            std::mem::take(&mut stage[viewer].noises)
                .iter()
                .any(|own| own.source() == Source::Blast),
        )
    };
    assert_eq!(fire_at(FAR + Vec3::NEG_Z * 12.0), (false, true));
    assert_eq!(fire_at(Vec3::new(30.0, 2.0, 0.0)), (true, false));
    Ok(())
}

#[test]
fn a_client_of_the_first_release_is_told_no_more() -> Result<()> {
    let mut config = Config::default();
    (config.map, config.bots) = ("gen:7".into(), 0);
    config.set_mode(Some("deathmatch"));
    let (mut host, mut shelf) = (Host::new(config, 1)?, Shelf::default());
    let mut clients = ["Old", "Older"].map(|name| {
        let (peer, mut replica) =
            (host.connect(Duration::ZERO), Replica::new(&Hello::new(name, "")));
        replica.poll_transmit();
        host.handle_packet(Duration::ZERO, peer, &Packet::Message(Hello::new(name, "").encode()));
        (peer, replica)
    });
    let mut counts = Vec::new();
    for frame in 0..600 {
        let now = Duration::from_millis(frame * 8);
        host.advance(now);
        host.feed_downloads(now, |_| 0);
        while let Some(Output::Send(to, packet)) = host.poll_output() {
            clients.iter_mut().find(|own| own.0 == to).unwrap().1.handle_packet(now, &packet)?;
        }
        for (peer, replica) in &mut clients {
            shelf.serve(replica)?;
            replica.advance(now, &Intent::default());
            std::iter::from_fn(|| replica.poll_transmit())
                .for_each(|own| host.handle_packet(now, *peer, &own));
        }
        if let (200 | 400, [Some(a), Some(b)]) = (frame, clients.each_ref().map(|own| own.1.view()))
        {
            let spawns = &a.rules.map.spawns;
            let is_walled_off =
                |at: &Vec3| at.distance(spawns[0].at) > 20.0 && at.x.abs().max(at.z.abs()) < 19.0;
            let far = spawns.iter().map(|spawn| spawn.at).find(is_walled_off).unwrap();
            host.teleport(a.me, spawns[0].at, Aim::default(), false);
            host.teleport(
                b.me,
                if frame == 200 { far } else { spawns[0].at },
                Aim::default(),
                false,
            );
        }
        counts.extend(
            clients[0].1.view().filter(|_| frame % 200 == 199).map(|view| view.others().count()),
        );
    }
    assert_eq!(counts[1..], [0, 1]);
    Ok(())
}

#[test]
fn a_host_can_refuse_spectators() -> Result<()> {
    let mut stage = yard::stage(1, "", |config| config.spectators = false)?;
    let guest = Guest { spectate: true, ..stage.guest("Watcher") };
    let who = stage.admit(guest)?;
    stage.until("the server answers", |stage| stage[who].goodbye.is_some())?;
    assert!(
        stage[who]
            .goodbye
            .as_ref()
            .is_some_and(|own| own.cause == Cause::Full && own.text.contains("spectators"))
    );
    Ok(())
}

#[test]
fn a_delayed_spectator_sees_everyone_and_every_hole_that_much_later() -> Result<()> {
    let (mut stage, [viewer, _]) = duel(&wall(), |config| config.spectator_delay_seconds = 3)?;
    let guest = Guest { spectate: true, ..stage.guest("Watcher") };
    let (watcher, id) = (stage.join_as(guest)?, stage[viewer].id());
    assert!(stage[watcher].view().scene.figures.is_empty());
    stage.until("both are shown", |stage| stage[watcher].view().scene.figures.len() == 2)?;

    let start = stage.now();
    stage[viewer].press(Buttons::JUMP | Buttons::FIRE);
    stage.run(2.9);
    assert!(stage[watcher].view().holes.is_empty());
    stage.until("the jump and the hole are shown", |stage| {
        let view = stage[watcher].view();
        !view.holes.is_empty() && view.scene.figure(id).is_some_and(|own| own.pose.feet.y > 0.5)
    })?;
    assert!(stage.now() - start < Duration::from_millis(3500));
    Ok(())
}
