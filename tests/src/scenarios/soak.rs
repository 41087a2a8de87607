//! A long match in which anything may happen. When it stops, nothing may be left over.

use anyhow::{Result, ensure};
use holdover_shared::link::Faults;
use holdover_shared::protocol::Said;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::crew;
use crate::pilots::{Marksman, Roamer};
use crate::{Guest, Stage, Who};

/// The link on which queues are measured, before and after.
const CALM: Faults = Faults::new(60, 0, 0.0);

pub(super) fn soak(stage: &mut Stage) -> Result<()> {
    let mut present = stage.join_all(|guest| guest.link = CALM)?;
    let takes_old = takes_old_clients(stage)?;
    let before = backlog_at_rest(stage)?;
    crew(stage, &present, Marksman::new);
    let end = stage.now().as_secs_f64() + stage.setup.seconds;
    while stage.now().as_secs_f64() < end {
        mischief(stage, &mut present, takes_old)?;
        let pause = stage.dice.random_range(0.0..2.0);
        stage.run(pause);
    }

    for &who in &present {
        stage.link(who, |up, down| (up.faults, down.faults) = (CALM, CALM));
    }
    stage.until("the last to arrive have joined", |stage| {
        present.iter().all(|&who| stage[who].is_playing())
    })?;
    let after = backlog_at_rest(stage)?;
    let old = present.iter().filter(|&&who| stage[who].is_old).count();
    let counts = [("backlog_before", before), ("backlog_after", after), ("old_clients", old)];
    stage.notes.extend(counts.map(|(name, count)| (name, count as f64)));
    ensure!(after <= before + before / 5, "queues and tables grew from {before} items to {after}");
    ensure!(stage.figures().disconnects == 0, "someone was dropped");
    Ok(())
}

/// A level or a mode that needs a newer game turns them away.
fn takes_old_clients(stage: &mut Stage) -> Result<bool> {
    let guest = Guest { link: CALM, ..stage.guest("Elder") };
    let who = stage.admit(guest)?;
    stage[who].is_old = true;
    stage.until("the server answers", |stage| {
        stage[who].is_playing() || stage[who].goodbye.is_some()
    })?;
    let is_in = stage[who].is_playing();
    stage.leave(who);
    Ok(is_in)
}

fn mischief(stage: &mut Stage, present: &mut [Who], takes_old: bool) -> Result<()> {
    let seat = stage.dice.random_range(0..present.len());
    let (who, seconds) = (present[seat], stage.dice.random_range(0.05..3.0));
    let links = [Faults::PROFILES.map(|(_, link)| link).as_slice(), &[stage.setup.link]].concat();
    let link = *links.choose(&mut stage.dice).expect("there are profiles");
    match stage.dice.random_range(0..10) {
        _ if !stage[who].is_playing() => {}
        0 | 1 => {
            stage.leave(who);
            let guest = Guest { link, ..stage.guest("Newcomer") };
            present[seat] = stage.admit(guest)?;
            stage[present[seat]].is_old = takes_old && stage.dice.random_bool(0.5);
            crew(stage, &present[seat..=seat], Marksman::new);
        }
        2 => stage.blackout(who, seconds),
        3 => stage.spike(who, seconds / 3.0),
        4 => stage.hitch(who, seconds),
        5 => stage.stall(seconds / 3.0),
        6 => stage.link(who, move |up, down| (up.faults, down.faults) = (link, link)),
        7 => stage.rebind(who),
        8 => {
            stage[who].replica().say(&Said::to_all("still here"));
            crew(stage, &[who], Roamer::new);
        }
        _ => crew(stage, &[who], Marksman::new),
    }
    Ok(())
}

/// Everything that the server and its clients hold, once all is calm and they agree.
fn backlog_at_rest(stage: &mut Stage) -> Result<usize> {
    stage.cease_fire();
    stage.run(3.5);
    stage.settle()?;
    let clients: usize =
        stage.playing().into_iter().map(|who| stage[who].replica().backlog()).sum();
    Ok(clients + stage.host(|host| host.backlog()))
}
