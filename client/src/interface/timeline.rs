//! A replay's controls on the screen: a track with its kills and captures, and a button for each key.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::replay::{Highlight, clock_time};

use super::hud::block::{Block, Target, block, card, chip, column, row, text};
use super::hud::mount::{Layer, overlay};
use super::hud::{BODY, GAP, SMALL, faint};
use crate::frame::{CurrentFrame, Focus};
use crate::input::{Actions, Prompts};
use crate::palette::{BRASS, PAPER, STEEL, TEAL, of_player};
use crate::session::{Deck, Watching};
use crate::settings::{Action, Settings};

/// In pixels. It fits between the gauges in the corners.
const TRACK: Vec2 = Vec2::new(92.0 * GAP, 2.5 * GAP);
/// The track has a mark at so many places at most.
const PLACES: f64 = 240.0;
const BUTTONS: [(Action, &str); 11] = [
    (Action::Halt, "Pause"),
    (Action::TickBack, "‹ Tick"),
    (Action::TickOn, "Tick ›"),
    (Action::Slower, "Slower"),
    (Action::Faster, "Faster"),
    (Action::LastKill, "‹ Kill"),
    (Action::NextKill, "Kill ›"),
    (Action::FollowNext, "Player"),
    (Action::FollowView, "View"),
    (Action::ShowPresent, "Present"),
    (Action::ShowHidden, "Hidden"),
];
/// The track's number, after the buttons'.
const ON_TRACK: usize = BUTTONS.len();

pub(crate) fn plugin(app: &mut App) {
    overlay(app, Layer::Timeline, view);
}

#[derive(Default)]
struct Memory {
    /// Where the pointer last was along the track, since the button went down on it.
    grip: Option<f32>,
    /// With the player whose kills stand out, and the highlights that they were made of.
    marks: Option<(u8, Arc<[Highlight]>, Vec<Block>)>,
}

fn view(
    (mut watching, frame, focus): (ResMut<Watching>, Res<CurrentFrame>, Res<Focus>),
    (actions, prompts, settings): (Res<Actions>, Prompts, Res<Settings>),
    (windows, targets): (Query<&Window>, Query<(&Target, &ComputedNode, &UiGlobalTransform)>),
    mut memory: Local<Memory>,
) -> Option<Block> {
    let deck = watching.0.as_mut().filter(|_| *focus == Focus::Playing && settings.hud.visible)?;
    let pointer = windows.iter().find_map(Window::physical_cursor_position);
    let pointer = pointer.filter(|_| actions.is_pointing);
    let under = |point| targets.iter().find(|(_, node, place)| node.contains_point(**place, point));
    let over = pointer.and_then(under).map(|(target, ..)| target.0);
    let track = targets.iter().find(|(target, ..)| target.0 == ON_TRACK);
    let along =
        pointer.zip(track).and_then(|(at, (_, node, place))| node.normalize_point(*place, at));

    let is_gripped = match actions.clicked {
        true => over == Some(ON_TRACK),
        false => memory.grip.is_some() && actions.dragging,
    };
    let grip = along.map(|along| along.x + 0.5).or(memory.grip).filter(|_| is_gripped);
    if let Some(share) = grip.filter(|_| actions.clicked || grip != memory.grip) {
        deck.seek(f64::from(share) * deck.length_s);
    }
    memory.grip = grip;
    if let Some((action, _)) = over.filter(|_| actions.clicked).and_then(|index| BUTTONS.get(index))
    {
        deck.obey(*action);
    }

    let (watched, all) = (frame.vantage.watched().unwrap_or(frame.me).0, deck.highlights.clone());
    memory.marks.take_if(|known| known.0 != watched || !Arc::ptr_eq(&known.1, &all));
    let (.., marks) = memory.marks.get_or_insert_with(|| (watched, all, marks(deck, watched)));
    let parts =
        [heading(deck, &frame, &prompts), self::track(deck, marks), buttons(deck, &prompts, over)];
    let place = Node {
        position_type: PositionType::Absolute,
        bottom: px(3.0 * GAP),
        width: percent(100),
        justify_content: JustifyContent::Center,
        ..default()
    };
    Some(block(place, [card(0.5, parts)]))
}

