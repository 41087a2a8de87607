//! The netcode's promises at any tick rate, and on links that nobody chose.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use anyhow::Result;
use holdover_server::admin::Station;
use holdover_server::{Config, DataFolder};
use holdover_shared::link::Faults;
use holdover_tests::pilots::{Marksman, Roamer};
use holdover_tests::scenarios::{self, crew};
use holdover_tests::{Figures, Setup, Stage};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const RATES_HZ: [u32; 8] = [20, 21, 22, 30, 60, 64, 128, 256];

fn setup(seed: u64, hz: u32, link: Faults) -> Setup {
    let mut setup = Setup { link, players: 4, ..Setup::simulated(seed) };
    setup.server.tick_rate = hz.try_into().unwrap();
    setup
}

/// Any link with room for the game: up to 250 ms, ±50 ms of jitter and 5% loss.
fn random_link(dice: &mut Pcg32) -> Faults {
    let round_trip = dice.random_range(0..=250);
    let jitter = dice.random_range(0..=(round_trip / 2).min(50));
    Faults {
        burst: dice.random_range(0.0..0.3),
        reorder: dice.random_range(0.0..0.02),
        duplicate: dice.random_range(0.0..0.02),
        ..Faults::new(round_trip, jitter, dice.random_range(0.0..5.0))
    }
}

fn fight(mut setup: Setup, seconds: f64) -> Result<Figures> {
    // Past the cap a shot is clamped by design, and long ticks on a long link reach the usual one.
    setup.server.rewind_cap_ms = 1000;
    let mut stage = Stage::new(setup)?;
    let everyone = stage.join_all(|_| {})?;
    crew(&mut stage, &everyone, Marksman::juggling);
    stage.run(2.5);
    stage.measure();
    stage.run(seconds);
    stage.settle()?;
    Ok(stage.figures())
}

fn assert_sound(figures: &Figures, case: impl std::fmt::Debug) {
    assert!(figures.snapshots_sent_fraction >= 0.95, "{case:?}: {figures:?}");
    // At 20 Hz, five losses in a row outlast the reserve. Nothing else may spoil a shot.
    let spoiled = figures.disagreements + figures.corrections;
    let excused = figures.commands_run_fraction < 1.0 && figures.disagreements <= 2;
    assert!(figures.shots > 0 && (spoiled == 0 || excused), "{case:?}: {figures:?}");
}

#[test]
fn every_profile_gets_its_snapshots_and_agrees_at_every_tick_rate() -> Result<()> {
    let jittery = ("±50 ms", Faults::new(100, 50, 0.0));
    for (name, link) in Faults::PROFILES.into_iter().chain([jittery]) {
        for hz in RATES_HZ {
            assert_sound(&fight(setup(hz.into(), hz, link), 30.0)?, (name, hz));
        }
    }
    Ok(())
}

#[test]
fn random_links_at_random_tick_rates_get_their_snapshots_and_agree() -> Result<()> {
    let mut dice = Pcg32::seed_from_u64(1);
    for seed in 0..40 {
        let (hz, link) = (dice.random_range(20..=256), random_link(&mut dice));
        assert_sound(&fight(setup(seed, hz, link), 15.0)?, (seed, hz, link));
    }
    Ok(())
}

#[test]
fn two_seconds_after_any_change_of_route_the_rate_is_full() -> Result<()> {
    let mut dice = Pcg32::seed_from_u64(2);
    for hz in RATES_HZ {
        let mut stage = Stage::new(setup(hz.into(), hz, Faults::new(30, 0, 0.0)))?;
        let everyone = stage.join_all(|_| {})?;
        crew(&mut stage, &everyone, Roamer::new);
        for _ in 0..12 {
            let routes = [(); 4].map(|()| random_link(&mut dice));
            for (&who, route) in everyone.iter().zip(routes) {
                stage.link(who, move |up, down| (up.faults, down.faults) = (route, route));
            }
            stage.run(2.0);
            stage.measure();
            // Under heavy jitter a rise can hide for a while, and its one test is a pause of 0.2 s.
            stage.run(8.0);
            for (&who, route) in everyone.iter().zip(routes) {
                let sent = stage[who].tally.figures().snapshots_sent_fraction;
                assert!(sent >= 0.95, "{sent} at {hz} Hz on {route:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_narrow_link_is_never_taken_for_a_long_one() -> Result<()> {
    let narrow = scenarios::named("narrow").unwrap();
    for (hz, jitter) in [(64, 0), (128, 0), (128, 10), (256, 0)] {
        let mut setup = narrow.setup(setup(1, hz, Faults::NONE));
        (setup.seconds, setup.link.jitter) = (60.0, Duration::from_millis(jitter));
        assert_eq!(narrow.play(setup)?.failure, None, "{hz} Hz, ±{jitter} ms");
    }
    Ok(())
}

#[test]
fn a_server_whose_clock_is_a_hundredth_off_freezes_no_frames() -> Result<()> {
    for drift in [0.01, -0.01] {
        let mut stage = Stage::new(setup(1, 128, Faults::new(100, 0, 0.0)))?;
        let everyone = stage.join_all(|guest| guest.drift = drift)?;
        crew(&mut stage, &everyone, Roamer::new);
        stage.run(5.0);
        stage.measure();
        stage.run(30.0);
        let figures = stage.figures();
        assert!(
            figures.frozen_fraction < 0.002 && figures.corrections == 0,
            "{drift}: {figures:?}"
        );
    }
    Ok(())
}

#[test]
fn a_download_on_a_lossy_link_sends_little_more_than_the_map() -> Result<()> {
    const BYTES: usize = 1_000_000;
    let folder = tempfile::tempdir()?;
    let padded = format!("{}\n#{}", include_str!("../src/scenarios/yard.toml"), "x".repeat(BYTES));
    std::fs::write(folder.path().join("yard.toml"), padded)?;
    let mut config = Config::default();
    config.map = folder.path().join("yard.toml").display().to_string();
    (config.bind, config.metrics_bind) = ("127.0.0.1:0".parse().ok(), "127.0.0.1:0".parse().ok());
    let station = Station::start(DataFolder::open(folder.path())?, move || Ok(config.clone()))?;
    let setup = Setup { link: Faults::LOSSY, ..Setup::real(1) };
    let mut stage = Stage::visiting(&station.server.address.into(), setup)?;
    stage.join("Ada")?;

    let mut sent = 0.0;
    stage.until("the metrics have counted it", |stage| {
        stage.run(1.1);
        let mut stream = TcpStream::connect(station.metrics.unwrap()).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.1\r\n\r\n").unwrap();
        let page = std::io::read_to_string(stream).unwrap();
        let total = page.lines().find_map(|line| line.strip_prefix("holdover_sent_bytes_total "));
        sent = total.unwrap().parse::<f64>().unwrap() / BYTES as f64;
        sent > 1.0
    })?;
    assert!(sent < 1.3, "{sent:.2} times its bytes");
    Ok(())
}
