//! The game's port: a socket, and the QUIC connections that share it.
//!
//! It drives quinn's core itself. With a task and a timer for each connection, as quinn would have it,
//! each is visited four times a tick, and visits are most of what a player costs.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use bytes::BytesMut;
use holdover_shared::quic::{self, Identity};
use quinn::udp::RecvMeta;
use quinn_proto::{ConnectionHandle, DatagramEvent, EcnCodepoint, Endpoint, Incoming};

use super::session::Session;
use super::socket::Socket;

pub(super) enum Arrival {
    /// It has to be accepted, refused or asked to retry.
    Stranger(Box<Incoming>),
    /// This session may have events.
    For(ConnectionHandle),
}

pub(super) struct Port {
    pub(super) socket: Socket,
    /// From the first packet of each, until its last goodbye has been said.
    pub(super) sessions: BTreeMap<ConnectionHandle, Box<Session>>,
    endpoint: Endpoint,
    /// The packet that is being sent.
    buffer: Vec<u8>,
}

impl Port {
    pub(super) fn open(address: SocketAddr, identity: &Identity) -> io::Result<Self> {
        let config = Some(Arc::new(quic::server_config(identity)));
        let endpoint = Endpoint::new(Arc::default(), config, false, None);
        Ok(Self {
            socket: Socket::bind(address)?,
            sessions: BTreeMap::new(),
            endpoint,
            buffer: Vec::new(),
        })
    }

    pub(super) fn route(
        &mut self,
        now: Instant,
        origin: RecvMeta,
        packet: BytesMut,
    ) -> Option<Arrival> {
        let ecn = origin.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
        self.buffer.clear();
        match self.endpoint.handle(
            now,
            origin.addr,
            origin.dst_ip,
            ecn,
            packet,
            &mut self.buffer,
        )? {
            DatagramEvent::NewConnection(incoming) => Some(Arrival::Stranger(incoming.into())),
            DatagramEvent::ConnectionEvent(handle, event) => {
                self.sessions.get_mut(&handle)?.connection.handle_event(event);
                Some(Arrival::For(handle))
            }
            DatagramEvent::Response(answer) => {
                self.socket.send(answer, &mut self.buffer);
                None
            }
        }
    }

    pub(super) fn accept(&mut self, now: Instant, incoming: Incoming) {
        match self.endpoint.accept(incoming, now, &mut self.buffer, None) {
            Ok((handle, connection)) => {
                self.sessions.insert(handle, Session::new(now, connection).into());
            }
            Err(error) => error
                .response
                .into_iter()
                .for_each(|answer| self.socket.send(answer, &mut self.buffer)),
        }
    }

    pub(super) fn refuse(&mut self, incoming: Incoming) {
        self.socket.send(self.endpoint.refuse(incoming, &mut self.buffer), &mut self.buffer);
    }

    /// Asks a stranger to prove their address.
    pub(super) fn retry(&mut self, incoming: Incoming) {
        match self.endpoint.retry(incoming, &mut self.buffer) {
            Ok(answer) => self.socket.send(answer, &mut self.buffer),
            Err(again) => self.refuse(again.into_incoming()),
        }
    }

    /// Queues all that a session has to send. One that is over is forgotten, so poll its events first.
    pub(super) fn transmit(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(session) = self.sessions.get_mut(&handle) else { return };
        let (connection, max_packets) = (&mut session.connection, self.socket.max_packets());
        while let Some(event) = connection.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(handle, event) {
                connection.handle_event(answer);
            }
        }
        if connection.is_drained() {
            return drop(self.sessions.remove(&handle));
        }
        self.buffer.clear();
        while let Some(transmit) = connection.poll_transmit(now, max_packets, &mut self.buffer) {
            self.socket.queue(transmit, &mut self.buffer);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use holdover_shared::quic::{Dialled, Reactor};

    use super::*;

    #[test]
    fn a_handshake_that_is_never_finished_is_given_up_and_leaves_nothing_behind() {
        let mut port = Port::open(([127, 0, 0, 1], 0).into(), &Identity::throwaway()).unwrap();
        let (reactor, address) = (Reactor::start().unwrap(), port.socket.address().unwrap());
        reactor.spawn(async move { drop(Dialled::connect(&address.into(), None).await) });
        reactor.block_on(port.socket.readable()).unwrap();
        let ((origin, packet), start) = (port.socket.receive().unwrap().remove(0), Instant::now());
        let Some(Arrival::Stranger(incoming)) = port.route(start, origin, packet) else {
            panic!("that began no handshake")
        };
        port.accept(start, *incoming);

        let after = |seconds| start + Duration::from_secs(seconds);
        let (&handle, session) = port.sessions.iter_mut().next().unwrap();
        assert!(session.write(after(3)).is_ok());
        let goodbye = session.write(after(5)).unwrap_err();
        session.close(after(5), &goodbye);
        session.connection.handle_timeout(after(9));
        port.transmit(after(9), handle);
        assert_eq!((port.sessions.len(), port.endpoint.open_connections()), (0, 0));
    }
}
