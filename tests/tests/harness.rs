//! The `holdover-harness` program.

use std::process::{Command, Output};

use holdover_tests::{Setup, Stage, scenarios};
use serde_json::Value;

const FIELDS: &str = "players_joined disconnects shots hits_seen shots_compared shots_excluded agreement \
    corrections snapshots_per_client_s commands_run_fraction moving_fraction rewind_ms_p50 rewind_ms_p99";

fn harness(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_holdover-harness"))
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

fn figures(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
    FIELDS
        .split_whitespace()
        .for_each(|field| assert!(figures[field].is_number(), "{field} in {figures}"));
    figures
}

#[test]
fn list_names_every_scenario_and_run_plays_them_all() {
    let listed = String::from_utf8(harness("list").stdout).unwrap();
    let figures = figures(&harness("run --virtual-time --json"));
    for (index, scenario) in scenarios::ALL.iter().enumerate() {
        assert!(
            listed.contains(scenario.name) && figures["scenarios"][index]["name"] == scenario.name
        );
    }
}

#[test]
fn flags_shape_the_run() {
    let flags = "--players 3 --seconds 5 --tick-rate 64 --link mobile --rtt 40 --loss 0";
    let figures = figures(&harness(&format!("run agreement --virtual-time --json {flags}")));
    assert_eq!(figures["players_joined"], 3);
    assert!((figures["snapshots_per_client_s"].as_f64().unwrap() - 64.0).abs() < 1.0);
    assert!((figures["snapshot_age_ms_p50"].as_f64().unwrap() - 20.0).abs() < 4.0);
}

#[test]
fn a_failure_names_its_scenario_tick_and_seed_and_the_command_that_repeats_it() {
    let failed = harness("run --virtual-time --seed 9 --rtt 500");
    let message = String::from_utf8(failed.stderr).unwrap();
    let mut lines = message.lines();
    let (failure, command) = (lines.next().unwrap(), lines.next().unwrap());
    assert!(
        !failed.status.success()
            && failure.contains(" failed at tick ")
            && failure.contains("with seed 9")
    );
    let again = harness(command.strip_prefix("  to repeat it: holdover-harness ").unwrap());
    assert!(String::from_utf8(again.stderr).unwrap().starts_with(failure));
}

#[test]
fn the_report_is_one_page_with_its_plots_and_no_markup_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a&b.html");
    let output =
        harness(&format!("run steady --virtual-time --players 2 --report {}", path.display()));
    let page = std::fs::read_to_string(path).unwrap();
    assert!(
        output.status.success() && page.contains("a&amp;b.html") && page.contains("rewind off")
    );
    assert_eq!((page.matches("<svg").count(), page.matches("<polyline").count()), (4, 8));
    assert!(["src=", "href=", "url(", "NaN"].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn load_joins_a_running_server_and_reports_on_it() {
    let mut setup = Setup::real(1);
    setup.server.password = "sesame".into();
    let stage = Stage::new(setup).unwrap();
    let load =
        format!("load --connect {} --players 3 --seconds 2 --json", stage.address().unwrap());
    for flags in ["--name Bot", "--aim --rtt 30"] {
        let output = harness(&format!("{load} --password sesame {flags}"));
        assert_eq!(figures(&output)["players_joined"], 3);
        assert_eq!(output.stderr, b"all joined\n");
    }
    let refused = harness(&load);
    assert!(
        !refused.status.success()
            && String::from_utf8_lossy(&refused.stderr).contains("needs a password")
    );
}
