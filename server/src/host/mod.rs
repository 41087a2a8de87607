//! The server's netcode. Packets and a time go in; packets and closes come out.
//!
//! It reads no clock, and does no I/O but on other threads, which load the next map and write replays.

mod admission;
mod aim_bounds;
mod backlog;
mod channel;
mod clients;
mod controls;
mod delay;
mod downloads;
mod filming;
mod held_holes;
mod inbound;
mod kill_cams;
mod lead;
mod levels;
mod lines;
mod pause;
mod queue;
mod recorder;
mod replication;
mod round_trips;
mod seat;
mod throttle;
mod trust;
mod view_bounds;
mod votes;

use std::sync::mpsc::SyncSender;
use std::time::Duration;

use holdover_shared::files::{FileError, Loaded};
use holdover_shared::protocol::{
    Capabilities, Cause, Goodbye, Packet, Phase, RESERVE, ServerMessage,
};
use holdover_shared::time::Tick;

use self::admission::Admission;
pub(crate) use self::admission::Gone;
use self::channel::Time;
use self::clients::Clients;
use self::downloads::Downloads;
use self::kill_cams::KillCams;
pub(crate) use self::lines::Order;
use self::pause::Pause;
use self::votes::Votes;
use crate::allowance::Allowance;
use crate::config::Config;
use crate::game::{Bots, Game, MatchEvent, Message, Mode};
use crate::metrics::Metrics;
use crate::modes;
use crate::rotation::Rotation;
use crate::sight::Culler;

/// How often scores and holes go out.
const PUBLISH_PERIOD: Duration = Duration::from_millis(100);
/// Lines of chat a second from everyone together, and how many are in hand. The longest lines at
/// this rate take less of a link than a full server's snapshots.
const CHAT_LINES_PER_S: u32 = 16;
const CHAT_BURST: u32 = 128;

type Observer = Box<dyn FnMut(&Game, &MatchEvent) + Send>;

/// A connection. Its number is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

#[derive(Clone, Debug)]
pub enum Output {
    Send(PeerId, Packet),
    /// The host has already forgotten this peer.
    Close(PeerId, Goodbye),
}

/// A server without sockets.
///
/// Hand over what has arrived, call [`Host::advance`] and [`Host::feed_downloads`] at each
/// [`Host::next_tick`], and drain [`Host::poll_output`]. Times count from any fixed instant.
pub struct Host {
    pub(crate) metrics: Metrics,
    /// No tick waits for the next level or for the bots' mesh: results last longer, and bots stand.
    pub(crate) in_real_time: bool,
    /// Where admins' commands go.
    pub(crate) orders: Option<SyncSender<Order>>,
    /// While the server is to close after this match: what closes it.
    pub(crate) drained: Option<Box<dyn Fn() + Send>>,
    /// The latest time that it has been told.
    now: Duration,
    pause: Pause,
    votes: Votes,
    config: Config,
    rotation: Rotation,
    level_serial: u32,
    /// The next level follows as soon as it has loaded, whatever the mode says.
    is_moving_on: bool,
    game: Game,
    mode: Box<dyn Mode>,
    /// It was handed over without a name, so it stays whatever the map.
    own_mode: bool,
    bots: Bots,
    admission: Admission,
    clients: Clients,
    downloads: Downloads,
    kill_cams: KillCams,
    chat: Allowance,
    published_at: Duration,
    observers: Vec<Observer>,
}

impl Host {
    /// Loads the files that `config` names. `seed` decides every player's spread.
    pub fn new(config: Config, seed: u64) -> Result<Self, FileError> {
        let rotation = Rotation::load(&config)?;
        Self::playing(rotation, config, seed)
    }

    /// Plays `levels` in turn, and reads no file. They take the place of the config's maps, weapons
    /// and tick rate.
    pub fn from_levels(
        levels: &[Loaded],
        mut config: Config,
        seed: u64,
    ) -> Result<Self, FileError> {
        let alike = levels.iter().all(|level| level.rules.rate == levels[0].rules.rate);
        let Some(rotation) = Rotation::holding(levels).filter(|_| alike) else {
            return Err(config.fault("a host needs one level or more, all at one tick rate"));
        };
        config.rotation = levels.iter().map(|level| level.map.clone()).collect();
        (config.map, config.tick_rate) = (levels[0].map.clone(), levels[0].rules.rate);
        modes::check(&config)?;
        Self::playing(rotation, config, seed)
    }

