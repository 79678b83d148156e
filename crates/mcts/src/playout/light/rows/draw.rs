//! A random stream in each lane, and drawing a point with it.

use super::Lanes;
use crate::random::Random;

/// Chris Doty-Humphrey's small fast counting generator, in the lanes' word size. It needs only
/// additions and shifts.
#[derive(Clone, Copy)]
pub(super) struct Streams<L>([L; 4]);

impl<L: Lanes> Streams<L> {
    pub(super) const NEW: Self = Streams([L::ZERO; 4]);

    pub(super) fn seed(&mut self, lane: usize, seed: u64) {
        let mut random = Random::new(seed);
        for word in &mut self.0 {
            word.set_lane(lane, random.bits() as u32);
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> L {
        let (right, left, turn) = if L::BITS == 16 { (5, 3, 6) } else { (9, 3, 21) };
        let [a, b, c, counter] = self.0;
        let output = a.plus(b).plus(counter);
        let turned = c.up(turn) | c.down(L::BITS - turn);
        self.0 =
            [b ^ b.down(right), c.plus(c.up(left)), turned.plus(output), counter.plus(L::splat(1))];
        output
    }

    /// `count` times 32 random bits, over 2³². The product is long multiplication in half words,
    /// because 16 random bits would favour some points by up to 0.4%.
    #[inline(always)]
    pub(super) fn below(&mut self, count: L) -> L {
        let half = L::BITS / 2;
        let mut carry = L::ZERO;
        for _ in 0..32 / L::BITS {
            let word = self.next();
            carry = (word & L::splat((1 << half) - 1)).times(count).plus(carry).down(half);
            carry = word.down(half).times(count).plus(carry).down(half);
        }
        carry
    }
}

/// The set bit of `row` that has `rank` set bits below it. `rank` is less than `width`.
#[inline(always)]
pub(super) fn nth_bit<L: Lanes>(mut row: L, rank: L, width: usize) -> L {
    let mut skipped = L::ZERO;
    for _ in 1..width {
        // A true comparison is -1, and `row & (row - 1)` drops the lowest bit.
        row = row & row.plus(rank.exceeds(skipped));
        skipped = skipped.plus(L::splat(1));
    }
    row & L::ZERO.minus(row)
}
