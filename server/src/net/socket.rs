//! The game's UDP socket, read in batches and never waited on while anyone is connected.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};

use bytes::BytesMut;
use holdover_shared::quic;
use quinn::udp::{self, BATCH_SIZE, EcnCodepoint, RecvMeta, UdpSocketState};
use quinn_proto::Transmit;

/// The most that the kernel hands over at once, in bytes. It may join several packets of one sender.
const MAX_READ_BYTES: usize = 1 << 16;

pub(super) struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    space: Vec<u8>,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = quic::bind_udp(address)?;
        let state = UdpSocketState::new((&socket).into())?;
        Ok(Self { socket, state, space: vec![0; BATCH_SIZE * MAX_READ_BYTES] })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Resolves once a packet is waiting. The runtime watches only meanwhile, since that costs for each packet.
    pub(super) async fn readable(&self) -> io::Result<()> {
        tokio::net::UdpSocket::from_std(self.socket.try_clone()?)?.readable().await
    }

    /// Some of the packets that are waiting. An error here concerns one packet, which counts as lost.
    pub(super) fn receive(&mut self) -> Vec<(RecvMeta, BytesMut)> {
        let mut reads = Vec::from_iter(self.space.chunks_mut(MAX_READ_BYTES).map(IoSliceMut::new));
        let mut origins = [RecvMeta::default(); BATCH_SIZE];
        let count = self.state.recv((&self.socket).into(), &mut reads, &mut origins).unwrap_or(0);
        let mut packets = Vec::with_capacity(count);
        for (origin, read) in origins.into_iter().zip(&reads[..count]) {
            let joined = read[..origin.len].chunks(origin.stride.max(1));
            packets.extend(joined.map(|packet| (origin, packet.into())));
        }
        packets
    }

    /// Sends what QUIC has written into `buffer`, and empties that. At a full queue it is lost.
    pub(super) fn send(&self, transmit: Transmit, buffer: &mut Vec<u8>) {
        let Transmit { destination, ecn, size, segment_size, src_ip } = transmit;
        let ecn = ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
        let transmit =
            udp::Transmit { destination, ecn, contents: &buffer[..size], segment_size, src_ip };
        let _ = self.state.send((&self.socket).into(), &transmit);
        buffer.clear();
    }

    /// How many packets one send can carry.
    pub(super) fn max_packets(&self) -> usize {
        // Together they must stay under 64 KiB.
        self.state.max_gso_segments().min(10)
    }
}
