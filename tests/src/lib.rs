//! Holdover's harness: real hosts and replicas on a [`Stage`], with bad links between them.
//!
//! ```
//! use holdover_tests::shared::link::Faults;
//! use holdover_tests::{Setup, Stage};
//!
//! let mut stage = Stage::new(Setup { link: Faults::LOSSY, ..Setup::simulated(1) })?;
//! let runner = stage.join("Ada")?;
//! stage[runner].walk(0.0, 1.0);
//! stage.run(3.0);
//! stage.settle()?;
//! assert_eq!(stage.figures().corrections, 0);
//! # Ok::<(), holdover_tests::anyhow::Error>(())
//! ```
//!
//! `docs/harness.md` shows how to write a scenario. A module imports only those listed before it in
//! `lib.rs`.

mod backend;

pub mod pilots;

mod sightlines;

mod wounds;

mod tally;

mod client;

mod stage;

mod census;

pub mod scenarios;

pub mod report;

pub mod hostile;

pub mod stress;

// The crates whose types this one's API shows, in the versions that it shows.
pub use {
    anyhow, glam, holdover_server as server, holdover_shared as shared, indicatif, rand, rand_pcg,
    serde_json,
};

pub use self::client::{Client, Guest};
pub use self::stage::{Setup, Stage, Who};
pub use self::tally::{Figures, Tally};
