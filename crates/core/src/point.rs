//! Points and moves, spelled as GTP vertices.

use std::{fmt, str::FromStr};

use crate::ParseError;

/// GTP's column letters, which skip I.
const COLUMNS: &[u8; 19] = b"ABCDEFGHJKLMNOPQRST";

/// An intersection, counted from the lower left corner of a board of any size.
///
/// Prints and reads as a GTP vertex such as `D4`. Points sort row by row, from the bottom.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    row: u8,
    col: u8,
}

impl Point {
    /// The point in this column and row, both counted from 0.
    ///
    /// # Panics
    /// If it would be off a 19x19 board.
    #[inline]
    pub const fn new(col: usize, row: usize) -> Point {
        assert!(col < 19 && row < 19, "a point's column and row are below 19");
        Point { row: row as u8, col: col as u8 }
    }

    /// The column, 0 on the left.
    #[inline]
    pub const fn col(self) -> usize {
        self.col as usize
    }

    /// The row, 0 at the bottom.
    #[inline]
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The letter of the point's column in GTP.
    pub const fn column_letter(self) -> char {
        COLUMNS[self.col()] as char
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.column_letter(), self.row + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Splits `c11` into its letter, in upper case, and its number.
pub(crate) fn letter_and_number(text: &str) -> Option<(u8, usize)> {
    let (letter, digits) = text.trim().split_at_checked(1)?;
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((letter.as_bytes()[0].to_ascii_uppercase(), number))
}

impl FromStr for Point {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        letter_and_number(text)
            .and_then(|(letter, number)| {
                let col = COLUMNS.iter().position(|&column| column == letter)?;
                (1..=19).contains(&number).then(|| Point::new(col, number - 1))
            })
            .ok_or_else(|| {
                let advice = "write a column from A to T, without I, and a row, as in `D4`";
                ParseError::new(text, "a point", advice)
            })
    }
}

/// What a player does on a turn. Prints and reads as a GTP vertex or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Move {
    /// Put a stone here.
    Play(Point),
    /// Put no stone.
    Pass,
}

impl Move {
    /// Where the stone goes, unless this is a pass.
    #[inline]
    pub const fn point(self) -> Option<Point> {
        match self {
            Move::Play(point) => Some(point),
            Move::Pass => None,
        }
    }
}

impl From<Point> for Move {
    #[inline]
    fn from(point: Point) -> Move {
        Move::Play(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Play(point) => point.fmt(f),
            Move::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.trim().eq_ignore_ascii_case("pass") {
            Ok(Move::Pass)
        } else {
            text.parse().map(Move::Play)
        }
    }
}
