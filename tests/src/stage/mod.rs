//! The scenario API: a server, its clients and a clock, the same over either back end.

mod convergence;
mod faults;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hasher};
use std::net::SocketAddr;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use glam::Vec3;
use holdover_server::{Config, Game, Host, Player};
use holdover_shared::files::Shelf;
use holdover_shared::link::Faults;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Cause, Goodbye, Key, Packet};
use holdover_shared::quic::Address;
use holdover_shared::sim::Aim;
use indicatif::ProgressBar;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::backend::{Backend, Real, Simulated};
use crate::client::{Client, Guest};
use crate::tally::{Figures, Tally};
use crate::wounds::Wounds;

/// How long [`Stage::until`] waits, in seconds.
const PATIENCE_S: f64 = 30.0;
/// How often it looks, in seconds.
const GLANCE_S: f64 = 0.01;
/// Guests take these frame rates in turn.
const FRAME_RATES: [f64; 4] = [144.0, 60.0, 240.0, 90.0];

#[derive(Clone, Debug)]
pub struct Setup {
    pub seed: u64,
    pub virtual_time: bool,
    /// What the virtual clock reads at the start.
    pub start: Duration,
    /// The link that guests get, and the numbers that a scenario scales itself by.
    pub link: Faults,
    pub players: usize,
    pub seconds: f64,
    pub server: Config,
    /// Counts the milliseconds played.
    pub progress: ProgressBar,
}

impl Setup {
    /// Virtual time, a perfect link and a server in the range mode with room for everyone.
    pub fn simulated(seed: u64) -> Self {
        let mut server = Config::default();
        (server.max_players, server.mode) = (128, Some(ModeName::Range));
        let (start, link, progress) = (Duration::ZERO, Faults::NONE, ProgressBar::hidden());
        Self { seed, virtual_time: true, start, link, players: 2, seconds: 10.0, server, progress }
    }

    /// The same over real QUIC on loopback.
    pub fn real(seed: u64) -> Self {
        Self { virtual_time: false, ..Self::simulated(seed) }
    }
}

/// A client on a stage. Index the stage with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Who(usize);

pub struct Stage {
    pub setup: Setup,
    /// For a scenario's own random choices.
    pub dice: Pcg64,
    /// A scenario's own figures, by name.
    pub notes: Vec<(&'static str, f64)>,
    /// Where all its clients find their maps.
    pub shelf: Shelf,
    backend: Box<dyn Backend>,
    /// If the server is this stage's own.
    wounds: Option<Wounds>,
    clients: Vec<Client>,
    frames: BinaryHeap<Reverse<(Duration, Who)>>,
    trace: DefaultHasher,
}

impl Stage {
    /// Starts a server of its own.
    pub fn new(setup: Setup) -> Result<Self> {
        let mut host = Host::new(setup.server.clone(), setup.seed)?;
        let wounds = Wounds::dealt_by(&mut host);
        let backend: Box<dyn Backend> = match setup.virtual_time {
            true => Box::new(Simulated::new(host, setup.start)),
            false => Box::new(Real::hosting(host)?),
        };
        Ok(Self::on(backend, Some(wounds), setup))
    }

    /// Uses a server that is already running. What needs its `Host` is then out of reach.
    pub fn visiting(address: &Address, setup: Setup) -> Result<Self> {
        Ok(Self::on(Box::new(Real::visiting(address)?), None, setup))
    }

    /// Starts again with a server that `change` sets up, and nobody on it.
    pub fn restart(&mut self, change: impl FnOnce(&mut Config)) -> Result<()> {
        let mut setup = self.setup.clone();
        change(&mut setup.server);
        *self = Self::new(setup)?;
        Ok(())
    }

