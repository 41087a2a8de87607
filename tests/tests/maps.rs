//! Maps on their way from a server to its clients.

use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::Vec3;
use holdover_server::{Config, Host, Server};
use holdover_shared::files::{Recipe, Shelf};
use holdover_shared::link::Faults;
use holdover_shared::protocol::Cause;
use holdover_shared::quic::Identity;
use holdover_shared::sim::Buttons;
use holdover_shared::view::View;
use holdover_tests::pilots::Roamer;
use holdover_tests::scenarios::{self, crew};
use holdover_tests::{Setup, Stage, Who};

const YARD: &str = include_str!("../src/scenarios/yard.toml");

fn export(name: &str) -> PathBuf {
    Path::new("../shared/tests/maps").join(name)
}

/// A stage whose clients keep their maps in `folder`.
fn stage(mut setup: Setup, map: &Path, folder: &Path) -> Result<Stage> {
    setup.server.map = map.display().to_string();
    let mut stage = Stage::new(setup)?;
    stage.shelf = Shelf::in_folder(folder);
    Ok(stage)
}

fn cached(folder: &Path) -> Vec<PathBuf> {
    folder
        .join("maps")
        .read_dir()
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

/// The room, with four megabytes that nothing uses at the end of its data file.
fn heavy_map(folder: &Path) -> Result<PathBuf> {
    let mut data = std::fs::read(export("room separate.bin"))?;
    data.resize(4_000_000, 7);
    std::fs::write(folder.join("room separate.bin"), data)?;
    std::fs::copy(export("room separate.gltf"), folder.join("room.gltf"))?;
    Ok(folder.join("room.gltf"))
}

fn bytes_in(stage: &mut Stage, who: Who) -> u64 {
    stage[who].replica().stats().bytes_in
}

#[test]
fn with_an_empty_cache_a_client_joins_a_blender_export_and_drops_its_targets_without_a_correction()
-> Result<()> {
    let lossy = Setup { link: Faults::LOSSY, ..Setup::simulated(1) };
    for (setup, map) in [
        (lossy.clone(), "room separate.gltf"),
        (lossy, "mirrored-parent.glb"),
        (Setup::real(1), "room.glb"),
    ] {
        let (folder, timing_is_exact) = (tempfile::tempdir()?, setup.virtual_time);
        let mut stage = stage(setup, &export(map), folder.path())?;
        let who = stage.join("Ada")?;
        stage[who].walk(0.0, 1.0);
        stage.until("she is close", |stage| stage[who].view().state.body.feet.z < 0.0)?;
        stage[who].rest();
        for (index, target) in stage[who].view().rules.map.targets.clone().into_iter().enumerate() {
            stage.until("a target falls", |stage| {
                stage[who].look_at(target.at + Vec3::Y);
                stage.run(0.3);
                stage[who].press(Buttons::FIRE);
                stage[who].view().scene.targets[index].down > 0.0
            })?;
        }
        stage.settle()?;
        let figures = stage.figures();
        assert!(figures.target_hits_seen >= 3 && cached(folder.path()).len() == 1, "{map}");
        assert!(
            !timing_is_exact || figures.corrections + figures.disagreements == 0,
            "{map}: {figures:?}"
        );
    }
    Ok(())
}

#[test]
fn a_cached_map_is_not_downloaded_again_and_a_damaged_one_is() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let map = heavy_map(folder.path())?;
    let downloads = || -> Result<bool> {
        let mut stage = stage(Setup::simulated(1), &map, folder.path())?;
        let who = stage.join("Ada")?;
        Ok(bytes_in(&mut stage, who) > 4_000_000)
    };
    assert!(downloads()? && !downloads()?);
    let mut bundle = std::fs::read(&cached(folder.path())[0])?;
    bundle[3_000_000] ^= 1;
    std::fs::write(&cached(folder.path())[0], bundle)?;
    assert!(downloads()? && !downloads()?);
    Ok(())
}

