//! A replay's bytes: a magic line, a version, and then records, which are only ever appended.
//!
//! A record is its kind in a byte, its payload's length and CRC-32 in four bytes each, and the payload. The
//! header and the level come first, then the reels, and last an empty record if the recording was ended.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::{Buf, Bytes};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::Scores;
use crate::document::MAX_DOCUMENT_BYTES;
use crate::protocol::{Malformed, Moment, decode, encode, footage, require};
use crate::sim::{PlayerId, Rules};
use crate::time::{Tick, TickRate};

/// Every replay starts with it, in every release, and then with its version in two bytes.
pub const MAGIC: &[u8; 16] = b"HOLDOVER REPLAY\n";
const VERSION: u16 = 1;
pub(crate) const PREAMBLE_BYTES: usize = MAGIC.len() + 2;
/// Of a record, before its payload.
pub(crate) const HEAD_BYTES: usize = 9;
/// The most that a reel's notes come to, unpacked.
const MAX_NOTES_BYTES: usize = 8 << 20;
/// A reel is full once it is this long, so a crash loses less than two seconds.
const REEL: Duration = Duration::from_millis(1750);

/// The discriminant is its byte.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Header = 1,
    Level,
    Reel,
    End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// Seconds since 1970.
    pub(super) began: u64,
    pub(super) server: String,
    pub(super) map: String,
    pub(super) rate: TickRate,
    /// Where watching starts. Earlier moments are there for the first shots to name.
    pub(super) start: Tick,
    /// The text of the weapons file.
    pub(super) weapons: String,
}

impl Header {
    pub fn new(server: &str, rules: &Rules, weapons: &str, start: Tick) -> Self {
        let (server, map, weapons) = (server.into(), rules.map.name.clone(), weapons.into());
        Self { began: 0, server, map, rate: rules.rate, start, weapons }
    }

    /// Its name.
    pub fn map(&self) -> &str {
        &self.map
    }

    /// Writes all that comes before the first reel.
    pub fn write(
        &self,
        out: &mut impl Write,
        now: SystemTime,
        level: &[u8],
    ) -> std::io::Result<()> {
        let began = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        write_record(out, Kind::Header, &encode(&Self { began, ..self.clone() }))?;
        write_record(out, Kind::Level, level)
    }

    /// From the start, and zero before it.
    pub(super) fn seconds_to(&self, tick: Tick) -> f64 {
        self.rate.millis((tick - self.start).max(0) as f64) / 1000.0
    }

    pub(crate) fn read(payload: &[u8]) -> Result<Self, Malformed> {
        let header: Self = decode::<_, { 2 * MAX_DOCUMENT_BYTES }>(payload)?;
        // Dates end with the year 9999.
        let is_sound = header.start.is_possible() && header.began < 253_402_300_800;
        require(is_sound, "an impossible time").map(|()| header)
    }
}

/// What was said or done besides moving and shooting.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note {
    /// A message of the stream, for one player or for all.
    Message(Option<PlayerId>, Vec<u8>),
    Captured(PlayerId),
}

/// A second or two of a match. It can be read without any other.
#[derive(Default)]
pub struct Reel {
    pub(super) moments: Vec<Arc<Moment>>,
    /// Each with the index of the moment that it follows.
    pub(super) notes: Vec<(usize, Note)>,
    notes_bytes: usize,
}

impl Reel {
    pub fn add_moment(&mut self, moment: Arc<Moment>) {
        self.moments.push(moment);
    }

    pub fn add_note(&mut self, note: Note) {
        self.notes_bytes += 32 + if let Note::Message(_, bytes) = &note { bytes.len() } else { 0 };
        self.notes.push((self.moments.len().saturating_sub(1), note));
    }

    /// One without moments cannot be written.
    pub fn is_empty(&self) -> bool {
        self.moments.is_empty()
    }

    /// Whether the moment of `tick` belongs to the next.
    pub fn is_full(&self, rate: TickRate, tick: Tick) -> bool {
        let is_long = |first: &Arc<Moment>| tick - first.tick >= rate.ticks_in(REEL);
        self.moments
            .first()
            .is_some_and(|own| is_long(own) || self.notes_bytes > MAX_NOTES_BYTES / 4)
    }

    /// `scores` are those at its end.
    pub fn write(&self, out: &mut impl Write, scores: &Scores) -> std::io::Result<()> {
        let (Some(first), Some(last)) = (self.moments.first(), self.moments.last()) else {
            return Ok(());
        };
        let dated = self
            .notes
            .iter()
            .map(|(index, note)| ((self.moments[*index].tick - first.tick) as u32, note));
        let mut notes = DeflateEncoder::new(Vec::new(), Compression::default());
        notes.write_all(&encode(&(scores, Vec::from_iter(dated))))?;
        let notes = notes.finish()?;
        let ticks = [first.tick, last.tick].map(|tick| tick.0.to_le_bytes()).concat();
        let length = (notes.len() as u32).to_le_bytes();
        let payload = [&ticks[..], &length, &notes, &footage::pack(&self.moments)].concat();
        write_record(out, Kind::Reel, &payload)
    }

