//! Players who are hidden from a client: honest ones, and a wallhack.

use std::time::Duration;

use anyhow::{Result, ensure};
use holdover_shared::map::ModeName;
use holdover_shared::time::{Tick, ViewTime};

use super::crew;
use crate::Stage;
use crate::census::{Census, share};
use crate::pilots::{Marksman, Roamer};

/// The round trip that a wallhack claims, in milliseconds.
const CLAIMED_MS: f64 = 900.0;

/// Starts again with a match that never ends. A range, which has no walls to speak of, gives way to the arena.
fn endless_match(stage: &mut Stage) -> Result<()> {
    stage.restart(|server| {
        if server.map == "range" && server.mode == Some(ModeName::Range) {
            server.map = "arena".into();
        }
        if server.mode == Some(ModeName::Range) {
            server.set_mode(Some("deathmatch"));
        }
        let limits = &mut server.deathmatch;
        (limits.frag_limit, limits.team_frag_limit) = (0, 0);
        (limits.warm_up_seconds, limits.time_limit_minutes) = (0.0, 0.0);
    })
}

pub(super) fn hidden(stage: &mut Stage) -> Result<()> {
    endless_match(stage)?;
    let everyone = stage.join_all(|_| {})?;
    let (marksmen, roamers) = everyone.split_at(everyone.len() / 3);
    crew(stage, marksmen, Marksman::juggling);
    crew(stage, roamers, Roamer::juggling);
    stage.run(5.0);
    stage.measure();
    let census = Census::of(stage, &everyone);
    stage.cease_fire();

    let [leaks, pop_ins] = [census.well_hidden, census.in_sight].map(share);
    stage.notes.extend([
        ("leak_fraction", leaks),
        ("pop_in_fraction", pop_ins),
        ("well_hidden_fraction", share([census.surveyed, census.well_hidden[0]])),
        ("out_of_sight_sent_fraction", share(census.out_of_sight)),
        ("pairs_in_sight", census.in_sight[0].into()),
        ("pairs_well_hidden", census.well_hidden[0].into()),
    ]);
    let link = stage.setup.link;
    let is_steady = link.jitter.is_zero() && link.loss == 0.0 && link.spikes.is_none();
    let allowed = if is_steady && link.delay <= Duration::from_millis(125) { 0.0 } else { 0.001 };
    ensure!(pop_ins <= allowed, "{} opponents in sight were missing", census.in_sight[1]);
    ensure!(census.astray == 0, "{} opponents were not where they were shown", census.astray);
    // A longer or a rougher link has to be told of more, and that share is only reported.
    let is_judged =
        is_steady && link.delay <= Duration::from_millis(50) && stage.setup.server.hide_players;
    // Among few pairs chance moves the share, by up to two standard errors.
    let pairs = f64::from(census.well_hidden[0]);
    let chance = if pairs < 1000.0 { 2.0 * (0.02 / pairs).sqrt() } else { 0.0 };
    ensure!(
        leaks < 0.02 + chance || !is_judged,
        "{:.1}% of well hidden opponents were sent",
        leaks * 100.0
    );
    let agreement = stage.figures().agreement.unwrap_or(1.0);
    ensure!(agreement >= 0.999, "agreement is {agreement:.4}");
    Ok(())
}

/// It draws all that it is sent, and claims a long link in order to be sent more.
pub(super) fn wallhack(stage: &mut Stage) -> Result<()> {
    endless_match(stage)?;
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Roamer::new);
    let (cheats, tick_ms) =
        (&everyone[..everyone.len().div_ceil(2)], stage.setup.server.tick_rate.millis(1.0));
    for &who in cheats {
        stage[who].cheat(move |_, mut input| {
            input.shown.view =
                ViewTime::at(Tick((input.shown.own.ticks() - CLAIMED_MS / tick_ms) as i64));
            vec![input]
        });
    }
    stage.run(5.0);
    stage.measure();
    let census = Census::of(stage, cheats);
    let leaks = share(census.well_hidden);
    stage.notes.extend([
        ("leak_fraction", leaks),
        ("out_of_sight_sent_fraction", share(census.out_of_sight)),
    ]);
    ensure!(leaks < 0.5, "{:.0}% of well hidden opponents were sent", leaks * 100.0);
    Ok(())
}
