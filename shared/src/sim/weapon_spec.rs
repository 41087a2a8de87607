//! The weapons file. Every number is checked as it is read, so a refusal names its line.

use serde::{Deserialize, Deserializer, Serialize};
use toml::Spanned;

use super::{ProjectileSpec, Zone};
use crate::document::{self, DocumentError, refuse, within};
use crate::released::Make;
use crate::text;

pub(crate) const MAX_WEAPONS: usize = 8;
/// The most bullets in one shot.
pub(crate) const MAX_PELLETS: usize = 12;

/// The models and sounds that the game has for a weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Design {
    #[default]
    Kestrel,
    Heron,
    Shrike,
    Condor,
    Puffin,
}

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
    weapon: Vec<Spanned<WeaponSpec>>,
}

/// One `[[weapon]]`. `assets/weapons.toml` explains each key.
#[derive(Clone, Debug)]
pub struct WeaponSpec {
    pub name: String,
    pub design: Design,
    /// The first release's name for the design.
    pub model: Make,
    sound: Option<Design>,
    pub magazine: u16,
    /// At most one round leaves in a tick, and the slowest server has 1,200 ticks a minute.
    pub rounds_per_minute: u16,
    pub reload_seconds: f64,
    pub draw_seconds: f64,
    pub range: f32,
    /// Never empty. A life starts in the first.
    pub modes: Vec<FireMode>,
    pub burst: Option<Burst>,
    pub pellets: Option<Pellets>,
    pub projectile: Option<ProjectileSpec>,
    pub damage: Damage,
    pub spread: Spread,
    pub recoil: Recoil,
    pub sights: Sights,
}

/// How a [`WeaponSpec`] is read. It is apart, since the one key `model` fills two fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, remote = "WeaponSpec")]
struct WeaponTable {
    name: String,
    #[serde(default, rename = "model")]
    design: Design,
    #[serde(skip)]
    model: Make,
    sound: Option<Design>,
    #[serde(deserialize_with = "within::<_, _, 1, 1000>")]
    magazine: u16,
    #[serde(deserialize_with = "within::<_, _, 10, 1200>")]
    rounds_per_minute: u16,
    #[serde(deserialize_with = "within::<_, _, 0, 60>")]
    reload_seconds: f64,
    #[serde(default, deserialize_with = "within::<_, _, 0, 10>")]
    draw_seconds: f64,
    #[serde(deserialize_with = "within::<_, _, 1, 4000>")]
    range: f32,
    modes: Vec<FireMode>,
    burst: Option<Burst>,
    pellets: Option<Pellets>,
    projectile: Option<ProjectileSpec>,
    damage: Damage,
    spread: Spread,
    recoil: Recoil,
    sights: Sights,
}

impl<'de> Deserialize<'de> for WeaponSpec {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        WeaponTable::deserialize(input)
            .map(|spec| Self { model: Make::nearest(spec.design), ..spec })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pellets {
    #[serde(deserialize_with = "within::<_, _, 1, { MAX_PELLETS as i32 }>")]
    pub count: u8,
    /// The half-angle of their cone, in degrees.
    #[serde(deserialize_with = "within::<_, _, 0, 20>")]
    pub spread: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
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
    pub falloff: Option<Falloff>,
}

/// Between two distances, in metres, damage shrinks evenly to a share.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Falloff {
    #[serde(deserialize_with = "within::<_, _, 0, 4000>")]
    pub from: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 4000>")]
    pub to: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub least: f32,
}

impl Damage {
    /// Of one bullet that has flown `metres`.
    pub fn to(&self, zone: Zone, metres: f32) -> u8 {
        let full = match zone {
            Zone::Head | Zone::Bullseye => self.head,
            Zone::Torso | Zone::Ring => self.torso,
            Zone::Limb | Zone::Margin => self.limb,
        };
        let share = self.falloff.map_or(1.0, |Falloff { from, to, least }| {
            1.0 - (1.0 - least) * ((metres - from) / (to - from)).clamp(0.0, 1.0)
        });
        (f32::from(full) * share).round() as u8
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
    #[serde(deserialize_with = "within::<_, _, 1, 8>")]
    pub zoom: f32,
}

impl WeaponSpec {
    /// The weapons that the text of a weapons file describes. There is at least one.
    pub fn from_toml(source: &str) -> Result<Vec<Self>, DocumentError> {
        let file: WeaponsFile = document::parse(source)?;
        if !(1..=MAX_WEAPONS).contains(&file.weapon.len()) {
            refuse!("there must be from 1 to {MAX_WEAPONS} of [[weapon]]");
        }
        let checked = |weapon: Spanned<Self>| {
            let line = source[..weapon.span().start].matches('\n').count() + 1;
            let mut weapon = weapon.into_inner();
            weapon.name = text::clean(&weapon.name, text::MAX_NAME_CHARS);
            match weapon.fault() {
                Some(fault) => refuse!("the [[weapon]] on line {line}: {fault}"),
                None => Ok(weapon),
            }
        };
        file.weapon.into_iter().map(checked).collect()
    }

    /// What is wrong with its keys taken together.
    fn fault(&self) -> Option<&'static str> {
        let modes = &self.modes;
        if self.name.is_empty() {
            Some("`name` is empty")
        } else if modes.is_empty() || (1..modes.len()).any(|i| modes[..i].contains(&modes[i])) {
            Some("`modes` needs one or more of \"semi\", \"burst\" and \"auto\", each once")
        } else if modes.contains(&FireMode::Burst) && self.burst.is_none() {
            Some("`modes` has \"burst\", which needs a [weapon.burst]")
        } else if self.pellets.is_some() && self.projectile.is_some() {
            Some("it fires either `pellets` or a `projectile`, and not both")
        } else if self.damage.falloff.is_some_and(|falloff| falloff.from >= falloff.to) {
            Some("`falloff` needs a `to` that is farther than its `from`")
        } else {
            None
        }
    }

    /// The design whose sounds it makes.
    pub fn voice(&self) -> Design {
        self.sound.unwrap_or(self.design)
    }

    /// Whether a client of the first release can read it.
    pub(crate) fn is_of_first_release(&self) -> bool {
        self.projectile.is_none() && self.design.max(self.voice()) <= Design::Shrike
    }

    pub(super) fn shot_interval_us(&self) -> i32 {
        60_000_000 / i32::from(self.rounds_per_minute)
    }

    /// Never zero, since a reload is under way for as long as time is left on it.
    pub(crate) fn reload_us(&self) -> i32 {
        ((self.reload_seconds * 1e6) as i32).max(1)
    }

    pub(crate) fn draw_us(&self) -> i32 {
        (self.draw_seconds * 1e6) as i32
    }
}
