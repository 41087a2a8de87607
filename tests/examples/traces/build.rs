//! What a map builds into, as far as prediction and shots depend on it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use holdover_shared::map::{Map, Ray, facing};

use crate::digest::Digest;

pub(crate) fn trace(map: &Map) -> Vec<String> {
    let mut lines = vec![format!("bounds {} {}", map.bounds[0], map.bounds[1])];
    let mut solids = BTreeMap::<_, (usize, Digest)>::new();
    for piece in &map.pieces {
        let (count, digest) = solids.entry(piece.material.stops).or_default();
        *count += piece.triangles.len();
        digest.points(piece.triangles.iter().flatten().copied());
    }
    for (stops, (count, digest)) in solids {
        lines.push(format!("triangles that stop {stops:?}: {count} {digest}"));
    }
    for spawn in &map.spawns {
        lines.push(format!("spawn {} {}, rays {}", spawn.at, spawn.yaw, rays(map, spawn.at)));
    }
    for target in &map.targets {
        let rail = target.rail.map(|rail| (rail.to.to_array(), rail.speed));
        let (kind, duty) = (target.kind, target.duty);
        lines.push(format!("target {kind:?} {duty:?} {} {} {rail:?}", target.at, target.yaw));
    }
    for screen in &map.screens {
        lines.push(format!("screen {} {} {}", screen.centre, screen.size, screen.rotation));
    }
    for drill in &map.drills {
        lines.push(format!("drill {:?} {} {}", drill.name, drill.start.at, drill.cues.len()));
    }
    lines
}

/// Where bullets end that leave in all directions from above `feet`.
fn rays(map: &Map, feet: Vec3) -> Digest {
    let mut digest = Digest::default();
    for step in 0..500u16 {
        let angles = Vec2::new(2.4, 0.006) * f32::from(step) - Vec2::Y * 1.5;
        let ray = Ray { origin: feet + Vec3::Y * 1.6, direction: facing(angles) * Vec3::NEG_Z };
        let (distance, normal) = map.collision.cast(ray, 500.0).unwrap_or_default();
        digest.points([ray.at(distance), normal]);
    }
    digest
}
