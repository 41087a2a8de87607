//! Every codec gives back what it was given, and nothing that a peer sends makes either end panic.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use holdover_shared::map::MapId;
use holdover_shared::protocol::*;
use holdover_shared::sim::target::TargetPose;
use holdover_shared::sim::*;
use holdover_shared::time::{PredictedTime, Tick, ViewTime};
use holdover_shared::view::Scene;
use holdover_tests::{Setup, Stage, hostile};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Just before a wrap of the wire's ticks.
const NOW: Tick = Tick((1 << 32) - 3);

fn tick() -> impl Strategy<Value = Tick> {
    (-30_000..30_000_i64).prop_map(|offset| NOW + offset)
}

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-2000.0..2000.0_f32).prop_map(Vec3::from)
}

fn zone() -> impl Strategy<Value = Zone> {
    select(&[Zone::Head, Zone::Torso, Zone::Limb, Zone::Bullseye, Zone::Ring, Zone::Margin][..])
}

prop_compose! {
    fn view_time()(from in tick(), span in 0..300_i64, fraction: u8) -> ViewTime {
        ViewTime { from, to: from + span, fraction }
    }
}

prop_compose! {
    fn sight()(yaw: i16, pitch: i16, own in tick(), part in 0..256_i64, view in view_time()) -> Sight {
        Sight { aim: Aim { yaw, pitch }, stamp: Stamp { own: PredictedTime(PredictedTime::at(own).0 + part), view } }
    }
}

prop_compose! {
    fn command()(life in 0..2_u8, forward: i8, right: i8, buttons: u16, slot in 0..3_u8, yaw: i16, pitch: i16, sight in option::of(sight())) -> Command {
        Command { life, forward, right, buttons: Buttons(buttons), slot, aim: Aim { yaw, pitch }, sight }
    }
}

prop_compose! {
    fn pose()(feet in point(), angles in prop::array::uniform4(-1.5..1.5_f32), crouch in 0.0..=1.0_f32, pace in 0.0..=1.0_f32, air in 0.0..=1.0_f32) -> Pose {
        Pose { feet, yaw: angles[0], pitch: angles[1], gait: angles[2], heading: angles[3], crouch, pace, air }
    }
}

fn figures() -> impl Strategy<Value = Vec<Figure>> {
    let figure = |(slot, (life, flags, shots, weapon, pose))| {
        let mut figure =
            Figure { id: PlayerId(slot), life, pose, shots, weapon, ..Figure::default() };
        (figure.alive, figure.shielded, figure.racing) = flags;
        figure
    };
    let slots = btree_map(
        0..128_u8,
        (any::<u8>(), any::<(bool, bool, bool)>(), 0..16_u8, 0..8_u8, pose()),
        0..=128,
    );
    slots.prop_map(move |slots| slots.into_iter().map(figure).collect())
}

prop_compose! {
    fn verdict()(
        shot in tick(), hits in vec((any::<bool>(), any::<u8>(), zone()), 0..=12), rewind_ms: u16, clamped: bool,
        void in option::of(select(&[Void::ShooterDown, Void::VictimDown, Void::NotFired, Void::MatchOver][..])),
    ) -> Verdict {
        let hits = hits.into_iter().map(|(player, n, zone)| Hit { victim: if player { Victim::Player(PlayerId(n)) } else { Victim::Target(n) }, zone }).collect();
        Verdict { shot, hits, rewind_ms, clamped, void }
    }
}

prop_compose! {
    fn snapshot()(
        figures in figures(), targets in vec((0.0..=1.0_f32, 0.0..=1.0_f32, any::<u8>()), 0..=255),
        consumed in tick(), received in tick(), verdicts in vec(verdict(), 0..=MAX_VERDICTS),
        counts: (u16, u16, u8, u32), feet in point(), velocity in point(),
    ) -> Snapshot {
        let mut state = PlayerState::default();
        (state.body.feet, state.body.velocity, state.weapon.shots) = (feet, velocity, counts.3);
        let targets = targets.into_iter().map(|(down, travel, rises)| TargetPose { down, travel, rises });
        let own = Own { serial: counts.0, missed: counts.1, health: counts.2, state };
        Snapshot { tick: NOW, consumed, received, own, verdicts, world: Arc::new(World::new(figures, targets)) }
    }
}

