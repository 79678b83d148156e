//! The work between rounds: noting who played first, and filling the eyes of immortal chains.
//!
//! Late in a playout most attempts would be suicides in the other side's eyes. But a chain with two
//! eyes that it surrounds alone can never be captured, and its owner never fills them: nobody will
//! play there again. Filling them with its stones changes neither the game nor the count.

use super::Lanes;
use super::games::{Games, MOST_ROWS, Row, beside, fill_down, fill_up, full_row};

impl<L: Lanes> Games<L> {
    /// Deals the eyes into two heaps at random and floods from each. A stone that both floods reach
    /// has two eyes. What one round misses, a later one finds.
    #[inline(always)]
    pub(super) fn settle(&mut self, size: usize) {
        let mut eyes = [[L::ZERO; 2]; MOST_ROWS + 2];
        self.deal_eyes(size, &mut eyes);

        let mut floods = [[L::ZERO; 2]; MOST_ROWS];
        let (mut previous, mut own_before, mut enemy_before) = ([L::ZERO; 2], L::ZERO, L::ZERO);
        for index in 0..size {
            let row = &mut self.rows[index];
            row.links = (row.own & row.own.down(1)) | (row.enemy & row.enemy.down(1));
            row.cuts = L::splat(!0).without((row.own & own_before) | (row.enemy & enemy_before));
            for heap in 0..2 {
                // One neighbour of such an eye is as good as all four, for they are one chain.
                let seeds = eyes[index][heap] | eyes[index + 2][heap] | row.immortal;
                previous[heap] = fill_up(seeds | previous[heap].without(row.cuts), row.links);
            }
            (floods[index], own_before, enemy_before) = (previous, row.own, row.enemy);
        }

        let mut cuts = L::splat(!0);
        for index in (0..size).rev() {
            let row = &mut self.rows[index];
            for heap in 0..2 {
                previous[heap] = fill_down(
                    floods[index][heap] | previous[heap].without(cuts),
                    row.links,
                    L::BITS.ilog2(),
                );
            }
            (row.immortal, cuts) = (previous[0] & previous[1], row.cuts);
        }

        // A stalled lane's flood holds only as long as its board stays the same.
        let (black, stalled) = (self.black, self.stalled);
        for index in 0..size {
            let Row { own, immortal, .. } = self.rows[beside(index, size).1];
            let filled = ((eyes[index + 1][0] | eyes[index + 1][1]) & immortal).without(stalled);
            let row = &mut self.rows[index];
            let stones = row.own | row.enemy;
            let new = stones.without(row.black_first | row.white_first | row.filled);
            let new_black = new & (row.enemy ^ (stones & black));
            (row.black_first, row.white_first) =
                (row.black_first | new_black, row.white_first | (new ^ new_black));
            (row.own, row.enemy) = (row.own | (filled & own), row.enemy | filled.without(own));
            (row.immortal, row.filled) = (row.immortal | filled, row.filled | filled);
        }
    }

    /// Finds both sides' eyes whose diagonals join all their neighbours into one chain. Row `r` of
    /// the board goes to `eyes[r + 1]`.
    #[inline(always)]
    fn deal_eyes(&mut self, size: usize, eyes: &mut [[L; 2]; MOST_ROWS + 2]) {
        let (full, [a, b, c, d]) = (full_row::<L>(size), self.streams.next());
        let [by_column, mut by_row] =
            if L::BITS == 16 { [a, c] } else { [a | b.up(16), c | d.up(16)] };
        for index in 0..size {
            let (before, after) = beside(index, size);
            let (a, row, c) = (&self.rows[before], &self.rows[index], &self.rows[after]);
            let own =
                super::games::eyes(size, [a.own, row.own, c.own], [full ^ a.own, full ^ c.own]);
            let enemy = super::games::eyes(
                size,
                [a.enemy, row.enemy, c.enemy],
                [full ^ a.enemy, full ^ c.enemy],
            );
            let both = (own | enemy).without(row.own | row.enemy);
            let deal = by_column ^ L::ZERO.minus(by_row & L::splat(1));
            by_row = by_row.down(1);
            eyes[index + 1] = [both & deal, both.without(deal)];
        }
    }
}
