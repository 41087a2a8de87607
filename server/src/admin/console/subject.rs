//! Whom a command means. A name can look like a number, an id or an address, so a line that can be read in
//! two ways is refused.

use anyhow::{Result, bail};
use holdover_shared::protocol::KeyId;
use holdover_shared::text;
use ipnet::IpNet;

use super::first_word;
use crate::admin::roster::{Member, Roster};
use crate::host::Gone;
use crate::store::Ban;

pub(super) enum Subject<'a> {
    Player(&'a Member),
    Gone(&'a Gone),
    /// Of nobody who is there or has left lately.
    Id(KeyId),
    Range(IpNet),
}

/// Whom `line` starts with, and what follows. One who is playing comes before those who are `gone`.
pub(super) fn find<'a>(
    roster: &'a Roster,
    gone: &'a [Gone],
    line: &'a str,
) -> Result<(Subject<'a>, &'a str)> {
    let (word, rest) = first_word(line);
    let number = word.strip_prefix('#').and_then(|number| number.parse::<u8>().ok());
    let id = word.parse::<KeyId>().ok();
    let is_meant =
        |own: &&Member| Some(own.standing.id.0) == number || (id.is_some() && own.id == id);
    let left = gone.iter().rfind(|own| id.is_some() && own.origin.id == id);
    let literal = (roster.members.iter().find(is_meant).map(Subject::Player))
        .or(left.map(Subject::Gone))
        .or(id.map(Subject::Id))
        .or(Ban::parse_range(word).map(Subject::Range));
    let playing = named(line, |name| {
        roster.members.iter().find(|own| text::likeness(&own.standing.name) == name)
    });
    let called =
        |name: &str| Vec::from_iter(gone.iter().filter(|own| text::likeness(&own.name) == name));
    let left = named(line, |name| Some(called(name)).filter(|all| !all.is_empty()));
    // "Bob Two" is not Bob with the reason "Two", though only Bob is left.
    let left = left.filter(|(_, rest)| playing.is_none_or(|(_, other)| rest.len() < other.len()));
    match (literal, playing, left) {
        (Some(Subject::Player(one)), Some((other, rest)), _) if std::ptr::eq(one, other) => {
            Ok((Subject::Player(one), rest))
        }
        (Some(_), Some((Member { standing, .. }, _)), _) => bail!(
            "{word} is also how the name of player #{} starts: to mean them, put the name in quotes",
            standing.id.0
        ),
        // A visitor who calls themselves an address must not keep that from being banned.
        (Some(Subject::Range(range)), None, Some(_)) if range.prefix_len() < 16 => {
            bail!(
                "{word} is also how the name of someone who has left starts: to mean them, put the name in quotes"
            )
        }
        (Some(subject), None, _) => Ok((subject, rest)),
        (None, _, Some((all, rest))) if all.iter().all(|own| is_one(own, all[0])) => {
            Ok((Subject::Gone(all[all.len() - 1]), rest))
        }
        (None, _, Some(_)) => bail!("several who have left had that name: take an id from recent"),
        (None, Some((member, rest)), None) => Ok((Subject::Player(member), rest)),
        (None, None, None) if number.is_some() => bail!("there is no player {word}: see status"),
        (None, None, None) if word.parse::<u8>().is_ok() => bail!("write a number as #{word}"),
        (None, None, None) => {
            bail!("nobody has that name, and it is no id, address or range: see status")
        }
    }
}

/// One who is playing, and what follows.
pub(super) fn player<'a>(roster: &'a Roster, line: &'a str) -> Result<(&'a Member, &'a str)> {
    match find(roster, &[], line)? {
        (Subject::Player(member), rest) => Ok((member, rest)),
        _ => bail!("that takes a player who is here: see status"),
    }
}

fn is_one(a: &Gone, b: &Gone) -> bool {
    a.origin.id == b.origin.id && (a.origin.id.is_some() || a.origin.address == b.origin.address)
}

/// The longest name wins, since one may be the start of another. Quotes say where it ends.
fn named<T>(line: &str, look_up: impl Fn(&str) -> Option<T>) -> Option<(T, &str)> {
    let ends = line.match_indices(char::is_whitespace).map(|(end, _)| end).chain([line.len()]);
    let ends = Vec::from_iter(ends.take(text::MAX_NAME_CHARS));
    ends.into_iter().rev().find_map(|end| {
        let (typed, rest) = line.split_at(end);
        let quoted = typed.strip_prefix('"').and_then(|typed| typed.strip_suffix('"'));
        Some((look_up(&text::likeness(quoted.unwrap_or(typed)))?, rest.trim()))
    })
}
