//! The server's loop: paces ticks, and moves packets between the port and the host.
//!
//! Waking for a packet costs more than the packet does, and the runtime's timers are up to 2 ms late.
//! So while anyone is connected the thread naps, and then finds a batch waiting.

mod admission;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use holdover_shared::protocol::{Cause, Goodbye};
use quinn_proto::ConnectionHandle;
use tokio::sync::mpsc::{self, error::TryRecvError};

use super::gate::Gate;
use super::port::{Arrival, Port};
use super::session::Event;
use crate::host::{Host, Output, PeerId};
use crate::store::Sanctions;

/// The longest nap. The smallest socket buffer holds this much of a flood.
const NAP: Duration = Duration::from_millis(4);
/// The longest that a flood is read without a look at the clock of the ticks.
const MAX_READING: Duration = Duration::from_millis(1);
/// The longest that late ticks are made up for without a look at the socket.
const MAX_CATCHING_UP: Duration = Duration::from_millis(3);
/// The longest that anything waits for a tick, to go out with its snapshots.
const MAX_HOLD: Duration = Duration::from_millis(10);
/// How long the last goodbyes are given to get out.
const LINGER: Duration = Duration::from_secs(1);
/// How often the connections' figures go into the metrics.
const SURVEY_PERIOD: Duration = Duration::from_secs(1);

pub(crate) type Job = Box<dyn FnOnce(&mut Driver) + Send>;

pub(crate) struct Driver {
    pub(crate) host: Host,
    gate: Gate,
    port: Port,
    /// It moves on by the length of each pause.
    epoch: Instant,
    paused_at: Option<Instant>,
    peers: BTreeMap<PeerId, ConnectionHandle>,
    /// Those with messages that did not fit in the last round of sending, and how many.
    behind: BTreeMap<PeerId, usize>,
    next_transmit: Instant,
    /// Of sending.
    rounds: usize,
    next_survey: Duration,
    /// How many have not been logged, and when the next line may be.
    refusals: (u64, Duration),
    /// The server is shutting down, and lets nobody in.
    closing: bool,
}

impl Driver {
    pub(super) fn new(mut host: Host, port: Port, epoch: Instant, sanctions: Sanctions) -> Self {
        host.in_real_time = true;
        let (mut gate, next_transmit) = (Gate::default(), epoch);
        gate.sanctions = sanctions;
        let (paused_at, peers, next_survey, refusals, closing) = Default::default();
        Self {
            host,
            gate,
            port,
            epoch,
            paused_at,
            peers,
            behind: BTreeMap::new(),
            next_transmit,
            rounds: 0,
            next_survey,
            refusals,
            closing,
        }
    }

    /// Serves until `jobs` is closed. It blocks its thread, which must have no other task.
    pub(super) async fn run(mut self, mut jobs: mpsc::UnboundedReceiver<Job>) {
        loop {
            let caught_up = self.receive();
            match jobs.try_recv() {
                Ok(job) => job(&mut self),
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return self.shut_down(),
            }
            let due = self.next_tick().filter(|&due| due <= self.now());
            due.into_iter().for_each(|due| self.tick(due));
            if due.is_some() || Instant::now() >= self.next_transmit {
                self.transmit();
            }
            if !caught_up || !jobs.is_empty() {
                continue;
            }
            if self.port.sessions.is_empty() {
                tokio::select! {
                    job = jobs.recv() => job.into_iter().for_each(|job| job(&mut self)),
                    // Out of file handles, say, it looks again after a nap.
                    waited = self.port.socket.readable() => waited.unwrap_or_else(|_| self.nap()),
                }
            } else {
                self.nap();
            }
        }
    }

    fn shut_down(mut self) {
        let (now, goodbye) =
            (Instant::now(), Goodbye::new(Cause::Shutdown, "the server was shut down"));
        self.port.sessions.values_mut().for_each(|session| session.close(now, &goodbye));
        self.closing = true;
        self.host.end_match();
        while !self.port.sessions.is_empty() && now.elapsed() < LINGER {
            self.transmit();
            std::thread::sleep(NAP);
            self.receive();
        }
    }

    fn next_tick(&self) -> Option<Duration> {
        self.host.next_tick().filter(|_| self.paused_at.is_none())
    }

    fn nap(&self) {
        let left = self.next_tick().map_or(NAP, |due| due.saturating_sub(self.now()));
        std::thread::sleep(left.min(NAP));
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
        let address = self.port.sessions.get(self.peers.get(&peer)?)?.address();
        Some(SocketAddr::new(address.ip().to_canonical(), address.port()))
    }

