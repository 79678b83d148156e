//! Ladders on sets of points, read move for move as `position::ladder` reads them.

use super::points::{Packed, Points};
use crate::position::LADDER_MOVES;

/// The prey's stones are those of the real board, and the hunters' include those played while reading.
#[derive(Clone, Copy)]
pub(super) struct Ladder<const SIDE: usize> {
    prey: Packed<SIDE>,
    hunters: Packed<SIDE>,
    empty: Packed<SIDE>,
}

impl<const SIDE: usize> Ladder<SIDE> {
    #[inline(always)]
    pub(super) fn new(prey: Packed<SIDE>, hunters: Packed<SIDE>, empty: Packed<SIDE>) -> Self {
        Ladder { prey, hunters, empty }
    }

    /// Whether a chain in atari is still caught after it extends to its liberty.
    #[inline(always)]
    pub(super) fn extension_fails(self, exit: Packed<SIDE>) -> bool {
        self.is_caught_after(exit, &mut { LADDER_MOVES })
    }

    /// Whether an atari at `point`, which leaves the hunter two liberties, catches a chain whose other liberty is `exit`.
    #[inline(always)]
    pub(super) fn atari_catches(self, point: Packed<SIDE>, exit: Packed<SIDE>) -> bool {
        self.with_hunter(point).extension_fails(exit)
    }

    #[inline(always)]
    fn with_hunter(self, point: Packed<SIDE>) -> Self {
        Ladder { hunters: self.hunters | point, empty: self.empty ^ point, ..self }
    }

    #[inline(always)]
    fn is_caught_after(mut self, exit: Packed<SIDE>, budget: &mut u32) -> bool {
        if *budget == 0 {
            return false;
        }
        (*budget, self.empty) = (*budget - 1, self.empty ^ exit);
        // The prey was in atari, so all its liberties now come by way of the new stone.
        let liberties = exit.liberties(self.prey, self.empty, 3);
        match liberties.count() {
            0 | 1 => self.hunters_have(exit, 1),
            2 => self.hunters_have(exit, 2) && self.either_works(liberties, budget),
            _ => false,
        }
    }

    #[inline(never)]
    fn either_works(self, liberties: Packed<SIDE>, budget: &mut u32) -> bool {
        let [a, b] = liberties.in_order();
        crate::kernel::fastest(
            #[inline(always)]
            || {
                for (point, exit) in [(a, b), (b, a)] {
                    let after = self.with_hunter(point);
                    if after.hunter_has(point, 2) && after.is_caught_after(exit, budget) {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Whether every hunter that touches this stone has so many liberties.
    #[inline(always)]
    fn hunters_have(self, stone: Packed<SIDE>, least: u16) -> bool {
        let breathing = if least == 1 { self.empty.beside() } else { self.empty.beside_twice() };
        let mut doubtful = (stone.beside() & self.hunters).less(breathing);
        while doubtful.any() && self.hunter_has(doubtful.lowest(), least) {
            doubtful = doubtful ^ doubtful.lowest();
        }
        !doubtful.any()
    }

    #[inline(always)]
    fn hunter_has(self, stone: Packed<SIDE>, least: u16) -> bool {
        stone.liberties(self.hunters, self.empty, least).count() >= least
    }
}
