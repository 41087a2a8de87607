//! Recorded matches: their format, watching them, and judging their shots again.
//!
//! A replay holds what happened, so nothing in it is simulated. [`Playback`] makes the same frames of it that
//! a [`Replica`](crate::replica::Replica) makes of a connection. [`files`](crate::files) reads one from a disk.

mod audit;
mod board;
pub(crate) mod format;
mod playback;
mod summary;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

pub use self::audit::Audit;
use self::board::Board;
pub use self::format::{Header, MAGIC, Note, Reel};
use self::format::{Kind, PREAMBLE_BYTES, PackedReel};
pub use self::playback::Playback;
pub use self::summary::{Scorecard, Scores, Summary, clock_time};
use crate::map::{Bundle, Edition};
use crate::protocol::{Kill, Malformed, Phase, require};
use crate::replica::Event;
use crate::sim::{PlayerId, Rules, WeaponSpec};
use crate::text::{self, MAX_LINE_CHARS};

/// The longest replay. A longer match goes on in another.
pub const MAX_LENGTH: Duration = Duration::from_secs(2 * 3600);
/// The largest, with its level.
pub const MAX_BYTES: usize = 768 << 20;
/// Far more than that length takes, since a reel is cut short whenever the server stands empty.
const MAX_REELS: usize = 50_000;
/// The most boards that are kept for seeking. A seek reads the notes from the last one on.
const MAX_BOARDS: usize = 256;
/// Unpacked, all notes together may take the first of these, in bytes, and the second for each of the reels'.
const NOTES_ALLOWANCE: [usize; 2] = [16 << 20, 32];
const MAX_HIGHLIGHTS: usize = 250_000;

/// Why bytes cannot be watched at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReplayError(pub(crate) String);

/// A kill or a capture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Highlight {
    /// From the replay's start.
    pub seconds: f64,
    /// The killer, or else the victim; or whoever captured.
    pub player: PlayerId,
    pub name: String,
    /// With the victim's name.
    pub kill: Option<(Kill, String)>,
}

/// As much of a recorded match as is sound.
pub struct Replay {
    summary: Summary,
    rules: Arc<Rules>,
    level_bytes: usize,
    damage: Option<String>,
    header: Header,
    contents: Contents,
}

/// What has been learnt from the reels' notes.
struct Contents {
    /// In order.
    reels: Vec<PackedReel>,
    /// Each as it was before the reel with an index.
    boards: Vec<(usize, Board)>,
    highlights: Vec<Highlight>,
}

impl Replay {
    /// It builds the level, and reads every note. The moments are unpacked as they are needed.
    pub fn read(mut bytes: Bytes) -> Result<Self, ReplayError> {
        let refuse = |what: &str, fault: &dyn std::fmt::Display| {
            ReplayError(text::clean(&format!("{what}: {fault}"), MAX_LINE_CHARS))
        };
        format::check_preamble(&bytes).map_err(ReplayError)?;
        let mut rest = bytes.split_off(PREAMBLE_BYTES);
        let mut next = |kind| {
            let (head, payload) = format::next_record(&mut rest).ok_or_else(cut_short)?;
            head.check(kind, &payload).map_err(damaged).map(|()| payload)
        };
        let header = Header::read(&next(Kind::Header)?).map_err(damaged)?;
        let level = next(Kind::Level)?;

        let mut contents =
            Contents { reels: Vec::new(), boards: Vec::new(), highlights: Vec::new() };
        let ending = contents.read(&header, rest);
        let Some(last) = contents.reels.last() else {
            return Err(ending.map_or_else(damaged, |_| cut_short()));
        };
        let summary = Summary::of(&header, last, ending == Ok(true)).map_err(damaged)?;
        let level_bytes = format::HEAD_BYTES + level.len();
        let map = Bundle::from(level).build_by(Edition::Second);
        let rules = Rules {
            rate: header.rate,
            map: Arc::new(map.map_err(|fault| refuse("its map", &fault))?),
            weapons: WeaponSpec::from_toml(&header.weapons)
                .map_err(|fault| refuse("its weapons", &fault))?,
        };
        let damage = ending.err().map(|fault| damaged_after(summary.seconds, &fault));
        Ok(Self { summary, rules: Arc::new(rules), level_bytes, damage, header, contents })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// What the level takes of the file.
    pub fn level_bytes(&self) -> usize {
        self.level_bytes
    }

    /// Why the rest of the file is left out, unless it is all there or only cut short.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// In order. Those of a warm-up are left out once a match follows it.
    pub fn highlights(&self) -> &[Highlight] {
        &self.contents.highlights
    }
}

impl Contents {
    /// Keeps the reels up to the first that is not sound. Returns whether the last record ends them.
    fn read(&mut self, header: &Header, mut rest: Bytes) -> Result<bool, Malformed> {
        // A server ends a replay in the reel that passes the limit.
        let end = header.start + header.rate.ticks_in(MAX_LENGTH + Duration::from_secs(10));
        let (mut board, mut spacing, mut allowance) = (Board::new(), 1, NOTES_ALLOWANCE[0]);
        while let Some((head, payload)) = format::next_record(&mut rest) {
            if head.kind == Some(Kind::End) {
                return head.check(Kind::End, &payload).map(|()| true);
            }
            head.check(Kind::Reel, &payload)?;
            allowance += NOTES_ALLOWANCE[1] * payload.len();
            let (reel, index) = (PackedReel::read(payload)?, self.reels.len());
            let earliest = header.start - header.rate.ticks_in(Duration::from_secs(10));
            let last = self.reels.last().map_or(earliest, |last| last.last);
            require(last < reel.first, "reels out of order")?;
            require(reel.last <= end && index < MAX_REELS, "more than two hours")?;
            let notes = reel.notes()?;
            require(notes.bytes <= allowance, "too many messages")?;
            allowance -= notes.bytes;

            if self.boards.len() == MAX_BOARDS {
                spacing *= 2;
                self.boards.retain(|(index, _)| index % spacing == 0);
            }
            self.boards.extend((index % spacing == 0).then(|| (index, board.clone())));
            for (tick, note) in &notes.dated {
                self.take(&mut board, header.seconds_to(*tick), note)?;
            }
            self.reels.push(reel);
        }
        Ok(false)
    }

    fn take(&mut self, board: &mut Board, seconds: f64, note: &Note) -> Result<(), Malformed> {
        let was_warm_up = board.ledger.status.phase == Phase::WarmUp;
        let (player, kill) = match (board.take(note)?, note) {
            (Some(Event::Kill(kill)), _) => {
                let player = kill.killer.map_or(kill.victim, |(killer, _)| killer);
                (player, Some((kill, board.name(kill.victim))))
            }
            (_, &Note::Captured(player)) => (player, None),
            _ => {
                if was_warm_up && board.ledger.status.phase != Phase::WarmUp {
                    self.highlights.clear();
                }
                return Ok(());
            }
        };
        require(self.highlights.len() < MAX_HIGHLIGHTS, "too many kills")?;
        self.highlights.push(Highlight { seconds, player, name: board.name(player), kill });
        Ok(())
    }
}

pub(crate) fn cut_short() -> ReplayError {
    ReplayError("it is cut short before its first second".into())
}

pub(crate) fn damaged(fault: Malformed) -> ReplayError {
    ReplayError(text::clean(&format!("it is damaged: {}", fault.0), MAX_LINE_CHARS))
}

fn damaged_after(seconds: f64, fault: &Malformed) -> String {
    text::clean(
        &format!("it is damaged after {}: {}", clock_time(seconds), fault.0),
        MAX_LINE_CHARS,
    )
}
