//! Reading ladders without changing the board. Stones are only added, and are kept in two sets: a
//! line in which the prey can capture is taken as an escape.

use oteai_core::Color;

use super::set::Set;
use super::{Position, Spot};
use crate::kernel;

/// Moves read before the prey is given the benefit of the doubt.
pub(crate) const LADDER_MOVES: u32 = 60;

struct Reader<'a> {
    position: &'a Position,
    prey: Color,
    budget: u32,
    /// The points played while reading, and those of them that the hunter played.
    filled: Set,
    hunters: Set,
}

impl Position {
    /// Whether this chain of `color`, in atari, is still caught after it extends.
    /// Captures that it could make at once are the caller's to check.
    pub(crate) fn extension_fails(&self, stone: Spot, color: Color) -> bool {
        Reader::new(self, color).is_caught_after(self.last_liberty(stone))
    }

    /// Whether an atari at `spot` catches this chain of `color`, which has two liberties.
    #[inline(always)]
    pub(crate) fn atari_catches(&self, stone: Spot, color: Color, spot: Spot) -> bool {
        let exit = self.other_liberty(stone, spot);
        (self.reach(exit, color) - Set::of(exit) - Set::of(spot)).len() < 3
            && Reader::new(self, color).atari_works(spot, exit)
            && self.counter_captures(stone, color.opponent()).is_empty()
    }
}

impl Reader<'_> {
    fn new(position: &Position, prey: Color) -> Reader<'_> {
        Reader { position, prey, budget: LADDER_MOVES, filled: Set::EMPTY, hunters: Set::EMPTY }
    }

    #[inline(always)]
    fn atari_works(&mut self, spot: Spot, exit: Spot) -> bool {
        let before = (self.filled, self.hunters);
        (self.filled, self.hunters) = (self.filled | Set::of(spot), self.hunters | Set::of(spot));
        let works = self.hunter_liberties(Set::of(spot)) >= 2 && self.is_caught_after(exit);
        (self.filled, self.hunters) = before;
        works
    }

    fn is_caught_after(&mut self, exit: Spot) -> bool {
        if self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        let before = self.filled;
        self.filled = before | Set::of(exit);
        let caught = kernel::fastest(
            #[inline(always)]
            || {
                // The prey was in atari, so all its liberties now come by way of the new stone.
                let liberties = self.position.reach(exit, self.prey) - self.filled;
                match liberties.len() {
                    0 | 1 => self.weakest_hunter(exit) > 0,
                    2 => {
                        let (a, b) = (liberties.first(), liberties.last());
                        self.weakest_hunter(exit) == 2
                            && (self.atari_works(a, b) || self.atari_works(b, a))
                    }
                    _ => false,
                }
            },
        );
        self.filled = before;
        caught
    }

    /// The fewest liberties, up to two, among the hunters that touch this stone.
    #[inline(always)]
    fn weakest_hunter(&self, stone: Spot) -> u32 {
        let mut fewest = 2;
        for next in stone.neighbours() {
            let chain = self.position.chain_of(next, self.prey.opponent());
            if chain.rank != 0 || !(chain.liberties & self.hunters).is_empty() {
                fewest = fewest.min(self.hunter_liberties(chain.liberties));
            }
        }
        fewest
    }

    /// The liberties, if under two, of a hunter that touches these points of the real board.
    #[inline(always)]
    fn hunter_liberties(&self, mut touched: Set) -> u32 {
        let mut unseen = self.hunters;
        loop {
            let (count, links) = ((touched - self.filled).len(), touched & unseen);
            if count >= 2 || links.is_empty() {
                return count;
            }
            let link = links.first();
            touched = touched | self.position.reach(link, self.prey.opponent());
            unseen = unseen - Set::of(link);
        }
    }
}
