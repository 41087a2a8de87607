//! The client's netcode. Packets, intents and a time go in; packets, events and a [`View`] come out.
//!
//! It does no I/O and reads no clock. Each frame: hand over what has arrived with
//! [`Replica::handle_packet`], call [`Replica::frame`], then drain [`Replica::poll_transmit`] and
//! [`Replica::poll_event`]. Times count from any fixed instant.

mod command_clock;
mod controls;
mod delay;
mod ledger;
mod play;
mod prediction;
mod snapshots;
mod stats;
mod view_clock;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

pub use self::controls::Intent;
use self::ledger::Ledger;
use self::play::Play;
use self::snapshots::Snapshots;
pub use self::stats::Stats;
use crate::map::{Map, Ray};
use crate::protocol::{
    Hello, Kill, Level, Malformed, Packet, ToClient, ToServer, Verdict, Welcome, require,
};
use crate::sim::{PlayerId, Pose, Rules, WeaponSpec};
use crate::text::{self, MAX_LINE_CHARS};
use crate::time::Tick;
use crate::view::{Impact, View};

#[derive(Clone, Debug)]
pub enum Event {
    /// A whole snapshot has arrived.
    Snapshot(Tick),
    /// This player fired. A replay never repeats it.
    Shot(Shot),
    Verdict(Verdict),
    Kill(Kill),
    /// From a player, or else from the server.
    Chat {
        from: Option<PlayerId>,
        text: String,
    },
    /// The player nearest to a shot's path, in the pose that the server tested.
    Tested {
        shot: Tick,
        player: PlayerId,
        pose: Pose,
    },
}

#[derive(Clone, Debug)]
pub struct Shot {
    /// The command that fired it.
    pub id: Tick,
    pub ray: Ray,
    pub impact: Impact,
    /// The frame that it was aimed from.
    pub seen: Arc<View>,
}

pub struct Replica {
    hello_sent: Duration,
    /// With the time that it took to come.
    welcome: Option<(Welcome, Duration)>,
    session: Option<Session>,
    outbox: VecDeque<Packet>,
    events: VecDeque<Event>,
    stats: Stats,
}

/// What exists once the level has arrived.
struct Session {
    rules: Arc<Rules>,
    snapshots: Snapshots,
    ledger: Ledger,
    /// From the first snapshot on.
    play: Option<Play>,
}

impl Replica {
    /// Starts to join. Call it when the connection is up, since it times the answer.
    pub fn new(now: Duration, hello: &Hello) -> Self {
        Self {
            hello_sent: now,
            welcome: None,
            session: None,
            outbox: VecDeque::from([Packet::Message(hello.encode())]),
            events: VecDeque::new(),
            stats: Stats::default(),
        }
    }

    /// `now` is when the packet arrived. After an error the connection should be closed.
    pub fn handle_packet(&mut self, now: Duration, packet: &Packet) -> Result<(), Malformed> {
        self.stats.bytes_in += packet.bytes().len() as u64;
        match packet {
            Packet::Datagram(datagram) => self.handle_datagram(now, datagram),
            Packet::Message(message) => self.handle_message(now, ToClient::decode(message)?),
        }
    }

    /// Runs the commands that have come due and builds the next view.
    pub fn frame(&mut self, now: Duration, intent: &Intent) {
        if let Some(Session { snapshots, ledger, play: Some(play), .. }) = &mut self.session {
            let input =
                play.frame(now, intent, snapshots, ledger, &mut self.events, &mut self.stats);
            self.outbox.extend(input.map(|input| Packet::Datagram(input.encode())));
        }
    }

    /// The latest frame. There is none until the first snapshot has arrived.
    pub fn view(&self) -> Option<&Arc<View>> {
        self.session.as_ref()?.play.as_ref()?.view()
    }

    pub fn say(&mut self, text: &str) {
        let line = ToServer::Chat(text::clean(text, MAX_LINE_CHARS));
        self.outbox.push_back(Packet::Message(line.encode()));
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

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// How many items its queues and tables hold, leaving out holes and standings.
    pub fn backlog(&self) -> usize {
        let session = self.session.as_ref().map_or(0, |session| {
            let play = session.play.as_ref().map_or(0, Play::backlog);
            session.snapshots.backlog() + session.ledger.backlog() + play
        });
        self.outbox.len() + self.events.len() + session
    }

    fn handle_datagram(&mut self, now: Duration, datagram: &Bytes) -> Result<(), Malformed> {
        // A snapshot can overtake the level, and is of no use without it.
        let (Some((welcome, round_trip)), Some(session)) = (&self.welcome, &mut self.session)
        else {
            return Ok(());
        };
        let Some(snapshot) = session.snapshots.insert(datagram, &session.rules)? else {
            return Ok(());
        };
        self.stats.count_snapshot(now, snapshot, session.rules.rate);
        self.events.push_back(Event::Snapshot(snapshot.tick));
        let start = || Play::new(now, session.rules.clone(), welcome, *round_trip, snapshot);
        let play = session.play.get_or_insert_with(start);
        play.handle_snapshot(now, snapshot, &mut self.events, &mut self.stats);
        Ok(())
    }

    fn handle_message(&mut self, now: Duration, message: ToClient) -> Result<(), Malformed> {
        match (message, &self.welcome, &mut self.session) {
            (ToClient::Unknown, ..) => {}
            (ToClient::Welcome(welcome), None, _) => {
                // Up to here, a time in ticks keeps every one of its 256ths in an `f64`.
                require((0..1 << 40).contains(&welcome.tick.0), "an impossible tick")?;
                self.welcome = Some((welcome, now.saturating_sub(self.hello_sent)));
            }
            (ToClient::Level(level), Some((welcome, _)), None) => {
                self.session = Some(Session {
                    rules: Arc::new(rules_of(&level)?),
                    snapshots: Snapshots::new(welcome.tick),
                    ledger: Ledger::new(welcome.you),
                    play: None,
                });
            }
            (ToClient::Standings(all), _, Some(session)) => session.ledger.update_standings(all)?,
            (ToClient::Left(id), _, Some(session)) => session.ledger.remove_player(id),
            (ToClient::Holes(holes), _, Some(session)) => session.ledger.confirm_holes(holes)?,
            (ToClient::Kill(kill), _, Some(_)) => self.events.push_back(Event::Kill(kill)),
            (ToClient::Chat { from, text }, _, Some(_)) => {
                self.events
                    .push_back(Event::Chat { from, text: text::clean(&text, MAX_LINE_CHARS) });
            }
            (ToClient::Tested { shot, player, pose }, _, Some(_)) => {
                require(pose.is_finite(), "a pose that is not finite")?;
                self.events.push_back(Event::Tested { shot, player, pose });
            }
            _ => return Err(Malformed("a message out of turn".into())),
        }
        Ok(())
    }
}

fn rules_of(level: &Level) -> Result<Rules, Malformed> {
    let refuse = |file: &str, error| {
        Malformed(text::clean(&format!("the server's {file}: {error}"), MAX_LINE_CHARS))
    };
    Ok(Rules {
        rate: level.rate,
        map: Map::from_toml(&level.map).map_err(|error| refuse("map", error))?,
        weapon: WeaponSpec::from_toml(&level.weapons).map_err(|error| refuse("weapons", error))?,
    })
}
