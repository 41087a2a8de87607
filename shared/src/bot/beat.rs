//! Where a bot patrols to. It outlasts a fight and a life, and prefers where no bot has been, so that
//! far corners are visited too.

use std::collections::HashSet;
use std::f32::consts::TAU;

use glam::{IVec3, Quat, Vec3};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::OPTIONS;
use crate::map::Map;
use crate::nav::{Mesh, Spot};

/// Where bots have been is kept in cubes of this side, in metres.
const CELL_M: f32 = 4.0;
/// How near is there, in metres.
const ARRIVED_M: f32 = 1.0;
/// How far it looks for new ground close by, in metres.
const NEARBY_M: f32 = 24.0;
/// The points of the line to a place that tell how new the way there is.
const PROBES: u8 = 8;
/// A level with more of its places untrodden than this is still being explored. That is a hectare.
const VAST: usize = 2500;

/// Where the bots of a level have been.
#[derive(Default)]
pub(super) struct Trodden(HashSet<IVec3>);

impl Trodden {
    fn cell_of(feet: Vec3) -> IVec3 {
        ((feet + Vec3::Y * 0.5) / CELL_M).floor().as_ivec3()
    }

    fn is_new(&self, feet: Vec3) -> bool {
        !self.0.contains(&Self::cell_of(feet))
    }

    /// Whether there is much that nobody has seen. A cube has some four places.
    pub(super) fn leaves_much(&self, mesh: &Mesh) -> bool {
        mesh.places.len() > 4 * self.0.len() + VAST
    }
}

#[derive(Default)]
pub(super) struct Beat {
    place: Option<Vec3>,
    /// It goes there before anything else, and fights only on the way. A death does not end that.
    pub(super) comes_first: bool,
}

impl Beat {
    pub(super) fn tread(&mut self, feet: Vec3, trodden: &mut Trodden) {
        trodden.0.insert(Trodden::cell_of(feet));
        if self.place.is_some_and(|place| place.distance(feet) < ARRIVED_M) {
            self.give_up();
        }
    }

    pub(super) fn give_up(&mut self) {
        (self.place, self.comes_first) = (None, false);
    }

    /// The place that it has, or else a new one. Once bots seem to have been everywhere, they start again.
    pub(super) fn place(
        &mut self,
        (map, mesh, here): (&Map, &Mesh, Spot),
        trodden: &mut Trodden,
        dice: &mut impl Rng,
    ) -> Option<Spot> {
        if let Some(kept) = self.place.and_then(|place| mesh.nearest(map, place)) {
            return Some(kept);
        }
        let anywhere = (0..2 * OPTIONS).filter_map(|_| mesh.places.choose(dice).copied());
        let mut options = Vec::from_iter(anywhere);
        if trodden.leaves_much(mesh) {
            let way = |_| Quat::from_rotation_y(dice.random_range(0.0..TAU)) * Vec3::X * NEARBY_M;
            let ways = (0..3 * OPTIONS).map(way);
            options.extend(ways.map(|way| mesh.towards(here, here.feet + way)));
        }
        let novelty = |spot: &Spot| {
            let line = (1..=PROBES).map(|n| here.feet.lerp(spot.feet, n as f32 / PROBES as f32));
            (trodden.is_new(spot.feet), line.filter(|&at| trodden.is_new(at)).count())
        };
        let spot = options.into_iter().filter(|&spot| mesh.leads_home(spot)).max_by_key(novelty)?;
        if !trodden.is_new(spot.feet) {
            trodden.0.clear();
        }
        self.place = Some(spot.feet);
        Some(spot)
    }
}
