//! The minimap: the ground that the player has had in sight, from above and with -Z up. The rest is
//! shaded. It shows team-mates and what the mode marks, and never an opponent.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use holdover_shared::map::{Map, Ray};

use super::block::{Block, block, chip, widget};
use super::{GAP, Hud, MARGIN, floating, objectives};
use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{INK, PAPER, STEEL, TEAL, livery};

/// Its side, in texels and in pixels.
const SIDE: i32 = 160;
const CELL_M: f32 = 0.35;
/// How far the player is taken to see, in metres.
const SIGHT_M: f32 = 24.0;
/// Lines of sight that are tried in a frame.
const RAYS_PER_FRAME: u32 = 24;
/// The frames in which they fill the whole circle.
const FRAMES_PER_CIRCLE: u32 = 19;
/// The most cells that are remembered: a square of 700 m.
const MAX_CELLS: usize = 4 << 20;

#[derive(Resource)]
struct Explored {
    cells: HashMap<IVec2, Cell>,
    picture: Handle<Image>,
    sweeps: u32,
}

struct Cell {
    color: [u8; 4],
    /// The height of the eye that it was seen from. From another floor it is looked at again.
    seen_from: f32,
}

pub(super) fn plugin(app: &mut App) {
    let size = Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let blank =
        Image::new_fill(size, TextureDimension::D2, &[0; 4], format, RenderAssetUsages::default());
    let world = app.world_mut();
    let picture = world.add_asset(blank);
    let hud = world.query_filtered::<Entity, With<Hud>>().single(world).expect("there is one");
    world.spawn((
        border(),
        ImageNode::new(picture.clone()),
        Outline::new(px(3), Val::ZERO, INK),
        ChildOf(hud),
    ));
    widget(app, markers);
    app.insert_resource(Explored { cells: default(), picture, sweeps: 0 })
        .add_systems(
            Update,
            (|mut map: ResMut<Explored>| map.cells.clear()).in_set(FrameStep::Level),
        )
        .add_systems(Update, (explore, paint).chain().in_set(FrameStep::Draw));
}

fn border() -> Node {
    let (side, border_radius) = (px(SIDE), BorderRadius::all(px(GAP / 2.0)));
    Node { left: MARGIN, top: MARGIN, width: side, height: side, border_radius, ..floating() }
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() / CELL_M).floor().as_ivec2()
}

fn explore(frame: Res<CurrentFrame>, mut explored: ResMut<Explored>) {
    let (map, eye) = (&frame.rules.map, frame.camera);
    explored.sweeps = (explored.sweeps + 1) % FRAMES_PER_CIRCLE;
    if explored.cells.len() > MAX_CELLS {
        return;
    }
    for index in 0..RAYS_PER_FRAME {
        let angle = TAU * (index * FRAMES_PER_CIRCLE + explored.sweeps) as f32
            / (RAYS_PER_FRAME * FRAMES_PER_CIRCLE) as f32;
        let ray = Ray { origin: eye, direction: Quat::from_rotation_y(angle) * Vec3::X };
        let wall = map.collision.cast(ray, SIGHT_M).map(|(distance, _)| distance);
        for step in 0..(wall.unwrap_or(SIGHT_M) / CELL_M) as u32 {
            let at = cell_of(ray.at(step as f32 * CELL_M));
            if explored.cells.get(&at).is_none_or(|cell| (cell.seen_from - eye.y).abs() > 1.6) {
                explored.cells.insert(at, Cell { color: ground(map, at, eye.y), seen_from: eye.y });
            }
        }
        if let Some(wall) = wall {
            let color = PAPER.to_srgba().to_u8_array();
            explored
                .cells
                .insert(cell_of(ray.at(wall + CELL_M / 2.0)), Cell { color, seen_from: eye.y });
        }
    }
}

/// A muted colour of what lies under the height `eye` in a cell, paler the higher it is.
fn ground(map: &Map, cell: IVec2, eye: f32) -> [u8; 4] {
    let origin = ((cell.as_vec2() + 0.5) * CELL_M).extend(eye).xzy();
    let color = map.surface(Ray { origin, direction: Vec3::NEG_Y }, 40.0).map_or(INK, |ground| {
        let own = Color::from(LinearRgba::from_vec3(ground.color.truncate()));
        STEEL
            .mix(&own, 0.4)
            .mix(&PAPER, (0.45 - 0.25 * ground.distance).max(0.0))
            .mix(&INK, (0.1 * (ground.distance - 2.0)).clamp(0.0, 0.5))
    });
    color.to_srgba().to_u8_array()
}

/// Twenty times a second, or for a still picture.
fn paint(
    (frame, time, explored): (Res<CurrentFrame>, Res<Time>, Res<Explored>),
    mut images: ResMut<Assets<Image>>,
    mut due: Local<f32>,
) {
    *due -= time.delta_secs();
    if *due > 0.0 && !time.delta().is_zero() {
        return;
    }
    *due = 0.05;
    let (corner, shaded) =
        (cell_of(frame.camera) - SIDE / 2, INK.with_alpha(0.97).to_srgba().to_u8_array());
    let texel = |index| {
        explored
            .cells
            .get(&(corner + IVec2::new(index % SIDE, index / SIDE)))
            .map_or(shaded, |cell| cell.color)
    };
    if let Some(mut picture) = images.get_mut(&explored.picture) {
        picture.data = Some((0..SIDE * SIDE).flat_map(texel).collect());
    }
}

fn markers(frame: Res<CurrentFrame>) -> Option<Block> {
    let (middle, round) =
        (SIDE as f32 / 2.0, |node: &mut Node| node.border_radius = BorderRadius::MAX);
    let dot = |color| {
        block(default(), [chip(7.0, 7.0, color).with(round)])
            .with(|node| node.padding = UiRect::all(px(1.5)))
            .with(round)
            .filled(INK)
    };
    let mates = frame.others().filter(|figure| figure.alive && frame.is_team_mate(figure.id));
    // What lies beyond the edge is shown on it.
    let pin = |block: Block, point: Vec3| {
        let offset = (point - frame.camera).xz() / CELL_M;
        let at = middle + offset.clamp(Vec2::splat(6.0 - middle), Vec2::splat(middle - 6.0));
        block.pinned(px(at.x), px(at.y))
    };
    let mates = mates.map(|mate| pin(dot(livery(&frame, mate.id)), mate.pose.feet));
    let beacons = objectives::beacons(&frame).into_iter().map(|beacon| {
        let diamond = block(default(), [chip(9.0, 9.0, beacon.color)]).filled(INK);
        pin(diamond.with(|node| node.padding = UiRect::all(px(1.5))).turned(TAU / 8.0), beacon.at)
    });
    let yaw = frame.sight.aim.angles().x;
    let nose = chip(3.0, 12.0, TEAL)
        .turned(-yaw)
        .pinned(px(middle - 7.0 * yaw.sin()), px(middle - 7.0 * yaw.cos()));
    Some(block(
        border(),
        mates.chain(beacons).chain([nose, dot(TEAL).pinned(px(middle), px(middle))]),
    ))
}
