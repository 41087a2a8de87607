//! The game's colours. The saturated ones are kept for targets and players.

use bevy::prelude::Color;

pub(crate) const INK: Color = Color::srgb_u8(0x1b, 0x21, 0x2a);
pub(crate) const STEEL: Color = Color::srgb_u8(0x48, 0x54, 0x61);
pub(crate) const OLIVE: Color = Color::srgb_u8(0x6c, 0x70, 0x4e);
pub(crate) const SAND: Color = Color::srgb_u8(0xd2, 0xb6, 0x88);
pub(crate) const PAPER: Color = Color::srgb_u8(0xf6, 0xf0, 0xe1);
pub(crate) const BRASS: Color = Color::srgb_u8(0xf2, 0xb6, 0x32);
pub(crate) const ORANGE: Color = Color::srgb_u8(0xf2, 0x60, 0x1c);
pub(crate) const BLUE: Color = Color::srgb_u8(0x14, 0x6c, 0xf0);
pub(crate) const TEAL: Color = Color::srgb_u8(0x5c, 0xd6, 0xc4);
