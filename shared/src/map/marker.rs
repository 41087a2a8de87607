//! What a map says for a mode to read: named places, and which team a spawn is for.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Map, Spawn};
use crate::document::{point, within};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    #[serde(alias = "blue")]
    Blue,
    #[serde(alias = "red")]
    Red,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A named place. It is not drawn, and only a mode gives it a meaning.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Marker {
    /// In lower case.
    pub name: String,
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    /// Degrees.
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
}

impl Map {
    /// For no team.
    pub(crate) fn replace_spawns(&mut self, spawns: Vec<Spawn>) {
        (self.spawn_teams, self.spawns) = (vec![None; spawns.len()], spawns);
    }

    /// The markers with a name, whatever its case, in the order of the map's file.
    pub fn markers_named(&self, name: &str) -> impl Iterator<Item = &Marker> + use<'_> {
        let name = name.to_lowercase();
        self.markers.iter().filter(move |marker| marker.name == name)
    }

    /// Where a player of `team` may start: at its own spawns, or else at those of no team, or else
    /// at any. Without a team it is all of them. It is never empty.
    pub fn spawns_for(&self, team: Option<Team>) -> Vec<Spawn> {
        let of = |wanted: Option<Team>| {
            let all = self.spawns.iter().zip(&self.spawn_teams);
            let own =
                Vec::from_iter(all.filter(|(_, own)| **own == wanted).map(|(&spawn, _)| spawn));
            Some(own).filter(|own| !own.is_empty())
        };
        team.and_then(|team| of(Some(team)).or_else(|| of(None))).unwrap_or(self.spawns.clone())
    }
}
