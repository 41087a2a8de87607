//! A seat in a match: the replica, whatever carries its packets, and where it finds its maps.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bevy::math::{Vec2, Vec3};
use holdover_server::admin::Station;
use holdover_server::{Config, Host};
use holdover_shared::files::Shelf;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Goodbye, Hello, Key, Request, Said};
use holdover_shared::quic::Invitation;
use holdover_shared::replica::{Event, Frame, Intent, Replica, Usable};
use holdover_shared::sim::PlayerId;
use indicatif::{ProgressBar, ProgressStyle};

use super::director::Director;
use super::transport::{Quic, Staged, Transport};
use crate::frame::{CurrentFrame, Wait};

/// How long a server may keep a client waiting without any progress.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_PERIOD: Duration = Duration::from_millis(5);

/// It exists only once the server has let it in.
pub(crate) struct Session {
    /// Those whose chat is not shown, for as long as they stay.
    pub(crate) muted: BTreeSet<PlayerId>,
    replica: Replica,
    transport: Box<dyn Transport>,
    shelf: Shelf,
    director: Director,
    /// When the last frame was made.
    framed_at: Duration,
    audited: bool,
    /// The last that was asked for.
    name: String,
    heard_at: Duration,
    /// The events of frames that passed during a wait.
    unshown: Vec<Event>,
}

impl Session {
    /// `folder` holds the known servers and the cache of maps.
    /// The ticket in `hello` stays secret: each server gets one of its own that follows from it.
    pub(crate) fn online(
        invitation: &Invitation,
        folder: &Path,
        hello: &Hello,
        key: Option<&Key>,
    ) -> Result<Self> {
        let quic = Quic::online(invitation, folder)?;
        let hello = Hello { ticket: quic.fingerprint.ticket(hello.ticket), ..hello.clone() };
        Self::join(quic, Shelf::in_folder(folder), &hello, key)
            .with_context(|| format!("cannot join {}", invitation.first()))
    }

    /// On a server of its own, over real QUIC on loopback.
    pub(crate) fn solo(
        config: Config,
        link: Option<Faults>,
        watch: bool,
        hello: &Hello,
    ) -> Result<Self> {
        let (host, shelf) = own_host(config, rand::random())?;
        Self::join(Quic::solo(host, link, watch)?, shelf, hello, None)
    }

    /// On a server of its own that others can join, with the identity and the bans in `folder`.
    /// Its host is its admin.
    pub(crate) fn hosting(
        mut config: Config,
        folder: &Path,
        hello: &Hello,
        key: Option<&Key>,
    ) -> Result<Self> {
        config.players.admins = Vec::from_iter(key.map(Key::id)).into();
        let hello = Hello { password: config.password.clone(), ..hello.clone() };
        let quic = Quic::hosting(config, folder)?;
        let shelf = quic.hosted().context("it hosts")?.server.with_host(|host| shelf_of(host));
        Self::join(quic, shelf, &hello, key)
    }

    /// On a host of its own, in a time that passes only in [`Session::wait`]. It always plays alike.
    pub(crate) fn staged(config: Config, hello: &Hello) -> Result<Self> {
        let (host, shelf) = own_host(config, 0)?;
        Self::join(Staged::new(host), shelf, hello, None)
    }

    fn join(
        transport: impl Transport + 'static,
        shelf: Shelf,
        hello: &Hello,
        key: Option<&Key>,
    ) -> Result<Self> {
        let proving = |key| Replica::with_key(hello, key, transport.binding());
        let mut session = Self {
            muted: BTreeSet::new(),
            replica: key.map_or_else(|| Replica::new(hello), proving),
            transport: Box::new(transport),
            shelf,
            director: Director::default(),
            framed_at: Duration::ZERO,
            audited: false,
            name: hello.name.clone(),
            heard_at: Duration::ZERO,
            unshown: Vec::new(),
        };
        session.wait_for(|replica| replica.stats().bytes_in > 0, |_| Ok(()))?;
        Ok(session)
    }

    /// Waits for the map and a first snapshot, with a progress bar if there is a terminal.
    pub(crate) fn first_frame(&mut self) -> Result<CurrentFrame> {
        let style = ProgressStyle::with_template("map {wide_bar} {bytes} of {total_bytes}")?;
        let bar = ProgressBar::no_length().with_style(style);
        self.await_level(|wait| {
            if let Wait::Download(bytes, total) = wait {
                bar.set_length(total as u64);
                bar.set_position(bytes as u64);
            }
            Ok(())
        })?;
        bar.finish_and_clear();
        self.frame(&Intent::default())?.context("a replica keeps its last view")
    }