fn heading(deck: &Deck, frame: &CurrentFrame, prompts: &Prompts) -> Block {
    let watched = frame.vantage.watched().unwrap_or(frame.me);
    let name = || text(frame.name(watched), BODY, of_player(frame, watched));
    let hint = |words: String| text(words, SMALL, faint());
    let camera = match (frame.vantage.watched(), frame.is_spectating()) {
        (Some(_), _) => {
            vec![hint("Behind".into()), name(), hint(format!("{} flies", prompts.walk()))]
        }
        (None, false) => {
            vec![hint("As seen by".into()), name(), hint(format!("{} flies", prompts.walk()))]
        }
        (None, true) => {
            vec![hint(format!("Flying. Hold {} to look round", prompts.of(Action::LookRound)))]
        }
    };
    let hundredths = format!(".{:02}", (deck.seconds.fract() * 100.0) as u8);
    let fine = if deck.is_paused { &hundredths } else { "" };
    let time = format!("{}{fine} / {}", clock_time(deck.seconds), clock_time(deck.length_s));
    let speed = match deck.speed() {
        speed if speed < 1.0 => format!("1/{} ×", 1.0 / speed),
        speed => format!("{speed} ×"),
    };
    let speed = text(speed, BODY, if deck.speed() == 1.0 { faint() } else { BRASS });
    row(0.0, [row(1.0, camera), row(2.0, [speed, text(time, BODY, PAPER)])])
        .with(|node| node.justify_content = JustifyContent::SpaceBetween)
}

/// Of those at one place, a capture shows before a kill by the `watched` player, and that before any other.
fn marks(deck: &Deck, watched: u8) -> Vec<Block> {
    let place = |seconds: f64| (seconds / deck.length_s.max(1.0) * PLACES) as u32;
    let places = deck.highlights.chunk_by(|a, b| place(a.seconds) == place(b.seconds));
    let marks = places.map(|all| {
        let (height, color) = match all {
            _ if all.iter().any(|own| own.kill.is_none()) => (TRACK.y, BRASS),
            _ if all.iter().any(|own| own.player.0 == watched) => (0.7 * TRACK.y, TEAL),
            _ => (0.4 * TRACK.y, faint()),
        };
        chip(2.0, height, color).at(along(deck, all[0].seconds))
    });
    marks.collect()
}

fn track(deck: &Deck, marks: &[Block]) -> Block {
    let rail = chip(TRACK.x, GAP / 2.0, STEEL).at(Vec2::ZERO);
    let head = chip(GAP / 2.0, TRACK.y, PAPER).edged(1.0).at(along(deck, deck.seconds));
    let size = Node { width: px(TRACK.x), height: px(TRACK.y), ..default() };
    block(size, [rail].into_iter().chain(marks.iter().cloned()).chain([head])).numbered(ON_TRACK)
}

/// From the middle of the track.
fn along(deck: &Deck, seconds: f64) -> Vec2 {
    Vec2::X * TRACK.x * ((seconds / deck.length_s.max(1.0)) as f32 - 0.5)
}

fn buttons(deck: &Deck, prompts: &Prompts, over: Option<usize>) -> Block {
    let button = |(index, &(action, label)): (usize, &(Action, &str))| {
        let (label, is_on) = match action {
            Action::Halt if deck.is_paused => ("Play", true),
            Action::ShowPresent => (label, deck.shows_present),
            Action::ShowHidden => (label, deck.shows_hidden),
            _ => (label, false),
        };
        let words = [
            text(label, SMALL, if is_on { BRASS } else { PAPER }),
            text(prompts.of(action), SMALL, faint()),
        ];
        let fill = PAPER.with_alpha(if over == Some(index) { 0.07 } else { 0.012 });
        let width = (TRACK.x + GAP / 2.0) / BUTTONS.len() as f32 - GAP / 2.0;
        let button = column(0.0, words).centring().filled(fill).numbered(index);
        button.with(|node| {
            (node.width, node.border_radius) = (px(width), BorderRadius::all(px(GAP / 2.0)))
        })
    };
    row(0.5, BUTTONS.iter().enumerate().map(button))
}
