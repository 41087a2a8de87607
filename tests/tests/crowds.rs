//! Nothing that some players send costs another their game.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use anyhow::{Result, bail};
use glam::Vec3;
use holdover_server::{Config, Host, Output, PeerId};
use holdover_shared::protocol::{Cause, Goodbye, Hello, Packet, Request, Said, ToClient, ToServer};
use holdover_shared::sim::{Aim, PlayerId};

/// What a real connection holds before it is dropped.
const MAX_BACKLOG: usize = 512;

fn enter(host: &mut Host, now: Duration) -> PeerId {
    let peer = host.connect(now);
    for message in [Hello::new("Ada", "").encode(), ToServer::Ready(0).encode()] {
        host.handle_packet(now, peer, &Packet::Message(message));
    }
    peer
}

#[test]
fn a_slow_client_outlasts_a_full_server_of_noise_and_then_learns_how_things_stand() -> Result<()> {
    let mut config = Config::default();
    config.max_players = 128;
    let mut host = Host::new(config, 1)?;
    let radio = host.level().rules.map.radios().next().unwrap();
    let slow = enter(&mut host, Duration::ZERO);
    let mut crowd = VecDeque::from_iter((0..127).map(|_| enter(&mut host, Duration::ZERO)));
    for id in 1..128 {
        host.teleport(PlayerId(id), radio.with_y(0.1) + Vec3::Z * 1.2, Aim::default(), true);
    }
    let (mut unsent, mut known) = (VecDeque::new(), BTreeMap::new());
    for tick in 1..128 * 30 {
        let now = Duration::from_secs(tick) / 128;
        if tick < 128 * 10 && tick % 48 == 1 {
            host.disconnect(crowd.pop_front().unwrap(), Goodbye::new(Cause::Left, "left"));
            crowd.extend((tick % 96 == 1).then(|| enter(&mut host, now)));
            let noise = [
                ToServer::Ask(Request::SwitchRadio(0)),
                ToServer::Chat(Said::to_all("𝔁".repeat(240))),
                ToServer::Rename(format!("Noise {tick}")),
            ];
            for (&peer, message) in
                crowd.iter().flat_map(|peer| noise.iter().map(move |m| (peer, m)))
            {
                host.handle_packet(now, peer, &Packet::Message(message.encode()));
            }
        }
        host.advance(now);
        host.feed_downloads(now, |peer| if peer == slow { unsent.len() } else { 0 });
        while let Some(output) = host.poll_output() {
            match output {
                Output::Send(peer, Packet::Message(bytes)) if peer == slow => {
                    unsent.push_back(bytes)
                }
                Output::Close(peer, goodbye) if peer == slow => bail!("dropped: {goodbye}"),
                _ => {}
            }
        }
        assert!(unsent.len() < MAX_BACKLOG, "at tick {tick}");
        // It takes a message in every fourth tick.
        match unsent
            .pop_front_if(|_| tick % 4 == 0)
            .map(|bytes| ToClient::decode(&bytes))
            .transpose()?
        {
            Some(ToClient::Standings(all)) => known.extend(all.into_iter().map(|s| (s.id, s.name))),
            Some(ToClient::Left(id)) => drop(known.remove(&id)),
            _ => {}
        }
    }
    let names = host.players().iter().map(|(&id, player)| (id, player.standing.name.clone()));
    assert_eq!(known, names.collect());
    Ok(())
}
