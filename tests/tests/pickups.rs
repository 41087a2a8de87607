//! Pickups, ammunition that runs out, and volumes that hurt.

#[path = "support/yard.rs"]
mod yard;

use anyhow::Result;
use glam::Vec3;
use holdover_server::Damage;
use holdover_shared::sim::{Aim, Buttons};
use holdover_tests::Stage;
use yard::stage;

#[test]
fn ammunition_runs_out_as_predicted_and_pickups_bring_more_and_another_weapon() -> Result<()> {
    let level = "life = { weapons = ['heron'], spare_magazines = 1 }\n\
        pickup = [{ at = [0, 0, -4], gives = 'ammunition' }, { at = [0, 0, -8], gives = 'Shrike' }]";
    let mut stage = stage(1, level, |_| {})?;
    let ada = stage.join("Ada")?;
    stage.place(ada, Vec3::ZERO, 0.0)?;
    stage.run(2.5);
    stage.measure();
    stage[ada].draw(2);
    for _ in 0..200 {
        stage[ada].press(Buttons::FIRE);
        stage.run(0.2);
    }
    let weapon = stage.on_server(ada).state.weapon;
    assert_eq!((weapon.slot, weapon.shots, weapon.rounds, weapon.spare()), (1, 20, 0, Some(0)));
    assert_eq!(stage.figures().corrections, 0);

    stage[ada].walk(0.0, 1.0);
    stage.until("both are taken", |stage| stage[ada].frame().things.iter().len() == 0)?;
    stage.settle()?;
    let weapon = stage[ada].view().state.weapon;
    assert!(weapon.spare() == Some(20) && weapon.carries(2) && !weapon.carries(0), "{weapon:?}");
    assert!(stage.figures().corrections <= 2);
    Ok(())
}

#[test]
fn the_unhurt_leave_health_lying_and_a_pickup_comes_back() -> Result<()> {
    let level = "pickup = [{ at = [0, 0, 0], gives = 'health', amount = 30, seconds = 1 }]";
    let mut stage = stage(2, level, |_| {})?;
    let ada = stage.join("Ada")?;
    stage.place(ada, Vec3::ZERO, 0.0)?;
    let (id, lying) = (stage[ada].id(), |stage: &Stage| stage[ada].frame().things.iter().len());
    assert_eq!(stage.with_game(|game| game.things.iter().len()), 1);
    stage.with_game(move |game| game.wound(Damage::new(id, 30)));
    stage.until("it is taken", |stage| lying(stage) == 0)?;
    stage.until("it is back", |stage| lying(stage) == 1)?;
    assert_eq!(stage[ada].view().health, 100);
    Ok(())
}

#[test]
fn a_volume_hurts_as_fast_at_any_tick_rate_and_a_level_can_stop_health_from_returning() -> Result<()>
{
    let level = "mode = 'deathmatch'\nlife.healing = false\n\
        hurt = [{ at = [0, 0, 0], size = [4, 1, 4], per_second = 20 }]";
    for hz in [20, 128] {
        let mut stage = stage(3, level, |server| server.tick_rate = hz.try_into().unwrap())?;
        let ada = stage.join("Ada")?;
        let id = stage[ada].id();
        stage.with_game(move |game| game.place(id, Vec3::ZERO, Aim::default()).is_some());
        stage.run(2.9);
        stage.with_game(move |game| game.player_mut(id).unwrap().state.body.feet.x = 9.0);
        stage.run(8.0);
        assert_eq!(stage[ada].view().health, 40, "{hz} Hz");
    }
    Ok(())
}

#[test]
fn nobody_is_seen_between_the_ends_of_a_teleporter() -> Result<()> {
    let mut stage = stage(4, "teleporter = [{ at = [0, 0, -3], to = [15, 0, 0] }]", |server| {
        server.tick_rate = 20.try_into().unwrap();
    })?;
    let [ada, watcher] = [stage.join("Ada")?, stage.join("Watcher")?];
    stage.place(ada, Vec3::ZERO, 0.0)?;
    stage.settle()?;
    let id = stage[ada].id();
    stage[ada].walk(0.0, 1.0);
    stage.until("she comes out", |stage| {
        let seen = stage[watcher].view().scene.figure(id).unwrap().pose.feet.x;
        let across = [seen, stage[ada].view().camera.x];
        assert!(across.iter().all(|x| !(0.1..14.9).contains(x)), "{across:?}");
        seen > 14.9
    })
}
