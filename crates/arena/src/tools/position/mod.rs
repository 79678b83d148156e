//! One position, for a person to look at or play on.
//!
//! `source` reads it from an SGF record or a diagram, `text` and `svg` show it, `search` looks into
//! it, and `session` is a game against a player at the terminal.

pub(crate) mod search;
mod session;
mod source;
pub(crate) mod svg;
pub(crate) mod text;

pub(crate) use session::Session;
pub(crate) use source::{Position, PositionFlags, judge, network};
