//! The samples of what the second release added.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdover_shared::files::Recipe;
use holdover_shared::map::{Effect, Gift, Map, Sky, Stops, Team, Trigger};
use holdover_shared::protocol::{
    Binding, Capabilities, ClientMessage, Column, HudItem, Prompt, ServerMessage, Sidelines,
};
use holdover_shared::sim::Rules;
use holdover_shared::things::{Kind, KindId, Place, Shape, Sound, Thing, ThingId};
use holdover_shared::time::Tick;

use super::*;

fn rules(map: &str, weapons: Option<&str>) -> Result<Arc<Rules>> {
    let (map, weapons) = (second(map).display().to_string(), weapons.map(second));
    Ok(Recipe { map, weapons, rate: 64.try_into()? }.load()?.rules)
}

/// The sorted words of its features, doors and lifts.
fn words(map: &Map) -> String {
    let features = map.features.iter().map(|own| own.word());
    let mut all = Vec::from_iter(features.chain(map.movers.iter().map(|own| own.word())));
    all.sort_unstable();
    all.join(" ")
}

fn has(map: &Map, effect: Effect) -> bool {
    map.features.iter().any(|own| own.effect == effect)
}

fn pickups(map: &Map) -> Vec<(Gift, u8, f32)> {
    Vec::from_iter(map.features.iter().filter_map(|own| match &own.effect {
        Effect::Pickup(pickup) => Some((pickup.gift.clone(), pickup.amount, pickup.seconds)),
        _ => None,
    }))
}

fn movers(map: &Map) -> Vec<(Trigger, [f32; 3], f32, f32)> {
    Vec::from_iter(
        map.movers.iter().map(|own| (own.trigger, own.travel.to_array(), own.travel_s, own.wait_s)),
    )
}

#[test]
fn a_toml_map_has_all_its_parts() -> Result<()> {
    let map = &rules("map.toml", Some("weapons.toml"))?.map;
    assert_eq!((map.mode_name, map.light.sky), ("capture-the-flag", Sky::Dusk));
    let (movement, life) = (map.movement, &map.life);
    assert_eq!((movement.speed, movement.jump_speed(), movement.step_height()), (7.0, 6.0, 0.5));
    assert_eq!((movement.gravity, movement.air_control), (12.0, 15.0));
    assert_eq!(
        (&life.weapons, life.spare_magazines, life.healing),
        (&Some(vec!["Condor".to_owned()]), Some(3), false)
    );
    assert_eq!(Team::BOTH.map(|team| map.spawns_for(Some(team))[0].at.z), [10.0, -10.0]);
    assert_eq!(Team::BOTH.map(|team| map.flag(team).unwrap().z), [16.0, -16.0]);
    assert_eq!((&*map.markers[0].name, map.markers[0].yaw), ("hill", 90.0));
    let lamp = map.light.lamps[0];
    assert_eq!((lamp.color.round(), lamp.range, lamp.brightness), (Vec3::X, 12.0, 2.0));
    assert!(map.pieces.iter().any(|piece| piece.material.glow.abs_diff_eq(Vec3::splat(0.5), 1e-4)));

    assert_eq!(
        words(map),
        "door door flag flag hurt ladder lift pad pickup pickup pickup teleporter"
    );
    assert!(has(map, Effect::Hurt(55.0)) && has(map, Effect::Pad(Vec3::new(-15.0, 3.0, 15.0))));
    assert!(has(map, Effect::Teleporter(Vec3::new(15.0, 0.0, -5.0))));
    let pickups = pickups(map);
    assert_eq!(pickups[..2], [(Gift::Health, 40, 12.0), (Gift::Ammunition, 1, 8.0)]);
    assert!(matches!(&pickups[2].0, Gift::Weapon(name) if name.eq_ignore_ascii_case("Puffin")));
    let stored = [
        (Trigger::Approach, [2.0, 0.0, 0.0], 0.5, 2.0),
        (Trigger::Use, [0.0, 3.0, 0.0], 0.5, 3.0),
        (Trigger::Ride, [0.0, 2.75, 0.0], 1.0, 1.0),
    ];
    assert_eq!(movers(map), stored);
    Ok(())
}

