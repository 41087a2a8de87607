//! Gives faces their places on a lightmap. Those that lie close together in one plane share a chart: a
//! rectangle of texels on a grid that is fixed to the world, so that no seam shows between two charts.

use std::collections::HashMap;

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;

use crate::scene::level::mesh::{Face, split};

/// About so many texels are worked out. A level with more surface gets wider ones.
const TEXELS: f32 = 170_000.0;
/// The narrowest, in metres.
const MIN_TEXEL_M: f32 = 0.25;
/// The faces of a chart have their middles in a cube of this side, in metres, and none is much longer.
const CUBE_M: f32 = 12.0;
/// This far from the level's heart, in metres, texels are twice as wide.
const COARSER_M: f32 = 10.0;
/// Of the lightmap, in texels.
pub(super) const WIDTH: u32 = 2048;

pub(super) struct Chart {
    /// Its faces' corners.
    pub(super) triangles: Vec<[Vec3; 3]>,
    pub(super) normal: Vec3,
    /// In metres.
    pub(super) texel: f32,
    /// Its first texel on the grid and on the lightmap, and how many it has.
    pub(super) first: IVec2,
    pub(super) corner: UVec2,
    pub(super) size: UVec2,
}

impl Chart {
    /// Where a point is on the grid, in metres.
    pub(super) fn flatten(&self, point: Vec3) -> Vec2 {
        let [_, across, up] = self.axes();
        Vec2::new(point[across], point[up])
    }

    /// The point of its plane at a place of the grid. `known` is one that is in it.
    pub(super) fn lift(&self, place: Vec2, known: Vec3) -> Vec3 {
        let ([out, across, up], mut offset) = (self.axes(), Vec3::ZERO);
        [offset[across], offset[up]] = (place - self.flatten(known)).to_array();
        offset[out] = -offset.dot(self.normal) / self.normal[out];
        known + offset
    }

    fn axes(&self) -> [usize; 3] {
        let out = self.normal.abs().max_position();
        [out, (out + 1) % 3, (out + 2) % 3]
    }

    fn bounds(&self) -> Rect {
        self.triangles
            .as_flattened()
            .iter()
            .fold(Rect::EMPTY, |all, &at| all.union_point(self.flatten(at)))
    }
}

/// How many times as wide texels are at a point: a power of two.
fn coarseness(heart: Aabb3d, point: Vec3) -> f32 {
    (1.0 + heart.closest_point(point).distance(point.into()) / COARSER_M).log2().floor().exp2()
}

pub(super) fn cut_up(faces: Vec<Face>, heart: Aabb3d) -> Vec<Face> {
    // A level that is huge all over has wide texels anyway.
    let most = CUBE_M.max((heart.max - heart.min).max_element() / 32.0);
    let mut parts = Vec::with_capacity(faces.len());
    for face in faces {
        split(face, &|middle| most * coarseness(heart, middle), &mut parts);
    }
    parts
}

/// Sets the faces' lightmap coordinates. Returns their charts, and the height of the lightmap.
pub(super) fn lay_out(faces: &mut [&mut Face], heart: Aabb3d) -> (Vec<Chart>, u32) {
    let (mut charts, mut known) = (Vec::new(), HashMap::new());
    let chart_of = |face: &&mut Face| {
        let triangle @ [a, b, c] = face.map(|corner| corner.at);
        let (normal, middle) = ((b - a).cross(c - a).normalize_or(Vec3::Y), (a + b + c) / 3.0);
        let (cube, texel) = ((middle / CUBE_M).floor(), coarseness(heart, middle));
        let height = (normal.dot(middle - cube * CUBE_M) * 50.0).round() as i32;
        let key = (cube.as_ivec3(), (normal * 200.0).round().as_ivec3(), height, texel as u32);
        let index = *known.entry(key).or_insert(charts.len());
        if index == charts.len() {
            let (triangles, first, corner, size) = default();
            charts.push(Chart { triangles, normal, texel, first, corner, size });
        }
        charts[index].triangles.push(triangle);
        index
    };
    let owners = Vec::from_iter(faces.iter().map(chart_of));
    let texel = texel_for(&charts);

    // A chart that is smaller than a texel is one, and shares it with those round it that face alike.
    let (mut specks, mut stand_ins) = (HashMap::new(), Vec::from_iter(0..charts.len()));
    for (index, chart) in charts.iter_mut().enumerate() {
        chart.texel *= texel;
        let bounds = chart.bounds();
        if bounds.size().max_element() < chart.texel {
            let cell = (chart.triangles[0][0] * 1.5 / chart.texel).floor().as_ivec3();
            stand_ins[index] =
                *specks.entry((cell, (chart.normal * 1.5).round().as_ivec3())).or_insert(index);
            chart.size = UVec2::splat(u32::from(stand_ins[index] == index));
        } else {
            chart.first = (bounds.min / chart.texel).floor().as_ivec2();
            chart.size =
                ((bounds.max / chart.texel).floor().as_ivec2() - chart.first + 2).as_uvec2();
        }
    }
    let height = shelve(&mut charts);
    for (face, owner) in faces.iter_mut().zip(owners) {
        let chart = &charts[stand_ins[owner]];
        for corner in face.iter_mut() {
            let place = chart.flatten(corner.at) / chart.texel - chart.first.as_vec2();
            let place = if chart.size == UVec2::ONE { Vec2::ZERO } else { place };
            corner.lightmap =
                Some((chart.corner.as_vec2() + place + 0.5) / UVec2::new(WIDTH, height).as_vec2());
        }
    }
    charts.retain(|chart| chart.size != UVec2::ZERO);
    (charts, height)
}

/// The narrowest that keeps to [`TEXELS`].
fn texel_for(charts: &[Chart]) -> f32 {
    let measures = Vec::from_iter(charts.iter().map(|chart| {
        let area: f32 =
            chart.triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        (area / chart.texel.powi(2), chart.bounds().size() / chart.texel)
    }));
    let count = |texel: f32| -> f32 {
        let each =
            measures.iter().map(|&(area, size)| match (area / (texel * texel), size / texel) {
                (area, size) if size.max_element() < 1.0 => (4.0 * area).min(1.0),
                (area, size) => area + 2.0 * size.element_sum() + 4.0,
            });
        each.sum()
    };
    let mut widths = (0..60).map(|step| MIN_TEXEL_M * 1.15_f32.powi(step));
    widths.find(|&texel| count(texel) <= TEXELS).unwrap_or(CUBE_M * 100.0)
}

/// Packs them in rows, the tallest first. Returns the height of all rows.
fn shelve(charts: &mut [Chart]) -> u32 {
    let mut order = Vec::from_iter(charts);
    order.sort_by_key(|chart| std::cmp::Reverse(chart.size.y));
    let (mut next, mut height) = (UVec2::ZERO, 0);
    for chart in order {
        if next.x + chart.size.x > WIDTH {
            next = UVec2::new(0, height);
        }
        (chart.corner, height) = (next, height.max(next.y + chart.size.y));
        next.x += chart.size.x;
    }
    height
}
