//! The two ways that a session's packets travel: over QUIC, or by hand in a staged time.

use std::net::Ipv4Addr;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use holdover_server::{Host, Output, PeerId, Server};
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Goodbye, Packet};
use holdover_shared::quic::{Address, Dialled, Identity, KnownServers, Line, Reactor, Relay};

pub(super) trait Transport {
    fn now(&self) -> Duration;

    fn wait(&mut self, span: Duration);

    /// The next packet that has arrived, and when it did.
    fn receive(&mut self) -> Result<Option<(Duration, Packet)>, Goodbye>;

    fn send(&mut self, packet: Packet);

    fn host(&mut self) -> Option<&mut Host> {
        None
    }
}

pub(super) struct Quic {
    line: Line,
    epoch: Instant,
    _embedded: Option<(Server, Option<Relay>)>,
    reactor: Reactor,
}

impl Quic {
    pub(super) fn online(address: &Address, folder: &Path) -> Result<Self> {
        let (reactor, epoch) = (Reactor::start()?, Instant::now());
        let known = KnownServers::in_folder(folder);
        let line = reactor.block_on(async { known.connect(address).await.map(Line::start) })?;
        Ok(Self { line, epoch, _embedded: None, reactor })
    }

    pub(super) fn solo(host: Host, link: Option<Faults>, watch: bool) -> Result<Self> {
        let (reactor, epoch) = (Reactor::start()?, Instant::now());
        let server =
            Server::start(host, Some((Ipv4Addr::LOCALHOST, 0).into()), &Identity::throwaway())?;
        if watch {
            server.watch()?;
        }
        let spoil =
            |link| reactor.block_on(Relay::start(server.address, link, rand::random(), epoch));
        let relay = link.map(spoil).transpose()?;
        let address = relay.as_ref().map_or(server.address, |relay| relay.address).into();
        let dial = Dialled::connect(&address, Some(server.fingerprint.clone()));
        let line = reactor.block_on(async { dial.await.map(Line::start) })?;
        Ok(Self { line, epoch, _embedded: Some((server, relay)), reactor })
    }
}

impl Transport for Quic {
    fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn wait(&mut self, span: Duration) {
        std::thread::sleep(span);
    }

    fn receive(&mut self) -> Result<Option<(Duration, Packet)>, Goodbye> {
        match (self.line.receive(), self.line.ended()) {
            (None, Some(goodbye)) => Err(goodbye.clone()),
            (arrival, _) => Ok(arrival.map(|(at, packet)| (at - self.epoch, packet))),
        }
    }

    fn send(&mut self, packet: Packet) {
        self.line.send(packet);
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        self.reactor.block_on(self.line.leave());
    }
}

pub(super) struct Staged {
    host: Host,
    peer: PeerId,
    now: Duration,
}

impl Staged {
    pub(super) fn new(mut host: Host) -> Self {
        Self { peer: host.connect(Duration::ZERO), host, now: Duration::ZERO }
    }
}

impl Transport for Staged {
    fn now(&self) -> Duration {
        self.now
    }

    fn wait(&mut self, span: Duration) {
        self.now += span;
        self.host.advance(self.now);
        self.host.feed_downloads(self.now, |_| 0);
    }

    fn receive(&mut self) -> Result<Option<(Duration, Packet)>, Goodbye> {
        match self.host.poll_output() {
            Some(Output::Send(_, packet)) => Ok(Some((self.now, packet))),
            Some(Output::Close(_, goodbye)) => Err(goodbye),
            None => Ok(None),
        }
    }

    fn send(&mut self, packet: Packet) {
        self.host.handle_packet(self.now, self.peer, &packet);
    }

    fn host(&mut self) -> Option<&mut Host> {
        Some(&mut self.host)
    }
}
