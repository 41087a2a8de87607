//! The space that an eye or a body may soon be in, as three upright quads that cross in a star. A line
//! through that space passes through one of them. They stop at walls, floors and ceilings.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::polygon::height;
use super::walls::{Probe, Wall};

pub(super) const CORNERS: usize = 12;
/// The bearings of the quads.
const SPOKES: [Vec2; 3] = [Vec2::X, Vec2::new(0.5, 0.866), Vec2::new(-0.5, 0.866)];
/// The radius of the circle in a hexagon of radius 1.
const INSCRIBED: f32 = 0.866;
/// The share of its slack by which a region is moved ahead.
const AHEAD: f32 = 0.5;
/// How long a region lasts for one who drops, in seconds. Otherwise they would need a new one in every tick.
const PLUNGE_S: f32 = 0.08;
/// The share of its way that a runner goes aside, to get round something.
const SIDESTEP: f32 = 0.4;
/// How far a corner keeps from a wall, in metres.
pub(super) const BERTH_M: f32 = 0.05;
/// No eye gets this close to a wall that stops its body, in metres.
const EMBEDDED_M: f32 = 0.15;
/// How far a crouch lowers the eye, in metres.
pub(super) const CROUCH_M: f32 = 0.55;
/// Whoever may rise or fall farther than this, in metres, may pass a wall above or below.
const STOREY_M: f32 = 2.0;

/// An upright cylinder round a point that is in the open. All are in metres.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub(super) centre: Vec3,
    /// From there to the cylinder's axis, which is ahead of whoever moves.
    pub(super) lean: Vec2,
    pub(super) radius: f32,
    pub(super) up: f32,
    pub(super) down: f32,
    /// How fast it drops, in metres a second.
    pub(super) plunge: f32,
}

impl Reach {
    pub(super) fn ball(centre: Vec3, radius: f32) -> Self {
        Self { centre, lean: Vec2::ZERO, radius, up: radius, down: radius, plunge: 0.0 }
    }

    /// `slack` is sideways and upwards. More of it lies ahead than behind.
    pub(super) fn grown(self, slack: Vec2) -> Self {
        let lean = self.lean + self.lean.normalize_or_zero() * slack.x * AHEAD;
        let (radius, up, down) = (
            self.radius + slack.x,
            self.up + slack.y,
            self.down + slack.y.max(self.plunge * PLUNGE_S),
        );
        Self { lean, radius, up, down, ..self }
    }

    /// Whether all of `other` is in it, and it is not needlessly large for that.
    pub(super) fn fits(&self, other: &Self, slack: Vec2) -> bool {
        let (offset, room) = (other.centre - self.centre, self.radius - other.radius);
        (0.0..2.0 * slack.x).contains(&room)
            && (offset.xz() + other.lean - self.lean).length_squared() <= room * room
            && other.up + offset.y <= self.up
            && other.down - offset.y <= self.down
    }
}

#[derive(Clone, Default)]
pub(super) struct Region {
    pub(super) centre: Vec3,
    /// For each quad, the X, the Y and the Z of its four corners.
    quads: [[Vec4; 3]; 3],
}

