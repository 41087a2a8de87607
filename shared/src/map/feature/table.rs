//! A feature as it is written: in a TOML table, or in an object's custom properties.

use glam::Vec3;
use serde::Deserialize;

use super::{Effect, Feature, Gift, Pickup};
use crate::document::{DocumentError, point, refuse, some_point, some_within};
use crate::map::Team;
use crate::text::{self, MAX_NAME_CHARS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::map) enum Word {
    Flag,
    Pickup,
    Ladder,
    Hurt,
    Pad,
    Teleporter,
}

impl Word {
    pub(in crate::map) const ALL: [Self; 6] =
        [Self::Flag, Self::Pickup, Self::Ladder, Self::Hurt, Self::Pad, Self::Teleporter];

    pub(in crate::map) fn text(self) -> &'static str {
        ["flag", "pickup", "ladder", "hurt", "pad", "teleporter"][self as usize]
    }

    /// Those that it takes besides `at`.
    pub(in crate::map) fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Flag => &["team"],
            Self::Pickup => &["gives", "amount", "seconds"],
            Self::Ladder => &["size", "visible"],
            Self::Hurt => &["size", "per_second"],
            Self::Pad | Self::Teleporter => &["size", "to", "visible"],
        }
    }

    /// In metres.
    pub(in crate::map) fn usual_size(self) -> Vec3 {
        match self {
            Self::Flag | Self::Pickup => Vec3::ZERO,
            Self::Ladder => Vec3::new(0.9, 3.0, 0.1),
            Self::Hurt => Vec3::new(2.0, 1.0, 2.0),
            Self::Pad => Vec3::new(1.6, 0.3, 1.6),
            Self::Teleporter => Vec3::new(1.6, 2.4, 0.4),
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::map) struct FeatureTable {
    #[serde(deserialize_with = "point")]
    pub(in crate::map) at: Vec3,
    #[serde(default, deserialize_with = "some_point")]
    pub(in crate::map) size: Option<Vec3>,
    #[serde(default, deserialize_with = "some_point")]
    pub(in crate::map) to: Option<Vec3>,
    pub(in crate::map) team: Option<Team>,
    pub(in crate::map) gives: Option<String>,
    #[serde(default, deserialize_with = "some_within::<_, 1, 100>")]
    pub(in crate::map) amount: Option<f32>,
    #[serde(default, deserialize_with = "some_within::<_, 1, 3600>")]
    pub(in crate::map) seconds: Option<f32>,
    #[serde(default, deserialize_with = "some_within::<_, 1, 10_000>")]
    pub(in crate::map) per_second: Option<f32>,
    pub(in crate::map) visible: Option<bool>,
}

impl FeatureTable {
    /// A refusal goes after the feature's name.
    pub(in crate::map) fn read_as(&self, word: Word) -> Result<Feature, DocumentError> {
        let given = [
            ("size", self.size.is_some()),
            ("to", self.to.is_some()),
            ("team", self.team.is_some()),
            ("gives", self.gives.is_some()),
            ("amount", self.amount.is_some()),
            ("seconds", self.seconds.is_some()),
            ("per_second", self.per_second.is_some()),
            ("visible", self.visible.is_some()),
        ];
        if let Some((key, _)) = given.iter().find(|(key, is)| *is && !word.keys().contains(key)) {
            refuse!("takes no `{key}`, only {}", word.keys().join(", "));
        }
        if self.size.is_some_and(|size| size.min_element() < 0.0) {
            refuse!("has a `size` with a negative side");
        }
        let effect = match (word, self.team, &self.gives, self.to) {
            (Word::Flag, Some(team), ..) => Effect::Flag(team),
            (Word::Flag, ..) => refuse!("needs a `team`: blue or red"),
            (Word::Pickup, _, Some(gives), _) => Effect::Pickup(self.pickup(gives)),
            (Word::Pickup, ..) => refuse!("needs `gives`: health, ammunition or a weapon's name"),
            (Word::Ladder, ..) => Effect::Ladder,
            (Word::Hurt, ..) => Effect::Hurt(self.per_second.unwrap_or(40.0)),
            (Word::Pad, .., Some(to)) => Effect::Pad(to),
            (Word::Teleporter, .., Some(to)) => Effect::Teleporter(to),
            (Word::Pad | Word::Teleporter, ..) => {
                refuse!("needs `to`: where a player comes to stand")
            }
        };
        let (size, visible) =
            (self.size.unwrap_or(word.usual_size()), self.visible.unwrap_or(true));
        Ok(Feature { at: self.at, size, effect, visible })
    }

    fn pickup(&self, gives: &str) -> Pickup {
        let (gift, usual) = match text::clean(gives, MAX_NAME_CHARS).to_lowercase().as_str() {
            "health" => (Gift::Health, 25.0),
            "ammunition" | "ammo" => (Gift::Ammunition, 2.0),
            weapon => (Gift::Weapon(weapon.to_owned()), 2.0),
        };
        let amount = self.amount.unwrap_or(usual).round() as u8;
        Pickup { gift, amount, seconds: self.seconds.unwrap_or(20.0) }
    }
}
