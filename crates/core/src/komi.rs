//! White's compensation for moving second.

use std::{fmt, str::FromStr};

use crate::{ParseError, Size, parse};

/// Points added to White's score, in steps of a half. May be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Komi(i32);

impl Komi {
    /// No komi.
    pub const ZERO: Komi = Komi(0);
    /// More than any board can yield, even counting prisoners.
    const LARGEST: f64 = 1000.0;

    /// The komi of a game for which none is named: 0.5 with a handicap, and otherwise 7.5. The boards up
    /// to 5x5 are solved, and there it is Black's lead in area with best play.
    pub fn usual(size: Size, handicap: u32) -> Komi {
        Komi(match size.get() {
            _ if handicap > 0 => 1,
            2 => 2,
            3 => 18,
            4 => 4,
            5 => 50,
            _ => 15,
        })
    }

    /// A komi of half this many points.
    pub const fn from_half_points(half_points: i32) -> Komi {
        Komi(half_points)
    }

    /// A komi of this many points: a multiple of a half, from -1000 to 1000.
    pub fn from_points(points: f64) -> Result<Komi, ParseError> {
        let halves = points * 2.0;
        if points.abs() <= Komi::LARGEST && halves.fract() == 0.0 {
            Ok(Komi(halves as i32))
        } else {
            Err(refusal(&points.to_string()))
        }
    }

    /// Twice the komi, which is a whole number.
    #[inline]
    pub const fn half_points(self) -> i32 {
        self.0
    }

    /// The komi in points.
    #[inline]
    pub fn points(self) -> f64 {
        f64::from(self.0) / 2.0
    }
}

fn refusal(text: &str) -> ParseError {
    ParseError::new(text, "a komi", "write whole or half points from -1000 to 1000, as in 7 or 6.5")
}

impl fmt::Display for Komi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}

impl FromStr for Komi {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Komi::from_points(parse::digits(text).ok_or_else(|| refusal(text))?)
    }
}