impl Region {
    pub(super) fn within(reach: Reach, (walls, except, effort): Probe) -> Self {
        let (Reach { centre, up, down, .. }, length) = (reach, reach.radius / INSCRIBED);
        let [below, above] = [-down, up].map(|height| centre + Vec3::Y * height);
        let side = Vec3::new(1.0, 0.0, 1.0) * (length + reach.lean.length());
        let mut near = walls.nearby([below - side, above + side], except);
        // One who has been put inside a wall passes through it.
        near.retain(|wall| {
            let across = wall.plane.truncate().with_y(0.0) * EMBEDDED_M;
            wall.crossing(centre - across, centre + across).is_none() || wall.plane.y.abs() > 0.5
        });
        effort.update(|left| left - 30 - 8 * near.len() as i32);
        // A crawlway is passed lower down.
        let heights = [0.0, -CROUCH_M.min(down), up, -down].into_iter().enumerate();
        let heights = heights.filter(|&(index, height)| index < 2 || height.abs() > STOREY_M);
        let starts = Vec::from_iter(heights.map(|(_, y)| advance(&near, centre, Vec3::Y * y).0));
        let post = |way: Vec2| {
            let way = (way * length + reach.lean).extend(0.0).xzy();
            let mut tip = centre;
            for &start in &starts {
                let (stop, rest) = advance(&near, start, way);
                let end = advance(&near, stop, rest).0;
                tip = if (end - tip).dot(way) > 0.01 { end } else { tip };
                if stop == start + way {
                    break;
                }
            }
            // What stands in the way may be a post or a corner, which one runs round.
            for turn in [SPOKES[1], SPOKES[1] * Vec2::new(1.0, -1.0)] {
                if (centre + way - tip).dot(way) > 0.01 {
                    let aside = turn.rotate(way.xz()).extend(0.0).xzy() * SIDESTEP;
                    let via = advance(&near, centre, aside).0;
                    let rest =
                        (centre + way - via).clamp_length_max(way.length() - via.distance(centre));
                    let end = advance(&near, via, rest).0;
                    tip = if (end - tip).dot(way) > 0.01 { end } else { tip };
                }
            }
            [below, above].map(|end| advance(&near, tip, Vec3::Y * (end.y - tip.y)).0)
        };
        Self::of(
            centre,
            SPOKES.map(|way| {
                let ([a, b], [d, c]) = (post(way), post(-way));
                [a, b, c, d]
            }),
        )
    }

    /// That between up to [`CORNERS`] points, of which the first is its centre.
    pub(super) fn of_points(points: &[Vec3]) -> Option<Self> {
        let quad =
            |quad: usize| [0, 1, 2, 3].map(|corner| points[(4 * quad + corner) % points.len()]);
        Some(Self::of(*points.first()?, [0, 1, 2].map(quad)))
    }

    fn of(centre: Vec3, quads: [[Vec3; 4]; 3]) -> Self {
        let lanes = |quad: [Vec3; 4]| [0, 1, 2].map(|axis| Vec4::from(quad.map(|at| at[axis])));
        Self { centre, quads: quads.map(lanes) }
    }

    pub(super) fn corner(&self, index: usize) -> Vec3 {
        self.quads[index / 4].map(|lanes| lanes[index % 4]).into()
    }

    /// The four corners that lie farthest out, as it is seen along `way`.
    pub(super) fn outline(&self, way: Vec3) -> [usize; 4] {
        let side = way.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = side.cross(way).normalize_or(Vec3::Y) * 0.5;
        [side + up, side - up, -side - up, -side + up].map(|out| {
            let heights = self.heights(out.extend(0.0)).map(|own| own.to_array());
            let farthest =
                heights.as_flattened().iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
            farthest.map_or(0, |(corner, _)| corner)
        })
    }

    /// Of its corners over a plane, quad by quad.
    pub(super) fn heights(&self, plane: Vec4) -> [Vec4; 3] {
        let of = |[x, y, z]: &[Vec4; 3]| x * plane.x + y * plane.y + z * plane.z + plane.w;
        [of(&self.quads[0]), of(&self.quads[1]), of(&self.quads[2])]
    }
}

/// Where a move stops, and what is left of it along the wall that stops it.
fn advance(walls: &[&Wall], from: Vec3, way: Vec3) -> (Vec3, Vec3) {
    let hits =
        walls.iter().filter_map(|wall| Some((wall.crossing(from, from + way)?.0, wall.plane)));
    let Some((share, plane)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return (from + way, Vec3::ZERO);
    };
    let share = share * (1.0 - BERTH_M / height(plane, from).abs()).max(0.0);
    (from + way * share, (way * (1.0 - share)).reject_from_normalized(plane.truncate()))
}
