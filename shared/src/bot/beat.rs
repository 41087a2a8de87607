//! Where a bot patrols to. It outlasts a fight and a life, and prefers where it has not been, so that
//! far corners are visited too.

use std::collections::HashSet;

use glam::{IVec3, Vec3};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::OPTIONS;
use crate::map::Map;
use crate::nav::{Mesh, Spot};

/// It remembers where it has been in cubes of this side, in metres.
const CELL_M: f32 = 4.0;
/// How near is there, in metres.
const ARRIVED_M: f32 = 1.0;

#[derive(Default)]
pub(super) struct Beat {
    place: Option<Vec3>,
    trodden: HashSet<IVec3>,
    /// It goes there before anything else, and fights only on the way. A death does not end that.
    pub(super) comes_first: bool,
}

fn cell_of(feet: Vec3) -> IVec3 {
    ((feet + Vec3::Y * 0.5) / CELL_M).floor().as_ivec3()
}

impl Beat {
    pub(super) fn tread(&mut self, feet: Vec3) {
        self.trodden.insert(cell_of(feet));
        if self.place.is_some_and(|place| place.distance(feet) < ARRIVED_M) {
            self.give_up();
        }
    }

    pub(super) fn give_up(&mut self) {
        (self.place, self.comes_first) = (None, false);
    }

    /// The place that it has, or else a new one. Once it seems to have been everywhere, it starts again.
    pub(super) fn place(&mut self, map: &Map, mesh: &Mesh, dice: &mut impl Rng) -> Option<Spot> {
        if let Some(kept) = self.place.and_then(|place| mesh.nearest(map, place)) {
            return Some(kept);
        }
        let is_old = |spot: &Spot| self.trodden.contains(&cell_of(spot.feet));
        let options = (0..OPTIONS).filter_map(|_| mesh.places.choose(dice).copied());
        let spot = options.min_by_key(is_old)?;
        if is_old(&spot) {
            self.trodden.clear();
        }
        self.place = Some(spot.feet);
        Some(spot)
    }
}
