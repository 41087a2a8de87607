//! Feeds any bytes at all to each end. The property tests and the fuzz targets share these.
//!
//! Random bytes seldom get past a header, so the two ends are also fed a real match in which the
//! bytes decide what is damaged.

use std::time::Duration;

use bytes::Bytes;
use holdover_server::{Config, Host, Output};
use holdover_shared::files::Shelf;
use holdover_shared::map::{Bundle, Map};
use holdover_shared::protocol::{
    ClientMessage, Hello, Input, Packet, Part, Said, ServerMessage, Snapshot, ToClient, ToServer,
};
use holdover_shared::replay::{MAGIC, Playback, Replay};
use holdover_shared::replica::{Intent, Replica};
use holdover_shared::sim::{Buttons, PlayerId, WeaponSpec};
use holdover_shared::time::Tick;

const FRAME: Duration = Duration::from_millis(8);
const FRAMES: u32 = 40;

/// Every decoder of the protocol. Returns how many of them took the bytes.
pub fn decoders(bytes: &[u8]) -> usize {
    let near = Tick(1 << 20);
    let taken = [
        Input::decode(bytes, near).is_ok(),
        Part::decode(&Bytes::copy_from_slice(bytes), near).is_ok(),
        Snapshot::decode(near, bytes, None).is_ok(),
        Hello::decode(bytes).is_ok(),
        ToServer::decode(bytes).is_ok(),
        ToClient::decode(bytes).is_ok(),
        ClientMessage::decode(bytes).is_some_and(|message| message.is_ok()),
        ServerMessage::decode(bytes).is_some_and(|message| message.is_ok()),
    ];
    taken.into_iter().filter(|&taken| taken).count()
}

/// The TOML formats of maps and weapons.
pub fn documents(text: &str) -> bool {
    Map::from_toml(text).is_ok() | WeaponSpec::from_toml(text).is_ok()
}

/// The bytes as a glTF file and as a whole bundle, which is what a server can send as its map.
pub fn models(bytes: &[u8]) -> bool {
    Bundle::pack([("map.glb", bytes)]).build().is_ok()
        | Bundle::from(Bytes::copy_from_slice(bytes)).build().is_ok()
}

/// The bytes as a replay, with each checksum made right. It is judged, and watched from every side.
/// Returns whether it has no fault.
pub fn replays(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(MAGIC.len() + 2..).unwrap_or_default();
    while let Some(([_, a, b, c, d, sum @ ..], after)) = rest.split_first_chunk_mut::<9>() {
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        let Some((payload, after)) = after.split_at_mut_checked(length) else { break };
        (*sum, rest) = (crc32fast::hash(payload).to_le_bytes(), after);
    }
    let Ok(replay) = Replay::read(bytes.into()) else { return false };
    let (audit, length) = (replay.audit(|_| {}), replay.summary().seconds);
    let mut playback = Playback::new(replay);
    for seat in [None, Some(PlayerId(0)), Some(PlayerId(1))] {
        playback.sit_in(seat);
        playback.seek(0.0);
        for _ in 0..FRAMES {
            let frame = playback.advance(length / f64::from(FRAMES));
            assert!(frame.camera.is_finite() && frame.rotation().is_finite(), "{:?}", frame.sight);
            assert!(frame.projectiles.iter().all(|own| own.position.is_finite()));
        }
    }
    audit.fault.is_none()
}

/// A short match in which packets to the server are damaged. Returns whether it lasted.
pub fn bad_client(damage: &[u8]) -> bool {
    play([damage, &[]])
}

/// A short match in which packets to the client are damaged. Returns whether it lasted.
pub fn bad_server(damage: &[u8]) -> bool {
    play([&[], damage])
}

/// Each four bytes of `damage` are a packet's number, what to do to it, where, and with what.
fn spoil(packet: Packet, number: &mut u8, damage: &[u8]) -> Packet {
    let mut bytes = packet.bytes().to_vec();
    for &[_, how, place, value] in
        damage.as_chunks().0.iter().filter(|edit| edit[0] % 48 == *number)
    {
        let place = usize::from(place) % bytes.len().max(1);
        match how % 8 {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, value),
            2 => bytes.resize(bytes.len() + usize::from(value) * 16, value),
            // A float that is not a number.
            3 => bytes.iter_mut().skip(place).take(4).for_each(|byte| *byte = 0xff),
            _ => bytes.iter_mut().skip(place).take(1).for_each(|byte| *byte ^= value),
        }
    }
    *number = number.saturating_add(1);
    match packet {
        Packet::Datagram(_) => Packet::Datagram(bytes.into()),
        Packet::Message(_) => Packet::Message(bytes.into()),
    }
}

fn play([upwards, downwards]: [&[u8]; 2]) -> bool {
    let mut host = Host::new(Config::default(), 0).expect("the built-in files are sound");
    let peer = host.connect(Duration::ZERO);
    let mut replica = Replica::new(&Hello::default());
    let mut shelf = Shelf::holding(host.level().bundle.id, host.level().rules.map.clone());
    replica.audit(true);
    replica.say(&Said::to_all("hello"));
    let intent = Intent { walk: glam::Vec2::Y, held: Buttons::FIRE, ..Intent::default() };
    let (mut sent, mut received) = (0, 0);
    for now in (1..=FRAMES).map(|frame| FRAME * frame) {
        if shelf.serve(&mut replica).is_err() {
            return false;
        }
        replica.advance(now, &intent);
        while let Some(packet) = replica.poll_transmit() {
            host.handle_packet(now, peer, &spoil(packet, &mut sent, upwards));
        }
        host.advance(now);
        host.feed_downloads(now, |_| 0);
        while let Some(output) = host.poll_output() {
            let Output::Send(_, packet) = output else { return false };
            if replica.handle_packet(now, &spoil(packet, &mut received, downwards)).is_err() {
                return false;
            }
        }
        if let Some(view) = replica.view() {
            assert!(view.camera.is_finite() && view.rotation().is_finite(), "{view:?}");
            assert!(
                view.holes.iter().all(|hole| hole.point.is_finite() && hole.normal.is_finite())
            );
        }
        assert!(host.players().values().all(|player| player.state.body.feet.is_finite()));
    }
    replica.view().is_some()
}
