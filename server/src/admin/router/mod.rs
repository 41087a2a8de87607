//! `--open-port`: keeps the server's ports forwarded by the router, on a thread of its own, and gives them
//! back on the way out.

mod lease;

use std::net::SocketAddr;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use holdover_shared::text::{self, MAX_LINE_CHARS};
use tokio::sync::watch;

use self::lease::Lease;
use crate::net::is_public;

/// How soon a router that has refused is asked again.
const RETRY: Duration = Duration::from_secs(120);
/// No lease is renewed sooner, however short it is.
const SOONEST: Duration = Duration::from_secs(1);
/// How long giving the ports back is waited for.
const LINGER: Duration = Duration::from_millis(800);

/// Whether the router lets the internet reach the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outside {
    /// The settings do not have it asked.
    Unasked,
    Asking,
    /// At this address.
    Open(SocketAddr),
    /// For this reason.
    Closed(String),
}

pub(super) struct Router {
    pub(super) outside: watch::Receiver<Outside>,
    /// Closing the first stops the thread, and the second closes when that is done.
    /// The lock keeps a `Station` shareable.
    thread: Option<(Sender<()>, Mutex<Receiver<()>>)>,
}

impl Router {
    pub(super) fn start(game: SocketAddr, query: Option<SocketAddr>) -> std::io::Result<Self> {
        let ((report, outside), (stop, stopped), (running, done)) =
            (watch::channel(Outside::Asking), channel(), channel());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ports = Vec::from_iter([game].into_iter().chain(query).map(|own| own.port()));
        super::spawn("router", move || {
            runtime.block_on(keep_open(game, &ports, &report, &stopped));
            drop::<Sender<()>>(running);
        })?;
        Ok(Self { outside, thread: Some((stop, done.into())) })
    }
}

impl Drop for Router {
    fn drop(&mut self) {
        if let Some((stop, done)) = self.thread.take() {
            drop(stop);
            let _ = done.lock().map(|done| done.recv_timeout(LINGER));
        }
    }
}

async fn keep_open(
    game: SocketAddr,
    ports: &[u16],
    report: &watch::Sender<Outside>,
    stop: &Receiver<()>,
) {
    let mut lease: Result<Lease, String> = Err(String::new());
    loop {
        let renewed = match lease {
            Ok(lease) => lease.renew().await,
            Err(_) => None,
        };
        lease = match renewed {
            Some(lease) => Ok(lease),
            None if game.ip().is_loopback() => {
                Err("the server listens on this machine alone".into())
            }
            None => Lease::take(game.ip(), ports).await,
        };
        lease = match lease {
            Ok(shared) if !is_public(shared.outside.ip()) => {
                let address = shared.outside.ip();
                shared.give_back().await;
                Err(format!(
                    "the router's own address, {address}, is a shared one: it lies behind the provider's router or a second one. IPv6 or a VPN may still do"
                ))
            }
            other => other,
        };
        let outside = match &lease {
            Ok(lease) => Outside::Open(lease.outside),
            Err(reason) => Outside::Closed(text::clean(reason, 2 * MAX_LINE_CHARS)),
        };
        if *report.borrow() != outside {
            if let Outside::Open(address) = &outside {
                tracing::info!(event = "port_opened", address = address.to_string());
            } else if let Outside::Closed(reason) = &outside {
                tracing::warn!(event = "port_not_opened", reason);
            }
            report.send_replace(outside);
        }
        let wait = lease.as_ref().map_or(RETRY, |own| (own.lasts / 2).max(SOONEST));
        if stop.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            break;
        }
    }
    if let Ok(lease) = lease {
        lease.give_back().await;
    }
}
