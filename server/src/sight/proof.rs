//! Shows that no line leads from one region to another, or finds one.
//!
//! Often one wall stands between the whole of both, and it is the one that did last time. Otherwise each
//! line from corner to corner must be blocked. That could miss a slit, so the outermost corners of each
//! region, some points between them and its centre also look at the other's outline. The shadow of one
//! wall after another is cut out of that, until nothing is left or a line gets through.

use glam::{Vec3, Vec4};

use super::polygon::{Polygon, height};
use super::region::{CORNERS, Region};
use super::walls::{Effort, Except, Wall, Walls};

const ALL_CORNERS: u32 = (1 << CORNERS) - 1;
/// How often an outline's edge is halved in search of a gap.
const HALVINGS: u8 = 2;
/// A smaller piece of an outline, in square metres, is a rounding error.
const CRUMB_M2: f32 = 1e-5;
/// What trying a wall on both regions costs, and what one cut does.
const TRIAL_EFFORT: i32 = 12;
const CUT_EFFORT: i32 = 25;

/// The walls that were of use for a pair last time, by their indices.
#[derive(Clone, Copy, Default)]
pub(super) struct Hint([Option<u16>; 6]);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finding {
    Hidden,
    /// Or it is too costly to tell.
    Glimpsed,
    /// From middle to middle.
    InPlainSight,
}

struct Proof<'a> {
    walls: &'a Walls,
    except: Except,
    /// The eyes' region, and the other.
    ends: [&'a Region; 2],
    /// For each corner of the first, those of the second that it is known not to see.
    blocked: [u32; CORNERS],
    /// For each corner of either, the bit of a known wall that hides all of the other from it, or zero.
    blinders: [[u64; CORNERS]; 2],
    /// A wall that stands between the whole of both.
    sole: Option<u16>,
    /// The walls that have been tried, and whether each has been of use.
    known: Vec<(u16, bool)>,
    /// What is left of an outline.
    pieces: Vec<Polygon>,
    effort: &'a Effort,
}

pub(super) fn examine(
    (walls, except): (&Walls, Except),
    ends: [&Region; 2],
    hint: &mut Hint,
    effort: &Effort,
) -> Finding {
    let (blocked, blinders, sole, known, pieces) = Default::default();
    let mut proof = Proof { walls, except, ends, blocked, blinders, sole, known, pieces, effort };
    let finding = proof.run(*hint);
    let is_kept =
        |&&(index, is_of_use): &&(u16, bool)| proof.sole.map_or(is_of_use, |sole| sole == index);
    let mut kept = proof.known.iter().filter(is_kept).filter(|_| finding != Finding::InPlainSight);
    hint.0.fill_with(|| kept.next().map(|own| own.0));
    finding
}

