//! The weapons file. Every number is checked as it is read, so a refusal names its line.

use serde::{Deserialize, Serialize};

use super::Zone;
use crate::document::{self, DocumentError, within};
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FireMode {
    Semi,
    Burst,
    #[default]
    Auto,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WeaponsFile {
    #[serde(rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    weapon: Vec<WeaponSpec>,
}

/// One `[[weapon]]`. `assets/weapons.toml` explains each key.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeaponSpec {
    pub name: String,
    #[serde(deserialize_with = "within::<_, _, 1, 1000>")]
    pub magazine: u16,
    /// At most one round leaves in a tick, and the slowest server has 1,200 ticks a minute.
    #[serde(deserialize_with = "within::<_, _, 10, 1200>")]
    pub rounds_per_minute: u16,
    #[serde(deserialize_with = "within::<_, _, 0, 60>")]
    pub reload_seconds: f64,
    #[serde(deserialize_with = "within::<_, _, 1, 4000>")]
    pub range: f32,
    /// Never empty. A life starts in the first.
    pub modes: Vec<FireMode>,
    pub burst: Burst,
    pub damage: Damage,
    pub spread: Spread,
    pub recoil: Recoil,
    pub sights: Sights,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Burst {
    #[serde(deserialize_with = "within::<_, _, 2, 20>")]
    pub rounds: u8,
    #[serde(deserialize_with = "within::<_, _, 0, 10>")]
    pub pause_seconds: f64,
    #[serde(deserialize_with = "within::<_, _, 0, 10>")]
    pub bloom: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Damage {
    pub head: u8,
    pub torso: u8,
    pub limb: u8,
}

impl Damage {
    pub fn to(&self, zone: Zone) -> u8 {
        match zone {
            Zone::Head | Zone::Bullseye => self.head,
            Zone::Torso | Zone::Ring => self.torso,
            Zone::Limb | Zone::Margin => self.limb,
        }
    }
}

/// Half-angles of the cone, in degrees, and the factors that scale them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub at_rest: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub running: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub airborne: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub bloom_per_shot: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub bloom_limit: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 100>")]
    pub recovery: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub crouched: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recoil {
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub up: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub sideways: f32,
    #[serde(deserialize_with = "within::<_, _, 1, 100>")]
    pub recovery: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sights {
    #[serde(deserialize_with = "within::<_, _, 0, 5>")]
    pub raise_seconds: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub spread: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub move_speed: f32,
}

impl WeaponSpec {
    /// The weapon that the text of a weapons file describes.
    pub fn from_toml(source: &str) -> Result<Self, DocumentError> {
        let file: WeaponsFile = document::parse(source)?;
        let Ok([mut weapon]) = <[Self; 1]>::try_from(file.weapon) else {
            return Err(DocumentError("there must be exactly one [[weapon]]".into()));
        };
        let modes = &weapon.modes;
        if modes.is_empty() || (1..modes.len()).any(|i| modes[..i].contains(&modes[i])) {
            return Err(DocumentError(
                "`modes` needs one or more of \"semi\", \"burst\" and \"auto\", each once".into(),
            ));
        }
        weapon.name = text::clean(&weapon.name, text::MAX_NAME_CHARS);
        Ok(weapon)
    }

    pub(super) fn shot_interval_us(&self) -> i32 {
        60_000_000 / i32::from(self.rounds_per_minute)
    }

    /// Never zero, since a reload is under way for as long as time is left on it.
    pub(super) fn reload_us(&self) -> i32 {
        ((self.reload_seconds * 1e6) as i32).max(1)
    }
}
