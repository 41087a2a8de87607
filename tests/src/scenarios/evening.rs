//! A match from its warm-up to the next map, while people come and go.

use anyhow::{Result, ensure};
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Role};

use super::crew;
use crate::pilots::Marksman;
use crate::{Stage, Who};

pub(super) fn whole_match(stage: &mut Stage) -> Result<()> {
    stage.restart(|server| {
        (server.map, server.rotation) = ("arena".into(), vec!["gen:3".into()]);
        (server.mode, server.bots, server.max_players) = (Some(ModeName::Deathmatch), 8, 10);
        let limits = &mut server.deathmatch;
        (limits.frag_limit, limits.time_limit_minutes) = (3, 0.35);
        (limits.warm_up_seconds, limits.results_seconds) = (2.0, 2.0);
    })?;
    let [stayer, leaver] = [stage.join("Stayer")?, stage.join("Leaver")?];
    crew(stage, &[stayer, leaver], Marksman::juggling);
    for phase in [Phase::WarmUp, Phase::Countdown, Phase::Playing] {
        reach(stage, &[stayer, leaver], phase)?;
    }

    let late = stage.join("Latecomer")?;
    crew(stage, &[late], Marksman::juggling);
    ensure!(bots(stage, late) == 7, "no bot gave up its place");
    stage.leave(leaver);
    stage.until("a bot takes the leaver's place", |stage| bots(stage, late) == 8)?;

    reach(stage, &[stayer, late], Phase::Results)?;
    let scores =
        |who: Who| Vec::from_iter(stage[who].view().standings.values().map(|own| own.score));
    ensure!(scores(stayer) == scores(late), "the two see different results");
    ensure!(scores(late).iter().any(|&score| score > 0), "nobody scored");

    stage.until("both are on the next map", |stage| {
        [stayer, late].iter().all(|&who| stage[who].view().rules.map.name == "Shoot house 3")
    })?;
    reach(stage, &[stayer, late], Phase::Countdown)?;
    ensure!(stage[late].view().standings.values().all(|own| own.kills == 0), "kills were kept");
    reach(stage, &[stayer, late], Phase::Playing)?;
    stage.cease_fire();
    let figures = stage.figures();
    ensure!(figures.disconnects + figures.corrections == 0, "{figures:?}");
    Ok(())
}

fn reach(stage: &mut Stage, watchers: &[Who], phase: Phase) -> Result<()> {
    stage.until(&format!("everyone sees the phase {phase:?}"), |stage| {
        watchers.iter().all(|&who| stage[who].view().status.phase == phase)
    })
}

fn bots(stage: &Stage, who: Who) -> usize {
    stage[who].view().standings.values().filter(|own| own.role == Role::Bot).count()
}
