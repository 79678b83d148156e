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

/// What was read for one chain. It holds until one of the points that were `seen` changes.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading<const SIDE: usize> {
    pub(super) chain: Packed<SIDE>,
    pub(super) seen: Packed<SIDE>,
    /// The ataris that catch it, if it has two liberties.
    pub(super) ataris: Packed<SIDE>,
    pub(super) is_caught: bool,
    /// The moves that may still be read in one ladder.
    budget: u32,
}

impl<const SIDE: usize> Ladder<SIDE> {
    #[inline(always)]
    pub(super) fn new(prey: Packed<SIDE>, hunters: Packed<SIDE>, empty: Packed<SIDE>) -> Self {
        Ladder { prey, hunters, empty }
    }

    /// Reads a chain that has one liberty or two.
    #[inline(always)]
    pub(super) fn read(self, chain: Packed<SIDE>, liberties: Packed<SIDE>) -> Reading<SIDE> {
        let seen = chain | chain.beside();
        let mut reading = Reading { chain, seen, budget: LADDER_MOVES, ..Reading::default() };
        if liberties.is_one() {
            reading.is_caught = self.is_caught_after(liberties, &mut reading);
            return reading;
        }
        for point in [liberties.lowest(), liberties ^ liberties.lowest()] {
            reading.budget = LADDER_MOVES;
            let catches = self.atari_catches(point, liberties ^ point, &mut reading);
            reading.ataris = reading.ataris | point.only_if(catches);
        }
        Reading { is_caught: reading.ataris.any(), ..reading }
    }

    /// Whether an atari at `point` leaves the hunter two liberties, and catches a chain whose other liberty is `exit`.
    #[inline(always)]
    fn atari_catches(
        self,
        point: Packed<SIDE>,
        exit: Packed<SIDE>,
        reading: &mut Reading<SIDE>,
    ) -> bool {
        let after = Ladder { hunters: self.hunters | point, empty: self.empty ^ point, ..self };
        after.hunter_has(point, 2, reading) && after.is_caught_after(exit, reading)
    }

    /// Whether a chain in atari is still caught after it extends to its liberty.
    #[inline(always)]
    fn is_caught_after(mut self, exit: Packed<SIDE>, reading: &mut Reading<SIDE>) -> bool {
        if reading.budget == 0 {
            return false;
        }
        (reading.budget, self.empty) = (reading.budget - 1, self.empty ^ exit);
        // The prey was in atari, so all its liberties now come by way of the new stone.
        let liberties = exit.liberties(self.prey, self.empty, 3, &mut reading.seen);
        match liberties.count() {
            0 | 1 => self.hunters_have(exit, 1, reading),
            2 => self.hunters_have(exit, 2, reading) && self.either_works(liberties, reading),
            _ => false,
        }
    }

    #[inline(never)]
    fn either_works(self, liberties: Packed<SIDE>, reading: &mut Reading<SIDE>) -> bool {
        let [a, b] = liberties.in_order();
        crate::kernel::fastest(
            #[inline(always)]
            || {
                for (point, exit) in [(a, b), (b, a)] {
                    if self.atari_catches(point, exit, reading) {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// Whether every hunter that touches this stone has so many liberties.
    #[inline(always)]
    fn hunters_have(self, stone: Packed<SIDE>, least: u16, reading: &mut Reading<SIDE>) -> bool {
        let breathing = if least == 1 { self.empty.beside() } else { self.empty.beside_twice() };
        let touching = stone.beside() & self.hunters;
        reading.seen = reading.seen | (touching.beside() & self.empty);
        let mut doubtful = touching.less(breathing);
        while doubtful.any() && self.hunter_has(doubtful.lowest(), least, reading) {
            doubtful = doubtful ^ doubtful.lowest();
        }
        !doubtful.any()
    }

    #[inline(always)]
    fn hunter_has(self, stone: Packed<SIDE>, least: u16, reading: &mut Reading<SIDE>) -> bool {
        stone.liberties(self.hunters, self.empty, least, &mut reading.seen).count() >= least
    }
}
