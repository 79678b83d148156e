//! The eight points around a point, as one number that indexes a table.

use oteai_core::{Point, Size};

use super::spot::{Cell, Spot};

const DIGITS: [u16; 8] = [1, 3, 9, 27, 81, 243, 729, 2187];
const PER_PLACE: u16 = 6561;

/// One base-3 digit for each surrounding point, plus an offset for the sides that are off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Surround(u16);

impl Surround {
    /// Eight empty points. With no last move among them, every answer to it weighs nothing.
    pub(crate) const NOTHING: Surround = Surround(0);

    /// The surround of a point on an empty board.
    pub(super) fn empty(size: Size, point: Point) -> Surround {
        let side = |at: usize| if at == 0 { 1 } else { 2 * u16::from(at == size.get() - 1) };
        Surround((3 * side(point.row()) + side(point.col())) * PER_PLACE)
    }

    /// Adds a stone (`change` is its cell) or removes one (minus its cell) in a direction.
    #[inline(always)]
    pub(super) fn shift(&mut self, direction: usize, change: u16) {
        self.0 = self.0.wrapping_add(DIGITS[direction].wrapping_mul(change));
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Every surround that a board can show, with its cells in the order of [`Spot::AROUND`].
    pub(crate) fn all() -> impl Iterator<Item = (Surround, [Cell; 8])> {
        (0..9 * PER_PLACE).filter_map(|code| {
            let (place, stones) = (code / PER_PLACE, code % PER_PLACE);
            let off = |side: u16, step: i8| (side, step) == (1, -1) || (side, step) == (2, 1);
            let mut cells = [Cell::Empty; 8];
            for (direction, &(col, row)) in Spot::AROUND.iter().enumerate() {
                cells[direction] = match (
                    off(place % 3, col) || off(place / 3, row),
                    stones / DIGITS[direction] % 3,
                ) {
                    (true, 0) => Cell::Frame,
                    (true, _) => return None,
                    (false, digit) => [Cell::Empty, Cell::Black, Cell::White][usize::from(digit)],
                };
            }
            Some((Surround(code), cells))
        })
    }
}
