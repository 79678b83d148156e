//! The names of points in a diagram.

use std::{fmt, str::FromStr};

use crate::point::letter_and_number;
use crate::{Move, ParseError, Point, Size};

/// How columns are lettered and rows are numbered. Prints and reads as `classic` or `gtp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinates {
    pub(super) skips_i: bool,
    pub(super) rows_run_down: bool,
}

impl Coordinates {
    /// Columns include i, and row 1 is on top.
    pub const CLASSIC: Coordinates = Coordinates { skips_i: false, rows_run_down: true };
    /// Columns skip I, and row 1 is at the bottom.
    pub const GTP: Coordinates = Coordinates { skips_i: true, rows_run_down: false };

    /// The letter of a column, counted from 0 on the left.
    pub fn column_letter(self, col: usize) -> char {
        let letter = char::from(b'A' + col as u8 + u8::from(self.skips_i && col >= 8));
        if self.rows_run_down { letter.to_ascii_lowercase() } else { letter }
    }

    /// The number of a row, counted from 0 at the bottom.
    pub fn row_number(self, row: usize, size: Size) -> usize {
        if self.rows_run_down { size.get().saturating_sub(row) } else { row + 1 }
    }

    /// The name of a move on a board of this size.
    pub fn name(self, mv: impl Into<Move>, size: Size) -> String {
        match mv.into() {
            Move::Play(point) => {
                format!("{}{}", self.column_letter(point.col()), self.row_number(point.row(), size))
            }
            Move::Pass => Move::Pass.to_string(),
        }
    }

    /// Reads `pass`, or a point on a board of this size, in either case.
    pub fn parse_move(self, text: &str, size: Size) -> Result<Move, ParseError> {
        if text.parse() == Ok(Move::Pass) {
            return Ok(Move::Pass);
        }
        let lines = || 0..size.get();
        let point = letter_and_number(text).and_then(|(letter, number)| {
            let is_column =
                |&col: &usize| self.column_letter(col).eq_ignore_ascii_case(&letter.into());
            let row = lines().find(|&row| self.row_number(row, size) == number)?;
            Some(Point::new(lines().find(is_column)?, row))
        });
        point.map(Move::Play).ok_or_else(|| {
            let (first, last) = (self.column_letter(0), self.column_letter(size.get() - 1));
            let gap = if self.skips_i && size.get() > 8 { " without I" } else { "" };
            let from = if self.rows_run_down { "top" } else { "bottom" };
            let advice = format!(
                "columns run from {first} to {last}{gap}, and rows from 1 at the {from} to {size}"
            );
            ParseError::new(text, "`pass` or a point on the board", advice)
        })
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match (self.rows_run_down, self.skips_i) {
            (true, false) => "classic",
            (false, true) => "gtp",
            (true, true) => "classic-without-i",
            (false, false) => "gtp-with-i",
        })
    }
}

impl FromStr for Coordinates {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        (0..4)
            .map(|bits| Coordinates { skips_i: bits & 1 != 0, rows_run_down: bits & 2 != 0 })
            .find(|known| known.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| ParseError::new(text, "a style of diagram", "write `classic` or `gtp`"))
    }
}
