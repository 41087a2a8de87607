//! `ban`, `unban` and `bans`. The file is the record: it is read for each, and written before a change
//! takes effect.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use holdover_shared::text;

use super::{find, first_word};
use crate::admin::roster::Roster;
use crate::backoff::party;
use crate::net::Remote;
use crate::store::{Ban, DataFolder, MAX_BANS, MAX_NOTE_CHARS, Moment};

const LONGEST: Duration = Duration::from_secs(100 * 365 * 86_400);

pub(super) fn list(folder: &DataFolder) -> Result<String> {
    let lines =
        Vec::from_iter(folder.bans()?.iter().map(|ban| format!("{}{}", ban.address, ban.terms())));
    Ok(if lines.is_empty() { "Nobody is banned.".into() } else { lines.join("\n") })
}

pub(super) fn add(
    server: &Remote,
    folder: &DataFolder,
    roster: &Roster,
    line: &str,
) -> Result<String> {
    let (address, rest) = match Ban::parse_range(first_word(line).0) {
        Some(range) => (range, first_word(line).1),
        None => {
            let (member, rest) = find(roster, line).context("that is no address or range")?;
            (party(member.connection.context("that is a bot: use `bots N`")?.1.ip()), rest)
        }
    };
    let (until, reason) = match first_word(rest) {
        (time, reason) if time.starts_with(|first: char| first.is_ascii_digit()) => {
            let length = humantime::parse_duration(time)
                .ok()
                .filter(|length| !length.is_zero() && *length <= LONGEST);
            (
                Some(Moment(
                    SystemTime::now()
                        + length.context("write the time as 30m, 12h or 7d, up to 100 years")?,
                )),
                reason,
            )
        }
        _ => (None, rest),
    };
    let ban = Ban { address, until, reason: text::clean(reason, MAX_NOTE_CHARS) };
    let (mut bans, terms) = (folder.bans()?, ban.terms());
    bans.retain(|old| old.address != address);
    ensure!(bans.len() < MAX_BANS, "the limit is {MAX_BANS} bans: lift some, or ban a range");
    bans.push(ban);
    let dropped = apply(server, folder, bans)?;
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
    let mut bans = folder.bans()?;
    let index = bans.iter().position(|ban| ban.address == address);
    bans.remove(index.with_context(|| format!("{address} has no ban of its own: see bans"))?);
    apply(server, folder, bans)?;
    tracing::info!(event = "unban", address = address.to_string());
    Ok(format!("Lifted the ban of {address}."))
}

fn apply(server: &Remote, folder: &DataFolder, bans: Vec<Ban>) -> Result<usize> {
    folder.keep_bans(&bans)?;
    server.ask(|driver| driver.set_bans(bans)).context("the server has stopped")
}
