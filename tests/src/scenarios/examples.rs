//! The server's example modes, with stock clients and stock bots.

#[expect(dead_code, reason = "its `main` is for the example")]
#[path = "../../../server/examples/gun_game.rs"]
mod gun_game;
#[expect(dead_code, reason = "its `main` is for the example")]
#[path = "../../../server/examples/king_of_the_hill.rs"]
mod king_of_the_hill;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use holdover_server::{Modes, NamedMode};
use holdover_shared::protocol::{HudItem, Phase};
use holdover_shared::replica::Intent;
use holdover_shared::view::View;

use super::crew;
use crate::pilots::{Marksman, Pilot, Roamer};
use crate::{Stage, Who};

/// Starts a match on the arena, with one setting of the mode's own.
fn start<M: NamedMode>(stage: &mut Stage, bots: u8, (key, value): (&str, i64)) -> Result<Vec<Who>> {
    stage.restart(|server| {
        (server.map, server.bots, server.modes) =
            ("arena".into(), bots, Modes::default().with::<M>());
        (server.deathmatch.warm_up_seconds, server.deathmatch.results_seconds) = (0.0, 600.0);
        server.set_mode(Some(M::NAME));
        let settings = holdover_server::toml::Table::from_iter([(key.to_owned(), value.into())]);
        server.mode_settings.insert(M::NAME.into(), settings.into());
    })?;
    let everyone = stage.join_all(|_| {})?;
    stage.until("the match starts", |stage| {
        stage[everyone[0]].view().status.phase == Phase::Playing
    })?;
    stage.measure();
    Ok(everyone)
}

pub(super) fn gun_game(stage: &mut Stage) -> Result<()> {
    const KILLS_PER_WEAPON: i32 = 2;
    let everyone =
        start::<gun_game::GunGame>(stage, 3, ("kills_per_weapon", KILLS_PER_WEAPON.into()))?;
    for (seed, &who) in (stage.setup.seed..).zip(&everyone) {
        let mut marksman = Marksman::new(seed);
        // Each asks for the last weapon all the time.
        stage[who]
            .play(move |view: &View, dt| Intent { draw: Some(2), ..marksman.steer(view, dt) });
    }
    let (first, victim) = (stage[everyone[0]].id(), stage[everyone[everyone.len() - 1]].id());
    for step in 0..(stage.setup.seconds * 10.0) as u32 {
        stage.run(0.1);
        let wrong = stage.host(move |host| {
            // So that someone gets on, however the fight goes.
            if step % 40 == 10 && first != victim {
                host.with_game(|game| game.kill(victim, Some(first)));
            }
            let mut living = host.players().values().filter(|own| own.state.alive);
            living.any(|own| {
                i32::from(own.state.weapon.slot) != (own.standing.score / KILLS_PER_WEAPON).min(2)
            })
        });
        ensure!(!wrong, "a player has another weapon than their score gives them");
    }
    stage.cease_fire();
    let scores = Vec::from_iter(everyone.iter().map(|&who| stage.on_server(who).standing.score));
    let promotions: i32 = scores.iter().map(|score| (score / KILLS_PER_WEAPON).min(2)).sum();
    let corrections = stage.figures().corrections;
    stage.notes.push(("promotions", promotions.into()));
    ensure!(
        corrections <= promotions as u64,
        "{corrections} corrections for {promotions} new weapons"
    );
    let told = |who: &Who| matches!(&stage[*who].frame().hud[..], [HudItem::Line(line)] if line.contains("more to"));
    let over = stage[everyone[0]].view().status.phase == Phase::Results;
    ensure!(
        over || everyone.iter().all(told),
        "a HUD does not say how far it is to the next weapon"
    );
    Ok(())
}

pub(super) fn king_of_the_hill(stage: &mut Stage) -> Result<()> {
    let everyone = start::<king_of_the_hill::KingOfTheHill>(stage, 8, ("seconds_per_hill", 15))?;
    crew(stage, &everyone, Roamer::new);
    let (mut places, mut holders, mut lines) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    let mut contested = |stage: &mut Stage| {
        let frame = stage[everyone[0]].frame();
        for (_, hill, _) in frame.things.iter() {
            places.extend(Some(hill.place).filter(|place| places.last() != Some(place)));
            holders.extend(hill.team.map(|team| team as u8));
        }
        lines.extend(frame.hud.iter().filter_map(|item| match item {
            HudItem::Line(line) => Some(line.clone()),
            _ => None,
        }));
        places.len() >= 2 && holders.len() == 2 && lines.len() >= 3
    };
    // It takes as long as the bots do.
    let reached = (0..4).any(|_| stage.until("", &mut contested).is_ok());
    ensure!(reached, "in two minutes the hill was at {places:?}, and the HUD said {lines:?}");
    stage.cease_fire();
    let scores = stage[everyone[0]].view().status.team_scores.unwrap_or_default();
    stage.notes.push(("seconds_held", scores.iter().sum::<i32>().into()));
    let figures = stage.figures();
    ensure!(scores != [0; 2], "nobody scored");
    ensure!(figures.corrections + figures.disconnects == 0, "{figures:?}");
    Ok(())
}
