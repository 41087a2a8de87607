//! Something goes wrong in the middle of a match.

use anyhow::{Context, Result, ensure};

use super::crew;
use crate::backend::PACKET_OVERHEAD;
use crate::pilots::{Marksman, Roamer};
use crate::{Stage, Who};

/// How soon after a fault the delay must be what it was, in seconds.
const RECOVERY_S: f64 = 2.0;
/// How often the delay is sampled, in seconds.
const SAMPLE_S: f64 = 0.05;

pub(super) fn blackout(stage: &mut Stage) -> Result<()> {
    recover(stage, 3.0, Stage::blackout)
}

pub(super) fn spike(stage: &mut Stage) -> Result<()> {
    recover(stage, 0.5, Stage::spike)
}

pub(super) fn stall(stage: &mut Stage) -> Result<()> {
    recover(stage, 2.0, |stage, _, seconds| stage.stall(seconds))
}

fn recover(stage: &mut Stage, seconds: f64, fault: fn(&mut Stage, Who, f64)) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    let victim = everyone[0];
    crew(stage, &everyone, Marksman::new);
    stage.run(1.0);
    let tick_ms = stage.setup.server.tick_rate.millis(1.0);
    let earlier = delays_ms(stage, victim, 2.0).into_iter().fold(0.0, f64::max) + 2.0 * tick_ms;

    fault(stage, victim, seconds);
    stage.run(seconds);
    let after = delays_ms(stage, victim, RECOVERY_S + 0.5);
    let recovery = after.iter().rposition(|&delay| delay > earlier).map_or(0, |last| last + 1);
    let recovery_s = recovery as f64 * SAMPLE_S;
    stage.notes.push(("recovery_s", recovery_s));
    ensure!(
        recovery_s <= RECOVERY_S,
        "the delay is {:.0} ms, and was {earlier:.0}",
        after[recovery - 1]
    );

    stage.settle()?;
    let deaths: u32 = stage[victim].view().standings.values().map(|standing| standing.deaths).sum();
    ensure!(stage[victim].kills.len() == deaths as usize, "a kill was lost");
    Ok(())
}

/// Samples the rewind that a shot would need: from the view to its command, and on to when the
/// server gets round to that.
fn delays_ms(stage: &mut Stage, who: Who, seconds: f64) -> Vec<f64> {
    let sample = |_| {
        stage.run(SAMPLE_S);
        let (view, id) = (stage[who].view().clone(), stage[who].id());
        let behind = stage.host(move |host| host.tick() - host.players()[&id].last_step);
        let stamp = view.sight.stamp;
        view.rules.rate.millis(stamp.own.ticks() - stamp.view.ticks() + behind as f64)
    };
    (0..(seconds / SAMPLE_S).round() as u32).map(sample).collect()
}

pub(super) fn narrow(stage: &mut Stage) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Roamer::new);
    let window = |stage: &mut Stage, seconds| {
        stage.measure();
        stage.run(seconds);
        stage[everyone[0]].tally.figures()
    };
    window(stage, 1.0);
    let free = window(stage, 1.5);
    let needed =
        free.bytes_down_per_client_s + free.snapshots_per_client_s * PACKET_OVERHEAD as f64;
    stage.link(everyone[0], move |_, down| down.faults.bytes_per_s = Some(needed / 2.0));
    window(stage, 5.0);

    let narrow = window(stage, stage.setup.seconds);
    let queue_ms =
        narrow.snapshot_age_ms_p99.zip(free.snapshot_age_ms_p99).map(|(now, then)| now - then);
    let queue_ms = queue_ms.context("no snapshot arrived")?;
    stage
        .notes
        .extend([("snapshots_per_s", narrow.snapshots_per_client_s), ("queue_ms_p99", queue_ms)]);
    ensure!(narrow.snapshots_per_client_s < free.snapshots_per_client_s * 0.6, "as many snapshots");
    ensure!(queue_ms < 300.0, "snapshots queue for {queue_ms:.0} ms");
    stage.settle()
}

pub(super) fn rebind(stage: &mut Stage) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Roamer::new);
    stage.run(1.0);
    stage.rebind(everyone[0]);
    stage.run(0.5);
    stage.measure();
    stage.run(stage.setup.seconds);
    stage.settle()?;
    let figures = stage[everyone[0]].tally.figures();
    ensure!(figures.disconnects == 0 && figures.rewind_ms_p50.is_some(), "it did not play on");
    Ok(())
}
