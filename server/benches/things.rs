//! What a thousand things at rest add to a tick: `cargo bench -p holdover-server --bench things`.

use std::time::{Duration, Instant};

use glam::Vec3;
use holdover_server::{Config, Host};
use holdover_shared::things::{Kind, Place};
use holdover_shared::time::Tick;

const TICKS: i64 = 128 * 120;

/// The things cover the ground that is fought over, and each can be touched.
fn host(bots: u8, things: i32) -> anyhow::Result<Host> {
    let mut config = Config::default();
    (config.map, config.bots, config.max_players) = ("arena".into(), bots, bots);
    config.deathmatch.frag_limit = 0;
    let mut host = Host::new(config, 1)?;
    let spawns = host.level().rules.map.spawns.iter().map(|spawn| spawn.at);
    let (min, max) =
        spawns.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    host.with_game(|game| {
        let kind = game
            .things
            .define(Kind::from_toml("name = 'Coin'\ntouch = { radius = 0.5, height = 1 }")?)?;
        for index in 0..things {
            let share = Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32) / 32.0;
            game.things.add(kind, Place::at((min + (max - min) * share).with_y(0.0)))?;
        }
        anyhow::Ok(())
    })?;
    Ok(host)
}

fn main() -> anyhow::Result<()> {
    for bots in [16, 64] {
        // Both play the very same match, tick about, so the machine's moods weigh on both alike.
        let (mut hosts, mut spent) = ([host(bots, 0)?, host(bots, 1000)?], [Duration::ZERO; 2]);
        for tick in 1..=TICKS {
            for index in [tick as usize % 2, (tick as usize + 1) % 2] {
                let (now, start) =
                    (hosts[index].config().tick_rate.start_of(Tick(tick)), Instant::now());
                hosts[index].advance(now);
                spent[index] += start.elapsed();
            }
        }
        let [without, with] = spent.map(|total| total / TICKS as u32);
        let added = 100.0 * (with.as_secs_f64() / without.as_secs_f64() - 1.0);
        println!(
            "{bots} bots: a tick takes {without:.1?}, and {with:.1?} with the things: {added:+.1}%"
        );
    }
    Ok(())
}
