//! Finds a server and shakes hands with it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::{Connection, Endpoint};
use tokio::task::JoinSet;

use super::framing::goodbye_of;
use super::identity::SERVER_NAME;
use super::transport::{client_config, client_endpoint};
use super::verifier::Verifier;
use super::{Address, Fingerprint};
use crate::files::FileError;

/// Long enough for a handshake that loses several packets.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot find the host {0}: check its spelling")]
    NotFound(String),
    #[error(
        "nobody answered at {0}: check the address, that the server runs, and that its UDP port is open"
    )]
    NoAnswer(Box<Address>),
    #[error(
        "the certificate of {address} has changed, so someone may be posing as that server.\n  \
         known: {pinned}\n  shown: {presented}\n{remedy}"
    )]
    Changed { address: Box<Address>, pinned: Fingerprint, presented: Fingerprint, remedy: String },
    #[error("cannot connect to {0}: {1}")]
    Failed(Box<Address>, String),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A connection on which nothing has been said yet. [`super::Line`] plays over it.
pub struct Dialled {
    pub(super) endpoint: Endpoint,
    pub connection: Connection,
    pub fingerprint: Fingerprint,
}

impl Dialled {
    /// Tries all of a host's addresses at once, since a name may have some that nobody serves.
    /// Without `pinned` this is a first meeting, and the caller pins the fingerprint.
    pub async fn connect(
        address: &Address,
        pinned: Option<Fingerprint>,
    ) -> Result<Self, ConnectError> {
        let pinned = address.fingerprint.clone().or(pinned);
        let attempts = async {
            let found = tokio::net::lookup_host((address.host.as_str(), address.port)).await;
            let mut attempts: JoinSet<_> = (found.into_iter().flatten())
                .map(|socket| Self::attempt(address.clone(), socket, pinned.clone()))
                .collect();
            let mut failure = ConnectError::NotFound(address.host.clone());
            while let Some(Ok(attempt)) = attempts.join_next().await {
                match attempt {
                    Ok(_) | Err(ConnectError::Changed { .. }) => return attempt,
                    Err(error) => failure = error,
                }
            }
            Err(failure)
        };
        let answer = tokio::time::timeout(CONNECT_TIMEOUT, attempts).await;
        answer.map_err(|_| ConnectError::NoAnswer(address.clone().into()))?
    }

    async fn attempt(
        address: Address,
        server: SocketAddr,
        pinned: Option<Fingerprint>,
    ) -> Result<Self, ConnectError> {
        let failed =
            |error: &dyn ToString| ConnectError::Failed(address.clone().into(), error.to_string());
        let endpoint = client_endpoint(local_address_for(server)).map_err(|e| failed(&e))?;
        let verifier = Arc::new(Verifier::new(pinned.clone()));
        let handshake = endpoint.connect_with(client_config(verifier.clone()), server, SERVER_NAME);
        let outcome = handshake.map_err(|e| failed(&e))?.await;
        match (outcome, pinned, verifier.presented.get().cloned()) {
            (Ok(connection), _, Some(fingerprint)) => {
                Ok(Self { endpoint, connection, fingerprint })
            }
            (Ok(_), _, None) => Err(failed(&"it showed no certificate")),
            (Err(_), Some(pinned), Some(presented)) if pinned != presented => {
                Err(ConnectError::Changed {
                    address: address.into(),
                    pinned,
                    presented,
                    remedy: String::new(),
                })
            }
            (Err(error), ..) => Err(failed(&goodbye_of(error))),
        }
    }
}

/// A client of a server on this machine opens no port to the network.
pub(crate) fn local_address_for(server: SocketAddr) -> SocketAddr {
    let ip: IpAddr = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    SocketAddr::new(ip, 0)
}
