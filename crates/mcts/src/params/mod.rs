//! The one table of parameters. Specs, experiment files, `oteai params` and the tuner all read it.
//!
//! `table` holds the entries, `value` reads and prints their values, and [`Config`](crate::Config)
//! is a player's choice of them.

mod rungs;
mod table;
mod value;

pub(crate) use table::Settings;
pub use table::table;
pub(crate) use value::Auto;
pub use value::{Kernel, Kind, ParamError, Policy};

/// One parameter of the built-in players.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Param {
    /// The key in a spec or an experiment file.
    pub name: &'static str,
    /// The players that have it.
    pub kinds: &'static [Kind],
    /// The values it can take.
    pub range: Range,
    /// Its value unless one is given. A number whose default is `auto` also takes that word.
    pub default: &'static str,
    /// One line on what it does.
    pub help: &'static str,
}

/// The values of a parameter. Bounds are included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Range {
    /// A whole number; `10k` and `2M` are understood.
    Int {
        /// The least.
        min: i64,
        /// The greatest.
        max: i64,
    },
    /// Any number.
    Real {
        /// The least.
        min: f64,
        /// The greatest.
        max: f64,
    },
    /// `true` or `false`.
    Switch,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The path of a file, or nothing.
    File,
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Range::Int { min, max } => write!(f, "a whole number from {min} to {max}"),
            Range::Real { min, max } => write!(f, "a number from {min} to {max}"),
            Range::Switch => f.write_str("true or false"),
            Range::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Range::File => f.write_str("a file"),
        }
    }
}