#[test]
fn a_gltf_map_has_all_its_parts() -> Result<()> {
    let map = &rules("level.gltf", None)?.map;
    // A shape key lifts the floor from -1.
    assert_eq!(map.bounds[0].y, 0.0);
    assert_eq!(Team::BOTH.map(|team| map.spawns_for(Some(team))[0].at.z), [8.0, -8.0]);
    assert_eq!(Team::BOTH.map(|team| map.flag(team).unwrap().z), [12.0, -12.0]);
    assert_eq!(
        (&*map.markers[0].name, map.light.lamps[0].color, map.light.lamps[0].range),
        ("hill", Vec3::Z, 6.0)
    );
    assert_eq!(words(map), "door flag flag hurt ladder lift pad pickup teleporter");
    assert!(has(map, Effect::Hurt(55.0)) && has(map, Effect::Pad(Vec3::new(-8.0, 0.0, 2.0))));
    assert_eq!(pickups(map), [(Gift::Health, 40, 12.0)]);
    assert_eq!(
        movers(map),
        [(Trigger::Use, [0.0, 2.0, 0.0], 1.0, 3.0), (Trigger::Ride, [0.0, 2.0, 0.0], 2.0, 1.0)]
    );
    assert!(map.pieces.iter().any(|piece| piece.material.stops == Stops::Players));
    assert!(map.pieces.iter().any(|piece| !piece.material.visible));
    Ok(())
}

#[test]
fn a_compressed_cube_is_unpacked_with_its_webp_texture() -> Result<()> {
    for name in ["draco.glb", "meshopt.glb"] {
        let map = &rules(name, None)?.map;
        assert!(map.bounds[1].abs_diff_eq(Vec3::new(1.0, 2.0, 1.0), 1e-3), "{name}");
        assert_eq!(map.pieces[0].triangles.len(), 12, "{name}");
        assert!(map.pieces[0].material.texture.as_ref().unwrap().file.starts_with(b"RIFF"));
    }
    Ok(())
}

#[test]
fn a_quake_map_of_each_dialect_is_converted() -> Result<()> {
    for name in ["quake-standard.map", "quake-2.map"] {
        let map = &rules(name, None)?.map;
        assert_eq!(map.bounds, [Vec3::new(-8.0, -1.0, -4.0), Vec3::new(8.0, 0.0, 4.0)], "{name}");
        assert!(map.spawns[0].at.abs_diff_eq(Vec3::new(2.0, 0.0, -1.0), 0.05), "{name}");
    }
    let map = &rules("quake.map", None)?.map;
    assert_eq!(
        (&*map.name, map.mode_name, map.light.sky),
        ("Slipgate", "capture-the-flag", Sky::Night)
    );
    assert_eq!((map.movement.speed, map.spawns.len(), map.light.lamps[0].range), (10.0, 3, 10.0));
    assert_eq!(Team::BOTH.map(|team| map.flag(team).unwrap().z), [14.0, -14.0]);
    assert_eq!(words(map), "door flag flag hurt ladder lift pad pickup pickup pickup teleporter");
    assert!(has(map, Effect::Hurt(20.0)) && pickups(map).contains(&(Gift::Health, 50, 20.0)));
    assert_eq!(
        movers(map),
        [
            (Trigger::Approach, [0.0, 3.0, 0.0], 1.0, 4.0),
            (Trigger::Ride, [0.0, 2.75, 0.0], 1.0, 1.0)
        ]
    );
    assert!(map.pieces.iter().any(|piece| piece.material.texture.is_some()));
    Ok(())
}

#[test]
fn projectiles_keep_their_values_and_their_defaults() -> Result<()> {
    let rules = rules("map.toml", Some("weapons.toml"))?;
    let facts = rules.weapons.iter().flat_map(|weapon| weapon.projectile).map(|own| {
        let blast = own.blast;
        (
            [own.speed, own.gravity, own.bounce],
            blast.damage,
            [blast.radius, blast.push, blast.own_damage, blast.cover],
        )
    });
    let stored = [
        ([28.0, 0.0, 0.0], 75, [3.5, 0.0, 1.0, 1.0]),
        ([22.0, 14.0, 0.5], 85, [4.25, 9.0, 0.25, 0.75]),
    ];
    assert_eq!(Vec::from_iter(facts), stored);
    Ok(())
}

#[test]
fn a_kind_of_thing_has_all_its_parts() -> Result<()> {
    let text = std::fs::read_to_string(second("thing.toml"))?;
    let later = Kind::from_toml(&text.replace("version = 1", "version = 2")).unwrap_err();
    assert!(later.to_string().contains("version 2 is unknown"), "{later}");
    let kind = Kind::from_toml(&text)?;
    assert_eq!(
        (&*kind.name, kind.prompt.as_deref(), kind.marked, kind.spin),
        ("Chest", Some("Open"), true, 30.0)
    );
    let shapes = [Shape::Box, Shape::Cylinder, Shape::Sphere, Shape::Cone, Shape::Ring];
    assert_eq!(Vec::from_iter(kind.parts.iter().map(|part| part.shape)), shapes);
    assert_eq!(
        (kind.parts[0].team_color, kind.parts[2].glow, kind.parts[4].transparency),
        (true, 0.75, 0.5)
    );
    assert_eq!(
        (kind.touch.unwrap().radius, kind.height(), kind.sounds.changes_team),
        (1.5, 2.5, Some(Sound::Bell))
    );
    Ok(())
}

