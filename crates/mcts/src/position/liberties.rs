//! A chain's liberties in one word.

use super::spot::{CELLS, Grid, Spot};

const SUM_SHIFT: u32 = 16;
const SQUARES_SHIFT: u32 = 34;

/// The count of a chain's liberties, their sum and the sum of their squares. One addition updates
/// all three, and they give back the liberties themselves when there are one or two.
#[derive(Clone, Copy, Default)]
pub(super) struct Liberties(u64);

static SINGLE: Grid<u64> = {
    let mut words = [0; CELLS];
    let mut spot = 0;
    while spot < CELLS as u64 {
        words[spot as usize] = 1 | spot << SUM_SHIFT | (spot * spot) << SQUARES_SHIFT;
        spot += 1;
    }
    Grid(words)
};

impl Liberties {
    // The condition is a mask, not a branch: in a playout it is as good as random.
    #[inline(always)]
    pub(super) fn add_if(&mut self, condition: bool, spot: Spot) {
        self.0 = self.0.wrapping_add(SINGLE[spot] & u64::from(condition).wrapping_neg());
    }

    #[inline(always)]
    pub(super) fn remove_if(&mut self, condition: bool, spot: Spot) {
        self.0 = self.0.wrapping_sub(SINGLE[spot] & u64::from(condition).wrapping_neg());
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0 as u32 & ((1 << SUM_SHIFT) - 1)
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        // Only sums of one or two liberties are read, and those fit in 16 bits.
        self.0 as u32 >> SUM_SHIFT
    }

    #[inline(always)]
    pub(super) fn only(self) -> Spot {
        Spot(self.sum() as u16)
    }

    #[inline(always)]
    pub(super) fn other_than(self, spot: Spot) -> Spot {
        Spot((self.sum() as u16).wrapping_sub(spot.0))
    }

    #[inline(always)]
    pub(super) fn both(self) -> [Spot; 2] {
        // (a - b)² = 2 (a² + b²) - (a + b)²
        let sum = self.sum();
        let gap = ((2 * (self.0 >> SQUARES_SHIFT) as u32 - sum * sum) as f32).sqrt() as u32;
        [Spot(((sum - gap) / 2) as u16), Spot(((sum + gap) / 2) as u16)]
    }
}
