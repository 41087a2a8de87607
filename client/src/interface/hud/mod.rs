//! The interface over the game. It is laid out for 1280 by 720 and scaled to the window.

mod banner;
pub(crate) mod block;
mod clock;
mod crosshair;
mod feed;
mod gauges;
mod loading;
mod minimap;
mod net_graph;
mod objectives;
mod prompt;
mod run_card;
mod scoreboard;
mod tags;
mod wounds;

use bevy::prelude::*;
use holdover_shared::sim::PlayerId;

use self::block::{Block, Layer, overlay, text, widget};
use crate::frame::{Connection, CurrentFrame, Focus, FrameStep};
use crate::input::Layout;
use crate::palette::{INK, PAPER, TEAL, colors_of};
use crate::render::shown;
use crate::settings::Settings;

/// The least room that there is, in pixels of the layout.
const LAYOUT: Vec2 = Vec2::new(1280.0, 720.0);
/// The type scale, in pixels.
pub(crate) const SMALL: f32 = 13.0;
pub(crate) const BODY: f32 = 17.0;
pub(crate) const HEADING: f32 = 24.0;
pub(crate) const LARGE: f32 = 38.0;
/// The unit of spacing, in pixels.
pub(crate) const GAP: f32 = 8.0;
/// From the screen's edges.
const MARGIN: Val = Val::Px(3.0 * GAP);

/// The parent of all of it.
#[derive(Component)]
struct Hud;

pub(crate) fn plugin(app: &mut App) {
    let font =
        Font::from_bytes(include_bytes!("../../../../assets/fonts/Manrope-Bold.ttf").to_vec());
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts.insert(AssetId::default(), font).expect("the default id is never stale");
    app.world_mut().spawn((Hud, Node { width: percent(100), height: percent(100), ..default() }));
    widget(app, crosshair::dot);
    widget(app, tags::view);
    widget(app, objectives::in_world);
    widget(app, wounds::view);
    app.add_plugins(minimap::plugin);
    widget(app, clock::view);
    widget(app, objectives::lines);
    widget(app, feed::chat);
    widget(app, feed::kills);
    widget(app, gauges::weapons);
    widget(app, prompt::view);
    widget(app, run_card::view);
    widget(app, scoreboard::view);
    widget(app, banner::view);
    overlay(app, Layer::Loading, loading::view);
    overlay(app, Layer::Notice, banner::notices);
    app.add_plugins((crosshair::plugin, gauges::plugin, net_graph::plugin))
        .init_resource::<Layout>()
        .add_systems(Update, fit.after(FrameStep::Net).before(FrameStep::Draw));
}

fn fit(
    (settings, connection, focus): (Res<Settings>, Res<Connection>, Res<Focus>),
    camera: Single<&Camera, With<IsDefaultUiCamera>>,
    mut scale: ResMut<UiScale>,
    mut hud: Single<&mut Visibility, With<Hud>>,
) {
    hud.set_if_neq(shown(settings.hud.visible && !connection.backdrop && *focus != Focus::Menu));
    let wanted =
        camera.logical_viewport_size().map_or(1.0, |size| (size / LAYOUT).min_element().max(0.05));
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}

fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(size), ..default() }, TextColor(color))
}

/// A player's name: in their team's colour, or else set off if it is the viewer's.
fn name(frame: &CurrentFrame, id: PlayerId, size: f32) -> Block {
    let color = match frame.standings.get(&id).and_then(|standing| standing.team) {
        Some(team) => colors_of(team).lighter(0.18),
        None if id == frame.me => TEAL,
        None => PAPER,
    };
    text(frame.name(id), size, color)
}

/// For headings and whatever else matters less.
pub(crate) fn faint() -> Color {
    PAPER.with_alpha(0.62)
}

/// A dark card that holds a column. `place` says where it is.
fn panel(place: Node) -> (Node, BackgroundColor) {
    let node = Node {
        flex_direction: FlexDirection::Column,
        padding: UiRect::axes(px(2.0 * GAP), px(1.25 * GAP)),
        border_radius: BorderRadius::all(px(GAP * 0.75)),
        ..place
    };
    (node, BackgroundColor(INK.with_alpha(0.94)))
}

/// Placed by its offsets, not by its neighbours.
fn floating() -> Node {
    Node { position_type: PositionType::Absolute, ..default() }
}

/// A row across the screen, `top` down it, that centres what it holds.
fn centred(top: Val) -> Node {
    Node { top, width: percent(100), justify_content: JustifyContent::Center, ..floating() }
}

/// Changes the text only if it differs, since that costs a new layout.
fn write(text: &mut Mut<Text>, line: String) {
    if text.0 != line {
        text.0 = line;
    }
}
