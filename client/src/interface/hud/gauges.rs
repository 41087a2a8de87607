//! The numbers in the corners: health, weapons, ammunition and fire mode, score and ping.

use bevy::prelude::*;
use holdover_shared::sim::{FULL_HEALTH, FireMode};

use super::block::{Block, block, card, row, text};
use super::{GAP, Hud, LARGE, MARGIN, SMALL, faint, floating, label, panel, write};
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{BRASS, ORANGE, PAPER, accent};
use crate::settings::Settings;

/// At or below this share, health and ammunition turn orange.
const LOW: f32 = 0.3;
/// How long the screen's edge glows after a wound, in seconds.
const WOUND_S: f32 = 0.5;

#[derive(Clone, Copy, Component)]
enum Reading {
    Heading(&'static str),
    Weapon,
    Health,
    Rounds,
    Mode,
    Score,
    Ping,
}

/// Of health or of rounds.
#[derive(Component)]
struct Bar(Reading);

#[derive(Component)]
struct Wound;

#[derive(Component)]
struct Gauge;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (read, fill, glow, hide).in_set(FrameStep::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    let card = |place: Node, heading: Reading, number: Reading, aside: Option<Reading>| {
        let row = Node {
            justify_content: JustifyContent::SpaceBetween,
            column_gap: px(2.0 * GAP),
            ..default()
        };
        let aside = (
            aside.unwrap_or(number),
            label("", SMALL, PAPER),
            crate::render::shown(aside.is_some()),
        );
        let heading = (row, children![(heading, label("", SMALL, faint())), aside]);
        (
            panel(Node { min_width: px(22.0 * GAP), ..place }),
            (Gauge, ZIndex(-1), ChildOf(*hud)),
            children![heading, (number, label("", LARGE, PAPER))],
        )
    };
    let bar = |reading| {
        let track =
            Node { height: px(GAP / 2.0), margin: UiRect::bottom(px(GAP / 2.0)), ..default() };
        (track, BackgroundColor(PAPER.with_alpha(0.1)), children![(Bar(reading), Node::default())])
    };
    let health = card(
        Node { left: MARGIN, bottom: MARGIN, ..floating() },
        Reading::Heading("HEALTH"),
        Reading::Health,
        None,
    );
    commands.spawn(health).with_child(bar(Reading::Health));
    let place = Node { right: MARGIN, bottom: MARGIN, ..floating() };
    commands
        .spawn(card(place, Reading::Weapon, Reading::Rounds, Some(Reading::Mode)))
        .with_child(bar(Reading::Rounds));
    commands.spawn(card(
        Node { right: MARGIN, top: MARGIN, ..floating() },
        Reading::Heading("SCORE"),
        Reading::Score,
        Some(Reading::Ping),
    ));
    commands.spawn((
        (Wound, ZIndex(-2)),
        Node { width: percent(100), height: percent(100), ..floating() },
        ChildOf(*hud),
    ));
}

fn hide(frame: Res<CurrentFrame>, mut gauges: Query<&mut Visibility, With<Gauge>>) {
    for mut gauge in &mut gauges {
        gauge.set_if_neq(crate::render::shown(!frame.is_spectating()));
    }
}

/// Each with its number, over the ammunition.
pub(super) fn weapons(frame: Res<CurrentFrame>) -> Option<Block> {
    let slots = (0..)
        .zip(&frame.rules.weapons)
        .filter(|&(slot, _)| frame.state.weapon.may_draw(slot))
        .map(|(slot, weapon)| match slot == frame.state.weapon.slot {
            true => text(format!("{} {}", slot + 1, weapon.name), SMALL, BRASS),
            false => text(format!("{} {}", slot + 1, weapon.name), SMALL, faint()),
        });
    let strip = card(0.0, [row(1.5, slots)])
        .with(|node| node.padding = UiRect::axes(px(1.25 * GAP), px(GAP / 2.0)));
    let place = Node { right: MARGIN, bottom: px(15.0 * GAP), ..floating() };
    (frame.rules.weapons.len() > 1 && !frame.is_spectating()).then(|| block(place, [strip]))
}

fn read(frame: Res<CurrentFrame>, mut readings: Query<(&Reading, &mut Text)>) {
    let weapon = &frame.state.weapon;
    for (reading, mut text) in &mut readings {
        let line = match reading {
            Reading::Heading(text) => text.to_string(),
            Reading::Weapon => frame.weapon().name.to_uppercase(),
            Reading::Health => frame.health.to_string(),
            Reading::Rounds => weapon.rounds.to_string(),
            Reading::Mode => match weapon.mode {
                _ if weapon.reloading(frame.weapon()).is_some() => "RELOAD",
                FireMode::Semi => "SEMI",
                FireMode::Burst => "BURST",
                FireMode::Auto => "AUTO",
            }
            .to_owned(),
            Reading::Score => frame.standings.get(&frame.me).map_or(0, |own| own.score).to_string(),
            Reading::Ping => format!("{:.0} ms", frame.stats.round_trip_ms),
        };
        write(&mut text, line);
    }
}

fn fill(
    frame: Res<CurrentFrame>,
    settings: Res<Settings>,
    mut bars: Query<(&Bar, &mut Node, &mut BackgroundColor)>,
) {
    let (weapon, spec) = (&frame.state.weapon, frame.weapon());
    for (bar, node, mut color) in &mut bars {
        let (share, full) = match (bar.0, weapon.reloading(spec)) {
            (Reading::Health, _) => {
                (f32::from(frame.health) / f32::from(FULL_HEALTH), accent(settings.hud.accent))
            }
            (_, Some(progress)) => (progress, PAPER),
            (_, None) => (f32::from(weapon.rounds) / f32::from(spec.magazine), BRASS),
        };
        node.map_unchanged(|node| &mut node.width).set_if_neq(percent(share.min(1.0) * 100.0));
        color.0 = if share <= LOW && full != PAPER { ORANGE } else { full };
    }
}

fn glow(
    mut commands: Commands,
    (frame, time): (Res<CurrentFrame>, Res<Time>),
    wound: Single<Entity, With<Wound>>,
    mut last: Local<(u8, f32)>,
) {
    let (health, left) = *last;
    *last = (frame.health, if frame.health < health { WOUND_S } else { left - time.delta_secs() });
    if last.1 > 0.0 {
        let stops = [(0.0, 45), (0.6 * last.1 / WOUND_S, 100)];
        let stops = stops.map(|(opacity, at)| {
            ColorStop::new(ORANGE.darker(0.15).with_alpha(opacity), percent(at))
        });
        let vignette = RadialGradient::new(
            UiPosition::CENTER,
            RadialGradientShape::FarthestCorner,
            stops.into(),
        );
        commands.entity(*wound).insert(BackgroundGradient::from(vignette));
    } else if left > 0.0 {
        commands.entity(*wound).remove::<BackgroundGradient>();
    }
}
