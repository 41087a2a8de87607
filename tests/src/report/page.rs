//! One HTML page that needs nothing else: the run's table, and plots against latency.

use std::time::Duration;

use anyhow::Result;
use holdover_shared::link::Faults;

use super::chart::Chart;
use super::{LEGEND, cells, notes};
use crate::scenarios::{self, Outcome};
use crate::{Figures, Setup};

const ROUND_TRIPS_MS: [u64; 8] = [0, 50, 100, 150, 200, 250, 300, 350];

/// The `agreement` scenario at a range of round trips, with rewind and without.
pub struct Sweep {
    link: Faults,
    seconds: f64,
    points: Vec<(f64, [Figures; 2])>,
}

impl Sweep {
    /// Always in virtual time. Only the delay differs from the link of `base`.
    pub fn measure(base: &Setup) -> Result<Self> {
        let scenario = scenarios::named("agreement").expect("it is listed");
        let point = |round_trip_ms: u64| {
            let link = Faults { delay: Duration::from_millis(round_trip_ms) / 2, ..base.link };
            let with = Setup { virtual_time: true, link, ..base.clone() };
            let mut without = with.clone();
            without.server.rewind_cap_ms = 0;
            let [with, without] = [scenario.play(with)?, scenario.play(without)?];
            Ok((round_trip_ms as f64, [with.tally.figures(), without.tally.figures()]))
        };
        let points = ROUND_TRIPS_MS.into_iter().map(point).collect::<Result<_>>()?;
        Ok(Self { link: base.link, seconds: base.seconds, points })
    }

    /// `run` is 0 with rewind and 1 without.
    fn line(&self, run: usize, value: fn(&Figures) -> Option<f64>) -> Vec<(f64, f64)> {
        self.points.iter().filter_map(|(x, runs)| Some((*x, value(&runs[run])?))).collect()
    }

    fn charts(&self) -> [Chart; 4] {
        let chart =
            |title, caption, lines| Chart { title, caption, x_label: "round trip, ms", lines };
        let agreement = |figures: &Figures| Some(figures.agreement? * 100.0);
        [
            chart(
                "Agreement, %",
                "Shots for which the server's verdict is what the shooter saw. It falls once the \
                 rewind that a shot needs is past the server's cap: a clamped shot never counts as agreed.",
                vec![
                    ("rewind on", self.line(0, agreement)),
                    ("rewind off", self.line(1, agreement)),
                ],
            ),
            chart(
                "Rewind, ms",
                "How far back the server looked: the round trip, the command queue and the view's delay.",
                vec![
                    ("median", self.line(0, |f| f.rewind_ms_p50)),
                    ("99th percentile", self.line(0, |f| f.rewind_ms_p99)),
                ],
            ),
            chart(
                "Snapshot age, ms",
                "From the start of a tick to the arrival of its snapshot. With no queue, that is \
                 half the round trip plus jitter.",
                vec![
                    ("median", self.line(0, |f| f.snapshot_age_ms_p50)),
                    ("99th percentile", self.line(0, |f| f.snapshot_age_ms_p99)),
                ],
            ),
            chart(
                "Bandwidth per client, kB/s",
                "The game's own bytes, without QUIC's. A longer round trip means older baselines and \
                 more commands to repeat.",
                vec![
                    ("down", self.line(0, |f| Some(f.bytes_down_per_client_s / 1000.0))),
                    ("up", self.line(0, |f| Some(f.bytes_up_per_client_s / 1000.0))),
                ],
            ),
        ]
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn each(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

/// `command` is the one that made the outcomes.
pub fn page(command: &str, outcomes: &[Outcome], sweep: &Sweep) -> String {
    let rows: String =
        cells(outcomes).iter().map(|row| format!("<tr>{}</tr>", each("td", row))).collect();
    let failures = each("div", outcomes.iter().filter_map(|outcome| outcome.failure.as_ref()));
    let passed = outcomes.iter().filter(|outcome| outcome.failure.is_none()).count();
    format!(
        "<!doctype html><html lang='en'><meta charset='utf-8'>\
         <meta name='viewport' content='width=device-width'><title>Holdover netcode report</title>\
         <style>{style}</style><h1>Holdover netcode report</h1>\
         <p>{passed} of {total} scenarios passed: <code>{command}</code></p>\
         <div class='failure'>{failures}</div>\
         <p>Each point below is {seconds} s of the agreement scenario in virtual time, with \
         ±{jitter} ms of jitter and {loss}% loss each way.</p>\
         <div class='charts'>{charts}</div>\
         <h2>Scenarios</h2><div class='scroll'><table>{rows}</table></div><p>{LEGEND}</p><ul>{notes}</ul></html>\n",
        style = include_str!("page.css"),
        total = outcomes.len(),
        command = escape(command),
        seconds = sweep.seconds,
        jitter = sweep.link.jitter.as_millis(),
        loss = (sweep.link.loss * 1e4).round() / 100.0,
        charts = sweep.charts().iter().map(Chart::html).collect::<String>(),
        notes = each("li", notes(outcomes)),
    )
}
