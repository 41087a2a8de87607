//! The rules of a match, played by hand.

#[path = "support/duel.rs"]
mod duel;

use anyhow::Result;
use duel::{arena, face_off, kill, shoot, team};
use glam::Vec3;
use holdover_shared::link::Faults;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Request, Role, Said, Team, Void};
use holdover_shared::replica::Vantage;
use holdover_shared::sim::Buttons;
use holdover_tests::pilots::Marksman;
use holdover_tests::{Guest, Setup, Stage, Who};

#[test]
fn a_lone_player_warms_up_and_nobody_moves_or_fires_in_the_countdown() -> Result<()> {
    let mut setup = Setup { link: Faults::LOSSY, ..Setup::simulated(1) };
    (setup.server.map, setup.server.mode) = ("arena".into(), None);
    let mut stage = Stage::new(setup)?;
    let first = stage.join("First")?;
    stage.run(20.0);
    assert_eq!(
        (stage[first].view().status.phase, stage[first].view().status.until),
        (Phase::WarmUp, None)
    );
    stage.join("Second")?;
    stage.until("the countdown", |stage| stage[first].view().state.waiting > 0)?;
    let start = stage[first].view().state.body.feet;
    stage[first].walk(0.0, 1.0);
    stage[first].hold(Buttons::FIRE);
    stage.until("it nearly ends", |stage| stage[first].view().state.waiting < 5)?;
    let state = stage[first].view().state;
    assert_eq!((state.body.feet, state.weapon.shots), (start, 0));
    stage.run(1.0);
    assert!(stage.on_server(first).state.weapon.shots > 5 && stage.figures().corrections == 0);
    Ok(())
}

#[test]
fn the_frag_limit_ends_a_match_and_then_shots_count_for_nothing() -> Result<()> {
    let (mut stage, [a, b]) = arena(ModeName::Deathmatch, |c| c.deathmatch.frag_limit = 2)?;
    kill(&mut stage, a, b)?;
    assert_eq!(stage[b].view().status.phase, Phase::Playing);
    assert!(stage[b].wounds.iter().all(|eye| eye.distance(stage[a].view().eye.position) < 0.01));
    kill(&mut stage, a, b)?;
    let winner = stage[b].view().standings[&stage[a].id()].clone();
    assert_eq!(
        (stage[b].view().status.phase, winner.score, winner.accuracy),
        (Phase::Results, 2, Some(100))
    );
    assert!((55..75).contains(&winner.ping_ms), "{winner:?}");
    face_off(&mut stage, b, a)?;
    shoot(&mut stage, b, a);
    assert_eq!((stage[a].view().health, stage[b].verdicts[0].void), (100, Some(Void::MatchOver)));
    Ok(())
}

#[test]
fn the_time_limit_ends_a_match_and_a_rotation_of_one_plays_the_map_again() -> Result<()> {
    let (mut stage, [a, _]) =
        arena(ModeName::Deathmatch, |c| c.deathmatch.time_limit_minutes = 0.25)?;
    stage.run(14.5);
    assert_eq!(stage[a].view().status.phase, Phase::Playing);
    stage.run(1.0);
    assert_eq!(
        (stage[a].view().status.phase, &*stage[a].view().status.next_map),
        (Phase::Results, "Arena")
    );
    stage.until("the next match", |stage| stage[a].view().status.phase == Phase::Playing)
}

#[test]
fn health_comes_back_after_five_seconds_unhurt() -> Result<()> {
    let (mut stage, [a, b]) = arena(ModeName::Deathmatch, |_| {})?;
    face_off(&mut stage, a, b)?;
    (0..3).for_each(|_| shoot(&mut stage, a, b));
    let wounded = stage[b].view().health;
    stage.run(4.4);
    assert!(wounded < 60 && stage[b].view().health == wounded);
    stage.run(1.2);
    assert!((20..30).contains(&(stage[b].view().health - wounded)));
    stage.until("it is full", |stage| stage[b].view().health == 100)
}

