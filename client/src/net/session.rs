//! A seat in a match: the replica, whatever carries its packets, and where it finds its maps.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use holdover_server::{Config, Host};
use holdover_shared::files::Shelf;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Goodbye, Hello, Request, Said};
use holdover_shared::quic::Address;
use holdover_shared::replica::{Intent, Replica};
use indicatif::{ProgressBar, ProgressStyle};

use super::transport::{Quic, Staged, Transport};
use crate::state::Seen;

/// How long a server may keep a client waiting without any progress.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_PERIOD: Duration = Duration::from_millis(5);

/// It exists only once the server has let it in.
pub(crate) struct Session {
    replica: Replica,
    transport: Box<dyn Transport>,
    shelf: Shelf,
    audited: bool,
}

impl Session {
    /// `folder` holds the known servers and the cache of maps.
    pub(crate) fn online(address: &Address, folder: &Path, hello: &Hello) -> Result<Self> {
        Self::join(Quic::online(address, folder)?, Shelf::in_folder(folder), hello)
            .with_context(|| format!("cannot join {address}"))
    }

    /// On a server of its own, over real QUIC on loopback.
    pub(crate) fn solo(
        config: Config,
        link: Option<Faults>,
        watch: bool,
        hello: &Hello,
    ) -> Result<Self> {
        let (host, shelf) = own_host(config, rand::random())?;
        Self::join(Quic::solo(host, link, watch)?, shelf, hello)
    }

    /// On a host of its own, in a time that passes only in [`Session::wait`]. It always plays alike.
    pub(crate) fn staged(config: Config, hello: &Hello) -> Result<Self> {
        let (host, shelf) = own_host(config, 0)?;
        Self::join(Staged::new(host), shelf, hello)
    }

    fn join(transport: impl Transport + 'static, shelf: Shelf, hello: &Hello) -> Result<Self> {
        let mut session = Self {
            replica: Replica::new(hello),
            transport: Box::new(transport),
            shelf,
            audited: false,
        };
        session.wait_for(|replica| replica.stats().bytes_in > 0)?;
        Ok(session)
    }

    /// Waits for the map and a first snapshot, with a progress bar if there is a terminal.
    pub(crate) fn first_frame(&mut self) -> Result<Seen> {
        self.wait_for(|replica| replica.view().is_some())?;
        self.frame(&Intent::default())?.context("a replica keeps its last view")
    }

    /// There is no frame until the map and a first snapshot have come.
    pub(crate) fn frame(&mut self, intent: &Intent) -> Result<Option<Seen>, Goodbye> {
        self.exchange(intent)?;
        let Some(view) = self.replica.view().cloned() else { return Ok(None) };
        let events = std::iter::from_fn(|| self.replica.poll_event()).collect();
        Ok(Some(Seen { view, events, intent: *intent, stats: *self.replica.stats() }))
    }

    pub(crate) fn download_progress(&self) -> Option<(usize, usize)> {
        self.replica.download_progress()
    }

    pub(crate) fn say(&mut self, line: &Said) {
        self.replica.say(line);
    }

    pub(crate) fn ask(&mut self, request: Request) {
        self.replica.ask(request);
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

    fn wait_for(&mut self, done: fn(&Replica) -> bool) -> Result<()> {
        let style = ProgressStyle::with_template("map {wide_bar} {bytes} of {total_bytes}")?;
        let (bar, mut since) = (ProgressBar::no_length().with_style(style), self.transport.now());
        while !done(&self.replica) {
            self.wait(POLL_PERIOD);
            self.exchange(&Intent::default())?;
            if let Some((bytes, total)) =
                self.download_progress().filter(|now| now.0 as u64 != bar.position())
            {
                bar.set_length(total as u64);
                bar.set_position(bytes as u64);
                since = self.transport.now();
            }
            ensure!(
                self.transport.now() < since + PATIENCE,
                "the server sent no game for {PATIENCE:?}"
            );
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn exchange(&mut self, intent: &Intent) -> Result<(), Goodbye> {
        while let Some((at, packet)) = self.transport.receive()? {
            self.replica.handle_packet(at, &packet)?;
        }
        self.shelf.serve(&mut self.replica)?;
        self.replica.frame(self.transport.now(), intent);
        while let Some(packet) = self.replica.poll_transmit() {
            self.transport.send(packet);
        }
        Ok(())
    }
}

/// A host, and a shelf that shares its map. The map's warnings go to the terminal.
fn own_host(config: Config, seed: u64) -> Result<(Host, Shelf)> {
    let host = Host::new(config, seed)?;
    let level = host.level();
    level.rules.map.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let shelf = Shelf::holding(level.bundle.id, level.rules.map.clone());
    Ok((host, shelf))
}
