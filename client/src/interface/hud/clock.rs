//! The bar at the top: a match's clock between its two leading scores, or a drill's clock and targets.

use std::collections::BTreeMap;

use bevy::prelude::*;
use holdover_shared::map::Drill;
use holdover_shared::protocol::{Phase, Race, Role, Runner, Team};
use holdover_shared::sim::Victim;

use super::block::{Block, card, column, row, text};
use super::{HEADING, SMALL, faint, seconds_left, time_left};
use crate::frame::CurrentFrame;
use crate::palette::{BRASS, ORANGE, PAPER, TEAL, of_player, of_team};

/// With this many seconds left, the clock turns orange.
const HURRY_S: u32 = 30;

/// By target: the player's own hits, and the second of the last.
type OwnHits = BTreeMap<u8, (u8, f32)>;

pub(super) fn view(frame: Res<CurrentFrame>, mut hits: Local<OwnHits>) -> Option<Block> {
    let figures = match frame.run() {
        Some(run) => of_drill(&frame, run, &mut hits),
        None => {
            hits.clear();
            of_match(&frame)?
        }
    };
    let figure = |(heading, value, color): Figure| {
        let lines = column(
            0.0,
            [text(heading.to_uppercase(), SMALL, faint()), text(value, HEADING, color)],
        );
        lines.centring().with(|node| node.min_width = px(72))
    };
    Some(card(0.0, [row(2.5, figures.into_iter().map(figure))]).across(3.3))
}

type Figure = (String, String, Color);

fn of_match(frame: &CurrentFrame) -> Option<Vec<Figure>> {
    let status = &frame.status;
    let clock = status.until.map(|until| time_left(frame, until));
    let side = frame.standing().and_then(|own| own.team);
    let heading = match (status.phase, status.goal) {
        // It would call the killer "You".
        _ if frame.is_kill_cam() => return None,
        (Phase::Free | Phase::Countdown | Phase::Results, _) => return None,
        (Phase::WarmUp, _) => {
            let side = side.map(|side| ("Your team".into(), format!("{side:?}"), TEAL));
            let clock = ("Warm-up".into(), clock.unwrap_or("Waiting for players".into()), BRASS);
            return Some(side.into_iter().chain([clock]).collect());
        }
        (Phase::Playing, Some(goal)) => format!("First to {goal}"),
        (Phase::Playing, None) => status.title.clone(),
    };
    let hurry = status.until.is_some_and(|until| seconds_left(frame, until) <= HURRY_S);
    let clock = (heading, clock.unwrap_or("–".into()), if hurry { ORANGE } else { PAPER });
    let [left, right] = match status.team_scores {
        Some(scores) => sides(frame).map(|(team, title)| {
            Some((title, scores[team as usize].to_string(), of_team(frame, team)))
        }),
        None => {
            let playing = || frame.standings.values().filter(|own| own.role != Role::Spectator);
            let own = playing().find(|own| own.id == frame.me);
            let rival = playing().filter(|own| own.id != frame.me).max_by_key(|own| own.score);
            [
                own.map(|own| ("You".into(), own.score.to_string(), TEAL)),
                rival.map(|rival| {
                    (rival.name.clone(), rival.score.to_string(), of_player(frame, rival.id))
                }),
            ]
        }
    };
    Some([left, Some(clock), right].into_iter().flatten().collect())
}

fn of_drill(
    frame: &CurrentFrame,
    (drill, race, runner): (&Drill, &Race, &Runner),
    hits: &mut OwnHits,
) -> Vec<Figure> {
    // The clock stops at the player's own hit, a round trip before the server says so.
    for shot in frame.shots() {
        let second = shot.seen.seconds_since(race.start) as f32;
        for cue in drill.cues.iter().filter(|cue| second < cue.falls) {
            let (count, last) = hits.entry(cue.target).or_default();
            if *count < cue.hits && shot.hits().any(|hit| hit.victim == Victim::Target(cue.target))
            {
                (*count, *last) = (*count + 1, second);
            }
        }
    }
    let own = drill.cues.iter().map(|cue| hits.get(&cue.target).filter(|own| own.0 == cue.hits));
    let hit_at = Vec::from_iter(
        runner.hit_at.iter().zip(own).map(|(told, own)| told.or(own.map(|own| own.1))),
    );
    let now = frame.seconds_since(race.start) as f32;
    vec![
        (drill.name.clone(), format!("{:.2}", drill.clock(&hit_at, now)), BRASS),
        ("Targets".into(), drill.targets_left(&hit_at, now).to_string(), PAPER),
    ]
}

/// The teams, the viewer's first, and what each is called.
pub(super) fn sides(frame: &CurrentFrame) -> [(Team, String); 2] {
    match frame.standing().and_then(|own| own.team) {
        Some(own) => [
            (own, format!("Your team · {own:?}")),
            (own.other(), format!("Opponents · {:?}", own.other())),
        ],
        None => Team::BOTH.map(|team| (team, format!("{team:?}"))),
    }
}
