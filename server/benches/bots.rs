//! What sixteen bots cost a server: `cargo bench -p holdover-server --bench bots -- [MAP]...`.

use std::time::{Duration, Instant};

use holdover_server::{Config, Host};
use holdover_shared::map::ModeName;
use holdover_shared::time::Tick;

const SECONDS: i64 = 300;

fn main() {
    let mut maps = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if maps.is_empty() {
        maps = ["arena", "gen:7", "range"].map(String::from).into();
    }
    for map in maps {
        let mut config = Config::default();
        (config.map, config.mode, config.bots) = (map.clone(), Some(ModeName::Deathmatch), 16);
        config.deathmatch.frag_limit = 0;
        let (rate, mut host) = (config.tick_rate, Host::new(config, 1).expect("the map loads"));
        // A real server builds the navigation mesh on a thread of its own, and this host in its first tick.
        let start = Instant::now();
        host.advance(rate.start_of(Tick(1)));
        let mesh = start.elapsed();
        let time = |tick| {
            let start = Instant::now();
            host.advance(rate.start_of(Tick(tick)));
            start.elapsed()
        };
        let mut ticks: Vec<_> = (2..=SECONDS * i64::from(rate.hz())).map(time).collect();
        let share = ticks.iter().sum::<Duration>().as_secs_f64() / SECONDS as f64;
        ticks.sort();
        let [middle, slow, slowest] =
            [500, 999, 1000].map(|mille| ticks[(ticks.len() - 1) * mille / 1000]);
        println!(
            "{map}: {:.1}% of a core; a tick takes {middle:.0?}, 99.9% within {slow:.1?}, at most {slowest:.1?}; the mesh {mesh:.1?}",
            share * 100.0
        );
    }
}
