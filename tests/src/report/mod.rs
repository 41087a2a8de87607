//! Shows outcomes: as a table, as JSON and as a page.

mod chart;
mod page;

use serde_json::{Map, Value, json};

pub use self::page::{Sweep, page};
use crate::scenarios::Outcome;
use crate::{Figures, Tally};

type Column = (&'static str, fn(&Figures) -> String);

const COLUMNS: [Column; 12] = [
    ("players", |f| f.players_joined.to_string()),
    ("shots", |f| f.shots.to_string()),
    ("excluded", |f| f.shots_excluded.to_string()),
    ("agreed %", |f| number(f.agreement.map(|share| share * 100.0), 2)),
    ("damage %", |f| number(f.damage_agreement.map(|share| share * 100.0), 2)),
    ("corrections", |f| f.corrections.to_string()),
    ("rewind ms", |f| format!("{}/{}", number(f.rewind_ms_p50, 0), number(f.rewind_ms_p99, 0))),
    ("age ms", |f| {
        format!("{}/{}", number(f.snapshot_age_ms_p50, 0), number(f.snapshot_age_ms_p99, 0))
    }),
    ("frozen %", |f| format!("{:.2}", f.frozen_fraction * 100.0)),
    ("snaps/s", |f| format!("{:.0}", f.snapshots_per_client_s)),
    ("down kB/s", |f| format!("{:.1}", f.bytes_down_per_client_s / 1000.0)),
    ("input B", |f| format!("{:.0}", f.input_bytes_mean)),
];
const LEGEND: &str = "Rewind and snapshot age are median/99th percentile. Cheats are not counted.";

fn number(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

/// The headings, and then a row for each outcome.
fn cells(outcomes: &[Outcome]) -> Vec<Vec<String>> {
    let headings = ["scenario", "result"].into_iter().chain(COLUMNS.map(|(heading, _)| heading));
    let row = |outcome: &Outcome| {
        let (figures, result) =
            (outcome.tally.figures(), outcome.failure.as_ref().map_or("ok", |_| "FAILED"));
        let start = [outcome.name, result].map(str::to_owned);
        start.into_iter().chain(COLUMNS.map(|(_, cell)| cell(&figures))).collect()
    };
    [headings.map(str::to_owned).collect()].into_iter().chain(outcomes.iter().map(row)).collect()
}

/// One line for each scenario that has figures of its own.
fn notes(outcomes: &[Outcome]) -> impl Iterator<Item = String> {
    outcomes.iter().filter(|outcome| !outcome.notes.is_empty()).map(|outcome| {
        let note =
            |(name, value): &(&str, f64)| format!("{name} = {}", (value * 100.0).round() / 100.0);
        format!(
            "{}: {}",
            outcome.name,
            outcome.notes.iter().map(note).collect::<Vec<_>>().join(", ")
        )
    })
}

pub fn table(outcomes: &[Outcome]) -> String {
    let rows = cells(outcomes);
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let padded = row.iter().enumerate().map(|(column, cell)| match width(column) {
            width if column < 2 => format!("{cell:<width$}"),
            width => format!("{cell:>width$}"),
        });
        padded.collect::<Vec<_>>().join("  ")
    };
    let footer = [String::new(), LEGEND.to_owned()].into_iter().chain(notes(outcomes));
    rows.iter().map(line).chain(footer).collect::<Vec<_>>().join("\n")
}

/// The figures of all outcomes together, and under `scenarios` those of each.
pub fn json(outcomes: &[Outcome], seed: u64) -> Value {
    let object = |tally: &Tally, extra: Value| {
        let parts = [json!(tally.figures()), extra];
        Value::Object(parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect())
    };
    let each = outcomes.iter().map(|Outcome { name, tally, notes, failure }| {
        let notes: Map<_, _> = notes.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        object(tally, json!({ "name": name, "passed": failure.is_none(), "failure": failure, "notes": notes }))
    });
    let mut sum = Tally::default();
    outcomes.iter().for_each(|outcome| sum += &outcome.tally);
    let passed = outcomes.iter().all(|outcome| outcome.failure.is_none());
    object(&sum, json!({ "passed": passed, "seed": seed, "scenarios": each.collect::<Vec<_>>() }))
}
