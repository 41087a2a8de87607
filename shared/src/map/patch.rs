//! Cuts a decal to the faces that it lies on, so that no part of it hangs in the air.

use glam::Vec3;

use super::Triangle;

/// How far a face may lie off the decal's plane and still carry it, in metres.
const FLUSH_M: f32 = 0.002;

/// The parts of `faces` inside the square that reaches `across` and `up` from `centre`.
/// Faces that are not in the square's plane carry nothing. The parts all look the square's way.
pub fn patch(faces: &[Triangle], centre: Vec3, across: Vec3, up: Vec3) -> Vec<Triangle> {
    let normal = across.cross(up).normalize_or_zero();
    let mut pieces = Vec::new();
    for &[a, b, c] in faces {
        let facing = (b - a).cross(c - a).normalize_or_zero();
        if facing.dot(normal).abs() < 0.9 || facing.dot(a - centre).abs() > FLUSH_M {
            continue;
        }
        let mut polygon = vec![a - centre, b - centre, c - centre];
        if facing.dot(normal) < 0.0 {
            polygon.reverse();
        }
        for side in [across, up, -across, -up] {
            polygon = clip(&polygon, |point| (point - side).dot(side));
        }
        let fan = (2..polygon.len()).map(|i| [0, i - 1, i].map(|corner| centre + polygon[corner]));
        pieces.extend(fan);
    }
    pieces
}

/// The part of a convex polygon where `excess`, which must be linear, is not positive.
pub fn clip(polygon: &[Vec3], excess: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        if excess(from) <= 0.0 {
            kept.push(from);
        }
        if (excess(from) <= 0.0) != (excess(to) <= 0.0) {
            kept.push(from.lerp(to, excess(from) / (excess(from) - excess(to))));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::{Map, Ray};

    /// The area and the rightmost point of a 6 cm hole at `x`, on a wall that ends at x = 1.
    fn hole_at(x: f32) -> (f32, f32) {
        let map = Map::from_toml(
            "version = 1\nname = 'x'\nmaterials.m = { color = '#808080' }\n\
             spawn = [{ at = [0, 0, 0] }]\n\
             box = [{ at = [0, 0, -5], size = [2, 2, 1], material = 'm' }]",
        )
        .unwrap();
        let ray = Ray { origin: Vec3::new(x, 1.0, 0.0), direction: Vec3::NEG_Z };
        let centre = ray.at(map.collision.cast(ray, 10.0).unwrap().0);
        let faces = map.collision.faces_near(centre, 0.05);
        let hole = patch(&faces, centre, Vec3::X * 0.03, Vec3::Y * 0.03);
        let area = hole.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        (area, hole.iter().flatten().map(|corner| corner.x).fold(f32::MIN, f32::max))
    }

    #[test]
    fn a_hole_across_the_seam_of_two_triangles_is_whole() {
        assert!((hole_at(0.0).0 - 0.06 * 0.06).abs() < 1e-5);
    }

    #[test]
    fn a_hole_one_centimetre_from_an_edge_ends_at_the_edge() {
        let (area, rightmost) = hole_at(0.99);
        assert!((area - 0.04 * 0.06).abs() < 1e-5, "{area}");
        assert!(rightmost <= 1.0001, "{rightmost}");
    }
}
