//! One client's connection, as packets in and out. It does no I/O, and what it can make the server
//! hold is bounded, whatever the client does.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use holdover_shared::protocol::{Binding, Cause, Goodbye, MAX_CLIENT_MESSAGE_BYTES, Packet};
use holdover_shared::quic::{self, IDLE_TIMEOUT};
use quinn_proto::{Connection, ConnectionError, Dir, ReadError, StreamId, WriteError};

use crate::host::PeerId;
use crate::metrics::Metrics;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(4);
/// Messages that can wait behind a full send window: ten seconds of a full server's news.
const MAX_BACKLOG: usize = 512;

pub(super) enum Event {
    Opened,
    Packet(Packet),
    Ended(Goodbye),
}

pub(super) struct Session {
    pub(super) connection: Connection,
    /// Who it is to the host, once it has been let in.
    pub(super) peer: Option<PeerId>,
    started_at: Instant,
    stream: Option<StreamId>,
    readable: bool,
    /// The start of the next message, with its length.
    unread: Vec<u8>,
    /// Each a length and a message.
    unsent: VecDeque<[Bytes; 2]>,
    /// When the stream last took something, or had nothing to take.
    written_at: Instant,
    /// Packets sent and lost, and bytes sent and received, as far as the metrics have them.
    counted: [u64; 4],
}

impl Session {
    pub(super) fn new(now: Instant, connection: Connection) -> Self {
        let (peer, stream, readable, unread, unsent, counted) = Default::default();
        let (started_at, written_at) = (now, now);
        Self { connection, peer, started_at, stream, readable, unread, unsent, written_at, counted }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    /// What a proof of an id is bound to. Call it after the handshake.
    pub(super) fn binding(&self) -> Binding {
        let (mut binding, tls) = (Binding::default(), self.connection.crypto_session());
        let exported = tls.export_keying_material(&mut binding.0, Binding::LABEL, &[]);
        exported.expect("TLS exports far more than that");
        binding
    }

    /// Call it until it has nothing, after each packet and each timeout.
    pub(super) fn poll_event(&mut self) -> Option<Event> {
        while let Some(event) = self.connection.poll() {
            match event {
                quinn_proto::Event::Connected => return Some(Event::Opened),
                quinn_proto::Event::ConnectionLost { reason } => {
                    return Some(Event::Ended(in_own_words(reason)));
                }
                quinn_proto::Event::Stream(_) => self.readable = true,
                _ => {}
            }
        }
        if self.peer.is_none() || self.connection.is_closed() {
            return None;
        }
        if std::mem::take(&mut self.readable) {
            match self.read_message() {
                Ok(None) => {}
                Ok(Some(message)) => {
                    self.readable = true;
                    return Some(Event::Packet(Packet::Message(message)));
                }
                Err(goodbye) => return Some(Event::Ended(goodbye)),
            }
        }
        Some(Event::Packet(Packet::Datagram(self.connection.datagrams().recv()?)))
    }

    fn read_message(&mut self) -> Result<Option<Bytes>, Goodbye> {
        self.stream = self.stream.or_else(|| self.connection.streams().accept(Dir::Bi));
        let Some(id) = self.stream else { return Ok(None) };
        let mut stream = self.connection.recv_stream(id);
        let mut chunks = stream.read(true).map_err(|_| quic::stream_closed())?;
        loop {
            let length = |&prefix| quic::length_in(prefix, MAX_CLIENT_MESSAGE_BYTES);
            let wanted = 4 + self.unread.first_chunk().map_or(Ok(0), length)?;
            if self.unread.len() == wanted {
                return Ok(Some(Bytes::from(std::mem::take(&mut self.unread)).slice(4..)));
            }
            match chunks.next(wanted - self.unread.len()) {
                Ok(Some(chunk)) => self.unread.extend(chunk.bytes),
                Err(ReadError::Blocked) => return Ok(None),
                Ok(None) | Err(ReadError::Reset(_)) => return Err(quic::stream_closed()),
            }
        }
    }

    pub(super) fn send(&mut self, packet: Packet) -> Result<(), Goodbye> {
        match packet {
            Packet::Datagram(bytes) => drop(self.connection.datagrams().send(bytes, true)),
            Packet::Message(_) if self.waiting() == MAX_BACKLOG => return Err(quic::unread()),
            Packet::Message(bytes) => self.unsent.push_back(quic::framed(bytes)),
        }
        Ok(())
    }

    /// Messages that have yet to go out.
    pub(super) fn waiting(&self) -> usize {
        self.unsent.len()
    }

    /// Gives the stream all that it takes. Fails once the client has been too slow.
    pub(super) fn write(&mut self, now: Instant) -> Result<(), Goodbye> {
        if self.peer.is_none() && now > self.started_at + HANDSHAKE_TIMEOUT {
            return Err(Goodbye::new(Cause::TimedOut, "the handshake took too long"));
        }
        while let (Some(id), Some(chunks)) = (self.stream, self.unsent.front_mut()) {
            match self.connection.send_stream(id).write_chunks(chunks) {
                Ok(_) => self.written_at = now,
                Err(WriteError::Blocked) if now < self.written_at + IDLE_TIMEOUT => return Ok(()),
                Err(_) => return Err(quic::unread()),
            }
            self.unsent.pop_front_if(|chunks| chunks.iter().all(Bytes::is_empty));
        }
        self.written_at = now;
        Ok(())
    }

    /// The connection lingers, to tell the client why.
    pub(super) fn close(&mut self, now: Instant, goodbye: &Goodbye) {
        let (code, reason) = quic::close_frame(goodbye);
        self.connection.close(now, code, reason);
        (self.peer, self.unsent) = (None, VecDeque::new());
    }

    pub(super) fn survey(&mut self, metrics: &Metrics) {
        let stats = self.connection.stats();
        metrics.round_trip_seconds.observe(stats.path.rtt.as_secs_f64());
        let totals = [
            (&metrics.packets_sent, stats.path.sent_packets),
            (&metrics.packets_lost, stats.path.lost_packets),
            (&metrics.bytes_sent, stats.udp_tx.bytes),
            (&metrics.bytes_received, stats.udp_rx.bytes),
        ];
        for ((counter, total), counted) in totals.into_iter().zip(&mut self.counted) {
            counter.inc_by(total.saturating_sub(std::mem::replace(counted, total)));
        }
    }
}

/// The other players are told why someone has gone, so a client has no say in the words.
fn in_own_words(error: ConnectionError) -> Goodbye {
    match error {
        ConnectionError::ApplicationClosed(_) => Goodbye::new(Cause::Left, "left the game"),
        ConnectionError::TimedOut => quic::goodbye_of(error),
        _ => Goodbye::new(Cause::Other, "the connection failed"),
    }
}
