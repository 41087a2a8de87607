//! `check-replay`: what a replay holds, and whether its shots come out as they were recorded.

use std::path::Path;

use anyhow::Result;
use holdover_shared::files::{self, FileError};
use holdover_shared::replay::{Audit, Highlight, Replay, Scorecard, clock_time};
use holdover_shared::sim::Zone;
use indicatif::{ProgressBar, ProgressStyle};

use super::print;

pub(super) fn run(file: &Path, json: bool) -> Result<()> {
    let replay = files::read_replay(file)?;
    let style = ProgressStyle::with_template("shots {wide_bar} {percent}%")?;
    let bar = ProgressBar::new(replay.summary().seconds as u64).with_style(style);
    let audit = replay.audit(|seconds| bar.set_position(seconds as u64));
    bar.finish_and_clear();
    print(&if json { figures(&replay, &audit) } else { report(&replay, &audit) })?;
    audit.fault.map_or(Ok(()), |fault| Err(FileError::new(file, fault).into()))
}

fn figures(replay: &Replay, audit: &Audit) -> String {
    let summary = replay.summary();
    let captures = replay.highlights().iter().filter(|own| own.kill.is_none()).count();
    let [blue, red] = [0, 1].map(|team| summary.scores.teams.map(|all| all[team]));
    let figures = serde_json::json!({
        "server": summary.server,
        "map": summary.map,
        "mode": summary.scores.mode,
        "began": humantime::format_rfc3339_seconds(summary.began).to_string(),
        "seconds": summary.seconds,
        "level_bytes": replay.level_bytes(),
        "complete": summary.is_complete,
        "result": summary.scores.result(),
        "blue": blue,
        "red": red,
        "players": summary.scores.players,
        "kills": replay.highlights().len() - captures,
        "captures": captures,
        "shots": audit.shots,
        "shots_confirmed": audit.confirmed,
    });
    figures.to_string()
}

fn report(replay: &Replay, audit: &Audit) -> String {
    let summary = replay.summary();
    let (scores, length) = (&summary.scores, clock_time(summary.seconds));
    let cut = if summary.is_complete { "" } else { ", cut short" };
    let mut lines = vec![
        format!("{} · {} · {} · {}", summary.server, summary.map, scores.mode, summary.date()),
        format!("{}, after {length}{cut}\n", scores.result()),
        "team  score  kills  deaths  shots   hits  damage  name".into(),
    ];
    for Scorecard { name, team, score, kills, deaths, shots, hits, damage, .. } in &scores.players {
        let team = team.map_or(String::new(), |team| format!("{team:?}"));
        lines.push(format!(
            "{team:4} {score:6} {kills:6} {deaths:7} {shots:6} {hits:6} {damage:7}  {name}"
        ));
    }
    lines.push(String::new());
    lines.extend(replay.highlights().iter().map(|highlight| describe(replay, highlight)));
    lines.push(format!(
        "{} of {} shots come out as they were recorded",
        audit.confirmed, audit.shots
    ));
    lines.join("\n")
}

fn describe(replay: &Replay, Highlight { seconds, name, kill, .. }: &Highlight) -> String {
    let deed = match kill.as_ref().map(|(kill, victim)| (kill.killer, kill.weapon, victim)) {
        None => "captured".into(),
        Some((None, ..)) => "died".into(),
        Some((Some((_, zone)), weapon, victim)) => {
            let head = if zone == Zone::Head { ", head" } else { "" };
            format!("killed {victim} ({}{head})", replay.rules().weapon(weapon).name)
        }
    };
    format!("{:>6}  {name} {deed}", clock_time(*seconds))
}