fn to_client() -> impl Strategy<Value = ToClient> {
    let id = || any::<u8>().prop_map(PlayerId);
    let hole = (id(), tick(), option::of(any::<(u8, u8)>()), point(), point()).prop_map(
        |(shooter, shot, target, point, normal)| {
            let anchor =
                target.map_or(Anchor::Level, |(index, rises)| Anchor::Target { index, rises });
            Hole::new(PlayerId(shooter.0 / 2), shot, anchor, point, normal.normalize())
        },
    );
    let standing =
        (id(), any::<(String, i32, u32, u32)>()).prop_map(|(id, (name, score, kills, deaths))| {
            Standing { id, name, score, kills, deaths, ..Standing::default() }
        });
    prop_oneof![
        (any::<String>(), id(), any::<u16>()).prop_map(|(server_name, you, rewind_cap_ms)| {
            ToClient::Welcome(Welcome { server_name, you, rewind_cap_ms })
        }),
        (20..=256_u32, any::<(u32, [u8; 32], u32, String)>()).prop_map(
            |(hz, (serial, map, map_bytes, weapons))| {
                ToClient::Level(Level {
                    serial,
                    rate: hz.try_into().unwrap(),
                    map: MapId(map),
                    map_bytes,
                    weapons,
                })
            }
        ),
        any::<Vec<u8>>().prop_map(ToClient::Chunk),
        tick().prop_map(ToClient::Begin),
        vec(standing, 0..4).prop_map(ToClient::Standings),
        id().prop_map(ToClient::Left),
        (option::of((id(), zone())), id()).prop_map(|(killer, victim)| ToClient::Kill(Kill {
            killer,
            weapon: 2,
            victim
        })),
        (option::of(id()), any::<String>())
            .prop_map(|(from, text)| ToClient::Chat { from, said: Said::to_all(text) }),
        vec(hole, 0..4).prop_map(ToClient::Holes),
        (tick(), id(), pose()).prop_map(|(shot, player, pose)| ToClient::Tested {
            shot,
            player,
            pose
        }),
    ]
}

