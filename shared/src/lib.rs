//! Everything that Holdover's server and clients must agree on.
//!
//! A module imports only those listed before it. Only the last three touch sockets, files or
//! the wall clock, so the rest runs unchanged in virtual time.

pub mod time;

pub mod text;

pub mod document;

pub mod map;

pub mod sim;

pub mod protocol;

pub mod view;

pub mod replica;

pub mod bot;

pub mod link;

pub mod files;

pub mod quic;

pub mod query;
