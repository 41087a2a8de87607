//! The places in a level that do something to a player: flags, pickups, ladders, pads, teleporters and
//! volumes that hurt.

mod table;

use glam::Vec3;

pub(super) use self::table::{FeatureTable, Word};
use super::{Map, Team};

/// A step looks at each of them.
pub(super) const MAX_FEATURES: usize = 512;
/// How far a pad's arc rises above its higher end, in metres.
pub(crate) const PAD_ARC_M: f32 = 1.2;

/// A box along the level's axes. A flag and a pickup have no size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    /// The middle of its base.
    pub at: Vec3,
    pub size: Vec3,
    pub effect: Effect,
    /// It gets the built-in look.
    pub(super) visible: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// A team's base.
    Flag(Team),
    Pickup(Pickup),
    /// It is climbed from either of its broad sides.
    Ladder,
    /// By this much health a second.
    Hurt(f32),
    /// It throws a player's feet to this point.
    Pad(Vec3),
    /// It puts them there.
    Teleporter(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pickup {
    pub gift: Gift,
    /// Points of health, or spare magazines.
    pub amount: u8,
    /// Until it is back.
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gift {
    Health,
    /// For each weapon that is carried.
    Ammunition,
    /// By its name, in lower case.
    Weapon(String),
}

impl Feature {
    /// What a map's file calls it.
    pub fn word(&self) -> &'static str {
        let word = match self.effect {
            Effect::Flag(_) => Word::Flag,
            Effect::Pickup(_) => Word::Pickup,
            Effect::Ladder => Word::Ladder,
            Effect::Hurt(_) => Word::Hurt,
            Effect::Pad(_) => Word::Pad,
            Effect::Teleporter(_) => Word::Teleporter,
        };
        word.text()
    }

    /// Its least corner and its greatest.
    pub(crate) fn corners(&self) -> [Vec3; 2] {
        let side = self.size.with_y(0.0) / 2.0;
        [self.at - side, self.at + side + Vec3::Y * self.size.y]
    }

    /// The level axis along which it is thinnest.
    pub(crate) fn normal(&self) -> Vec3 {
        if self.size.x < self.size.z { Vec3::X } else { Vec3::Z }
    }

    pub(crate) fn overlaps(&self, [min, max]: [Vec3; 2]) -> bool {
        let [own_min, own_max] = self.corners();
        min.cmplt(own_max).all() && max.cmpgt(own_min).all()
    }
}

impl Map {
    /// Where a team's flag stands, if the map says.
    pub fn flag(&self, team: Team) -> Option<Vec3> {
        self.features.iter().find(|own| own.effect == Effect::Flag(team)).map(|flag| flag.at)
    }

    /// Whether the shortest way between two places of a player's feet leads through a teleporter.
    pub(crate) fn teleports(&self, from: Vec3, to: Vec3) -> bool {
        let direct = from.distance(to);
        let is_shorter = |feature: &Feature| {
            let ([min, max], &Effect::Teleporter(exit)) = (feature.corners(), &feature.effect)
            else {
                return false;
            };
            from.distance(from.clamp(min, max)) + exit.distance(to) < direct
        };
        direct > 1.0 && self.features.iter().any(is_shorter)
    }
}
