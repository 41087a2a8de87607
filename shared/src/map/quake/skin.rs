//! What a texture's name, and Quake 2's flags, say about a face and about its brush.

use quake_map::Surface;

/// Quake 2's flags of a brush's contents.
const LAVA: i32 = 8;
const SLIME: i32 = 16;
const WATER: i32 = 32;
const MIST: i32 = 64;
const PLAYER_CLIP: i32 = 0x1_0000;
const MONSTER_CLIP_OR_ORIGIN: i32 = 0x102_0000;
/// Those of a face.
const LIGHT: i32 = 1;
const SKY: i32 = 4;
const TRANSLUCENT: i32 = 0x30;
const NO_DRAW: i32 = 0x280;
const HINT: i32 = 0x100;
/// How the names of liquids start. A file's name cannot have the first everywhere.
pub(super) const LIQUID_SIGNS: [&str; 4] = ["*", "#", "!", "star_"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fill {
    Solid,
    /// It stops only players, and is not drawn.
    Clip,
    Water,
    Slime,
    Lava,
    /// It is drawn, and does nothing.
    Mist,
    /// It only guides a compiler, or marks a trigger's extent.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    Opaque,
    CutOut,
    Translucent,
    Glowing,
    /// The game's own sky shows through it.
    Sky,
    Unseen,
}

#[derive(Clone)]
pub(super) struct Skin {
    pub(super) texture: String,
    pub(super) look: Look,
    /// How strongly it lights the level, in Quake 2's units.
    pub(super) light: f64,
}

/// Without its folder, and in lower case.
fn name_of(side: &Surface) -> String {
    side.texture.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}

impl Fill {
    pub(super) fn of(sides: &[Surface]) -> Self {
        sides.iter().map(Self::by).find(|&fill| fill != Self::Solid).unwrap_or(Self::Solid)
    }

    fn by(side: &Surface) -> Self {
        let (name, has) = (name_of(side), |flags| side.q2ext.content_flags & flags != 0);
        let is_liquid =
            |word| LIQUID_SIGNS.iter().any(|sign| name.starts_with(sign)) && name.contains(word);
        match name.as_str() {
            _ if has(PLAYER_CLIP) => Self::Clip,
            _ if has(MONSTER_CLIP_OR_ORIGIN) || side.q2ext.surface_flags & HINT != 0 => {
                Self::Nothing
            }
            "clip" | "playerclip" | "weapclip" | "full_clip" => Self::Clip,
            "trigger" | "aaatrigger" | "hint" | "hintskip" | "origin" | "areaportal"
            | "monsterclip" => Self::Nothing,
            _ if has(LAVA) || is_liquid("lava") => Self::Lava,
            _ if has(SLIME) || is_liquid("slime") => Self::Slime,
            _ if has(MIST) || is_liquid("tele") => Self::Mist,
            _ if has(WATER) || is_liquid("") => Self::Water,
            _ => Self::Solid,
        }
    }
}

impl Skin {
    pub(super) fn of(side: &Surface) -> Self {
        let (name, has) = (name_of(side), |flags| side.q2ext.surface_flags & flags != 0);
        let is_tool =
            name.ends_with("skip") || ["caulk", "nodraw", "null"].contains(&name.as_str());
        let look = match Fill::by(side) {
            _ if has(SKY) || name.starts_with("sky") => Look::Sky,
            _ if has(NO_DRAW) || is_tool => Look::Unseen,
            Fill::Clip | Fill::Nothing => Look::Unseen,
            _ if name.starts_with('{') => Look::CutOut,
            _ if has(TRANSLUCENT) => Look::Translucent,
            Fill::Lava | Fill::Slime => Look::Glowing,
            Fill::Mist if name.contains("tele") => Look::Glowing,
            Fill::Water => Look::Translucent,
            _ if has(LIGHT) => Look::Glowing,
            Fill::Solid | Fill::Mist => Look::Opaque,
        };
        let light = if has(LIGHT) && look != Look::Sky { side.q2ext.surface_value } else { 0.0 };
        Self { texture: side.texture.to_string_lossy().into_owned(), look, light }
    }
}
