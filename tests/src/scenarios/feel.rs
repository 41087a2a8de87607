//! How the game feels on a link that is bad all the time.

use anyhow::{Context, Result, ensure};

use super::{crew, longer_ticks_ms, measured_match};
use crate::Stage;
use crate::pilots::{Marksman, Roamer};

pub(super) fn agreement(stage: &mut Stage) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    let (duellists, others) = everyone.split_at(everyone.len() - everyone.len() / 4);
    crew(stage, duellists, Marksman::juggling);
    crew(stage, others, Marksman::of_targets);
    measured_match(stage);
    let figures = stage.figures();
    let agreement = figures.agreement.context("nobody fired")?;
    // Without rewind this is the control, which is there to be bad.
    ensure!(
        agreement >= 0.999 || stage.setup.server.rewind_cap_ms == 0,
        "agreement is {agreement:.4}"
    );
    let damage = figures.damage_agreement.unwrap_or(1.0);
    ensure!(
        damage >= 0.999 || stage.setup.server.rewind_cap_ms == 0,
        "the damage agrees in {damage:.4} of hits"
    );
    let hits = figures.hits_seen as f64 / figures.shots as f64;
    stage.notes.push(("hit_fraction", hits));
    // Among few shots chance moves the share, by up to two standard errors.
    let chance = if figures.shots < 300 { (figures.shots as f64).sqrt().recip() } else { 0.0 };
    ensure!((0.3 - chance..=0.8 + chance).contains(&hits), "{hits:.2} of shots hit: not edges");
    Ok(())
}

pub(super) fn prediction(stage: &mut Stage) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Roamer::juggling);
    measured_match(stage);
    let (figures, link) = (stage.figures(), stage.setup.link);
    ensure!(figures.corrections == 0, "{} corrections", figures.corrections);
    ensure!(figures.input_bytes_mean <= 160.0, "inputs take {:.0} bytes", figures.input_bytes_mean);
    let age = figures.snapshot_age_ms_p99.context("no snapshot arrived")?;
    let limit = (link.delay + link.jitter).as_secs_f64() * 1000.0 + 10.0;
    ensure!(age <= limit, "1% of snapshots are {age:.0} ms old, and the limit is {limit:.0}");
    Ok(())
}

/// A delay can buy smoothness and stutter can buy a short rewind, so both are judged in one run.
/// Spikes freeze the view by design, and on a link that has them the share is only reported.
pub(super) fn smoothness(stage: &mut Stage) -> Result<()> {
    let link = stage.setup.link;
    let allowance_ms = if link.jitter.is_zero() && link.loss == 0.0 { 35.0 } else { 100.0 };
    let allowance_ms = allowance_ms + 2.0 * longer_ticks_ms(stage);
    let everyone = stage.join_all(|guest| guest.frames_per_second = 144.0)?;
    crew(stage, &everyone, Roamer::new);
    measured_match(stage);
    let figures = stage.figures();
    let extra = figures.rewind_ms_p50.context("nobody fired")? - link.delay.as_secs_f64() * 2000.0;
    stage.notes.push(("rewind_over_round_trip_ms", extra));
    ensure!(extra <= allowance_ms, "the median rewind is the round trip + {extra:.0} ms");
    ensure!(
        figures.frozen_fraction < 0.005 || link.spikes.is_some(),
        "{:.2}% of frames froze",
        figures.frozen_fraction * 100.0
    );
    Ok(())
}
