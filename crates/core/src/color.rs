//! The two sides.

use std::{fmt, str::FromStr};

use crate::ParseError;

/// The colour of a stone or a player. Prints as `black` or `white`; also reads `B` and `W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// Moves first in an even game.
    Black,
    /// Receives the komi.
    White,
}

impl Color {
    /// Black, then White.
    pub const BOTH: [Color; 2] = [Color::Black, Color::White];

    /// The other side.
    #[inline]
    pub const fn opponent(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }

    /// 0 for Black and 1 for White, to index a pair.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// `B` or `W`, as in SGF and results.
    pub const fn letter(self) -> char {
        ['B', 'W'][self.index()]
    }

    /// `Black` or `White`, for a sentence.
    pub const fn name(self) -> &'static str {
        ["Black", "White"][self.index()]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["black", "white"][self.index()])
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Color::Black),
            "w" | "white" => Ok(Color::White),
            _ => Err(ParseError::new(text, "a colour", "write `black` or `white`")),
        }
    }
}
