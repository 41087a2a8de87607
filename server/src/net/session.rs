//! One client's connection. What it can make the server hold is bounded, whatever it does.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use holdover_shared::protocol::{Cause, Goodbye, MAX_CLIENT_MESSAGE_BYTES, Packet};
use holdover_shared::quic;
use quinn::Connection;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::task::AbortHandle;

use crate::host::PeerId;
use crate::metrics::Metrics;

/// Messages that can wait behind a full send window: ten seconds of a full server's news.
const MAX_BACKLOG: usize = 512;

pub(super) enum Event {
    Opened(Connection, OwnedSemaphorePermit),
    Message(PeerId, Bytes),
    Ended(PeerId, Goodbye),
}

pub(super) struct Session {
    pub(super) connection: Connection,
    outgoing: mpsc::Sender<Bytes>,
    task: AbortHandle,
    /// Packets sent and lost, and bytes sent and received, as far as the metrics have them.
    counted: [u64; 4],
    _place: OwnedSemaphorePermit,
}

impl Session {
    pub(super) fn start(
        peer: PeerId,
        connection: Connection,
        place: OwnedSemaphorePermit,
        events: mpsc::Sender<Event>,
    ) -> Self {
        let (outgoing, to_write) = mpsc::channel(MAX_BACKLOG);
        let driven = connection.clone();
        let task = tokio::spawn(async move {
            let Err(goodbye) = run_stream(peer, &driven, to_write, &events).await;
            let _ = events.send(Event::Ended(peer, goodbye)).await;
        });
        Self { connection, outgoing, task: task.abort_handle(), counted: [0; 4], _place: place }
    }

    pub(super) fn address(&self) -> IpAddr {
        self.connection.remote_address().ip()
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

    pub(super) fn poll_datagram(&self) -> Option<Bytes> {
        match pin!(self.connection.read_datagram()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(datagram) => datagram.ok(),
            Poll::Pending => None,
        }
    }

    /// Messages that have yet to go out.
    pub(super) fn waiting(&self) -> usize {
        MAX_BACKLOG - self.outgoing.capacity()
    }

    /// A connection that has been lost is reported by its task, with the reason.
    pub(super) fn send(&self, packet: Packet) -> Result<(), Goodbye> {
        match packet {
            Packet::Datagram(bytes) => drop(self.connection.send_datagram(bytes)),
            Packet::Message(bytes) => {
                if let Err(mpsc::error::TrySendError::Full(_)) = self.outgoing.try_send(bytes) {
                    return Err(Goodbye::new(Cause::TimedOut, "messages were not being read"));
                }
            }
        }
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn run_stream(
    peer: PeerId,
    connection: &Connection,
    mut to_write: mpsc::Receiver<Bytes>,
    events: &mpsc::Sender<Event>,
) -> Result<Infallible, Goodbye> {
    let closed = || Goodbye::new(Cause::Shutdown, "the session was closed");
    let (mut writer, mut reader) = connection.accept_bi().await.map_err(quic::goodbye_of)?;
    let read = async {
        loop {
            let message = quic::read_message(&mut reader, MAX_CLIENT_MESSAGE_BYTES).await?;
            events.send(Event::Message(peer, message)).await.map_err(|_| closed())?;
        }
    };
    let write = async {
        loop {
            quic::write_message(&mut writer, to_write.recv().await.ok_or_else(closed)?).await?;
        }
    };
    tokio::select! {
        ended = read => ended,
        ended = write => ended,
    }
}
