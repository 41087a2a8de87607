//! What the HUD shows, and in which colours.

use bevy::color::{Color, ColorToPacked, Srgba};
use holdover_shared::document::within;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hud {
    pub(crate) visible: bool,
    pub(crate) net_graph: bool,
    pub(crate) crosshair: Shape,
    pub(crate) accent: Accent,
    pub(crate) opponents: Opponents,
    /// The next game starts with the card of keys.
    pub(crate) show_keys: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Cross,
    CrossAndDot,
    Dot,
}

/// The colour of the player, their team and what is chosen in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Accent {
    Teal,
    /// It is told from paper, brass and orange with any colour vision.
    Blue,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Opponents {
    Red,
    /// For eyes that tell red from green badly.
    Yellow,
    Magenta,
}

/// Lengths are in pixels of a screen that is 720 high.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Crosshair {
    pub(crate) color: Rgb,
    /// Of each arm.
    #[serde(deserialize_with = "within::<_, _, 1, 40>")]
    pub(crate) size: f32,
    #[serde(deserialize_with = "within::<_, _, 1, 10>")]
    pub(crate) thickness: f32,
    /// From the middle to an arm, at least.
    #[serde(deserialize_with = "within::<_, _, 0, 40>")]
    pub(crate) gap: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 4>")]
    pub(crate) outline: f32,
    /// The gap does not open with the weapon's spread.
    #[serde(rename = "static")]
    pub(crate) is_static: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Rgb(pub(crate) [u8; 3]);

impl Rgb {
    /// No wall, sky or player has it.
    pub(crate) const GREEN: Self = Self([0x30, 0xff, 0x60]);
}

impl From<Rgb> for Color {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        Self::srgb_u8(red, green, blue)
    }
}

impl From<Rgb> for String {
    fn from(color: Rgb) -> Self {
        Srgba::from_u8_array_no_alpha(color.0).to_hex()
    }
}

impl TryFrom<String> for Rgb {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let color = Srgba::hex(text.trim()).ok().filter(|color| color.alpha == 1.0);
        color.map(|color| Self(color.to_u8_array_no_alpha())).ok_or("write a colour as \"#30ff60\"")
    }
}

impl Default for Hud {
    fn default() -> Self {
        Self {
            visible: true,
            net_graph: false,
            crosshair: Shape::Cross,
            accent: Accent::Teal,
            opponents: Opponents::Red,
            show_keys: true,
        }
    }
}

impl Default for Crosshair {
    fn default() -> Self {
        Self {
            color: Rgb::GREEN,
            size: 6.0,
            thickness: 2.0,
            gap: 3.0,
            outline: 1.0,
            is_static: false,
        }
    }
}
