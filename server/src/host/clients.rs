//! The clients that have been let in, and all that is on its way out to them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{KeyId, Packet, ToClient, Veil};
use holdover_shared::sim::PlayerId;
use holdover_shared::time::Tick;

use super::recorder::Recorder;
use super::replication::Deltas;
use super::seat::Seat;
use super::{Output, PeerId};
use crate::game::{Game, Message, Ruling};
use crate::sight::Culler;

/// One who is connected: by their id if they have one, so that they are the same on another connection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Person {
    Known(KeyId),
    Unknown(PeerId),
}

#[derive(Default)]
pub(super) struct Clients {
    pub(super) seats: BTreeMap<PeerId, Seat>,
    pub(super) outputs: VecDeque<Output>,
    /// While players are hidden.
    pub(super) culler: Option<Culler>,
    /// It hears the news as they do.
    pub(super) recorder: Recorder,
}

impl Clients {
    pub(super) fn send(&mut self, peer: PeerId, message: Bytes) {
        self.outputs.push_back(Output::Send(peer, Packet::Message(message)));
    }

    /// A bot is none.
    pub(super) fn person(&self, game: &Game, id: PlayerId) -> Option<Person> {
        let peer = || self.seats.iter().find(|(_, seat)| seat.id == id).map(|(&peer, _)| peer);
        game.player(id)?.origin.id.map(Person::Known).or_else(|| peer().map(Person::Unknown))
    }

    /// Sends those of `messages` that the client can read.
    pub(super) fn send_all(&mut self, peer: PeerId, messages: impl IntoIterator<Item = Message>) {
        let seat = self.seats.get_mut(&peer).expect("it has been let in");
        for message in messages {
            let packet = seat.reads(&message).then(|| seat.post(&message, &message.encode()));
            self.outputs.extend(packet.flatten().map(|packet| Output::Send(peer, packet)));
        }
    }

    pub(super) fn broadcast_news(&mut self, game: &mut Game) {
        for (to, message) in game.take_news() {
            let bytes = message.encode();
            self.recorder.hear(to, &message, &bytes);
            let speaker = match message {
                Message::First(ToClient::Chat { from: Some(id), .. }) => self.person(game, id),
                _ => None,
            };
            for (&peer, seat) in &mut self.seats {
                let is_veiled = || self.culler.is_some() && !game.players[&seat.id].is_spectating();
                if let Message::First(ToClient::Holes(holes)) = &message
                    && is_veiled()
                {
                    seat.held_holes.add(holes);
                } else if to.is_none_or(|to| to == seat.id)
                    && speaker.is_none_or(|speaker| !seat.ignored.contains(&speaker))
                    && seat.reads(&message)
                    && seat.backlog.admits(&message)
                {
                    self.outputs
                        .extend(seat.post(&message, &bytes).map(|own| Output::Send(peer, own)));
                }
            }
        }
    }

    /// Decides what each is not told of the game's tick, and has the game judge their shots by that.
    pub(super) fn draw_veils(&mut self, game: &mut Game) {
        let Some(culler) = &mut self.culler else { return };
        let viewers = Vec::from_iter(self.seats.values().filter_map(|seat| {
            let player = game.player(seat.id).filter(|player| player.is_present())?;
            Some((player, seat.channel.as_ref()?.lead.seconds(game.tick - player.last_step)))
        }));
        culler.advance(game, &viewers);
        let veils =
            self.seats.values().filter_map(|seat| Some((seat.id, culler.veil(seat.id)?.players)));
        game.history.note_hidden(veils.collect());
    }

    pub(super) fn release_holes(&mut self, game: &Game) {
        for (&peer, seat) in self.seats.iter_mut().filter(|(_, seat)| !seat.held_holes.is_empty()) {
            let holes = seat.held_holes.release(seat.id, game, self.culler.as_ref());
            let message = (!holes.is_empty()).then_some(Message::First(ToClient::Holes(holes)));
            if let Some(message) = message.filter(|message| seat.backlog.admits(message)) {
                self.outputs.push_back(Output::Send(peer, Packet::Message(message.encode())));
            }
        }
    }

    /// Tells a shooter what came of their shot.
    pub(super) fn answer(&mut self, tick: Tick, ruling: Ruling) {
        let seat = self.seats.iter_mut().find(|(_, seat)| seat.id == ruling.shooter);
        let Some((&peer, Seat { channel: Some(channel), audited, .. })) = seat else { return };
        let tested = audited.then(|| ruling.nearest_figure()).flatten().map(|figure| {
            ToClient::Tested { shot: ruling.verdict.shot, player: figure.id, pose: figure.pose }
        });
        channel.answer(tick, ruling);
        tested.into_iter().for_each(|tested| self.send(peer, tested.encode()));
    }

    /// Tells those who had fallen behind, and no longer are, how things stand.
    pub(super) fn catch_up(&mut self, game: &Game) {
        for (&peer, seat) in &mut self.seats {
            for message in seat.backlog.catch_up(game, seat.id) {
                let packet = seat.reads(&message).then(|| seat.post(&message, &message.encode()));
                self.outputs.extend(packet.flatten().map(|packet| Output::Send(peer, packet)));
            }
            seat.backlog.waiting = 0;
        }
    }

    /// In a pause, those who have come in during it get the tick that it stands at, again and again.
    pub(super) fn send_stills(&mut self, now: Duration, game: &Game) {
        for (&peer, seat) in &mut self.seats {
            let Some(channel) = seat.channel.as_mut().filter(|own| own.still.is_some()) else {
                continue;
            };
            if channel.still.as_ref().is_some_and(Vec::is_empty) {
                // No veil is drawn until the next tick.
                let is_veiled = self.culler.is_some() || seat.delay.is_some();
                let veil = Veil::over(if is_veiled { u128::MAX } else { 0 });
                let world = (game.history.newest().1.clone(), &veil);
                channel.still = Some(channel.snapshot(now, game, world, &mut Deltas::default()));
            }
            let parts = channel.still.iter().flatten().cloned();
            self.outputs.extend(parts.map(|part| Output::Send(peer, Packet::Datagram(part))));
        }
    }

    /// Call it after the news, so that the transport can put both in one packet.
    pub(super) fn send_snapshots(&mut self, now: Duration, game: &Game) {
        let (mut deltas, none, (tick, newest)) =
            (Deltas::default(), Veil::default(), game.history.newest());
        for (&peer, seat) in &mut self.seats {
            let mut send = |packet| self.outputs.push_back(Output::Send(peer, packet));
            let live = || (newest.clone(), Vec::new());
            let (world, news) =
                seat.delay.as_mut().map_or_else(live, |own| own.advance(tick, newest));
            news.into_iter().map(Packet::Message).for_each(&mut send);
            let Some(channel) = &mut seat.channel else { continue };
            channel.still = None;
            let veil =
                self.culler.as_ref().and_then(|culler| culler.veil(seat.id)).unwrap_or(&none);
            let parts = channel.snapshot(now, game, (world, veil), &mut deltas);
            parts.into_iter().map(Packet::Datagram).for_each(send);
        }
    }
}
