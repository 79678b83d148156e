//! The side of a square board.

use std::{fmt, str::FromStr};

use crate::{Bitset, ParseError, Point};

/// A board size from 2 to 19. Prints as `9`; also reads `9x9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size(u8);

impl Size {
    /// The smallest board, 2x2.
    pub const MIN: Size = Size(2);
    /// The full board, 19x19.
    pub const MAX: Size = Size(19);

    /// A board with this many lines each way.
    pub fn new(lines: u8) -> Result<Size, ParseError> {
        if (Size::MIN.0..=Size::MAX.0).contains(&lines) {
            Ok(Size(lines))
        } else {
            Err(refusal(&lines.to_string()))
        }
    }

    /// Every size, smallest first.
    pub fn all() -> impl Iterator<Item = Size> {
        (Size::MIN.0..=Size::MAX.0).map(Size)
    }

    /// The number of lines each way.
    #[inline]
    pub const fn get(self) -> usize {
        self.0 as usize
    }

    /// The number of points on the board.
    #[inline]
    pub const fn points(self) -> usize {
        self.get() * self.get()
    }

    /// Whether the point is on a board of this size.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        point.col() < self.get() && point.row() < self.get()
    }

    /// Every point of the board.
    #[inline]
    pub fn area(self) -> Bitset {
        static AREAS: [Bitset; 20] = {
            let mut areas = [Bitset::EMPTY; 20];
            let mut size = 0;
            while size < areas.len() {
                areas[size] = Bitset::square(size);
                size += 1;
            }
            areas
        };
        AREAS[self.get()]
    }

    /// The two to four points next to this one.
    #[inline]
    pub fn neighbors(self, point: Point) -> impl Iterator<Item = Point> {
        self.steps(point, [(-1, 0), (1, 0), (0, -1), (0, 1)])
    }

    /// The one to four points diagonally next to this one.
    #[inline]
    pub fn diagonals(self, point: Point) -> impl Iterator<Item = Point> {
        self.steps(point, [(-1, -1), (1, -1), (-1, 1), (1, 1)])
    }

    #[inline]
    fn steps(self, from: Point, steps: [(isize, isize); 4]) -> impl Iterator<Item = Point> {
        steps.into_iter().filter_map(move |(right, up)| {
            let col = from.col().wrapping_add_signed(right);
            let row = from.row().wrapping_add_signed(up);
            (col < self.get() && row < self.get()).then(|| Point::new(col, row))
        })
    }
}

fn refusal(text: &str) -> ParseError {
    ParseError::new(text, "a supported board size", "boards are square, from 2 to 19")
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (width, height) = text.split_once(['x', 'X', '×', ':']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse::<u8>()) {
            (Ok(width), Ok(height)) if width == height => Size::new(width),
            _ => Err(refusal(text)),
        }
    }
}