    fn on(backend: Box<dyn Backend>, wounds: Option<Wounds>, setup: Setup) -> Self {
        let (dice, trace) = (Pcg64::seed_from_u64(setup.seed), DefaultHasher::new());
        let (notes, clients, frames) = (Vec::new(), Vec::new(), BinaryHeap::new());
        Self {
            setup,
            dice,
            notes,
            shelf: Shelf::default(),
            backend,
            wounds,
            clients,
            frames,
            trace,
        }
    }

    /// Someone on the setup's link, with a frame rate and a clock drift of their own.
    pub fn guest(&mut self, name: &str) -> Guest {
        Guest {
            name: name.to_owned(),
            password: self.setup.server.password.clone(),
            spectate: false,
            ticket: 0,
            link: self.setup.link,
            frames_per_second: FRAME_RATES[self.clients.len() % FRAME_RATES.len()],
            drift: self.dice.random_range(-2e-4..2e-4),
        }
    }

    /// Starts to connect, and returns at once.
    pub fn admit(&mut self, guest: Guest) -> Result<Who> {
        let who = Who(self.clients.len());
        self.backend.open(who.0, guest.link, self.dice.random())?;
        let phase = Duration::from_secs_f64(self.dice.random::<f64>() / guest.frames_per_second);
        self.frames.push(Reverse((self.now() + phase, who)));
        let key = Key::from_words(&format!("harness {} {}", self.setup.seed, who.0));
        self.clients.push(Client::new(who.0, guest, key, self.wounds.clone()));
        Ok(who)
    }

    /// Connects, and waits for the first frame.
    pub fn join(&mut self, name: &str) -> Result<Who> {
        let guest = self.guest(name);
        self.join_as(guest)
    }

    pub fn join_as(&mut self, guest: Guest) -> Result<Who> {
        let who = self.admit(guest)?;
        self.await_joins(&[who]).map(|()| who)
    }

    /// As the holder of a key, or with none as a game of the first release would. It returns once the
    /// server has let it in or turned it away.
    pub fn knock(&mut self, name: &str, key: Option<Key>) -> Result<Who> {
        let guest = self.guest(name);
        let who = self.admit(guest)?;
        self[who].key = key;
        self.until("the server answers", |stage| {
            stage[who].is_playing() || stage[who].goodbye.is_some()
        })?;
        Ok(who)
    }

    /// Joins the setup's number of players at once, each as `dress` alters them.
    pub fn join_all(&mut self, mut dress: impl FnMut(&mut Guest)) -> Result<Vec<Who>> {
        let mut everyone = Vec::new();
        for number in 1..=self.setup.players {
            let mut guest = self.guest(&format!("Player {number}"));
            dress(&mut guest);
            everyone.push(self.admit(guest)?);
            self.run(GLANCE_S);
        }
        self.await_joins(&everyone).map(|()| everyone)
    }

    fn await_joins(&mut self, joining: &[Who]) -> Result<()> {
        let answered = |client: &Client| client.is_playing() || client.goodbye.is_some();
        let downloaded = |stage: &Self| joining.iter().map(|&who| stage[who].downloaded()).max();
        while !joining.iter().all(|&who| answered(&self[who])) {
            let before = downloaded(self);
            self.until("the server answers, or sends more of its map", |stage| {
                downloaded(stage) != before || joining.iter().all(|&who| answered(&stage[who]))
            })?;
        }
        for client in joining.iter().map(|&who| &self[who]) {
            if let Some(goodbye) = &client.goodbye {
                bail!("{} could not join: {goodbye}", client.guest.name);
            }
        }
        Ok(())
    }

    pub fn leave(&mut self, who: Who) {
        self.clients[who.0].end(&mut *self.backend, Goodbye::new(Cause::Left, "left the game"));
    }

    /// Those who have joined and are still connected.
    pub fn playing(&self) -> Vec<Who> {
        (0..self.clients.len()).map(Who).filter(|&who| self[who].is_playing()).collect()
    }

    pub fn now(&self) -> Duration {
        self.backend.now()
    }

