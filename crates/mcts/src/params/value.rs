//! The types that parameters have, and reading them from text.

use std::fmt::{self, Display};
use std::str::FromStr;

use oteai_core::spelling::{self, nearest};
use strum::{VariantArray, VariantNames};

use super::Range;

/// A name or value that a player does not understand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}\n  {advice}")]
pub struct ParamError {
    problem: String,
    advice: String,
}

impl ParamError {
    /// The advice names the nearest of `known`, if one is near, and then goes on with `more`.
    pub(crate) fn new<'a>(
        problem: String,
        given: &str,
        known: impl IntoIterator<Item = &'a str>,
        more: &str,
    ) -> Self {
        let advice = match nearest(given, &Vec::from_iter(known)) {
            Some(word) => format!("did you mean `{word}`? {more}"),
            None => more.to_owned(),
        };
        ParamError { problem, advice }
    }
}

/// A type that a parameter can have: `f32`, `f64`, `u32`, `i32`, `usize`, `bool` or `String`.
pub trait Value: Sized + Display {
    /// `None` if the text is not a value in the range.
    fn read(text: &str, range: Range) -> Option<Self>;
}

/// A number, or the word `auto`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Auto<T>(pub(crate) Option<T>);

impl<T: Value> Value for Auto<T> {
    fn read(text: &str, range: Range) -> Option<Self> {
        if text.eq_ignore_ascii_case("auto") {
            Some(Auto(None))
        } else {
            T::read(text, range).map(|value| Auto(Some(value)))
        }
    }
}

impl<T: Display> Display for Auto<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("auto"),
        }
    }
}

fn number(text: &str, range: Range) -> Option<f64> {
    match range {
        Range::Int { min, max } => {
            let value = i64::try_from(spelling::whole(text)?).ok()?;
            (min..=max).contains(&value).then_some(value as f64)
        }
        Range::Real { min, max } => spelling::number(text).filter(|it| (min..=max).contains(it)),
        _ => None,
    }
}

macro_rules! numbers {
    (whole: $($whole:ty),+; real: $($real:ty),+) => {
        $(impl Value for $whole {
            fn read(text: &str, range: Range) -> Option<Self> {
                let value = number(text, range).filter(|value| value.fract() == 0.0)?;
                (value as i64).try_into().ok()
            }
        })+
        $(impl Value for $real {
            fn read(text: &str, range: Range) -> Option<Self> {
                number(text, range).map(|value| value as $real)
            }
        })+
    };
}

numbers!(whole: u32, i32, usize; real: f32, f64);

impl Value for bool {
    fn read(text: &str, _: Range) -> Option<Self> {
        spelling::switch(text)
    }
}

impl Value for String {
    fn read(text: &str, range: Range) -> Option<Self> {
        let Range::Choice(words) = range else { return Some(text.to_owned()) };
        words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|&word| word.to_owned())
    }
}

/// A built-in player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Uniform over the legal moves that fill no own eye.
    Random,
    /// Plays by the move weights, with no search.
    Heuristic,
    /// Monte Carlo tree search.
    Mcts,
    /// The same search, with a network in place of playouts.
    Net,
    /// That search with a frozen network, made to play at a given rank.
    Rank,
}

impl Kind {
    pub(crate) fn has_network(self) -> bool {
        matches!(self, Kind::Net | Kind::Rank)
    }
}

/// How a playout chooses its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Policy {
    /// Uniformly, among the legal moves that fill no own eye.
    Light,
    /// By tactics and shape.
    Pattern,
}

/// What gives a search by playouts its priors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum PriorSource {
    /// The network, unless the player has weights of its own, a rank or light playouts.
    Auto,
    /// A small built-in network.
    Network,
    /// The move [`Weights`](crate::Weights).
    Weights,
}

/// The instruction set that plays light playouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest that the processor has.
    Auto,
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// Whatever vectors the compiler's target has, such as NEON on Arm.
    Portable,
    /// No vectors.
    Scalar,
}

/// What a network in KataGo's format computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// 16-bit integers, which are faster.
    Integer,
    /// 32-bit floats, as in the file.
    Float,
}

/// A built-in [`Selection`](crate::Selection).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Select {
    /// RAVE with priors and progressive widening.
    Rave,
    /// UCB1, with no priors.
    Uct,
    /// AlphaZero's rule.
    Puct,
    /// Sequential halving at the root, with completed values.
    Gumbel,
}

/// Makes an enum a parameter's type, whose error offers the nearest word.
macro_rules! choices {
    ($($type:ident: $noun:literal),+) => {$(
        impl $type {
            /// The words that `FromStr` reads and `Display` prints.
            pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;
        }

        impl FromStr for $type {
            type Err = ParamError;

            fn from_str(text: &str) -> Result<Self, ParamError> {
                let place = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
                place.map(|place| <Self as VariantArray>::VARIANTS[place]).ok_or_else(|| {
                    let problem = format!("there is no {} `{text}`", $noun);
                    let choices = format!("it is {}", Range::Choice(Self::NAMES));
                    ParamError::new(problem, text, Self::NAMES.iter().copied(), &choices)
                })
            }
        }

        impl Value for $type {
            fn read(text: &str, _: Range) -> Option<Self> {
                text.parse().ok()
            }
        }
    )+};
}

choices!(Kind: "built-in player", Policy: "policy", PriorSource: "source of priors", Kernel: "kernel", Precision: "precision", Select: "selection rule");