#[test]
fn the_match_that_gets_damaged_is_sound_without_damage_and_ends_with_some() {
    assert!(hostile::bad_client(&[]));
    assert!(!hostile::bad_client(&[9, 0, 1, 0]) && !hostile::bad_server(&[9, 0, 5, 0]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_input_survives_whole_and_is_refused_cut_short(
        ack in tick(), sight in sight(), newest in tick(), commands in vec(command(), 0..=64), cut: prop::sample::Index,
    ) {
        let input = Input { ack, shown: sight.stamp, newest, commands };
        let bytes = input.encode();
        prop_assert!(Input::decode(&bytes[..cut.index(bytes.len())], NOW).is_err());
        prop_assert_eq!(Input::decode(&bytes, NOW), Ok(input));
    }

    #[test]
    fn a_snapshot_survives_against_any_baseline_in_parts_that_fit(
        snapshot in snapshot(), baseline in option::of((snapshot(), 1..=MAX_BASELINE_TICKS)), millis: u16,
    ) {
        let baseline = baseline.map(|(baseline, age)| Snapshot { tick: NOW - age, ..baseline });
        let world = snapshot.world.encode(&baseline.clone().unwrap_or_default().world, Duration::from_millis(millis.into()));
        let mut payload = Vec::new();
        for (index, datagram) in snapshot.encode(baseline.as_ref(), &world).iter().enumerate() {
            let part = Part::decode(datagram, NOW + 9)?;
            prop_assert_eq!((part.tick, part.baseline, part.index), (NOW, baseline.as_ref().map(|b| b.tick), index));
            payload.extend(part.payload);
        }
        prop_assert!(Snapshot::decode(NOW, &payload[..payload.len() - 1], baseline.as_ref()).is_err());
        prop_assert_eq!(Snapshot::decode(NOW, &payload, baseline.as_ref()), Ok(snapshot));
    }

    #[test]
    fn a_figure_is_quantised_to_within_two_millimetres_and_a_tenth_of_a_degree(figures in figures()) {
        let world = World::new(figures.clone(), []);
        let scene = Scene::between(&world, &world, ViewTime::default());
        prop_assert_eq!(scene.figures.len(), figures.len());
        for (shown, real) in scene.figures.iter().zip(figures) {
            prop_assert_eq!(Figure { pose: real.pose, ..*shown }, real);
            prop_assert!(shown.pose.feet.distance(real.pose.feet) < 0.002 && (shown.pose.yaw - real.pose.yaw).abs() < 0.0017);
        }
    }

    #[test]
    fn a_message_survives(to_client in to_client(), name: String, password: String, on: bool, serial: u32) {
        prop_assert_eq!(ToClient::decode(&to_client.encode()), Ok(to_client));
        for to_server in [ToServer::Chat(Said { text: name.clone(), to_team: on }), ToServer::Audit(on), ToServer::Fetch(serial), ToServer::Ready(serial)] {
            prop_assert_eq!(ToServer::decode(&to_server.encode()), Ok(to_server));
        }
        let hello = Hello { name, password, spectate: on, ticket: serial.into() };
        prop_assert_eq!(Hello::decode(&hello.encode()), Ok(hello));
    }

    #[test]
    fn random_bytes_panic_no_decoder_and_are_never_a_hello(bytes in vec(any::<u8>(), 0..3000)) {
        prop_assert!(hostile::decoders(&bytes) < 6);
    }

    #[test]
    fn damaged_packets_leave_each_end_standing_and_finite(damage in vec(any::<u8>(), 4..40)) {
        hostile::bad_client(&damage);
        hostile::bad_server(&damage);
    }

    #[test]
    fn a_damaged_gltf_file_loads_or_is_refused(edits in vec((any::<prop::sample::Index>(), select(&b"0123456789-e\xff"[..])), 1..4)) {
        let mut file = include_bytes!("../../shared/tests/maps/mirrored-parent.glb").to_vec();
        prop_assert!(hostile::models(&file));
        // Digits are indices, offsets and counts, and what follows the JSON is the data.
        let json_end = file.windows(4).position(|bytes| bytes == b"BIN\0").unwrap();
        let places: Vec<_> = (0..file.len()).filter(|&at| at < 20 || at > json_end || file[at].is_ascii_digit()).collect();
        edits.iter().for_each(|(place, byte)| file[*place.get(&places)] = *byte);
        hostile::models(&file);
    }

    #[test]
    fn any_well_formed_input_is_safe_to_run(inputs in vec((tick(), sight(), vec(command(), 0..=64)), 1..6)) {
        let start = Duration::from_secs(NOW.0 as u64 / 128);
        let mut stage = Stage::new(Setup { start, ..Setup::simulated(1) }).unwrap();
        let who = stage.join("Forger").unwrap();
        for (ack, sight, mut commands) in inputs {
            commands.iter_mut().for_each(|command| command.life = 1);
            let newest = stage.host(|host| host.tick()) + 16;
            stage.inject(who, Packet::Datagram(Input { ack, shown: sight.stamp, newest, commands }.encode()));
            stage.run(0.2);
        }
        prop_assert!(stage.on_server(who).state.body.feet.length() < 20.0);
        prop_assert!(stage[who].verdicts.iter().all(|verdict| verdict.rewind_ms <= 400));
    }
}
