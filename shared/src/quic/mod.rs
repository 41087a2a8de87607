//! Carries packets over QUIC: datagrams for input and snapshots, and one stream for the rest.

mod address;
mod dial;
mod framing;
mod identity;
mod invitation;
mod known_servers;
mod line;
mod reactor;
mod relay;
mod transport;
mod verifier;

pub use self::address::{Address, DEFAULT_PORT};
pub(crate) use self::dial::local_address_for;
pub use self::dial::{ConnectError, Dialled};
pub use self::framing::{
    close, close_frame, framed, goodbye_of, length_in, read_message, stream_closed, unread,
    write_message,
};
pub use self::identity::{Fingerprint, Identity};
pub use self::invitation::Invitation;
pub use self::known_servers::KnownServers;
pub use self::line::Line;
pub use self::reactor::Reactor;
pub use self::relay::Relay;
pub use self::transport::{IDLE_TIMEOUT, bind_udp, server_config};
