//! Works out the texels of a lightmap, on all cores.
//!
//! Each texel looks in a quarter of the directions, and then takes in its neighbours' sights. Two that
//! have a wall between them do not mix, and both get the lesser light, so that none bleeds under it.

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, ParallelSlice, TaskPool};
use holdover_shared::rapier3d::parry::query::PointQuery;
use holdover_shared::rapier3d::parry::shape::Triangle;
use image::RgbaImage;

use super::charts::{Chart, WIDTH};
use super::shine::{Shine, Sight};

/// How far from its face a texel looks, and from the face's edge, in metres.
const LIFT_M: f32 = 0.02;
/// The most lamplight that a texel holds. `baked.wgsl` has the same.
const MAX_LIGHT: f32 = 2.0;

/// Red, green and blue are the lamps' light, and alpha the share of the sky's. Each is a square root.
pub(super) fn picture(shine: &Shine, charts: &[Chart], height: u32) -> RgbaImage {
    let bake_all =
        |_, charts: &[Chart]| Vec::from_iter(charts.iter().map(|chart| bake(shine, chart)));
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let baked = charts.par_chunk_map(pool, charts.len().div_ceil(256), bake_all);
    let mut picture = RgbaImage::new(WIDTH, height);
    for (chart, lights) in charts.iter().zip(baked.into_iter().flatten()) {
        for (index, light) in (0..).zip(lights) {
            let at = chart.corner + UVec2::new(index % chart.size.x, index / chart.size.x);
            // Many lamps together keep their hue, and come ever closer to the most.
            let lamps = light.truncate() / (MAX_LIGHT + light.truncate().max_element());
            picture[(at.x, at.y)].0 =
                lamps.extend(light.w).to_array().map(|part| (part.sqrt() * 255.0).round() as u8);
        }
    }
    picture
}

/// Row by row.
fn bake(shine: &Shine, chart: &Chart) -> Vec<Vec4> {
    if chart.size == UVec2::ONE {
        let middle = chart.triangles[0].iter().sum::<Vec3>() / 3.0;
        return vec![shine.light(shine.sight(middle + chart.normal * LIFT_M, chart.normal, None))];
    }
    let (points, width) = (points(shine, chart), chart.size.x as usize);
    let look = |(index, point): (usize, &Option<Vec3>)| {
        let parity = (chart.first + IVec2::new((index % width) as i32, (index / width) as i32)) & 1;
        point.map_or_else(default, |at| {
            shine.sight(at, chart.normal, Some((parity.x + 2 * parity.y) as usize))
        })
    };
    let mut sights = Vec::from_iter(points.iter().enumerate().map(look));
    let mut parted = Vec::new();
    for stride in [1, width] {
        let pairs =
            (0..points.len() - stride).filter(|index| stride > 1 || (index + 1) % width != 0);
        let pairs = pairs.filter_map(|a| {
            Some(([a, a + stride], shine.is_clear(points[a]?, points[a + stride]?)))
        });
        let mut around = vec![(Sight::default(), 0.0); points.len()];
        for ([a, b], is_joined) in pairs {
            for (own, other) in [(a, b), (b, a)] {
                let (sum, count) = &mut around[own];
                if is_joined {
                    (sum.lamps, sum.sums, *count) = (
                        sum.lamps + sights[other].lamps,
                        sum.sums + sights[other].sums,
                        *count + 1.0,
                    );
                } else {
                    parted.push((own, other));
                }
            }
        }
        for (sight, (sum, count)) in sights.iter_mut().zip(around).filter(|(_, own)| own.1 > 0.0) {
            sight.lamps = (sight.lamps * 4.0 + sum.lamps) / (4.0 + count);
            sight.sums = sight.sums.midpoint(sum.sums / count);
        }
    }

    // One that is inside a wall takes its light from beside the wall, and darkens nothing.
    let lights = Vec::from_iter(sights.iter().map(|&sight| shine.light(sight)));
    let mut least = vec![Vec4::MAX; lights.len()];
    for (own, other) in parted {
        match [own, other].map(|index| sights[index].is_buried) {
            [true, false] => least[own] = least[own].min(lights[other]),
            [false, false] => least[own] = least[own].min(lights[own]).min(lights[other]),
            [_, true] => {}
        }
    }
    lights
        .into_iter()
        .zip(least)
        .map(|(light, least)| if least == Vec4::MAX { light } else { least })
        .collect()
}

/// Where each texel looks from, if a face shows any of it. One that lies past a face's edge and behind a
/// wall is drawn in to that edge.
fn points(shine: &Shine, chart: &Chart) -> Vec<Option<Vec3>> {
    let mut nearest = vec![None::<[Vec3; 2]>; chart.size.element_product() as usize];
    for &corners @ [a, b, c] in &chart.triangles {
        let [first, second, third] = corners
            .map(|corner| (chart.flatten(corner) / chart.texel).floor().as_ivec2() - chart.first);
        let (min, max) = (first.min(second).min(third), first.max(second).max(third) + 1);
        for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
            let point = chart.lift((chart.first + IVec2::new(x, y)).as_vec2() * chart.texel, a);
            let edge = Triangle::new(a, b, c).project_local_point(point, true).point;
            let edge = edge.move_towards((a + b + c) / 3.0, LIFT_M);
            let slot = &mut nearest[(y * chart.size.x as i32 + x) as usize];
            if chart.flatten(edge - point).length() < 1.5 * chart.texel
                && slot.is_none_or(|[own, best]| edge.distance(point) < best.distance(own))
            {
                *slot = Some([point, edge]);
            }
        }
    }
    let choose = |both: [Vec3; 2]| {
        let [point, edge] = both.map(|at| at + chart.normal * LIFT_M);
        if shine.is_clear(edge, point + (point - edge).normalize_or_zero() * LIFT_M) {
            point
        } else {
            edge
        }
    };
    nearest.into_iter().map(|both| both.map(choose)).collect()
}
