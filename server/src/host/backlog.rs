//! Bounds what waits on a client's stream, however much news the other players make.
//!
//! A client that has fallen behind is spared the news. Once it has caught up, it is told how things
//! stand. It misses only chat, kills and holes.

use std::collections::BTreeSet;

use holdover_shared::protocol::ToClient;
use holdover_shared::sim::PlayerId;

use crate::game::{Game, Message};

/// Messages. With those that bring a client up to date, it is well within what a connection holds.
const MAX_WAITING: usize = 256;

#[derive(Default)]
pub(super) struct Backlog {
    /// As the transport last told, and those that have been added since.
    pub(super) waiting: usize,
    /// While it is behind: the players whose leaving it has missed.
    missed: Option<BTreeSet<PlayerId>>,
}

impl Backlog {
    /// Whether `news` is to be sent.
    pub(super) fn admits(&mut self, news: &Message) -> bool {
        let needed = matches!(news, Message::First(ToClient::Level(_) | ToClient::Finish(_)));
        if needed || (self.missed.is_none() && self.waiting < MAX_WAITING) {
            self.waiting += 1;
            return true;
        }
        let missed = self.missed.get_or_insert_default();
        if let Message::First(ToClient::Left(id)) = news {
            missed.insert(*id);
        }
        false
    }

    /// What a client needs that was behind, if it has now caught up.
    pub(super) fn catch_up(&mut self, game: &Game, id: PlayerId) -> Vec<Message> {
        let Some(left) = self.missed.take_if(|_| self.waiting < MAX_WAITING / 2) else {
            return Vec::new();
        };
        let mut messages = Vec::from_iter(left.into_iter().map(ToClient::Left));
        messages.extend([game.all_standings(), ToClient::Status(game.status.clone())]);
        messages.into_iter().map(Message::First).chain(game.state_of_level(id)).collect()
    }
}
