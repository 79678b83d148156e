//! The eight points around a point, as one number that indexes a table.

use oteai_core::{Point, Size};

use super::spot::{Cell, Grid, Spot};

const DIGITS: [u16; 8] = [1, 3, 9, 27, 81, 243, 729, 2187];
const PER_PLACE: u16 = 6561;

#[inline(always)]
const fn word([a, b, c, d]: [u16; 4]) -> u64 {
    a as u64 | (b as u64) << 16 | (c as u64) << 32 | (d as u64) << 48
}

/// One base-3 digit for each surrounding point, plus an offset for the sides that are off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Surround(u16);

impl Surround {
    /// Eight empty points.
    pub(super) const NOTHING: Surround = Surround(0);
    /// Stands for a point that is not empty. No board shows it.
    pub(super) const TAKEN: Surround = Surround(u16::MAX);

    /// The surround of a point on an empty board.
    pub(super) fn empty(size: Size, point: Point) -> Surround {
        let side = |at: usize| if at == 0 { 1 } else { 2 * u16::from(at == size.get() - 1) };
        Surround((3 * side(point.row()) + side(point.col())) * PER_PLACE)
    }

    /// Tells the points around a spot of a new stone (`change` is its cell) or a lost one (minus it).
    #[inline(always)]
    pub(super) fn change_all(grid: &mut Grid<Surround>, spot: Spot, change: i64) {
        // Each point sees the spot in the opposite direction. No digit carries, so a row of four
        // is one addition.
        const STEPS: [u64; 3] = {
            let [a, b, c, d, e, f, g, h] = DIGITS;
            [word([h, g, f, 0]), word([e, 0, d, 0]), word([c, b, a, 0])]
        };
        for (row, steps) in STEPS.into_iter().enumerate() {
            let row = grid.row_mut(spot, row);
            let sum = word(row.map(|surround| surround.0))
                .wrapping_add(steps.wrapping_mul(change as u64));
            *row = [0, 16, 32, 48].map(|shift| Surround((sum >> shift) as u16));
        }
    }

    /// `TAKEN` if the mask is, and itself if the mask is `NOTHING`.
    #[inline(always)]
    pub(super) fn under(self, mask: Surround) -> Surround {
        Surround(self.0 | mask.0)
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
