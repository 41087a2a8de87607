//! One line that a host sends to friends: where the server may be reached, and its fingerprint.

use std::fmt;
use std::str::FromStr;

use tokio::task::JoinSet;

use super::address::BadAddress;
use super::{Address, ConnectError, Dialled, Fingerprint, KnownServers};
use crate::text;

const PREFIX: &str = "holdover://";
/// The most addresses in one.
const MAX_ADDRESSES: usize = 4;
/// Of a message that holds one, in characters.
const MAX_MESSAGE_CHARS: usize = 4096;

/// `holdover://ADDRESS,ADDRESS#FINGERPRINT`, with anything around it. A plain [`Address`] is one too.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation(Vec<Address>);

impl Invitation {
    /// To the first four of `addresses`, if there are any.
    pub fn new(
        addresses: impl IntoIterator<Item = Address>,
        fingerprint: &Fingerprint,
    ) -> Option<Self> {
        let pinned = |address| Address { fingerprint: Some(fingerprint.clone()), ..address };
        let all = Vec::from_iter(addresses.into_iter().take(MAX_ADDRESSES).map(pinned));
        (!all.is_empty()).then_some(Self(all))
    }

    pub fn addresses(&self) -> &[Address] {
        &self.0
    }

    pub fn first(&self) -> &Address {
        &self.0[0]
    }

    /// `None` if there is none in `message`. A chat program may have broken its lines anywhere, marked them
    /// as quoted, or put in what cannot be seen.
    pub(super) fn find(message: &str) -> Option<Result<Self, BadAddress>> {
        let message = text::clean(message, MAX_MESSAGE_CHARS).to_lowercase();
        let message = message.replace([' ', '>', '\\', '`'], "");
        let message = percent_encoding::percent_decode_str(&message).decode_utf8_lossy();
        // The last, since a link's own text may be cut short.
        let (_, rest) = message.rsplit_once(PREFIX)?;
        let read = || {
            let (places, digits) = rest.split_once('#')?;
            let digits =
                String::from_iter(digits.chars().filter(|own| own.is_alphanumeric()).take(64));
            let places = places.trim_end_matches('/').split(',').map(|own| own.parse().ok());
            Self::new(places.collect::<Option<Vec<_>>>()?, &digits.try_into().ok()?)
        };
        Some(read().ok_or(BadAddress))
    }
}

impl From<Address> for Invitation {
    fn from(address: Address) -> Self {
        Self(vec![address])
    }
}

impl FromStr for Invitation {
    type Err = BadAddress;
    fn from_str(text: &str) -> Result<Self, BadAddress> {
        Self::find(text).unwrap_or_else(|| text.parse::<Address>().map(Self::from))
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let places = Vec::from_iter(self.0.iter().map(Address::to_string)).join(",");
        match &self.first().fingerprint {
            Some(fingerprint) => write!(f, "{PREFIX}{places}#{fingerprint}"),
            None => f.write_str(&places),
        }
    }
}

impl KnownServers {
    /// Tries all of its addresses at once: a friend indoors cannot always reach the public one, and one
    /// elsewhere cannot reach the others. If all fail, the error is the first's.
    pub async fn accept(&self, invitation: &Invitation) -> Result<Dialled, ConnectError> {
        if let [only] = &invitation.0[..] {
            return self.connect(only).await;
        }
        let dial =
            |(index, address)| async move { (index, Dialled::connect(&address, None).await) };
        let mut attempts: JoinSet<_> = invitation.0.iter().cloned().enumerate().map(dial).collect();
        let mut failure = ConnectError::NoAnswer(invitation.first().clone().into());
        while let Some(Ok(attempt)) = attempts.join_next().await {
            match attempt {
                (_, Ok(dialled)) => return Ok(dialled),
                (0, Err(error)) => failure = error,
                (_, Err(_)) => {}
            }
        }
        Err(failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_is_read_however_a_chat_program_has_wrapped_or_padded_it() {
        let places = ["203.0.113.5:27115", "[2001:db8::1]:7"].map(|own| own.parse().unwrap());
        let invitation =
            Invitation::new(places, &"c0ffee42".repeat(8).try_into().unwrap()).unwrap();
        let line = invitation.to_string();
        let broken = |by: &str| {
            Vec::from_iter(line.as_bytes().chunks(9).map(String::from_utf8_lossy)).join(by)
        };
        for pasted in [
            format!("  {line}\r\n"),
            format!("Come and play: <{line}>. Be quick"),
            format!("“`{line}`”"),
            format!("[holdover://203.0…]({line})"),
            line.to_uppercase(),
            line.replace('#', "%23").replace('[', "%5B").replace(']', "%5D"),
            line.replace('#', "/#"),
            broken("\r\n"),
            broken("\n> "),
            broken("\u{200b}"),
            broken("\u{ad}"),
            broken("\u{a0}"),
        ] {
            assert_eq!(pasted.parse::<Invitation>().unwrap(), invitation, "{pasted:?}");
            assert_eq!(pasted.parse::<Address>().unwrap(), *invitation.first());
        }
        assert!(line[..line.len() - 1].parse::<Invitation>().is_err());
    }
}
