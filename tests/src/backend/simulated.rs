//! Virtual time: the same seed gives the same run, as fast as the processor allows.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use holdover_server::{Host, Output, PeerId};
use holdover_shared::link::{Faults, Wire};
use holdover_shared::protocol::{Binding, Goodbye, Packet};

use super::{Arrival, Backend, Change, PACKET_OVERHEAD, Port};

pub(crate) struct Simulated {
    host: Host,
    now: Duration,
    stalled_until: Duration,
    links: BTreeMap<Port, SimulatedClient>,
    ports: BTreeMap<PeerId, Port>,
}

struct SimulatedClient {
    peer: PeerId,
    /// By the client, which reads no more.
    closed: bool,
    /// Messages that are on their way down.
    waiting: usize,
    up: Wire<Arrival>,
    down: Wire<Arrival>,
}

fn put(wire: &mut Wire<Arrival>, now: Duration, arrival: Arrival) {
    match &arrival {
        Arrival::Packet(Packet::Datagram(b)) => wire.send(now, b.len() + PACKET_OVERHEAD, arrival),
        // Stream data shares a packet with a snapshot.
        Arrival::Packet(Packet::Message(bytes)) => wire.send_reliably(now, bytes.len(), arrival),
        Arrival::Opened(_) | Arrival::Ended(_) => wire.send_reliably(now, PACKET_OVERHEAD, arrival),
    }
}

fn is_message(arrival: &Arrival) -> bool {
    matches!(arrival, Arrival::Packet(Packet::Message(_)))
}

impl Simulated {
    pub(crate) fn new(host: Host, now: Duration) -> Self {
        let (links, ports) = (BTreeMap::new(), BTreeMap::new());
        Self { host, now, stalled_until: now, links, ports }
    }

    fn tick(&mut self) {
        for link in self.links.values_mut() {
            while let Some((_, arrival)) = link.up.receive(self.now) {
                match arrival {
                    Arrival::Packet(packet) => {
                        match self.host.introduce(
                            link.peer,
                            packet.bytes(),
                            (Binding::default(), None),
                        ) {
                            Ok(_) => self.host.handle_packet(self.now, link.peer, &packet),
                            Err(goodbye) => self.host.disconnect(link.peer, goodbye),
                        }
                    }
                    Arrival::Ended(goodbye) => self.host.disconnect(link.peer, goodbye),
                    Arrival::Opened(_) => {}
                }
            }
        }
        self.host.advance(self.now);
        let waiting = |peer| self.ports.get(&peer).map_or(0, |port| self.links[port].waiting);
        self.host.feed_downloads(self.now, waiting);
        while let Some(output) = self.host.poll_output() {
            let (port, arrival) = match output {
                Output::Send(peer, packet) => {
                    (self.ports.get(&peer).copied(), Arrival::Packet(packet))
                }
                Output::Close(peer, goodbye) => (self.ports.remove(&peer), Arrival::Ended(goodbye)),
            };
            if let Some(link) = port.and_then(|port| self.links.get_mut(&port)) {
                link.waiting += usize::from(is_message(&arrival));
                put(&mut link.down, self.now, arrival);
            }
        }
        self.links.retain(|_, link| !link.closed || self.ports.contains_key(&link.peer));
    }
}

impl Backend for Simulated {
    fn now(&self) -> Duration {
        self.now
    }

    fn wait_until(&mut self, time: Duration) {
        while let Some(due) = self.host.next_tick().map(|due| due.max(self.stalled_until))
            && due <= time
        {
            self.now = self.now.max(due);
            self.tick();
        }
        self.now = self.now.max(time);
    }

    fn open(&mut self, port: Port, link: Faults, seed: u64) -> anyhow::Result<()> {
        let peer = self.host.connect(self.now);
        let (up, mut down) = (Wire::new(link, seed), Wire::new(link, !seed));
        put(&mut down, self.now, Arrival::Opened(Binding::default()));
        self.links.insert(port, SimulatedClient { peer, closed: false, waiting: 0, up, down });
        self.ports.insert(peer, port);
        Ok(())
    }

    fn poll(&mut self, port: Port) -> Option<(Duration, Arrival)> {
        let link = self.links.get_mut(&port)?;
        link.down
            .receive(self.now)
            .inspect(|(_, arrival)| link.waiting -= usize::from(is_message(arrival)))
    }

    fn send(&mut self, port: Port, packet: Packet) {
        if let Some(link) = self.links.get_mut(&port) {
            put(&mut link.up, self.now, Arrival::Packet(packet));
        }
    }

    fn close(&mut self, port: Port, goodbye: Goodbye) {
        if let Some(link) = self.links.get_mut(&port) {
            put(&mut link.up, self.now, Arrival::Ended(goodbye));
            link.closed = true;
        }
    }

    fn change(&mut self, port: Port, change: Change) {
        if let Some(link) = self.links.get_mut(&port) {
            change(&mut link.up.weather, &mut link.down.weather);
        }
    }

    /// There are no addresses here. What the netcode would notice is a round trip without answers.
    fn rebind(&mut self, port: Port) {
        if let Some(SimulatedClient { down, .. }) = self.links.get_mut(&port) {
            down.weather.dark_until = self.now + down.weather.faults.delay * 2;
        }
    }

    fn stall(&mut self, length: Duration) {
        self.stalled_until = self.now + length;
    }

    fn with_host(&mut self, job: Box<dyn FnOnce(&mut Host) + Send>) {
        job(&mut self.host);
    }

    fn address(&self) -> Option<SocketAddr> {
        None
    }
}
