//! Gathers a match into reels, and hands those to an archive.
//!
//! It only listens, so a match goes the same whether or not it is recorded. It keeps no line of chat but those
//! that everyone read.

use std::path::PathBuf;
use std::sync::Arc;

use holdover_shared::files::Loaded;
use holdover_shared::protocol::{Moment, Phase, ServerMessage, ToClient};
use holdover_shared::replay::{Header, MAX_LENGTH, Note, Reel, Scorecard, Scores};
use holdover_shared::sim::{MAX_PLAYERS, PlayerId};
use holdover_shared::time::Tick;

use crate::config::Config;
use crate::game::{Game, MatchEvent, Message, Player};
use crate::store::{Archive, Job};

/// A reel ends only at a tick, so in a pause all news goes into one, and one with too much cannot be read.
/// After so many bytes the match goes on in another replay. Each message counts as at least the second.
const MAX_BYTES_AT_ONE_TICK: usize = 2 << 20;
const MIN_MESSAGE_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Recorder {
    archive: Archive,
    take: Option<Take>,
}

/// A recording that is under way.
struct Take {
    reel: Reel,
    ends: Tick,
    /// Of news, since the last tick.
    bytes: usize,
    /// Those who have left since the scores were cleared, oldest first.
    gone: Vec<Scorecard>,
    /// From the results on.
    result: Option<Scores>,
}

impl Recorder {
    pub(super) fn is_on(&self) -> bool {
        self.take.is_some()
    }

    /// Starts a replay, if one is wanted and none is under way, and returns its file. Call it when all news
    /// has been sent.
    pub(super) fn keep_going(
        &mut self,
        (config, level): (&Config, &Loaded),
        game: &Game,
        waits: bool,
    ) -> Option<PathBuf> {
        let is_over = |take: &Take| game.tick >= take.ends || take.bytes > MAX_BYTES_AT_ONE_TICK;
        if self.take.as_ref().is_some_and(is_over) {
            self.stop(game);
        }
        let place = config.replay_place().filter(|_| !self.is_on())?;
        let header = Header::new(&config.name, &level.rules, &level.weapons, game.tick);
        self.archive.waits = waits;
        let path = self.archive.begin(place, header, level.bundle.bytes.clone());

        let mut reel = Reel::default();
        for (tick, world) in game.history.worlds() {
            reel.add_moment(Arc::new(Moment::new(tick, world.clone(), Vec::new(), Vec::new())));
        }
        let ends = game.tick + game.rules.rate.ticks_in(MAX_LENGTH);
        self.take = Some(Take { reel, ends, bytes: 0, gone: Vec::new(), result: None });
        game.published().for_each(|(to, message)| self.hear(to, &message, &message.encode()));
        Some(path)
    }

    /// For the tick that the game has just run.
    pub(super) fn add(&mut self, game: &Game, moment: Arc<Moment>) {
        // A server that has stood empty for hours has leapt as far.
        if self.take.as_ref().is_some_and(|own| game.tick > own.ends + game.rules.rate.hz().into())
        {
            self.stop(game);
        }
        if self.take.as_ref().is_some_and(|take| take.reel.is_full(game.rules.rate, game.tick)) {
            self.flush(game);
        }
        if let Some(take) = &mut self.take {
            take.reel.add_moment(moment);
            take.bytes = 0;
        }
    }

    pub(super) fn hear(&mut self, to: Option<PlayerId>, message: &Message, bytes: &[u8]) {
        let is_kept = match message {
            Message::First(ToClient::Hurt(_)) => true,
            Message::First(_) => to.is_none(),
            Message::Second(ServerMessage::Sidelines(_) | ServerMessage::KillCam(..)) => false,
            Message::Second(_) => true,
        };
        if let Some(take) = self.take.as_mut().filter(|_| is_kept) {
            take.reel.add_note(Note::Message(to, bytes.to_vec()));
            take.bytes += bytes.len().max(MIN_MESSAGE_BYTES);
        }
    }

    pub(super) fn follow(&mut self, game: &Game, event: &MatchEvent) {
        let Some(take) = &mut self.take else { return };
        match *event {
            MatchEvent::Captured(player) => take.reel.add_note(Note::Captured(player)),
            MatchEvent::Started => (take.gone, take.result) = Default::default(),
            MatchEvent::Ended { aborted: false } => {
                let scores = Scores::new(&game.status, game.players().map(Player::scorecard));
                take.result.insert(scores).phase = Phase::Results;
            }
            _ => {}
        }
    }

    pub(super) fn part_with(&mut self, player: &Player) {
        if let Some(Take { gone, .. }) = self.take.as_mut().filter(|_| !player.is_spectating()) {
            gone.retain(|card| card.name != player.standing.name);
            gone.drain(..gone.len().saturating_sub(MAX_PLAYERS - 1));
            gone.push(player.scorecard());
        }
    }

    /// Writes what it has, though the reel is not full.
    pub(super) fn flush(&mut self, game: &Game) {
        let Some(take) = self.take.as_mut().filter(|take| !take.reel.is_empty()) else { return };
        let is_back = |card: &Scorecard| game.players().any(|own| own.standing.name == card.name);
        let gone = take.gone.iter().filter(|card| !is_back(card)).cloned();
        let so_far =
            || Scores::new(&game.status, game.players().map(Player::scorecard).chain(gone));
        let scores = take.result.clone().unwrap_or_else(so_far);
        self.archive.send(Job::Reel(std::mem::take(&mut take.reel), scores));
    }

    /// Ends the replay that is under way, if there is one. Call it while the scores still stand.
    pub(super) fn stop(&mut self, game: &Game) {
        self.flush(game);
        if self.take.take().is_some() {
            self.archive.send(Job::End);
        }
    }
}
