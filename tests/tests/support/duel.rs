//! Sets up a match on the arena, and fights by hand.

use anyhow::Result;
use glam::Vec3;
use holdover_server::Config;
use holdover_shared::link::Faults;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Team};
use holdover_shared::sim::Buttons;
use holdover_tests::{Setup, Stage, Who};

/// With everyone in it and the match under way.
pub(crate) fn arena<const N: usize>(
    mode: ModeName,
    change: impl FnOnce(&mut Config),
) -> Result<(Stage, [Who; N])> {
    let mut setup = Setup { players: N, link: Faults::new(60, 0, 0.0), ..Setup::simulated(1) };
    (setup.server.map, setup.server.mode) = ("arena".into(), Some(mode));
    setup.server.deathmatch.warm_up_seconds = 1.0;
    change(&mut setup.server);
    let mut stage = Stage::new(setup)?;
    let everyone = stage.join_all(|_| {})?;
    stage.until("the match starts", |stage| {
        stage[everyone[0]].view().status.phase == Phase::Playing
    })?;
    Ok((stage, everyone.try_into().unwrap()))
}

/// Stands two players 3 m apart.
pub(crate) fn face_off(stage: &mut Stage, shooter: Who, victim: Who) -> Result<()> {
    stage.place(shooter, Vec3::new(0.0, 0.02, 8.0), 0.0)?;
    stage.place(victim, Vec3::new(0.0, 0.02, 5.0), 180.0)?;
    stage.run(0.6);
    Ok(())
}

/// One round at a victim's chest, and time for the news to get round.
pub(crate) fn shoot(stage: &mut Stage, shooter: Who, victim: Who) {
    let chest = stage[victim].view().state.body.feet + Vec3::Y * 1.1;
    stage[shooter].look_at(chest);
    stage.run(0.05);
    stage[shooter].press(Buttons::FIRE);
    stage.run(0.4);
}

pub(crate) fn kill(stage: &mut Stage, shooter: Who, victim: Who) -> Result<()> {
    face_off(stage, shooter, victim)?;
    for _ in 0..8 {
        shoot(stage, shooter, victim);
        if !stage[victim].view().state.alive {
            return Ok(());
        }
    }
    anyhow::bail!("the victim took eight rounds")
}

pub(crate) fn team(stage: &Stage, who: Who) -> Option<Team> {
    stage[who].view().standing().unwrap().team
}
