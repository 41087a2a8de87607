//! A row of cells, one of which has the cursor: an action's bindings.

use bevy::prelude::*;

use super::{Form, HEIGHT, WIDTH};
use crate::interface::hud::block::{row, text};
use crate::interface::hud::{GAP, SMALL};

/// Of a cell and the gap before it, in pixels.
const PITCH: f32 = 12.5 * GAP;

impl Form<'_> {
    /// Returns the cell that has been chosen.
    pub(crate) fn cells<const N: usize>(
        &mut self,
        label: &str,
        cells: [(String, Color); N],
    ) -> Option<usize> {
        let first = WIDTH - 2.0 * GAP - N as f32 * PITCH;
        let clicked = self.click().map(|along| ((along * WIDTH - first) / PITCH) as usize);
        self.cursor.column = clicked
            .unwrap_or(self.cursor.column.saturating_add_signed(self.step() as isize))
            .min(N - 1);
        let (chosen, column) =
            (self.accepted(), Some(self.cursor.column).filter(|_| self.has_cursor()));
        let cells = (0..).zip(cells).map(|(index, (name, color))| {
            let fill = if column == Some(index) {
                Color::WHITE.with_alpha(0.1)
            } else {
                Color::BLACK.with_alpha(0.6)
            };
            let cell = text(name, SMALL, color).cell(PITCH / GAP - 0.5, JustifyContent::Center);
            cell.centring().filled(fill).with(|node| node.height = px(HEIGHT - GAP))
        });
        self.add(label, row(0.5, cells));
        column.filter(|_| chosen)
    }
}
