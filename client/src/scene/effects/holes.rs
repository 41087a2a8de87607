//! Bullet holes: a few meshes for the level's, and one as a child of each target, which so carries them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::{self, Triangle};
use holdover_shared::sim::{Anchor, Hole, target};
use holdover_shared::view::View;

use crate::frame::{CurrentFrame, FrameStep};
use crate::render::{Materials, shown, triangle_list};
use crate::scene::targets::Target;

/// Half the side of a decal, in metres. The hole itself is under half of that.
const REACH_M: f32 = 0.04;
/// How far it lies off its face, in metres.
const LIFT_M: f32 = 0.002;

/// The level's holes are spread over this many meshes, by when they were made. So a new hole rebuilds one
/// small mesh, and the oldest, which it pushes out, another.
const LEVEL_SHEETS: u8 = 16;
/// The ticks whose holes go into one of them.
const SHEET_TICKS: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Level(u8),
    Target(u8),
}

#[derive(Component)]
struct Sheet {
    place: Place,
    /// Oldest first.
    decals: Vec<Decal>,
}

struct Decal {
    hole: Hole,
    /// Cut to the faces under it, with each corner's place in the picture of the hole.
    pieces: Vec<(Triangle, [Vec2; 3])>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn, refresh).chain().in_set(FrameStep::Draw));
}

fn spawn(
    mut commands: Commands,
    targets: Query<(Entity, &Target), Added<Target>>,
    sheets: Query<(), With<Sheet>>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut sheet = |place| {
        let looks = (Mesh3d(meshes.add(mesh(&[]))), MeshMaterial3d(materials.hole.clone()));
        (Sheet { place, decals: Vec::new() }, looks, NotShadowCaster, NoFrustumCulling)
    };
    if sheets.is_empty() {
        (0..LEVEL_SHEETS).for_each(|index| _ = commands.spawn(sheet(Place::Level(index))));
    }
    for (entity, &Target(index)) in &targets {
        commands.spawn((sheet(Place::Target(index)), ChildOf(entity)));
    }
}

fn refresh(
    frame: Res<CurrentFrame>,
    mut sheets: Query<(&mut Sheet, &Mesh3d, &mut Visibility)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut drawn: Local<Option<Arc<View>>>,
) -> Result {
    fn rises(view: &View) -> impl Iterator<Item = u8> {
        view.scene.targets.iter().map(|pose| pose.rises)
    }
    let last = drawn.replace(frame.view.clone());
    if last.is_some_and(|last| {
        Arc::ptr_eq(&last.holes, &frame.holes) && rises(&last).eq(rises(&frame))
    }) {
        return Ok(());
    }
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for hole in frame.holes.iter().filter(|hole| frame.scene.shows(hole)) {
        wanted.entry(place_of(hole)).or_default().push(hole);
    }
    for (mut sheet, handle, mut visibility) in &mut sheets {
        let holes = wanted.remove(&sheet.place).unwrap_or_default();
        // One is always drawn, so that the shader is ready before the first shot.
        visibility.set_if_neq(shown(!holes.is_empty() || sheet.place == Place::Level(0)));
        if sheet.decals.iter().map(|decal| &decal.hole).eq(holes.iter().copied()) {
            continue;
        }
        let key = |hole: &Hole| (hole.shooter, hole.shot, hole.point.x.to_bits());
        let mut old: BTreeMap<_, _> =
            sheet.decals.drain(..).map(|decal| (key(&decal.hole), decal)).collect();
        let kept_or_cut = |hole: &Hole| {
            old.remove(&key(hole))
                .filter(|decal| decal.hole == *hole)
                .unwrap_or_else(|| cut(&frame, hole))
        };
        sheet.decals = holes.into_iter().map(kept_or_cut).collect();
        meshes.insert(handle, mesh(&sheet.decals))?;
    }
    Ok(())
}

fn place_of(hole: &Hole) -> Place {
    match hole.anchor {
        Anchor::Level => Place::Level((hole.shot.0 / SHEET_TICKS) as u8 % LEVEL_SHEETS),
        Anchor::Target { index, .. } => Place::Target(index),
    }
}

fn cut(view: &View, hole: &Hole) -> Decal {
    let map = &view.rules.map;
    let faces = match place_of(hole) {
        Place::Level(_) => map.collision.faces_near(hole.point, REACH_M * 1.5),
        Place::Target(index) => {
            target::faces(map.targets[usize::from(index)].kind).iter().map(|face| face.1).collect()
        }
    };
    let normal = hole.normal.normalize();
    let across = normal.any_orthonormal_vector() * REACH_M;
    let up = normal.cross(across);
    // The shader takes whole multiples of four as the hole's own number, and varies its rim by it.
    let variety = Vec2::X * 4.0 * (hole.shot.0 % 32) as f32;
    let spot = |corner: Vec3| {
        Vec2::from([across, up].map(|axis| (corner - hole.point).dot(axis))) / REACH_M.powi(2)
    };
    let pieces = map::patch(&faces, hole.point, across, up).into_iter();
    let placed = |piece: Triangle| {
        (piece.map(|corner| corner + normal * LIFT_M), piece.map(|c| spot(c) + variety))
    };
    Decal { hole: *hole, pieces: pieces.map(placed).collect() }
}

/// It starts with a triangle of no area, since a mesh may not be empty.
fn mesh(decals: &[Decal]) -> Mesh {
    let pieces = decals.iter().flat_map(|decal| &decal.pieces).copied();
    let (corners, spots): (Vec<_>, Vec<_>) = [default()].into_iter().chain(pieces).unzip();
    triangle_list(corners.into_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, spots.into_flattened())
        .with_computed_flat_normals()
}
