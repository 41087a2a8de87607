//! Pads, teleporters, ladders, doors, lifts and rocket jumps are predicted like any other move.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::{Quat, Vec2, Vec3};
use holdover_shared::map::{Effect, Map, Trigger};
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Buttons, Rules};
use holdover_shared::view::View;
use rand::seq::IndexedRandom;

use crate::pilots::{Marksman, Pilot};
use crate::{Stage, Who};

/// How long each turn lasts, in seconds, and how much of it may be spent on the ride.
const TURN_S: f64 = 6.0;
const RIDE_S: f32 = 5.0;
/// A rocket jump counts from this height on, in metres: twice a plain jump's.
const ROCKET_JUMP_M: f32 = 2.0;

#[derive(Clone, Copy)]
struct Ride {
    start: Vec3,
    /// Where the rider heads for.
    entrance: Vec3,
    /// The rider has arrived within a metre or two of it.
    end: Vec3,
    manner: Manner,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Climbing,
    Carried,
    /// With the hands free for a fight, as on a lift or through a door.
    Fighting,
    /// With the slot of a launcher.
    RocketJump(u8),
}

/// Where to start from: to one side of a box, where there is room and a floor.
fn beside(map: &Map, base: Vec3, size: Vec3, gap: f32) -> Vec3 {
    let broad = if size.x < size.z { Vec3::X } else { Vec3::Z };
    let sides = [broad, -broad].map(|side| base + side * (size.dot(broad) / 2.0 + gap));
    let is_open = |side: &Vec3| {
        let (knee, way) = (base + Vec3::Y * 0.6, side - base);
        map.collision.is_clear(knee, knee + way + way.normalize() * 0.4)
            && !map.collision.is_clear(knee + way, side - Vec3::Y)
    };
    sides.into_iter().find(is_open).unwrap_or(base)
}

fn rides(Rules { map, .. }: &Rules) -> Vec<Ride> {
    let features = map.features.iter().filter_map(|own| {
        let (end, manner) = match own.effect {
            Effect::Pad(to) | Effect::Teleporter(to) => (to, Manner::Carried),
            Effect::Ladder => (own.at + Vec3::Y * own.size.y, Manner::Climbing),
            _ => return None,
        };
        Some(Ride { start: beside(map, own.at, own.size, 1.0), entrance: own.at, end, manner })
    });
    let movers = map.movers.iter().map(|mover| {
        let (size, manner) = (mover.bounds[1] - mover.bounds[0], Manner::Fighting);
        if mover.trigger == Trigger::Ride {
            let deck = mover.deck();
            return Ride {
                start: beside(map, deck, size, 1.0),
                entrance: deck,
                end: deck + mover.travel,
                manner,
            };
        }
        let sill = mover.middle().with_y(mover.bounds[0].y);
        let start = beside(map, sill, size, 3.0);
        Ride { start, entrance: 2.0 * sill - start, end: 2.0 * sill - start, manner }
    });
    features.chain(movers).collect()
}

/// From the first spawns that have open air above them.
fn rocket_jumps(Rules { map, weapons, .. }: &Rules) -> impl Iterator<Item = Ride> {
    let launches = |slot: &usize| weapons[*slot].projectile.is_some_and(|own| own.bounce == 0.0);
    let slot = (0..weapons.len()).find(launches);
    let open = map
        .spawns
        .iter()
        .filter(|own| map.collision.is_clear(own.at + Vec3::Y, own.at + Vec3::Y * 8.0));
    open.take(3).filter_map(move |own| {
        let (start, manner) = (own.at, Manner::RocketJump(slot? as u8));
        Some(Ride { start, entrance: start, end: start + Vec3::Y * ROCKET_JUMP_M, manner })
    })
}

/// Each player is put before one ride after another, takes it, and then fights. A map with none is
/// swapped for `foundry`.
pub(super) fn movers(stage: &mut Stage) -> Result<()> {
    if stage.host(|host| rides(&host.level().rules).is_empty()) {
        stage.restart(|server| server.map = "foundry".into())?;
    }
    let everyone = stage.join_all(|_| {})?;
    let rules = stage[everyone[0]].view().rules.clone();
    let rides = Vec::from_iter(rides(&rules).into_iter().chain(rocket_jumps(&rules)));
    // Who gets a pickup is for the server to say, at the price of a correction.
    stage.with_game(|game| {
        Vec::from_iter(game.things.iter().map(|(id, ..)| id))
            .into_iter()
            .for_each(|id| game.things.remove(id));
    });
    stage.run(2.5);
    stage.measure();
    let (taken, end) = (Rc::new(Cell::new(0)), stage.now().as_secs_f64() + stage.setup.seconds);
    for seed in (stage.setup.seed..).step_by(everyone.len()) {
        for (seed, &who) in (seed..).zip(&everyone) {
            let ride = *rides.choose(&mut stage.dice).expect("the map has some");
            send(stage, who, ride, Marksman::new(seed), taken.clone());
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

fn send(stage: &mut Stage, who: Who, ride: Ride, mut fighter: Marksman, taken: Rc<Cell<u32>>) {
    let (id, life) = (stage[who].id(), stage[who].view().state.life);
    stage.with_game(move |game| {
        game.place(id, ride.start, Default::default());
        if let Manner::RocketJump(slot) = ride.manner {
            game.lock_weapon(id, Some(slot));
        }
    });
    let mut left_s = RIDE_S;
    stage[who].play(move |view: &View, dt: f32| {
        let (fight, body) = (fighter.steer(view, dt), &view.state.body);
        if left_s <= 0.0 || view.state.life == life {
            return fight;
        }
        let has_arrived = match ride.manner {
            Manner::Climbing | Manner::RocketJump(_) => body.feet.y >= ride.end.y - 0.05,
            Manner::Carried | Manner::Fighting => body.feet.distance(ride.end) < 2.0,
        };
        taken.set(taken.get() + u32::from(has_arrived));
        left_s = if has_arrived { 0.0 } else { left_s - dt };
        let turn_to = |way: Vec3| view.turn_towards(view.eye.position + way) * (20.0 * dt).min(1.0);
        match ride.manner {
            Manner::Fighting => {
                let way = (ride.entrance - body.feet).with_y(0.0).clamp_length_max(1.0);
                let own = Quat::from_rotation_y(-view.sight.aim.angles().x - fight.turn.x) * way;
                let (held, pressed) = (fight.held & Buttons::FIRE, fight.pressed | Buttons::USE);
                Intent { walk: Vec2::new(own.x, -own.z), held, pressed, ..fight }
            }
            Manner::RocketJump(_) => {
                let is_ready = view.sight.aim.angles().y < -1.4
                    && view.state.weapon.lowered(view.weapon()) == 0.0;
                let pressed = (Buttons::FIRE | Buttons::JUMP).when(is_ready && body.grounded);
                Intent { turn: turn_to(Vec3::new(0.0, -20.0, -1.0)), pressed, ..Intent::default() }
            }
            Manner::Climbing | Manner::Carried => {
                let way = ride.entrance - ride.start;
                let is_thrown = ride.manner == Manner::Carried && !body.grounded;
                let walks = !is_thrown && view.turn_towards(view.eye.position + way).x.abs() < 0.1;
                Intent { turn: turn_to(way), walk: Vec2::Y * f32::from(walks), ..Intent::default() }
            }
        }
    });
}
