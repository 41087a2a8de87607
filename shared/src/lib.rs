//! Everything that Holdover's server and clients must agree on.
//!
//! The simulation is one function, [`PlayerState::step`](sim::PlayerState::step). Both ends run it, and
//! get the same bits:
//!
//! ```
//! use holdover_shared::files::Recipe;
//! use holdover_shared::sim::{Aim, Command, PlayerState};
//!
//! let level = Recipe { map: "arena".into(), weapons: None, rate: Default::default() }.load()?;
//! let start = level.rules.map.spawns[0];
//! let mut server = PlayerState::spawn(&level.rules, 1, start.at, Aim::from_degrees(start.yaw, 0.0), 7);
//! let mut client = server;
//!
//! let run = Command { life: 1, forward: 127, aim: server.aim, ..Command::default() };
//! for _ in 0..64 {
//!     server.step(&level.rules, Some(&run));
//!     client.step(&level.rules, Some(&run));
//! }
//! assert!(client == server && client.body.feet.distance(start.at) > 1.0);
//! # Ok::<(), holdover_shared::files::FileError>(())
//! ```
//!
//! [`replica`] is a whole client's netcode. A module imports only those listed before it in `lib.rs`.
//! Only [`files`], [`quic`] and [`query`] touch sockets, files or the wall clock, so the rest runs
//! unchanged in virtual time.

pub mod time;

pub mod text;

pub mod document;

pub mod map;

pub mod sim;

pub mod things;

pub mod protocol;

pub mod view;

pub mod replica;

pub mod replay;

mod nav;

pub mod bot;

pub mod link;

pub mod files;

pub mod quic;

pub mod query;

mod released;

// The crates whose types this one's API shows, in the versions that it shows.
pub use {bytes, clap, glam, quinn, rapier3d, serde, toml};
