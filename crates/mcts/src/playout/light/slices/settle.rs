//! The work between rounds: noting who played first, and filling the eyes of immortal chains, by the
//! method and for the reason that `rows::settle` gives.

use super::eyes::Eyes;
use super::{Lanes, STATE_BITS, Slices};

impl<L: Lanes> Slices<L> {
    #[inline(always)]
    pub(super) fn settle(&mut self) {
        self.deal_eyes();
        self.flood_heaps::<false>();
        self.flood_heaps::<true>();
        let (size, black) = (self.size(), self.black);
        // A stalled game's flood holds only as long as its board stays the same.
        let filling = self.stalled.not();
        for row in 1..size + 1 {
            for col in 0..size {
                // One neighbour of such an eye is as good as all four, for they are one chain.
                let next = if row < size { row + 1 } else { row - 1 };
                let immortal = self.floods[0][next][col] & self.floods[1][next][col];
                let filled =
                    (self.heaps[0][row][col] | self.heaps[1][row][col]) & immortal & filling;
                let (own, enemy) = (self.own[row][col], self.enemy[row][col]);
                let seen = self.firsts[0][row][col] | self.firsts[1][row][col];
                let stones = [black.pick(own, enemy), black.pick(enemy, own)];
                for (first, stones) in self.firsts.iter_mut().zip(stones) {
                    first[row][col] = first[row][col] | (stones | filled).without(seen);
                }
                let is_own = self.own[next][col];
                (self.own[row][col], self.enemy[row][col]) =
                    (own | (filled & is_own), enemy | filled.without(is_own));
                let immortal = (self.floods[0][row][col] & self.floods[1][row][col]) | filled;
                self.mortal[row][col] = immortal.not();
            }
        }
    }

    /// Deals both sides' eyes, those whose diagonals join their neighbours, into two heaps at random.
    #[inline(always)]
    fn deal_eyes(&mut self) {
        let (size, deal) = (self.size(), self.stream.next());
        for row in 1..size + 1 {
            let mut own = Eyes::<L, true>::new(&self.own, &self.enemy, row, size);
            let mut enemy = Eyes::<L, true>::new(&self.enemy, &self.own, row, size);
            for col in 0..size {
                let eye = (own.at(col) | enemy.at(col))
                    .without(self.own[row][col] | self.enemy[row][col]);
                let side = deal[col] ^ deal[STATE_BITS / 2 + row - 1];
                (self.heaps[0][row][col], self.heaps[1][row][col]) =
                    (eye & side, eye.without(side));
            }
        }
    }

    /// One sweep of both floods. The forward one starts them, from the eyes and the immortal stones.
    #[inline(always)]
    fn flood_heaps<const BACK: bool>(&mut self) {
        let size = self.size();
        for step in 0..size {
            let (row, before) =
                if BACK { (size - step, size - step + 1) } else { (step + 1, step) };
            let (mut last_own, mut last_enemy, mut last) = (L::ZERO, L::ZERO, [L::ZERO; 2]);
            for step in 0..size {
                let col = if BACK { size - 1 - step } else { step };
                let (own, enemy) = (self.own[row][col], self.enemy[row][col]);
                let along = (own & last_own) | (enemy & last_enemy);
                let across = (own & self.own[before][col]) | (enemy & self.enemy[before][col]);
                for (heap, flood) in self.floods.iter_mut().enumerate() {
                    let seed = if BACK {
                        flood[row][col]
                    } else {
                        self.heaps[heap][row - 1][col]
                            | self.heaps[heap][row + 1][col]
                            | self.mortal[row][col].not()
                    };
                    last[heap] = (seed | (flood[before][col] & across)) | (last[heap] & along);
                    flood[row][col] = last[heap];
                }
                (last_own, last_enemy) = (own, enemy);
            }
        }
    }
}
