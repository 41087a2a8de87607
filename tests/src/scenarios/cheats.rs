//! Modified clients against the real server.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::{Vec3, Vec3Swizzles};
use holdover_shared::protocol::{Input, RESERVE};
use holdover_shared::sim::{Aim, Buttons, Command, Hole, RUN_SPEED, Sight};
use holdover_shared::time::{PredictedTime, Tick, ViewTime};
use holdover_shared::view::View;

use super::range::shoot_at;
use super::{crew, longer_ticks_ms, measured_match};
use crate::pilots::Roamer;
use crate::{Stage, Who};

/// How much older than the real one a forged view is, in milliseconds, on a steady link at the
/// default tick rate. Jitter and longer ticks blur the trend, and are added to it.
const BACKTRACK_MS: f64 = 26.0;

pub(super) fn speed(stage: &mut Stage) -> Result<()> {
    let opening = stage.host(|host| host.tick());
    let cheats = [stage.join("Doubler")?, stage.join("Hoarder")?];
    let running =
        |view: &View| Command { life: view.state.life, forward: 127, ..Command::default() };
    let start = Tick(stage[cheats[0]].view().sight.stamp.own.ticks() as i64);
    stage[cheats[0]].cheat(move |view, input| {
        let newest = input.newest + (input.newest - start);
        vec![Input { newest, commands: vec![running(view); 32], ..input }]
    });
    let mut hoard = BTreeMap::new();
    stage[cheats[1]].cheat(move |view, input| {
        hoard.insert(input.newest, Input { commands: vec![running(view); 32], ..input });
        let full = hoard.len() >= 100;
        if full { std::mem::take(&mut hoard).into_values().collect() } else { Vec::new() }
    });

    // Steps less ticks. If it ever rose by more than the reserve, some window had too many steps.
    let reserve = stage.setup.server.tick_rate.ticks_in(RESERVE);
    let (mut lowest, mut greatest_rise) = ([i64::MAX; 2], 0);
    for _ in 0..(stage.setup.seconds * 50.0) as u32 {
        stage.run(0.02);
        for (&who, lowest) in cheats.iter().zip(&mut lowest) {
            let id = stage[who].id();
            let surplus =
                stage.host(move |host| host.players()[&id].steps as i64 - (host.tick() - opening));
            ensure!(
                surplus <= 0,
                "{} took more steps than there were ticks",
                stage[who].guest.name
            );
            *lowest = surplus.min(*lowest);
            greatest_rise = greatest_rise.max(surplus - *lowest);
        }
    }
    stage.notes.push(("most_extra_steps", greatest_rise as f64));
    ensure!(greatest_rise <= reserve, "{greatest_rise} extra steps, and the reserve is {reserve}");
    Ok(())
}

pub(super) fn trigger(stage: &mut Stage) -> Result<()> {
    let (cheat, victim) = (stage.join("Cheat")?, stage.join("Victim")?);
    let rules = stage[cheat].view().rules.clone();
    let (open, weapon) = (rules.map.spawns[0].at, rules.weapon(0));
    // The victim lies under the floor, which is a wall that every map has. The cheat looks straight
    // at it, and fires on every tick.
    let (id, below) = (stage[victim].id(), open + Vec3::NEG_Y * 4.0);
    stage.host(move |host| host.teleport(id, below, Aim::default(), true));
    stage.place(cheat, open, 0.0)?;
    stage[cheat].cheat(|view, mut input| {
        for command in &mut input.commands {
            (command.buttons, command.aim) = (Buttons::FIRE, Aim::from_degrees(0.0, -90.0));
            command.sight = Some(Sight { aim: command.aim, ..view.sight });
        }
        vec![input]
    });
    let opening = stage.now();
    stage
        .until("the magazine is empty", |stage| stage.on_server(cheat).state.weapon.rounds == 0)?;
    let fastest = f64::from(weapon.magazine - 1) * 60.0 / f64::from(weapon.rounds_per_minute);
    let took = (stage.now() - opening).as_secs_f64();
    ensure!(took >= fastest - RESERVE.as_secs_f64(), "a magazine went in {took:.2} s");
    stage.run(0.5);
    ensure!(
        rounds_fired(stage, cheat) == u32::from(weapon.magazine),
        "it fired without ammunition"
    );
    ensure!(stage.on_server(victim).health == 100, "it fired through the floor");

    stage.place(cheat, open, 0.0)?;
    stage.place(victim, open + Vec3::NEG_Z * 2.0, 180.0)?;
    stage[victim].play(shoot_at(move |_| Some(open + Vec3::Y * 1.6)));
    stage.until("the cheat is dead", |stage| !stage.on_server(cheat).state.alive)?;
    let at_death = rounds_fired(stage, cheat);
    stage.run(1.0);
    ensure!(
        at_death < weapon.magazine.into() && rounds_fired(stage, cheat) == at_death,
        "it fired while dead"
    );
    Ok(())
}

