//! Pads, teleporters and ladders are predicted like any other move.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use holdover_shared::map::{Effect, Feature, Map};
use holdover_shared::replica::Intent;
use holdover_shared::view::View;
use rand::seq::IndexedRandom;

use crate::pilots::{Marksman, Pilot};
use crate::{Stage, Who};

/// How long each turn lasts, in seconds, and how much of it is spent heading for the ride.
const TURN_S: f64 = 5.0;
const APPROACH_S: f32 = 3.0;

fn rides(map: &Map) -> Vec<Feature> {
    let carries = |own: &&Feature| {
        matches!(own.effect, Effect::Pad(_) | Effect::Teleporter(_) | Effect::Ladder)
    };
    map.features.iter().filter(carries).cloned().collect()
}

/// Each player is put before one ride after another, takes it, and then fights. A map with none is
/// swapped for `foundry`.
pub(super) fn movers(stage: &mut Stage) -> Result<()> {
    if stage.host(|host| rides(&host.level().rules.map).is_empty()) {
        stage.restart(|server| server.map = "foundry".into())?;
    }
    let everyone = stage.join_all(|_| {})?;
    let rides = rides(&stage[everyone[0]].view().rules.map);
    // Who gets a pickup is for the server to say, at the price of a correction.
    stage.host(|host| {
        host.with_game(|game| {
            Vec::from_iter(game.things.iter().map(|(id, ..)| id))
                .into_iter()
                .for_each(|id| game.things.remove(id))
        })
    });
    stage.run(2.5);
    stage.measure();
    let (taken, end) = (Rc::new(Cell::new(0)), stage.now().as_secs_f64() + stage.setup.seconds);
    for seed in (stage.setup.seed..).step_by(everyone.len()) {
        for (seed, &who) in (seed..).zip(&everyone) {
            let ride = rides.choose(&mut stage.dice).expect("the map has some");
            send(stage, who, ride.clone(), Marksman::new(seed), taken.clone());
        }
        stage.run(TURN_S);
        if stage.now().as_secs_f64() >= end {
            break;
        }
    }
    stage.settle()?;
    stage.notes.push(("rides", taken.get().into()));
    let figures = stage.figures();
    ensure!(taken.get() > 0, "nobody took a ride");
    ensure!(figures.corrections + figures.disagreements + figures.disconnects == 0, "{figures:?}");
    Ok(())
}

fn send(stage: &mut Stage, who: Who, ride: Feature, mut fighter: Marksman, taken: Rc<Cell<u32>>) {
    let (map, id, life) =
        (stage[who].view().rules.map.clone(), stage[who].id(), stage[who].view().state.life);
    let knee = ride.at + Vec3::Y * 0.6;
    let broad = if ride.size.x < ride.size.z { Vec3::X } else { Vec3::Z };
    let sides = [broad, -broad].map(|side| side * (ride.size.dot(broad) / 2.0 + 1.0));
    let is_open = |side: &Vec3| map.collision.is_clear(knee, knee + side * 1.4);
    let start = ride.at + sides.into_iter().find(is_open).unwrap_or_default();
    stage.host(move |host| host.teleport(id, start, Default::default(), false));

    let (mut left_s, top) = (APPROACH_S, ride.at + Vec3::Y * ride.size.y);
    stage[who].play(move |view: &View, dt: f32| {
        let feet = view.state.body.feet;
        if left_s <= 0.0 || view.state.life == life {
            return fighter.steer(view, dt);
        }
        let has_arrived = match ride.effect {
            Effect::Pad(to) | Effect::Teleporter(to) => feet.distance(to) < 2.0,
            _ => feet.y >= top.y - 0.05,
        };
        taken.set(taken.get() + u32::from(has_arrived));
        left_s = if has_arrived { 0.0 } else { left_s - dt };
        let is_thrown = matches!(ride.effect, Effect::Pad(_)) && !view.state.body.grounded;
        let turn = view.turn_towards(view.eye.position + ride.at - start);
        Intent {
            turn: turn * (20.0 * dt).min(1.0),
            walk: Vec2::Y * f32::from(!is_thrown && turn.x.abs() < 0.1),
            ..Intent::default()
        }
    });
}