#[test]
fn a_download_that_is_broken_off_or_is_not_the_named_map_leaves_no_cache() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut stage = stage(Setup::simulated(1), &heavy_map(folder.path())?, folder.path())?;
    let guest = stage.guest("Ada");
    let quitter = stage.admit(guest.clone())?;
    stage.until("half has come", |stage| stage[quitter].downloaded() > Some(2_000_000))?;
    stage.leave(quitter);

    stage.host(|host| {
        let mut level = host.level().clone();
        level.bundle.id.0[0] ^= 1;
        host.change_level(level);
    });
    let cheated = stage.admit(guest)?;
    stage.until("it gives up", |stage| stage[cheated].goodbye.is_some())?;
    let goodbye = stage[cheated].goodbye.clone().unwrap();
    assert!(
        goodbye.cause == Cause::Misconduct && goodbye.text.contains("not the one that was named"),
        "{goodbye}"
    );
    assert!(cached(folder.path()).is_empty());
    Ok(())
}

#[test]
fn downloads_keep_to_their_rate_together_and_the_players_notice_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let setup = Setup { link: Faults::new(40, 0, 0.0), ..Setup::simulated(1) };
    let mut stage = stage(setup, &heavy_map(folder.path())?, folder.path())?;
    let player = stage.join("Player")?;
    crew(&mut stage, &[player], Roamer::new);
    stage.run(2.0);
    stage.measure();
    stage.shelf = Shelf::default();
    let guest = stage.guest("Newcomer");
    let newcomers = [stage.admit(guest.clone())?, stage.admit(guest)?];
    stage.run(3.0);
    let sent: usize = newcomers.iter().flat_map(|&who| stage[who].downloaded()).sum();
    assert!((2_700_000..3_000_000).contains(&sent), "{sent} bytes in 3 s");
    assert_eq!(
        stage[player].view().others().count(),
        0,
        "nobody is in the world before they can play"
    );
    stage.until("both are in", |stage| stage[player].view().others().count() == 2)?;
    let figures = stage[player].tally.figures();
    assert!(
        figures.snapshots_per_client_s > 127.0
            && figures.frozen_fraction == 0.0
            && figures.corrections == 0
    );
    Ok(())
}

#[test]
fn nobody_times_out_in_the_queue_for_a_slow_download() -> Result<()> {
    let (folder, mut setup) = (tempfile::tempdir()?, Setup::simulated(1));
    setup.server.download_kb_per_s = 40;
    let mut stage = stage(setup, &heavy_map(folder.path())?, folder.path())?;
    stage.join("Player")?;
    stage.shelf = Shelf::default();
    let start = stage.now();
    stage.join_all(|_| {})?;
    assert!((stage.now() - start).as_secs() >= 100 && stage.playing().len() == 3);
    Ok(())
}

#[test]
fn a_client_that_has_a_map_of_the_same_name_plays_on_the_servers() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("range.toml");
    for wall_z in [27.0, 25.0] {
        std::fs::write(
            &path,
            YARD.replace("at = [0, 0, 27]", &format!("at = [0, 0, {wall_z}]")) + "#",
        )?;
        let mut stage = stage(Setup::simulated(1), &path, folder.path())?;
        let who = stage.join("Ada")?;
        stage[who].walk(0.0, -1.0);
        stage.run(6.0);
        assert!((stage[who].view().state.body.feet.z - (wall_z - 0.4)).abs() < 0.01);
        assert_eq!(stage.figures().corrections, 0);
    }
    Ok(())
}