/// A runner fires at the floor, and claims the eye of a moment ago, as from a corner that it has left.
/// Then its commands look at the sky while its shots still name the floor.
pub(super) fn aim(stage: &mut Stage) -> Result<()> {
    let cheat = stage.join("Cheat")?;
    crew(stage, &[cheat], Roamer::new);
    let rate = stage.setup.server.tick_rate;
    let down = Aim::from_degrees(0.0, -90.0).pitch;
    let eyes = Rc::new(RefCell::new(BTreeMap::new()));
    let true_eyes = eyes.clone();
    stage[cheat].cheat(move |view, mut input| {
        let numbers = Vec::from_iter(input.numbered().map(|(number, _)| number));
        for (number, command) in numbers.into_iter().zip(&mut input.commands) {
            command.aim.pitch = down;
            let Some(sight) = &mut command.sight else { continue };
            sight.aim.pitch = down;
            sight.stamp.own = PredictedTime::at(number - rate.ticks_in(RESERVE));
            let running = view.state.body.speed() > RUN_SPEED / 2.0;
            true_eyes.borrow_mut().entry(number).or_insert(running.then_some(view.eye.position));
        }
        vec![input]
    });
    let misses = |stage: &mut Stage| {
        let holes = stage.host(|host| Vec::from_iter(host.holes().iter().copied()));
        let miss =
            |hole: &Hole| Some((*eyes.borrow().get(&hole.shot)?)?.xz().distance(hole.point.xz()));
        Vec::from_iter(holes.iter().filter_map(miss))
    };
    stage.until("it has fired on the run", |stage| misses(stage).len() >= 15)?;
    let mut misses = misses(stage);
    misses.sort_by(f32::total_cmp);
    let behind = misses[misses.len() / 2];
    stage.notes.push(("eye_behind_m", behind.into()));
    let limit = 0.3 + RUN_SPEED * 2.0 / rate.hz() as f32;
    ensure!(behind < limit, "its bullets start {behind:.2} m behind its eye");

    stage[cheat].cheat(move |_, mut input| {
        for command in &mut input.commands {
            command.aim.pitch = -down;
            command.sight.iter_mut().for_each(|sight| sight.aim.pitch = down);
        }
        vec![input]
    });
    stage.run(1.0);
    stage[cheat].verdicts.clear();
    stage.until("it has fired again", |stage| stage[cheat].verdicts.len() >= 10)?;
    let believed = stage[cheat].verdicts.iter().filter(|v| v.void.is_none() && !v.clamped).count();
    ensure!(believed == 0, "{believed} shots went where it was not looking");
    Ok(())
}

fn rounds_fired(stage: &mut Stage, who: Who) -> u32 {
    stage.on_server(who).state.weapon.shots
}

pub(super) fn backtrack(stage: &mut Stage) -> Result<()> {
    let [cheat, honest] = [stage.join("Cheat")?, stage.join("Honest")?];
    crew(stage, &[cheat, honest], Roamer::new);
    let tick_ms = stage.setup.server.tick_rate.millis(1.0);
    let forged_by_ms =
        BACKTRACK_MS + longer_ticks_ms(stage) + stage.setup.link.jitter.as_secs_f64() * 2000.0;
    stage[cheat].cheat(move |_, mut input| {
        for sight in input.commands.iter_mut().filter_map(|command| command.sight.as_mut()) {
            let ticks = sight.stamp.view.ticks() - forged_by_ms / tick_ms;
            sight.stamp.view = ViewTime::between(Tick(ticks as i64), Tick(ticks as i64 + 1), ticks);
        }
        vec![input]
    });
    measured_match(stage);
    let (forged, true_views) = (stage[cheat].tally.figures(), stage[honest].tally.figures());
    let caught = forged.shots_clamped as f64 / forged.shots_compared as f64;
    stage.notes.extend([("forged_by_ms", forged_by_ms), ("forged_views_clamped", caught)]);
    ensure!(
        true_views.shots_clamped == 0,
        "{} honest shots were clamped",
        true_views.shots_clamped
    );
    let rewinds = stage.setup.server.rewind_cap_ms > 0;
    ensure!(
        caught == 1.0 || !rewinds,
        "{} forged views were believed",
        forged.shots_compared - forged.shots_clamped
    );
    Ok(())
}
