//! The game's UDP socket, used in batches and never waited on while anyone is connected.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};

use bytes::BytesMut;
use holdover_shared::quic;
use quinn::udp::{self, BATCH_SIZE, RecvMeta, UdpSocketState};
use quinn_proto::Transmit;

/// The most that the kernel hands over at once, in bytes. It may join several packets of one sender.
const MAX_READ_BYTES: usize = 1 << 16;
/// The most that waits to be sent, in bytes: a tick's snapshots for a full server.
const MAX_QUEUED_BYTES: usize = 1 << 16;

pub(super) struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    space: Vec<u8>,
    /// What waits for [`Socket::flush`], and its bytes, end to end.
    queued: Vec<Transmit>,
    queued_bytes: Vec<u8>,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = quic::bind_udp(address)?;
        let state = UdpSocketState::new((&socket).into())?;
        let space = vec![0; BATCH_SIZE * MAX_READ_BYTES];
        Ok(Self { socket, state, space, queued: Vec::new(), queued_bytes: Vec::new() })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Resolves once a packet is waiting. The runtime watches only meanwhile, since that costs for each packet.
    pub(super) async fn readable(&self) -> io::Result<()> {
        tokio::net::UdpSocket::from_std(self.socket.try_clone()?)?.readable().await
    }

    /// Some of the packets that are waiting, or `None` once there are no more.
    pub(super) fn receive(&mut self) -> Option<Vec<(RecvMeta, BytesMut)>> {
        let mut reads = Vec::from_iter(self.space.chunks_mut(MAX_READ_BYTES).map(IoSliceMut::new));
        let mut origins = [RecvMeta::default(); BATCH_SIZE];
        let count = packets_read(self.state.recv((&self.socket).into(), &mut reads, &mut origins))?;
        let mut packets = Vec::with_capacity(count);
        for (origin, read) in origins.into_iter().zip(&reads[..count]) {
            let joined = read[..origin.len].chunks(origin.stride.max(1));
            packets.extend(joined.map(|packet| (origin, packet.into())));
        }
        Some(packets)
    }

    /// Takes what QUIC has written into `buffer`, and empties that.
    pub(super) fn queue(&mut self, transmit: Transmit, buffer: &mut Vec<u8>) {
        self.queued_bytes.extend_from_slice(&buffer[..transmit.size]);
        self.queued.push(transmit);
        buffer.clear();
        if self.queued_bytes.len() >= MAX_QUEUED_BYTES {
            self.flush();
        }
    }

    /// Sends all that is queued. A packet that the kernel refuses is lost, and the rest still go.
    pub(super) fn flush(&mut self) {
        let mut bytes = &self.queued_bytes[..];
        let packets = Vec::from_iter(self.queued.drain(..).map(|transmit| {
            let Transmit { destination, size, segment_size, src_ip, .. } = transmit;
            let contents = bytes.split_off(..size).expect("it was queued with its bytes");
            // The window is fixed, so a mark of congestion would change nothing.
            udp::Transmit { destination, ecn: None, contents, segment_size, src_ip }
        }));
        let mut rest = &packets[..];
        while !rest.is_empty() {
            rest = &rest[self.send_some(rest)..];
        }
        self.queued_bytes.clear();
    }

    /// Returns how many of `packets` it is done with: at least the first.
    fn send_some(&self, packets: &[udp::Transmit]) -> usize {
        #[cfg(target_os = "linux")]
        if packets[0].segment_size.is_none() {
            return super::batch::send(&self.socket, packets).unwrap_or(1);
        }
        let _ = self.state.send((&self.socket).into(), &packets[0]);
        1
    }

    /// Like [`Socket::queue`], and sends at once.
    pub(super) fn send(&mut self, transmit: Transmit, buffer: &mut Vec<u8>) {
        self.queue(transmit, buffer);
        self.flush();
    }

    /// How many packets one send can carry.
    pub(super) fn max_packets(&self) -> usize {
        // Together they must stay under 64 KiB.
        self.state.max_gso_segments().min(10)
    }
}

/// Windows reports a packet that a closed port sent back as a failed read. More may wait behind it.
fn packets_read(outcome: io::Result<usize>) -> Option<usize> {
    match outcome.map_err(|error| error.kind()) {
        Err(io::ErrorKind::ConnectionReset | io::ErrorKind::ConnectionRefused) => Some(0),
        outcome => outcome.ok(),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_reset_by_one_client_does_not_end_a_round_of_reading() {
        assert_eq!(packets_read(Err(io::ErrorKind::ConnectionReset.into())), Some(0));
        assert_eq!(packets_read(Err(io::ErrorKind::WouldBlock.into())), None);
    }

    #[test]
    fn queued_packets_leave_in_order_from_their_own_addresses_and_past_one_that_is_refused() {
        let mut socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let client = UdpSocket::bind("127.0.0.1:0").unwrap();
        client.set_read_timeout(Some(Duration::from_secs(10))).unwrap();
        let port = client.local_addr().unwrap().port();
        for (text, from, port, segment_size) in [
            ("one", 1, port, None),
            ("to no port", 1, 0, None),
            ("two", 1, port, None),
            ("three", 2, port, None),
            ("fourfive", 2, port, Some(4)),
            ("six", 2, port, None),
        ] {
            let (destination, src_ip) =
                (([127, 0, 0, 1], port).into(), Some([127, 0, 0, from].into()));
            let transmit =
                Transmit { destination, ecn: None, size: text.len(), segment_size, src_ip };
            socket.queue(transmit, &mut text.into());
        }
        socket.flush();

        for (text, from) in
            [("one", 1), ("two", 1), ("three", 2), ("four", 2), ("five", 2), ("six", 2)]
        {
            let mut packet = [0; 16];
            let (size, sender) = client.recv_from(&mut packet).unwrap();
            assert_eq!(&packet[..size], text.as_bytes());
            assert_eq!(sender.ip(), std::net::Ipv4Addr::new(127, 0, 0, from));
        }
    }
}
