//! The game's colours. The saturated ones are kept for targets and players.

use bevy::prelude::Color;
use holdover_shared::protocol::Team;
use holdover_shared::sim::PlayerId;
use holdover_shared::view::View;

use crate::settings::Accent;

pub(crate) const INK: Color = Color::srgb_u8(0x1b, 0x21, 0x2a);
pub(crate) const STEEL: Color = Color::srgb_u8(0x48, 0x54, 0x61);
pub(crate) const PAPER: Color = Color::srgb_u8(0xf6, 0xf0, 0xe1);
pub(crate) const BRASS: Color = Color::srgb_u8(0xf2, 0xb6, 0x32);
pub(crate) const ORANGE: Color = Color::srgb_u8(0xf2, 0x60, 0x1c);
pub(crate) const TEAL: Color = Color::srgb_u8(0x5c, 0xd6, 0xc4);

/// What stands in for [`TEAL`] in the interface.
pub(crate) fn accent(accent: Accent) -> Color {
    match accent {
        Accent::Teal => TEAL,
        Accent::Blue => Color::srgb_u8(0x56, 0xa8, 0xff),
    }
}

/// None is a target's orange, or a plant's green. The first two are the teams'.
const LIVERIES: [Color; 6] = [
    Color::srgb_u8(0x24, 0x7c, 0xff),
    Color::srgb_u8(0xf0, 0x2c, 0x48),
    Color::srgb_u8(0xff, 0xd4, 0x24),
    Color::srgb_u8(0xa4, 0x58, 0xff),
    Color::srgb_u8(0x14, 0xd8, 0xd0),
    Color::srgb_u8(0xff, 0x64, 0xc0),
];

/// The colour that a player wears.
pub(crate) fn livery(view: &View, player: PlayerId) -> Color {
    let team = view.standings.get(&player).and_then(|standing| standing.team);
    team.map_or(LIVERIES[usize::from(player.0) % LIVERIES.len()], colors_of)
}

pub(crate) fn colors_of(team: Team) -> Color {
    LIVERIES[team as usize]
}
