//! What goes over the wire. Every decoder takes any bytes at all, and returns a value that is safe
//! to simulate with or a [`Malformed`].

mod bits;
mod capabilities;
mod delta;
pub(crate) mod footage;
mod holes;
mod input;
mod key;
mod messages;
mod motion;
mod own;
mod rows;
mod scores;
mod snapshot;
mod stream;
mod table;
mod veil;
mod verdict;
mod world;

use std::time::Duration;

use bytes::Bytes;

pub use self::capabilities::Capabilities;
pub use self::delta::Delta;
pub use self::footage::{Discharge, Glance, Moment};
pub use self::input::Input;
pub use self::key::{Binding, Key, KeyId};
pub use self::messages::{
    ClientMessage, Column, HudItem, MAX_COLUMNS, MAX_HUD_ITEMS, Prompt, ServerMessage, Sidelines,
};
pub use self::scores::{
    Finish, Kill, MAX_RUNNERS, Outcome, Phase, Race, Role, Runner, Standing, Status,
};
pub use self::snapshot::{MAX_BASELINE_TICKS, Own, Part, Snapshot};
pub use self::stream::{
    Cause, Goodbye, Hello, Level, MAX_PASSWORD_BYTES, Radio, Request, Said, ToClient, ToServer,
    VERSION, Welcome,
};
pub(crate) use self::stream::{decode, encode};
pub use self::veil::{Noise, Source, Veil};
pub use self::verdict::{MAX_VERDICTS, Verdict, Void};
pub use self::world::{Figure, World};
pub use crate::map::Team;

/// The largest datagram that QUIC carries on every path, in bytes.
pub(crate) const MAX_DATAGRAM_BYTES: usize = 1162;
/// The largest stream message from a client, in bytes. A chat line takes at most 960.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 2048;
/// The largest stream message from a server, in bytes: a level with its weapons file.
pub const MAX_SERVER_MESSAGE_BYTES: usize = crate::document::MAX_DOCUMENT_BYTES + 1024;

/// How long the server waits for a late command, and so how long a client repeats one.
pub const RESERVE: Duration = Duration::from_millis(250);
/// The farthest that a view trails the newest snapshot.
pub const MAX_VIEW_DELAY: Duration = Duration::from_millis(150);
/// Snapshots farther apart than this are not blended.
pub const MAX_BLEND: Duration = Duration::from_millis(250);

/// The unit that the netcode takes in and gives out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Packet {
    /// May be lost, repeated or overtaken.
    Datagram(Bytes),
    /// Arrives once, in order with the other messages.
    Message(Bytes),
}

impl Packet {
    pub fn bytes(&self) -> &Bytes {
        let (Self::Datagram(bytes) | Self::Message(bytes)) = self;
        bytes
    }
}

/// Bytes that no honest peer sends.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed data: {0}")]
pub struct Malformed(pub(crate) String);

/// Refuses with `fault` unless `sound`.
#[inline]
pub(crate) fn require(sound: bool, fault: &str) -> Result<(), Malformed> {
    if sound { Ok(()) } else { Err(Malformed(fault.to_owned())) }
}
