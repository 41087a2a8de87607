//! What half an hour of sixteen bots costs to record and to watch: `cargo bench -p holdover-server --bench replays`.

use std::time::{Duration, Instant};

use holdover_server::{Config, Host};
use holdover_shared::files;
use holdover_shared::replay::Playback;
use holdover_shared::sim::PlayerId;
use holdover_shared::time::Tick;
use rand::{Rng, SeedableRng};

const BOTS: u8 = 16;
const MINUTES: i64 = 30;
const TICKS: i64 = 128 * 60 * MINUTES;

/// What the thread that packs and writes replays has taken. Only Linux tells.
fn writers_time() -> Option<Duration> {
    let threads = std::fs::read_dir("/proc/self/task").ok()?.flatten();
    let read = |thread: &std::fs::DirEntry, name| std::fs::read_to_string(thread.path().join(name));
    let writer =
        threads.into_iter().find(|own| read(own, "comm").is_ok_and(|name| name == "replays\n"))?;
    Some(Duration::from_nanos(read(&writer, "schedstat").ok()?.split(' ').next()?.parse().ok()?))
}

fn main() -> anyhow::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let mut config = Config::default();
    (config.map, config.bots, config.max_players) = ("arena".into(), BOTS, BOTS);
    (config.deathmatch.frag_limit, config.deathmatch.time_limit_minutes) = (0, 0.0);
    let (rate, plain) = (config.tick_rate, Host::new(config.clone(), 1)?);
    config.record_file = Some(file.path().into());

    // Both play the very same match, tick about, so the machine's moods weigh on both alike.
    let (mut hosts, mut spent) = ([plain, Host::new(config, 1)?], [Duration::ZERO; 2]);
    for tick in 1..=TICKS {
        for index in [tick as usize % 2, (tick as usize + 1) % 2] {
            let start = Instant::now();
            hosts[index].advance(rate.start_of(Tick(tick)));
            spent[index] += start.elapsed();
        }
    }
    let each = |total: Duration| total / TICKS as u32 / u32::from(BOTS);
    let (on_tick, off_tick) = (each(spent[1].saturating_sub(spent[0])), writers_time().map(each));
    println!("for a player and a tick: {on_tick:.0?} on the tick, and {off_tick:.0?} off it");
    drop(hosts);

    let start = Instant::now();
    let replay = files::read_replay(file.path())?;
    let (opening, seconds) = (start.elapsed(), replay.summary().seconds);
    let bytes = file.path().metadata()?.len() - replay.level_bytes() as u64;
    println!("{} bytes for a player and a minute", bytes / u64::from(BOTS) / MINUTES as u64);
    let audit = replay.audit(|_| {});
    println!("opened in {opening:.0?}; {audit:?} in {:.1?}", start.elapsed() - opening);

    let (mut playback, mut dice) = (Playback::new(replay), rand_pcg::Pcg32::seed_from_u64(1));
    playback.sit_in(Some(PlayerId(0)));
    let mut seeks = Vec::from_iter((0..1000).map(|_| {
        let start = Instant::now();
        playback.seek(dice.random_range(0.0..seconds));
        std::hint::black_box(playback.advance(0.0));
        start.elapsed()
    }));
    seeks.sort();
    println!("a seek takes a median of {:.1?}, and at most {:.1?}", seeks[500], seeks[999]);
    Ok(())
}
