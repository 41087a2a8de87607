//! Reads replays: a whole one to watch, or just enough of one to list it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::{FileError, read_bytes};
use crate::replay::format::{HEAD_BYTES, Head, Kind, PREAMBLE_BYTES, PackedReel, check_preamble};
use crate::replay::{Header, MAX_BYTES, Replay, Summary, cut_short, damaged};

/// No header or reel is larger, in bytes.
const MAX_RECORD_BYTES: usize = 16 << 20;
/// Nor has a replay more records.
const MAX_RECORDS: usize = 1 << 16;

pub fn read_replay(path: &Path) -> Result<Replay, FileError> {
    let read = || -> io::Result<_> {
        let too_large = format!("larger than the limit of {} MiB", MAX_BYTES >> 20);
        let bytes = read_bytes(path, MAX_BYTES)?.ok_or(io::Error::other(too_large))?;
        Replay::read(bytes.into()).map_err(io::Error::other)
    };
    read().map_err(|error| FileError::new(path, error))
}

/// It reads only the header and the last reel.
pub fn read_summary(path: &Path) -> Result<Summary, FileError> {
    summary(path).map_err(|error| FileError::new(path, error))
}

fn summary(path: &Path) -> io::Result<Summary> {
    let (mut file, mut preamble) = (BufReader::with_capacity(64, File::open(path)?), Vec::new());
    file.by_ref().take(PREAMBLE_BYTES as u64).read_to_end(&mut preamble)?;
    check_preamble(&preamble).map_err(io::Error::other)?;

    // Each that is whole, with where its payload starts.
    let (size, mut records, mut head) =
        (file.get_ref().metadata()?.len(), Vec::new(), [0; HEAD_BYTES]);
    while records.len() < MAX_RECORDS && file.read_exact(&mut head).is_ok() {
        let (head, start) = (Head::read(head), file.stream_position()?);
        if file.seek(SeekFrom::Start(start + head.length as u64))? <= size {
            records.push((head, start));
        }
    }
    let mut payload = |kind, from_the_end| {
        let record =
            records.iter().filter(|(head, _)| head.kind == Some(kind)).nth_back(from_the_end);
        let &(head, start) = record.ok_or(io::Error::other(cut_short()))?;
        let mut bytes = vec![0; head.length.min(MAX_RECORD_BYTES)];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes))?;
        head.check(kind, &bytes).map(|()| bytes).map_err(|fault| io::Error::other(damaged(fault)))
    };
    let (header, last) = (payload(Kind::Header, 0)?, payload(Kind::Reel, 0));
    let is_complete =
        last.is_ok() && records.last().is_some_and(|(head, _)| head.kind == Some(Kind::End));
    // A loss of power can leave the last reel whole in length alone.
    let last = last.or_else(|fault| payload(Kind::Reel, 1).or(Err(fault)))?;
    let read =
        || Summary::of(&Header::read(&header)?, &PackedReel::read(last.into())?, is_complete);
    read().map_err(|fault| io::Error::other(damaged(fault)))
}
