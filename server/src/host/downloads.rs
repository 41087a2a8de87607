//! Sends the map to those who lack it, at a rate that leaves the players their share of the line.

use std::collections::BTreeMap;
use std::time::Duration;

use holdover_shared::protocol::ToClient;

use super::PeerId;
use super::clients::Clients;

const CHUNK_BYTES: usize = 16 << 10;
/// The most chunks that wait on one connection: enough to fill its window for a tick.
const CHUNKS_AHEAD: usize = 8;
/// How far downloads may run ahead of their rate.
const BURST: Duration = Duration::from_millis(10);
/// One who has had nothing for this long goes first, so that nobody in the queue times out.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Downloads {
    /// How many bytes of this level's map each has been sent.
    sent: BTreeMap<PeerId, usize>,
    /// When what has been sent will have been earned at the download rate.
    paid_until: Duration,
}

impl Downloads {
    /// A peer gets each level's map once.
    pub(super) fn start(&mut self, peer: PeerId) {
        self.sent.entry(peer).or_insert(0);
    }

    pub(super) fn stop(&mut self, peer: PeerId) {
        self.sent.remove(&peer);
    }

    pub(super) fn stop_all(&mut self) {
        self.sent.clear();
    }

    /// First come, first served. The rate holds only while somebody is playing.
    pub(super) fn feed(
        &mut self,
        now: Duration,
        bundle: &[u8],
        kb_per_s: u32,
        clients: &mut Clients,
    ) {
        let mut queue = Vec::from_iter(self.sent.iter_mut());
        queue.sort_by_key(|(peer, _)| now < clients.seats[peer].heard_at + LONGEST_WAIT);
        let limited = || clients.seats.values().any(|seat| seat.channel.is_some());
        let limited = !queue.is_empty() && limited();
        for (&peer, sent) in queue {
            let room = CHUNKS_AHEAD.saturating_sub(clients.seats[&peer].backlog.waiting);
            for chunk in bundle[*sent..].chunks(CHUNK_BYTES).take(room) {
                if limited {
                    if self.paid_until > now + BURST {
                        return;
                    }
                    let seconds = chunk.len() as f64 / (f64::from(kb_per_s) * 1000.0);
                    self.paid_until = self.paid_until.max(now) + Duration::from_secs_f64(seconds);
                }
                *sent += chunk.len();
                clients.seats.entry(peer).and_modify(|seat| seat.heard_at = now);
                clients.send(peer, ToClient::Chunk(chunk.to_vec()).encode());
            }
        }
    }
}
