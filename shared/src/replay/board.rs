//! All that a replay's notes have come to by some tick: scores, holes, things and each player's HUD. A
//! client's own ledger and overlay keep them, since the notes are the messages that clients were sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Note;
use crate::protocol::{HudItem, Kill, Malformed, ServerMessage, ToClient};
use crate::replica::{Event, Ledger, Overlay};
use crate::sim::PlayerId;
use crate::time::Tick;

/// Whoever watches a replay. No player has it.
pub(super) const WATCHER: PlayerId = PlayerId(254);

#[derive(Clone)]
pub(super) struct Board {
    pub(super) ledger: Ledger,
    pub(super) overlay: Overlay,
    pub(super) huds: BTreeMap<PlayerId, Arc<[HudItem]>>,
    /// Each player's last.
    pub(super) deaths: BTreeMap<PlayerId, Kill>,
}

impl Board {
    pub(super) fn new() -> Self {
        let (overlay, huds, deaths) = Default::default();
        Self { ledger: Ledger::new(WATCHER), overlay, huds, deaths }
    }

    /// Returns what the ledger's player would have been told by it.
    pub(super) fn take(&mut self, note: &Note) -> Result<Option<Event>, Malformed> {
        let Note::Message(to, bytes) = note else { return Ok(None) };
        let is_heard = to.is_none_or(|to| to == self.ledger.me);
        match ServerMessage::decode(bytes).transpose()? {
            Some(ServerMessage::BlastHit) => self.overlay.blast_hit |= is_heard,
            Some(message) => {
                let is_hud = matches!(message, ServerMessage::Hud(_));
                self.overlay.handle(message)?;
                self.overlay.advance_to(Tick(i64::MAX));
                self.huds.extend(to.filter(|_| is_hud).map(|to| (to, self.overlay.hud.clone())));
            }
            None => match self.ledger.handle(ToClient::decode(bytes)?)? {
                Some(Event::Kill(kill)) => {
                    self.deaths.insert(kill.victim, kill);
                    return Ok(Some(Event::Kill(kill)));
                }
                // Not the end of a drill, which a client would file as its own.
                event @ Some(Event::Chat { .. } | Event::Hurt(_)) if is_heard => return Ok(event),
                _ => {}
            },
        }
        Ok(None)
    }

    pub(super) fn name(&self, player: PlayerId) -> String {
        self.ledger.standings.get(&player).map_or("Someone".into(), |own| own.name.clone())
    }
}
