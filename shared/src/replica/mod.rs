//! The client's netcode. Packets, intents and a time go in; packets and [`Frame`]s come out.
//!
//! It does no I/O and reads no clock. Times count from any fixed instant. In each frame:
//!
//! 1. Hand over what has arrived, with [`Replica::handle_packet`].
//! 2. Let a [`Shelf`](crate::files::Shelf) find the map, or offer one with [`Replica::offer_map`].
//! 3. Call [`Replica::advance`], and show the frame.
//! 4. Send what [`Replica::poll_transmit`] gives.

mod command_clock;
mod controls;
mod delay;
mod event;
mod flights;
mod frame;
mod kill_cam;
mod ledger;
mod loading;
mod overlay;
mod pause;
mod play;
mod prediction;
mod projector;
mod snapshots;
mod stats;
mod vantage;
mod view_clock;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

pub(crate) use self::controls::Controls;
pub use self::controls::Intent;
pub use self::event::{Event, Shot};
pub use self::flights::{Blast, Projectile};
pub use self::frame::{Death, Frame, Hindsight, Usable};
use self::kill_cam::KillCam;
pub(crate) use self::ledger::Ledger;
use self::loading::Loading;
pub(crate) use self::overlay::Overlay;
use self::pause::Pause;
use self::play::Play;
pub(crate) use self::projector::Projector;
use self::snapshots::Snapshots;
pub use self::stats::Stats;
pub use self::vantage::Vantage;
use crate::map::{Edition, Map, MapId};
use crate::protocol::{
    Binding, Capabilities, ClientMessage, Hello, Key, Malformed, Packet, Request, Said,
    ServerMessage, ToClient, ToServer, Welcome, require,
};
use crate::sim::{Buttons, Rules};
use crate::view::View;

/// The most events that wait for the first frame. A server can put that off for ever.
const MAX_EARLY_EVENTS: usize = 1024;

pub struct Replica {
    /// From the welcome on.
    seat: Option<(Welcome, Ledger)>,
    /// Those that it shares with the server.
    capabilities: Capabilities,
    phase: Phase,
    /// It outlasts a change of level, until the first frame of the next.
    shown: Option<Arc<View>>,
    overlay: Overlay,
    vantage: Vantage,
    death: Option<Death>,
    kill_cam: KillCam,
    pause: Pause,
    outbox: VecDeque<Packet>,
    pub(crate) events: VecDeque<Event>,
    stats: Stats,
}

enum Phase {
    Greeting,
    Loading(Box<Loading>),
    /// With when the server was told so, once a frame has come to send that.
    Ready(Arc<Rules>, Option<Duration>),
    Begun(Box<Match>),
}

struct Match {
    rules: Arc<Rules>,
    round_trip: Duration,
    snapshots: Snapshots,
    /// From the first snapshot on.
    play: Option<Play>,
}

impl Replica {
    /// Starts to join.
    pub fn new(hello: &Hello) -> Self {
        Self {
            seat: None,
            capabilities: Capabilities::default(),
            phase: Phase::Greeting,
            shown: None,
            overlay: Overlay::default(),
            vantage: Vantage::Own,
            death: None,
            kill_cam: KillCam::default(),
            pause: Pause::default(),
            outbox: VecDeque::from([Packet::Message(Capabilities::OURS.after(hello.encode()))]),
            events: VecDeque::new(),
            stats: Stats::default(),
        }
    }

    /// The same for a player with an id. `binding` is that of the connection.
    pub fn with_key(hello: &Hello, key: &Key, binding: Binding) -> Self {
        let hello_bytes = [Capabilities::OURS.after(hello.encode()), key.prove(binding)].concat();
        Self { outbox: VecDeque::from([Packet::Message(hello_bytes.into())]), ..Self::new(hello) }
    }

    /// `now` is when the packet arrived. After an error the connection should be closed.
    pub fn handle_packet(&mut self, now: Duration, packet: &Packet) -> Result<(), Malformed> {
        self.stats.bytes_in += packet.bytes().len() as u64;
        let (real, now) = (now, self.pause.time(now));
        match packet {
            Packet::Datagram(datagram) => self.handle_datagram(now, datagram),
            Packet::Message(message) => {
                if self.seat.is_none() {
                    self.capabilities = Capabilities::behind::<ToClient>(message);
                }
                match ServerMessage::decode(message) {
                    Some(Ok(ServerMessage::KillCam(killer, moments))) => {
                        if let Phase::Begun(game) = &self.phase {
                            self.kill_cam.load(now, &game.rules, killer, &moments);
                        }
                        Ok(())
                    }
                    Some(Ok(ServerMessage::Pause(at, millis))) => {
                        self.pause.order(real, at, millis);
                        Ok(())
                    }
                    Some(message) => self.overlay.handle(message?),
                    None => self.handle_message(now, ToClient::decode(message)?),
                }
            }
        }
    }