    /// Returns whether it has read all that was waiting.
    fn receive(&mut self) -> bool {
        let start = Instant::now();
        while start.elapsed() < MAX_READING {
            let Some(packets) = self.port.socket.receive() else { return true };
            let instant = Instant::now();
            for (origin, packet) in packets {
                match self.port.route(instant, origin, packet) {
                    Some(Arrival::Stranger(incoming)) => self.answer(*incoming),
                    Some(Arrival::For(handle)) => self.follow(handle),
                    None => {}
                }
            }
        }
        false
    }

    /// Acts on all that has happened in a session.
    fn follow(&mut self, handle: ConnectionHandle) {
        while let Some(session) = self.port.sessions.get_mut(&handle) {
            match (session.poll_event(), session.peer) {
                (Some(Event::Opened), _) => self.admit(handle),
                (Some(Event::Packet(packet)), Some(peer)) => self.deliver(peer, handle, &packet),
                (Some(Event::Ended(goodbye)), _) => self.end(handle, goodbye),
                _ => break,
            }
            self.flush();
        }
    }

    fn end(&mut self, handle: ConnectionHandle, goodbye: Goodbye) {
        let Some(session) = self.port.sessions.get_mut(&handle) else { return };
        match session.peer {
            Some(peer) => self.host.disconnect(peer, goodbye),
            None => session.close(Instant::now(), &goodbye),
        }
        self.flush();
    }

    fn tick(&mut self, due: Duration) {
        let (now, start) = (self.now(), Instant::now());
        self.host.advance_while(now, || start.elapsed() < MAX_CATCHING_UP);
        self.host.feed_downloads(now, |peer| self.behind.get(&peer).copied().unwrap_or(0));

        let metrics = &self.host.metrics;
        metrics.tick_lateness_seconds.observe(now.saturating_sub(due).as_secs_f64());
        metrics.tick_seconds.observe(self.now().saturating_sub(now).as_secs_f64());
        if now >= self.next_survey {
            self.next_survey = now + SURVEY_PERIOD;
            let admitted = self.port.sessions.values_mut().filter(|session| session.peer.is_some());
            admitted.for_each(|session| session.survey(metrics));
        }
    }

    /// Hands the host's output to the sessions.
    fn flush(&mut self) {
        while let Some(output) = self.host.poll_output() {
            let (Output::Send(peer, _) | Output::Close(peer, _)) = output;
            let session =
                self.peers.get(&peer).and_then(|handle| self.port.sessions.get_mut(handle));
            match (output, session) {
                (Output::Send(_, packet), Some(session)) => session
                    .send(packet)
                    .unwrap_or_else(|goodbye| self.host.disconnect(peer, goodbye)),
                (Output::Close(_, goodbye), Some(session)) => {
                    session.close(Instant::now(), &goodbye);
                    let address = session.address().ip();
                    self.peers.remove(&peer);
                    self.note_goodbye(goodbye.cause, address);
                }
                (_, None) => {}
            }
        }
    }

    /// Visits each session once: for its timeouts, its stream and its packets.
    fn transmit(&mut self) {
        self.flush();
        self.next_transmit = Instant::now() + MAX_HOLD;
        self.behind.clear();
        self.rounds = self.rounds.wrapping_add(1);
        for handle in in_turn(self.port.sessions.keys().copied().collect(), self.rounds) {
            let Some(session) = self.port.sessions.get_mut(&handle) else { continue };
            let now = Instant::now();
            let timed_out = session.connection.poll_timeout().is_some_and(|due| due <= now);
            if timed_out {
                session.connection.handle_timeout(now);
            }
            let written = session.write(now);
            self.behind
                .extend(session.peer.map(|peer| (peer, session.waiting())).filter(|own| own.1 > 0));
            if timed_out || session.connection.is_closed() {
                self.follow(handle);
            }
            written.unwrap_or_else(|goodbye| self.end(handle, goodbye));
            self.port.transmit(now, handle);
        }
        self.port.socket.flush();
    }
}

/// A full send buffer loses the last packets of a round, so each round starts at another session.
/// The stride keeps a session from being among the last for many rounds in a row.
fn in_turn<T>(mut sessions: Vec<T>, round: usize) -> Vec<T> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_75;
    let first = (f64::from(round as u16) * GOLDEN_RATIO).fract() * sessions.len() as f64;
    sessions.rotate_left(first as usize);
    sessions
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_send_buffer_that_takes_half_of_each_round_starves_nobody() {
        let mut served_at = [0; 64];
        for round in 1..200 {
            let order = super::in_turn(Vec::from_iter(0..64), round);
            order[..32].iter().for_each(|&session| served_at[session] = round);
            assert!(served_at.iter().all(|&then| round - then <= 3), "{round}: {served_at:?}");
        }
    }
}
