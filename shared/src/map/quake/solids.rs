//! The brushes that never move, for asking what lies in them: buried faces, and the floor under an item.

use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::brush::{Brush, Face, Polygon, bounds};
use super::classes::Kind;
use super::entity::Entity;
use super::skin::{Fill, Look};

/// A query looks at no more brushes than this, and a face is cut into no more parts.
const MAX_NEAR: usize = 128;
const MAX_PARTS: usize = 32;

pub(super) struct Solids<'a> {
    /// In the order of the file, each with the index of its entity.
    brushes: Vec<(usize, &'a Brush)>,
    tree: Bvh,
}

fn region(corners: [DVec3; 2]) -> Aabb {
    Aabb::new(corners[0].as_vec3() - 1.0, corners[1].as_vec3() + 1.0)
}

impl<'a> Solids<'a> {
    pub(super) fn of(entities: &'a [Entity]) -> Self {
        let still = entities.iter().enumerate().filter(|(_, own)| {
            matches!(own.kind, Some(Kind::World | Kind::Solid)) && own.text("alpha").is_none()
        });
        let brushes = Vec::from_iter(
            still.flat_map(|(index, own)| own.brushes.iter().map(move |brush| (index, brush))),
        );
        let regions = Vec::from_iter(brushes.iter().map(|(_, brush)| region(brush.bounds)));
        Self { brushes, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &regions) }
    }

    /// What shows of a face of a brush of the entity with an index. That is all of it or nothing, unless
    /// it lies in the plane of a later face with another texture, which would flicker through it.
    pub(super) fn showing(&self, entity: usize, brush: &Brush, face: &Face) -> Vec<Polygon> {
        let (mut parts, mut flickers) = (vec![face.polygon.clone()], false);
        for (owner, other) in self.near(bounds(&face.polygon)) {
            let hides = match other.fill {
                Fill::Solid => other
                    .faces
                    .iter()
                    .all(|own| matches!(own.skin.look, Look::Opaque | Look::Glowing)),
                fill => fill == brush.fill,
            };
            let twin = other.faces.iter().find(|own| own.plane.is_like(face.plane));
            let is_later = (owner, std::ptr::from_ref(other)) > (entity, std::ptr::from_ref(brush));
            if !hides || (twin.is_some() && !is_later) || parts.len() > MAX_PARTS {
                continue;
            }
            for part in std::mem::take(&mut parts) {
                let (mut inside, mut outside) = (part.clone(), Vec::new());
                for side in &other.faces {
                    let [behind, before] = side.plane.split(inside);
                    outside.extend(Some(before).filter(|before| !before.is_empty()));
                    inside = behind;
                }
                let is_seen_through = brush.fill == other.fill && brush.fill != Fill::Solid;
                flickers |= !inside.is_empty()
                    && (is_seen_through
                        || twin.is_some_and(|twin| twin.skin.texture != face.skin.texture));
                parts.extend(if inside.is_empty() { vec![part] } else { outside });
            }
        }
        if flickers || parts.is_empty() { parts } else { vec![face.polygon.clone()] }
    }

    /// Where one comes to rest who falls at most `depth` from a point.
    pub(super) fn floor_under(&self, point: DVec3, depth: f64) -> Option<DVec3> {
        let end = point - DVec3::Z * depth;
        let near =
            self.near([end, point]).filter(|(_, own)| matches!(own.fill, Fill::Solid | Fill::Clip));
        let shares =
            near.filter_map(|(_, brush)| brush.crossing(point, end)).map(|[enters, _]| enters);
        shares.reduce(f64::min).map(|share| point.lerp(end, share))
    }

    pub(super) fn contain(&self, point: DVec3) -> bool {
        self.floor_under(point, 0.0).is_some()
    }

    fn near(&self, corners: [DVec3; 2]) -> impl Iterator<Item = (usize, &'a Brush)> {
        let mut near = Vec::from_iter(self.tree.intersect_aabb(&region(corners)).take(MAX_NEAR));
        near.sort_unstable();
        near.into_iter().map(|index| self.brushes[index as usize])
    }
}
