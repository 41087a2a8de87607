//! Sends packets to many clients in one system call, which quinn cannot.

use std::io::{self, IoSlice};
use std::net::{IpAddr, UdpSocket};
use std::os::fd::AsRawFd;

use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{ControlMessage, MsgFlags, MultiHeaders, SockaddrStorage, sendmmsg};
use quinn::udp::Transmit;

/// It bounds how much is prepared again after a refused packet.
const MAX_PACKETS: usize = 64;

/// Sends the leading packets that are single and share a source address, and returns how many went.
/// It fails only if the first does.
pub(super) fn send(socket: &UdpSocket, packets: &[Transmit]) -> io::Result<usize> {
    let source = packets[0].src_ip;
    let alike = |packet: &&Transmit| packet.src_ip == source && packet.segment_size.is_none();
    let (contents, destinations): (Vec<_>, Vec<_>) = (packets.iter().take(MAX_PACKETS))
        .take_while(alike)
        .map(|packet| ([IoSlice::new(packet.contents)], Some(packet.destination.into())))
        .unzip();
    // A machine with several addresses must answer from the one that the client called.
    let (v4, v6);
    let (from, space) = match source {
        Some(IpAddr::V4(ip)) => {
            let own = in_addr { s_addr: ip.to_bits().to_be() };
            v4 = in_pktinfo { ipi_ifindex: 0, ipi_spec_dst: own, ipi_addr: own };
            (Some(ControlMessage::Ipv4PacketInfo(&v4)), Some(nix::cmsg_space!(in_pktinfo)))
        }
        Some(IpAddr::V6(ip)) => {
            v6 = in6_pktinfo { ipi6_ifindex: 0, ipi6_addr: in6_addr { s6_addr: ip.octets() } };
            (Some(ControlMessage::Ipv6PacketInfo(&v6)), Some(nix::cmsg_space!(in6_pktinfo)))
        }
        None => (None, None),
    };
    let mut headers = MultiHeaders::<SockaddrStorage>::preallocate(contents.len(), space);
    let (handle, flags) = (socket.as_raw_fd(), MsgFlags::empty());
    Ok(sendmmsg(handle, &mut headers, &contents, destinations, from.as_slice(), flags)?.count())
}
