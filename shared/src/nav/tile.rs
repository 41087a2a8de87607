//! Finds the floor in one square of a level. Recast turns the triangles into columns of voxels and takes
//! off what is close to a wall or a brink. What is left is covered with rectangles, the largest first.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, ConvexVolume, HeightfieldBuilder};

use super::grid;
use crate::map::{Effect, Map, Trigger};
use crate::sim::{FLOOR_NORMAL_Y, HEIGHT_M};

/// The width and the height of a voxel, in metres.
pub(super) const CELL_M: f32 = 0.1;
const LAYER_M: f32 = 0.05;
/// The side of a tile, and how far it looks past its edge, in cells.
const SIDE: i32 = 128;
const MARGIN: i32 = 4;
/// The cells that are taken off. With the one that a wall lies in, they make about a player's radius.
const EROSION: u16 = 2;
/// The longest side of a patch, in cells, and how much its height may vary, in voxels.
const MAX_SIDE: i32 = 40;
const MAX_RISE: u16 = 6;
/// Recast counts heights in 16 bits.
const MAX_HEIGHT_M: f32 = 3000.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    /// In cells. The second corner is just past it.
    pub(super) cells: [IVec2; 2],
    /// The least and the greatest.
    pub(super) heights: [f32; 2],
    /// There is room only to crouch.
    pub(super) is_low: bool,
}

impl Patch {
    pub(super) fn corners(&self) -> [Vec2; 2] {
        self.cells.map(|cell| cell.as_vec2() * CELL_M)
    }

    pub(super) fn area(&self) -> f32 {
        (self.cells[1] - self.cells[0]).element_product() as f32 * CELL_M * CELL_M
    }

    pub(super) fn middle(&self) -> Vec3 {
        let [min, max] = self.corners();
        min.midpoint(max).extend(self.heights[0].midpoint(self.heights[1])).xzy()
    }

    pub(super) fn closest(&self, point: Vec3) -> Vec3 {
        let [min, max] = self.corners();
        point.xz().clamp(min, max).extend(point.y.clamp(self.heights[0], self.heights[1])).xzy()
    }

    /// The ends of the edge that it shares with another, if that is within a `step` in height.
    pub(super) fn edge_with(&self, other: &Self, step: f32) -> Option<[Vec3; 2]> {
        let (min, max) = (self.cells[0].max(other.cells[0]), self.cells[1].min(other.cells[1]));
        let (low, high) =
            (self.heights[0].max(other.heights[0]), self.heights[1].min(other.heights[1]));
        let abuts = (max - min).min_element() == 0 && min != max && low - high <= step + LAYER_M;
        abuts.then(|| {
            [min, max].map(|end| (end.as_vec2() * CELL_M).extend(low.midpoint(high)).xzy())
        })
    }
}

pub(super) fn tile_of(point: Vec2) -> IVec2 {
    (point / (SIDE as f32 * CELL_M)).floor().as_ivec2()
}

/// `effort` counts the columns that triangles lie in. There are no patches once it is spent, or if
/// there are more floors on top of each other than Recast takes.
pub(super) fn patches(map: &Map, tile: IVec2, effort: &mut usize) -> Option<Vec<Patch>> {
    let origin = tile * SIDE - MARGIN;
    let mut field = Field { voxels: voxels(map, origin, effort)?, origin };
    let mut patches = Vec::new();
    for size in [32, 16, 8, 4, 2, 1] {
        let stride = (size / 2).max(1);
        for cell in grid([IVec2::ZERO, IVec2::splat((SIDE - size) / stride)]) {
            let cell = cell * stride + MARGIN;
            patches.extend(field.column(cell).filter_map(|span| field.claim(cell, span, size)));
        }
    }
    Some(patches)
}

