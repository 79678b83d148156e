//! Drawing one of each game's choices, with a random stream for each bit and sums digit by digit.

use super::{Lanes, Slices};
use crate::playout::light::stream::{RANK_BITS, STATE_BITS, TAPS, WORD_BITS};

/// The binary digits of a count of points in a row.
pub(super) const ROW_BITS: usize = 5;

/// The shift register of `stream`, with a vector for each of its bits.
pub(super) struct Stream<L>(pub(super) [L; STATE_BITS]);

impl<L: Lanes> Stream<L> {
    #[inline(always)]
    pub(super) fn next(&mut self) -> &[L; STATE_BITS] {
        for index in 0..STATE_BITS {
            for tap in TAPS {
                self.0[index] = self.0[index] ^ self.0[(index + tap) % STATE_BITS];
            }
        }
        &self.0
    }

    /// A uniform number below `count`, or seldom one that is not below it.
    #[inline(always)]
    pub(super) fn below(&mut self, count: [L; RANK_BITS]) -> [L; RANK_BITS] {
        let mut mask = count;
        subtract(&mut mask, [L::splat(!0)]);
        for digit in (1..RANK_BITS).rev() {
            mask[digit - 1] = mask[digit - 1] | mask[digit];
        }
        let (mut rank, mut found) = ([L::ZERO; RANK_BITS], L::ZERO);
        for bits in self.next().as_chunks::<WORD_BITS>().0 {
            let mut is_below = L::ZERO;
            for digit in 0..RANK_BITS {
                rank[digit] = found.pick(rank[digit], bits[digit] & mask[digit]);
                is_below = (rank[digit] ^ count[digit]).pick(count[digit], is_below);
            }
            found = is_below;
        }
        rank
    }
}

/// The low and the high digit of a sum of three bits.
#[inline(always)]
fn full_adder<L: Lanes>(a: L, b: L, c: L) -> (L, L) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

#[inline(always)]
pub(super) fn add<L: Lanes, const N: usize>(number: &mut [L], other: [L; N]) {
    let mut carry = L::ZERO;
    for (index, digit) in number.iter_mut().enumerate() {
        (*digit, carry) = if index < N {
            full_adder(*digit, other[index], carry)
        } else {
            (*digit ^ carry, *digit & carry)
        };
    }
}

/// Returns the games in which the number went below zero.
#[inline(always)]
fn subtract<L: Lanes, const N: usize>(number: &mut [L], other: [L; N]) -> L {
    let mut borrow = L::ZERO;
    for (index, digit) in number.iter_mut().enumerate() {
        (*digit, borrow) = if index < N {
            let differ = *digit ^ other[index];
            (differ ^ borrow, other[index].without(*digit) | borrow.without(differ))
        } else {
            (*digit ^ borrow, borrow.without(*digit))
        };
    }
    borrow
}

impl<L: Lanes> Slices<L> {
    /// Marks a choice in `rows` and `columns`; a stalled game keeps the one it has. Returns the games
    /// that have any choice.
    #[inline(always)]
    pub(super) fn draw(&mut self, size: usize) -> L {
        let mut total = [L::ZERO; RANK_BITS];
        for row in 1..size + 1 {
            let (line, mut count) = (&self.choices[row], [L::ZERO; ROW_BITS]);
            count[0] = line[0];
            for &[a, b, c, d] in &line[1..].as_chunks().0[..(size + 2) / 4] {
                let (ones, first) = full_adder(count[0], a, b);
                let (ones, second) = full_adder(ones, c, d);
                let (twos, fours) = full_adder(count[1], first, second);
                (count[0], count[1]) = (ones, twos);
                add(&mut count[2..], [fours]);
            }
            self.counts[row] = count;
            add(&mut total, count);
        }
        let mut any = L::ZERO;
        for digit in total {
            any = any | digit;
        }

        // Counting down passes zero once: at the chosen row, and then at the chosen column.
        let (mut rank, mut rest) = (self.stream.below(total), [L::ZERO; ROW_BITS]);
        let drawing = self.playing.without(self.stalled);
        for row in 1..size + 1 {
            let before = rank;
            let chosen = subtract(&mut rank, self.counts[row]) & drawing;
            for digit in 0..ROW_BITS {
                rest[digit] = rest[digit] | (before[digit] & chosen);
            }
            self.rows[row] = (self.rows[row] & self.stalled) | chosen;
        }
        for col in 0..size {
            let mut choice = L::ZERO;
            for row in 1..size + 1 {
                choice = choice | (self.choices[row][col] & self.rows[row]);
            }
            self.columns[col] = self.stalled.pick(self.columns[col], subtract(&mut rest, [choice]));
        }
        any
    }
}
