//! Runs a [`Host`] over QUIC, in real time, on one thread of its own.

#[cfg(target_os = "linux")]
mod batch;
mod driver;
mod gate;
mod port;
mod session;
mod socket;
mod watch;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::thread::JoinHandle;
use std::time::Instant;

use holdover_shared::quic::{Address, DEFAULT_PORT, Fingerprint, Identity};
use tokio::sync::mpsc;

pub(crate) use self::driver::Driver;
use self::driver::Job;
use self::port::Port;
use crate::host::Host;
use crate::store::Sanctions;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {protocol} port {}, at {address}: {fault}", address.port())]
pub struct ListenError {
    protocol: &'static str,
    address: SocketAddr,
    fault: String,
}

impl ListenError {
    /// `flag` is the one that chooses this address.
    pub(crate) fn new(
        protocol: &'static str,
        address: SocketAddr,
        flag: &str,
        error: &io::Error,
    ) -> Self {
        let fault = match error.kind() {
            io::ErrorKind::AddrInUse => {
                format!("another program has it. Stop that one, or choose another port with {flag}")
            }
            io::ErrorKind::AddrNotAvailable => "this machine has no such address".into(),
            _ => error.to_string(),
        };
        Self { protocol, address, fault }
    }
}

/// A running server. Dropping it tells every client that it has shut down, and waits for that.
pub struct Server {
    /// With the real port.
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    /// The instant that the host's times count from, until it is paused.
    pub epoch: Instant,
    running: Option<(mpsc::UnboundedSender<Job>, JoinHandle<()>)>,
}

/// Reaches a server from another thread, without keeping it running.
#[derive(Clone)]
pub(crate) struct Remote(mpsc::WeakUnboundedSender<Job>);

impl Remote {
    /// Runs `job` between two ticks, and waits for its result. There is none once the server has stopped.
    pub(crate) fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Driver) -> R + Send + 'static,
    ) -> Option<R> {
        let (reply, result) = std::sync::mpsc::channel();
        self.0.upgrade()?.send(Box::new(move |driver| drop(reply.send(job(driver))))).ok()?;
        result.recv().ok()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Server {
    /// Without `bind`, it listens on the default port of every address.
    pub fn start(
        host: Host,
        bind: Option<SocketAddr>,
        identity: &Identity,
    ) -> Result<Self, ListenError> {
        Self::start_with(host, bind, identity, Sanctions::default())
    }

    pub(crate) fn start_with(
        host: Host,
        bind: Option<SocketAddr>,
        identity: &Identity,
        sanctions: Sanctions,
    ) -> Result<Self, ListenError> {
        let address = bind.unwrap_or_else(|| Self::everywhere(DEFAULT_PORT));
        let spawn = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
            let port = Port::open(address, identity)?;
            let (address, epoch) = (port.socket.address()?, Instant::now());
            let (jobs, inbox) = mpsc::unbounded_channel();
            let serve =
                move || runtime.block_on(Driver::new(host, port, epoch, sanctions).run(inbox));
            let thread = std::thread::Builder::new().name("server".into()).spawn(serve)?;
            Ok(Self {
                address,
                fingerprint: identity.fingerprint(),
                epoch,
                running: Some((jobs, thread)),
            })
        };
        spawn().map_err(|error| ListenError::new("UDP", address, "--bind", &error))
    }

    /// A port of every IPv4 address, and of every IPv6 address if the machine has those.
    pub fn everywhere(port: u16) -> SocketAddr {
        match std::net::UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)) {
            Ok(_) => (Ipv6Addr::UNSPECIFIED, port).into(),
            Err(_) => (Ipv4Addr::UNSPECIFIED, port).into(),
        }
    }

    /// Where it can be reached, each with whether that holds beyond the local network.
    pub fn addresses(&self) -> Vec<(Address, bool)> {
        Self::addresses_of(self.address)
    }

    /// The same for a server that would listen on `address`.
    pub(crate) fn addresses_of(address: SocketAddr) -> Vec<(Address, bool)> {
        let bound = address.ip();
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable =
            interfaces.filter(|own| !own.is_loopback() && !own.is_link_local()).map(|own| own.ip());
        let mut all = match bound.is_unspecified() {
            true => usable.filter(|own| own.is_ipv4() || bound.is_ipv6()).collect(),
            false => vec![bound],
        };
        all.sort();
        let entry = |own| (SocketAddr::new(own, address.port()).into(), is_public(own));
        all.into_iter().map(entry).collect()
    }

    /// Stops the game's clock at an instant, or starts it again at one. Connections stay open.
    pub fn pause(&self, paused: bool, at: Instant) {
        let _ = self.jobs().send(Box::new(move |driver| driver.pause(paused, at)));
    }

    /// Runs `job` on the server's thread, between ticks, without waiting for it.
    pub fn post(&self, job: impl FnOnce(&mut Host) + Send + 'static) {
        let _ = self.jobs().send(Box::new(|driver| job(&mut driver.host)));
    }

    /// Like [`Server::post`], and waits for the result.
    pub fn with_host<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Host) -> R + Send + 'static,
    ) -> R {
        self.remote().ask(|driver| job(&mut driver.host)).expect("the server's thread has panicked")
    }

    /// Resolves only if the server's thread has panicked.
    pub async fn crashed(&self) {
        self.jobs().closed().await;
    }

    pub(crate) fn remote(&self) -> Remote {
        Remote(self.jobs().downgrade())
    }

    fn jobs(&self) -> &mpsc::UnboundedSender<Job> {
        &self.running.as_ref().expect("it runs until it is dropped").0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

pub(crate) fn is_public(address: IpAddr) -> bool {
    let is_local = match address {
        // 100.64.0.0/10 lies behind a provider's own NAT.
        IpAddr::V4(own) => own.is_private() || own.is_link_local() || own.to_bits() >> 22 == 0x191,
        IpAddr::V6(own) => own.is_unique_local(),
    };
    !is_local && !address.is_loopback() && !address.is_unspecified()
}