    /// Lets everyone play for a while.
    pub fn run(&mut self, seconds: f64) {
        let mut counted = self.now();
        let end = counted + Duration::from_secs_f64(seconds);
        while let Some(&Reverse((due, who))) = self.frames.peek().filter(|next| next.0.0 <= end) {
            self.frames.pop();
            self.backend.wait_until(due);
            let client = &mut self.clients[who.0];
            if client.goodbye.is_none() {
                client.run_frame(&mut *self.backend, &mut self.shelf, &mut self.trace);
                let next = due + Duration::from_secs_f64(1.0 / client.guest.frames_per_second);
                self.frames.push(Reverse((next.max(self.backend.now()), who)));
            }
            if due > counted + Duration::from_millis(100) {
                self.setup.progress.inc(100);
                counted += Duration::from_millis(100);
            }
        }
        self.backend.wait_until(end);
        self.setup.progress.inc((end - counted).as_millis() as u64);
    }

    /// Plays until `condition` holds. `what` completes "waited until ..." if it never does.
    pub fn until(
        &mut self,
        what: &str,
        mut condition: impl FnMut(&mut Self) -> bool,
    ) -> Result<()> {
        let deadline = self.now() + Duration::from_secs_f64(PATIENCE_S);
        while !condition(self) {
            ensure!(self.now() < deadline, "waited {PATIENCE_S} s in vain until {what}");
            self.run(GLANCE_S);
        }
        Ok(())
    }

    /// Reads or alters the server, between two ticks. Panics on a stage that is only visiting.
    pub fn host<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Host) -> R + Send + 'static,
    ) -> R {
        let (reply, result) = std::sync::mpsc::channel();
        self.backend.with_host(Box::new(move |host| drop(reply.send(job(host)))));
        result.recv().expect("the server is this stage's own")
    }

    /// The same for its match, as a mode would.
    pub fn with_game<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Game) -> R + Send + 'static,
    ) -> R {
        self.host(|host| host.with_game(job))
    }

    /// The server's record of a player who is connected.
    pub fn on_server(&mut self, who: Who) -> Player {
        let id = self[who].id();
        self.host(move |host| host.players()[&id].clone())
    }

    /// Where its own server listens, over real QUIC.
    pub fn address(&self) -> Option<SocketAddr> {
        self.backend.address()
    }

    /// Starts a new life at `feet`, facing `yaw` degrees, and waits until the client sees it.
    pub fn place(&mut self, who: Who, feet: Vec3, yaw: f32) -> Result<()> {
        let id = self[who].id();
        let life = self.host(move |host| {
            host.teleport(id, feet, Aim::from_degrees(yaw, 0.0), false);
            host.players()[&id].state.life
        });
        self.until("the teleport arrives", |stage| stage[who].view().state.life == life)
    }

    /// Sends any bytes at all in a client's name.
    pub fn inject(&mut self, who: Who, packet: Packet) {
        self[who].cheated = true;
        self.backend.send(who.0, packet);
    }

    /// Starts the figures afresh.
    pub fn measure(&mut self) {
        self.clients.iter_mut().for_each(|client| client.tally.restart());
    }

    /// The sum over all honest clients.
    pub fn tally(&self) -> Tally {
        let mut sum = Tally::default();
        self.clients
            .iter()
            .filter(|client| !client.cheated)
            .for_each(|client| sum += &client.tally);
        sum
    }

    pub fn figures(&self) -> Figures {
        self.tally().figures()
    }

    /// A hash of every packet that any client has received, and of when it did.
    pub fn trace(&self) -> u64 {
        self.trace.finish()
    }
}

impl Index<Who> for Stage {
    type Output = Client;
    fn index(&self, who: Who) -> &Client {
        &self.clients[who.0]
    }
}

impl IndexMut<Who> for Stage {
    fn index_mut(&mut self, who: Who) -> &mut Client {
        &mut self.clients[who.0]
    }
}
