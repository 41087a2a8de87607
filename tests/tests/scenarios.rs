//! Quick, seeded runs of the harness's scenarios. Whatever depends on timing runs in virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use holdover_shared::link::Faults;
use holdover_tests::pilots::{Marksman, Roamer};
use holdover_tests::scenarios::{self, crew};
use holdover_tests::{Figures, Setup, Stage};

fn play(name: &str, base: Setup, change: impl FnOnce(&mut Setup)) -> Figures {
    let scenario = scenarios::named(name).unwrap();
    let mut setup = scenario.setup(base);
    change(&mut setup);
    let outcome = scenario.play(setup).unwrap();
    assert_eq!(outcome.failure, None);
    outcome.tally.figures()
}

#[test]
fn every_scenario_passes_on_several_seeds() {
    for seed in 1..=4 {
        for scenario in scenarios::ALL {
            play(scenario.name, Setup::simulated(seed), |_| {});
        }
    }
}

#[test]
fn eight_bots_cover_most_of_each_built_in_map_in_ten_minutes_and_are_seldom_stuck() {
    for map in ["range", "arena", "foundry", "harbour"] {
        let scenario = scenarios::named("bots").unwrap();
        let mut setup = scenario.setup(Setup::simulated(1));
        (setup.server.map, setup.players, setup.seconds) = (map.into(), 8, 600.0);
        let notes = BTreeMap::from_iter(scenario.play(setup).unwrap().notes);
        assert!(
            notes["covered_fraction"] >= 0.8 && notes["stuck_fraction"] < 0.01,
            "{map}: {notes:?}"
        );
    }
}

#[test]
fn over_real_quic_two_players_use_the_whole_range_and_a_latecomer_sees_the_same() {
    assert_eq!(play("range", Setup::real(1), |_| {}).players_joined, 3);
}

#[test]
fn over_real_quic_a_client_whose_address_changes_plays_on() {
    assert!(play("rebind", Setup::real(1), |_| {}).snapshots_per_client_s > 0.0);
}

#[test]
fn over_real_quic_abusers_are_dropped_with_their_reasons() {
    let scenario = scenarios::named("abuse").unwrap();
    let failure = scenario.play(scenario.setup(Setup::real(1))).unwrap().failure;
    // That check comes last. It depends on timing, so the run in virtual time makes it.
    assert!(failure.as_ref().is_none_or(|failure| failure.ends_with("lost ticks")), "{failure:?}");
}

#[test]
fn shots_at_the_edges_of_players_and_riding_targets_agree_and_without_rewind_they_do_not() {
    let with = play("agreement", Setup::simulated(5), |setup| setup.seconds = 180.0);
    assert!(with.shots_compared > 1500 && with.target_hits_seen > 40, "{with:?}");
    assert_eq!((with.disagreements, with.corrections), (0, 0));
    let without = play("agreement", Setup::simulated(5), |setup| setup.server.rewind_cap_ms = 0);
    assert!(without.agreement.unwrap() < 0.7, "{without:?}");
}

#[test]
fn ten_minutes_of_running_jumping_and_firing_on_the_lossy_link_need_no_correction() {
    let figures = play("prediction", Setup::simulated(6), |setup| {
        (setup.seconds, setup.players) = (600.0, 5)
    });
    assert!(figures.moving_fraction > 0.85 && figures.shots > 3000, "{figures:?}");
    assert_eq!((figures.corrections, figures.shots_clamped), (0, 0));
}

#[test]
fn ten_minutes_of_pads_ladders_doors_lifts_and_rocket_jumps_on_the_lossy_link_need_no_correction() {
    let figures = play("movers", Setup::simulated(6), |setup| setup.seconds = 600.0);
    assert!(figures.shots_compared > 100, "{figures:?}");
}

#[test]
fn of_the_rockets_that_their_shooters_saw_hit_99_in_100_did() {
    let scenario = scenarios::named("projectiles").unwrap();
    let outcome =
        scenario.play(Setup { seconds: 400.0, ..scenario.setup(Setup::simulated(6)) }).unwrap();
    let notes = BTreeMap::from_iter(outcome.notes);
    assert_eq!(outcome.failure, None);
    assert!(notes["direct_hits_seen"] >= 100.0 && notes["largest_jump_m"] < 0.5, "{notes:?}");
}

#[test]
fn sixty_four_players_with_rockets_cost_at_most_half_as_many_bytes_again() {
    play("barrage", Setup::simulated(6), |setup| setup.players = 64);
}

#[test]
fn shots_agree_at_any_tick_rate_and_on_every_profile() {
    for (hz, (profile, link)) in [20, 30, 64, 125, 256, 128].into_iter().zip(Faults::PROFILES) {
        let figures = play("agreement", Setup::simulated(7), |setup| {
            (setup.server.tick_rate, setup.link) = (hz.try_into().unwrap(), link);
        });
        assert_eq!((figures.disagreements, figures.corrections), (0, 0), "{hz} Hz, {profile}");
    }
}

#[test]
fn play_is_as_usual_after_400_days_and_across_a_wrap_of_the_wires_ticks() {
    let wraps = 400 * 86_400 * 128 / 65_536;
    let start = Duration::from_secs(wraps * 65_536 / 128 - 6);
    let figures = play("agreement", Setup { start, ..Setup::simulated(8) }, |_| {});
    assert_eq!((figures.disagreements, figures.corrections), (0, 0));
    assert!(figures.frozen_fraction < 0.005 && figures.snapshots_per_client_s > 115.0);
}

#[test]
fn after_three_minutes_of_mischief_all_agree_and_nothing_has_grown() {
    for seed in 11..=13 {
        assert!(
            play("soak", Setup::simulated(seed), |setup| setup.seconds = 180.0).players_joined > 20
        );
    }
}

#[test]
fn the_same_seed_gives_the_same_trace_and_another_seed_another() {
    let trace = |seed| {
        let mut stage =
            Stage::new(Setup { link: Faults::LOSSY, players: 4, ..Setup::simulated(seed) })
                .unwrap();
        let everyone = stage.join_all(|_| {}).unwrap();
        crew(&mut stage, &everyone[..2], Marksman::new);
        crew(&mut stage, &everyone[2..], Roamer::new);
        stage.run(10.0);
        stage.trace()
    };
    assert_eq!(trace(1), trace(1));
    assert_ne!(trace(1), trace(2));
}

#[test]
fn a_crowd_on_a_clean_link_is_coded_on_trust_and_a_lossy_link_loses_little_by_that() {
    let play = |loss: f64| {
        let link = Faults::new(100, 0, loss);
        let mut stage = Stage::new(Setup { link, players: 64, ..Setup::simulated(1) }).unwrap();
        let everyone = stage.join_all(|_| {}).unwrap();
        crew(&mut stage, &everyone, |seed| Roamer::new(seed).unarmed());
        stage.run(5.0);
        stage.measure();
        stage.run(4.0);
        let figures = stage.figures();
        (figures.bytes_down_per_client_s / figures.snapshots_per_client_s, figures)
    };
    let ((clean, _), (lossy, figures)) = (play(0.0), play(2.0));
    assert!(clean < 0.7 * lossy, "{clean} and {lossy} bytes");
    assert!(figures.snapshots_received_fraction > 0.97 && figures.corrections == 0, "{figures:?}");
}
