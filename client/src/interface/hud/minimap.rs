//! The minimap, with -Z up. It shows team-mates and what the mode marks, and never an opponent. `chart`
//! paints its picture on another thread, and only when the floor or what is explored has changed.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use holdover_shared::map::Plan;
use holdover_shared::protocol::Phase;
use holdover_shared::sim::Pose;

use super::block::{Block, block, chip, screen};
use super::chart::{Chart, Order};
use super::mount::widget;
use super::refresh::has_moved;
use super::{GAP, Hud, MARGIN, floating, objectives};
use crate::frame::{Connection, CurrentFrame, FrameStep};
use crate::palette::{INK, PAPER, of_player};
use crate::settings::Settings;

/// Its side, in pixels, and in metres at the least and at the most.
const SIDE: f32 = 160.0;
const LEAST_M: f32 = 24.0;
const MOST_M: f32 = 60.0;
/// How much shows beyond the ground's edge, in metres.
const RIM_M: f32 = 1.0;
/// The most places from which the player has explored, and how far apart they lie, in metres.
const MAX_TRAIL: usize = 2048;
const TRAIL_STEP_M: f32 = 1.5;

#[derive(Component, Default)]
struct Minimap {
    /// It is with the job while there is one.
    chart: Option<Chart>,
    job: Option<Task<(Chart, Option<Vec<u8>>)>>,
    /// The cubic metre that the player was in at the last job, and whether they were exploring.
    ordered: Option<(IVec3, bool)>,
    trail: Vec<Vec3>,
    /// The corner of the picture, and the ground that the plan covers, in metres.
    corner: Vec2,
    ground: Rect,
    /// The place that is in the middle of the minimap.
    middle: Vec2,
}

impl Minimap {
    fn side_m(&self) -> f32 {
        (self.ground.size().max_element() + 2.0 * RIM_M).clamp(LEAST_M, MOST_M)
    }
}

pub(super) fn plugin(app: &mut App) {
    let size =
        Extent3d { width: Plan::SIDE as u32, height: Plan::SIDE as u32, depth_or_array_layers: 1 };
    let (ink, format) = (INK.to_srgba().to_u8_array(), TextureFormat::Rgba8UnormSrgb);
    let blank =
        Image::new_fill(size, TextureDimension::D2, &ink, format, RenderAssetUsages::default());
    let world = app.world_mut();
    let picture = ImageNode::new(world.add_asset(blank)).with_mode(NodeImageMode::Stretch);
    let hud = world.query_filtered::<Entity, With<Hud>>().single(world).expect("there is one");
    world.spawn((
        Minimap::default(),
        border(),
        picture,
        Outline::new(px(3), Val::ZERO, INK),
        ChildOf(hud),
    ));
    widget(app, has_moved, markers);
    let is_shown = |settings: Res<Settings>, connection: Res<Connection>| {
        settings.hud.visible && !connection.backdrop
    };
    app.add_systems(
        Update,
        (|mut map: Single<&mut Minimap>| **map = default()).in_set(FrameStep::Level),
    )
    .add_systems(Update, follow.run_if(is_shown).in_set(FrameStep::Viewmodel));
}

fn border() -> Node {
    let (side, border_radius) = (px(SIDE), BorderRadius::all(px(GAP / 2.0)));
    Node { left: MARGIN, top: MARGIN, width: side, height: side, border_radius, ..floating() }
}

fn follow(
    (frame, time, mut images): (Res<CurrentFrame>, Res<Time>, ResMut<Assets<Image>>),
    minimap: Single<(&mut Minimap, &mut ImageNode)>,
) {
    let (mut map, mut node) = minimap.into_inner();
    let feet = if frame.state.alive {
        frame.state.body.feet
    } else {
        frame.camera - Pose::default().eye()
    };
    let explores = frame.status.phase == Phase::Free && !frame.is_spectating();
    let is_new = |trail: &[Vec3]| trail.iter().rev().all(|old| old.distance(feet) > TRAIL_STEP_M);
    if explores && map.trail.len() < MAX_TRAIL && is_new(&map.trail) {
        map.trail.push(feet);
        map.ordered = None;
    }
    // A still picture waits for the job that is under way, and then for its own.
    let waits = time.delta().is_zero();
    for _ in 0..=u8::from(waits) {
        let wanted = Some((feet.floor().as_ivec3(), explores));
        let stands = frame.state.body.grounded || !frame.state.alive || map.ordered.is_none();
        if map.job.is_none() && map.ordered != wanted && stands {
            let order = Order {
                map: frame.rules.map.clone(),
                feet,
                trail: explores.then(|| map.trail.clone()),
            };
            let old = map.chart.take();
            map.job =
                Some(AsyncComputeTaskPool::get().spawn(async move { Chart::follow(old, &order) }));
            map.ordered = wanted;
        }
        let Some((chart, texels)) = map.job.take_if(|job| waits || job.is_finished()).map(block_on)
        else {
            break;
        };
        ((map.corner, map.ground), map.chart) = (chart.bounds(), Some(chart));
        if let Some(texels) = texels {
            images.get_mut(&node.image).expect("the node holds it").data = Some(texels);
        }
    }
    // It scrolls no farther than the ground goes, so a small level stands still, and whole.
    let side = map.side_m();
    let play = (map.ground.half_size() - side / 2.0 + RIM_M).max(Vec2::ZERO);
    map.middle = frame.camera.xz().clamp(map.ground.center() - play, map.ground.center() + play);
    let shown = Rect::from_center_size(
        (map.middle - map.corner) / Plan::CELL_M,
        Vec2::splat(side / Plan::CELL_M),
    );
    node.reborrow().map_unchanged(|node| &mut node.rect).set_if_neq(Some(shown));
}

fn markers(frame: Res<CurrentFrame>, map: Single<&Minimap>) -> Option<Block> {
    let dot = |color| {
        chip(6.0, 6.0, color).with(|node| node.border_radius = BorderRadius::MAX).edged(1.0)
    };
    // What lies beyond the edge is shown on it.
    let place = |point: Vec3| {
        let edge = Vec2::splat(SIDE / 2.0 - 6.0);
        ((point.xz() - map.middle) * SIDE / map.side_m()).clamp(-edge, edge)
    };
    let is_shown = |id| id != frame.subject() && (frame.is_spectating() || frame.is_team_mate(id));
    let others = frame.others().filter(|figure| figure.alive && is_shown(figure.id));
    let others = others.map(|figure| dot(of_player(&frame, figure.id)).at(place(figure.pose.feet)));
    let beacons = objectives::beacons(&frame).into_iter();
    let beacons =
        beacons.map(|own| chip(8.0, 8.0, own.color).edged(1.0).turned(TAU / 8.0).at(place(own.at)));
    let (here, yaw) = (place(frame.camera), frame.sight.aim.angles().x);
    let nose = chip(2.0, 10.0, PAPER)
        .edged(1.0)
        .turned(-yaw)
        .at(here - Vec2::new(yaw.sin(), yaw.cos()) * 7.0);
    let layers = [Vec::from_iter(others), beacons.collect(), vec![nose, dot(PAPER).at(here)]];
    Some(block(border(), layers.map(|layer| block(screen(), layer))))
}
