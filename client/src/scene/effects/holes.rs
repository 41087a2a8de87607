//! Bullet holes: a few meshes for the level's, and one as a child of each target and mover, which so carries them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::Collision;
use holdover_shared::sim::{Anchor, Hole, target};
use holdover_shared::view::View;

use super::decal::{self, Piece, Stain};
use crate::frame::{CurrentFrame, FrameStep};
use crate::render::{Materials, shown};
use crate::scene::targets::Target;

/// Half the side of a decal, in metres. The hole itself is under half of that.
const REACH_M: f32 = 0.04;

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
    pieces: Vec<Piece>,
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
        let looks = (Mesh3d(meshes.add(decal::mesh([]))), MeshMaterial3d(materials.hole.clone()));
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
        meshes.insert(handle, decal::mesh(sheet.decals.iter().flat_map(|own| &own.pieces)))?;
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
    let (map, near) =
        (&view.rules.map, |all: &Collision| all.faces_near(hole.point, REACH_M * 1.5));
    let faces = match place_of(hole) {
        Place::Level(_) => near(&map.collision),
        Place::Target(index) => match usize::from(index).checked_sub(map.targets.len()) {
            Some(mover) => near(&map.movers[mover].collision),
            None => target::faces(map.targets[usize::from(index)].kind)
                .iter()
                .map(|face| face.1)
                .collect(),
        },
    };
    let pieces = decal::cut(
        &faces,
        [hole.point, hole.normal.normalize()],
        (Stain::Hole, REACH_M),
        hole.shot.0,
    );
    Decal { hole: *hole, pieces }
}
