//! A server's address as people type it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use super::{Fingerprint, Invitation};

pub const DEFAULT_PORT: u16 = 27115;
/// The longest name that DNS has.
const MAX_HOST_BYTES: usize = 253;

/// `host`, `host:port`, `::1` or `[::1]:port`. Two spellings of one address compare equal.
/// A `#` and a fingerprint may follow, which is then the only one accepted, and is not remembered.
/// An [`Invitation`] is read as its first address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    pub port: u16,
    pub fingerprint: Option<Fingerprint>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "write an address as HOST, HOST:PORT, ::1 or [::1]:PORT, with a port up to 65535, and after any # a fingerprint of 64 digits; or paste the whole of an invitation"
)]
pub struct BadAddress;

impl FromStr for Address {
    type Err = BadAddress;
    fn from_str(text: &str) -> Result<Self, BadAddress> {
        if let Some(invitation) = Invitation::find(text) {
            return invitation.map(|own| own.first().clone());
        }
        if let Some((place, digits)) = text.split_once('#') {
            let fingerprint = Some(digits.to_owned().try_into().map_err(|_| BadAddress)?);
            return Ok(Self { fingerprint, ..place.parse()? });
        }
        let text = text.trim();
        if let Ok(socket) = text.parse::<SocketAddr>() {
            return Ok(socket.into());
        }
        let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        if let Ok(ip) = bare.parse::<IpAddr>() {
            return Ok(SocketAddr::new(ip, DEFAULT_PORT).into());
        }
        let (host, port) = match text.split_once(':') {
            Some((host, port)) => (host, port.parse().map_err(|_| BadAddress)?),
            None => (text, DEFAULT_PORT),
        };
        let plain = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        let fits = (1..=MAX_HOST_BYTES).contains(&host.len());
        (plain && fits)
            .then(|| Self { host: host.to_ascii_lowercase(), port, fingerprint: None })
            .ok_or(BadAddress)
    }
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        Self {
            host: socket.ip().to_canonical().to_string(),
            port: socket.port(),
            fingerprint: None,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port, .. } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_an_address_is_understood() {
        for (typed, meant) in [
            ("::1", "[::1]:27115"),
            ("[::1]", "[::1]:27115"),
            ("[0::1]:7", "[::1]:7"),
            ("  127.0.0.1:7 \n", "127.0.0.1:7"),
            ("LocalHost", "localhost:27115"),
            ("play.example:9", "play.example:9"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for typed in
            ["", ":7", "host:", "host:70000", "a b", "[::1", "host\u{1b}", "quic://host", "host#12"]
        {
            assert!(typed.parse::<Address>().is_err(), "{typed:?}");
        }
    }
}
