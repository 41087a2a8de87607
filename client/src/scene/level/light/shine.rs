//! The light that falls on one point, found by rays to the lamps and all round.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use holdover_shared::map::{Lamp, Map, Opacity, Piece};
use holdover_shared::rapier3d::parry::query::{Ray, RayCast};
use holdover_shared::rapier3d::parry::shape::TriMesh;

/// The directions that are looked in. A point of a face takes one in every [`SHIFTS`].
const WAYS: usize = 64;
pub(super) const SHIFTS: usize = 4;
/// Lamps are filed in cubes of at least this side, in metres. Each keeps so many, the strongest.
const MIN_CELL_M: f32 = 4.0;
const MAX_IN_CELL: usize = 64;
/// The most lamps that a point casts rays to. The rest count as much as those did.
const MAX_RAYS: usize = 6;
/// A lamp that gives less than this is not seen.
const FAINT: f32 = 0.003;
/// What lies farther than this from the eye, in metres, shades it little.
const ROOMY_M: f32 = 1.6;
/// The share of the sky's light that is left deep indoors: where lamps light a level, and where none do.
const GLOOM: [f32; 2] = [0.3, 0.8];
/// The share of that which is left in a crack.
const DARKEST: f32 = 0.3;
/// A level's heart reaches this far past its lamps and spawns, in metres.
const MARGIN_M: f32 = 8.0;
/// With fewer of those, it takes in its faces too, but for this share on each side.
const LANDMARKS: usize = 8;
const OUTSKIRTS: f32 = 0.1;

pub(super) struct Shine {
    /// What casts shadows.
    walls: Option<TriMesh>,
    lamps: Vec<Lamp>,
    cell_m: f32,
    cells: HashMap<IVec3, Vec<u16>>,
    ways: [Vec3; WAYS],
    /// Where light is worth working out finely.
    pub(super) heart: Aabb3d,
}

/// Sums over rays, so that those of neighbouring points can be added up.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    /// Where sunlight is 1.
    pub(super) lamps: Vec3,
    /// How much of what is above is sky, and how much there is above. Then the same for room all round.
    pub(super) sums: Vec4,
    /// It sees mostly the backs of faces.
    pub(super) is_buried: bool,
}

impl Shine {
    pub(super) fn of(map: &Map) -> Self {
        // A lamp may be inside its glowing fitting.
        let shades = |Piece { material, .. }: &&Piece| {
            let is_fitting = material.glow != Vec3::ZERO && material.texture.is_none();
            material.visible && material.opacity == Opacity::Opaque && !is_fitting
        };
        let faces =
            Vec::from_iter(map.pieces.iter().filter(shades).flat_map(|piece| &piece.triangles));
        // The tree recurses without end among corners that are vanishingly close.
        let corners = faces.iter().copied().flatten().map(|&at| (at * 65_536.0).round() / 65_536.0);
        let indices = (0..faces.len() as u32).map(|face| [0, 1, 2].map(|at| 3 * face + at));
        let walls = TriMesh::new(corners.collect(), indices.collect()).ok();

        let lamps = map.light.lamps.clone();
        let volume = lamps.iter().map(|lamp| lamp.range.powi(3)).sum::<f32>() / lamps.len() as f32;
        let cell_m = MIN_CELL_M.max(volume.cbrt() / 3.0);
        Self {
            walls,
            cell_m,
            cells: file(&lamps, cell_m),
            lamps,
            ways: std::array::from_fn(way),
            heart: heart(map, &faces),
        }
    }

    /// Its walls and its lamps, as numbers.
    pub(super) fn makings(&self) -> impl Iterator<Item = Vec3> {
        let lamp = |own: &Lamp| [own.at, own.light_at(own.range / 2.0), Vec3::splat(own.range)];
        let corners = self.walls.iter().flat_map(TriMesh::vertices).copied();
        corners.chain(self.lamps.iter().flat_map(lamp))
    }

