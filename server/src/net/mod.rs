//! Runs a [`Host`] over QUIC, in real time, on one thread of its own.

mod driver;
mod session;
mod watch;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::thread::JoinHandle;
use std::time::Instant;

use holdover_shared::quic::{self, DEFAULT_PORT, Fingerprint, Identity};
use tokio::sync::mpsc;

use self::driver::{Driver, Job};
use crate::host::Host;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on UDP port {} of {}: {fault}", address.port(), address.ip())]
pub struct ListenError {
    address: SocketAddr,
    fault: String,
}

/// A running server. Dropping it tells every client that it has shut down, and waits for that.
pub struct Server {
    /// With the real port.
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    /// The instant that the host's times count from.
    pub epoch: Instant,
    running: Option<(mpsc::UnboundedSender<Job>, JoinHandle<()>)>,
}

impl Server {
    /// Without `bind`, it listens on the default port of every address.
    pub fn start(
        host: Host,
        bind: Option<SocketAddr>,
        identity: &Identity,
    ) -> Result<Self, ListenError> {
        let any_ipv6 = SocketAddr::from((Ipv6Addr::UNSPECIFIED, DEFAULT_PORT));
        let has_ipv6 = || std::net::UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
        let address = bind.unwrap_or_else(|| match has_ipv6() {
            true => any_ipv6,
            false => (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into(),
        });
        Self::spawn(host, address, identity).map_err(|error| {
            let fault = match error.kind() {
                io::ErrorKind::AddrInUse => {
                    "another program has it. Stop that one, or choose another port with --bind"
                        .into()
                }
                io::ErrorKind::AddrNotAvailable => "this machine has no such address".into(),
                _ => error.to_string(),
            };
            ListenError { address, fault }
        })
    }

    fn spawn(host: Host, address: SocketAddr, identity: &Identity) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = {
            let _inside = runtime.enter();
            quic::listen(address, identity)?
        };
        let (address, epoch) = (endpoint.local_addr()?, Instant::now());
        let (jobs, inbox) = mpsc::unbounded_channel();
        let serve = move || runtime.block_on(Driver::new(host, endpoint, epoch).run(inbox));
        let thread = std::thread::Builder::new().name("server".into()).spawn(serve)?;
        Ok(Self {
            address,
            fingerprint: identity.fingerprint(),
            epoch,
            running: Some((jobs, thread)),
        })
    }

    /// Runs `job` on the server's thread, between ticks, without waiting for it.
    pub fn post(&self, job: impl FnOnce(&mut Host) + Send + 'static) {
        if let Some((jobs, _)) = &self.running {
            let _ = jobs.send(Box::new(job));
        }
    }

    /// Like [`Server::post`], and waits for the result.
    pub fn with_host<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Host) -> R + Send + 'static,
    ) -> R {
        let (reply, result) = std::sync::mpsc::channel();
        self.post(move |host| drop(reply.send(job(host))));
        result.recv().expect("the server's thread has panicked")
    }

    /// Resolves only if the server's thread has panicked.
    pub async fn crashed(&self) {
        if let Some((jobs, _)) = &self.running {
            jobs.closed().await;
        }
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
