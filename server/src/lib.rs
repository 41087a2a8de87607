//! Holdover's authoritative server, as a library that the game and the harness embed.
//!
//! A module imports only those listed before it. `game`, `modes` and `host` do no I/O and read no clock.

mod allowance;

mod backoff;

mod config;

mod store;

mod rotation;

mod metrics;

mod game;

mod modes;

mod host;

mod net;

pub mod admin;

pub use self::config::{AddressLimits, Config, DEFAULT_CONFIG, MatchLimits};
pub use self::game::{Damage, Fired, Game, MatchEvent, Mode, Player};
pub use self::host::{Host, Output, PeerId};
pub use self::modes::safest_spawn;
pub use self::net::{ListenError, Server};
pub use self::store::DataFolder;
