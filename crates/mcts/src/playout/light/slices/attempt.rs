//! The light playout, one move attempt at a time in every game.
//!
//! An attempt draws a point that is empty, no own eye and not barred, puts a stone there and floods
//! life from the liberties, once forward and once back. Enemy stones that the finished flood misses
//! are captured. If it misses only own stones the move is a suicide, and the point is barred. A game
//! whose flood needs longer is stalled, and goes on with it in the next attempt: among hundreds of
//! games there is always such a one, and the others must not wait for it.

use super::draw::add;
use super::eyes::Eyes;
use super::near::{Near, take_in, within_one};
use super::{Lanes, MOST_LINES, Slices};
use crate::playout::MOVES_PER_POINT;

impl<L: Lanes> Slices<L> {
    #[inline(always)]
    pub(super) fn attempt(&mut self, size: usize) {
        self.find_choices(size);
        let passes = self.playing.without(self.draw(size) | self.stalled);
        let tried = self.sweep_forward(size);
        let (near, frontier) = self.sweep_back(size);

        // A lone stone with no liberty among living enemies needs no finished flood.
        let in_doubt = near.victim | (near.stone_unreached & near.friend);
        self.stalled = in_doubt & frontier;
        let captures = near.victim.without(self.stalled);
        let suicide = near.stone_unreached.without(self.stalled | captures);
        let legal = passes | tried.without(self.stalled | suicide);
        let took_one = self.commit(size, legal, captures);
        self.barring = legal.not() | (took_one & near.stone_unreached.without(near.friend));

        self.black = self.black ^ legal;
        add(&mut self.moves, [legal]);
        self.playing = self.playing.without((passes & self.passed) | self.at_limit(size));
        self.passed = passes | self.passed.without(legal);
    }

    /// The games that have had all their moves. No earlier count has all the ones of the limit.
    #[inline(always)]
    fn at_limit(&self, size: usize) -> L {
        let (mut ones, mut games) = (MOVES_PER_POINT * size * size, L::splat(!0));
        while ones != 0 {
            games = games & self.moves[ones.trailing_zeros() as usize];
            ones &= ones - 1;
        }
        games
    }

    #[inline(always)]
    pub(super) fn find_choices(&mut self, size: usize) {
        let barring = self.barring;
        for row in 1..size + 1 {
            let mut eyes = Eyes::<L, false>::new(&self.own, &self.enemy, row, size);
            for col in 0..size {
                let closed = self.own[row][col] | self.enemy[row][col] | eyes.at(col);
                self.choices[row][col] = (self.choices[row][col] | barring.not()).without(closed);
            }
        }
    }

    /// Puts the stone on the board, a row ahead of the flood. Returns the games that have one.
    #[inline(always)]
    fn sweep_forward(&mut self, size: usize) -> L {
        let (afresh, mut tried) = (self.stalled.not(), L::ZERO);
        for col in 0..size {
            self.own[1][col] = self.own[1][col] | (self.rows[1] & self.columns[col]);
        }
        // Life flows between two points if both are own, neither is, or the first is empty.
        let mut shut_below = [L::splat(!0); MOST_LINES];
        for row in 1..size + 1 {
            let (mut own, mut shut_left) = (self.own[row][0], L::splat(!0));
            let (mut stone, row_above) = (own | self.enemy[row][0], self.rows[row + 1]);
            tried = tried | self.rows[row];
            for (col, shut_below) in shut_below[..size].iter_mut().enumerate() {
                let own_right = self.own[row][col + 1];
                let stone_right = own_right | self.enemy[row][col + 1];
                let own_above = self.own[row + 1][col] | (row_above & self.columns[col]);
                self.own[row + 1][col] = own_above;
                let crowded = stone & stone_right & (own_above | self.enemy[row + 1][col]);
                let unknown = self.mortal[row][col] & (self.unreached[row][col] | afresh);
                let unreached = (crowded & unknown & *shut_below) & shut_left;
                self.unreached[row][col] = unreached;
                shut_left = unreached | ((own ^ own_right) & stone);
                *shut_below = unreached | ((own ^ own_above) & stone);
                (own, stone) = (own_right, stone_right);
            }
        }
        tried
    }

    /// Also returns the games that have stones which the flood could still enter.
    #[inline(always)]
    fn sweep_back(&mut self, size: usize) -> (Near<L>, L) {
        let zero = L::ZERO;
        let (mut windows, mut frontier) = ([[[zero; 3]; 3]; 2], zero);
        let mut close_columns = [zero; MOST_LINES];
        for (col, close) in close_columns[..size].iter_mut().enumerate() {
            *close = within_one(&self.columns, col);
        }
        for row in (1..size + 1).rev() {
            let (mut own_right, mut right) = (self.own[row][size - 1].not(), L::splat(!0));
            let (mut seen, mut forks) = ([[zero; 3]; 2], zero);
            for col in (0..size).rev() {
                let (own, above) = (self.own[row][col], self.unreached[row + 1][col]);
                let (cut_right, cut_above) = (own ^ own_right, own ^ self.own[row + 1][col]);
                let unreached =
                    (self.unreached[row][col] & (above | cut_above)) & (right | cut_right);
                self.unreached[row][col] = unreached;
                // The forward sweep left only this: life comes in from one side, and misses the other.
                forks = forks | (right ^ above).without(cut_right | cut_above);
                let close = close_columns[col];
                seen = [take_in(seen[0], own & close), take_in(seen[1], unreached & close)];
                (own_right, right) = (own, unreached);
            }
            let close = within_one(&self.rows, row);
            for (window, seen) in windows.iter_mut().zip(seen) {
                for (cell, seen) in window[row % 3].iter_mut().zip(seen) {
                    *cell = *cell | (seen & close);
                }
            }
            if row < size {
                frontier = frontier | forks;
            }
        }
        (Near::new(&windows, &self.rows, &self.columns), frontier)
    }

    /// Makes the legal moves and hands the turn over; takes the other stones back, and bars their
    /// points. Returns the games in which one stone was captured.
    #[inline(always)]
    fn commit(&mut self, size: usize, legal: L, captures: L) -> L {
        let (mut one, mut more) = (L::ZERO, L::ZERO);
        for row in 1..size + 1 {
            let undone = self.rows[row].without(legal);
            for col in 0..size {
                let (own, enemy) = (self.own[row][col], self.enemy[row][col]);
                let taken = enemy & self.unreached[row][col] & captures;
                let (gone, swap) = (taken | (undone & self.columns[col]), (own | enemy) & legal);
                (self.own[row][col], self.enemy[row][col]) = (own ^ swap ^ gone, enemy ^ swap);
                self.choices[row][col] = (self.choices[row][col] | legal).without(gone);
                (one, more) = (one | taken, more | (one & taken));
            }
        }
        one.without(more)
    }
}
