//! Why there is no game, as a player is told it, and the way on.

use holdover_shared::protocol::{Cause, Goodbye};
use holdover_shared::quic::{Address, ConnectError, Fingerprint};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub(crate) title: &'static str,
    pub(crate) sentence: String,
    pub(crate) remedy: Remedy,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remedy {
    Retry,
    Rejoin,
    Password,
    Trust { address: Address, known: Fingerprint, shown: Fingerprint },
}

impl Failure {
    fn new(title: &'static str, reason: &str, remedy: Remedy) -> Self {
        let mut letters = reason.trim_end_matches('.').chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        Self { title, sentence: first.chain(letters).chain(['.']).collect(), remedy }
    }

    /// In the middle of a game.
    pub(super) fn dropped(goodbye: &Goodbye) -> Self {
        Self::new(title_of(goodbye.cause), &goodbye.text, Remedy::Rejoin)
    }

    /// On the way into one.
    pub(super) fn of(error: &anyhow::Error) -> Self {
        if let Some(Goodbye { cause, text }) = error.downcast_ref() {
            let remedy = if *cause == Cause::Password { Remedy::Password } else { Remedy::Retry };
            return Self::new(title_of(*cause), text, remedy);
        }
        match error.downcast_ref() {
            Some(ConnectError::Changed { address, pinned, presented, .. }) => {
                let reason = format!(
                    "the certificate of {address} is not the one expected, so someone may be posing as that server"
                );
                let remedy = Remedy::Trust {
                    address: *address.clone(),
                    known: pinned.clone(),
                    shown: presented.clone(),
                };
                Self::new("Another certificate", &reason, remedy)
            }
            Some(fault @ ConnectError::NoAnswer(_)) => {
                Self::new("Nobody answered", &fault.to_string(), Remedy::Retry)
            }
            Some(fault) => Self::new("Cannot connect", &fault.to_string(), Remedy::Retry),
            None => Self::new("Cannot start", &format!("{error:#}"), Remedy::Retry),
        }
    }
}

fn title_of(cause: Cause) -> &'static str {
    match cause {
        Cause::Shutdown => "Server shut down",
        Cause::Version => "Another version",
        Cause::Password => "Password needed",
        Cause::Full => "Server full",
        Cause::TimedOut => "Timed out",
        Cause::Kicked => "Kicked",
        Cause::Banned => "Banned",
        Cause::Busy => "Not just now",
        Cause::Left | Cause::Misconduct | Cause::Other => "Disconnected",
    }
}
