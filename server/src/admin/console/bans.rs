//! Bans and mutes, and who has left lately. The file is the record: it is read for each command, and written
//! before a change takes effect.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use holdover_shared::protocol::KeyId;
use holdover_shared::text;

use super::Desk;
use super::subject::{self, Subject};
use crate::backoff::party;
use crate::host::Gone;
use crate::store::{Ban, MAX_NOTE_CHARS, Moment, Sanction};

const LONGEST: Duration = Duration::from_secs(100 * 365 * 86_400);
/// The most words that a length of time is written in.
const MAX_TIME_WORDS: usize = 8;

impl Desk<'_> {
    pub(super) fn sanctions(&self, kind: Sanction) -> Result<Vec<String>> {
        let all = self.files.folder.sanctions()?;
        let lines = Vec::from_iter(all.of(kind).iter().map(|own| own.subject() + &own.terms()));
        let none = || format!("Nobody is {}.", participle(kind).to_lowercase());
        Ok(if lines.is_empty() { vec![none()] } else { lines })
    }

    /// Newest first.
    pub(super) fn recent(&self) -> Result<Vec<String>> {
        let (now, gone) = self.gone()?;
        let line = |Gone { name, origin, at }: &Gone| {
            let address = origin.address.map_or(String::new(), |own| own.to_string());
            let (minutes, id) = (
                now.saturating_sub(*at).as_secs() / 60,
                origin.id.map_or("no id".into(), String::from),
            );
            format!("{name:<24} {minutes:>5} min ago  {id:<32}  {address}")
        };
        let lines = Vec::from_iter(gone.iter().rev().map(line));
        Ok(if lines.is_empty() { vec!["Nobody has left.".into()] } else { lines })
    }

    /// It goes by a player's id. It names their address too if that is asked for, or if they have no id.
    pub(super) fn impose(&self, kind: Sanction, with_address: bool, line: &str) -> Result<String> {
        let (_, gone) = self.gone()?;
        let (subject, rest) = subject::find(&self.roster, &gone, line)?;
        let (name, id, from) = match subject {
            Subject::Player(own) => {
                let (_, address) = own.connection.context("that is a bot: use `bots N`")?;
                (own.standing.name.clone(), own.id, Some(party(address.ip())))
            }
            Subject::Gone(own) => (own.name.clone(), own.origin.id, own.origin.address.map(party)),
            Subject::Id(id) => (String::new(), Some(id), None),
            Subject::Range(range) => (String::new(), None, Some(range)),
        };
        ensure!(from.is_some() || !with_address, "the address of that id is not known: see recent");
        let (address, (length, reason)) =
            (from.filter(|_| with_address || id.is_none()), length_and_reason(rest)?);
        let until = length.map(|length| Moment(SystemTime::now() + length));
        let ban = Ban { id, address, name, until, reason: text::clean(reason, MAX_NOTE_CHARS) };
        let is_replaced = |old: &Ban| old.id == id && (id.is_some() || old.address == address);
        let dropped = self.change(kind, is_replaced, Some(ban.clone()))?;
        self.log(kind.word(), &ban);
        let count = if kind == Sanction::Ban {
            format!(" Connections dropped: {dropped}.")
        } else {
            String::new()
        };
        let is_time = |word: &str| humantime::parse_duration(&word.to_lowercase()).is_ok();
        let is_slip = length.is_none() && reason.split_whitespace().any(is_time);
        let warning =
            if is_slip { " It is for good: a time goes right after the name." } else { "" };
        Ok(format!("{} {}{}.{count}{warning}", participle(kind), ban.subject(), ban.terms()))
    }

    /// By an id, an address or a range, or by the name that it was made under, or that its player has now.
    pub(super) fn lift(&self, kind: Sanction, line: &str) -> Result<String> {
        let (word, all) = (kind.word(), self.files.folder.sanctions()?);
        let playing = subject::player(&self.roster, line).ok().filter(|(_, rest)| rest.is_empty());
        let (range, name) = (Ban::parse_range(line), text::likeness(line.trim_matches('"')));
        let id = line
            .parse::<KeyId>()
            .ok()
            .or(playing.and_then(|(own, _)| own.id).filter(|_| range.is_none()));
        let is_exact = |own: &&Ban| {
            (id.is_some() && own.id == id) || (range.is_some() && own.address == range)
        };
        let mut lifted = Vec::from_iter(all.of(kind).iter().filter(is_exact));
        if lifted.is_empty() {
            lifted.extend(all.of(kind).iter().filter(|own| text::likeness(&own.name) == name));
            ensure!(
                lifted.len() < 2,
                "several have that name: take an id or an address from {word}s"
            );
        }
        let Some(first) = lifted.first() else {
            bail!("{} has no {word} of its own: see {word}s", text::clean(line, 60));
        };
        self.change(kind, |own| lifted.contains(&own), None)?;
        lifted.iter().for_each(|own| self.log(&format!("un{word}"), own));
        Ok(format!("Lifted the {word} of {}.", first.subject()))
    }

    /// With the server's time.
    fn gone(&self) -> Result<(Duration, Vec<Gone>)> {
        self.ask(|driver| (driver.now(), driver.host.gone().cloned().collect()))
    }

    /// Returns how many connections it has dropped.
    fn change(
        &self,
        kind: Sanction,
        goes: impl Fn(&Ban) -> bool,
        new: Option<Ban>,
    ) -> Result<usize> {
        let all = self.files.folder.change_sanctions(kind, goes, new)?;
        self.ask(|driver| driver.set_sanctions(all))
    }

    fn log(&self, event: &str, ban: &Ban) {
        let (address, id, terms) =
            (ban.address.map(|own| own.to_string()), ban.id.map(String::from), ban.terms());
        let (name, terms) =
            (Some(&ban.name).filter(|own| !own.is_empty()), terms.trim_start_matches([':', ' ']));
        tracing::info!(event, "match" = self.roster.match_id.as_deref(), address, id, name, terms);
    }
}

fn participle(kind: Sanction) -> &'static str {
    ["Banned", "Muted"][kind as usize]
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
