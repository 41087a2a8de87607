//! Covers the screen while play is waiting for something, with a bar that always moves.

use bevy::prelude::*;

use super::block::{Block, block, chip, column, screen, text};
use super::{BODY, GAP, LARGE, faint, floating};
use crate::frame::{Connection, Focus, Wait};
use crate::palette::{INK, PAPER, TEAL};

/// In the middle of a game, a shorter wait would only make the screen flash. In seconds.
const BRIEF_S: f32 = 0.4;
const WIDTH: f32 = 50.0 * GAP;

pub(super) fn view(
    (connection, focus, time): (Res<Connection>, Res<Focus>, Res<Time<Real>>),
    mut waited: Local<f32>,
) -> Option<Block> {
    *waited = if connection.wait.is_some() { *waited + time.delta_secs() } else { 0.0 };
    let wait = connection.wait.filter(|_| *waited > BRIEF_S || *focus == Focus::Menu)?;
    let swing = 0.375 * (1.0 - (*waited * 3.0).cos());
    let (title, detail, [start, length]) = match wait {
        Wait::Server => ("Connecting", String::new(), [swing, 0.25]),
        Wait::Download(done, total) => {
            let detail = format!("{:.1} of {:.1} MB", done as f32 / 1e6, total as f32 / 1e6);
            ("Downloading the map", detail, [0.0, done as f32 / total.max(1) as f32])
        }
        Wait::Map => ("Loading the map", String::new(), [swing, 0.25]),
        Wait::Shaders => ("Preparing the picture", String::new(), [swing, 0.25]),
    };
    let bar =
        block(Node { left: px(start * WIDTH), ..floating() }, [chip(length * WIDTH, GAP, TEAL)]);
    let track = block(Node { width: px(WIDTH), height: px(GAP), ..default() }, [bar])
        .filled(PAPER.with_alpha(0.04));
    let lines = column(2.0, [text(title, LARGE, PAPER), track, text(detail, BODY, faint())]);
    Some(block(screen(), [lines.centring().across(38.0)]).filled(INK))
}