#[test]
fn changes_of_level_on_a_lossy_link_keep_everyone_in_place_with_their_scores() -> Result<()> {
    let mut stage = Stage::new(Setup { link: Faults::LOSSY, players: 3, ..Setup::simulated(1) })?;
    let everyone = stage.join_all(|_| {})?;
    stage[everyone[0]].look_at(Vec3::new(2.0, 1.4, -10.0));
    crew(&mut stage, &everyone[1..], |seed| Roamer::new(seed).unarmed());
    stage.run(1.0);
    stage[everyone[0]].press(Buttons::FIRE);
    stage.run(1.0);
    stage.settle()?;
    let places = |stage: &Stage| {
        everyone
            .iter()
            .map(|&who| stage[who].view().state.body.feet.with_y(0.0))
            .collect::<Vec<_>>()
    };
    let scores = |view: &View| Vec::from_iter(view.standings.values().map(|own| own.score));
    let (before, scored) = (places(&stage), scores(stage[everyone[0]].view()));

    // Each overtakes the one before, at another point of its way.
    for (map, pause) in [
        ("gen:1", 0.0),
        ("arena", 0.1),
        ("gen:2", 0.2),
        ("range", 0.3),
        ("gen:3", 0.5),
        ("arena", 2.0),
    ] {
        let level = Recipe { map: map.into(), ..Config::default().recipe() }.load()?;
        stage.host(|host| host.change_level(level));
        stage.run(pause);
    }
    stage.settle()?;
    let view = stage[everyone[2]].view();
    assert!(view.rules.map.name == "Arena" && view.holes.is_empty() && scores(view) == scored);
    assert_eq!((places(&stage), stage.figures().disconnects), (before, 0));
    Ok(())
}

#[test]
fn a_watching_server_follows_saves_and_plays_on_through_a_faulty_one() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (map, weapons) = (folder.path().join("a.toml"), folder.path().join("w.toml"));
    std::fs::write(&map, YARD)?;
    std::fs::write(&weapons, include_str!("../../assets/weapons.toml"))?;
    let mut config = Config::default();
    (config.map, config.weapons) = (map.display().to_string(), Some(weapons.clone()));
    let server =
        Server::start(Host::new(config, 0)?, Some("127.0.0.1:0".parse()?), &Identity::throwaway())?;
    server.watch()?;
    let mut stage = Stage::visiting(&server.address.into(), Setup::real(1))?;
    let who = stage.join("Mapper")?;

    std::fs::write(&map, YARD.replace("Yard", "Renamed"))?;
    stage.until("the map is reloaded", |stage| stage[who].view().rules.map.name == "Renamed")?;
    std::fs::write(
        &weapons,
        std::fs::read_to_string(&weapons)?.replace("magazine = 50", "magazine = 7"),
    )?;
    stage.until("the weapon is reloaded", |stage| stage[who].view().state.weapon.rounds == 7)?;
    std::fs::write(&map, YARD.replace("\nsun = { yaw", "\nsunn = { yaw"))?;
    stage.until("the error is shown", |stage| {
        stage[who].chat.iter().any(|(_, line)| line.contains("did you mean `sun`"))
    })?;
    stage[who].walk(0.0, 1.0);
    stage.until("play goes on", |stage| stage[who].view().state.body.feet.z < 3.0)
}

#[test]
fn shots_agree_without_corrections_on_every_kind_of_map_and_the_arena_holds_128() -> Result<()> {
    let scenario = scenarios::named("agreement").unwrap();
    for map in ["arena".into(), "gen:5".into(), export("mirrored-parent.glb").display().to_string()]
    {
        let mut setup = Setup { seconds: 30.0, players: 12, ..scenario.setup(Setup::simulated(1)) };
        setup.server.map = map;
        let figures = scenario.play(setup)?.tally.figures();
        assert!(
            figures.shots > 100 && figures.disagreements + figures.corrections == 0,
            "{figures:?}"
        );
    }
    let mut crowded = Setup { players: 128, ..Setup::simulated(1) };
    crowded.server.map = "arena".into();
    let mut stage = Stage::new(crowded)?;
    let everyone = stage.join_all(|guest| guest.frames_per_second = 20.0)?;
    stage.settle()?;
    assert!(everyone.iter().all(|&who| stage[who].view().state.body.grounded));
    Ok(())
}
