//! Bots on a host of their own, in virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use holdover_server::{Config, Host};
use holdover_shared::bot::Skill;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::Phase;

const STEP: Duration = Duration::from_millis(125);

fn host(map: &str, seed: u64, skills: &[Skill], change: impl FnOnce(&mut Config)) -> Host {
    let mut config = Config::default();
    (config.map, config.mode) = (map.into(), Some(ModeName::Deathmatch));
    (config.deathmatch.frag_limit, config.deathmatch.time_limit_minutes) = (0, 0.0);
    change(&mut config);
    let mut host = Host::new(config, seed).unwrap();
    host.set_bots(skills);
    host
}

/// Plays ten minutes, in which no living bot may stay within a metre of one spot for over 3 s.
fn roam(map: &str) {
    let mut host = host(map, 1, &[Skill::Easy, Skill::Normal, Skill::Hard, Skill::Normal], |_| {});
    let mut spots = BTreeMap::new();
    for now in (0..4800).map(|step| STEP * step) {
        host.advance(now);
        for (id, player) in host.players() {
            let (state, feet) = (player.state, player.state.body.feet);
            let (spot, since) = spots.entry(*id).or_insert((feet, now));
            if !state.alive || state.waiting > 0 || feet.with_y(spot.y).distance(*spot) > 1.0 {
                (*spot, *since) = (feet, now);
            }
            assert!(now - *since <= Duration::from_secs(3), "{map}: stuck at {feet} at {now:?}");
        }
    }
    let sum = |count: fn(&holdover_server::Player) -> u32| {
        host.players().values().map(count).sum::<u32>()
    };
    let (kills, deaths) = (sum(|p| p.standing.kills), sum(|p| p.standing.deaths));
    assert!(kills > 30 && deaths - kills <= kills / 20, "{map}: {kills} kills, {deaths} deaths");
}

#[test]
fn no_bot_is_stuck_on_the_built_in_maps_or_the_blender_exports() {
    ["arena", "foundry", "harbour"].into_iter().for_each(roam);
    for entry in std::fs::read_dir("../shared/tests/maps").unwrap() {
        let map = entry.unwrap().path().display().to_string();
        let recipe =
            holdover_shared::files::Recipe { map: map.clone(), ..Config::default().recipe() };
        if recipe.load().is_ok() {
            roam(&map);
        }
    }
}

#[test]
fn no_bot_is_stuck_on_twenty_generated_maps() {
    (1..=20).for_each(|seed| roam(&format!("gen:{seed}")));
}

#[test]
fn the_harder_skill_wins_at_least_32_of_40_matches() {
    for skills in [[Skill::Normal, Skill::Easy], [Skill::Hard, Skill::Normal]] {
        let wins = (0..40).filter(|&seed| {
            let mut host = host("arena", seed, &skills, |c| c.deathmatch.frag_limit = 7);
            for step in 0..9600 {
                host.advance(STEP * step);
                if host.status().phase == Phase::Results {
                    break;
                }
            }
            host.players().values().next().unwrap().standing.score == 7
        });
        let wins = wins.count();
        assert!(wins >= 32, "{skills:?}: {wins}");
    }
}
