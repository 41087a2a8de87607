//! Announces a level, serves its map to those who lack it, and lets each in once they are ready.

use std::time::Duration;

use holdover_shared::files::Loaded;
use holdover_shared::protocol::{Level, Packet, Phase, ToClient};

use super::channel::Channel;
use super::seat::Seat;
use super::{Host, Output, PeerId};
use crate::config::Config;
use crate::game::Player;
use crate::modes;
use crate::rotation::{self, Rotation};

const CHUNK_BYTES: usize = 16 << 10;
/// The most chunks that wait on one connection: enough to fill its window for a tick.
const CHUNKS_AHEAD: usize = 8;
/// How far downloads may run ahead of their rate.
const BURST: Duration = Duration::from_millis(10);

/// One who has had nothing for this long goes first, so that nobody in the queue times out.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

impl Host {
    pub fn level(&self) -> &Loaded {
        self.rotation.current()
    }

    /// Plays on with another map or other weapons, at the same tick rate, in place of this level.
    /// Everyone keeps their place.
    pub fn change_level(&mut self, level: Loaded) {
        assert_eq!(level.rules.rate, self.game.rules.rate, "the tick rate cannot change");
        self.end_match();
        self.rotation.replace(level);
        self.open_level(true);
    }

    /// Takes a level that has been loaded again, wherever it is in the rotation, and its weapons for all.
    pub(crate) fn reload(&mut self, level: Loaded) {
        if self.rotation.refresh(level) {
            self.end_match();
            self.open_level(true);
        }
    }

    /// Plays the rotation's level from the start, with the scores at zero.
    pub(crate) fn restart(&mut self) {
        self.end_match();
        self.game.players_mut().for_each(Player::clear_score);
        self.open_level(false);
    }

    /// Changes to a level now. A rotation of several maps goes on after it.
    pub(crate) fn play(&mut self, level: Loaded) {
        self.rotation.play(level);
        self.restart();
    }

    /// Takes new settings and their levels. The match goes on if its level and its mode are unchanged.
    pub(crate) fn reconfigure(&mut self, config: Config, rotation: Rotation) {
        let old = std::mem::replace(&mut self.rotation, rotation);
        let own_mode = self.game.rules.map.mode;
        let goes_on = self.rotation.take_over(old)
            && config.mode.unwrap_or(own_mode) == self.config.mode.unwrap_or(own_mode);
        self.config = config;
        self.choose_bots(self.config.bots, self.config.bot_skill);
        if !goes_on {
            self.restart();
        } else if !self.own_mode
            && self.game.status.phase == Phase::Free
            && self.game.status.race.is_none()
        {
            // A range has no match to lose, and may now have to make way for other maps.
            self.begin_mode();
        }
    }

    fn begin_mode(&mut self) {
        if !self.own_mode {
            self.mode =
                modes::named(self.config.mode.unwrap_or(self.game.rules.map.mode), &self.config);
        }
        self.mode.begin(&mut self.game);
    }

    fn open_level(&mut self, keep_places: bool) {
        self.broadcast_news();
        let outdated = self.seats.iter().filter_map(|(&peer, seat)| {
            Some((peer, seat.capabilities.check(&self.level().rules.map).err()?))
        });
        for (peer, goodbye) in Vec::from_iter(outdated) {
            self.disconnect(peer, goodbye);
        }
        let old = self.game.rules.clone();
        self.game.change_rules(self.level().rules.clone(), keep_places);
        self.begin_mode();
        self.bots.enter_level(&mut self.game, &mut *self.mode);
        rotation::discard(old);
        self.level_serial = self.level_serial.wrapping_add(1);
        self.seats.values_mut().for_each(|seat| (seat.download, seat.channel) = (None, None));
        self.game.announce(self.level_message());
        self.broadcast_news();
    }

    /// Sends more of the map to those who are downloading it, first come first served. Call it each
    /// tick. `waiting` tells how many messages to a peer have yet to go out.
    pub fn feed_downloads(&mut self, now: Duration, waiting: impl Fn(PeerId) -> usize) {
        let (bundle, rate) = (
            &self.rotation.current().bundle.bytes,
            f64::from(self.config.download_kb_per_s) * 1000.0,
        );
        self.seats.iter_mut().for_each(|(&peer, seat)| seat.backlog.waiting = waiting(peer));
        let limited = self.seats.values().any(|seat| seat.channel.is_some());
        let mut downloading: Vec<_> =
            self.seats.iter_mut().filter(|(_, seat)| seat.download.is_some()).collect();
        downloading.sort_by_key(|(_, seat)| now < seat.heard_at + LONGEST_WAIT);
        for (&peer, seat) in downloading {
            let Some(sent) = &mut seat.download else { continue };
            for chunk in bundle[*sent..]
                .chunks(CHUNK_BYTES)
                .take(CHUNKS_AHEAD.saturating_sub(seat.backlog.waiting))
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
        (seat.download, seat.channel, seat.heard_at) =
            (None, Some(Channel::new(now, id, rate, tick)), now);
        self.game.enter(&mut *self.mode, id);
        self.send(peer, &ToClient::Begin(tick));
        self.send(peer, &ToClient::Radios(self.game.radios.clone()));
    }

    /// A message about an earlier level crossed the announcement of this one, and means nothing.
    fn loading_seat(&mut self, peer: PeerId, serial: u32) -> Option<&mut Seat> {
        self.seats
            .get_mut(&peer)
            .filter(|seat| seat.channel.is_none() && serial == self.level_serial)
    }
}
