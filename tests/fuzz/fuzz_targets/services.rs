//! What a server on loopback takes besides its game. The first byte picks the door for the rest.

#![no_main]

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream, UdpSocket};
use std::sync::LazyLock;
use std::time::Duration;

use holdover_tests::server::admin::Station;
use holdover_tests::server::{Config, DataFolder};
use holdover_tests::shared::query::{HEADER, Info};
use tempfile::TempDir;

const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
/// RCON's packet for the password "sesame".
const LOGIN: &[u8] = b"\x10\0\0\0\0\0\0\0\x03\0\0\0sesame\0\0";

static SERVER: LazyLock<(Station, TempDir)> = LazyLock::new(|| {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    (config.bind, config.metrics_bind) = (Some(ANY_PORT), Some(ANY_PORT));
    (config.map, config.bots, config.rcon_password) = ("gen:1".into(), 2, "sesame".into());
    let data = DataFolder::open(folder.path()).unwrap();
    (Station::start(data, move || Ok(config.clone())).unwrap(), folder)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (Some((door, rest)), (station, folder)) = (input.split_first(), &*SERVER) else { return };
    match door % 6 {
        0 => station.console.attend(rest, io::sink()),
        1 => {
            let bans = folder.path().join("bans.toml");
            std::fs::write(&bans, rest).unwrap();
            let commands = "bans\nmutes\nban 192.0.2.1 1h\nmute 192.0.2.0/24\nunban 192.0.2.1";
            station.console.attend(commands.as_bytes(), io::sink());
            std::fs::remove_file(bans).unwrap();
        }
        2 => _ = send(station.rcon.unwrap(), &[LOGIN, rest].concat()),
        3 => _ = send(station.metrics.unwrap(), rest),
        4 => _ = UdpSocket::bind(ANY_PORT).unwrap().send_to(rest, station.query.unwrap()),
        _ => answer_a_query(rest),
    }
    assert!(!station.console.run("help").starts_with("error"), "the server has stopped");
});

/// Returns once the server has hung up.
fn send(to: SocketAddr, bytes: &[u8]) -> io::Result<usize> {
    let mut stream = TcpStream::connect(to)?;
    stream.write_all(bytes).and(stream.shutdown(Shutdown::Write))?;
    stream.read_to_end(&mut Vec::new())
}

/// As a server in the game's list would.
fn answer_a_query(answer: &[u8]) {
    let socket = UdpSocket::bind(ANY_PORT).unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    let game = SocketAddr::new(ANY_PORT.ip(), socket.local_addr().unwrap().port() - 1);
    let challenge = [HEADER, b"A1234"].concat();
    let mut answers = [&challenge[..], answer].into_iter().cycle();
    let asking = std::thread::spawn(move || Info::of(&game.into()));
    while !asking.is_finished() {
        if let Ok((_, asker)) = socket.recv_from(&mut [0; 64]) {
            let _ = socket.send_to(answers.next().unwrap(), asker);
        }
    }
}
