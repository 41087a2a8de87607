//! Doors and lifts: solids that slide from where they are built to one other place, and back.

mod table;

use glam::Vec3;

pub(super) use self::table::{MoverTable, Plan};
use super::{Collision, Contact, Effort, Outline, Piece, Ray, Surface};

/// A step looks at each of them.
pub(crate) const MAX_MOVERS: usize = 64;

/// Its pieces, its collision and its bounds are where it rests, which is called home.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mover {
    pub trigger: Trigger,
    /// From home to the far end.
    pub travel: Vec3,
    /// How long the way takes, and how long it then waits once nobody calls it.
    pub travel_s: f32,
    pub wait_s: f32,
    pub pieces: Vec<Piece>,
    pub collision: Collision,
    /// The least and the greatest corner of what stops players.
    pub bounds: [Vec3; 2],
}

/// What calls a mover to its far end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trigger {
    Approach,
    Use,
    /// Standing on it, which makes it a lift.
    #[serde(skip)]
    Ride,
}

impl Mover {
    /// What a map's file calls it.
    pub fn word(&self) -> &'static str {
        if self.trigger == Trigger::Ride { "lift" } else { "door" }
    }

    /// The middle of its bounds, at home.
    pub fn middle(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }

    /// Where a rider stands while it is at home: on its lowest floor, in the middle.
    pub fn deck(&self) -> Vec3 {
        let ([min, max], mut deck) = (self.bounds, self.middle());
        // A cabin has a roof, with the floor more than a person's height under it.
        let from = deck.with_y(max.y + 0.1);
        let below = if max.y - min.y > 2.0 { deck } else { from };
        let floor = |from: Vec3| {
            let open = self.collision.meets_back(from, Vec3::NEG_Y) == Some(false);
            Some(from.y - self.collision.ground_under(from, f32::MAX).filter(|_| open)?.0)
        };
        deck.y = floor(below).or_else(|| floor(from)).unwrap_or(max.y);
        deck
    }

    /// The first of its faces along `ray`, while it is `offset` from home.
    pub(super) fn surface(&self, offset: Vec3, ray: Ray, range: f32) -> Option<Surface<'_>> {
        let ray = Ray { origin: ray.origin - offset, ..ray };
        Surface::along(ray, range, &self.collision, &self.pieces)
    }

    /// Whether a box reaches into its bounds, while it is `offset` from home.
    pub(crate) fn may_meet(&self, offset: Vec3, [min, max]: [Vec3; 2]) -> bool {
        (min - offset).cmple(self.bounds[1]).all() && (max - offset).cmpge(self.bounds[0]).all()
    }

    /// Whether a box reaches into the mover itself.
    pub(crate) fn overlaps(&self, offset: Vec3, corners: [Vec3; 2]) -> bool {
        self.may_meet(offset, corners) && self.collision.overlaps(corners.map(|at| at - offset))
    }

    /// Where a box first touches it, moving by `motion`.
    pub(crate) fn sweep(
        &self,
        offset: Vec3,
        [min, max]: [Vec3; 2],
        motion: Vec3,
    ) -> Option<Contact> {
        let (centre, half_size) = (min.midpoint(max) - offset, (max - min) / 2.0);
        let (extent, effort) = (half_size + motion.abs() + 0.05, Effort::unlimited());
        let nearby = self.collision.nearby(centre - extent, centre + extent, &effort);
        nearby.sweep(centre, (Outline::Square, half_size), motion)
    }
}
