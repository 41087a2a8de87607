//! The game's one source of frames: none, one that is being joined, or a server or a replay. Joining
//! and leaving run on threads of their own, so the window never waits for either.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use bevy::math::{Vec2, Vec3};
use holdover_server::Config;
use holdover_shared::files::FileError;
use holdover_shared::map::{Viewpoint, facing};
use holdover_shared::protocol::{Hello, Key};
use holdover_shared::quic::Invitation;
use holdover_shared::replica::Intent;
use holdover_shared::sim::Pose;

use super::{Failure, Screening, Session};
use crate::frame::{CurrentFrame, Wait};
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Solo(Box<Config>),
    Host(Box<Config>),
    Join { invitation: Invitation, password: String },
    Watch(PathBuf),
}

pub(crate) enum Source {
    Server(Box<Session>),
    Replay(Box<Screening>),
}

pub(crate) struct Connector {
    /// The last that was tried.
    pub(crate) plan: Option<Plan>,
    pub(crate) spectate: bool,
    /// Until the menu takes it.
    pub(crate) failure: Option<Failure>,
    /// With a fault in its file, the player has no id.
    pub(crate) key: Result<Key, FileError>,
    folder: PathBuf,
    ticket: u64,
    state: State,
    /// With where it is seen from.
    backdrop: Option<(Session, Option<Viewpoint>)>,
    leaving: Option<JoinHandle<()>>,
}

enum State {
    Idle,
    /// The thread gives up once nobody else holds its progress.
    Joining(JoinHandle<Result<Source>>, Arc<Mutex<Wait>>),
    /// With whether that is news.
    Playing(Source, bool),
}

impl Connector {
    /// `folder` is the data folder.
    pub(crate) fn new(folder: &Path) -> Self {
        let (plan, spectate, failure, backdrop, leaving) = Default::default();
        let (key, folder, ticket) =
            (Key::load_or_create(folder), folder.to_owned(), rand::random());
        Self { plan, spectate, failure, key, folder, ticket, state: State::Idle, backdrop, leaving }
    }

    /// One whose source has had its first frame.
    pub(crate) fn playing(folder: &Path, source: Source) -> Self {
        let mut connector = Self::new(folder);
        connector.state = State::Playing(source, true);
        connector
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn source(&mut self) -> Option<&mut Source> {
        if let State::Playing(source, _) = &mut self.state { Some(source) } else { None }
    }

    pub(crate) fn session(&mut self) -> Option<&mut Session> {
        if let Source::Server(session) = self.source()? { Some(session) } else { None }
    }

    pub(crate) fn start(&mut self, mut plan: Plan, settings: &Settings) {
        if let Plan::Solo(config) | Plan::Host(config) = &mut plan {
            settings.replays.apply(&self.folder, config);
        }
        self.leave();
        self.plan = Some(plan.clone());
        let first = if matches!(plan, Plan::Watch(_)) { Wait::Map } else { Wait::Server };
        let (folder, progress) = (self.folder.clone(), Arc::new(Mutex::new(first)));
        let (watched, leaving) = (Arc::downgrade(&progress), self.leaving.take());
        let hello = Hello {
            spectate: self.spectate,
            ticket: self.ticket,
            ..Hello::new(&settings.name, "")
        };
        let key = self.key.as_ref().ok().cloned();
        let join = move || {
            // The last game may still hold the port or the data folder.
            leaving.into_iter().for_each(|thread| drop(thread.join()));
            let mut session = match plan {
                Plan::Solo(config) => Session::solo(*config, None, false, &hello)?,
                Plan::Host(config) => Session::hosting(*config, &folder, &hello, key.as_ref())?,
                Plan::Join { invitation, password } => Session::online(
                    &invitation,
                    &folder,
                    &Hello { password, ..hello },
                    key.as_ref(),
                )?,
                Plan::Watch(path) => return Ok(Source::Replay(Box::new(Screening::open(&path)?))),
            };
            session.await_level(|wait| {
                let progress = watched.upgrade().context("cancelled")?;
                *progress.lock().unwrap_or_else(PoisonError::into_inner) = wait;
                Ok(())
            })?;
            Ok(Source::Server(Box::new(session)))
        };
        self.state = State::Joining(spawn(join), progress);
    }

    /// Leaves the game, or gives up joining it.
    pub(crate) fn leave(&mut self) {
        let (state, earlier) =
            (std::mem::replace(&mut self.state, State::Idle), self.leaving.take());
        self.leaving = match state {
            State::Idle => earlier,
            State::Playing(source, _) => Some(spawn(|| drop(source))),
            // A server that does not answer must not hold up the next game.
            State::Joining(..) if matches!(self.plan, Some(Plan::Join { .. })) => None,
            State::Joining(thread, _) => Some(spawn(|| drop(thread.join()))),
        };
    }

    pub(super) fn lose(&mut self, failure: Failure) {
        self.leave();
        self.failure = Some(failure);
    }

    /// Returns whether a game has just begun.
    pub(super) fn poll(&mut self) -> bool {
        if matches!(&self.state, State::Joining(thread, _) if thread.is_finished())
            && let State::Joining(thread, _) = std::mem::replace(&mut self.state, State::Idle)
        {
            match thread.join().expect("joining panicked") {
                Ok(source) => self.state = State::Playing(source, true),
                Err(error) => self.failure = Some(Failure::of(&error)),
            }
        }
        if let State::Playing(_, news) = &mut self.state { std::mem::take(news) } else { false }
    }

    pub(super) fn wait(&self) -> Option<Wait> {
        let State::Joining(_, progress) = &self.state else { return None };
        Some(*progress.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The range behind the title, `elapsed` later.
    pub(crate) fn backdrop(&mut self, elapsed: Duration) -> Result<CurrentFrame> {
        let (session, title) = match &mut self.backdrop {
            Some(backdrop) => backdrop,
            none => {
                let watcher = Hello { spectate: true, ..Hello::default() };
                let mut session = Session::staged(Config::default(), &watcher)?;
                let title = session.first_frame()?.rules.map.viewpoints.get("title").copied();
                none.insert((session, title))
            }
        };
        session.wait(elapsed.min(Duration::from_millis(100)));
        if let Some(Viewpoint { at, yaw, pitch, .. }) = *title {
            // It drifts from side to side, and keeps its eye on the same spot.
            let drift = (session.now().as_secs_f64() * 0.07).sin() as f32;
            let degrees = Vec2::new(yaw - 5.0 * drift, pitch);
            let aside = facing(degrees.map(f32::to_radians)) * Vec3::NEG_X * 2.0 * drift;
            session.fly_to(Pose { feet: at + aside, ..Pose::default() }.eye(), degrees);
        }
        session.frame(&Intent::default())?.context("a replica keeps its last view")
    }
}

/// The server hears of a leaving before the process ends.
impl Drop for Connector {
    fn drop(&mut self) {
        self.leaving.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}

fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    std::thread::Builder::new()
        .name("link".into())
        .spawn(work)
        .expect("the system can start a thread")
}
