//! Wears on a server of one's own: joins and leaves, or a flood. It sends to loopback only.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use holdover_shared::protocol::{
    Binding, Cause, Goodbye, Hello, Key, MAX_SERVER_MESSAGE_BYTES, Packet, ToClient, ToServer,
};
use holdover_shared::quic::{self, Dialled, Reactor};
use holdover_shared::replica::Replica;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// A flood goes out in batches, this far apart.
const BATCH: Duration = Duration::from_millis(2);
/// From one join to the next, so that they stay under a server's rate of handshakes.
const JOIN_PERIOD: Duration = Duration::from_millis(11);

fn ensure_own(server: SocketAddr) -> Result<()> {
    ensure!(
        server.ip().is_loopback(),
        "{server} is not on this machine: give 127.0.0.1:PORT or [::1]:PORT"
    );
    Ok(())
}

/// Players who join one after another, enter the world, get a snapshot and leave.
pub fn churn(server: SocketAddr, joins: u32, progress: impl Fn()) -> Result<()> {
    ensure_own(server)?;
    let reactor = Reactor::start()?;
    for ticket in 1..=joins.into() {
        let start = Instant::now();
        reactor.block_on(async {
            tokio::time::timeout(Duration::from_secs(10), visit(server, ticket)).await
        })??;
        progress();
        std::thread::sleep(JOIN_PERIOD.saturating_sub(start.elapsed()));
    }
    Ok(())
}

async fn visit(server: SocketAddr, ticket: u64) -> Result<()> {
    let Dialled { connection, .. } = Dialled::connect(&server.into(), None).await?;
    let (mut writer, mut reader) = connection.open_bi().await?;
    let mut binding = Binding::default();
    ensure!(connection.export_keying_material(&mut binding.0, Binding::LABEL, &[]).is_ok());
    let (hello, key) = (
        Hello { ticket, ..Hello::new("Visitor", "") },
        Key::from_words(&format!("visitor {ticket}")),
    );
    if let Some(Packet::Message(hello)) = Replica::with_key(&hello, &key, binding).poll_transmit() {
        quic::write_message(&mut writer, hello).await?;
    }
    let serial = loop {
        if let ToClient::Level(level) =
            ToClient::decode(&quic::read_message(&mut reader, MAX_SERVER_MESSAGE_BYTES).await?)?
        {
            break level.serial;
        }
    };
    quic::write_message(&mut writer, ToServer::Ready(serial).encode()).await?;
    connection.read_datagram().await?;
    quic::close(&connection, &Goodbye::new(Cause::Left, "left the game"));
    Ok(())
}

/// Random packets, and handshakes that say nothing after. Returns how many of each were started.
pub fn flood(
    server: SocketAddr,
    seconds: f64,
    junk_per_s: u32,
    handshakes_per_s: u32,
) -> Result<[u64; 2]> {
    ensure_own(server)?;
    let (reactor, socket) = (Reactor::start()?, UdpSocket::bind((server.ip(), 0))?);
    let (mut dice, start, [mut junk, mut handshakes]) =
        (Pcg32::seed_from_u64(1), Instant::now(), [0; 2]);
    let mut noise = vec![0; 1 << 16];
    dice.fill(&mut noise[..]);
    while start.elapsed().as_secs_f64() < seconds {
        std::thread::sleep(BATCH);
        let due = |per_second: u32| {
            (start.elapsed().as_secs_f64().min(seconds) * f64::from(per_second)) as u64
        };
        let [junk_due, handshakes_due] = [junk_per_s, handshakes_per_s].map(due);
        while junk < junk_due {
            socket.send_to(
                &noise[dice.random_range(0..60_000)..][..dice.random_range(1..1400)],
                server,
            )?;
            junk += 1;
        }
        while handshakes < handshakes_due {
            reactor.spawn(async move { drop(Dialled::connect(&server.into(), None).await) });
            handshakes += 1;
        }
    }
    Ok([junk, handshakes])
}
