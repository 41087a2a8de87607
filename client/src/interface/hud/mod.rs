//! The interface over the game. It is laid out for 1280 by 720 and scaled to the window.

mod ballot;
mod banner;
pub(crate) mod block;
mod chart;
mod clock;
pub(crate) mod crosshair;
mod feed;
mod gauges;
mod loading;
mod minimap;
pub(crate) mod mount;
mod net_graph;
mod objectives;
mod prompt;
mod refresh;
mod run_card;
mod scoreboard;
mod tags;
mod wounds;

use bevy::prelude::*;
use holdover_shared::sim::PlayerId;
use holdover_shared::time::Tick;

use self::block::{Block, text};
use self::mount::{Layer, overlay, widget};
use self::refresh::{has_moved, is_stale};
use crate::frame::{Connection, CurrentFrame, Focus, FrameStep};
use crate::input::Layout;
use crate::palette::{INK, PAPER, of_player};
use crate::render::shown;
use crate::scene::camera::Eye;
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

/// From the world to the layout, in pixels from the middle of the screen.
#[derive(Default, Resource)]
pub(crate) struct Lens {
    half: Vec2,
    /// To what is 45° off.
    focal: f32,
}

impl Lens {
    /// What is behind the camera lies far off to its side.
    fn project(&self, frame: &CurrentFrame, point: Vec3) -> Vec2 {
        let ahead = frame.rotation().inverse() * (point - frame.camera);
        match ahead.z < -0.01 {
            true => ahead.xy() / ahead.z * Vec2::new(-self.focal, self.focal),
            false => Vec2::X * (2.0 * self.half.x).copysign(ahead.x),
        }
    }

    fn on_screen(&self, frame: &CurrentFrame, point: Vec3) -> Option<Vec2> {
        Some(self.project(frame, point)).filter(|at| at.abs().cmplt(self.half).all())
    }
}

pub(crate) fn plugin(app: &mut App) {
    let font =
        Font::from_bytes(include_bytes!("../../../../assets/fonts/Manrope-Bold.ttf").to_vec());
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts.insert(AssetId::default(), font).expect("the default id is never stale");
    app.world_mut().spawn((Hud, Node { width: percent(100), height: percent(100), ..default() }));
    widget(app, has_moved, tags::view);
    widget(app, has_moved, objectives::in_world);
    app.add_plugins((wounds::plugin, minimap::plugin, crosshair::plugin));
    widget(app, is_stale, gauges::view);
    widget(app, is_stale, clock::view);
    widget(app, is_stale, objectives::lines);
    widget(app, is_stale, feed::chat);
    widget(app, is_stale, feed::kills);
    widget(app, is_stale, prompt::view);
    widget(app, is_stale, run_card::view);
    widget(app, is_stale, scoreboard::view);
    widget(app, is_stale, ballot::view);
    widget(app, is_stale, banner::view);
    overlay(app, Layer::Loading, loading::view);
    overlay(app, Layer::Notice, banner::notices);
    app.add_plugins(net_graph::plugin)
        .init_resource::<Layout>()
        .init_resource::<Lens>()
        .init_resource::<refresh::Stale>()
        .add_systems(Update, (fit, refresh::judge).in_set(FrameStep::Viewmodel));
}

fn fit(
    (settings, connection, focus): (Res<Settings>, Res<Connection>, Res<Focus>),
    (eye, camera): (Single<&Eye>, Single<&Camera, With<IsDefaultUiCamera>>),
    (mut scale, mut lens): (ResMut<UiScale>, ResMut<Lens>),
    mut hud: Single<&mut Visibility, With<Hud>>,
) {
    hud.set_if_neq(shown(settings.hud.visible && !connection.backdrop && *focus != Focus::Menu));
    let size = camera.logical_viewport_size().unwrap_or(LAYOUT);
    let wanted = (size / LAYOUT).min_element().max(0.05);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
    let half = size / wanted / 2.0;
    *lens = Lens { half, focal: half.x / eye.tangent };
}

fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(size), ..default() }, TextColor(color))
}

fn name(frame: &CurrentFrame, id: PlayerId, size: f32) -> Block {
    text(frame.name(id), size, of_player(frame, id))
}

/// Minutes and seconds until a tick.
fn time_left(frame: &CurrentFrame, until: Tick) -> String {
    let left = seconds_left(frame, until);
    format!("{}:{:02}", left / 60, left % 60)
}

/// Rounded up.
fn seconds_left(frame: &CurrentFrame, until: Tick) -> u32 {
    (-frame.seconds_since(until)).ceil() as u32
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