    /// There is no frame until the map and a first snapshot have come.
    pub(crate) fn frame(&mut self, intent: &Intent) -> Result<Option<CurrentFrame>, Goodbye> {
        let now = self.transport.now();
        let dt = now.saturating_sub(std::mem::replace(&mut self.framed_at, now));
        self.replica.look_from(self.director.direct(intent, dt.as_secs_f32().min(0.25)));
        let Some(mut frame) = self.exchange(intent)? else { return Ok(None) };
        if !frame.is_kill_cam() {
            self.director.review(&frame);
        }
        frame.events.splice(..0, self.unshown.drain(..));
        self.muted.retain(|id| frame.standings.contains_key(id));
        frame.events.retain(
            |own| !matches!(own, Event::Chat { from: Some(id), .. } if self.muted.contains(id)),
        );
        Ok(Some(CurrentFrame(frame)))
    }

    /// The same without a frame. An error from `report` ends the wait.
    pub(super) fn await_level(&mut self, report: impl FnMut(Wait) -> Result<()>) -> Result<()> {
        self.wait_for(|replica| replica.view().is_some(), report)?;
        if self.transport.host().is_none() {
            self.shelf.build_in_background();
        }
        Ok(())
    }

    pub(super) fn wait_for_level(&self) -> Option<Wait> {
        let download =
            self.replica.download_progress().map(|(done, total)| Wait::Download(done, total));
        self.replica.is_loading().then(|| download.unwrap_or(Wait::Map))
    }

    pub(super) fn now(&self) -> Duration {
        self.transport.now()
    }

    pub(super) fn silence(&self) -> Duration {
        self.transport.now().saturating_sub(self.heard_at)
    }

    /// Stops or starts the clock of a solo game. Returns whether it stands still.
    pub(super) fn freeze(&mut self, wanted: bool) -> bool {
        self.transport.freeze(wanted)
    }

    /// The server, if it is this game's own and others can join it.
    pub(crate) fn hosted(&self) -> Option<&Station> {
        self.transport.hosted()
    }

    /// Takes a new name whenever `setting` changes.
    pub(super) fn follow_name(&mut self, setting: &str) {
        if self.name != setting {
            setting.clone_into(&mut self.name);
            self.replica.rename(setting);
        }
    }

    /// Puts a spectator's camera somewhere. `degrees` are to the left of -Z, and up.
    pub(crate) fn fly_to(&mut self, eye: Vec3, degrees: Vec2) {
        self.director.fly_to(eye, degrees.map(f32::to_radians));
    }

    pub(crate) fn say(&mut self, line: &Said) {
        self.replica.say(line);
    }

    pub(crate) fn ask(&mut self, request: Request) {
        self.replica.ask(request);
    }

    pub(crate) fn use_it(&mut self, usable: Usable) {
        self.replica.use_it(usable);
    }

    /// Whether the server should tell which pose it tested each shot against.
    pub(crate) fn audit(&mut self, on: bool) {
        if std::mem::replace(&mut self.audited, on) != on {
            self.replica.audit(on);
        }
    }

    pub(crate) fn want_kill_cam(&mut self, wanted: bool) {
        self.replica.want_kill_cam(wanted);
    }

    pub(crate) fn wait(&mut self, span: Duration) {
        self.transport.wait(span);
    }

    /// The host of a staged session.
    pub(crate) fn host(&mut self) -> Option<&mut Host> {
        self.transport.host()
    }

    fn wait_for(
        &mut self,
        done: fn(&Replica) -> bool,
        mut report: impl FnMut(Wait) -> Result<()>,
    ) -> Result<()> {
        let (mut last, mut since) = (None, self.transport.now());
        while !done(&self.replica) {
            self.wait(POLL_PERIOD);
            let frame = self.exchange(&Intent::default())?;
            self.unshown.extend(frame.into_iter().flat_map(|frame| frame.events));
            let wait = self.wait_for_level().unwrap_or(Wait::Map);
            if last.replace(wait) != Some(wait) {
                since = self.transport.now();
            }
            report(wait)?;
            ensure!(
                self.transport.now() < since + PATIENCE,
                "the server sent no game for {PATIENCE:?}"
            );
        }
        Ok(())
    }

    fn exchange(&mut self, intent: &Intent) -> Result<Option<Frame>, Goodbye> {
        while let Some((at, packet)) = self.transport.receive()? {
            self.heard_at = at;
            self.replica.handle_packet(at, &packet)?;
        }
        self.shelf.serve(&mut self.replica)?;
        let frame = self.replica.advance(self.transport.now(), intent);
        while let Some(packet) = self.replica.poll_transmit() {
            self.transport.send(packet);
        }
        Ok(frame)
    }
}

/// A host, and a shelf that shares its map. The map's warnings go to the terminal.
fn own_host(config: Config, seed: u64) -> Result<(Host, Shelf)> {
    let host = Host::new(config, seed)?;
    host.level().rules.map.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let shelf = shelf_of(&host);
    Ok((host, shelf))
}

fn shelf_of(host: &Host) -> Shelf {
    Shelf::holding(host.level().bundle.id, host.level().rules.map.clone())
}
