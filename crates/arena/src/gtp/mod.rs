//! The Go Text Protocol, version 2.
//!
//! - `wire`: its commands and responses, as both ends read and write them.
//! - `host`: running another program as a player.
//! - `engine`: being such a program.

pub(crate) mod engine;
pub(crate) mod host;
pub(crate) mod wire;