#[test]
fn the_dead_learn_their_killers_health_a_spectator_everyones_and_the_living_nobodys() -> Result<()>
{
    let (mut stage, [a, b]) = arena(ModeName::Deathmatch, |_| {})?;
    let guest = Guest { spectate: true, ..stage.guest("Watcher") };
    let watcher = stage.join_as(guest)?;
    face_off(&mut stage, b, a)?;
    shoot(&mut stage, b, a);
    let (killer, left, victim) = (stage[a].id(), stage[a].view().health, stage[b].id());
    stage.host(move |host| host.with_game(|game| game.kill(victim, Some(killer))));
    stage.run(0.3);
    let victim = stage[b].frame();
    assert!(left < 100 && victim.sidelines.healths == [(killer, left)]);
    assert!((victim.death.unwrap().distance.unwrap() - 3.0).abs() < 0.05);
    assert!((-3.0..-2.5).contains(&victim.seconds_since(victim.sidelines.respawn_at.unwrap())));
    assert_eq!(stage[a].frame().sidelines.healths, []);

    stage[watcher].replica().look_from(Vantage::Eyes(killer));
    stage.run(0.1);
    let seen = stage[watcher].frame();
    assert_eq!((seen.subject(), seen.health, seen.sidelines.healths.len()), (killer, left, 2));
    assert!(seen.camera.distance(stage[a].view().camera) < 0.01);
    stage.until("the next life forgets it", |stage| {
        let frame = stage[b].frame();
        frame.state.alive && frame.death.is_none() && frame.sidelines.healths.is_empty()
    })
}

#[test]
fn practice_targets_stand_only_while_a_player_waits_for_an_opponent() -> Result<()> {
    let mut setup = Setup::simulated(1);
    (setup.server.map, setup.server.mode) = ("arena".into(), None);
    let mut stage = Stage::new(setup)?;
    let first = stage.join("First")?;
    let all_at = |stage: &Stage, down| {
        stage[first].view().scene.targets.iter().all(|pose| pose.down == down)
    };
    stage.run(1.0);
    assert!(all_at(&stage, 0.0));
    stage.join("Second")?;
    stage.until("they lie down", |stage| all_at(stage, 1.0))?;
    stage.until("the match starts", |stage| stage[first].view().status.phase == Phase::Playing)?;
    stage.run(3.0);
    assert!(all_at(&stage, 1.0));
    Ok(())
}

#[test]
fn a_life_starts_out_of_sight_and_shielded_until_it_fires() -> Result<()> {
    let (mut stage, [a, b]) = arena(ModeName::Deathmatch, |c| c.deathmatch.frag_limit = 0)?;
    for _ in 0..8 {
        kill(&mut stage, a, b)?;
        stage.until("the victim is back", |stage| stage[b].view().state.alive)?;
        let (view, eye) = (stage[a].view(), stage[b].view().state.body.eye());
        assert!(!view.rules.map.collision.is_clear(view.eye.position, eye), "{eye}");
    }
    let (feet, ahead) =
        (stage[b].view().state.body.feet, stage[b].view().line_of_sight().direction);
    stage.place(a, feet + ahead * 1.5, 0.0)?;
    stage.run(0.4);
    shoot(&mut stage, a, b);
    assert!(!stage[a].verdicts.last().unwrap().hits.is_empty() && stage[b].view().health == 100);
    shoot(&mut stage, b, a);
    shoot(&mut stage, a, b);
    assert!(stage[b].view().health < 100);
    Ok(())
}

#[test]
fn team_mates_are_hurt_only_with_friendly_fire_and_then_cost_a_point() -> Result<()> {
    for friendly_fire in [false, true] {
        let (mut stage, [a, rival, mate]) =
            arena(ModeName::TeamDeathmatch, |c| c.deathmatch.friendly_fire = friendly_fire)?;
        assert_eq!(
            [a, rival, mate].map(|who| team(&stage, who).unwrap()),
            [Team::Blue, Team::Red, Team::Blue]
        );
        kill(&mut stage, rival, a)?;
        stage.place(rival, Vec3::Z * 24.0, 0.0)?;
        face_off(&mut stage, a, mate)?;
        (0..8).for_each(|_| shoot(&mut stage, a, mate));
        assert_eq!(stage[mate].wounds.is_empty(), !friendly_fire);
        assert_eq!(stage[a].view().status.team_scores, Some([-i32::from(friendly_fire), 1]));
        assert_eq!(stage[a].view().standing().unwrap().kills, 0);
    }
    Ok(())
}

