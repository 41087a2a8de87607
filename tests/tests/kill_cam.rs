//! A death through the killer's eyes: what it shows, what it keeps back, and when it ends.

#[path = "support/duel.rs"]
mod duel;

use anyhow::Result;
use glam::Vec3;
use holdover_server::Config;
use holdover_shared::map::ModeName;
use holdover_shared::replica::Frame;
use holdover_shared::sim::{Buttons, Victim};
use holdover_tests::{Stage, Who};

/// A killer, a victim who has just died and wants a kill-cam, and the killer's team-mate at `mate_at`.
fn death(mate_at: Vec3, change: impl FnOnce(&mut Config)) -> Result<(Stage, [Who; 3])> {
    let (mut stage, all @ [killer, victim, mate]) = duel::arena(ModeName::TeamDeathmatch, change)?;
    assert_eq!(duel::team(&stage, killer), duel::team(&stage, mate));
    stage[victim].replica().want_kill_cam(true);
    stage.place(mate, mate_at, 0.0)?;
    duel::kill(&mut stage, killer, victim)?;
    Ok((stage, all))
}

/// Those of the kill-cam, until the victim is back; and the seconds that that took.
fn watch(stage: &mut Stage, victim: Who) -> Result<(Vec<Frame>, f64)> {
    let (start, mut frames) = (stage.now(), Vec::new());
    stage.until("the victim is back", |stage| {
        frames.extend(Some(stage[victim].frame().clone()).filter(Frame::is_kill_cam));
        stage[victim].view().state.alive
    })?;
    assert!(!stage[victim].frame().is_kill_cam());
    Ok((frames, (stage.now() - start).as_secs_f64()))
}

const IN_SIGHT: Vec3 = Vec3::new(1.2, 0.02, 5.0);

#[test]
fn it_ends_on_the_fatal_shot_and_the_respawn_comes_as_soon_as_without_it() -> Result<()> {
    let (mut stage, [killer, victim, mate]) = death(IN_SIGHT, |_| {})?;
    let (frames, wait) = watch(&mut stage, victim)?;
    let (first, last) = (&frames[0], &frames[frames.len() - 1]);
    assert!(frames.iter().all(|frame| frame.me == stage[killer].id()));
    assert!(last.sight.stamp.own.ticks() - first.sight.stamp.own.ticks() > 128.0);
    let aimed_at = last.trace(last.line_of_sight()).hit.map(|hit| hit.victim);
    assert_eq!(aimed_at, Some(Victim::Player(stage[victim].id())));
    let fatal = stage[killer].verdicts.last().unwrap().shot.0 as f64;
    assert!((0.0..4.0).contains(&(fatal - last.sight.stamp.own.ticks())));
    assert!(last.scene.figure(stage[mate].id()).is_some());

    let (mut stage, [_, victim, _]) = death(IN_SIGHT, |config| config.kill_cam = false)?;
    let (none, usual) = watch(&mut stage, victim)?;
    assert!(none.is_empty() && (wait - usual).abs() < 0.03, "{wait} and {usual}");
    Ok(())
}

#[test]
fn it_holds_no_team_mate_whom_the_killer_could_not_see() -> Result<()> {
    // Behind the killer's back, and behind the middle of the arena.
    for mate_at in [Vec3::new(0.0, 0.02, 10.0), Vec3::new(0.0, 0.02, -24.0)] {
        let (mut stage, [killer, victim, mate]) = death(mate_at, |_| {})?;
        let mate = stage[mate].id();
        assert!(stage[killer].view().scene.figure(mate).is_some());
        let (frames, _) = watch(&mut stage, victim)?;
        assert!(frames.len() > 50 && frames.iter().all(|frame| frame.scene.figure(mate).is_none()));
    }
    Ok(())
}

#[test]
fn a_jump_skips_it_and_a_player_who_wants_none_gets_none() -> Result<()> {
    let (mut stage, [killer, victim, _]) = death(IN_SIGHT, |_| {})?;
    stage.until("it starts", |stage| stage[victim].frame().is_kill_cam())?;
    stage[victim].press(Buttons::JUMP);
    stage.run(0.05);
    assert!(watch(&mut stage, victim)?.0.is_empty());

    stage[victim].replica().want_kill_cam(false);
    stage.run(3.0);
    duel::kill(&mut stage, killer, victim)?;
    assert!(watch(&mut stage, victim)?.0.is_empty());
    Ok(())
}

#[test]
fn a_quick_respawn_shortens_it_at_its_start() -> Result<()> {
    let (mut stage, [killer, victim, _]) = death(IN_SIGHT, |_| {})?;
    let id = stage[victim].id();
    watch(&mut stage, victim)?;
    stage.run(3.0);
    duel::face_off(&mut stage, killer, victim)?;
    stage.run(3.0);
    let by = stage[killer].id();
    let died = stage.with_game(move |game| {
        game.kill(id, Some(by));
        game.player_mut(id).unwrap().respawn_at = Some(game.after(1.6));
        game.tick().0 as f64
    });
    stage.until("the news arrives", |stage| !stage[victim].view().state.alive)?;
    let (frames, _) = watch(&mut stage, victim)?;
    let [first, last] = [0, frames.len() - 1].map(|index| frames[index].sight.stamp.own.ticks());
    assert!(
        (last - died).abs() <= 2.0 && (64.0..128.0).contains(&(last - first)),
        "{first} {last} {died}"
    );
    Ok(())
}
