//! Sweeps an upright box or cylinder against one triangle, by separating axes.
//!
//! The normal that comes out is an exact axis of the pair, never the estimate of an iterative
//! search, and the box stops a skin's width short. So it glides over the seams between flush faces
//! without ever touching their edges.

use glam::{Vec3, Vec3Swizzles};

use super::Triangle;

/// The gap that a box keeps from what it hits, in metres: well above rounding at the map's edge.
const SKIN_M: f32 = 0.004;
/// A box may graze this close without a contact, so that rounding cannot stop a parallel slide.
const GRAZE_M: f32 = SKIN_M / 2.0;

/// What a player is, seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outline {
    /// As wide from every side.
    #[default]
    Round,
    /// Along the level's axes, as the first release predicts it.
    Square,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// The share of the motion that is free. Negative if the box starts inside the skin.
    pub(crate) fraction: f32,
    pub(crate) normal: Vec3,
}

impl Contact {
    /// Ties go to the most level face, so that the order of the triangles decides nothing.
    pub(super) fn precedes(self, other: Option<Self>) -> bool {
        other.is_none_or(|other| (self.fraction, other.normal.y) < (other.fraction, self.normal.y))
    }
}

/// The contact, if it comes before `rival`. The body is centred on the origin. One that already overlaps
/// the triangle is let go.
pub(super) fn against(
    triangle: Triangle,
    (outline, half_size): (Outline, Vec3),
    motion: Vec3,
    rival: Option<Contact>,
) -> Option<Contact> {
    let [a, b, c] = triangle;
    // Most triangles lie to one side of the whole move, which three comparisons show.
    let span = half_size + SKIN_M;
    let (least, most) = (motion.min(Vec3::ZERO) - span, motion.max(Vec3::ZERO) + span);
    if (a.min(b).min(c).cmpgt(most) | a.max(b).max(c).cmplt(least)).any() {
        return None;
    }
    let edges = [b - a, c - b, a - c];
    let face = oblique(edges[0].cross(edges[1]));
    let crossings = edges.into_iter().flat_map(|edge| Vec3::AXES.map(|axis| edge.cross(axis)));
    let faces = [Some(Vec3::Y), face, Some(Vec3::X), Some(Vec3::Z)];
    // A cylinder has no axes of its own. These leave it corners of under 3 cm, and none in a doorway.
    let rounding = (outline == Outline::Round).then_some([1.0, -1.0]).into_iter().flatten();
    let rounding = rounding.map(|side| Vec3::new(side, 0.0, 1.0));
    let along_face = face.filter(|_| outline == Outline::Round).map(|face| face.cross(Vec3::Y));
    let others = crossings.chain(rounding).chain(along_face).filter_map(oblique);

    let mut enter: Option<Contact> = None;
    let mut leave = f32::INFINITY;
    for axis in faces.into_iter().flatten().chain(others) {
        let reach = match outline {
            Outline::Round => half_size.x * axis.xz().length() + half_size.y * axis.y.abs(),
            Outline::Square => half_size.dot(axis.abs()),
        };
        let along = Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
        let sides = [(axis, -along.max_element() - reach), (-axis, along.min_element() - reach)];
        for (normal, gap) in sides {
            let closing = -motion.dot(normal);
            if gap > 0.0 {
                if closing <= 0.0 || gap - closing >= GRAZE_M {
                    return None;
                }
                let fraction = (gap - SKIN_M) / closing;
                // Further axes can only make it later, or more level.
                if !(Contact { fraction, normal: Vec3::Y }).precedes(rival) {
                    return None;
                }
                if enter.is_none_or(|latest| fraction > latest.fraction) {
                    enter = Some(Contact { fraction, normal });
                }
            } else if closing < 0.0 {
                leave = leave.min(gap / closing);
            }
        }
    }
    enter.filter(|contact| contact.fraction <= leave && contact.precedes(rival))
}

/// Whether any triangle between two corners could give a contact before `rival`. It does the sums of
/// [`against`] for the box's own axes, so rounding cannot make the two differ.
pub(super) fn may_touch(
    [least, most]: [Vec3; 2],
    half_size: Vec3,
    motion: Vec3,
    rival: Option<Contact>,
) -> bool {
    let sides = [(-most - half_size, -motion), (least - half_size, motion)];
    sides.iter().all(|(gaps, closings)| {
        gaps.to_array().into_iter().zip(closings.to_array()).all(|(gap, closing)| {
            let earliest = || Contact { fraction: (gap - SKIN_M) / closing, normal: Vec3::Y };
            gap <= 0.0 || (closing > 0.0 && gap - closing < GRAZE_M && earliest().precedes(rival))
        })
    })
}

/// `axis` at unit length, unless it is one of the box's own. In most levels most axes are.
fn oblique(axis: Vec3) -> Option<Vec3> {
    (axis.cmpne(Vec3::ZERO).bitmask().count_ones() > 1).then(|| axis.try_normalize())?
}
