//! What a thing is, as data: a stock client draws and sounds a kind that it has never met.

use glam::Vec3;
use serde::Deserialize;

use crate::document::{self, DocumentError, hex_color, point, refuse, within};
use crate::text::{self, MAX_NAME_CHARS};

/// Of a kind's TOML, in bytes.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_PARTS: usize = 16;
/// Of a part's side, and of its distance from the thing's feet, in metres.
const MAX_SIZE_M: f32 = 64.0;

/// `docs/modding.md` explains each key.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Kind {
    #[serde(default, rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    pub name: String,
    #[serde(default, rename = "part")]
    pub parts: Vec<Part>,
    pub touch: Option<Touch>,
    /// What the key for using things does to it, such as "Open".
    #[serde(rename = "use")]
    pub prompt: Option<String>,
    /// It shows on the HUD and the minimap, through walls.
    #[serde(default)]
    pub marked: bool,
    /// Degrees a second.
    #[serde(default, deserialize_with = "within::<_, _, -720, 720>")]
    pub spin: f32,
    #[serde(default)]
    pub sounds: Sounds,
    #[serde(skip)]
    text: String,
}

/// One solid of a kind's model. Neither players nor bullets collide with it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Part {
    pub shape: Shape,
    #[serde(deserialize_with = "point")]
    pub size: Vec3,
    /// The middle of its base, from the thing's feet.
    #[serde(default, deserialize_with = "point")]
    pub at: Vec3,
    /// Linear.
    #[serde(deserialize_with = "hex_color")]
    pub color: Vec3,
    /// While the thing has a team, this part has the team's colour.
    #[serde(default)]
    pub team_color: bool,
    #[serde(default, deserialize_with = "within::<_, _, 0, 1>")]
    pub glow: f32,
    #[serde(default, deserialize_with = "within::<_, _, 0, 1>")]
    pub transparency: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    Box,
    Cylinder,
    /// A cylinder's wall alone.
    Ring,
    Sphere,
    Cone,
}

/// An upright cylinder on the thing's feet. A player touches the thing while their middle line is in it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Touch {
    #[serde(deserialize_with = "within::<_, _, 0, 16>")]
    pub radius: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 64>")]
    pub height: f32,
}

/// What is heard when something happens to the thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sounds {
    pub appears: Option<Sound>,
    /// It is put somewhere else, or dropped.
    pub moves: Option<Sound>,
    pub taken: Option<Sound>,
    pub changes_team: Option<Sound>,
    pub vanishes: Option<Sound>,
}

/// Those that every client has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sound {
    Beep,
    Go,
    Foul,
    Fanfare,
    Click,
    Bell,
    Thud,
    Rattle,
}

impl Kind {
    pub fn from_toml(text: &str) -> Result<Self, DocumentError> {
        if text.len() > MAX_TEXT_BYTES {
            refuse!("a kind is at most {MAX_TEXT_BYTES} bytes");
        }
        let kind: Self = document::parse(text)?;
        let is_sound = |Part { size, at, .. }: &Part| {
            size.min_element() > 0.0 && size.max(at.abs()).max_element() <= MAX_SIZE_M
        };
        if kind.parts.len() > MAX_PARTS || !kind.parts.iter().all(is_sound) {
            refuse!(
                "a kind has up to {MAX_PARTS} parts, whose `size` is above 0 and whose `size` and `at` are within {MAX_SIZE_M} m"
            );
        }
        let clean = |words: &String| text::clean(words, MAX_NAME_CHARS);
        let (name, prompt) = (clean(&kind.name), kind.prompt.as_ref().map(clean));
        Ok(Self { name, prompt, text: text.to_owned(), ..kind })
    }

    /// The height of its highest point, in metres.
    pub fn height(&self) -> f32 {
        self.parts.iter().map(|part| part.at.y + part.size.y).fold(0.0, f32::max)
    }

    /// Where a player aims to use one whose feet are at `feet`.
    pub fn middle(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.height() / 2.0
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}
