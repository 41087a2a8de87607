//! Rockets and grenades: how they fly, what their blasts reach, and how large they make a snapshot.

#[path = "support/yard.rs"]
mod yard;

use std::time::Duration;

use glam::Vec3;
use holdover_shared::protocol::{Figure, Part, Snapshot, World};
use holdover_shared::sim::{
    Aim, Buttons, Command, Design, MAX_PLAYERS, Make, PlayerId, Pose, Victim, Wake, WeaponSpec,
};
use yard::{RATES, Walker, rules, solid};

const LAUNCHERS: &str = include_str!("../../assets/launchers.toml");
const CONDOR: u8 = 0;
const PUFFIN: u8 = 1;

/// One who has just fired.
fn fire(level: &str, hz: u32, slot: u8, pitch: f32, buttons: Buttons) -> Walker {
    let mut ada = Walker::new(rules(level, Some(LAUNCHERS), hz).unwrap(), [0.0, 0.3, 0.0]);
    let command = Command { slot, aim: Aim::from_degrees(0.0, pitch), ..Command::default() };
    ada.go(0.6, command);
    ada.go(0.001, Command { buttons: buttons | Buttons::PULL, ..command });
    ada
}

fn age_s(ada: &Walker) -> f64 {
    let detonation = ada.detonations[0];
    ada.rules.rate.millis(detonation.time.ticks() + 1.0 - detonation.shot.0 as f64) / 1000.0
}

#[test]
fn a_rocket_goes_off_at_a_thin_wall_which_covers_whoever_is_behind_it() {
    for hz in RATES {
        let mut ada =
            fire(&solid([0.0, 0.0, -14.0], [4.0, 3.0, 0.02]), hz, CONDOR, 0.0, Buttons::NONE);
        ada.go(1.0, Command::default());
        let [blast] = ada.detonations[..] else { panic!("{hz} Hz") };
        assert!(
            blast.at.distance(Vec3::new(0.0, 1.66, -13.94)) < 0.02
                && (age_s(&ada) - 0.5).abs() < 0.002
        );
        let harm = |z: f32| {
            blast
                .effect(&ada.rules, &ada.runs, Victim::Player(PlayerId(1)), (Vec3::Z * z, 0.0))
                .map(|(harm, _)| harm)
        };
        assert_eq!(
            [-13.7, -11.86, -10.0, -14.5].map(harm),
            [Some(75), Some(38), None, None],
            "{hz} Hz"
        );
    }
}

#[test]
fn a_rocket_jump_is_about_as_high_at_any_tick_rate_and_also_works_on_a_rising_lift() {
    for hz in RATES {
        let mut ada = fire("", hz, CONDOR, -89.0, Buttons::JUMP);
        let top = ada
            .go(2.0, Command::default())
            .iter()
            .map(|state| state.body.feet.y)
            .fold(0.0, f32::max);
        assert!(
            (4.6..5.8).contains(&top) && (26..=30).contains(&ada.detonations[0].own_harm),
            "{hz} Hz: {top}"
        );

        let mut ada =
            fire("[[lift]]\nat = [0, 0, 0]\nto = [0, 30, 0]", hz, CONDOR, -89.0, Buttons::NONE);
        ada.go(0.2, Command::default());
        assert!(ada.detonations[0].own_harm >= 26 && ada.state.body.velocity.y > 4.0, "{hz} Hz");
    }
}

#[test]
fn a_grenade_bounces_stays_on_its_side_of_every_wall_and_goes_off_by_its_fuse() {
    let corner = solid([0.0, 0.0, -6.0], [60.0, 30.0, 0.02]) + "yaw = 20\n";
    for (hz, pitch) in
        RATES.into_iter().flat_map(|hz| (-8..4).map(move |tens| (hz, 10.0 * tens as f32)))
    {
        let mut ada = fire(&corner, hz, PUFFIN, pitch, Buttons::NONE);
        ada.go(2.5, Command::default());
        let [blast] = ada.detonations[..] else { panic!("{hz} Hz") };
        let is_in_the_open = ada.rules.map.collision.is_clear(Vec3::Y, blast.at);
        assert!(is_in_the_open && (age_s(&ada) - 2.0).abs() < 0.06, "{hz} Hz, {pitch}°: {blast:?}");
    }
}

