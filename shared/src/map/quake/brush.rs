//! A brush: a convex solid that is given by its planes, and the polygons that those cut out.

use glam::{DVec2, DVec3};
use quake_map::{Alignment, Surface};

use super::skin::{Fill, Skin};

/// Closer to a plane than this, in units, a point is on it.
pub(super) const ON_PLANE: f64 = 0.01;
/// Past any level, in units.
const FAR: f64 = 262_144.0;

/// Anticlockwise from outside.
pub(super) type Polygon = Vec<DVec3>;

pub(super) struct Brush {
    pub(super) faces: Vec<Face>,
    pub(super) fill: Fill,
    pub(super) bounds: [DVec3; 2],
}

pub(super) struct Face {
    pub(super) plane: Plane,
    pub(super) polygon: Polygon,
    pub(super) skin: Skin,
    /// A point's place on the texture, in pixels, is its product with each of these, and an offset.
    axes: [DVec3; 2],
    offset: DVec2,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    distance: f64,
}

impl Plane {
    fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (a - b).cross(c - b).try_normalize()?;
        Some(Self { normal, distance: normal.dot(b) })
    }

    pub(super) fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        self.normal.dot(other.normal) > 1.0 - 1e-9
            && (self.distance - other.distance).abs() < ON_PLANE
    }

    /// The parts of a polygon that are behind it and before it. One that lies on it is behind.
    pub(super) fn split(self, polygon: Polygon) -> [Polygon; 2] {
        if polygon.iter().all(|&corner| self.height_of(corner) <= ON_PLANE) {
            return [polygon, Vec::new()];
        }
        let mut parts = [Vec::new(), Vec::new()];
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [from, to] = [a, b].map(|corner| self.height_of(corner));
            parts[0].extend((from <= ON_PLANE).then_some(a));
            parts[1].extend((from >= -ON_PLANE).then_some(a));
            if from.min(to) < -ON_PLANE && from.max(to) > ON_PLANE {
                parts.iter_mut().for_each(|part| part.push(a.lerp(b, from / (from - to))));
            }
        }
        parts.map(|part| if part.len() < 3 { Vec::new() } else { part })
    }
}

impl Brush {
    /// Unless its planes enclose nothing, or are open.
    pub(super) fn new(sides: &[Surface]) -> Option<Self> {
        let mut planes = Vec::<(Plane, &Surface)>::new();
        for side in sides {
            let plane = Plane::through(side.half_space.map(DVec3::from));
            let is_new = |plane: &Plane| planes.iter().all(|(other, _)| !other.is_like(*plane));
            planes.extend(plane.filter(is_new).map(|plane| (plane, side)));
        }
        let face = |&(plane, side): &(Plane, &Surface)| {
            let (across, up) = plane.normal.any_orthonormal_pair();
            let corners = [across, up, -across, -up]
                .map(|way| plane.normal * plane.distance + way * 2.0 * FAR);
            let cut =
                |polygon, (other, _): &(Plane, _)| std::mem::take(&mut other.split(polygon)[0]);
            let polygon = planes.iter().fold(Vec::from(corners), cut);
            let (axes, offset) =
                (axes(plane.normal, &side.alignment), side.alignment.offset.into());
            (!polygon.is_empty()).then(|| Face {
                plane,
                polygon,
                skin: Skin::of(side),
                axes,
                offset,
            })
        };
        let faces = Vec::from_iter(planes.iter().filter_map(face));
        let bounds = bounds(faces.iter().flat_map(|face| &face.polygon));
        let is_closed =
            faces.len() >= 4 && bounds.iter().all(|corner| corner.abs().max_element() < FAR);
        is_closed.then(|| Self { fill: Fill::of(sides), faces, bounds })
    }

    /// The shares of the way between two points at which that enters it and leaves it.
    pub(super) fn crossing(&self, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
        let [mut enters, mut leaves] = [0.0_f64, 1.0];
        for face in &self.faces {
            match [from, to].map(|end| face.plane.height_of(end)) {
                [start, end] if start > 0.0 && end > 0.0 => return None,
                [start, end] if start > 0.0 => enters = enters.max(start / (start - end)),
                [start, end] if end > 0.0 => leaves = leaves.min(start / (start - end)),
                _ => {}
            }
        }
        (enters <= leaves).then_some([enters, leaves])
    }
}

impl Face {
    /// In pixels.
    pub(super) fn texel(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(point))) + self.offset
    }
}

pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::MAX, DVec3::MIN], |[min, max], &at| [min.min(at), max.max(at)])
}

/// The Valve dialect states them. The others project along the axis that a face looks most like.
fn axes(normal: DVec3, alignment: &Alignment) -> [DVec3; 2] {
    let (sin, cos) = libm::sincos(alignment.rotation.to_radians());
    let lean = normal.abs();
    let [across, up] = match lean.max_element() - 1e-9 {
        most if lean.z >= most => [DVec3::X, DVec3::Y],
        most if lean.x >= most => [DVec3::Y, DVec3::Z],
        _ => [DVec3::X, DVec3::Z],
    };
    let projected = [across * cos + up * sin, across * sin - up * cos];
    let axes = alignment.axes.map_or(projected, |axes| axes.map(DVec3::from));
    [0, 1].map(|axis| {
        axes[axis] / Some(alignment.scale[axis]).filter(|scale| scale.is_normal()).unwrap_or(1.0)
    })
}
