//! Holdover's authoritative server, as a library that the game, the harness and your own server embed.
//!
//! A game of your own is a [`Mode`], put together from the [`parts`] of a match. With a
//! [name](NamedMode), [`run`] makes a whole dedicated server of it. This one plays for a minute in
//! memory, with bots:
//!
//! ```
//! use holdover_server::parts::{Phases, Spawning, award};
//! use holdover_server::shared::{protocol::Kill, sim::PlayerId};
//! use holdover_server::{Config, Damage, Game, Host, Mode, Modes, NamedMode};
//!
//! /// Every hit kills.
//! struct Instagib(Phases);
//!
//! impl NamedMode for Instagib {
//!     const NAME: &str = "instagib";
//!     type Settings = ();
//!     fn new((): (), config: &Config) -> Self {
//!         Self(Phases::new(&config.deathmatch))
//!     }
//! }
//!
//! impl Mode for Instagib {
//!     fn begin(&mut self, game: &mut Game) {
//!         self.0.begin(game, "Instagib", 30);
//!     }
//!     fn tick(&mut self, game: &mut Game) {
//!         self.0.tick(game);
//!     }
//!     fn spawn(&mut self, game: &mut Game, player: PlayerId) {
//!         Spawning::default().spawn(game, player);
//!     }
//!     fn adjust_damage(&mut self, _: &Game, damage: &mut Damage) {
//!         damage.amount = u8::MAX;
//!     }
//!     fn killed(&mut self, game: &mut Game, kill: Kill) {
//!         kill.killer.into_iter().for_each(|(killer, _)| award(game, killer, 1));
//!     }
//! }
//!
//! let mut config = Config::default();
//! (config.map, config.bots, config.modes) = ("arena".into(), 4, Modes::default().with::<Instagib>());
//! config.set_mode(Some("instagib"));
//! let mut host = Host::new(config, 1)?;
//! (0..600).for_each(|tenth| host.advance(std::time::Duration::from_millis(100 * tenth)));
//! assert!(host.players().values().any(|player| player.standing.score > 0));
//! # Ok::<(), holdover_server::shared::files::FileError>(())
//! ```
//!
//! A module imports only those listed before it in `lib.rs`. [`Game`], the modes and [`Host`] read no
//! clock and open no socket.

mod allowance;

mod backoff;

mod store;

mod metrics;

mod game;

mod config;

pub mod parts;

mod modes;

mod rotation;

mod sight;

mod host;

mod net;

pub mod admin;

mod program;

mod released;

// The crates whose types this one's API shows, in the versions that it shows.
pub use {anyhow, glam, holdover_shared as shared, rand, rand_pcg, serde, toml};

pub use self::config::{
    Access, AddressLimits, Config, DEFAULT_CONFIG, Ids, MatchLimits, Modes, NamedMode, VoteRules,
};
pub use self::game::{Bullet, Damage, Fired, Game, MatchEvent, Mode, Origin, Player, ThingTable};
pub use self::host::{Host, Output, PeerId};
pub use self::net::{ListenError, Server};
pub use self::parts::safest_spawn;
pub use self::program::run;
pub use self::store::DataFolder;
