//! What a release stored or sent still opens. The samples never change: see `docs/formats.md`.
//! Settings and bans are tested beside their readers, which are private.

mod second_release;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use base64::prelude::*;
use glam::Vec3;
use holdover_server::{Config, DataFolder, Host, Output};
use holdover_shared::files::{Logbook, Shelf};
use holdover_shared::protocol::{Hello, Key, Outcome, Packet};
use holdover_shared::quic::KnownServers;
use holdover_shared::replica::{Event, Intent, Replica};
use holdover_shared::sim::PlayerId;
use serde_json::Value;

const FINGERPRINT: &str = "1207a7fe98532fc546eb7aa99a942a1b877a01eb5b94b3a7a7e0c4a6ce030d7b";
/// Where the recorded duel leaves the first player, and how many holes.
const FEET: Vec3 = Vec3::new(2.604_567_5, 0.003_999_985_8, -0.218_429_13);
const HOLES: usize = 7;

/// Read at run time, since a cached test program may have been built in another checkout.
fn sample(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("samples/1").join(name)
}

/// One of the second release's.
fn second(name: &str) -> PathBuf {
    sample("../2").join(name)
}

fn folder_with(name: &str) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    std::fs::copy(sample(name), folder.path().join(name))?;
    Ok(folder)
}

#[test]
fn an_identity_keeps_its_fingerprint() -> Result<()> {
    let folder = folder_with("identity.pem")?;
    assert_eq!(DataFolder::open(folder.path())?.identity()?.fingerprint().to_string(), FINGERPRINT);
    Ok(())
}

#[test]
fn an_identity_that_was_saved_on_windows_is_the_same() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let text = std::fs::read_to_string(sample("identity.pem"))?.replace('\n', "\r\n");
    std::fs::write(folder.path().join("identity.pem"), format!("\u{feff}{text}"))?;
    assert_eq!(DataFolder::open(folder.path())?.identity()?.fingerprint().to_string(), FINGERPRINT);
    Ok(())
}

#[test]
fn a_players_key_keeps_its_id() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(Key::path(folder.path()), include_str!("../../samples/2/player_key.toml"))?;
    // OpenSSL gives the same.
    assert_eq!(
        Key::load_or_create(folder.path())?.id().to_string(),
        "56475aa75463474c0285df5dbf2bcab7"
    );
    Ok(())
}

#[test]
fn a_known_server_outlasts_the_pinning_of_another() -> Result<()> {
    let folder = folder_with("known_servers.toml")?;
    let other = "0".repeat(64).try_into().unwrap();
    KnownServers::in_folder(folder.path()).trust(&"192.0.2.8".parse()?, other)?;
    let saved = std::fs::read_to_string(folder.path().join("known_servers.toml"))?;
    assert!(saved.contains(&format!("\"192.0.2.7:27115\" = \"{FINGERPRINT}\"")), "{saved}");
    Ok(())
}

#[test]
fn drill_results_are_found_and_kept() -> Result<()> {
    let (name, folder) = ("drill_results.csv", folder_with("drill_results.csv")?);
    let book = Logbook::in_folder(folder.path());
    assert_eq!(
        book.add(SystemTime::UNIX_EPOCH, "Range", "Flicks", &Outcome::default())?,
        [14.25, 11.5]
    );
    assert!(std::fs::read(folder.path().join(name))?.starts_with(&std::fs::read(sample(name))?));
    Ok(())
}

/// A path is read from the file's folder, so only its end is compared.
fn assert_holds(read: &Value, stored: &Value) {
    match (read, stored) {
        (_, Value::Object(table)) => {
            table.iter().for_each(|(key, own)| assert_holds(&read[key], own))
        }
        (Value::Array(read), Value::Array(stored)) => {
            assert_eq!(read.len(), stored.len(), "{stored:?}");
            read.iter().zip(stored).for_each(|(read, stored)| assert_holds(read, stored));
        }
        (Value::String(read), Value::String(stored)) => {
            assert!(Path::new(read).ends_with(stored), "{read} for {stored}")
        }
        _ => assert_eq!(read, stored),
    }
}

#[test]
fn a_config_keeps_every_value() -> Result<()> {
    for file in [sample("server.toml"), second("server.toml")] {
        let config = Config::load(&file)?;
        let stored: toml::Table = std::fs::read_to_string(&file)?.parse()?;
        assert_holds(&serde_json::to_value(&config)?, &serde_json::to_value(stored)?);
        config.check()?;
    }
    Ok(())
}