    fn playing(rotation: Rotation, config: Config, seed: u64) -> Result<Self, FileError> {
        let rewind_cap = Duration::from_millis(config.rewind_cap_ms.into());
        let mut host = Self {
            metrics: Metrics::default(),
            in_real_time: false,
            orders: None,
            drained: None,
            now: Duration::ZERO,
            pause: Pause::default(),
            votes: Votes::default(),
            level_serial: 0,
            is_moving_on: false,
            game: Game::new(rotation.current().rules.clone(), rewind_cap, seed),
            mode: modes::make(rotation.mode(&config), &rotation.terms.over(&config))?,
            own_mode: false,
            bots: Bots::default(),
            admission: Admission::default(),
            clients: Clients::default(),
            downloads: Downloads::default(),
            kill_cams: KillCams::default(),
            chat: Allowance::new(CHAT_LINES_PER_S, CHAT_BURST),
            published_at: Duration::ZERO,
            observers: Vec::new(),
            config,
            rotation,
        };
        host.game.begin(&mut *host.mode);
        host.call_up_bots();
        Ok(host)
    }

    /// A connection has opened. Its hello must follow within seconds.
    pub fn connect(&mut self, now: Duration) -> PeerId {
        if self.next_tick().is_none() {
            // The clock stood while nobody was there, and there is nothing to make up for.
            self.game.tick =
                self.game.tick.max(self.game.rules.rate.tick_at(self.time(now).now) - 1);
            self.advance(now);
        }
        self.admission.open(now)
    }

    /// Ends a connection, or notes that it has ended.
    pub fn disconnect(&mut self, peer: PeerId, goodbye: Goodbye) {
        self.downloads.stop(peer);
        if let Some(seat) = self.clients.seats.remove(&peer)
            && let Some(player) = self.game.leave(&mut *self.mode, seat.id, &goodbye.text)
        {
            self.say(&format!("{} is gone: {goodbye}", player.standing.name));
            self.clients.recorder.part_with(&player);
            self.admission.remember((self.now, seat.ticket), self.score_period(), player);
            self.pass_on_events();
            self.fill_with_bots(None);
            self.check_drain();
            // The clock now stands, and the reel would not fill.
            if self.clients.seats.is_empty() {
                self.clients.recorder.flush(&self.game);
            }
        } else if !self.admission.stop_waiting(peer) {
            return;
        }
        self.clients.outputs.push_back(Output::Close(peer, goodbye));
    }

    /// When [`Host::advance`] next has work. With nobody connected it has none.
    pub fn next_tick(&self) -> Option<Duration> {
        let idle = self.clients.seats.is_empty() && self.admission.waiting() == 0;
        (!idle).then(|| self.pause.next(self.game.rules.rate, self.game.tick))
    }

    /// Runs the ticks that are due. After a stall it makes up for the reserve and skips the rest.
    pub fn advance(&mut self, now: Duration) {
        self.advance_while(now, || true);
    }

    /// Sends more of the map to those who are downloading it. `waiting` tells how many messages to a
    /// peer have yet to go out.
    pub fn feed_downloads(&mut self, now: Duration, waiting: impl Fn(PeerId) -> usize) {
        self.clients
            .seats
            .iter_mut()
            .for_each(|(&peer, seat)| seat.backlog.waiting = waiting(peer));
        let (bundle, rate) = (&self.rotation.current().bundle.bytes, self.config.download_kb_per_s);
        self.downloads.feed(now, bundle, rate, &mut self.clients);
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.clients.outputs.pop_front()
    }

    /// How many items its queues and tables hold, leaving out holes and things.
    pub fn backlog(&self) -> usize {
        let channels = self.clients.seats.values().flat_map(|seat| &seat.channel);
        channels.map(|channel| channel.backlog()).sum::<usize>()
            + self.admission.waiting()
            + self.clients.outputs.len()
            + self.game.history.backlog()
    }

    /// Like [`Host::advance`], but it leaves the ticks after the first for later unless it may `go_on`.
    pub(crate) fn advance_while(&mut self, now: Duration, go_on: impl Fn() -> bool) {
        self.now = self.now.max(now);
        self.follow_pause();
        let (rate, Time { now: time, stands }) = (self.game.rules.rate, self.time(now));
        let due = rate.tick_at(time);
        if due > self.game.tick {
            self.run_tick((self.game.tick + 1).max(due - rate.ticks_in(RESERVE)));
            while self.game.tick < due && go_on() {
                self.run_tick(self.game.tick + 1);
            }
        } else if !stands {
            return;
        }
        self.count_votes();
        self.turn_the_rotation();
        if now >= self.published_at + PUBLISH_PERIOD {
            self.published_at = now;
            self.publish();
            self.publish_prompts();
            self.repeat_countdown();
        }
        self.drop_the_silent(now);
        self.drop_the_outdated();
        self.game.publish_things();
        if !stands {
            self.hide_players();
        }
        self.clients.broadcast_news(&mut self.game);
        if self.published_at == now {
            self.clients.release_holes(&self.game);
            self.keep_recording();
        }
        self.clients.catch_up(&self.game);
        match stands {
            true => self.clients.send_stills(time, &self.game),
            false => self.clients.send_snapshots(time, &self.game),
        }
    }

