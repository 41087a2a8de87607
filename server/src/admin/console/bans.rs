//! `ban`, `unban` and `bans`. The file is the record: it is read for each, and written before a change
//! takes effect.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use holdover_shared::text;

use super::subject::{self, Subject};
use crate::admin::roster::Roster;
use crate::backoff::party;
use crate::net::Remote;
use crate::store::{Ban, DataFolder, MAX_NOTE_CHARS, Moment};

const LONGEST: Duration = Duration::from_secs(100 * 365 * 86_400);
/// The most words that a length of time is written in.
const MAX_TIME_WORDS: usize = 8;

pub(super) fn list(folder: &DataFolder) -> Result<Vec<String>> {
    let lines =
        Vec::from_iter(folder.bans()?.iter().map(|ban| format!("{}{}", ban.address, ban.terms())));
    Ok(if lines.is_empty() { vec!["Nobody is banned.".into()] } else { lines })
}

pub(super) fn add(
    server: &Remote,
    folder: &DataFolder,
    roster: &Roster,
    line: &str,
) -> Result<String> {
    let (subject, rest) = subject::find(roster, line)?;
    let address = match subject {
        Subject::Range(range) => range,
        Subject::Player(member) => {
            party(member.connection.context("that is a bot: use `bots N`")?.1.ip())
        }
    };
    let (length, reason) = length_and_reason(rest)?;
    let until = length.map(|length| Moment(SystemTime::now() + length));
    let ban = Ban { address, until, reason: text::clean(reason, MAX_NOTE_CHARS) };
    let terms = ban.terms();
    let dropped = apply(server, folder.change_ban(address, Some(ban))?)?;
    tracing::info!(
        event = "ban",
        address = address.to_string(),
        terms = terms.trim_start_matches([':', ' '])
    );
    Ok(format!("Banned {address}{terms}. Connections dropped: {dropped}."))
}

pub(super) fn lift(server: &Remote, folder: &DataFolder, line: &str) -> Result<String> {
    let address =
        Ban::parse_range(line).context("write an address or a range, as `bans` lists it")?;
    let banned = folder.bans()?.iter().any(|ban| ban.address == address);
    ensure!(banned, "{address} has no ban of its own: see bans");
    apply(server, folder.change_ban(address, None)?)?;
    tracing::info!(event = "unban", address = address.to_string());
    Ok(format!("Lifted the ban of {address}."))
}

fn apply(server: &Remote, bans: Vec<Ban>) -> Result<usize> {
    server.ask(|driver| driver.set_bans(bans)).context("the server has stopped")
}

/// As many words as read as a time are the ban's length. Case means nothing, so `30M` is minutes.
fn length_and_reason(line: &str) -> Result<(Option<Duration>, &str)> {
    if !line.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok((None, line));
    }
    let ends = line.match_indices(char::is_whitespace).map(|(end, _)| end).chain([line.len()]);
    let time = |end| Some((humantime::parse_duration(&line[..end].to_lowercase()).ok()?, end));
    let longest = ends.take(MAX_TIME_WORDS).filter_map(time).last();
    let (length, end) = longest
        .filter(|(length, _)| !length.is_zero() && *length <= LONGEST)
        .context("write the time as 30m, 12h or 7d, up to 100 years")?;
    Ok((Some(length), line[end..].trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_read_as_people_type_it() {
        for (line, minutes, reason) in [
            ("30M", 30, ""),
            ("12H aimbot", 720, "aimbot"),
            ("1h 30m spam", 90, "spam"),
            ("2 days 3 strikes", 2880, "3 strikes"),
        ] {
            let expected = (Some(Duration::from_mins(minutes)), reason);
            assert_eq!(length_and_reason(line).unwrap(), expected);
        }
        assert!(["1,5h", "30", "0m", "101y"].iter().all(|line| length_and_reason(line).is_err()));
    }
}
