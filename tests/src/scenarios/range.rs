//! A whole visit to the range, played by hand.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use holdover_shared::map::TargetKind;
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Buttons, FireMode};
use holdover_shared::view::View;

use crate::{Stage, Who};

pub(super) fn range(stage: &mut Stage) -> Result<()> {
    let (host, guest) = (stage.join("First")?, stage.join("Guest")?);
    walk_in_view(stage, host, guest)?;
    walk_in_view(stage, guest, host)?;
    for who in [host, guest] {
        fire_every_mode(stage, who)?;
    }
    drop_a_target(stage, host)?;
    duel(stage, host, guest)?;
    duel(stage, guest, host)?;

    let late = stage.join("Latecomer")?;
    stage.settle()?;
    let view = stage[late].view();
    ensure!(view.holes.len() >= 10, "the latecomer sees only {} holes", view.holes.len());
    let scores: Vec<_> =
        view.standings.values().map(|s| (s.kills, s.deaths, s.score > 0)).collect();
    ensure!(scores == [(1, 1, true), (1, 1, true), (0, 0, false)], "the scores are {scores:?}");
    Ok(())
}

fn walk_in_view(stage: &mut Stage, walker: Who, watcher: Who) -> Result<()> {
    let (id, start) = (stage[walker].id(), stage[walker].view().state.body.feet);
    stage[walker].walk(0.0, 1.0);
    stage.until("one sees the other walk", |stage| {
        stage[watcher].view().scene.figure(id).is_some_and(|f| f.pose.feet.distance(start) > 0.8)
    })?;
    stage[walker].rest();
    Ok(())
}

/// Holds the trigger for half a second in each mode, and counts the rounds on the server.
fn fire_every_mode(stage: &mut Stage, who: Who) -> Result<()> {
    let ground = stage[who].view().state.body.feet + Vec3::NEG_Z;
    stage[who].look_at(ground);
    for (mode, expected) in
        [(FireMode::Auto, 4..=50), (FireMode::Semi, 1..=1), (FireMode::Burst, 3..=3)]
    {
        let before = stage.on_server(who).state.weapon;
        ensure!(before.mode == mode, "the selector is at {:?}, not {mode:?}", before.mode);
        stage[who].hold(Buttons::FIRE);
        stage.run(0.5);
        stage.until("the rounds have left", |stage| {
            stage.on_server(who).state.weapon.shots >= before.shots + expected.start()
        })?;
        stage[who].hold(Buttons::NONE);
        stage[who].press(Buttons::FIRE_MODE);
        stage
            .until("the selector moves", |stage| stage.on_server(who).state.weapon.mode != mode)?;
        let fired = stage.on_server(who).state.weapon.shots - before.shots;
        ensure!(expected.contains(&fired), "{mode:?} fired {fired} rounds");
    }
    Ok(())
}

fn drop_a_target(stage: &mut Stage, who: Who) -> Result<()> {
    let rules = stage[who].view().rules.clone();
    let standing =
        rules.map.targets.iter().position(|t| t.kind == TargetKind::Silhouette && t.rail.is_none());
    let index = standing.context("the map has no standing silhouette")?;
    let at = rules.map.targets[index].at;
    stage.place(who, at + Vec3::Z * 4.0, 0.0)?;
    stage[who].play(shoot_at(move |_| Some(at + Vec3::Y)));
    stage.until("everyone sees the target fall", |stage| {
        stage.playing().iter().all(|&who| stage[who].view().scene.targets[index].down > 0.5)
    })?;
    stage[who].rest();
    Ok(())
}

fn duel(stage: &mut Stage, killer: Who, victim: Who) -> Result<()> {
    let spawn = stage[killer].view().rules.map.spawns[0].at;
    stage.place(killer, spawn, 0.0)?;
    stage.place(victim, spawn + Vec3::NEG_Z * 2.0, 180.0)?;
    let id = stage[victim].id();
    stage[killer]
        .play(shoot_at(move |view| Some(view.scene.figure(id)?.pose.feet + Vec3::Y * 1.2)));
    stage.until("the victim dies", |stage| !stage[victim].view().state.alive)?;
    stage[killer].rest();
    stage.until("the victim is back", |stage| stage[victim].view().state.alive)
}

/// A pilot that stands still and fires at a point for as long as there is one.
pub(super) fn shoot_at(point: impl Fn(&View) -> Option<Vec3>) -> impl FnMut(&View, f32) -> Intent {
    move |view, _| {
        let turn = point(view).map(|point| view.turn_towards(point));
        let on_target = turn.is_some_and(|turn| turn.length() < 0.05);
        let pressed = Buttons::RELOAD.when(view.state.weapon.rounds == 0);
        let (turn, held) = (turn.unwrap_or_default(), Buttons::FIRE.when(on_target));
        Intent { turn, held, pressed, ..Intent::default() }
    }
}
