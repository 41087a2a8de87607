//! Merges the triangles that hide things into few large convex faces.

use glam::Vec3;
use holdover_shared::map::{Material, Opacity, Piece, Stops, Triangle};

use super::polygon::Polygon;

/// A smaller face, in square metres, hides too little to be kept.
const MIN_AREA_M2: f32 = 0.04;
/// The largest so many of a plane's faces are tried with each other.
const CANDIDATES: usize = 24;
/// Corners that are closer than this to a line or a plane are on it, in metres.
const SLOP_M: f32 = 0.002;

pub(super) struct Face {
    pub(super) outline: Polygon,
    pub(super) normal: Vec3,
    pub(super) two_sided: bool,
    pub(super) area: f32,
}

/// Whoever could be shot through a face must be known of, however it looks.
fn hides(material: &Material) -> bool {
    let stops_bullets = matches!(material.stops, Stops::Everything | Stops::Bullets);
    material.visible && material.opacity == Opacity::Opaque && stops_bullets
}

/// At most `most`, the largest.
pub(super) fn find(pieces: &[Piece], most: usize) -> Vec<Face> {
    let normal = |&[a, b, c]: &Triangle| (b - a).cross(c - a).try_normalize();
    let mut filed = Vec::new();
    for piece in pieces.iter().filter(|piece| hides(&piece.material)) {
        filed.extend(piece.triangles.iter().filter_map(|triangle| {
            let normal = normal(triangle)?;
            let distance = (normal.dot(triangle[0]) * 100.0).round() as i32;
            let bearing = (normal * 500.0).round().as_i16vec3().to_array();
            Some(((bearing, distance, piece.material.two_sided), triangle))
        }));
    }
    filed.sort_unstable_by_key(|&(plane, _)| plane);
    let mut all = Vec::new();
    for plane in filed.chunk_by(|a, b| a.0 == b.0) {
        let mut triangles = Vec::from_iter(plane.iter().map(|&(_, triangle)| triangle));
        let faces = merged(&mut triangles, plane[0].0.2).into_iter();
        all.extend(faces.filter(|face| face.area >= MIN_AREA_M2));
    }
    all.sort_by(|a, b| b.area.total_cmp(&a.area));
    all.truncate(most);
    all
}

/// The middle of its longest edge, which the two halves of a rectangle share.
fn place(&[a, b, c]: &Triangle) -> Vec3 {
    let edges = [[a, b], [b, c], [c, a]].map(|[from, to]| (from.distance(to), from.midpoint(to)));
    edges.into_iter().fold(edges[0], |best, next| if next.0 > best.0 { next } else { best }).1
}

/// Halves them across their longest side, and joins what the halves come to. The largest comes first.
fn merged(triangles: &mut [&Triangle], two_sided: bool) -> Vec<Face> {
    if let [&corners @ [a, b, c]] = *triangles {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        let face = |outline| Face { outline, normal, two_sided, area: area / 2.0 };
        return Vec::from_iter(Polygon::of(&corners).map(face));
    }
    let [min, max] = bounds(triangles.iter().map(|own| place(own)));
    let axis = (max - min).max_position();
    let is_far = |own: &&Triangle| place(own)[axis] > min[axis].midpoint(max[axis]);
    triangles.sort_by_cached_key(is_far);
    let half = match triangles.partition_point(|own| !is_far(own)) {
        half if half < triangles.len() && max[axis] - min[axis] > SLOP_M => half,
        _ => triangles.len() / 2,
    };
    let (near, far) = triangles.split_at_mut(half);
    let (mut all, mut rest) = (merged(near, two_sided), merged(far, two_sided));
    let mut small = [&mut all, &mut rest].map(|own| own.split_off(own.len().min(CANDIDATES)));
    for mut face in rest {
        while let Some((index, both)) =
            all.iter().enumerate().find_map(|(index, other)| Some((index, joined(other, &face)?)))
        {
            all.swap_remove(index);
            face = both;
        }
        all.push(face);
    }
    all.sort_by(|a, b| b.area.total_cmp(&a.area));
    small.iter_mut().for_each(|own| all.append(own));
    all
}

pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], at| [min.min(at), max.max(at)])
}

/// The two as one, if together they are convex.
fn joined(a: &Face, b: &Face) -> Option<Face> {
    let ([a_min, a_max], [b_min, b_max]) =
        (bounds(a.outline.iter().copied()), bounds(b.outline.iter().copied()));
    let (large, small) = if a.area > b.area { (a, b) } else { (b, a) };
    let is_level = |at: &Vec3| (at - large.outline[0]).dot(large.normal).abs() < SLOP_M;
    if (a_min.max(b_min) - a_max.min(b_max)).max_element() > SLOP_M
        || !small.outline.iter().all(is_level)
    {
        return None;
    }
    let outline = hull([&a.outline[..], &b.outline].concat(), large.normal)?;
    let (area, mut overlap) = (outline.area(), small.outline);
    large.outline.edges(large.normal).try_for_each(|edge| overlap.cut(edge, |_| {}))?;
    let gap = area - (a.area + b.area - overlap.area());
    (gap < SLOP_M * small.area.min(1.0) + 2e-6 * area).then_some(Face { outline, area, ..*large })
}

/// The convex outline round points of one plane, by Andrew's monotone chain.
fn hull(mut points: Vec<Vec3>, normal: Vec3) -> Option<Polygon> {
    // Askew, so that the corners along a wall's edge do not tie.
    let along = normal.cross(Vec3::new(0.31, 0.83, 0.47));
    points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
    let mut outline = Vec::new();
    for _ in 0..2 {
        let start = outline.len();
        for &next in &points {
            while let [.., a, b] = outline[start..]
                && Vec3::cross(b - a, next - a).dot(normal) <= 0.1 * SLOP_M * next.distance(a)
            {
                outline.pop();
            }
            outline.push(next);
        }
        outline.pop();
        points.reverse();
    }
    Polygon::of(&outline).filter(|outline| outline.len() >= 3)
}

#[cfg(test)]
mod tests {
    use holdover_shared::map::Map;

    use super::*;

    /// The areas of the faces that look along +Z, in a wall of 20 by 10 bricks of which one may be missing.
    fn areas(missing: Option<(u8, u8)>, opacity: Opacity) -> Vec<f32> {
        let places =
            (0..20).flat_map(|x| (0..10).map(move |y| (x, y))).filter(|&at| Some(at) != missing);
        let bricks = places
            .map(|(x, y)| format!("{{ at = [{x}, {y}, 0], size = [1, 1, 1], material = 'm' }},"));
        let text = format!(
            "version = 1\nmaterials.m.color = '#808080'\nbox = [{}]",
            String::from_iter(bricks)
        );
        let mut map = Map::from_toml(&text).unwrap();
        map.pieces.iter_mut().for_each(|piece| piece.material.opacity = opacity);
        let faces = find(&map.pieces, usize::MAX).into_iter().filter(|face| face.normal.z > 0.99);
        faces.map(|face| face.area.round()).collect()
    }

    #[test]
    fn bricks_merge_into_one_face_but_never_over_a_gap() {
        assert_eq!(areas(None, Opacity::Opaque), [200.0]);
        let parts = areas(Some((7, 4)), Opacity::Opaque);
        assert!(parts.len() < 10 && parts.iter().sum::<f32>() == 199.0, "{parts:?}");
    }

    #[test]
    fn glass_and_what_is_cut_out_hide_nothing() {
        for opacity in [Opacity::Blended, Opacity::CutOut(0.5)] {
            assert!(areas(None, opacity).is_empty());
        }
    }
}
