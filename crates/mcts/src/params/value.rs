//! The types that parameters have, and reading them from text.

use std::fmt::{self, Display};
use std::str::FromStr;

use oteai_core::spelling::nearest;

use super::Range;

/// A name or value that no built-in player understands.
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

pub(super) trait Value: Sized + Display {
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
    let digits = text.replace('_', "");
    // An exponent, not a product, so that 1.1k is exactly 1100.
    let value: f64 = match (digits.strip_suffix(['k', 'K']), digits.strip_suffix(['m', 'M'])) {
        (Some(thousands), _) => format!("{}e3", thousands.trim_end()),
        (_, Some(millions)) if matches!(range, Range::Int { .. }) => {
            format!("{}e6", millions.trim_end())
        }
        _ => digits,
    }
    .parse()
    .ok()?;
    match range {
        Range::Int { min, max } => {
            value.fract() == 0.0 && (min as f64..=max as f64).contains(&value)
        }
        Range::Real { min, max } => (min..=max).contains(&value),
        _ => false,
    }
    .then_some(value)
}

impl Value for u32 {
    fn read(text: &str, range: Range) -> Option<Self> {
        number(text, range).map(|value| value as u32)
    }
}

impl Value for f32 {
    fn read(text: &str, range: Range) -> Option<Self> {
        number(text, range).map(|value| value as f32)
    }
}

impl Value for bool {
    fn read(text: &str, _: Range) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }
}

impl Value for String {
    fn read(text: &str, _: Range) -> Option<Self> {
        Some(text.to_owned())
    }
}

macro_rules! words {
    ($(#[doc = $doc:literal] $type:ident, $noun:literal { $(#[doc = $about:literal] $variant:ident = $word:literal,)* })*) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = $about] $variant,)*
        }

        impl $type {
            /// The words that `FromStr` reads and `Display` prints.
            pub const NAMES: &[&str] = &[$($word),*];
        }

        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $type {
            type Err = ParamError;

            fn from_str(text: &str) -> Result<Self, ParamError> {
                match text.trim().to_lowercase().as_str() {
                    $($word => Ok($type::$variant),)*
                    _ => {
                        let choices = format!("it is {}", Range::Choice(Self::NAMES));
                        Err(ParamError::new(format!("there is no {} `{text}`", $noun), text, Self::NAMES.iter().copied(), &choices))
                    }
                }
            }
        }

        impl Value for $type {
            fn read(text: &str, _: Range) -> Option<Self> {
                text.parse().ok()
            }
        }
    )*};
}

words! {
    /// A built-in player.
    Kind, "built-in player" {
        /// Uniform over the legal moves that fill no own eye.
        Random = "random",
        /// Plays by the move weights, with no search.
        Heuristic = "heuristic",
        /// Monte Carlo tree search.
        Mcts = "mcts",
    }

    /// How a playout chooses its moves.
    Policy, "policy" {
        /// Uniformly, among the legal moves that fill no own eye.
        Light = "light",
        /// By tactics and shape.
        Pattern = "pattern",
    }

    /// The instruction set that plays light playouts.
    Kernel, "kernel" {
        /// The fastest that the processor has.
        Auto = "auto",
        /// 512-bit vectors on x86-64.
        Avx512 = "avx512",
        /// 256-bit vectors on x86-64.
        Avx2 = "avx2",
        /// Whatever vectors the compiler's target has, such as NEON on Arm.
        Portable = "portable",
        /// No vectors.
        Scalar = "scalar",
    }
}
