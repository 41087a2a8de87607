//! The game's colours. The saturated ones are kept for targets and players.

use bevy::prelude::{Alpha, Color};
use holdover_shared::protocol::Team;
use holdover_shared::sim::PlayerId;
use holdover_shared::view::View;

use crate::settings::{Accent, Hud, Opponents};

pub(crate) const INK: Color = Color::srgb_u8(0x1b, 0x21, 0x2a);
pub(crate) const STEEL: Color = Color::srgb_u8(0x48, 0x54, 0x61);
pub(crate) const PAPER: Color = Color::srgb_u8(0xf6, 0xf0, 0xe1);
pub(crate) const BRASS: Color = Color::srgb_u8(0xf2, 0xb6, 0x32);
pub(crate) const ORANGE: Color = Color::srgb_u8(0xf2, 0x60, 0x1c);
/// The player's own, and their friends'.
pub(crate) const TEAL: Color = Color::srgb_u8(0x5c, 0xd6, 0xc4);
pub(crate) const FOE: Color = Color::srgb_u8(0xff, 0x3c, 0x4c);

const BLUE: Color = Color::srgb_u8(0x56, 0xa8, 0xff);
const YELLOW: Color = Color::srgb_u8(0xff, 0xe8, 0x1c);
const MAGENTA: Color = Color::srgb_u8(0xff, 0x48, 0xe0);
/// What a spectator tells players apart by. The first two are the teams'.
const LIVERIES: [Color; 6] = [BLUE, FOE, YELLOW, Color::srgb_u8(0xa4, 0x58, 0xff), TEAL, MAGENTA];

/// `color`, or what the player has chosen in its place if it is [`TEAL`] or [`FOE`].
pub(crate) fn chosen(hud: &Hud, color: Color) -> Color {
    let own = match (color.with_alpha(1.0), hud.accent, hud.opponents) {
        (own, Accent::Blue, _) if own == TEAL => BLUE,
        (own, _, Opponents::Yellow) if own == FOE => YELLOW,
        (own, _, Opponents::Magenta) if own == FOE => MAGENTA,
        (own, ..) => own,
    };
    own.with_alpha(color.alpha())
}

/// Whether the viewer should shoot at a player. A spectator has no friends.
pub(crate) fn is_foe(view: &View, player: PlayerId) -> bool {
    player != view.me && !view.is_team_mate(player)
}

/// A player's colour tells what they are to the viewer, whichever side that is on.
pub(crate) fn of_player(view: &View, player: PlayerId) -> Color {
    let team = view.standings.get(&player).and_then(|standing| standing.team);
    match (view.is_spectating(), is_foe(view, player)) {
        (true, _) => {
            LIVERIES[team.map_or(usize::from(player.0), |team| team as usize) % LIVERIES.len()]
        }
        (false, true) => FOE,
        (false, false) => TEAL,
    }
}

pub(crate) fn of_team(view: &View, team: Team) -> Color {
    let own = view.standing().and_then(|standing| standing.team);
    own.map_or(LIVERIES[team as usize], |own| if own == team { TEAL } else { FOE })
}
