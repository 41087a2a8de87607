//! Doors, lifts and blasts between several players on the lossy link.

#[path = "support/yard.rs"]
mod yard;

use anyhow::Result;
use glam::{Vec2, Vec3};
use holdover_shared::replica::{Intent, Usable};
use holdover_shared::sim::{Anchor, Buttons};
use holdover_shared::view::View;
use holdover_tests::{Stage, Who};

/// It taps the trigger at a point, and goes to and fro if it `paces`.
fn tap(stage: &mut Stage, who: Who, mark: Vec3, paces: bool) {
    let mut clock = 0.0;
    stage[who].play(move |view: &View, dt: f32| {
        clock += dt;
        let walk = Vec2::Y * f32::from(paces) * if clock % 5.0 < 2.5 { 0.3 } else { -0.3 };
        Intent {
            turn: view.turn_towards(mark),
            walk,
            pressed: Buttons::FIRE.when(clock % 0.15 < dt),
            ..Intent::default()
        }
    });
}

/// With a paper target, which never falls.
fn stage(more: &str, hz: u32) -> Result<(Stage, [Who; 2])> {
    let level = format!("target = [{{ kind = 'paper', at = [0, 1.2, -12] }}]\n{more}");
    let mut stage = yard::stage(hz.into(), &level, |server| {
        // At 20 Hz on this link, a shot whose datagram is lost is older than the usual cap.
        (server.tick_rate, server.rewind_cap_ms) = (hz.try_into().unwrap(), 600);
    })?;
    let both = [stage.join("Ada")?, stage.join("Bob")?];
    stage.run(2.5);
    stage.measure();
    Ok((stage, both))
}

#[test]
fn shots_agree_through_a_door_that_the_shooter_or_another_keeps_opening_and_holes_move_with_it()
-> Result<()> {
    for hz in [20, 128] {
        let (mut stage, [ada, bob]) =
            stage("door = [{ at = [0, 0, -6], size = [3, 2.6, 0.2], speed = 2 }]", hz)?;
        stage.place(ada, Vec3::X, 0.0)?;
        stage.place(bob, Vec3::new(-1.0, 0.0, 3.0), 0.0)?;
        tap(&mut stage, ada, Vec3::new(0.0, 1.7, -12.0), true);
        tap(&mut stage, bob, Vec3::new(0.0, 1.7, -12.0), false);
        stage.run(60.0);
        stage.settle()?;
        let figures = stage.figures();
        assert!((100..figures.shots_compared - 100).contains(&figures.hits_seen), "{figures:?}");
        assert_eq!(
            figures.disagreements + figures.corrections + figures.corrections_by_others,
            0,
            "{figures:?}"
        );
        let holes = stage[bob].view().holes.iter();
        let heights = holes
            .filter(|hole| matches!(hole.anchor, Anchor::Target { index: 1, .. }))
            .map(|hole| hole.point.y);
        assert!(heights.fold(f32::MAX, f32::min) < 0.5, "the door was never hit on its way");
    }
    Ok(())
}

#[test]
fn a_lift_is_drawn_under_its_riders_feet_and_shots_from_it_agree() -> Result<()> {
    for hz in [20, 128] {
        let (mut stage, [ada, _]) =
            stage("lift = [{ at = [0, 0, 0], to = [0, 30, 0], speed = 2 }]", hz)?;
        stage.place(ada, Vec3::Y * 0.3, 0.0)?;
        tap(&mut stage, ada, Vec3::new(0.0, 1.7, -12.0), false);
        stage.run(0.3);
        stage.until("it is at the top", |stage| {
            let view = stage[ada].view();
            let deck = view.terrain().offset(0).y + 0.2;
            assert!(
                (view.camera.y - 1.66 - deck).abs() < 0.02,
                "{hz} Hz: {} over {deck}",
                view.camera
            );
            deck > 30.0
        })?;
        stage.settle()?;
        let figures = stage.figures();
        assert!(
            figures.hits_seen > 20 && figures.disagreements + figures.corrections == 0,
            "{figures:?}"
        );
    }
    Ok(())
}

#[test]
fn the_key_for_using_things_opens_a_door_for_everyone() -> Result<()> {
    let (mut stage, [ada, bob]) = stage("door = [{ at = [0, 0, -2], opens = 'use' }]", 128)?;
    stage.place(ada, Vec3::ZERO, 0.0)?;
    assert_eq!([ada, bob].map(|who| stage[who].frame().usable()), [Some(Usable::Door), None]);
    stage[ada].replica().use_it(Usable::Door);
    stage.until("Bob sees it open", |stage| stage[bob].view().terrain().offset(0).y > 2.5)
}

#[test]
fn a_blast_is_shown_once_to_all_harms_and_pushes_its_victim_and_is_counted_apart() -> Result<()> {
    let (mut stage, [ada, bob]) = stage("life.weapons = ['Condor']", 128)?;
    stage.place(ada, Vec3::ZERO, 0.0)?;
    stage.place(bob, Vec3::new(1.5, 0.0, -8.0), 0.0)?;
    stage[ada].look_at(Vec3::Z * -8.0);
    stage.run(1.0);
    stage[ada].press(Buttons::FIRE);
    stage.run(0.03);
    assert_eq!([ada, bob].map(|who| stage[who].frame().projectiles.len()), [1, 0]);
    stage.until("Bob is hurt", |stage| stage[bob].view().health < 100)?;
    stage.settle()?;
    assert_eq!([ada, bob].map(|who| stage[who].blasts.len()), [1, 1]);
    assert_eq!(stage[ada].blasts[0].0, stage[bob].blasts[0].0);
    let (victim, figures) = (stage.on_server(bob), stage.figures());
    assert!(victim.health == 50 && victim.state.body.feet.x > 2.5, "{victim:?}");
    assert_eq!((figures.corrections, figures.corrections_by_others), (0, 1));
    Ok(())
}
