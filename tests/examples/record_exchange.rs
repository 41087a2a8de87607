//! Prints the packets of a short match, as `docs/formats.md` describes them. A release that adds to the
//! protocol keeps a new recording, with
//! `cargo run -p holdover-tests --example record_exchange tests/samples/N > tests/samples/N/exchange.txt`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use base64::prelude::*;
use glam::Vec2;
use holdover_server::{Config, Host, Output};
use holdover_shared::files::Shelf;
use holdover_shared::protocol::{Hello, Packet};
use holdover_shared::replica::{Intent, Replica};
use holdover_shared::sim::Buttons;

const FRAME_MS: u64 = 25;

/// After the countdown both fire a rocket, hidden from each other. The first player then walks
/// through a door, and watches the second fire again.
fn script(player: usize, millis: u64) -> Intent {
    let mut intent = Intent::default();
    match (player, millis) {
        (_, 3900) | (1, 6400) => intent.pressed = Buttons::FIRE,
        (0, 4300..6300) => intent.walk = Vec2::Y,
        _ => {}
    }
    intent
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name a folder of samples")?);
    let mut config = Config::default();
    config.map = folder.join("map.toml").display().to_string();
    (config.weapons, config.tick_rate) = (Some(folder.join("weapons.toml")), 40.try_into()?);
    config.deathmatch.warm_up_seconds = 0.0;
    let mut host = Host::new(config, 1)?;
    let peers = [(); 2].map(|()| host.connect(Duration::ZERO));
    let mut clients =
        ["First", "Second"].map(|name| (Replica::new(&Hello::new(name, "")), Shelf::default()));

    for millis in (1..=280).map(|frame| frame * FRAME_MS) {
        let now = Duration::from_millis(millis);
        let print = |way: &str, packet: &Packet| {
            let kind = if matches!(packet, Packet::Datagram(_)) { "datagram" } else { "message" };
            println!("{millis} {way} {kind} {}", BASE64_STANDARD.encode(packet.bytes()));
        };
        for (player, (replica, shelf)) in clients.iter_mut().enumerate() {
            shelf.serve(replica)?;
            let intent = script(player, millis);
            replica.advance(now, &intent);
            while let Some(packet) = replica.poll_transmit() {
                print(["first", "second"][player], &packet);
                host.handle_packet(now, peers[player], &packet);
            }
        }
        host.advance(now);
        host.feed_downloads(now, |_| 0);
        while let Some(output) = host.poll_output() {
            let Output::Send(peer, packet) = output else { bail!("{output:?}") };
            if peer == peers[0] {
                print("server", &packet);
            }
            clients[usize::from(peer != peers[0])].0.handle_packet(now, &packet)?;
        }
    }
    let first = host.players().values().next().context("nobody joined")?;
    eprintln!(
        "feet {}, health {}, holes {}",
        first.state.body.feet,
        first.health,
        host.holes().iter().len()
    );
    Ok(())
}