impl Proof<'_> {
    fn run(&mut self, hint: Hint) -> Finding {
        for wall in hint.0.into_iter().flatten() {
            if self.walls.get(wall).mover & self.except.movers == 0 {
                self.learn(wall);
            }
            if self.sole.is_some() {
                return Finding::Hidden;
            }
        }
        if self.blocker(self.ends.map(|own| own.centre)).is_none() {
            return Finding::InPlainSight;
        }
        self.block_corners()
            .and_then(|()| self.block_outlines())
            .map_or(Finding::Glimpsed, |()| Finding::Hidden)
    }

    /// Notes which lines between corners a wall blocks.
    ///
    /// A line from `p` before the wall to `q` behind it passes within an edge if
    /// `edge(p) / |height(p)| + edge(q) / |height(q)|` is not negative. Those two are their slopes.
    fn learn(&mut self, index: u16) {
        self.effort.update(|left| left - TRIAL_EFFORT);
        let ([eyes, other], wall) = (self.ends, self.walls.get(index));
        let is_turned = wall.two_sided && height(wall.plane, eyes.centre) < 0.0;
        let plane = if is_turned { -wall.plane } else { wall.plane };
        let heights = [eyes.heights(plane), other.heights(-plane)];
        let [before, behind] = [mask(&heights[0], 1e-4), mask(&heights[1], 1e-4)];
        let mut blocked: [u32; CORNERS] =
            std::array::from_fn(|corner| behind * (before >> corner & 1));
        for &edge in &wall.edges {
            let slopes = |end: usize| {
                let ([a, b, c], over) = (self.ends[end].heights(edge), &heights[end]);
                [a / over[0], b / over[1], c / over[2]]
            };
            let (near, far) = (slopes(0), slopes(1));
            let least = |[a, b, c]: [Vec4; 3]| a.min(b).min(c).min_element();
            if least(near) + least(far) <= 0.0 {
                for (corner, row) in blocked.iter_mut().enumerate() {
                    *row &= mask(&far, -near[corner / 4][corner % 4]);
                }
            }
        }
        let columns = blocked.iter().fold(ALL_CORNERS, |all, row| all & row);
        if columns == ALL_CORNERS {
            (self.blocked, self.sole) = (blocked, Some(index));
        }
        let (bit, mut is_of_use) = (1 << (self.known.len() % 64), false);
        for (corner, row) in blocked.into_iter().enumerate() {
            is_of_use |= row & !self.blocked[corner] != 0;
            self.blocked[corner] |= row;
            for (end, is_blind) in
                [row == ALL_CORNERS, columns >> corner & 1 == 1].into_iter().enumerate()
            {
                let blinder = &mut self.blinders[end][corner];
                *blinder = if *blinder == 0 && is_blind { bit } else { *blinder };
            }
        }
        self.known.push((index, is_of_use));
    }

    fn block_corners(&mut self) -> Option<()> {
        for corner in 0..CORNERS {
            while let open @ 1.. = ALL_CORNERS & !self.blocked[corner] {
                let other = open.trailing_zeros() as usize;
                self.blocker([self.ends[0].corner(corner), self.ends[1].corner(other)])?;
                self.blocked[corner] |= 1 << other;
            }
        }
        Some(())
    }

    fn block_outlines(&mut self) -> Option<()> {
        if self.sole.is_some() {
            return Some(());
        }
        let way = self.ends[1].centre - self.ends[0].centre;
        let corners = self.ends.map(|own| own.outline(way));
        let outlines = [0, 1].map(|end| corners[end].map(|corner| self.ends[end].corner(corner)));
        for end in 0..2 {
            let (other, mut posts) = (Polygon::of(&outlines[1 - end])?, [(Vec3::ZERO, 0); 4]);
            for (index, post) in posts.iter_mut().enumerate() {
                let (from, sole) = (outlines[end][index], self.blinders[end][corners[end][index]]);
                *post = (from, if sole != 0 { sole } else { self.blindfold(end, from, other)? });
            }
            self.blindfold(end, self.ends[end].centre, other)?;
            for index in 0..4 {
                self.blindfold_between(
                    end,
                    [posts[index], posts[(index + 1) % 4]],
                    other,
                    HALVINGS,
                )?;
            }
        }
        Some(())
    }

    /// Where different walls hide `other` from two points, a gap may open on the way from one to the other.
    fn blindfold_between(
        &mut self,
        end: usize,
        [a, b]: [(Vec3, u64); 2],
        other: Polygon,
        halvings: u8,
    ) -> Option<()> {
        if halvings == 0 || a.1 & b.1 == a.1 || a.1 & b.1 == b.1 {
            return Some(());
        }
        let middle = a.0.midpoint(b.0);
        let middle = (middle, self.blindfold(end, middle, other)?);
        self.blindfold_between(end, [a, middle], other, halvings - 1)?;
        self.blindfold_between(end, [middle, b], other, halvings - 1)
    }

    /// Shows that a point of one end sees nothing of `other`. Returns a bit for each known wall that it took.
    fn blindfold(&mut self, end: usize, from: Vec3, other: Polygon) -> Option<u64> {
        let (mut next, mut walls) = (Some(other), 0);
        while let Some(mut piece) = next {
            self.effort.update(|left| left - CUT_EFFORT);
            let known = self.blocker(if end == 0 {
                [from, piece.middle()]
            } else {
                [piece.middle(), from]
            })?;
            walls |= 1 << (known % 64);
            for plane in shadow(self.walls.get(self.known[known].0), from) {
                piece.cut(plane, |rest| {
                    self.pieces.extend((rest.area() > CRUMB_M2).then_some(*rest))
                })?;
            }
            next = self.pieces.pop();
        }
        Some(walls)
    }

    /// The place among the known walls of one that blocks a line from an eye, unless the effort is spent.
    fn blocker(&mut self, [eye, point]: [Vec3; 2]) -> Option<usize> {
        (self.effort.get() > 0).then_some(())?;
        let inside = |(place, own): (usize, &(u16, bool))| {
            Some((self.walls.get(own.0).blocks(eye, point)?, place))
        };
        let known =
            self.known.iter().enumerate().filter_map(inside).max_by(|a, b| a.0.total_cmp(&b.0));
        let place = known.map_or(self.known.len(), |(_, place)| place);
        if known.is_none() {
            self.learn(self.walls.blocker([eye, point], self.except, self.effort)?);
        }
        self.known[place].1 = true;
        Some(place)
    }
}

/// A bit for each that is greater than `least`.
fn mask([a, b, c]: &[Vec4; 3], least: f32) -> u32 {
    let of = |lanes: &Vec4| lanes.cmpgt(Vec4::splat(least)).bitmask();
    of(a) | of(b) << 4 | of(c) << 8
}

/// The planes before all of which lies what a wall hides from a point.
fn shadow(wall: &Wall, from: Vec3) -> impl Iterator<Item = Vec4> {
    let over = height(wall.plane, from);
    let side = move |&edge: &Vec4| (edge * over - wall.plane * height(edge, from)) * over.signum();
    wall.edges.iter().map(side).chain([wall.plane * -over.signum()])
}
