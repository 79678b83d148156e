//! The one table of parameters. Specs, experiment files, `oteai params` and the tuner all read it.
//!
//! `table` holds the entries, `parts` deals them out to typed parts such as the budget, `value` reads
//! and prints their values, and [`Config`](crate::Config) is a player's choice of them.
//! [`parameters!`](crate::parameters) declares a table of your own.

mod declare;
mod ladder;
mod parts;
mod rungs;
mod table;
mod value;

pub use declare::Parameters;
pub use ladder::Rung;
pub(crate) use ladder::{Imitating, Manner};
pub use table::table;
pub(crate) use table::*;
pub(crate) use value::Auto;
pub use value::{Kernel, Kind, ParamError, Policy, Precision, PriorSource, Select, Value};

/// One parameter of a player.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Param {
    /// The key in a spec or an experiment file.
    pub name: &'static str,
    /// The built-in players that have it.
    pub kinds: &'static [Kind],
    /// The values it can take.
    pub range: Range,
    /// Its value unless one is given. A number whose default is `auto` also takes that word.
    pub default: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// For a parameter of your own, its value in a stored run that does not name it.
    pub earlier: &'static str,
}

impl Param {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        help: &'static str,
        [default, earlier]: [&'static str; 2],
        range: Range,
    ) -> Param {
        Param { name, kinds: &[], range, default, help: help.trim_ascii(), earlier }
    }

    /// The one of a player's parameters that `name` means, in any letter case and with `-` for `_`.
    pub fn find<'a>(
        player: &str,
        params: impl Iterator<Item = &'a Param> + Clone,
        name: &str,
    ) -> Result<&'a Param, ParamError> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        params.clone().find(|param| param.name == wanted).ok_or_else(|| {
            let problem = format!("`{player}` has no parameter `{name}`");
            let names = params.map(|param| param.name);
            ParamError::new(problem, name, names, "`oteai params` lists them all")
        })
    }

    /// The error for a text that is not one of its values.
    pub fn refusal(&self, text: &str) -> ParamError {
        let words = match self.range {
            // A rank that is nearly spelled like another is no misspelling of it.
            Range::Choice(words) if self.name != "rank" => words,
            _ => &[],
        };
        let problem = format!("`{}` cannot be `{text}`", self.name);
        ParamError::new(problem, text, words.iter().copied(), &format!("it is {}", self.range))
    }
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
    /// A [`Rung`], such as `8k`.
    Rung,
}

impl Range {
    /// A number from 0 to 1.
    pub const CHANCE: Range = Range::real(0.0, 1.0);

    /// A whole number from `min` to `max`.
    pub const fn int(min: i64, max: i64) -> Range {
        Range::Int { min, max }
    }

    /// Any number from `min` to `max`.
    pub const fn real(min: f64, max: f64) -> Range {
        Range::Real { min, max }
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Range::Int { min, max } => write!(f, "a whole number from {min} to {max}"),
            Range::Real { min, max } => write!(f, "a number from {min} to {max}"),
            Range::Switch => f.write_str("true or false"),
            Range::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Range::File => f.write_str("a file"),
            Range::Rung => {
                let [bottom, top] = [f64::MIN, f64::MAX].map(Rung::nearest);
                write!(f, "a rank from {bottom} to {top}")
            }
        }
    }
}
