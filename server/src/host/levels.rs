//! Announces a level, serves its map to those who lack it, and lets each in once they are ready.

use std::sync::Arc;
use std::time::Duration;

use holdover_shared::files::Loaded;
use holdover_shared::protocol::{Level, Packet, ToClient};
use holdover_shared::sim::Rules;

use super::flow::Flow;
use super::seat::Seat;
use super::{Host, Output, PeerId};
use crate::config::Config;
use crate::game::Player;
use crate::modes;

const CHUNK_BYTES: usize = 16 << 10;
/// The most chunks that wait on one connection: enough to fill its window for a tick.
const CHUNKS_AHEAD: usize = 8;
/// How far downloads may run ahead of their rate.
const BURST: Duration = Duration::from_millis(10);

/// One who has had nothing for this long goes first, so that nobody in the queue times out.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

pub(super) fn report(level: &Loaded) {
    for warning in &level.rules.map.warnings {
        tracing::warn!(event = "map_warning", warning);
    }
}

impl Host {
    pub fn level(&self) -> &Loaded {
        &self.levels[0]
    }

    /// Plays on with another map or other weapons, at the same tick rate, in place of this level.
    /// Everyone keeps their place.
    pub fn change_level(&mut self, level: Loaded) {
        assert_eq!(level.rules.rate, self.game.rules.rate, "the tick rate cannot change");
        report(&level);
        self.levels[0] = level;
        self.open_level(true);
    }

    /// Takes a level that has been loaded again, wherever it is in the rotation, and its weapons for all.
    pub(crate) fn reload(&mut self, level: Loaded) {
        let played = self.levels[0].rules.clone();
        for old in &mut self.levels {
            if old.map == level.map {
                report(&level);
                *old = level.clone();
            } else if old.weapons != level.weapons {
                let (map, weapons) = (old.rules.map.clone(), level.rules.weapons.clone());
                old.rules = Arc::new(Rules { rate: played.rate, map, weapons });
                old.weapons.clone_from(&level.weapons);
            }
        }
        if !Arc::ptr_eq(&played, &self.levels[0].rules) {
            self.open_level(true);
        }
    }

    pub(super) fn next_level(&mut self) {
        self.leave_level();
        self.restart();
    }

    fn leave_level(&mut self) {
        self.levels.rotate_left(1);
        if std::mem::take(&mut self.guest_level) {
            self.levels.pop();
        }
    }

    /// Plays this level again, with the scores at zero.
    pub(crate) fn restart(&mut self) {
        self.game.players_mut().for_each(Player::clear_score);
        self.open_level(false);
    }

    /// Changes to a level now. A rotation of several maps goes on after it.
    pub(crate) fn play(&mut self, level: Loaded) {
        report(&level);
        self.leave_level();
        match self.levels.iter().position(|known| known.map == level.map) {
            Some(index) => self.levels.rotate_left(index),
            None if self.levels.len() > 1 => {
                self.levels.insert(0, level.clone());
                self.guest_level = true;
            }
            None => {}
        }
        self.levels[0] = level;
        self.restart();
    }

    /// Takes new settings and their levels. The match goes on if its level is among them, unchanged.
    pub(crate) fn reconfigure(&mut self, config: Config, mut levels: Vec<Loaded>) {
        let old = &self.levels[0];
        let same = levels
            .iter()
            .position(|new| (new.bundle.id, &new.weapons) == (old.bundle.id, &old.weapons));
        let goes_on = same.is_some() && config.mode == self.config.mode;
        if let Some(index) = same {
            levels.rotate_left(index);
            levels[0] = old.clone();
        }
        (self.config, self.levels, self.guest_level) = (config, levels, false);
        self.choose_bots(self.config.bots, self.config.bot_skill);
        if !goes_on {
            self.restart();
        }
    }

    fn open_level(&mut self, keep_places: bool) {
        self.broadcast_news();
        self.game.change_rules(self.levels[0].rules.clone(), keep_places);
        if !self.own_mode {
            self.mode =
                modes::named(self.config.mode.unwrap_or(self.game.rules.map.mode), &self.config);
        }
        self.mode.begin(&mut self.game);
        self.bots.enter_level(&mut self.game, &mut *self.mode);
        self.level_serial = self.level_serial.wrapping_add(1);
        self.seats.values_mut().for_each(|seat| (seat.download, seat.flow) = (None, None));
        self.game.announce(self.level_message());
        self.broadcast_news();
    }

    /// Sends more of the map to those who are downloading it, first come first served. Call it each
    /// tick. `waiting` tells how many messages to a peer have yet to go out.
    pub fn feed_downloads(&mut self, now: Duration, waiting: impl Fn(PeerId) -> usize) {
        let (bundle, rate) =
            (&self.levels[0].bundle.bytes, f64::from(self.config.download_kb_per_s) * 1000.0);
        let limited = self.seats.values().any(|seat| seat.flow.is_some());
        let mut downloading: Vec<_> =
            self.seats.iter_mut().filter(|(_, seat)| seat.download.is_some()).collect();
        downloading.sort_by_key(|(_, seat)| now < seat.heard_at + LONGEST_WAIT);
        for (&peer, seat) in downloading {
            let Some(sent) = &mut seat.download else { continue };
            for chunk in
                bundle[*sent..].chunks(CHUNK_BYTES).take(CHUNKS_AHEAD.saturating_sub(waiting(peer)))
            {
                if limited {
                    if self.downloads_paid_until > now + BURST {
                        return;
                    }
                    let cost = Duration::from_secs_f64(chunk.len() as f64 / rate);
                    self.downloads_paid_until = self.downloads_paid_until.max(now) + cost;
                }
                (*sent, seat.heard_at) = (*sent + chunk.len(), now);
                let message = ToClient::Chunk(chunk.to_vec()).encode();
                self.outputs.push_back(Output::Send(peer, Packet::Message(message)));
            }
        }
    }

    pub(super) fn level_message(&self) -> ToClient {
        let Loaded { rules, bundle, weapons, .. } = self.level();
        let (map, map_bytes, weapons) = (bundle.id, bundle.bytes.len() as u32, weapons.clone());
        ToClient::Level(Level {
            serial: self.level_serial,
            rate: rules.rate,
            map,
            map_bytes,
            weapons,
        })
    }

    /// A peer gets each level's map once.
    pub(super) fn start_download(&mut self, peer: PeerId, serial: u32) {
        if let Some(seat) = self.loading_seat(peer, serial) {
            seat.download.get_or_insert(0);
        }
    }

    pub(super) fn begin(&mut self, now: Duration, peer: PeerId, serial: u32) {
        let (rate, tick) = (self.game.rules.rate, self.game.tick);
        let Some(seat) = self.loading_seat(peer, serial) else { return };
        let id = seat.id;
        (seat.download, seat.flow, seat.heard_at) =
            (None, Some(Flow::new(now, id, rate, tick)), now);
        self.game.enter(&mut *self.mode, id);
        self.send(peer, &ToClient::Begin(tick));
        self.send(peer, &ToClient::Radios(self.game.radios.clone()));
    }

    /// A message about an earlier level crossed the announcement of this one, and means nothing.
    fn loading_seat(&mut self, peer: PeerId, serial: u32) -> Option<&mut Seat> {
        self.seats.get_mut(&peer).filter(|seat| seat.flow.is_none() && serial == self.level_serial)
    }
}
