//! Lets connections in or turns them away, as the gate says, and counts the refusals.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use holdover_shared::protocol::{Cause, Packet};
use holdover_shared::sim::MAX_PLAYERS;
use quinn_proto::{ConnectionHandle, Incoming};

use super::Driver;
use crate::game::Origin;
use crate::host::PeerId;
use crate::net::gate::Answer;
use crate::store::Sanctions;

/// Connections at any stage, handshakes included: a full server, and as many again on their way in.
const MAX_CONNECTIONS: usize = 2 * MAX_PLAYERS;
/// Refusals are logged at most this often, as a count.
const REFUSALS_PERIOD: Duration = Duration::from_secs(10);

impl Driver {
    /// Mutes those whom the new mutes cover, and drops those whom the bans do. Returns how many it dropped.
    pub(crate) fn set_sanctions(&mut self, sanctions: Sanctions) -> usize {
        self.gate.sanctions = sanctions;
        let mut dropped = 0;
        for peer in Vec::from_iter(self.peers.keys().copied()) {
            let seat = self.host.seated().find(|&(own, ..)| own == peer);
            let id = seat.and_then(|(_, player, _)| self.host.players()[&player].origin.id);
            let origin = Origin { id, address: self.address_of(peer).map(|own| own.ip()) };
            self.host.mute(peer, self.now().saturating_add(self.gate.mute_of(origin)));
            if let Err(goodbye) = self.gate.check_bans(origin) {
                self.host.disconnect(peer, goodbye);
                dropped += 1;
            }
        }
        dropped
    }

    /// To the first packet of a handshake.
    pub(super) fn answer(&mut self, incoming: Incoming) {
        if self.closing {
            return self.port.refuse(incoming);
        }
        let (address, proven) =
            (incoming.remote_address().ip(), incoming.remote_address_validated());
        let open = self.port.sessions.values().filter(|session| !session.connection.is_closed());
        let reason = match self.gate.knock(self.now(), self.host.config().limits, address, proven) {
            Answer::Prove => return self.port.retry(incoming),
            Answer::Refuse(reason) => reason,
            Answer::Accept if open.count() >= MAX_CONNECTIONS => "connections",
            Answer::Accept => return self.port.accept(Instant::now(), incoming),
        };
        self.port.refuse(incoming);
        self.count_refusal(reason, address);
    }

    /// Once the handshake is done, when a refusal can give its reason.
    pub(super) fn admit(&mut self, handle: ConnectionHandle) {
        let (now, sessions) = (self.now(), &mut self.port.sessions);
        let address = sessions[&handle].address().ip();
        let others = self.peers.values().map(|other| sessions[other].address().ip());
        let verdict = self.gate.vet(now, self.host.config().limits, address, others);
        let session = sessions.get_mut(&handle).expect("it has just opened");
        match verdict {
            Ok(()) => {
                let peer = *session.peer.insert(self.host.connect(now));
                self.peers.insert(peer, handle);
            }
            Err(goodbye) => {
                session.close(Instant::now(), &goodbye);
                self.note_goodbye(goodbye.cause, address);
            }
        }
    }

    /// Connections that were opened side by side get no more guesses than one after the other would.
    pub(super) fn deliver(&mut self, peer: PeerId, handle: ConnectionHandle, packet: &Packet) {
        let now = self.now();
        let (Packet::Message(hello), true) = (packet, self.host.awaits_hello(peer)) else {
            return self.host.handle_packet(now, peer, packet);
        };
        let session = &self.port.sessions[&handle];
        let address = session.address().ip().to_canonical();
        let origin = (self.gate.check_wait(now, self.host.config().limits, address))
            .and_then(|()| self.host.introduce(peer, hello, (session.binding(), Some(address))))
            .and_then(|origin| self.gate.check_bans(origin).map(|()| origin));
        match origin {
            Ok(origin) => {
                self.host.handle_packet(now, peer, packet);
                self.host.mute(peer, now.saturating_add(self.gate.mute_of(origin)));
            }
            Err(goodbye) => self.host.disconnect(peer, goodbye),
        }
    }

    pub(super) fn note_goodbye(&mut self, cause: Cause, address: IpAddr) {
        let reason = match cause {
            Cause::Password => {
                self.gate.wrong_password(self.now(), address);
                "password"
            }
            Cause::Version => "version",
            Cause::Full => "full",
            Cause::Banned => "banned",
            Cause::Busy => "address_limit",
            _ => return,
        };
        self.count_refusal(reason, address);
    }

    fn count_refusal(&mut self, reason: &'static str, address: IpAddr) {
        self.host.metrics.refused.get_or_create(&[("reason", reason)]).inc();
        self.refusals.0 += 1;
        if self.now() >= self.refusals.1 {
            let address = address.to_canonical().to_string();
            tracing::info!(event = "refused", reason, address, since_last_line = self.refusals.0);
            self.refusals = (0, self.now() + REFUSALS_PERIOD);
        }
    }
}
