//! `holdover`: the game. A module imports only those listed before it.
//!
//! `session`, `input` and the menus drive the netcode. Everything else only shows `frame::CurrentFrame`.

mod engine;

mod settings;

mod frame;

mod palette;

mod render;

mod session;

mod input;

mod scene;

mod sound;

mod interface;

mod game;

mod tools;

mod cli;

use std::process::ExitCode;

/// A frame of Bevy and wgpu makes thousands of small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
