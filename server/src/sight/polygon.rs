//! Small convex polygons in space, which planes cut.

use std::ops::Deref;

use glam::{Vec3, Vec4};

const MAX_CORNERS: usize = 10;

#[derive(Clone, Copy, Default)]
pub(super) struct Polygon {
    corners: [Vec3; MAX_CORNERS],
    count: usize,
}

/// A plane is its normal and its height at the origin. This is positive before it.
pub(super) fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.x * point.x + plane.y * point.y + plane.z * point.z + plane.w
}

impl Polygon {
    /// `None` if there are too many.
    pub(super) fn of(corners: &[Vec3]) -> Option<Self> {
        let mut polygon = Self::default();
        corners.iter().try_for_each(|&corner| polygon.push(corner)).map(|()| polygon)
    }

    pub(super) fn middle(&self) -> Vec3 {
        self.iter().sum::<Vec3>() / self.count as f32
    }

    pub(super) fn area(&self) -> f32 {
        let slice = |&[a, b]: &[Vec3; 2]| (a - self[0]).cross(b - self[0]).length() / 2.0;
        self.array_windows().skip(1).map(slice).sum()
    }

    /// Each edge as a plane that stands on it, and faces inwards. It goes anticlockwise round `normal`.
    pub(super) fn edges(&self, normal: Vec3) -> impl Iterator<Item = Vec4> {
        self.iter().zip(self.iter().cycle().skip(1)).map(move |(&from, &to)| {
            let inwards = normal.cross(to - from).normalize_or_zero();
            inwards.extend(-inwards.dot(from))
        })
    }

    /// Keeps what is before `plane`, and shows `rest` what is not. `None` if a part would have too many corners.
    pub(super) fn cut(&mut self, plane: Vec4, rest: impl FnOnce(&Self)) -> Option<()> {
        if self.iter().all(|&at| height(plane, at) >= 0.0) {
            return Some(());
        }
        let (mut parts, mut from) = ([Self::default(); 2], self[self.count - 1]);
        let mut was = height(plane, from);
        for &to in self.iter() {
            let is = height(plane, to);
            if (was < 0.0) != (is < 0.0) {
                let crossing = from.lerp(to, was / (was - is));
                parts.iter_mut().try_for_each(|part| part.push(crossing))?;
            }
            parts[usize::from(is < 0.0)].push(to)?;
            (from, was) = (to, is);
        }
        rest(&parts[1]);
        *self = parts[0];
        Some(())
    }

    fn push(&mut self, corner: Vec3) -> Option<()> {
        *self.corners.get_mut(self.count)? = corner;
        self.count += 1;
        Some(())
    }
}

impl Deref for Polygon {
    type Target = [Vec3];
    fn deref(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }
}
