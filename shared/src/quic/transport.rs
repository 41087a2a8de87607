//! QUIC tuned for a game.

use std::any::Any;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory};
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::{AckFrequencyConfig, Endpoint, TransportConfig};
use quinn_proto::RandomConnectionIdGenerator;
use rustls::sign::SingleCertAndKey;
use socket2::{Domain, Socket, Type};

use super::identity::{Identity, provider};
use super::verifier::Verifier;

/// Never changes, so that any client gets far enough to be told about versions.
const ALPN: &[u8] = b"holdover";
/// A peer that is silent, or takes no stream data, for this long is dropped.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// Unacknowledged stream data per connection, in bytes. It bounds memory and bursts alike.
const STREAM_WINDOW: u32 = 128 << 10;
/// A packet counts as lost, and is sent again, once it is overtaken and this many round trips old.
const LOSS_PATIENCE: f32 = 1.5;
/// Each of the kernel's buffers on a server, in bytes: several ticks of 128 clients.
const SOCKET_BUFFER: usize = 2 << 20;

/// Congestion control that never holds a datagram back. QUIC's own takes random loss for
/// congestion, and snapshots then queue for over a second. The host bounds its send rate itself.
#[derive(Clone, Copy)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    /// More than a blackout leaves unacknowledged, so that play resumes the moment that it ends.
    fn window(&self) -> u64 {
        4 << 20
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}

/// `streams` is how many the peer may open, and `datagram_bytes` how much may wait to be read.
fn transport(streams: u8, datagram_bytes: usize) -> Arc<TransportConfig> {
    let (mut config, mut acks) = (TransportConfig::default(), AckFrequencyConfig::default());
    // Both ends send every tick, so acknowledgements ride along and need no packets of their own.
    acks.ack_eliciting_threshold(16u8.into()).reordering_threshold(0u8.into());
    config
        .ack_frequency_config(Some(acks))
        // On a link with jitter a packet is often overtaken by dozens, and is late but not lost.
        .packet_threshold(1 << 16)
        .time_threshold(LOSS_PATIENCE)
        .congestion_controller_factory(Arc::new(FixedWindow))
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window(STREAM_WINDOW.into())
        .receive_window(STREAM_WINDOW.into())
        .send_window(STREAM_WINDOW.into())
        .datagram_receive_buffer_size(Some(datagram_bytes))
        // The largest snapshot. Past it the oldest datagram is dropped, since it is stale anyway.
        .datagram_send_buffer_size(12 << 10)
        .mtu_discovery_config(None)
        .initial_rtt(Duration::from_millis(100))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok());
    Arc::new(config)
}

/// A server's socket. The unspecified IPv6 address takes IPv4 too.
pub fn bind_udp(address: SocketAddr) -> io::Result<std::net::UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_recv_buffer_size(SOCKET_BUFFER)?;
    socket.set_send_buffer_size(SOCKET_BUFFER)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

pub fn server_config(identity: &Identity) -> quinn::ServerConfig {
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .expect("ring speaks TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity.0.clone())));
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let crypto = QuicServerConfig::try_from(tls).expect("ring has QUIC's cipher suite");
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    config.transport_config(transport(1, 32 << 10));
    config
}

/// A client's endpoint. It serves one connection, which so needs no id: 8 bytes off each snapshot.
pub(super) fn client_endpoint(address: SocketAddr) -> io::Result<Endpoint> {
    let mut config = quinn::EndpointConfig::default();
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
    Endpoint::new(config, None, std::net::UdpSocket::bind(address)?, Arc::new(quinn::TokioRuntime))
}

pub(super) fn client_config(verifier: Arc<Verifier>) -> quinn::ClientConfig {
    let mut tls = rustls::ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .expect("ring speaks TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let crypto = QuicClientConfig::try_from(tls).expect("ring has QUIC's cipher suite");
    let mut config = quinn::ClientConfig::new(Arc::new(crypto));
    config.transport_config(transport(0, 256 << 10));
    config
}