    /// Runs the commands that have come due, and builds the next frame. There is none until the first
    /// snapshot has arrived. Between two levels, the last view of the old one is repeated.
    pub fn advance(&mut self, now: Duration, intent: &Intent) -> Option<Frame> {
        self.build_view(now, intent);
        if self.shown.is_none() {
            self.events.drain(..self.events.len().saturating_sub(MAX_EARLY_EVENTS));
        }
        let flights = self.play().map(|(play, snapshots)| play.flights(snapshots));
        let (own, (projectiles, blasts)) = (self.shown.as_ref()?, flights.unwrap_or_default());
        self.death.take_if(|death| death.life != own.state.life);
        let mut frame = Frame {
            death: self.death,
            projectiles,
            blasts,
            events: self.events.drain(..).collect(),
            intent: *intent,
            stats: self.stats,
            is_paused: self.pause.is_on(),
            ..Frame::of(own.clone())
        };
        self.overlay.fill(&mut frame);
        self.vantage.turn(&mut frame);
        Some(self.kill_cam.over(self.pause.time(now), frame))
    }

    /// Whether the frames after a death are to show it through the killer's eyes, if the server allows
    /// that. A press of [`Buttons::JUMP`] skips one.
    pub fn want_kill_cam(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.kill_cam.is_wanted, wanted) != wanted {
            self.outbox.push_back(Packet::Message(ClientMessage::WantKillCam(wanted).encode()));
        }
    }

    /// Later frames are seen from there, whenever the player is dead or a spectator.
    pub fn look_from(&mut self, vantage: Vantage) {
        self.vantage = vantage;
    }

    pub(crate) fn build_view(&mut self, real: Duration, intent: &Intent) {
        let now = self.pause.time(real);
        // A click in a pause must not go off after it.
        let intent = &Intent { pressed: intent.pressed.when(!self.pause.is_on()), ..*intent };
        match (&mut self.phase, &mut self.seat) {
            (Phase::Ready(_, since), _) => *since = since.or(Some(now)),
            (Phase::Begun(game), Some((_, ledger))) => {
                let Some(play) = &mut game.play else { return };
                if self.pause.is_due_to_speak(real) {
                    play.break_silence();
                }
                let input = play.frame(
                    now,
                    intent,
                    &game.snapshots,
                    ledger,
                    &mut self.events,
                    &mut self.stats,
                );
                self.outbox.extend(input.map(|input| Packet::Datagram(input.encode())));
                self.pause.follow(now, game.rules.rate, play.newest());
                self.shown = play.view().cloned();
                self.shown
                    .iter()
                    .for_each(|view| self.overlay.advance_to(view.sight.stamp.view.from));
            }
            _ => {}
        }
    }

    /// The view of the latest frame. There is none until the first snapshot has arrived.
    pub fn view(&self) -> Option<&Arc<View>> {
        self.shown.as_ref()
    }

    /// The map that play is waiting for. [`crate::files::Shelf`] sees to it.
    pub(crate) fn wanted_map(&self) -> Option<(MapId, Edition)> {
        self.loading().map(|loading| (loading.level.map, self.capabilities.edition()))
    }

    /// The bytes of that map that have arrived, and how many there are, while it is downloaded.
    pub fn download_progress(&self) -> Option<(usize, usize)> {
        self.loading()?.progress()
    }

    pub(crate) fn download(&mut self) {
        if let Phase::Loading(loading) = &mut self.phase
            && loading.start_download()
        {
            self.outbox.push_back(Packet::Message(ToServer::Fetch(loading.level.serial).encode()));
        }
    }

    /// The whole download, not yet verified.
    pub(crate) fn take_download(&mut self) -> Option<Bytes> {
        let Phase::Loading(loading) = &mut self.phase else { return None };
        loading.take_download()
    }

    /// Gives it a map that is already built, from the bundle `id`. Returns whether it was waiting for that.
    pub fn offer_map(&mut self, id: MapId, map: &Arc<Map>) -> bool {
        let wanted =
            self.wanted_map().is_some_and(|(own, edition)| own == id && map.edition <= edition);
        if wanted {
            self.provide(map.clone());
        }
        wanted
    }

    /// `map` must be the wanted one.
    pub(crate) fn provide(&mut self, map: Arc<Map>) {
        if let Phase::Loading(loading) = &self.phase {
            self.outbox.push_back(Packet::Message(ToServer::Ready(loading.level.serial).encode()));
            self.phase = Phase::Ready(loading.rules(map), None);
        }
    }

    pub fn say(&mut self, said: &Said) {
        self.outbox.push_back(Packet::Message(ToServer::Chat(said.cleaned()).encode()));
    }

    pub fn rename(&mut self, name: &str) {
        let name = crate::text::clean(name, crate::text::MAX_NAME_CHARS);
        self.outbox.push_back(Packet::Message(ToServer::Rename(name).encode()));
    }

    /// Whether it is between one level and the next, or before the first.
    pub fn is_loading(&self) -> bool {
        !matches!(&self.phase, Phase::Begun(game) if game.play.is_some())
    }

    pub fn ask(&mut self, request: Request) {
        self.outbox.push_back(Packet::Message(ToServer::Ask(request).encode()));
    }

    /// Works what [`Frame::usable`] named.
    pub fn use_it(&mut self, usable: Usable) {
        match usable {
            Usable::Fixture(request) => self.ask(request),
            Usable::Thing(id) => {
                self.outbox.push_back(Packet::Message(ClientMessage::Use(id).encode()))
            }
            Usable::Door => self.play().into_iter().for_each(|(play, _)| play.press(Buttons::USE)),
        }
    }

    /// Asks for an [`Event::Tested`] after each shot, or for no more of them.
    pub fn audit(&mut self, on: bool) {
        self.outbox.push_back(Packet::Message(ToServer::Audit(on).encode()));
    }

    pub fn poll_transmit(&mut self) -> Option<Packet> {
        let packet = self.outbox.pop_front()?;
        self.stats.bytes_out += packet.bytes().len() as u64;
        Some(packet)
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// How many items its queues and tables hold, leaving out holes and standings.
    pub fn backlog(&self) -> usize {
        let holes = self.seat.as_ref().map_or(0, |(_, ledger)| ledger.backlog());
        let Phase::Begun(game) = &self.phase else { return holes };
        let play = game.play.as_ref().map_or(0, Play::backlog);
        self.outbox.len()
            + self.events.len()
            + self.overlay.backlog()
            + holes
            + game.snapshots.backlog()
            + play
    }

    fn play(&mut self) -> Option<(&mut Play, &Snapshots)> {
        let Phase::Begun(game) = &mut self.phase else { return None };
        game.play.as_mut().map(|play| (play, &game.snapshots))
    }

    fn loading(&self) -> Option<&Loading> {
        if let Phase::Loading(loading) = &self.phase { Some(loading) } else { None }
    }

    fn handle_datagram(&mut self, now: Duration, datagram: &Bytes) -> Result<(), Malformed> {
        // A snapshot can overtake the message that begins its level, or linger from the level before.
        let (Some((welcome, _)), Phase::Begun(game)) = (&self.seat, &mut self.phase) else {
            return Ok(());
        };
        let Some(tick) = game.snapshots.insert(datagram, &game.rules)? else { return Ok(()) };
        let snapshot = game.snapshots.at(tick);
        self.stats.count_snapshot(now, snapshot, game.rules.rate);
        self.events.push_back(Event::Snapshot(snapshot.tick));
        self.overlay.hear(&snapshot.world.noises);
        let terms = (welcome, self.capabilities);
        let start = || Play::new(now, game.rules.clone(), terms, game.round_trip, snapshot);
        let play = game.play.get_or_insert_with(start);
        play.handle_snapshot(now, snapshot, &game.snapshots, &mut self.events, &mut self.stats);
        Ok(())
    }

    fn handle_message(&mut self, now: Duration, message: ToClient) -> Result<(), Malformed> {
        match (message, &mut self.seat, &mut self.phase) {
            (ToClient::Unknown, ..) => {}
            (ToClient::Welcome(welcome), None, _) => {
                let ledger = Ledger::new(welcome.you);
                self.seat = Some((welcome, ledger));
            }
            (ToClient::Level(level), Some((_, ledger)), _) => {
                self.phase = Phase::Loading(Box::new(Loading::new(level)?));
                ledger.leave_level();
                (self.overlay, self.death) = Default::default();
                self.stats.restart();
                self.pause.cancel();
            }
            (ToClient::Chunk(chunk), _, Phase::Loading(loading)) => loading.add_chunk(&chunk)?,
            // The map turned up elsewhere while these were on their way.
            (ToClient::Chunk(_), _, Phase::Ready(..)) => {}
            (ToClient::Begin(tick), _, Phase::Ready(rules, Some(since))) => {
                require(tick.is_possible(), "an impossible tick")?;
                let (rules, round_trip) = (rules.clone(), now.saturating_sub(*since));
                let snapshots = Snapshots::after(tick);
                self.phase =
                    Phase::Begun(Box::new(Match { rules, round_trip, snapshots, play: None }));
            }
            (message, Some((_, ledger)), _) => {
                if let (ToClient::Kill(kill), Some(view)) = (&message, &self.shown)
                    && view.me == kill.victim
                {
                    self.death = Some(Death::of(*kill, view));
                }
                self.events.extend(ledger.handle(message)?);
            }
            _ => return Err(Malformed("a message out of turn".into())),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_does_not_pile_up_while_a_server_withholds_the_first_snapshot() {
        let mut replica = Replica::new(&Hello::default());
        let welcome =
            Welcome { server_name: String::new(), you: Default::default(), rewind_cap_ms: 0 };
        let chat = (0..5000)
            .map(|line| ToClient::Chat { from: None, said: Said::to_all(line.to_string()) });
        for message in [ToClient::Welcome(welcome)].into_iter().chain(chat) {
            replica.handle_packet(Duration::ZERO, &Packet::Message(message.encode())).unwrap();
            assert!(replica.advance(Duration::ZERO, &Intent::default()).is_none());
        }
        assert_eq!(replica.events.len(), MAX_EARLY_EVENTS);
        assert!(
            matches!(replica.events.back(), Some(Event::Chat { said, .. }) if said.text == "4999")
        );
    }
}
