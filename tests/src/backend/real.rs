//! Real QUIC in real time, through a loopback relay for each client whose link has faults.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use holdover_server::{Host, Server};
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Cause, Goodbye, Packet};
use holdover_shared::quic::{
    Address, ConnectError, Dialled, Fingerprint, Identity, Line, Reactor, Relay,
};
use tokio::sync::oneshot;

use super::{Arrival, Backend, Change, Port};

/// How long the clients' goodbyes are given to reach a server that will go on running.
const LINGER: Duration = Duration::from_millis(100);

pub(crate) struct Real {
    links: BTreeMap<Port, QuicClient>,
    /// Unless it is in another process.
    server: Option<Server>,
    address: SocketAddr,
    fingerprint: Fingerprint,
    epoch: Instant,
    reactor: Reactor,
}

struct QuicClient {
    relay: Option<Relay>,
    dialling: oneshot::Receiver<Result<Line, ConnectError>>,
    line: Option<Line>,
}

impl Real {
    pub(crate) fn hosting(host: Host) -> anyhow::Result<Self> {
        let server =
            Server::start(host, Some((Ipv4Addr::LOCALHOST, 0).into()), &Identity::throwaway())?;
        let (address, fingerprint, epoch) =
            (server.address, server.fingerprint.clone(), server.epoch);
        let (links, reactor) = (BTreeMap::new(), Reactor::start()?);
        Ok(Self { links, server: Some(server), address, fingerprint, epoch, reactor })
    }

    /// Meets the server once, and holds every client to the certificate that it showed then.
    pub(crate) fn visiting(address: &Address) -> anyhow::Result<Self> {
        let reactor = Reactor::start()?;
        let Dialled { connection, fingerprint, .. } =
            reactor.block_on(Dialled::connect(address, None))?;
        let (links, address) = (BTreeMap::new(), connection.remote_address());
        Ok(Self { links, server: None, address, fingerprint, epoch: Instant::now(), reactor })
    }

    fn line(&self, port: Port) -> Option<&Line> {
        self.links.get(&port)?.line.as_ref()
    }

    fn relay(&self, port: Port) -> Option<&Relay> {
        self.links.get(&port)?.relay.as_ref()
    }
}

impl Backend for Real {
    fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn wait_until(&mut self, time: Duration) {
        std::thread::sleep(time.saturating_sub(self.now()));
    }

    fn open(&mut self, port: Port, link: Faults, seed: u64) -> anyhow::Result<()> {
        // A scenario may spoil any link later on. A load generator saves itself the relay's work.
        let relayed = self.server.is_some() || link != Faults::NONE;
        let start = || self.reactor.block_on(Relay::start(self.address, link, seed, self.epoch));
        let relay = relayed.then(start).transpose()?;
        let address = relay.as_ref().map_or(self.address, |relay| relay.address).into();
        let (pinned, (done, dialling)) = (Some(self.fingerprint.clone()), oneshot::channel());
        self.reactor.spawn(async move {
            let _ = done.send(Dialled::connect(&address, pinned).await.map(Line::start));
        });
        self.links.insert(port, QuicClient { relay, dialling, line: None });
        Ok(())
    }

    fn poll(&mut self, port: Port) -> Option<(Duration, Arrival)> {
        let (now, link) = (self.now(), self.links.get_mut(&port)?);
        let Some(line) = &mut link.line else {
            return Some(match link.dialling.try_recv().ok()? {
                Ok(line) => (now, Arrival::Opened(link.line.insert(line).binding())),
                Err(error) => (now, Arrival::Ended(Goodbye::new(Cause::Other, error.to_string()))),
            });
        };
        match line.receive() {
            Some((at, packet)) => Some((at - self.epoch, Arrival::Packet(packet))),
            None => Some((now, Arrival::Ended(line.ended()?.clone()))),
        }
    }

    fn send(&mut self, port: Port, packet: Packet) {
        self.line(port).into_iter().for_each(|line| line.send(packet.clone()));
    }

    fn close(&mut self, port: Port, goodbye: Goodbye) {
        if let Some(QuicClient { relay, line: Some(line), .. }) = self.links.remove(&port) {
            line.close(goodbye);
            self.reactor.spawn(async move {
                line.leave().await;
                drop(relay);
            });
        }
    }

    fn change(&mut self, port: Port, change: Change) {
        if let Some(relay) = self.relay(port) {
            relay.change(change);
        }
    }

    fn rebind(&mut self, port: Port) {
        self.relay(port).into_iter().for_each(Relay::rebind);
    }

    fn stall(&mut self, length: Duration) {
        self.server.iter().for_each(|server| server.post(move |_| std::thread::sleep(length)));
    }

    fn with_host(&mut self, job: Box<dyn FnOnce(&mut Host) + Send>) {
        if let Some(server) = &self.server {
            server.with_host(job);
        }
    }

    fn address(&self) -> Option<SocketAddr> {
        self.server.as_ref().map(|server| server.address)
    }
}

impl Drop for Real {
    fn drop(&mut self) {
        if self.server.is_none() {
            for link in self.links.values_mut() {
                link.line = None;
            }
            std::thread::sleep(LINGER);
            self.links.clear();
            std::thread::sleep(LINGER);
        }
    }
}
