//! What players have yet to be told over the stream.

use bytes::Bytes;
use holdover_shared::protocol::{
    Column, Finish, HudItem, MAX_COLUMNS, MAX_HUD_ITEMS, Said, ServerMessage, Sidelines, Status,
    ToClient,
};
use holdover_shared::sim::{Hole, PlayerId};
use holdover_shared::time::Tick;

use super::{Game, MatchEvent, Player};

/// How often accuracy and ping are brought up to date, in seconds. They change all the time.
const REVIEW_S: f32 = 2.0;

/// Of either set.
#[derive(Clone)]
pub(crate) enum Message {
    First(ToClient),
    Second(ServerMessage),
}

impl Message {
    pub(crate) fn encode(&self) -> Bytes {
        match self {
            Self::First(message) => message.encode(),
            Self::Second(message) => message.encode(),
        }
    }
}

#[derive(Default)]
pub(super) struct News {
    /// Each for one player, or for all.
    messages: Vec<(Option<PlayerId>, Message)>,
    pub(super) holes: Vec<Hole>,
    pub(super) radios_switched: bool,
    status: Status,
    columns: Vec<Column>,
    next_review: Tick,
}

impl Game {
    /// A line of chat from the server, to one player or to all.
    pub fn say(&mut self, to: Option<PlayerId>, text: &str) {
        let line = ToClient::Chat { from: None, said: Said::to_all(text).cleaned() };
        self.news.messages.push((to, Message::First(line)));
    }

    /// Shows a player the card with the results of a drill.
    pub fn show_finish(&mut self, to: PlayerId, finish: Finish) {
        self.tell(to, ToClient::Finish(finish));
    }

    pub(crate) fn announce(&mut self, message: ToClient) {
        self.news.messages.push((None, Message::First(message)));
    }

    pub(crate) fn tell(&mut self, id: PlayerId, message: ToClient) {
        self.news.messages.push((Some(id), Message::First(message)));
    }

    /// A client of the first release hears nothing.
    pub(crate) fn tell_updated(&mut self, id: PlayerId, message: ServerMessage) {
        self.news.messages.push((Some(id), Message::Second(message)));
    }

    /// Passes on a player's line. Spectators count as a team of their own.
    pub(crate) fn chat(&mut self, id: PlayerId, said: &Said) {
        let mut said = said.cleaned();
        if said.text.is_empty() {
            return;
        }
        let side = |player: &Player| (player.standing.team, player.is_spectating());
        let own = side(&self.players[&id]);
        said.to_team &= own != (None, false);
        self.events.push_back(MatchEvent::Chat { from: id, said: said.clone() });
        let hearers = self.players.values().filter(|player| side(player) == own);
        let hearers = match said.to_team {
            true => hearers.map(|player| Some(player.standing.id)).collect(),
            false => vec![None],
        };
        let line = Message::First(ToClient::Chat { from: Some(id), said });
        self.news.messages.extend(hearers.into_iter().map(|to| (to, line.clone())));
    }

    /// Queues the scores, status, HUDs, radios and holes that have changed since the last time.
    pub(crate) fn publish(&mut self) {
        if self.tick >= self.news.next_review || self.status.phase != self.news.status.phase {
            self.news.next_review = self.after(REVIEW_S);
            self.players.values_mut().for_each(Player::review);
        }
        let changed: Vec<_> = self.players.values_mut().filter_map(Player::unpublished).collect();
        if !changed.is_empty() {
            self.announce(ToClient::Standings(changed));
        }
        if self.status != self.news.status {
            self.news.status = self.status.clone();
            self.announce(ToClient::Status(self.status.clone()));
        }
        let columns = &self.columns[..self.columns.len().min(MAX_COLUMNS)];
        if columns != self.news.columns {
            self.news.columns = columns.to_vec();
            self.news
                .messages
                .push((None, Message::Second(ServerMessage::Columns(columns.to_vec()))));
        }
        for (&id, player) in &mut self.players {
            let items = self.hud.iter().chain(&player.hud).filter_map(HudItem::cleaned);
            let hud = Vec::from_iter(items.take(MAX_HUD_ITEMS));
            if hud != player.published_hud {
                player.published_hud = hud.clone();
                self.news.messages.push((Some(id), Message::Second(ServerMessage::Hud(hud))));
            }
        }
        self.publish_sidelines();
        if std::mem::take(&mut self.news.radios_switched) {
            self.announce(ToClient::Radios(self.radios.clone()));
        }
        if !self.news.holes.is_empty() {
            let holes = std::mem::take(&mut self.news.holes);
            self.announce(ToClient::Holes(holes));
        }
    }

    /// The living learn nothing of anyone's health.
    fn publish_sidelines(&mut self) {
        let all = Vec::from_iter(self.players().map(|own| (own.standing.id, own.health)));
        for (&id, player) in &mut self.players {
            let mut news = Sidelines::default();
            news.respawn_at = player.respawn_at;
            news.healths =
                if player.is_spectating() { all.clone() } else { Vec::from_iter(player.killer) };
            if news != player.published_sidelines {
                player.published_sidelines = news.clone();
                self.news
                    .messages
                    .push((Some(id), Message::Second(ServerMessage::Sidelines(news))));
            }
        }
    }

    /// Queues what has become of the things. Call it once a tick.
    pub(crate) fn publish_things(&mut self) {
        let changes = self.things.take_news(self.tick, self.rules.rate);
        self.news.messages.extend(changes.map(|changes| (None, Message::Second(changes))));
    }

    pub(crate) fn all_standings(&self) -> ToClient {
        ToClient::Standings(self.players.values().map(|own| own.standing.clone()).collect())
    }

    /// What a client needs to know of the level once it has built it, besides its snapshots.
    pub(crate) fn state_of_level(&self, id: PlayerId) -> [Message; 5] {
        let told = |own: &Player| (own.published_hud.clone(), own.published_sidelines.clone());
        let (hud, sidelines) = self.player(id).map(told).unwrap_or_default();
        [
            Message::First(ToClient::Radios(self.radios.clone())),
            Message::Second(ServerMessage::all_of(&self.things)),
            Message::Second(ServerMessage::Hud(hud)),
            Message::Second(ServerMessage::Columns(self.news.columns.clone())),
            Message::Second(ServerMessage::Sidelines(sidelines)),
        ]
    }

    pub(crate) fn take_news(&mut self) -> Vec<(Option<PlayerId>, Message)> {
        std::mem::take(&mut self.news.messages)
    }
}
