//! The net graph: the last six seconds of round trips, with loss in orange, over the figures of
//! the last second.

use std::collections::VecDeque;

use bevy::prelude::*;
use holdover_shared::replica::Stats;

use super::{GAP, Hud, MARGIN, SMALL, faint, floating, label, panel};
use crate::frame::{CurrentFrame, FrameStep};
use crate::interface::pace::Pace;
use crate::palette::{ORANGE, PAPER, TEAL};
use crate::render::shown;
use crate::settings::Settings;

const SAMPLE_S: f64 = 0.1;
const BARS: usize = 60;
/// The samples over which loss and bandwidth are averaged.
const AVERAGED: usize = 10;
const NAMES: &str =
    "Round trip\nJitter\nLoss\nQueue depth\nInterpolation\nCorrections\nDown\nUp\nFrame\nInput lag";

#[derive(Component)]
struct NetGraph;

/// How many samples ago.
#[derive(Component)]
struct Bar(usize);

#[derive(Component)]
struct Figures;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(FrameStep::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    let place = Node { left: MARGIN, top: px(25.0 * GAP), row_gap: px(GAP), ..floating() };
    let graph = commands.spawn((NetGraph, panel(place), ChildOf(*hud))).id();
    let plot = Node {
        height: px(5.0 * GAP),
        align_items: AlignItems::End,
        column_gap: px(1),
        ..default()
    };
    let mut plot = commands.spawn((plot, ChildOf(graph)));
    for age in (0..BARS).rev() {
        plot.with_child((Bar(age), Node { width: px(2), ..default() }));
    }
    let figures =
        (Figures, label("", SMALL, PAPER), TextLayout { justify: Justify::Right, ..default() });
    let columns = Node { justify_content: JustifyContent::SpaceBetween, ..default() };
    commands.spawn((columns, ChildOf(graph), children![label(NAMES, SMALL, faint()), figures]));
}

/// The share of snapshots lost between two moments. If none came at all, that is all of them, unless
/// the game stood still and sent nothing either.
fn loss(then: &Stats, now: &Stats) -> f64 {
    if now.bytes_out == then.bytes_out {
        return 0.0;
    }
    let received = (now.snapshots_received - then.snapshots_received) as f64;
    (1.0 - received / ((now.snapshots_sent - then.snapshots_sent) as f64).max(1.0)).max(0.0)
}

fn draw(
    (frame, time, settings): (Res<CurrentFrame>, Res<Time<Real>>, Res<Settings>),
    pace: Option<Res<Pace>>,
    mut graph: Single<&mut Visibility, With<NetGraph>>,
    mut bars: Query<(&Bar, &mut Node, &mut BackgroundColor)>,
    figures: Single<&mut Text, With<Figures>>,
    mut samples: Local<VecDeque<(f64, Stats)>>,
) {
    graph.set_if_neq(shown(settings.hud.net_graph));
    let (now, stats) = (time.elapsed_secs_f64(), frame.stats);
    // Another session counts from zero.
    let counts = |of: &Stats| [of.snapshots_received, of.snapshots_sent, of.bytes_in, of.bytes_out];
    samples.retain(|(_, old)| {
        counts(old).into_iter().zip(counts(&stats)).all(|(old, new)| old <= new)
    });
    if frame.is_paused || samples.front().is_some_and(|&(last, _)| now < last + SAMPLE_S) {
        return;
    }
    samples.push_front((now, stats));
    samples.truncate(BARS + 1);
    if !settings.hud.net_graph || samples.len() < 2 {
        return;
    }

    let top_ms = samples.iter().map(|(_, stats)| stats.round_trip_ms * 1.25).fold(50.0, f64::max);
    for (&Bar(age), mut node, mut color) in &mut bars {
        if let Some(((_, after), (_, before))) = samples.get(age).zip(samples.get(age + 1)) {
            node.height = percent((100.0 * after.round_trip_ms / top_ms).max(5.0));
            color.0 = if loss(before, after) > 0.0 { ORANGE } else { TEAL };
        }
    }
    let (then, earlier) = samples[AVERAGED.min(samples.len() - 1)];
    let rate = |bytes: u64| bytes as f64 / 1000.0 / (now - then);
    let lines = [
        format!("{:.0} ms", stats.round_trip_ms),
        format!("{:.1} ms", stats.jitter_ms),
        format!("{:.1}%", loss(&earlier, &stats) * 100.0),
        stats.queue_depth.to_string(),
        format!("{:.0} ms", stats.view_delay_ms),
        stats.corrections.to_string(),
        format!("{:.1} kB/s", rate(stats.bytes_in - earlier.bytes_in)),
        format!("{:.1} kB/s", rate(stats.bytes_out - earlier.bytes_out)),
        format!("{:.1} ms", time.delta_secs() * 1000.0),
        pace.map_or("–".into(), |pace| {
            format!("{:.1} ms", pace.input_lag().as_secs_f64() * 1000.0)
        }),
    ];
    figures.into_inner().set_if_neq(Text(lines.join("\n")));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blackout_is_loss_and_a_frozen_game_is_none() {
        let (then, mut now) = (Stats::default(), Stats::default());
        assert_eq!(loss(&then, &now), 0.0);
        now.bytes_out = 60;
        assert_eq!(loss(&then, &now), 1.0);
    }
}
