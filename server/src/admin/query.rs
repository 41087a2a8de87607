//! Answers Valve's A2S questions: info, players and rules. Until an asker has shown that it receives at
//! its address, all that it gets is a challenge no longer than its question, so nothing is amplified.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use holdover_shared::protocol::VERSION;
use holdover_shared::query::{HEADER, INFO_REQUEST};
use holdover_shared::quic;
use quinn::udp::{RecvMeta, Transmit, UdpSocketState};

use super::roster::{Member, Roster};
use crate::allowance::Allowance;
use crate::net::Remote;

/// A challenge is good for between one and two of these.
const CHALLENGE_PERIOD_S: u64 = 30;
/// Whole answers, to everyone together.
const ANSWERS_PER_S: u32 = 100;
/// How many are in hand.
const ANSWER_BURST: u32 = 200;
/// The most that one packet carries of a longer answer, in bytes.
const PART_BYTES: usize = 1236;
/// How soon the port is let go after the server has stopped.
const PATIENCE: Duration = Duration::from_millis(250);

/// It answers from the address that was asked, which on a machine with several is not the default.
pub(super) struct Socket(UdpSocket, UdpSocketState);

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = quic::bind_udp(address)?;
        let state = UdpSocketState::new((&socket).into())?;
        socket.set_nonblocking(false).and(socket.set_read_timeout(Some(PATIENCE)))?;
        Ok(Self(socket, state))
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    fn receive<'a>(&self, space: &'a mut [u8]) -> io::Result<(&'a [u8], RecvMeta)> {
        let mut origin = [RecvMeta::default()];
        self.1.recv((&self.0).into(), &mut [IoSliceMut::new(space)], &mut origin)?;
        Ok((&space[..origin[0].len.min(space.len())], origin[0]))
    }

    fn answer(&self, question: &RecvMeta, contents: &[u8]) {
        let (destination, src_ip) = (question.addr, question.dst_ip);
        let packet = Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        // A question that was broadcast names no address to answer from.
        if self.1.try_send((&self.0).into(), &packet).is_err() {
            let _ = self.0.send_to(contents, destination);
        }
    }
}

pub(super) fn serve(socket: &Socket, server: &Remote, game_port: u16) {
    let (secret, start, mut answers) =
        (RandomState::new(), Instant::now(), Allowance::new(ANSWERS_PER_S, ANSWER_BURST));
    // The top bit is clear, since all ones is what asks for a challenge.
    let challenge = |asker: IpAddr, age: u64| {
        let period = (start.elapsed().as_secs() / CHALLENGE_PERIOD_S).wrapping_sub(age);
        (secret.hash_one((asker, period)) as u32 >> 1).to_le_bytes()
    };
    let (mut space, mut serial) = ([0; 64], 0_u16);
    while server.is_running() {
        let Ok((packet, origin)) = socket.receive(&mut space) else { continue };
        let Some((question, shown)) = parse(packet) else { continue };
        let asker = origin.addr;
        if ![0, 1].iter().any(|&age| shown == challenge(asker.ip(), age)) {
            socket.answer(&origin, &[HEADER, b"A", &challenge(asker.ip(), 0)].concat());
        } else if let Some(roster) =
            answers.spend(start.elapsed()).then(|| Roster::of(server)).flatten()
        {
            let answer = match question {
                b'T' => roster.info().encode(game_port),
                b'U' => players(&roster),
                _ => rules(&roster),
            };
            serial = serial.wrapping_add(1);
            split(answer, serial).iter().for_each(|part| socket.answer(&origin, part));
        }
    }
}

/// Which question a packet is, and the challenge that it shows.
fn parse(packet: &[u8]) -> Option<(u8, &[u8])> {
    match packet.strip_prefix(HEADER)? {
        [question @ (b'U' | b'V'), shown @ ..] if shown.len() >= 4 => {
            Some((*question, &shown[..4]))
        }
        other => {
            other.strip_prefix(INFO_REQUEST).map(|shown| (b'T', shown.get(..4).unwrap_or_default()))
        }
    }
}

/// A server with a password names nobody.
fn players(roster: &Roster) -> Vec<u8> {
    let members = if roster.config.password.is_empty() { &roster.members[..] } else { &[] };
    let entry = |Member { standing, stay, .. }: &Member| {
        let (score, seconds) = (standing.score.to_le_bytes(), stay.as_secs_f32().to_le_bytes());
        [&[standing.id.0], standing.name.as_bytes(), b"\0", &score, &seconds].concat()
    };
    [HEADER, b"D", &[members.len() as u8], &Vec::from_iter(members.iter().flat_map(entry))].concat()
}

fn rules(roster: &Roster) -> Vec<u8> {
    let (config, limits) = (&roster.config, roster.limits);
    let rules = [
        ("mode", roster.info().mode),
        ("protocol", VERSION.to_string()),
        ("tick_rate", config.tick_rate.hz().to_string()),
        ("rewind_cap_ms", config.rewind_cap_ms.to_string()),
        ("frag_limit", limits.frag_limit.to_string()),
        ("team_frag_limit", limits.team_frag_limit.to_string()),
        ("time_limit_minutes", limits.time_limit_minutes.to_string()),
        ("friendly_fire", u8::from(limits.friendly_fire).to_string()),
    ];
    let pairs = String::from_iter(rules.iter().map(|(key, value)| format!("{key}\0{value}\0")));
    [HEADER, b"E", &(rules.len() as u16).to_le_bytes(), pairs.as_bytes()].concat()
}

/// An answer as packets, in the Source engine's format for several.
fn split(answer: Vec<u8>, serial: u16) -> Vec<Vec<u8>> {
    let count = answer.len().div_ceil(PART_BYTES) as u8;
    if count == 1 {
        return vec![answer];
    }
    let (id, size) = (u32::from(serial).to_le_bytes(), (PART_BYTES as u16 + 12).to_le_bytes());
    let framed =
        |(index, part)| [b"\xfe\xff\xff\xff", &id[..], &[count, index], &size, part].concat();
    (0..).zip(answer.chunks(PART_BYTES)).map(framed).collect()
}
