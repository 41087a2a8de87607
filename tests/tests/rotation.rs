//! One map after another.

use std::sync::Arc;

use anyhow::Result;
use holdover_server::Config;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Phase, Role};
use holdover_tests::pilots::Marksman;
use holdover_tests::scenarios::crew;
use holdover_tests::{Setup, Stage, Who};

/// Each map is played for three seconds.
fn rotating(maps: &[&str], mode: Option<ModeName>) -> Setup {
    let mut setup = Setup::simulated(1);
    (setup.server.map, setup.server.mode) = (maps[0].into(), mode);
    setup.server.rotation = maps.iter().map(|&map| map.into()).collect();
    let limits = &mut setup.server.deathmatch;
    (limits.time_limit_minutes, limits.warm_up_seconds, limits.results_seconds) = (0.05, 0.0, 1.0);
    setup
}

fn next_map(stage: &mut Stage, who: Who) -> Result<String> {
    let old = stage[who].view().rules.clone();
    stage.until("the next map", |stage| !Arc::ptr_eq(&old, &stage[who].view().rules))?;
    Ok(stage[who].view().rules.map.name.clone())
}

#[test]
fn a_rotation_gets_past_a_range_and_a_range_alone_has_no_end() -> Result<()> {
    let mut stage = Stage::new(rotating(&["range", "arena"], None))?;
    let who = stage.join_all(|_| {})?[0];
    assert_eq!([next_map(&mut stage, who)?, next_map(&mut stage, who)?], ["Arena", "The Range"]);

    let mut stage = Stage::new(rotating(&["range"], None))?;
    let who = stage.join("Ada")?;
    assert!(next_map(&mut stage, who).is_err() && stage[who].view().status.phase == Phase::Free);
    Ok(())
}

#[test]
fn a_rotation_with_a_range_and_no_time_limit_is_not_sound() {
    let mut config: Config = rotating(&["arena", "range"], None).server;
    assert!(config.check().is_ok());
    config.deathmatch.time_limit_minutes = 0.0;
    assert!(config.check().unwrap_err().to_string().starts_with("range: the rotation would stay"));
}

#[test]
fn a_map_is_loaded_for_its_turn_and_one_that_has_gone_is_passed_over() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [edited, gone] = ["a.toml", "b.toml"].map(|name| folder.path().join(name));
    let yard = |name: &str| {
        format!(
            "version = 1\nname = '{name}'\nmaterials.m.color = '#808080'\nbox = [{{ at = [0, -1, 0], size = [9, 1, 9], material = 'm' }}]"
        )
    };
    std::fs::write(&edited, yard("Old")).and(std::fs::write(&gone, yard("Gone")))?;
    let maps = ["range", "gen:1", gone.to_str().unwrap(), edited.to_str().unwrap()];
    let mut stage = Stage::new(rotating(&maps, Some(ModeName::Range)))?;
    std::fs::write(&edited, yard("New")).and(std::fs::remove_file(&gone))?;
    let who = stage.join("Ada")?;
    let played = [(); 3].map(|()| next_map(&mut stage, who).unwrap());
    assert_eq!(played, ["Shoot house 1", "New", "The Range"]);
    Ok(())
}

#[test]
fn marksmen_play_on_when_the_next_map_lacks_their_targets() -> Result<()> {
    let mut stage = Stage::new(Setup {
        players: 8,
        ..rotating(&["range", "arena"], Some(ModeName::Deathmatch))
    })?;
    let everyone = stage.join_all(|_| {})?;
    crew(&mut stage, &everyone, Marksman::of_targets);
    for _ in 0..8 {
        next_map(&mut stage, everyone[0])?;
    }
    assert_eq!(stage.playing(), everyone);
    Ok(())
}

#[test]
fn an_entry_has_its_own_mode_limits_weapons_and_bots_and_the_next_has_the_servers_again()
-> Result<()> {
    let server = holdover_shared::document::parse(
        "map = 'arena'\nbots = 1\ndeathmatch = { time_limit_minutes = 0.05, warm_up_seconds = 0, results_seconds = 1 }\n\
         rotation = [{ map = 'gen:1', mode = 'team-deathmatch', team_frag_limit = 7, bots = 3, weapons = '../assets/launchers.toml' }]",
    )?;
    let mut stage = Stage::new(Setup { server, ..Setup::simulated(1) })?;
    let who = stage.join("Ada")?;
    let mut terms = || {
        stage.run(1.0);
        let view = stage[who].view().clone();
        next_map(&mut stage, who)
            .map(|_| (view.status.goal, view.standings.len(), view.rules.weapon(0).name.clone()))
    };
    let (usual, own) = (terms()?, terms()?);
    assert_eq!((usual.0, usual.1, own.0, own.1), (Some(25), 2, Some(7), 4));
    assert!(usual.2 != own.2 && terms()? == usual);
    Ok(())
}

#[test]
fn bots_that_fill_a_server_leave_as_people_come_and_return_as_they_go() -> Result<()> {
    let mut setup = Setup::simulated(1);
    setup.server.bots_fill = 3;
    let mut stage = Stage::new(setup)?;
    let bots = |stage: &mut Stage| {
        stage.run(0.5);
        stage.host(|host| {
            host.players().values().filter(|own| own.standing.role == Role::Bot).count()
        })
    };
    let mut people = Vec::new();
    for wanted in [2, 1, 0, 0] {
        people.push(stage.join("Ada")?);
        assert_eq!(bots(&mut stage), wanted);
    }
    people[..3].iter().for_each(|&who| stage.leave(who));
    assert_eq!(bots(&mut stage), 2);
    Ok(())
}
