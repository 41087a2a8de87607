//! The clients that have been let in, and all that is on its way out to them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{Packet, ToClient};
use holdover_shared::time::Tick;

use super::replication::Deltas;
use super::seat::Seat;
use super::{Output, PeerId};
use crate::game::{Game, Message, Ruling};

#[derive(Default)]
pub(super) struct Clients {
    pub(super) seats: BTreeMap<PeerId, Seat>,
    pub(super) outputs: VecDeque<Output>,
}

impl Clients {
    pub(super) fn send(&mut self, peer: PeerId, message: Bytes) {
        self.outputs.push_back(Output::Send(peer, Packet::Message(message)));
    }

    /// Sends those of `messages` that the client can read.
    pub(super) fn send_all(&mut self, peer: PeerId, messages: impl IntoIterator<Item = Message>) {
        for message in messages {
            if self.seats[&peer].reads(&message) {
                self.send(peer, message.encode());
            }
        }
    }

    pub(super) fn broadcast_news(&mut self, game: &mut Game) {
        for (to, message) in game.take_news() {
            let packet = Packet::Message(message.encode());
            for (&peer, seat) in &mut self.seats {
                let hears = to.is_none_or(|to| to == seat.id) && seat.reads(&message);
                if hears && seat.backlog.admits(&message) {
                    self.outputs.push_back(Output::Send(peer, packet.clone()));
                }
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

    /// Call it after the news, so that the transport can put both in one packet.
    pub(super) fn send_snapshots(&mut self, now: Duration, game: &Game) {
        let mut deltas = Deltas::default();
        for (&peer, seat) in &mut self.seats {
            let missed = seat.backlog.catch_up(game, seat.id).into_iter();
            let missed = missed.filter(|message| seat.reads(message));
            self.outputs
                .extend(missed.map(|own| Output::Send(peer, Packet::Message(own.encode()))));
            seat.backlog.waiting = 0;
            let Some(channel) = &mut seat.channel else { continue };
            let parts = channel.snapshot(now, game, &mut deltas).into_iter();
            self.outputs.extend(parts.map(|part| Output::Send(peer, Packet::Datagram(part))));
        }
    }
}
