//! Sows grass on open ground near the camera, tile by tile. A tile always grows the same blades.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::ops::Range;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::prelude::*;
use holdover_shared::map::{Map, Pattern, Ray};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Blade, BladeMaterial, Blades, Materials};
use crate::settings::{Effect, Settings};

const TILE_M: f32 = 8.0;
/// Tufts to a tile, and the distances at which they vanish, in metres: many near, a few far.
const CROPS: [(u32, Range<f32>); 2] = [(720, 7.0..22.0), (110, 22.0..44.0)];
const BLADES_TO_A_TUFT: usize = 4;
/// Too low to hide a player's boots, in metres.
const HEIGHT_M: Range<f32> = 0.1..0.26;
/// So that a respawn does not stall a frame.
const TILES_A_FRAME: usize = 1;
/// How far the eye moves before the tiles are looked over again, in metres.
const STRIDE_M: f32 = 0.5;

#[derive(Clone, Copy, Component, PartialEq, Eq, Hash)]
struct Tile {
    x: i32,
    z: i32,
    crop: usize,
}

#[derive(Resource)]
struct Turf(Handle<BladeMaterial>);

pub(super) fn plugin(app: &mut App) {
    let material = Blades::material(app.world().resource::<Materials>());
    let turf = Turf(app.world_mut().add_asset(material));
    app.insert_resource(turf).add_systems(Update, sow.in_set(FrameStep::Draw));
}

fn sow(
    mut commands: Commands,
    (frame, settings, time, turf): (Res<CurrentFrame>, Res<Settings>, Res<Time>, Res<Turf>),
    tiles: Query<(Entity, &Tile)>,
    (mut meshes, mut settled): (ResMut<Assets<Mesh>>, Local<Option<Vec2>>),
) {
    let (map, eye) = (&frame.rules.map, frame.camera.xz());
    let is_near = |last: Vec2| last.distance(eye) < STRIDE_M;
    if settled.is_some_and(is_near)
        && !settings.is_changed()
        && !tiles.is_empty()
        && !time.delta().is_zero()
    {
        return;
    }
    let grows = settings.graphics.has(Effect::Grass)
        && map.pieces.iter().any(|piece| piece.material.pattern == Pattern::Grass);
    for (entity, _) in tiles.iter().filter(|(_, tile)| !grows || tile.beyond_sight(eye) > TILE_M) {
        commands.entity(entity).despawn();
    }
    if !grows {
        return;
    }
    let sown: HashSet<_> = tiles.iter().map(|(_, &tile)| tile).collect();
    let mut bare: Vec<_> = Tile::around(eye).filter(|tile| !sown.contains(tile)).collect();
    *settled = bare.is_empty().then_some(eye);
    bare.sort_by(|a, b| a.beyond_sight(eye).total_cmp(&b.beyond_sight(eye)));
    // A frame in which no time passes is a still picture, and may take as long as it needs.
    bare.truncate(if time.delta().is_zero() { usize::MAX } else { TILES_A_FRAME });
    for tile in bare {
        let (blades, mut entity) = (tile.blades(map), commands.spawn((Scenery, tile)));
        if let Some(mut bounds) = Aabb::enclosing(blades.iter().map(|blade| blade.root)) {
            bounds.half_extents += HEIGHT_M.end;
            let mesh = Mesh3d(meshes.add(Blades::mesh(&blades)));
            entity.insert((mesh, MeshMaterial3d(turf.0.clone()), bounds, NoAutoAabb));
        }
    }
}

impl Tile {
    fn around(eye: Vec2) -> impl Iterator<Item = Self> {
        let of_crop = move |crop: usize| {
            let reach = CROPS[crop].1.end;
            let [min, max] = [eye - reach, eye + reach].map(|at| (at / TILE_M).floor().as_ivec2());
            (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |z| Self { x, z, crop }))
        };
        (0..CROPS.len()).flat_map(of_crop).filter(move |tile| tile.beyond_sight(eye) < 0.0)
    }

    fn corner(self) -> Vec2 {
        IVec2::new(self.x, self.z).as_vec2() * TILE_M
    }

    /// How far its nearest point lies past where its last blade vanishes, in metres.
    fn beyond_sight(self, eye: Vec2) -> f32 {
        eye.clamp(self.corner(), self.corner() + TILE_M).distance(eye) - CROPS[self.crop].1.end
    }

    fn blades(self, map: &Map) -> Vec<Blade> {
        let seed = (i64::from(self.x) << 32) + (i64::from(self.z) << 8) + self.crop as i64;
        let mut dice = Pcg32::seed_from_u64(seed as u64);
        let ((tufts, vanishing), [bottom, top]) = (&CROPS[self.crop], map.bounds.map(|at| at.y));
        let mut blades = Vec::new();
        for _ in 0..*tufts {
            let spot = self.corner() + Vec2::from_array(dice.random()) * TILE_M;
            let ray = Ray { origin: Vec3::new(spot.x, top + 1.0, spot.y), direction: Vec3::NEG_Y };
            let Some(ground) = map.surface(ray, top - bottom + 2.0) else { continue };
            if ground.material.pattern != Pattern::Grass || ground.normal.y < 0.6 {
                continue;
            }
            let color = ground.color.truncate() * dice.random_range(0.82..1.05);
            let (vanishes, tallest) =
                (dice.random_range(vanishing.clone()), dice.random_range(HEIGHT_M));
            blades.extend((0..BLADES_TO_A_TUFT).map(|_| {
                let out = Vec2::from_angle(dice.random_range(0.0..TAU));
                let height = tallest * dice.random_range(0.6..1.0);
                Blade {
                    root: ray.at(ground.distance + 0.01) + Vec3::new(out.x, 0.0, out.y) * 0.025,
                    tip: Vec3::new(out.x * 0.45, 1.0, out.y * 0.45) * height,
                    // Those that are seen from afar are broader, or they would flicker.
                    width: out.perp() * (0.014 + 0.0006 * vanishes),
                    normal: ground.normal,
                    color,
                    vanishes,
                }
            }));
        }
        blades
    }
}
