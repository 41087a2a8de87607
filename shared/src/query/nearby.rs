//! Finds the servers on the local network, by broadcasting the question that server browsers ask.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use if_addrs::IfAddr;

use super::{HEADER, INFO_REQUEST, Info, TRIES};
use crate::quic::{Address, DEFAULT_PORT};

/// So many ports after the usual one are asked. Each server on a machine takes two.
const PORTS: u16 = 16;
/// How long each try listens.
const PATIENCE: Duration = Duration::from_millis(300);
const MAX_SERVERS: usize = 64;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    pub address: Address,
    pub info: Info,
    pub round_trip: Duration,
}

/// It takes about a second. Those on this machine are among them.
pub fn find_nearby() -> io::Result<Vec<Found>> {
    let interfaces = if_addrs::get_if_addrs()?;
    let networks = interfaces.iter().filter_map(|own| match &own.addr {
        IfAddr::V4(address) => address.broadcast,
        IfAddr::V6(_) => None,
    });
    let networks = Vec::from_iter(networks.chain([Ipv4Addr::BROADCAST, Ipv4Addr::LOCALHOST]));
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.set_broadcast(true).and(socket.set_read_timeout(Some(PATIENCE / 4)))?;

    let (mut asked, mut found) = (BTreeMap::<SocketAddr, Instant>::new(), BTreeMap::new());
    for _ in 0..TRIES {
        for (&network, port) in
            networks.iter().flat_map(|own| (1..=PORTS).map(move |port| (own, port)))
        {
            // Not every network can be sent to.
            let _ =
                socket.send_to(&[HEADER, INFO_REQUEST].concat(), (network, DEFAULT_PORT + port));
        }
        let (start, mut space) = (Instant::now(), [0; 1500]);
        while start.elapsed() < PATIENCE {
            let Ok((length, from)) = socket.recv_from(&mut space) else { continue };
            let (packet, last) = (&space[..length], asked.get(&from).copied());
            if let Some(challenge) =
                packet.strip_prefix(HEADER).and_then(|own| own.strip_prefix(b"A"))
            {
                let is_due = last.map_or(asked.len() < MAX_SERVERS, |then| then < start);
                if is_due && challenge.len() == 4 {
                    asked.insert(from, Instant::now());
                    let _ = socket.send_to(&[HEADER, INFO_REQUEST, challenge].concat(), from);
                }
            } else if let Some((then, (info, port))) = last.zip(ours(packet)) {
                found.entry(from).or_insert((
                    SocketAddr::new(from.ip(), port),
                    info,
                    then.elapsed(),
                ));
            }
        }
    }

    // One on this machine answers at each of its addresses.
    let is_here = |ip: IpAddr| interfaces.iter().any(|own| own.ip() == ip);
    let mut all = Vec::from_iter(found.into_values());
    all.sort_by_key(|(at, ..)| (is_here(at.ip()), at.port(), at.ip().is_loopback()));
    all.dedup_by(|(a, ..), (b, ..)| is_here(a.ip()) && is_here(b.ip()) && a.port() == b.port());
    let found =
        |(at, info, round_trip): (SocketAddr, _, _)| Found { address: at.into(), info, round_trip };
    Ok(all.into_iter().map(found).collect())
}

/// With the game's port. Other games answer the same question.
fn ours(packet: &[u8]) -> Option<(Info, u16)> {
    let is_ours = packet.split(|&byte| byte == 0).nth(2) == Some(b"holdover");
    Some((Info::decode(packet).filter(|_| is_ours)?, u16::from_le_bytes(*packet.last_chunk()?)))
}