#[test]
fn a_rising_lift_does_not_swallow_a_grenade() {
    for hz in RATES {
        let mut ada = fire(
            "[[lift]]\nat = [0, 0, 0]\nto = [0, 30, 0]\nsize = [20, 0.2, 20]",
            hz,
            PUFFIN,
            -80.0,
            Buttons::NONE,
        );
        ada.go(2.0, Command::default());
        assert!(ada.detonations[0].at.y > 8.0, "{hz} Hz: {:?}", ada.detonations);
    }
}

#[test]
fn a_faulty_projectile_is_refused_with_its_line() {
    for (from, to, cause) in [
        ("speed = 28 ", "speed = 900", "from 1 to 200"),
        ("fuse_seconds = 2 ", "fuse = 2", "fuse_seconds"),
        ("range = 60", "range = 60\npellets = { count = 2, spread = 1 }", "not both"),
        ("\"grenade\"", "\"granade\"", "grenade"),
    ] {
        let message = WeaponSpec::from_toml(&LAUNCHERS.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("line"), "{message}");
    }
}

#[test]
fn a_map_gets_the_launchers_by_naming_one_and_the_first_releases_field_is_still_filled() {
    let weapons = |more: &str| rules(more, None, 64).unwrap().weapons.clone();
    let all = weapons("[[pickup]]\nat = [0, 0, 0]\ngives = 'PUFFIN'");
    assert_eq!((weapons("").len(), all.len()), (3, 5));
    assert_eq!((all[1].model, all[3].design), (Make::Heron, Design::Condor));
}

#[test]
fn a_full_server_of_the_most_projectiles_far_from_their_shooters_fits_in_a_snapshot() {
    let weapons = LAUNCHERS.replace("magazine = 4", "magazine = 99").replace("= 70", "= 1200");
    let weapons =
        weapons.replace("speed = 28 ", "speed = 200").replace("range = 200", "range = 4000");
    let rules = rules(&"[[door]]\nat = [0, 0, 0]\n".repeat(64), Some(&weapons), 20).unwrap();
    let gunner = |slot: u8| {
        let mut ada = Walker::new(rules.clone(), [0.0, 0.0, 1.0]);
        let aim = Aim::from_degrees(135.0, 35.0);
        ada.wake = Wake::new(PlayerId(slot));
        ada.go(2.0, Command { aim, buttons: Buttons::PULL, ..Command::default() });
        assert_eq!(ada.detonations.len(), 40 - 32);
        ada
    };
    let all = Vec::from_iter((0..MAX_PLAYERS as u8).map(gunner));
    let figure = |slot: u8| {
        let far = 4000.0 - f32::from(slot);
        let pose = Pose {
            feet: Vec3::splat(far),
            yaw: far,
            pitch: 1.0,
            heading: far,
            gait: far,
            pace: 1.0,
            ..Pose::default()
        };
        Figure { id: PlayerId(slot), life: slot, alive: true, pose, ..Figure::default() }
    };
    let (tick, world) = (all[0].tick, World::new((0..MAX_PLAYERS as u8).map(figure), []));
    let world = world.in_motion(tick, &all[0].runs, all.iter().map(|ada| &ada.wake)).into();
    let snapshot = Snapshot { tick, consumed: tick, received: tick, world, ..Snapshot::default() };
    let parts = snapshot.encode(None, &snapshot.world.encode(&World::default(), Duration::ZERO));
    // The rest is left for verdicts, and for legs that have ended.
    assert!((6..=11).contains(&parts.len()), "{}", parts.len());
    let payload =
        Vec::from_iter(parts.iter().flat_map(|part| Part::decode(part, tick).unwrap().payload));
    assert_eq!(Snapshot::decode(tick, &payload, None), Ok(snapshot));
}
