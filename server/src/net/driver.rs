//! The server's loop: accepts connections, paces ticks, and moves packets to and from the host.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holdover_shared::protocol::{Cause, Goodbye, Packet};
use holdover_shared::quic;
use holdover_shared::sim::MAX_PLAYERS;
use quinn::{Endpoint, Incoming};
use tokio::sync::{Semaphore, mpsc};

use super::session::{Event, Session};
use crate::host::{Host, Output, PeerId};

/// Connections at any stage, handshakes included: a full server, and as many again on their way in.
const MAX_CONNECTIONS: usize = 2 * MAX_PLAYERS;
/// How long the last goodbyes are given to get out.
const LINGER: Duration = Duration::from_secs(1);

pub(super) type Job = Box<dyn FnOnce(&mut Host) + Send>;

pub(super) struct Driver {
    host: Host,
    endpoint: Endpoint,
    epoch: Instant,
    sessions: BTreeMap<PeerId, Session>,
    places: Arc<Semaphore>,
}

impl Driver {
    pub(super) fn new(host: Host, endpoint: Endpoint, epoch: Instant) -> Self {
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        Self { host, endpoint, epoch, sessions: BTreeMap::new(), places }
    }

    /// Serves until `jobs` is closed.
    pub(super) async fn run(mut self, mut jobs: mpsc::UnboundedReceiver<Job>) {
        let (events, mut inbox) = mpsc::channel(MAX_CONNECTIONS);
        loop {
            let next_tick = self.host.next_tick();
            let wake = self.epoch + next_tick.unwrap_or_default();
            // A late tick would otherwise follow at once, before the sockets had been read.
            tokio::task::yield_now().await;
            tokio::select! {
                job = jobs.recv() => match job {
                    Some(job) => job(&mut self.host),
                    None => break,
                },
                () = tokio::time::sleep_until(wake.into()), if next_tick.is_some() => self.tick(),
                Some(event) = inbox.recv() => self.handle(event, &events),
                Some(incoming) = self.endpoint.accept() => self.accept(incoming, &events),
            }
            self.flush();
        }
        let goodbye = Goodbye::new(Cause::Shutdown, "the server was shut down");
        self.endpoint.close((goodbye.cause as u32).into(), goodbye.text.as_bytes());
        let _ = tokio::time::timeout(LINGER, self.endpoint.wait_idle()).await;
    }

    fn accept(&self, incoming: Incoming, events: &mpsc::Sender<Event>) {
        let Ok(place) = self.places.clone().try_acquire_owned() else { return incoming.refuse() };
        let events = events.clone();
        tokio::spawn(async move {
            if let Ok(connection) = incoming.await {
                let _ = events.send(Event::Opened(connection, place)).await;
            }
        });
    }

    fn handle(&mut self, event: Event, events: &mpsc::Sender<Event>) {
        let now = self.epoch.elapsed();
        match event {
            Event::Opened(connection, place) => {
                let peer = self.host.connect(now);
                self.sessions.insert(peer, Session::start(peer, connection, place, events.clone()));
            }
            Event::Message(peer, bytes) => {
                self.host.handle_packet(now, peer, &Packet::Message(bytes))
            }
            Event::Ended(peer, goodbye) => self.host.disconnect(peer, goodbye),
        }
    }

    /// Input matters only when a tick runs, so it is collected then and wakes nothing.
    fn tick(&mut self) {
        let now = self.epoch.elapsed();
        for (&peer, session) in &self.sessions {
            while let Some(datagram) = session.poll_datagram() {
                self.host.handle_packet(now, peer, &Packet::Datagram(datagram));
            }
        }
        self.host.advance(now);
        self.host.feed_downloads(now, |peer| self.sessions.get(&peer).map_or(0, Session::waiting));
    }

    fn flush(&mut self) {
        while let Some(output) = self.host.poll_output() {
            match output {
                Output::Send(peer, packet) => {
                    if let Some(Err(goodbye)) = self.sessions.get(&peer).map(|s| s.send(packet)) {
                        self.host.disconnect(peer, goodbye);
                    }
                }
                Output::Close(peer, goodbye) => {
                    if let Some(session) = self.sessions.remove(&peer) {
                        quic::close(&session.connection, &goodbye);
                    }
                }
            }
        }
    }
}