#[test]
fn a_map_and_weapons_have_all_their_parts() -> Result<()> {
    let host = Host::new(Config::load(&sample("server.toml"))?, 1)?;
    let (map, weapons) = (&host.level().rules.map, &host.level().rules.weapons);
    assert_eq!((&*map.name, map.spawns.len(), map.screens.len()), ("Yard", 4, 2));
    assert_eq!((map.spawns[0].at, map.viewpoints["gate"].pitch), (Vec3::Z * 10.0, -5.0));
    assert_eq!(
        (map.drills[0].cues.len(), map.drills[0].cues[3].hits, map.drills[1].on_foot),
        (4, 6, true)
    );
    assert_eq!((map.bounds[0].y, map.bounds[1].z), (-1.0, 105.0));
    let facts = weapons
        .iter()
        .map(|w| (&*w.name, w.magazine, w.modes.len(), w.damage.head, w.pellets.is_some()));
    let stored =
        [("Kestrel", 50, 3, 50, false), ("Heron", 10, 1, 110, false), ("Shrike", 6, 1, 18, true)];
    assert_eq!(Vec::from_iter(facts), stored);
    Ok(())
}

/// Calls `frame` every 25 ms of the recording, with each packet of that instant and its sender.
fn replay(
    file: &Path,
    last_ms: u64,
    mut frame: impl FnMut(Duration, Vec<(&str, Packet)>) -> Result<()>,
) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let mut lines = text.lines().map(|line| Vec::from_iter(line.split(' '))).peekable();
    for millis in (25..=last_ms).step_by(25) {
        let mut packets = Vec::new();
        while let Some(words) = lines.next_if(|words| words[0] == millis.to_string()) {
            let kind = if words[2] == "datagram" { Packet::Datagram } else { Packet::Message };
            packets.push((words[1], kind(BASE64_STANDARD.decode(words[3])?.into())));
        }
        frame(Duration::from_millis(millis), packets)?;
    }
    ensure!(lines.next().is_none(), "the recording goes on");
    Ok(())
}

#[test]
fn the_server_plays_the_duel_that_recorded_clients_played() -> Result<()> {
    let mut config = Config::default();
    config.map = sample("duel.toml").display().to_string();
    (config.weapons, config.tick_rate) = (Some(sample("weapons.toml")), 40.try_into()?);
    let mut host = Host::new(config, 1)?;
    let peers = [(); 2].map(|()| host.connect(Duration::ZERO));
    replay(&sample("exchange.txt"), 2750, |now, packets| {
        for (sender, packet) in packets.iter().filter(|(sender, _)| *sender != "server") {
            host.handle_packet(now, peers[usize::from(*sender == "second")], packet);
        }
        host.advance(now);
        host.feed_downloads(now, |_| 0);
        while let Some(output) = host.poll_output() {
            ensure!(matches!(output, Output::Send(..)), "{output:?}");
        }
        Ok(())
    })?;
    let [first, second] = [0, 1].map(|id| &host.players()[&PlayerId(id)]);
    assert_eq!((first.state.body.feet, first.state.weapon.slot), (FEET, 1));
    assert_eq!((first.standing.kills, first.health, &*second.standing.name), (1, 50, "Second"));
    assert_eq!(host.holes().iter().len(), HOLES);
    Ok(())
}

#[test]
#[expect(deprecated, reason = "it also drives the replica as a program of the first release does")]
fn the_client_sees_the_duel_that_a_recorded_server_sent() -> Result<()> {
    let (mut replica, mut shelf) = (Replica::new(&Hello::default()), Shelf::default());
    replay(&sample("exchange.txt"), 2750, |now, packets| {
        shelf.serve(&mut replica)?;
        replica.frame(now, &Intent::default());
        let mut sent = packets.iter().filter(|(sender, _)| *sender == "server");
        Ok(sent.try_for_each(|(_, packet)| replica.handle_packet(now, packet))?)
    })?;
    let events = Vec::from_iter(std::iter::from_fn(|| replica.poll_event()));
    let any = |wanted: fn(&Event) -> bool| events.iter().any(wanted);
    assert!(any(|event| matches!(event, Event::Chat { said, .. } if said.text == "gl hf")));
    assert!(any(|event| matches!(event, Event::Verdict(verdict) if !verdict.hits.is_empty())));
    assert!(any(|event| matches!(event, Event::Kill(kill) if kill.victim == PlayerId(1))));
    assert!(any(|event| matches!(event, Event::Hurt(_))));
    assert!(any(|event| matches!(event, Event::Tested { .. })));

    let view = replica.view().unwrap();
    let [first, second] = [0, 1].map(|id| view.scene.figure(PlayerId(id)).unwrap());
    assert_eq!((view.state.body.feet, view.health, view.holes.len()), (FEET, 50, HOLES));
    assert!(first.pose.feet.distance(FEET) < 0.002 && first.weapon == 1 && !second.alive);
    assert!(view.holes.iter().all(|hole| hole.point.z == -8.5 && hole.normal == Vec3::Z));
    assert_eq!((&*view.standings[&second.id].name, view.scene.targets.len()), ("Second", 1));
    Ok(())
}
