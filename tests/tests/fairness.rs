//! Nobody gains by joining first, by running away, or by lying about their aim.

#[path = "support/duel.rs"]
mod duel;

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use duel::{arena, face_off, kill, shoot, team};
use glam::{Vec2, Vec3};
use holdover_shared::link::Faults;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Request, Team};
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Buttons, Sight};
use holdover_shared::view::View;
use holdover_tests::pilots::Marksman;
use holdover_tests::scenarios::crew;
use holdover_tests::{Guest, Setup, Stage, Who};

/// Each shooter fires one round at the head of their victim, all in the command of one number.
fn fire_together(stage: &mut Stage, pairs: &[(Who, Who)]) {
    for &(shooter, victim) in pairs {
        let head = stage[victim].view().state.body.eye();
        stage[shooter].draw(1);
        stage[shooter].look_at(head);
    }
    stage.run(1.5);
    let due = stage.host(|host| host.tick()) + 64;
    for &(shooter, _) in pairs {
        stage[shooter].cheat(move |view, mut input| {
            let numbers = Vec::from_iter(input.numbered().map(|(number, _)| number));
            if let Some(index) = numbers.iter().position(|&number| number == due) {
                let command = &mut input.commands[index];
                (command.buttons, command.sight) =
                    (Buttons::FIRE | Buttons::PULL, Some(view.sight));
            }
            vec![input]
        });
    }
    stage.run(1.0);
    pairs.iter().for_each(|&(shooter, _)| stage[shooter].rest());
}

fn score(stage: &mut Stage, who: Who) -> i32 {
    stage.on_server(who).standing.score
}

#[test]
fn two_fatal_shots_in_one_tick_both_count_even_for_the_last_point() -> Result<()> {
    let (mut stage, [a, b]) = arena(ModeName::Deathmatch, |c| c.deathmatch.frag_limit = 1)?;
    face_off(&mut stage, a, b)?;
    fire_together(&mut stage, &[(a, b), (b, a)]);
    assert_eq!([score(&mut stage, a), score(&mut stage, b)], [1, 1]);
    assert_eq!(stage[a].view().status.phase, Phase::Results);
    Ok(())
}

#[test]
fn a_kill_that_two_make_in_one_tick_goes_to_either() -> Result<()> {
    let (mut stage, [a, b, victim]) = arena(ModeName::Deathmatch, |c| c.deathmatch.frag_limit = 0)?;
    for _ in 0..40 {
        stage.place(b, Vec3::new(1.0, 0.02, 8.0), 0.0)?;
        face_off(&mut stage, a, victim)?;
        fire_together(&mut stage, &[(a, victim), (b, victim)]);
    }
    let [first, second] = [a, b].map(|who| score(&mut stage, who));
    assert!(first + second == 40 && first.min(second) >= 12, "{first} to {second}");
    Ok(())
}

#[test]
fn leaving_changing_sides_or_falling_in_a_fight_gives_the_attacker_the_kill() -> Result<()> {
    let escapes: [fn(&mut Stage, Who); 2] = [
        |stage, who| stage.leave(who),
        |stage, who| stage[who].replica().ask(Request::Side(Team::Red)),
    ];
    for (escape, (pause_s, kills)) in
        escapes.into_iter().flat_map(|e| [(e, (0.0, 1)), (e, (6.0, 0))])
    {
        let (mut stage, [victim, attacker, _]) = arena(ModeName::TeamDeathmatch, |_| {})?;
        assert_eq!([victim, attacker].map(|who| team(&stage, who)), Team::BOTH.map(Some));
        face_off(&mut stage, attacker, victim)?;
        shoot(&mut stage, attacker, victim);
        stage.run(pause_s);
        escape(&mut stage, victim);
        stage.run(0.5);
        assert_eq!(stage[attacker].view().status.team_scores, Some([0, kills]));
        assert_eq!(stage[attacker].kills.len(), kills as usize);
    }

    let mut setup = Setup::simulated(1);
    let folder = tempfile::tempdir()?;
    let ledge = "version = 1\nmaterials.m.color = '#808080'\n\
                 box = [{ at = [0, -1, 7], size = [4, 1, 5], material = 'm' }]";
    std::fs::write(folder.path().join("ledge.toml"), ledge)?;
    setup.server.map = folder.path().join("ledge.toml").display().to_string();
    let mut stage = Stage::new(setup)?;
    let [attacker, victim] = [stage.join("Ada")?, stage.join("Bo")?];
    face_off(&mut stage, attacker, victim)?;
    shoot(&mut stage, attacker, victim);
    stage[victim].walk(0.0, -1.0);
    stage.until("the fall ends", |stage| !stage[attacker].kills.is_empty())?;
    assert_eq!(stage[attacker].kills[0].killer.map(|(id, _)| id), Some(stage[attacker].id()));
    Ok(())
}

