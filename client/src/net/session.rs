//! A seat in a match: the replica, and whatever carries its packets.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use holdover_server::{Config, Host};
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Goodbye, Hello};
use holdover_shared::quic::Address;
use holdover_shared::replica::{Intent, Replica};

use super::transport::{Quic, Staged, Transport};
use crate::state::Seen;

/// How long a server may take to send its map and a first snapshot.
const JOIN_TIMEOUT: Duration = Duration::from_secs(60);
const JOIN_POLL: Duration = Duration::from_millis(5);

/// It exists only once the first frame has been seen.
pub(crate) struct Session {
    replica: Replica,
    transport: Box<dyn Transport>,
    audited: bool,
}

impl Session {
    /// `folder` holds the known servers.
    pub(crate) fn online(address: &Address, folder: &Path, hello: &Hello) -> Result<Self> {
        Self::join(Quic::online(address, folder)?, hello)
            .with_context(|| format!("cannot join {address}"))
    }

    /// On a server of its own, over real QUIC on loopback.
    pub(crate) fn solo(config: Config, link: Option<Faults>, hello: &Hello) -> Result<Self> {
        Self::join(Quic::solo(Host::new(config, rand::random())?, link)?, hello)
    }

    /// On a host of its own, in a time that passes only in [`Session::wait`]. It always plays alike.
    pub(crate) fn staged(config: Config, hello: &Hello) -> Result<Self> {
        Self::join(Staged::new(Host::new(config, 0)?), hello)
    }

    fn join(transport: impl Transport + 'static, hello: &Hello) -> Result<Self> {
        let (start, transport) = (transport.now(), Box::new(transport));
        let mut session = Self { replica: Replica::new(start, hello), transport, audited: false };
        while session.replica.view().is_none() {
            if session.transport.now() > start + JOIN_TIMEOUT {
                bail!("the server sent no game within {} s", JOIN_TIMEOUT.as_secs());
            }
            session.wait(JOIN_POLL);
            session.exchange(&Intent::default())?;
        }
        Ok(session)
    }

    pub(crate) fn frame(&mut self, intent: &Intent) -> Result<Seen, Goodbye> {
        self.exchange(intent)?;
        let events = std::iter::from_fn(|| self.replica.poll_event()).collect();
        let view = self.replica.view().expect("a session has joined").clone();
        Ok(Seen { view, events, stats: *self.replica.stats() })
    }

    pub(crate) fn say(&mut self, line: &str) {
        self.replica.say(line);
    }

    /// Whether the server should tell which pose it tested each shot against.
    pub(crate) fn audit(&mut self, on: bool) {
        if std::mem::replace(&mut self.audited, on) != on {
            self.replica.audit(on);
        }
    }

    pub(crate) fn wait(&mut self, span: Duration) {
        self.transport.wait(span);
    }

    /// The host of a staged session.
    pub(crate) fn host(&mut self) -> Option<&mut Host> {
        self.transport.host()
    }

    fn exchange(&mut self, intent: &Intent) -> Result<(), Goodbye> {
        while let Some((at, packet)) = self.transport.receive()? {
            self.replica.handle_packet(at, &packet)?;
        }
        self.replica.frame(self.transport.now(), intent);
        while let Some(packet) = self.replica.poll_transmit() {
            self.transport.send(packet);
        }
        Ok(())
    }
}