    /// Writes what follows the last reel.
    pub fn write_end(out: &mut impl Write) -> std::io::Result<()> {
        write_record(out, Kind::End, &[])
    }
}

/// A reel as it lies in a file.
pub(crate) struct PackedReel {
    pub(super) first: Tick,
    pub(super) last: Tick,
    notes: Bytes,
    moments: Bytes,
}

/// What a reel has besides its moments.
pub(super) struct Notes {
    pub(super) scores: Scores,
    pub(super) dated: Vec<(Tick, Note)>,
    /// That they took, unpacked.
    pub(super) bytes: usize,
}

impl PackedReel {
    pub(crate) fn read(mut payload: Bytes) -> Result<Self, Malformed> {
        require(payload.len() >= 20, "cut short")?;
        let [first, last] = [(); 2].map(|()| Tick(payload.get_i64_le()));
        require(first.is_possible() && last.is_possible() && first <= last, "an impossible tick")?;
        let length = payload.get_u32_le() as usize;
        require(length <= payload.len(), "cut short")?;
        Ok(Self { first, last, notes: payload.split_to(length), moments: payload })
    }

    pub(super) fn notes(&self) -> Result<Notes, Malformed> {
        let mut bytes = Vec::new();
        let mut inflated = DeflateDecoder::new(&self.notes[..]).take(MAX_NOTES_BYTES as u64);
        inflated.read_to_end(&mut bytes).map_err(|error| Malformed(error.to_string()))?;
        let (scores, notes): (Scores, Vec<(u32, Note)>) = decode::<_, MAX_NOTES_BYTES>(&bytes)?;
        let date = |(ticks, note): (u32, _)| ((self.first + ticks.into()).min(self.last), note);
        let dated = notes.into_iter().map(date).collect();
        Ok(Notes { scores: scores.vetted()?, dated, bytes: bytes.len() })
    }

    pub(super) fn moments(&self, rules: &Rules) -> Result<Vec<Moment>, Malformed> {
        let moments = footage::unpack(rules, &self.moments)?;
        let ends = [moments.first(), moments.last()].map(|end| end.map(|moment| moment.tick));
        require(ends == [Some(self.first), Some(self.last)], "moments of another reel")?;
        Ok(moments)
    }
}

/// What is wrong with the first bytes of a file, if anything.
pub(crate) fn check_preamble(bytes: &[u8]) -> Result<(), String> {
    let version = bytes.strip_prefix(MAGIC).and_then(|rest| rest.first_chunk());
    match version.map(|version| u16::from_le_bytes(*version)) {
        Some(VERSION) => Ok(()),
        Some(other) => Err(format!(
            "it is a replay of version {other}, and this game reads {VERSION}: update Holdover"
        )),
        None if bytes.is_empty() => Err("the file is empty".into()),
        None => Err("it is not a Holdover replay".into()),
    }
}

fn write_record(out: &mut impl Write, kind: Kind, payload: &[u8]) -> std::io::Result<()> {
    let [length, sum] = [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes);
    out.write_all(&[&[kind as u8][..], &length, &sum].concat())?;
    out.write_all(payload)
}

/// The start of a record.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    /// None that this version has, if it is damaged.
    pub(crate) kind: Option<Kind>,
    pub(crate) length: usize,
    sum: u32,
}

impl Head {
    pub(crate) fn read(bytes: [u8; HEAD_BYTES]) -> Self {
        let (kinds, mut rest) = ([Kind::Header, Kind::Level, Kind::Reel, Kind::End], &bytes[1..]);
        let kind = kinds.into_iter().find(|&kind| kind as u8 == bytes[0]);
        Self { kind, length: rest.get_u32_le() as usize, sum: rest.get_u32_le() }
    }

    pub(crate) fn check(self, kind: Kind, payload: &[u8]) -> Result<(), Malformed> {
        require(self.kind == Some(kind), "a record out of turn")?;
        require(self.sum == crc32fast::hash(payload), "a wrong checksum")
    }
}

/// Takes the next record off `rest`, unless the file is cut short before its end.
pub(super) fn next_record(rest: &mut Bytes) -> Option<(Head, Bytes)> {
    let head = Head::read(*rest.first_chunk()?);
    let mut record = (head.length <= rest.len() - HEAD_BYTES)
        .then(|| rest.split_to(HEAD_BYTES + head.length))?;
    Some((head, record.split_off(HEAD_BYTES)))
}
