//! Holdover's harness: real hosts and replicas on a [`Stage`], with bad links between them.
//!
//! A module imports only those listed before it. `docs/harness.md` shows how to write a scenario.

mod backend;

pub mod pilots;

mod wounds;

mod tally;

mod client;

mod stage;

pub mod scenarios;

pub mod report;

pub mod hostile;

pub mod stress;

pub use self::client::{Client, Guest};
pub use self::stage::{Setup, Stage, Who};
pub use self::tally::{Figures, Tally};
