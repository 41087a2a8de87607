//! Lets a spectator watch behind the match, so that they have nothing to tell a player.
//!
//! They get old worlds under new ticks, and the news that names places as late. Chat and scores are live.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use holdover_shared::protocol::{ToClient, Veil, World};
use holdover_shared::time::Tick;

use crate::game::Message;

pub(super) struct Delay {
    ticks: i64,
    /// Oldest first, each with the news that came before it.
    moments: VecDeque<(Tick, Arc<World>, Vec<Bytes>)>,
    news: Vec<Bytes>,
}

impl Delay {
    pub(super) fn new(ticks: i64) -> Self {
        Self { ticks, moments: VecDeque::new(), news: Vec::new() }
    }

    /// Returns whether it has taken the message, to give it out later.
    pub(super) fn holds_back(&mut self, message: &Message, bytes: &Bytes) -> bool {
        let tells = matches!(
            message,
            Message::Second(_)
                | Message::First(ToClient::Holes(_) | ToClient::Kill(_) | ToClient::Radios(_))
        );
        self.news.extend(tells.then(|| bytes.clone()));
        tells
    }

    /// Takes a tick's world. Returns the one to show, and the news that is due. At first nobody is in it.
    pub(super) fn advance(&mut self, tick: Tick, world: &Arc<World>) -> (Arc<World>, Vec<Bytes>) {
        self.moments.push_back((tick, world.clone(), std::mem::take(&mut self.news)));
        let count = self.moments.partition_point(|(then, ..)| *then + self.ticks <= tick);
        let due =
            self.moments.range_mut(..count).flat_map(|(.., news)| std::mem::take(news)).collect();
        self.moments.drain(..count.saturating_sub(1));
        let oldest = &self.moments[0].1;
        (
            if count > 0 {
                oldest.clone()
            } else {
                Arc::new(oldest.behind(&Veil::over(u128::MAX)))
            },
            due,
        )
    }

    /// For a new level.
    pub(super) fn clear(&mut self) {
        *self = Self::new(self.ticks);
    }
}
