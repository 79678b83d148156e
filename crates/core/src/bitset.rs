//! Sets of points, one machine word a row.

use std::{fmt, ops};

use crate::Point;

const ROWS: usize = 19;
const ROW_MASK: u32 = (1 << ROWS) - 1;

/// A set of points on a board of any size. Bit `c` of row `r` is the point in column `c`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitset([u32; ROWS]);

impl Bitset {
    /// No points.
    pub const EMPTY: Bitset = Bitset([0; ROWS]);

    pub(crate) const fn square(lines: usize) -> Bitset {
        let mut rows = [0; ROWS];
        let mut row = 0;
        while row < lines {
            rows[row] = (1 << lines) - 1;
            row += 1;
        }
        Bitset(rows)
    }

    /// The set with these rows, bottom first. Bits past column 18 are dropped.
    #[inline]
    pub fn from_rows(rows: [u32; ROWS]) -> Bitset {
        Bitset(rows.map(|row| row & ROW_MASK))
    }

    /// The points of one row, as bits.
    #[inline]
    pub const fn row(&self, row: usize) -> u32 {
        self.0[row]
    }

    /// Whether the point is in the set.
    #[inline]
    pub const fn contains(&self, point: Point) -> bool {
        self.0[point.row()] >> point.col() & 1 != 0
    }

    /// Adds a point.
    #[inline]
    pub const fn insert(&mut self, point: Point) {
        self.0[point.row()] |= 1 << point.col();
    }

    /// Takes a point out.
    #[inline]
    pub const fn remove(&mut self, point: Point) {
        self.0[point.row()] &= !(1 << point.col());
    }

    /// The number of points.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>() as usize
    }

    /// Whether there are no points.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    /// Whether the sets share a point.
    #[inline]
    pub fn intersects(&self, other: Bitset) -> bool {
        !(*self & other).is_empty()
    }

    /// Whether every point of this set is in the other.
    #[inline]
    pub fn is_subset(&self, other: Bitset) -> bool {
        (*self - other).is_empty()
    }

    /// The points, row by row from the bottom.
    #[inline]
    pub fn iter(&self) -> Points {
        Points { rest: *self, row: 0 }
    }

    /// The leftmost point of the lowest row.
    #[inline]
    pub fn first(&self) -> Option<Point> {
        self.iter().next()
    }

    /// Every point next to a point of the set. That may include points of the set, and points
    /// just off a board smaller than 19x19.
    #[inline]
    pub fn adjacent(&self) -> Bitset {
        let mut padded = [0; ROWS + 2];
        padded[1..=ROWS].copy_from_slice(&self.0);
        let mut rows = [0; ROWS];
        for row in 0..ROWS {
            rows[row] =
                (padded[row] | padded[row + 1] << 1 | padded[row + 1] >> 1 | padded[row + 2])
                    & ROW_MASK;
        }
        Bitset(rows)
    }

    /// The points of `within` that can be reached from this set's points in it, without leaving it.
    pub fn flood(&self, within: Bitset) -> Bitset {
        let seeds = *self & within;
        let rows = (0..ROWS).fold(0, |rows, row| rows | u32::from(seeds.0[row] != 0) << row);
        seeds.flood_from(rows, &within)
    }

    /// `rows` has a bit for each row from which the flood has yet to spread. So a small chain costs little.
    #[inline(always)]
    fn flood_from(mut self, mut rows: u32, within: &Bitset) -> Bitset {
        while rows != 0 {
            let row = (rows.trailing_zeros() as usize).min(ROWS - 1);
            rows &= rows - 1;
            let filled = fill_row(self.0[row], within.0[row]);
            self.0[row] = filled;
            for next in [row.saturating_sub(1), (row + 1).min(ROWS - 1)] {
                let new = filled & within.0[next] & !self.0[next];
                self.0[next] |= new;
                rows |= u32::from(new != 0) << next;
            }
        }
        self
    }

    /// The set's connected parts, in the order of their first points.
    pub fn components(&self) -> impl Iterator<Item = Bitset> + use<> {
        let mut rest = *self;
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let part = Bitset::from(first).flood_from(1 << first.row(), &rest);
            rest -= part;
            Some(part)
        })
    }
}

/// Spreads `seeds` left and right through the runs of `within` that hold them.
#[inline]
fn fill_row(seeds: u32, within: u32) -> u32 {
    // Adding a seed to its run carries to the run's end, so one addition fills upward.
    let mut filled = seeds | (within & !(within + seeds));
    let mut runs = within;
    for distance in [1, 2, 4, 8, 16] {
        filled |= filled >> distance & runs;
        runs &= runs >> distance;
    }
    filled
}

/// The points of a [`Bitset`], in order.
#[derive(Clone, Debug)]
pub struct Points {
    rest: Bitset,
    row: usize,
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        loop {
            let bits = self.rest.0.get_mut(self.row)?;
            if *bits != 0 {
                let col = bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                return Some(Point::new(col, self.row));
            }
            self.row += 1;
        }
    }
}

impl IntoIterator for Bitset {
    type Item = Point;
    type IntoIter = Points;

    #[inline]
    fn into_iter(self) -> Points {
        self.iter()
    }
}

impl From<Point> for Bitset {
    #[inline]
    fn from(point: Point) -> Bitset {
        let mut set = Bitset::EMPTY;
        set.insert(point);
        set
    }
}

impl FromIterator<Point> for Bitset {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Bitset {
        let mut set = Bitset::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl fmt::Debug for Bitset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign_op:ident $assign:ident, |$a:ident, $b:ident| $rows:expr) => {
        impl ops::$op for Bitset {
            type Output = Bitset;

            #[inline(always)]
            fn $method(mut self, other: Bitset) -> Bitset {
                // The compiler does not always inline `array::from_fn`.
                for row in 0..ROWS {
                    let ($a, $b) = (self.0[row], other.0[row]);
                    self.0[row] = $rows;
                }
                self
            }
        }

        impl ops::$assign_op for Bitset {
            #[inline]
            fn $assign(&mut self, other: Bitset) {
                *self = ops::$op::$method(*self, other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
