//! Pickups and flags go to one player, by chance, and whatever befalls a carrier or a link, every client
//! ends up with the server's things.

use anyhow::{Result, ensure};
use glam::Vec3;
use holdover_server::Damage;
use holdover_shared::files::Loaded;
use holdover_shared::map::{Bundle, Team};
use holdover_shared::protocol::{Phase, Request};
use holdover_shared::things::Place;

use crate::{Guest, Stage, Who};

const RED_BASE: Vec3 = Vec3::new(0.0, 0.0, -10.0);
const MIDDLE: Vec3 = Vec3::new(5.0, 0.0, 0.0);
/// They lie in a row, so that a round need not wait for the last one's to come back.
const PICKUPS: u32 = 20;
/// With so many, chance gives one player under 35% or over 65% of them once in 70,000 runs.
const ROUNDS: u32 = 200;

fn pickup_at(index: u32) -> Vec3 {
    Vec3::new(3.0 * (index % PICKUPS) as f32 - 30.0, 0.0, 20.0)
}

/// A match of three on a flat yard. The first and the last are Blue's.
fn start(stage: &mut Stage) -> Result<[Who; 3]> {
    let pickup = |index| {
        format!(
            "[[pickup]]\nat = {}\ngives = 'health'\namount = 30\nseconds = 1\n",
            pickup_at(index)
        )
    };
    let yard = format!(
        "version = 1\nmaterials.m.color = '#808080'\nspawn = [{{ at = [-15, 0, 5] }}, {{ at = [15, 0, 5] }}]\n\
         box = [{{ at = [0, -1, 0], size = [70, 1, 70], material = 'm' }}]\n\
         flag = [{{ at = [0, 0, 10], team = 'blue' }}, {{ at = {RED_BASE}, team = 'red' }}]\n{}",
        String::from_iter((0..PICKUPS).map(pickup))
    );
    stage.restart(|server| {
        server.deathmatch.warm_up_seconds = 0.0;
        server.set_mode(Some("capture-the-flag"));
        let settings =
            holdover_server::toml::Table::from_iter([("return_seconds".to_owned(), 2.into())]);
        server.mode_settings.insert("capture-the-flag".into(), settings.into());
    })?;
    let level = Loaded::build(
        Bundle::pack([("yard.toml", yard.as_bytes())]),
        None,
        stage.setup.server.tick_rate,
    )?;
    stage.host(|host| host.change_level(level));
    let first = Guest { ticket: 1, ..stage.guest("First") };
    let all = [stage.join_as(first)?, stage.join("Rival")?, stage.join("Mate")?];
    stage.until("the match starts", |stage| stage[all[2]].view().status.phase == Phase::Playing)?;
    Ok(all)
}

fn red_flag(stage: &mut Stage) -> Option<Place> {
    stage.with_game(|game| {
        game.things
            .iter()
            .find(|(_, own, _)| own.team == Some(Team::Red))
            .map(|(_, own, _)| own.place)
    })
}

/// Within one life, so that nothing is dropped.
fn send(stage: &mut Stage, who: Who, feet: Vec3) {
    let id = stage[who].id();
    stage.with_game(move |game| {
        if let Some(player) = game.player_mut(id) {
            (player.state.body.feet, player.state.body.grounded) = (feet + Vec3::Y * 0.05, false);
        }
    });
    stage.run(0.3);
}

pub(super) fn contest(stage: &mut Stage) -> Result<()> {
    let [first, _, mate] = start(stage)?;
    let (ids, mut firsts) = ([first, mate].map(|who| stage[who].id()), [0_u32; 2]);
    let tick = |stage: &mut Stage| stage.with_game(|game| game.tick());
    for round in 0..ROUNDS {
        for (place, firsts) in [pickup_at(round), RED_BASE].into_iter().zip(&mut firsts) {
            // A new life drops the flag where its carrier stands, which is at its base.
            let then = stage.with_game(move |game| {
                for id in ids {
                    game.place(id, place, Default::default());
                    game.wound(Damage::new(id, 50));
                }
                game.after(0.02) + 1
            });
            stage.until("both have touched it", |stage| tick(stage) > then)?;
            let has_it = [first, mate].map(|who| match place == RED_BASE {
                true => red_flag(stage) == Some(Place::Carried(stage[who].id())),
                false => stage.on_server(who).health == 80,
            });
            ensure!(
                has_it[0] != has_it[1],
                "in round {round}, those at {place} got it: {has_it:?}"
            );
            *firsts += u32::from(has_it[0]);
        }
    }
    let [pickups, flags] = firsts.map(|count| f64::from(count) / f64::from(ROUNDS));
    stage.notes.extend([("first_gets_pickup", pickups), ("first_gets_flag", flags)]);
    ensure!(
        [pickups, flags].iter().all(|share| (0.35..=0.65).contains(share)),
        "{:?}",
        stage.notes
    );
    stage.settle()
}

pub(super) fn carrier(stage: &mut Stage) -> Result<()> {
    let mishaps: [fn(&mut Stage, Who) -> Result<()>; 3] = [
        |stage, who| {
            stage.leave(who);
            let again = stage[who].guest.clone();
            stage.join_as(again).map(drop)
        },
        |stage, who| {
            send(stage, who, Vec3::X * 90.0);
            Ok(())
        },
        |stage, who| {
            stage[who].replica().ask(Request::Side(Team::Red));
            Ok(())
        },
    ];
    for mishap in mishaps {
        let [carrier, rival, _] = start(stage)?;
        stage.blackout(rival, 3.0);
        send(stage, carrier, RED_BASE);
        send(stage, carrier, MIDDLE);
        ensure!(
            red_flag(stage) == Some(Place::Carried(stage[carrier].id())),
            "the flag was not taken"
        );
        mishap(stage, carrier)?;
        stage.until("the flag is let go", |stage| {
            !matches!(red_flag(stage), Some(Place::Carried(_)))
        })?;
        stage.join("Late")?;
        stage.until("it is home", |stage| red_flag(stage) == Some(Place::at(RED_BASE)))?;
        stage.settle()?;
    }
    Ok(())
}
