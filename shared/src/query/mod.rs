//! Valve's A2S_INFO, by which a game asks a server how it stands. The server's `admin::query` answers
//! it, and the protocol's other two questions.

mod nearby;

use std::net::{ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

pub use self::nearby::{Found, find_nearby};
use crate::quic::{Address, local_address_for};
use crate::text::{self, MAX_LINE_CHARS};

/// Starts every packet that is whole.
pub const HEADER: &[u8] = b"\xff\xff\xff\xff";
/// After the header. A challenge follows it, once there is one.
pub const INFO_REQUEST: &[u8] = b"TSource Engine Query\0";
const PATIENCE: Duration = Duration::from_secs(1);
/// With 5% loss each way, one exchange in five fails.
const TRIES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Info {
    pub name: String,
    pub map: String,
    pub mode: String,
    /// With the bots.
    pub players: u8,
    pub max_players: u8,
    pub bots: u8,
    pub password: bool,
}

impl Info {
    pub fn encode(&self, game_port: u16) -> Vec<u8> {
        let texts =
            [&*self.name, &self.map, "holdover", &self.mode].map(|text| format!("{text}\0"));
        let system = match std::env::consts::OS {
            "windows" => b'w',
            "macos" => b'm',
            _ => b'l',
        };
        // No Steam application, a dedicated server, and no anti-cheat.
        let counts = [
            0,
            0,
            self.players,
            self.max_players,
            self.bots,
            b'd',
            system,
            self.password.into(),
            0,
        ];
        let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes();
        [
            HEADER,
            b"I\x11",
            texts.concat().as_bytes(),
            &counts,
            version,
            b"\x80",
            &game_port.to_le_bytes(),
        ]
        .concat()
    }

    fn decode(packet: &[u8]) -> Option<Self> {
        let mut parts =
            packet.strip_prefix(HEADER)?.strip_prefix(b"I")?.get(1..)?.splitn(5, |&byte| byte == 0);
        let mut line =
            || Some(text::clean(&String::from_utf8_lossy(parts.next()?), MAX_LINE_CHARS));
        let (name, map, _, mode) = (line()?, line()?, line()?, line()?);
        let &[_, _, players, max_players, bots, _, _, password] = parts.next()?.first_chunk()?;
        Some(Self { name, map, mode, players, max_players, bots, password: password != 0 })
    }

    /// Asks on the port after the game's, and waits. Returns the answer with its round trip.
    pub fn of(address: &Address) -> Option<(Self, Duration)> {
        let places =
            (address.host.as_str(), address.port.checked_add(1)?).to_socket_addrs().ok()?;
        Vec::from_iter(places.take(2)).repeat(TRIES).into_iter().find_map(|server| {
            let socket = UdpSocket::bind(local_address_for(server)).ok()?;
            socket.connect(server).and(socket.set_read_timeout(Some(PATIENCE))).ok()?;
            let ask = |challenge: &[u8]| {
                let (mut answer, start) = ([0; 4096], Instant::now());
                socket.send(&[HEADER, INFO_REQUEST, challenge].concat()).ok()?;
                let length = socket.recv(&mut answer).ok()?;
                Some((answer[..length].to_vec(), start.elapsed()))
            };
            let (challenge, _) = ask(&[])?;
            let (answer, round_trip) = ask(challenge.strip_prefix(HEADER)?.strip_prefix(b"A")?)?;
            Some((Self::decode(&answer)?, round_trip))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_that_is_lost_is_asked_again() {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let port = socket.local_addr().unwrap().port() - 1;
        let info = Info { name: "Friday night".into(), players: 3, ..Info::default() };
        let answers = [None, Some([HEADER, b"A1234"].concat()), Some(info.encode(port))];
        std::thread::spawn(move || {
            for answer in answers {
                let (_, asker) = socket.recv_from(&mut [0; 64]).unwrap();
                answer.inspect(|answer| _ = socket.send_to(answer, asker));
            }
        });
        let address = format!("127.0.0.1:{port}").parse().unwrap();
        assert_eq!(Info::of(&address).map(|(info, _)| info), Some(info));
    }
}
