//! Bots on a host of their own, in virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec3;
use holdover_server::{Config, Damage, Host, MatchEvent};
use holdover_shared::bot::{Goal, Skill};
use holdover_shared::files::Loaded;
use holdover_shared::map::{Bundle, ModeName};
use holdover_shared::protocol::Phase;
use holdover_shared::sim::Zone;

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

/// A host on a flat yard with `more`.
fn yard(more: &str, skills: &[Skill]) -> Host {
    let level = "version = 1\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }, { at = [12, 0, 12] }]\n\
        [[box]]\nat = [0, -1, 0]\nsize = [30, 1, 30]\nmaterial = 'm'\n";
    let bundle = Bundle::pack([("yard.toml", [level, more].concat().as_bytes())]);
    let mut host = host("arena", 1, skills, |config| config.deathmatch.warm_up_seconds = 0.0);
    host.change_level(Loaded::build(bundle, None, Default::default()).unwrap());
    host
}

/// Whether a bot in the yard with `more` gets to a goal in half a minute.
fn arrives(more: &str, goal: [f32; 3]) -> bool {
    let (mut host, goal) = (yard(more, &[Skill::Normal]), Vec3::from(goal));
    (0..240).any(|step| {
        host.with_game(|game| {
            game.players_mut().for_each(|bot| bot.goal = Some(Goal::new(goal, 0.0)))
        });
        host.advance(STEP * step);
        host.players().values().any(|bot| bot.state.body.feet.distance(goal) < 1.0)
    })
}

#[test]
fn a_bot_jumps_crawls_climbs_and_rides_on_its_way_to_a_goal() {
    let solid = |at: [f32; 3], size: [f32; 3]| {
        format!("[[box]]\nat = {at:?}\nsize = {size:?}\nmaterial = 'm'\n")
    };
    let terrace = |height: f32| solid([0.0, 0.0, -10.0], [30.0, height, 10.0]);
    let wall = |x: f32| solid([x, 0.0, -5.0], [20.0, 4.0, 0.2]);
    for (way, height) in [
        (terrace(0.9), 0.9),
        (solid([0.0, 1.4, -5.0], [40.0, 3.0, 3.0]), 0.0),
        (wall(-7.1) + &wall(13.7), 0.0),
        (terrace(4.0) + "[[ladder]]\nat = [3, 0, -4.95]\nsize = [0.9, 4, 0.1]", 4.0),
        (terrace(4.0) + "[[pad]]\nat = [-4, 0, 1]\nto = [-4, 4, -8]", 4.0),
        (terrace(4.0) + "[[teleporter]]\nat = [-8, 0, 8]\nto = [8, 4, -9]", 4.0),
    ] {
        assert!(arrives(&way, [0.0, height, -12.0]), "{way}");
    }
}

#[test]
fn a_bot_takes_a_lift_and_opens_a_door_by_hand_on_its_way_to_a_goal() {
    let level = "[[box]]\nat = [0, 0, -9.25]\nsize = [10, 3, 10]\nmaterial = 'm'\n\
        [[lift]]\nat = [0, 0, -3]\nto = [0, 2.8, -3]\n[[door]]\nat = [0, 3, -8]\nsize = [12, 3, 0.2]\nopens = 'use'";
    assert!(arrives(level, [0.0, 3.0, -12.0]));
}

#[test]
fn bots_lead_with_rockets_and_grenades_and_seldom_harm_themselves() {
    for launcher in ["Condor", "Puffin"] {
        let mut host = yard(&format!("[life]\nweapons = ['{launcher}']"), &[Skill::Hard; 2]);
        let (report, wounds) = std::sync::mpsc::channel();
        host.observe(move |_, event| {
            if let MatchEvent::Damaged(damage) = event {
                report.send(*damage).unwrap();
            }
        });
        (0..4800).for_each(|step| host.advance(STEP * step));
        let wounds = Vec::from_iter(wounds.try_iter());
        let harm = |wanted: fn(&&Damage) -> bool| {
            wounds.iter().filter(wanted).map(|own| u32::from(own.amount)).sum::<u32>()
        };
        let [direct, dealt, own] = [
            harm(|it| it.attacker.is_some() && it.zone == Zone::Torso),
            harm(|it| it.attacker.is_some()),
            harm(|it| it.attacker.is_none()),
        ];
        assert!(
            direct > 500 && dealt > 3000 && own < dealt / 20,
            "{launcher}: {direct}, {dealt}, {own}"
        );
    }
}
