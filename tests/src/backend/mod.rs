//! What lies between the clients and the server: real QUIC in real time, or a model in virtual time.

mod real;
mod simulated;

use std::net::SocketAddr;
use std::time::Duration;

use holdover_server::Host;
use holdover_shared::link::{Change, Faults};
use holdover_shared::protocol::{Binding, Goodbye, Packet};

pub(crate) use self::real::Real;
pub(crate) use self::simulated::Simulated;

/// What IP, UDP and QUIC add to a packet, in bytes.
pub(crate) const PACKET_OVERHEAD: usize = 60;

/// One client's connection.
pub(crate) type Port = usize;

#[derive(Clone)]
pub(crate) enum Arrival {
    Opened(Binding),
    Packet(Packet),
    Ended(Goodbye),
}

/// Times are the server's own, unless the server is in another process.
pub(crate) trait Backend {
    fn now(&self) -> Duration;

    fn wait_until(&mut self, time: Duration);

    fn open(&mut self, port: Port, link: Faults, seed: u64) -> anyhow::Result<()>;

    /// The next thing that has reached the client, and when it did.
    fn poll(&mut self, port: Port) -> Option<(Duration, Arrival)>;

    fn send(&mut self, port: Port, packet: Packet);

    fn close(&mut self, port: Port, goodbye: Goodbye);

    fn change(&mut self, port: Port, change: Change);

    /// Gives the client a new address.
    fn rebind(&mut self, port: Port);

    /// Stops the server for a while, and returns at once.
    fn stall(&mut self, length: Duration);

    /// Does nothing if the server is in another process.
    fn with_host(&mut self, job: Box<dyn FnOnce(&mut Host) + Send>);

    /// Where the server listens, if it is a real one of this stage's own.
    fn address(&self) -> Option<SocketAddr>;
}
