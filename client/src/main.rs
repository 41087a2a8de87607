//! `holdover`: the game. A module imports only those listed before it.
//!
//! `session`, `input` and the menus drive the netcode. Everything else only shows `frame::CurrentFrame`.

// Otherwise Windows opens a console beside the game.
#![cfg_attr(not(test), windows_subsystem = "windows")]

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
    // What is printed goes to the terminal that started the game, if one did.
    #[cfg(windows)]
    let has_console = winsafe::AttachConsole(winsafe::PidParent::Parent).is_ok();
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    // After a double click, nobody can read that. A script passes arguments, and is never kept waiting.
    #[cfg(windows)]
    if !has_console && std::env::args_os().len() == 1 {
        use winsafe::prelude::Handle;
        let (text, look) = (format!("{error:#}"), winsafe::co::MB::ICONERROR);
        winsafe::HWND::NULL.MessageBox(&text, "Holdover", look).ok();
    }
    ExitCode::FAILURE
}