    /// The match's own, at the host's time `now`.
    fn time(&self, now: Duration) -> Time {
        Time { now: self.pause.time(now, self.game.rules.rate), stands: self.is_paused() }
    }

    /// A match that is being played ends here, without its results.
    pub(crate) fn end_match(&mut self) {
        self.game.end_match();
        self.pass_on_events();
    }

    fn run_tick(&mut self, tick: Tick) {
        self.game.begin_tick(&mut *self.mode, tick);
        let channels = self.clients.seats.values_mut().filter_map(|seat| seat.channel.as_mut());
        channels.for_each(|channel| channel.run_commands(&mut self.game));
        self.bots.play(&mut self.game, self.in_real_time);
        let rulings = self.game.end_tick(&mut *self.mode);
        self.film(&rulings);
        for ruling in rulings {
            if ruling.verdict.void.is_none() && !self.game.is_bot(ruling.shooter) {
                self.metrics.rewind_seconds.observe(f64::from(ruling.verdict.rewind_ms) / 1000.0);
            }
            self.clients.answer(tick, ruling);
        }
        self.pass_on_events();
        self.kill_cams.cut_next(&mut self.game);
    }

    /// A range is no match, and there everyone is sent.
    fn hide_players(&mut self) {
        if !self.config.hide_players || self.game.status.phase == Phase::Free {
            self.clients.culler = None;
        } else if self.clients.culler.is_none() && !self.clients.seats.is_empty() {
            self.clients.culler = Some(Culler::new(self.game.rules.map.clone(), self.in_real_time));
        }
        self.clients.draw_veils(&mut self.game);
    }

    fn pass_on_events(&mut self) {
        self.game.tell_mode(&mut *self.mode);
        for event in std::mem::take(&mut self.game.told) {
            self.review(&event);
            self.observers.iter_mut().for_each(|observer| observer(&self.game, &event));
        }
    }

    fn publish(&mut self) {
        self.rotation.next_name().clone_into(&mut self.game.status.next_map);
        self.game.publish();
    }

    fn publish_prompts(&mut self) {
        for peer in Vec::from_iter(self.clients.seats.keys().copied()) {
            let prompt = self.prompt_for(peer);
            let seat = self.clients.seats.get_mut(&peer).filter(|seat| seat.prompt != prompt);
            let message = Message::Second(ServerMessage::Prompt(prompt.clone()));
            if let Some(seat) = seat
                && seat.reads(&message)
                && seat.backlog.admits(&message)
            {
                seat.prompt = prompt;
                self.clients.send(peer, message.encode());
            }
        }
    }

    /// Whether a client with these can play this level in this mode.
    fn check_capabilities(&self, capabilities: Capabilities) -> Result<(), Goodbye> {
        if self.game.needs_updated_clients() && !capabilities.has(Capabilities::OPEN_MODES) {
            let text = "this server's mode needs a newer game: update Holdover";
            return Err(Goodbye::new(Cause::Version, text));
        }
        capabilities.check(&self.game.rules)
    }

    fn drop_the_outdated(&mut self) {
        let seats = self.clients.seats.iter();
        let outdated = seats.filter_map(|(&peer, seat)| {
            Some((peer, self.check_capabilities(seat.capabilities).err()?))
        });
        for (peer, goodbye) in Vec::from_iter(outdated) {
            self.disconnect(peer, goodbye);
        }
    }

    /// Drops those who never said hello, and those who keep a seat without playing.
    fn drop_the_silent(&mut self, now: Duration) {
        let late = self.admission.overdue(now).map(|peer| (peer, "no hello arrived in time"));
        let silent = self.clients.seats.iter().filter(|(_, seat)| seat.is_abandoned(now));
        let silent = silent.map(|(&peer, _)| (peer, "the game stopped responding"));
        for (peer, text) in Vec::from_iter(late.chain(silent)) {
            self.disconnect(peer, Goodbye::new(Cause::TimedOut, text));
        }
    }
}