#[test]
fn a_side_can_be_chosen_while_the_teams_stay_even_and_leavers_are_made_up_for() -> Result<()> {
    let (mut stage, [a, b, c, d]) = arena(ModeName::TeamDeathmatch, |_| {})?;
    stage[a].replica().ask(Request::Side(Team::Red));
    stage.run(0.5);
    assert!(
        team(&stage, a) == Some(Team::Blue) && stage[a].chat.last().unwrap().1.contains("too many")
    );
    stage.leave(d);
    stage.run(0.5);
    stage[a].replica().ask(Request::Side(Team::Red));
    stage.until("the change is made", |stage| team(stage, a) == Some(Team::Red))?;
    stage.leave(c);
    stage.until("the sides are even", |stage| team(stage, a) != team(stage, b))
}

#[test]
fn bots_change_sides_so_that_friends_can_play_together() -> Result<()> {
    let (mut stage, [a, b]) = arena(ModeName::TeamDeathmatch, |c| c.bots = 2)?;
    let side = team(&stage, a).unwrap();
    stage[b].replica().ask(Request::Side(side));
    stage.until("both bots are on the other side", |stage| {
        let standings = &stage[a].view().standings;
        standings.values().all(|own| (own.team == Some(side)) == (own.role == Role::Person))
    })
}

#[test]
fn team_chat_reaches_the_team_alone_and_a_spectator_is_in_no_team_and_no_world() -> Result<()> {
    let (mut stage, [a, rival, mate]) = arena(ModeName::TeamDeathmatch, |_| {})?;
    let guest = Guest { spectate: true, ..stage.guest("Watcher") };
    let watcher = stage.join_as(guest)?;
    stage[a].replica().say(&Said { text: "left".into(), to_team: true });
    stage[a].replica().say(&Said::to_all("hello"));
    stage.run(1.0);
    let heard = |who: Who| stage[who].chat.iter().filter(|(from, _)| from.is_some()).count();
    assert_eq!([a, mate, rival, watcher].map(heard), [2, 2, 1, 1]);
    let view = stage[watcher].view();
    assert!(
        view.is_spectating() && team(&stage, watcher).is_none() && view.scene.figures.len() == 3
    );
    stage.settle()
}

#[test]
fn shots_agree_without_corrections_for_each_weapon() -> Result<()> {
    for slot in 0..3 {
        let mut stage =
            Stage::new(Setup { link: Faults::LOSSY, players: 8, ..Setup::simulated(2) })?;
        for (seed, who) in (0..).zip(stage.join_all(|_| {})?) {
            stage[who].draw(slot);
            stage.run(0.1);
            stage[who].play(Marksman::new(seed));
        }
        stage.run(90.0);
        stage.settle()?;
        let figures = stage.figures();
        assert!(stage.playing().iter().all(|&who| stage[who].view().state.weapon.slot == slot));
        assert!(figures.shots_compared > 100 && figures.hits_seen > 40, "{slot}: {figures:?}");
        assert_eq!((figures.disagreements, figures.corrections), (0, 0), "{slot}");
    }
    Ok(())
}

#[test]
fn a_player_who_comes_back_after_a_drop_keeps_their_score_while_the_match_is_on() -> Result<()> {
    let (mut stage, [_, victim]) = arena(ModeName::Deathmatch, |c| {
        (c.max_players, c.deathmatch.time_limit_minutes) = (3, 0.3)
    })?;
    let guest = Guest { ticket: 77, ..stage.guest("Ada") };
    let first = stage.join_as(guest.clone())?;
    kill(&mut stage, first, victim)?;
    // The server has not noticed the drop, and is full.
    stage.blackout(first, 60.0);
    let second = stage.join_as(guest.clone())?;
    let own = stage[second].view().standing().unwrap().clone();
    assert_eq!((&*own.name, own.score, own.kills), ("Ada", 1, 1));
    stage.leave(second);
    stage.until("the next match", |stage| stage[victim].view().status.phase == Phase::WarmUp)?;
    let third = stage.join_as(guest)?;
    assert_eq!(stage[third].view().standing().unwrap().score, 0);
    Ok(())
}
