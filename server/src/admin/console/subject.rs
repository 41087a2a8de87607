//! Whom a command means. A name can look like a number or an address, so a line that can be read in
//! two ways is refused.

use anyhow::{Result, bail};
use holdover_shared::text;
use ipnet::IpNet;

use super::first_word;
use crate::admin::roster::{Member, Roster};
use crate::store::Ban;

pub(super) enum Subject<'a> {
    Player(&'a Member),
    Range(IpNet),
}

/// Whom `line` starts with, and what follows.
pub(super) fn find<'a>(roster: &'a Roster, line: &'a str) -> Result<(Subject<'a>, &'a str)> {
    let (word, rest) = first_word(line);
    let number = word.strip_prefix('#').and_then(|number| number.parse::<u8>().ok());
    let numbered = roster.members.iter().find(|member| Some(member.standing.id.0) == number);
    let literal = numbered.map(Subject::Player).or(Ban::parse_range(word).map(Subject::Range));
    match (literal, named(roster, line)) {
        (Some(Subject::Player(one)), Some((other, rest))) if std::ptr::eq(one, other) => {
            Ok((Subject::Player(one), rest))
        }
        (Some(_), Some((Member { standing, .. }, _))) => bail!(
            "{word} is also how the name of player #{} starts: to mean them, put the name in quotes",
            standing.id.0
        ),
        (Some(subject), None) => Ok((subject, rest)),
        (None, Some((member, rest))) => Ok((Subject::Player(member), rest)),
        (None, None) if number.is_some() => bail!("there is no player {word}: see status"),
        (None, None) => bail!("nobody has that name, and it is no address or range: see status"),
    }
}

/// The longest name wins, since one may be the start of another. Quotes say where it ends.
fn named<'a>(roster: &'a Roster, line: &'a str) -> Option<(&'a Member, &'a str)> {
    let ends = line.match_indices(char::is_whitespace).map(|(end, _)| end).chain([line.len()]);
    let ends = Vec::from_iter(ends.take(text::MAX_NAME_CHARS));
    ends.into_iter().rev().find_map(|end| {
        let (typed, rest) = line.split_at(end);
        let quoted = typed.strip_prefix('"').and_then(|typed| typed.strip_suffix('"'));
        let name = text::likeness(quoted.unwrap_or(typed));
        let member = roster.members.iter().find(|own| text::likeness(&own.standing.name) == name);
        Some((member?, rest.trim()))
    })
}
