//! Everyone's scores, for as long as their key is held, and with the winner when a match is over.

use std::cmp::{Ordering, Reverse};

use bevy::prelude::*;
use holdover_shared::protocol::{Phase, Role, Standing, Team};

use super::block::{Block, card, chip, row, text};
use super::clock::sides;
use super::{BODY, GAP, LARGE, SMALL, faint, seconds_left};
use crate::frame::{CurrentFrame, ScoresWanted};
use crate::input::Prompts;
use crate::palette::{BRASS, PAPER, TEAL, of_player, of_team};
use crate::settings::Action;

/// The leaders that fit on the screen, of all teams together. The player's own row is always added, with its rank.
const MAX_ROWS: usize = 14;
const COLUMNS: [&str; 5] = ["SCORE", "KILLS", "DEATHS", "ACCURACY", "PING"];

pub(super) fn view(
    frame: Res<CurrentFrame>,
    wanted: Res<ScoresWanted>,
    prompts: Prompts,
) -> Option<Block> {
    let (status, over) = (&frame.status, frame.status.phase == Phase::Results);
    if !wanted.0 && !over {
        return None;
    }
    let (watching, mut ranked): (Vec<_>, Vec<_>) =
        frame.standings.values().partition(|own| own.role == Role::Spectator);
    ranked.sort_by_key(|own| (Reverse(own.score), own.deaths));
    let note =
        |line: String, color| text(line, BODY, color).with(|node| node.max_width = px(80.0 * GAP));
    let mut lines = Vec::from_iter(over.then(|| verdict(&frame, &ranked)));
    lines.push(note(
        format!("{} · {} · {}", frame.server_name, frame.rules.map.name, status.title),
        BRASS,
    ));

    let heading = |scores: [i32; 2], (team, title): (Team, String)| {
        (
            Some(team),
            text(format!("{title}  {}", scores[team as usize]), BODY, of_team(&frame, team)),
        )
    };
    let sides = match status.team_scores {
        Some(scores) => sides(&frame).map(|side| heading(scores, side)).into(),
        None => vec![(None, text("PLAYER", SMALL, faint()))],
    };
    let (most, mut unlisted) = (MAX_ROWS / sides.len(), 0);
    for (side, heading) in &sides {
        let added = frame.columns.iter().map(|column| column.title.to_uppercase());
        let heading = line(heading.clone(), COLUMNS.map(String::from), added, |title| {
            text(title, SMALL, faint())
        });
        lines.push(heading.with(|node| node.margin.top = px(GAP)));
        for (rank, own) in (1..).zip(ranked.iter().filter(|own| own.team == *side)) {
            if rank <= most {
                lines.push(standing(&frame, own, &own.name));
            } else if own.id == frame.me {
                lines.push(standing(&frame, own, &format!("{rank}. {}", own.name)));
            } else {
                unlisted += 1;
            }
        }
    }
    let left = status.until.filter(|_| over).map(|until| seconds_left(&frame, until));
    let next = left.map(|left| format!("Next: {}, in {left} s", status.next_map));
    // Whoever watches a replay was not there.
    let watching =
        watching.iter().filter(|own| frame.hindsight.is_none() || own.id != frame.me).count();
    let watching = (watching > 0).then(|| format!("{watching} watching"));
    let unlisted = (unlisted > 0).then(|| format!("{unlisted} more playing"));
    let mut footer = Vec::from_iter([next, unlisted, watching].into_iter().flatten());
    let is_in_play = !over && frame.hindsight.is_none();
    if let Some(side) = frame.standing().and_then(|own| own.team).filter(|_| is_in_play) {
        footer.push(format!("{} joins {:?}", prompts.of(Action::ChangeSides), side.other()));
    }
    let footer = footer.join(" · ");
    lines.extend(
        (!footer.is_empty()).then(|| note(footer, faint()).with(|node| node.margin.top = px(GAP))),
    );
    Some(card(0.25, lines).across(if over { 10.0 } else { 16.0 }))
}

/// What the mode has `added` follows the score.
fn line(
    name: Block,
    [score, rest @ ..]: [String; COLUMNS.len()],
    added: impl Iterator<Item = String>,
    show: impl Fn(String) -> Block,
) -> Block {
    let numbers = [score].into_iter().chain(added).chain(rest);
    let numbers = numbers.map(|number| show(number).cell(11.0, JustifyContent::End));
    row(0.0, [name.cell(32.0, JustifyContent::Start)].into_iter().chain(numbers))
}

fn standing(frame: &CurrentFrame, own: &Standing, name: &str) -> Block {
    let color = if own.id == frame.me { TEAL } else { PAPER };
    let numbers = [
        own.score.to_string(),
        own.kills.to_string(),
        own.deaths.to_string(),
        own.accuracy.map_or("–".into(), |percent| format!("{percent}%")),
        if own.role == Role::Bot { "BOT".into() } else { own.ping_ms.to_string() },
    ];
    let name =
        row(1.0, [chip(GAP / 2.0, 2.0 * GAP, of_player(frame, own.id)), text(name, BODY, color)]);
    let added =
        frame.columns.iter().map(|column| column.counts.get(&own.id).unwrap_or(&0).to_string());
    line(name, numbers, added, |number| text(number, BODY, color))
}

fn verdict(frame: &CurrentFrame, ranked: &[&Standing]) -> Block {
    let team = |team: Team| {
        let line = match frame.standing().and_then(|own| own.team) {
            Some(own) => format!("Your team {}", if own == team { "wins" } else { "loses" }),
            None => format!("{team:?} wins"),
        };
        (line, of_team(frame, team))
    };
    let (line, color) = match (frame.status.team_scores.map(|[blue, red]| blue.cmp(&red)), ranked) {
        (Some(Ordering::Greater), _) => team(Team::Blue),
        (Some(Ordering::Less), _) => team(Team::Red),
        (None, [first, rest @ ..])
            if rest.first().is_none_or(|second| second.score < first.score) =>
        {
            (
                if first.id == frame.me {
                    "You win".into()
                } else {
                    format!("{} wins", first.name)
                },
                PAPER,
            )
        }
        _ => ("A draw".into(), PAPER),
    };
    text(line, LARGE, color)
}
