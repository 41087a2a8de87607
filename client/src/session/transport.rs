//! The two ways that a session's packets travel: over QUIC, or by hand in a staged time.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::tasks::futures::now_or_never;
use holdover_server::admin::Station;
use holdover_server::{Config, DataFolder, Host, Output, PeerId, Server};
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Binding, Cause, Goodbye, Packet};
use holdover_shared::quic::{
    ConnectError, Dialled, Fingerprint, Identity, Invitation, KnownServers, Line, Reactor, Relay,
};

pub(super) trait Transport: Send {
    fn now(&self) -> Duration;

    fn wait(&mut self, span: Duration);

    /// The next packet that has arrived, and when it did.
    fn receive(&mut self) -> Result<Option<(Duration, Packet)>, Goodbye>;

    fn send(&mut self, packet: Packet);

    fn host(&mut self) -> Option<&mut Host> {
        None
    }

    fn hosted(&self) -> Option<&Station> {
        None
    }

    fn binding(&self) -> Binding {
        Binding::default()
    }

    /// Returns whether its time stands still.
    fn freeze(&mut self, _wanted: bool) -> bool {
        false
    }
}

pub(super) struct Quic {
    line: Line,
    /// The server has proven that it is its own.
    pub(super) fingerprint: Fingerprint,
    /// It moves on by the length of each freeze.
    epoch: Instant,
    frozen_at: Option<Instant>,
    /// The time at the last freeze. What arrived during one counts as arriving then.
    floor: Duration,
    own: Own,
    reactor: Reactor,
}

enum Own {
    Nothing,
    Solo { server: Server, _relay: Option<Relay> },
    Hosted(Station),
}

impl Quic {
    pub(super) fn online(invitation: &Invitation, folder: &Path) -> Result<Self> {
        let known = KnownServers::in_folder(folder);
        Self::over(Reactor::start()?, known.accept(invitation), Own::Nothing)
    }

    pub(super) fn solo(host: Host, link: Option<Faults>, watch: bool) -> Result<Self> {
        let reactor = Reactor::start()?;
        let server =
            Server::start(host, Some((Ipv4Addr::LOCALHOST, 0).into()), &Identity::throwaway())?;
        if watch {
            server.watch()?;
        }
        let spoil = |link| {
            reactor.block_on(Relay::start(server.address, link, rand::random(), Instant::now()))
        };
        let relay = link.map(spoil).transpose()?;
        let address = relay.as_ref().map_or(server.address, |relay| relay.address).into();
        let dial = Dialled::connect(&address, Some(server.fingerprint.clone()));
        Self::over(reactor, dial, Own::Solo { server, _relay: relay })
    }

    pub(super) fn hosting(config: Config, folder: &Path) -> Result<Self> {
        let station = Station::start(DataFolder::open(folder)?, move || Ok(config.clone()))?;
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, station.server.address.port())).into();
        let dial = Dialled::connect(&address, Some(station.server.fingerprint.clone()));
        Self::over(Reactor::start()?, dial, Own::Hosted(station))
    }

    fn over(
        reactor: Reactor,
        dial: impl Future<Output = Result<Dialled, ConnectError>>,
        own: Own,
    ) -> Result<Self> {
        let epoch = Instant::now();
        let open = |dialled: Dialled| (dialled.fingerprint.clone(), Line::start(dialled));
        let (fingerprint, line) = reactor.block_on(async { dial.await.map(open) })?;
        Ok(Self { line, fingerprint, epoch, frozen_at: None, floor: Duration::ZERO, own, reactor })
    }
}

impl Transport for Quic {
    fn now(&self) -> Duration {
        self.frozen_at.unwrap_or_else(Instant::now) - self.epoch
    }

    fn hosted(&self) -> Option<&Station> {
        if let Own::Hosted(station) = &self.own { Some(station) } else { None }
    }

    fn binding(&self) -> Binding {
        self.line.binding()
    }

    /// Both ends stop and start at the same instants, so neither notices.
    fn freeze(&mut self, wanted: bool) -> bool {
        let Own::Solo { server, .. } = &self.own else { return false };
        if wanted != self.frozen_at.is_some() {
            let now = Instant::now();
            server.pause(wanted, now);
            self.epoch += now - self.frozen_at.unwrap_or(now);
            (self.frozen_at, self.floor) = (wanted.then_some(now), now - self.epoch);
        }
        wanted
    }

    fn wait(&mut self, span: Duration) {
        std::thread::sleep(span);
    }

    fn receive(&mut self) -> Result<Option<(Duration, Packet)>, Goodbye> {
        if self.hosted().is_some_and(|station| now_or_never(station.quit()).is_some()) {
            return Err(Goodbye::new(Cause::Shutdown, "an admin has stopped your game"));
        }
        match (self.line.receive(), self.line.ended()) {
            (None, Some(goodbye)) => Err(goodbye.clone()),
            (arrival, _) => {
                Ok(arrival.map(|(at, packet)| ((at - self.epoch).max(self.floor), packet)))
            }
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