fn messages() -> Result<BTreeMap<String, Vec<u8>>> {
    let text = std::fs::read_to_string(second("messages.txt"))?;
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    lines.map(|(name, bytes)| Ok((name.to_owned(), BASE64_STANDARD.decode(bytes)?))).collect()
}

#[test]
fn a_hello_keeps_its_capabilities_and_proves_its_id() -> Result<()> {
    let (stored, mut binding) = (&messages()?["hello"], Binding::default());
    let (hello, capabilities) = Hello::decode_with_capabilities(stored).unwrap();
    assert_eq!(hello, Hello::new("Zoë", "sesame"));
    assert!(capabilities.has(Capabilities::OPEN_MODES) && capabilities.has(Capabilities::PAUSES));
    // OpenSSL signed it, with the sample key.
    binding.0 = [7; 32];
    let id = Hello::proven_id(stored, binding).unwrap().unwrap();
    assert_eq!(id.to_string(), "56475aa75463474c0285df5dbf2bcab7");
    Ok(())
}

#[test]
fn each_message_of_the_second_set_keeps_its_meaning() -> Result<()> {
    let (stored, player, point) = (messages()?, PlayerId(5), Vec3::new(1.0, 2.0, 3.0));
    let id = ThingId::default().next();
    let [mut resting, carried] = [Place::at(point), Place::Carried(player)]
        .map(|place| Thing::new(KindId::default(), place));
    resting.team = Some(Team::Red);
    let (mut sidelines, mut column) = (Sidelines::default(), Column::new("Captures"));
    (sidelines.healths, sidelines.respawn_at) = (vec![(player, 40)], Some(Tick(3000)));
    column.counts.insert(player, -2);
    let hud = vec![
        HudItem::Line("Hold the hill".into()),
        HudItem::Timer("Next".into(), Tick(2000)),
        HudItem::Marker("Hill".into(), point),
    ];
    let changes = vec![(id, Some(carried)), (id.next(), None)];
    for (name, message) in [
        (
            "all-things",
            ServerMessage::AllThings(vec!["name = \"Flag\"".into()], vec![(id, resting)]),
        ),
        ("changed-things", ServerMessage::ChangedThings(Tick(1000), changes)),
        ("hud", ServerMessage::Hud(hud)),
        ("sidelines", ServerMessage::Sidelines(sidelines)),
        ("columns", ServerMessage::Columns(vec![column])),
        ("blast-hit", ServerMessage::BlastHit),
        ("kill-cam", ServerMessage::KillCam(player, vec![1, 2, 3])),
        ("pause", ServerMessage::Pause(Tick(4000), Some(3000))),
        ("prompt", ServerMessage::Prompt(Some(Prompt::new("Restart?", &["Yes", "No"], Some(1))))),
    ] {
        assert_eq!(ServerMessage::decode(&stored[name]), Some(Ok(message)));
    }
    for (name, message) in
        [("use", ClientMessage::Use(id)), ("want-kill-cam", ClientMessage::WantKillCam(true))]
    {
        assert_eq!(ClientMessage::decode(&stored[name]), Some(Ok(message)));
    }
    Ok(())
}

#[test]
fn both_ends_play_the_recorded_match_to_the_same_place() -> Result<()> {
    let mut config = Config::default();
    config.map = second("map.toml").display().to_string();
    (config.weapons, config.tick_rate) = (Some(second("weapons.toml")), 40.try_into()?);
    config.deathmatch.warm_up_seconds = 0.0;
    let mut host = Host::new(config, 1)?;
    let peers = [(); 2].map(|()| host.connect(Duration::ZERO));
    let (mut replica, mut shelf) = (Replica::new(&Hello::default()), Shelf::default());
    let mut frames = Vec::new();
    // Today's server hears the recorded clients, and today's client the recorded server.
    replay(&second("exchange.txt"), 7000, |now, packets| {
        shelf.serve(&mut replica)?;
        frames.extend(replica.advance(now, &Intent::default()));
        for (sender, packet) in &packets {
            match *sender {
                "server" => replica.handle_packet(now, packet)?,
                client => host.handle_packet(now, peers[usize::from(client == "second")], packet),
            }
        }
        host.advance(now);
        host.feed_downloads(now, |_| 0);
        while let Some(output) = host.poll_output() {
            ensure!(matches!(output, Output::Send(..)), "{output:?}");
        }
        Ok(())
    })?;
    let (last, feet) = (frames.last().unwrap(), host.players()[&PlayerId(0)].state.body.feet);
    assert_eq!(last.state.body.feet, feet);
    assert!(feet.z < 0.0, "the door has let the player through");
    assert!(frames.iter().any(|frame| !frame.noises.is_empty()));
    assert!(frames.iter().any(|frame| !frame.projectiles.is_empty()));
    assert_eq!(last.things.iter().len(), 5);
    Ok(())
}
