//! The server's loop: accepts connections, paces ticks, and moves packets to and from the host.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holdover_shared::protocol::{Cause, Goodbye, Packet};
use holdover_shared::quic;
use holdover_shared::sim::MAX_PLAYERS;
use quinn::{Endpoint, Incoming};
use tokio::sync::{Semaphore, mpsc};

use super::gate::{Answer, Gate};
use super::pacer::Pacer;
use super::session::{Event, Session};
use crate::host::{Host, Output, PeerId};
use crate::store::Ban;

/// Connections at any stage, handshakes included: a full server, and as many again on their way in.
const MAX_CONNECTIONS: usize = 2 * MAX_PLAYERS;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(4);
/// How long the last goodbyes are given to get out.
const LINGER: Duration = Duration::from_secs(1);
/// How often the connections' figures go into the metrics.
const SURVEY_PERIOD: Duration = Duration::from_secs(1);
/// Refusals are logged at most this often, as a count.
const REFUSALS_PERIOD: Duration = Duration::from_secs(10);

pub(crate) type Job = Box<dyn FnOnce(&mut Driver) + Send>;

pub(crate) struct Driver {
    pub(crate) host: Host,
    gate: Gate,
    endpoint: Endpoint,
    /// It moves on by the length of each pause.
    epoch: Instant,
    paused_at: Option<Instant>,
    sessions: BTreeMap<PeerId, Session>,
    places: Arc<Semaphore>,
    next_survey: Duration,
    /// How many have not been logged, and when the next line may be.
    refusals: (u64, Duration),
}

impl Driver {
    pub(super) fn new(host: Host, endpoint: Endpoint, epoch: Instant, bans: Vec<Ban>) -> Self {
        let (places, mut gate) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), Gate::default());
        gate.bans = bans;
        let (paused_at, sessions, next_survey, refusals) = Default::default();
        Self { host, gate, endpoint, epoch, paused_at, sessions, places, next_survey, refusals }
    }

    /// Serves until `jobs` is closed.
    pub(super) async fn run(mut self, mut jobs: mpsc::UnboundedReceiver<Job>, pacer: &Pacer) {
        let (events, mut inbox) = mpsc::channel(MAX_CONNECTIONS);
        loop {
            let next_tick = self.host.next_tick().filter(|_| self.paused_at.is_none());

            // A late tick would otherwise follow at once, before the sockets had been read.
            tokio::task::yield_now().await;
            tokio::select! {
                job = jobs.recv() => match job {
                    Some(job) => job(&mut self),
                    None => break,
                },
                () = pacer.wait(next_tick.map(|due| self.epoch + due)) => self.tick(next_tick.unwrap_or_default()),
                Some(event) = inbox.recv() => self.handle(event, &events),
                Some(incoming) = self.endpoint.accept() => self.accept(incoming, &events),
            }
            self.flush();
        }
        pacer.replace(None);
        let goodbye = Goodbye::new(Cause::Shutdown, "the server was shut down");
        self.endpoint.close((goodbye.cause as u32).into(), goodbye.text.as_bytes());
        let _ = tokio::time::timeout(LINGER, self.endpoint.wait_idle()).await;
    }

    /// The host's time.
    pub(crate) fn now(&self) -> Duration {
        self.paused_at.unwrap_or_else(Instant::now) - self.epoch
    }

    /// Stops the host's clock at an instant, or starts it again at one.
    pub(super) fn pause(&mut self, paused: bool, at: Instant) {
        match (paused, self.paused_at) {
            (true, None) => self.paused_at = Some(at),
            (false, Some(since)) => {
                (self.epoch, self.paused_at) = (self.epoch + (at - since), None)
            }
            _ => {}
        }
    }

    pub(crate) fn address_of(&self, peer: PeerId) -> Option<SocketAddr> {
        let address = self.sessions.get(&peer)?.connection.remote_address();
        Some(SocketAddr::new(address.ip().to_canonical(), address.port()))
    }

    /// Drops those whom the new bans cover, and returns how many that were.
    pub(crate) fn set_bans(&mut self, bans: Vec<Ban>) -> usize {
        self.gate.bans = bans;
        let covered = |(&peer, session): (&PeerId, &Session)| {
            Some((peer, self.gate.check_bans(session.address()).err()?))
        };
        let banned = Vec::from_iter(self.sessions.iter().filter_map(covered));
        banned.iter().for_each(|(peer, goodbye)| self.host.disconnect(*peer, goodbye.clone()));
        banned.len()
    }

    fn accept(&mut self, incoming: Incoming, events: &mpsc::Sender<Event>) {
        let (address, proven) =
            (incoming.remote_address().ip(), incoming.remote_address_validated());
        let place = match self.gate.knock(self.now(), self.host.config().limits, address, proven) {
            Answer::Prove => return drop(incoming.retry()),
            Answer::Refuse(reason) => Err(reason),
            Answer::Accept => self.places.clone().try_acquire_owned().map_err(|_| "connections"),
        };
        let place = match place {
            Ok(place) => place,
            Err(reason) => {
                incoming.refuse();
                return self.count_refusal(reason, address);
            }
        };
        let events = events.clone();
        tokio::spawn(async move {
            if let Ok(Ok(connection)) = tokio::time::timeout(HANDSHAKE_TIMEOUT, incoming).await {
                let _ = events.send(Event::Opened(connection, place)).await;
            }
        });
    }

    fn handle(&mut self, event: Event, events: &mpsc::Sender<Event>) {
        let now = self.now();
        match event {
            Event::Opened(connection, place) => {
                let (address, others) = (
                    connection.remote_address().ip(),
                    self.sessions.values().map(Session::address),
                );
                if let Err(goodbye) = self.gate.vet(now, self.host.config().limits, address, others)
                {
                    quic::close(&connection, &goodbye);
                    return self.note_goodbye(goodbye.cause, address);
                }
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
    fn tick(&mut self, due: Duration) {
        let now = self.now();
        for (&peer, session) in &self.sessions {
            while let Some(datagram) = session.poll_datagram() {
                self.host.handle_packet(now, peer, &Packet::Datagram(datagram));
            }
        }
        self.host.advance(now);
        self.host.feed_downloads(now, |peer| self.sessions.get(&peer).map_or(0, Session::waiting));
        self.flush();

        let metrics = &self.host.metrics;
        metrics.tick_lateness_seconds.observe(now.saturating_sub(due).as_secs_f64());
        metrics.tick_seconds.observe(self.now().saturating_sub(now).as_secs_f64());
        if now >= self.next_survey {
            self.next_survey = now + SURVEY_PERIOD;
            self.sessions.values_mut().for_each(|session| session.survey(metrics));
        }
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
                        self.note_goodbye(goodbye.cause, session.address());
                    }
                }
            }
        }
    }

    fn note_goodbye(&mut self, cause: Cause, address: IpAddr) {
        let reason = match cause {
            Cause::Password => {
                self.gate.wrong_password(self.now(), address);
                "password"
            }
            Cause::Version => "version",
            Cause::Full => "full",
            Cause::Banned => "banned",
            Cause::Busy => "address_limit",
            _ => return,
        };
        self.count_refusal(reason, address);
    }

    fn count_refusal(&mut self, reason: &'static str, address: IpAddr) {
        self.host.metrics.refused.get_or_create(&[("reason", reason)]).inc();
        self.refusals.0 += 1;
        if self.now() >= self.refusals.1 {
            let address = address.to_canonical().to_string();
            tracing::info!(event = "refused", reason, address, since_last_line = self.refusals.0);
            self.refusals = (0, self.now() + REFUSALS_PERIOD);
        }
    }
}
