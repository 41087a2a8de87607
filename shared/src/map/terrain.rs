//! A level with its doors and lifts where they are at one instant.

use glam::Vec3;

use super::fixture::REACH_M;
use super::{Contact, Effort, MAX_MOVERS, Map, Mover, Nearby, Outline, Ray, Surface, Trigger};

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub(crate) map: &'a Map,
    /// Of the player who moves through it.
    pub(crate) outline: Outline,
    /// How far each mover is from home, from 0 to 1.
    shares: [f32; MAX_MOVERS],
    /// A bit for each mover that is there.
    present: u64,
}

/// What can stop a player during one move.
pub(crate) struct Obstacles<'a> {
    outline: Outline,
    level: Nearby<'a>,
    /// Each with its offset.
    movers: Vec<(Nearby<'a>, Vec3)>,
}

impl<'a> Terrain<'a> {
    /// As if it had no movers.
    pub(crate) fn bare(map: &'a Map) -> Self {
        Self { map, outline: Outline::Round, shares: [0.0; MAX_MOVERS], present: 0 }
    }

    pub(crate) fn new(map: &'a Map, shares: impl Iterator<Item = f32>) -> Self {
        let mut terrain = Self::bare(map);
        for (index, share) in shares.take(map.movers.len()).enumerate() {
            terrain.shares[index] = share;
            terrain.present |= 1 << index;
        }
        terrain
    }

    pub(crate) fn met_as(self, outline: Outline) -> Self {
        Self { outline, ..self }
    }

    pub(crate) fn without(self, mover: usize) -> Self {
        Self { present: self.present & !(1 << mover), ..self }
    }

    /// How far the mover with an index in the map is from home.
    pub fn offset(&self, mover: usize) -> Vec3 {
        self.map.movers.get(mover).map_or(Vec3::ZERO, |own| own.travel * self.shares[mover])
    }

    /// Each with its index and its offset.
    pub(crate) fn movers(&self) -> impl Iterator<Item = (usize, &'a Mover, Vec3)> {
        let all = self.map.movers.iter().enumerate();
        all.filter(|(index, _)| self.present >> index & 1 == 1)
            .map(|(index, mover)| (index, mover, self.offset(index)))
    }

    /// The distance to the first surface that stops a bullet, and its normal, facing the ray.
    pub fn cast(&self, ray: Ray, range: f32) -> Option<(f32, Vec3)> {
        self.cast_to_mover(ray, range).map(|(distance, normal, _)| (distance, normal))
    }

    /// Whether a bullet gets from one point to the other.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast(Ray { origin: from, direction }, distance).is_none()
    }

    /// The first face along `ray` that stops a bullet.
    pub fn surface(&self, ray: Ray, range: f32) -> Option<Surface<'a>> {
        let movers = self.movers().map(|(_, mover, offset)| mover.surface(offset, ray, range));
        let faces = movers.chain([self.map.surface(ray, range)]).flatten();
        faces.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Like [`Terrain::cast`], with the index of the mover whose surface it is.
    pub(crate) fn cast_to_mover(&self, ray: Ray, range: f32) -> Option<(f32, Vec3, Option<usize>)> {
        let mut first =
            self.map.collision.cast(ray, range).map(|(far, normal)| (far, normal, None));
        for (index, mover, offset) in self.movers() {
            let reach = first.map_or(range, |(distance, ..)| distance);
            let met = mover.collision.cast(Ray { origin: ray.origin - offset, ..ray }, reach);
            first = met.map(|(distance, normal)| (distance, normal, Some(index))).or(first);
        }
        first
    }

    /// The door that a player who looks along `ray` can open by hand.
    pub(crate) fn door_at(&self, ray: Ray) -> Option<usize> {
        let is_by_hand = |mover: &Mover| mover.trigger == Trigger::Use;
        self.map.movers.iter().find(|mover| is_by_hand(mover))?;
        self.cast_to_mover(ray, REACH_M)?.2.filter(|&index| is_by_hand(&self.map.movers[index]))
    }

    pub(crate) fn nearby(&self, min: Vec3, max: Vec3, effort: &'a Effort) -> Obstacles<'a> {
        let near = self.movers().filter(|(_, mover, offset)| mover.may_meet(*offset, [min, max]));
        let movers = near.map(|(_, mover, offset)| {
            (mover.collision.nearby(min - offset, max - offset, effort), offset)
        });
        let level = self.map.collision.nearby(min, max, effort);
        Obstacles { outline: self.outline, level, movers: movers.collect() }
    }
}

impl Obstacles<'_> {
    /// What a player first touches in moving by `motion`. To a mover, every player is square.
    pub(crate) fn sweep(&self, centre: Vec3, half_size: Vec3, motion: Vec3) -> Option<Contact> {
        let level = self.level.sweep(centre, (self.outline, half_size), motion);
        self.movers.iter().fold(level, |first, (mover, offset)| {
            let contact = mover.sweep(centre - *offset, (Outline::Square, half_size), motion);
            contact.filter(|contact| contact.precedes(first)).or(first)
        })
    }
}
