//! Capture the flag.

#[path = "support/yard.rs"]
mod yard;

use anyhow::Result;
use glam::Vec3;
use holdover_server::Config;
use holdover_shared::protocol::{HudItem, Phase, Team};
use holdover_shared::things::Place;
use holdover_tests::{Setup, Stage, Who, scenarios};

const LEVEL: &str = "mode = 'capture-the-flag'\n\
    flag = [{ at = [0, 0, 10], team = 'blue' }, { at = [0, 0, -10], team = 'red' }]";
const BLUE_BASE: Vec3 = Vec3::new(0.0, 0.0, 10.0);
const RED_BASE: Vec3 = Vec3::new(0.0, 0.0, -10.0);
const MIDDLE: Vec3 = Vec3::new(5.0, 0.0, 0.0);

/// With a player of each side, Blue's first.
fn game(change: impl FnOnce(&mut Config)) -> Result<(Stage, [Who; 2])> {
    let mut stage = yard::stage(1, LEVEL, change)?;
    let both = [stage.join("Blue")?, stage.join("Red")?];
    stage
        .until("the match starts", |stage| stage[both[1]].view().status.phase == Phase::Playing)?;
    Ok((stage, both))
}

/// Within one life, so that nothing is dropped.
fn send(stage: &mut Stage, who: Who, feet: Vec3) {
    let id = stage[who].id();
    stage.with_game(move |game| {
        let body = &mut game.player_mut(id).unwrap().state.body;
        (body.feet, body.grounded) = (feet + Vec3::Y * 0.05, false);
    });
    stage.run(0.5);
}

fn flag(stage: &mut Stage, team: Team) -> Place {
    stage.with_game(move |game| {
        game.things.iter().find(|(_, own, _)| own.team == Some(team)).unwrap().1.place
    })
}

fn scores(stage: &Stage, who: Who) -> [i32; 2] {
    stage[who].view().status.team_scores.unwrap()
}

#[test]
fn a_flag_is_captured_only_while_the_own_is_at_home_and_a_latecomer_sees_it_all() -> Result<()> {
    let (mut stage, [blue, red]) = game(|_| {})?;
    let ids = [blue, red].map(|who| stage[who].id());
    send(&mut stage, blue, RED_BASE);
    send(&mut stage, red, BLUE_BASE);
    send(&mut stage, red, MIDDLE);
    send(&mut stage, blue, BLUE_BASE);
    assert_eq!([Team::Red, Team::Blue].map(|team| flag(&mut stage, team)), ids.map(Place::Carried));
    assert_eq!(scores(&stage, blue), [0, 0]);

    stage.blackout(red, 2.0);
    stage.with_game(move |game| game.kill(ids[1], Some(ids[0])));
    stage.run(0.5);
    assert!(
        matches!(flag(&mut stage, Team::Blue), Place::Resting { feet, .. } if feet.distance(MIDDLE) < 0.1)
    );
    send(&mut stage, blue, MIDDLE);
    assert_eq!(flag(&mut stage, Team::Blue), Place::at(BLUE_BASE));
    send(&mut stage, blue, BLUE_BASE);
    let late = stage.join("Late")?;
    stage.settle()?;
    assert_eq!((scores(&stage, late), flag(&mut stage, Team::Red)), ([1, 0], Place::at(RED_BASE)));
    let frame = stage[late].frame();
    assert_eq!(Vec::from_iter(frame.columns.iter().map(|own| own.counts[&ids[0]])), [1, 1]);
    assert_eq!(frame.standings[&ids[0]].score, 8);
    Ok(())
}

#[test]
fn a_draw_goes_into_overtime_which_the_next_capture_ends() -> Result<()> {
    let (mut stage, [blue, _]) = game(|server| server.deathmatch.time_limit_minutes = 0.1)?;
    let is_overtime =
        |item: &HudItem| matches!(item, HudItem::Line(line) if line.contains("Overtime"));
    stage.until("overtime begins", |stage| stage[blue].frame().hud.iter().any(is_overtime))?;
    stage.run(10.0);
    send(&mut stage, blue, RED_BASE);
    assert_eq!(stage[blue].view().status.phase, Phase::Playing);
    send(&mut stage, blue, BLUE_BASE);
    stage.until("the match ends", |stage| stage[blue].view().status.phase == Phase::Results)?;
    assert_eq!(scores(&stage, blue), [1, 0]);
    Ok(())
}

#[test]
fn five_bots_a_side_capture_three_times_in_ten_minutes_on_the_harbour() -> Result<()> {
    let scenario = scenarios::named("bots").unwrap();
    let mut setup = Setup { players: 10, seconds: 600.0, ..scenario.setup(Setup::simulated(1)) };
    setup.server.map = "harbour".into();
    let outcome = scenario.play(setup)?;
    assert_eq!(outcome.failure, None);
    assert!(
        outcome.notes.iter().any(|&(name, count)| name == "captures" && count >= 3.0),
        "{:?}",
        outcome.notes
    );
    Ok(())
}