fn voxels(map: &Map, origin: IVec2, effort: &mut usize) -> Option<CompactHeightfield> {
    let [bottom, top] = map.collision.bounds().map(|corner| corner.y);
    // Off the round numbers that faces have: one that lies between two voxels may fill the wrong ones.
    let bottom = bottom - 1.013;
    let min = (origin.as_vec2() * CELL_M + 0.0013).extend(bottom).xzy();
    let max =
        (min + (SIDE + 2 * MARGIN) as f32 * CELL_M).with_y((top + 1.0).min(bottom + MAX_HEIGHT_M));
    let aabb = Aabb3d { min: min.to_array().into(), max: max.to_array().into() };
    let mut solid =
        HeightfieldBuilder { aabb, cell_size: CELL_M, cell_height: LAYER_M }.build().ok()?;
    let [step, headroom] = [map.movement.step_height(), HEIGHT_M[1]].map(layers);
    for triangle @ [a, b, c] in map.collision.obstacles(min, max) {
        let extent = (a.max(b).max(c).min(max) - a.min(b).min(c).max(min)).xz() / CELL_M + 2.0;
        *effort = effort.saturating_sub(extent.element_product() as usize);
        if *effort == 0 {
            return None;
        }
        let is_floor = (b - a).cross(c - a).normalize_or_zero().y.abs() >= FLOOR_NORMAL_Y;
        let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        solid
            .rasterize_triangle(triangle.map(|corner| corner.to_array().into()), area, step)
            .ok()?;
    }
    solid.filter_low_hanging_walkable_obstacles(step);
    solid.filter_walkable_low_height_spans(headroom);
    let mut open = solid.into_compact(headroom, step).ok()?;
    for [min, max] in traps(map) {
        let rim = Vec3::new(CELL_M, 0.0, CELL_M);
        let (min, max) = (min - rim - Vec3::Y * HEIGHT_M[0], max + rim + Vec3::Y * LAYER_M);
        let corners = [[min.x, min.z], [min.x, max.z], [max.x, max.z], [max.x, min.z]];
        let (vertices, area) = (corners.map(Into::into).into(), AreaType::NOT_WALKABLE);
        open.mark_convex_poly_area(&ConvexVolume { vertices, min_y: min.y, max_y: max.y, area });
    }
    open.erode_walkable_area(EROSION);
    Some(open)
}

fn layers(metres: f32) -> u16 {
    (metres / LAYER_M + 0.01) as u16
}

/// The boxes that nobody walks through: they hurt, or they take a player elsewhere.
fn traps(map: &Map) -> impl Iterator<Item = [Vec3; 2]> {
    let features = map.features.iter().filter(|own| {
        matches!(own.effect, Effect::Hurt(_) | Effect::Pad(_) | Effect::Teleporter(_))
    });
    let lifts = map.movers.iter().filter(|own| own.trigger == Trigger::Ride);
    features.map(|own| own.corners()).chain(lifts.map(|lift| lift.bounds))
}

/// The floor that no patch has yet. Cells count from `origin`.
struct Field {
    voxels: CompactHeightfield,
    origin: IVec2,
}

impl Field {
    fn column(&self, cell: IVec2) -> std::ops::Range<usize> {
        self.voxels.cell_at(cell.x as u16, cell.y as u16).index_range()
    }

    fn is_low(&self, span: usize) -> bool {
        u16::from(self.voxels.spans[span].height()) < layers(HEIGHT_M[0])
    }

    /// Makes a patch of the square of a `size` that starts with a span, and of what continues it.
    fn claim(&mut self, cell: IVec2, span: usize, size: i32) -> Option<Patch> {
        if !self.voxels.areas[span].is_walkable() {
            return None;
        }
        let (is_low, mut spans) = (self.is_low(span), Vec::new());
        let mut levels = [self.voxels.spans[span].y; 2];
        let mut takes = |cells: [IVec2; 2]| {
            let (before, [mut low, mut high]) = (spans.len(), levels);
            let is_whole = grid(cells).all(|cell| {
                let fits = |&span: &usize| {
                    let y = self.voxels.spans[span].y;
                    self.voxels.areas[span].is_walkable()
                        && self.is_low(span) == is_low
                        && high.max(y) - low.min(y) <= MAX_RISE
                };
                let Some(span) = self.column(cell).find(fits) else { return false };
                let y = self.voxels.spans[span].y;
                (low, high) = (low.min(y), high.max(y));
                spans.push(span);
                true
            });
            if is_whole {
                levels = [low, high]
            } else {
                spans.truncate(before)
            }
            is_whole
        };
        let [mut min, mut max] = [cell, cell + size - 1];
        if !takes([min, max]) {
            return None;
        }
        let mut open = vec![IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        while !open.is_empty() {
            open.retain(|&side| {
                let (least, most) = (min.min(min + side), max.max(max + side));
                let on = |edge: IVec2, rest| IVec2::select(side.cmpne(IVec2::ZERO), edge, rest);
                let edge = if side.element_sum() > 0 { most } else { least };
                let grows = least.min_element() >= MARGIN
                    && most.max_element() < MARGIN + SIDE
                    && (most - least).max_element() < MAX_SIDE
                    && takes([on(edge, min), on(edge, max)]);
                (min, max) = if grows { (least, most) } else { (min, max) };
                grows
            });
        }
        spans.into_iter().for_each(|span| self.voxels.areas[span] = AreaType::NOT_WALKABLE);
        let heights = levels.map(|y| self.voxels.aabb.min.y + f32::from(y) * LAYER_M);
        Some(Patch { cells: [min, max + 1].map(|cell| cell + self.origin), heights, is_low })
    }
}
