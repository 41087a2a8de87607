//! `holdover`: the game. A module imports only those listed before it.
//!
//! `net`, `input` and `menu` drive the netcode. Everything else only draws the `View` in `state::Seen`.

mod settings;

mod state;

mod palette;

mod render;

mod net;

mod input;

mod spectator;

mod records;

mod happenings;

mod camera;

mod level;

mod targets;

mod models;

mod avatars;

mod viewmodel;

mod effects;

mod particles;

mod audio;

mod ui;

mod menu;

mod rehearsal;

mod display;

mod game;

mod screenshot;

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