    pub(super) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.walls.as_ref().is_none_or(|walls| {
            walls.cast_local_ray(&Ray::new(from, to - from), 1.0, true).is_none()
        })
    }

    /// For a face, or with a `normal` of zero for a thing in the air. It takes all directions without a `shift`.
    pub(super) fn sight(&self, at: Vec3, normal: Vec3, shift: Option<usize>) -> Sight {
        let (mut sums, mut backs) = (Vec4::ZERO, 0.0);
        for &way in self.ways.iter().skip(shift.unwrap_or(0)).step_by(shift.map_or(1, |_| SHIFTS)) {
            let weight = if normal == Vec3::ZERO { 1.0 } else { normal.dot(way) };
            if weight > 0.0 {
                let met = self.walls.as_ref().and_then(|walls| {
                    let hit =
                        walls.cast_local_ray_and_get_normal(&Ray::new(at, way), f32::MAX, true)?;
                    Some((hit.time_of_impact, walls.is_backface(hit.feature)))
                });
                let (above, room) =
                    (f32::from(way.y > 0.0), met.map_or(1.0, |(far, _)| far / (far + ROOMY_M)));
                sums += Vec4::new(above * f32::from(met.is_none()), above, room, 1.0) * weight;
                backs += weight * f32::from(met.is_some_and(|(_, is_back)| is_back));
            }
        }
        Sight { lamps: self.lamplight(at, normal), sums, is_buried: backs > 0.6 * sums.w }
    }

    /// The lamps' light, and the share of the sky's.
    pub(super) fn light(&self, Sight { lamps, sums, .. }: Sight) -> Vec4 {
        let sky = (1.5 * sums.x / sums.y.max(0.15 * sums.w).max(1e-6)).min(1.0).powf(0.75);
        let room = (sums.z / sums.w.max(1e-6)).powf(1.3).max(DARKEST);
        let gloom = GLOOM[usize::from(self.lamps.is_empty())] * room;
        lamps.extend(gloom.lerp(1.0, sky))
    }

    fn lamplight(&self, at: Vec3, normal: Vec3) -> Vec3 {
        let near = self.cells.get(&(at / self.cell_m).floor().as_ivec3()).into_iter().flatten();
        let mut lights = Vec::from_iter(near.filter_map(|&index| {
            let lamp = &self.lamps[usize::from(index)];
            let (way, metres) = (lamp.at - at).normalize_and_length();
            // Light that grazes a face counts for much, since none is bounced.
            let slant = match way.dot(normal) {
                _ if normal == Vec3::ZERO => 0.75,
                cosine => (cosine * 12.0).clamp(0.0, 0.4) + 0.6 * cosine.max(0.0),
            };
            Some((lamp.at, lamp.light_at(metres) * slant))
                .filter(|(_, light)| light.max_element() > FAINT)
        }));
        lights.sort_unstable_by(|a, b| b.1.element_sum().total_cmp(&a.1.element_sum()));
        let (strong, weak) = lights.split_at(lights.len().min(MAX_RAYS));
        let arriving = |&(from, light): &(Vec3, Vec3)| light * f32::from(self.is_clear(at, from));
        let seen: Vec3 = strong.iter().map(arriving).sum();
        // They could shine through a wall only where stronger ones already light it.
        let share = seen.element_sum()
            / strong.iter().map(|own| own.1.element_sum()).sum::<f32>().max(FAINT);
        seen + weak.iter().map(|own| own.1).sum::<Vec3>() * share * share
    }
}

/// Where the game is played, as opposed to the scenery round it.
fn heart(map: &Map, faces: &[&[Vec3; 3]]) -> Aabb3d {
    let lamps = map.light.lamps.iter().map(|lamp| lamp.at);
    let mut places = Vec::from_iter(lamps.chain(map.spawns.iter().map(|spawn| spawn.at)));
    if places.len() < LANDMARKS && !faces.is_empty() {
        places.extend([OUTSKIRTS, 1.0 - OUTSKIRTS].map(|share| {
            Vec3::from([0, 1, 2].map(|axis| {
                let mut all = Vec::from_iter(faces.iter().map(|face| face[0][axis]));
                let rank = (share * all.len() as f32) as usize;
                *all.select_nth_unstable_by(rank, f32::total_cmp).1
            }))
        }));
    }
    Aabb3d::from_point_cloud(Isometry3d::IDENTITY, places.into_iter()).grow(Vec3::splat(MARGIN_M))
}

/// Evenly over a sphere, as a sunflower's seeds are. So is every fourth.
fn way(index: usize) -> Vec3 {
    let up = 1.0 - (2 * index + 1) as f32 / WAYS as f32;
    let level =
        Vec2::from_angle(index as f32 * PI * (3.0 - 5.0_f32.sqrt())) * (1.0 - up * up).sqrt();
    Vec3::new(level.x, up, level.y)
}

/// For each cube, the lamps that reach into it.
fn file(lamps: &[Lamp], cell_m: f32) -> HashMap<IVec3, Vec<u16>> {
    let mut cells = HashMap::<_, Vec<_>>::new();
    for (index, lamp) in (0..).zip(lamps) {
        let [min, max] =
            [-lamp.range, lamp.range].map(|reach| ((lamp.at + reach) / cell_m).floor().as_ivec3());
        let rows = (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| (x, y)));
        for cell in rows.flat_map(|(x, y)| (min.z..=max.z).map(move |z| IVec3::new(x, y, z))) {
            let corner = cell.as_vec3() * cell_m;
            let strength = |&index: &u16| {
                let lamp = &lamps[usize::from(index)];
                lamp.light_at(lamp.at.distance(lamp.at.clamp(corner, corner + cell_m)))
                    .max_element()
            };
            if strength(&index) > FAINT {
                let own = cells.entry(cell).or_default();
                own.push(index);
                if own.len() == 2 * MAX_IN_CELL {
                    own.select_nth_unstable_by(MAX_IN_CELL, |a, b| {
                        strength(b).total_cmp(&strength(a))
                    });
                    own.truncate(MAX_IN_CELL);
                }
            }
        }
    }
    cells
}