#[test]
fn a_shot_cannot_name_an_aim_that_the_commands_around_it_do_not_have() -> Result<()> {
    for hz in [20, 128] {
        let (mut stage, [cheat, victim]) =
            arena(ModeName::Deathmatch, |c| c.tick_rate = hz.try_into().unwrap())?;
        kill(&mut stage, cheat, victim)?;
        let at_victim = stage[cheat].view().sight.aim;
        face_off(&mut stage, cheat, victim)?;
        stage[cheat].look_at(Vec3::Z * 50.0);
        stage[cheat].cheat(move |_, mut input| {
            for sight in input.commands.iter_mut().filter_map(|command| command.sight.as_mut()) {
                *sight = Sight { aim: at_victim, ..*sight };
            }
            vec![input]
        });
        stage.run(0.5);
        stage[cheat].verdicts.clear();
        stage[cheat].hold(Buttons::FIRE);
        stage.run(1.0);
        let verdicts = &stage[cheat].verdicts;
        assert!(verdicts.len() > 5 && verdicts.iter().all(|v| v.clamped && v.hits.is_empty()));
    }
    Ok(())
}

/// Yaw and pitch in radians at a time in seconds.
type Hand = fn(f32) -> Vec2;

const HANDS: [(&str, Hand); 4] = [
    ("half turns in 0.1 s, and straight back", |t| {
        Vec2::X * PI * (1.0 - (t * TAU * 5.0).cos()) / 2.0
    }),
    ("a shake of 90° at 8 Hz", |t| {
        Vec2::new((t * TAU * 8.0).sin(), (t * TAU * 7.0).cos()) * PI / 4.0
    }),
    ("a spin of 2,500° a second", |t| Vec2::X * t * 2500_f32.to_radians()),
    ("jumps of 170° within a frame", |t| Vec2::X * (t * 3.0).floor() * 170_f32.to_radians()),
];

#[test]
fn no_honest_flick_is_refused_at_any_frame_rate_or_tick_rate() -> Result<()> {
    for hz in [20, 64, 128, 256] {
        let mut setup = Setup { link: Faults::new(60, 10, 2.0), ..Setup::simulated(hz.into()) };
        (setup.server.tick_rate, setup.server.rewind_cap_ms) = (hz.try_into()?, 1000);
        for (name, hand) in HANDS {
            let mut stage = Stage::new(setup.clone())?;
            for frames_per_second in [30.0, 70.0, 144.0, 1000.0] {
                let guest = Guest { frames_per_second, ..stage.guest("Ada") };
                let (who, mut time) = (stage.join_as(guest)?, 0.0_f32);
                stage[who].play(move |view: &View, dt| {
                    let before = std::mem::replace(&mut time, 0.0);
                    time = before + dt;
                    let click = (time / 0.137).floor() > (before / 0.137).floor();
                    let reload = Buttons::RELOAD.when(view.state.weapon.rounds == 0);
                    Intent {
                        turn: hand(time) - hand(before),
                        pressed: Buttons::FIRE.when(click) | reload,
                        held: Buttons::FIRE.when(time % 4.0 > 3.0),
                        ..Intent::default()
                    }
                });
            }
            stage.run(20.0);
            stage.cease_fire();
            let figures = stage.figures();
            assert!(
                figures.shots > 150 && figures.shots_clamped == 0,
                "{name}, {hz} Hz: {figures:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn the_damage_is_what_the_shooter_saw_in_every_mode_and_marksmen_spare_their_team() -> Result<()> {
    for (mode, friendly_fire) in [
        (ModeName::Deathmatch, false),
        (ModeName::TeamDeathmatch, false),
        (ModeName::TeamDeathmatch, true),
    ] {
        let mut setup = Setup { link: Faults::LOSSY, players: 8, ..Setup::simulated(3) };
        (setup.server.map, setup.server.mode) = ("arena".into(), Some(mode));
        setup.server.deathmatch.friendly_fire = friendly_fire;
        let mut stage = Stage::new(setup)?;
        let everyone = stage.join_all(|_| {})?;
        crew(&mut stage, &everyone, Marksman::juggling);
        stage.run(180.0);
        stage.cease_fire();
        let (figures, view) = (stage.figures(), stage[everyone[0]].view());
        assert!(figures.damage_compared > 200, "{mode:?}: {figures:?}");
        assert_eq!(
            (figures.agreement, figures.damage_agreement),
            (Some(1.0), Some(1.0)),
            "{mode:?}"
        );
        let kills = &stage[everyone[0]].kills;
        let killers = kills.iter().filter_map(|kill| Some((kill.killer?.0, kill.victim)));
        let own = killers.filter(|(a, b)| view.standings[a].is_with(&view.standings[b])).count();
        assert!(own * 10 < kills.len(), "{own} of {} kills", kills.len());
    }
    Ok(())
}
