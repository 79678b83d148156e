//! Sets of points: one number on a small board, and a `Bitset` on any other.

use std::ops::{BitAnd, BitOr, BitXor};

use oteai_core::{Bitset, Point};

/// The side of the largest board that is [`Packed`].
const MOST_SIDE: usize = 10;

/// For each row of so many points, its bits one by one, filled up to a vector's length.
pub(super) type Spread<T> = [[T; 16]; 1 << MOST_SIDE];

const fn spread<T: Copy>(values: [T; 2]) -> Spread<T> {
    let (mut table, mut at) = ([[values[0]; 16]; 1 << MOST_SIDE], 0);
    while at < 16 << MOST_SIDE {
        table[at / 16][at % 16] = values[(at / 16) >> (at % 16) & 1];
        at += 1;
    }
    table
}

pub(super) static AS_BYTES: Spread<u8> = spread([0, 1]);
pub(super) static AS_BOOLS: Spread<bool> = spread([false, true]);

pub(super) trait Points:
    Copy
    + Default
    + Eq
    + Send
    + 'static
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn of(point: Point) -> Self;
    /// The points beside any of these, on or off the board.
    fn beside(self) -> Self;
    fn lowest(self) -> Self;
    fn only_if(self, condition: bool) -> Self;
    /// Writes a value for each point of the board, row by row from the top.
    fn write<T: Copy>(self, side: usize, table: &Spread<T>, out: &mut [T]);
    fn count(self) -> u16;
    /// Each point flips one bit of this, so sets that differ by a point have folds that differ by a bit.
    fn fold(self) -> u16;

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        self ^ (self & other)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::default()
    }

    #[inline(always)]
    fn is_one(self) -> bool {
        self.any() && self == self.lowest()
    }

    /// The chains of `stones` that have any of these points, and the points beside them.
    #[inline(always)]
    fn flood(self, stones: Self) -> (Self, Self) {
        let mut chain = self & stones;
        loop {
            let beside = chain.beside();
            let grown = chain | (beside & stones);
            if grown == chain {
                return (chain, beside);
            }
            chain = grown;
        }
    }

    /// The chains among `stones` that touch `seeds`, and their liberties, one chain at a time.
    #[inline(always)]
    fn chains(mut seeds: Self, stones: Self, empty: Self, mut each: impl FnMut(Self, Self)) {
        seeds = seeds & stones;
        while seeds.any() {
            let (chain, beside) = seeds.lowest().flood(stones);
            each(chain, beside & empty);
            seeds = seeds.less(chain);
        }
    }
}

/// A bit for each point. From the top, the rows go in turn to the low and the high 64 bits, each with a spare bit
/// after it. So no shift carries from one half to the other, or needs a mask.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Packed<const SIDE: usize>(u128);

macro_rules! operators {
    ($($name:ident $method:ident),+) => { $(
        impl<const SIDE: usize> $name for Packed<SIDE> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Packed(self.0.$method(other.0))
            }
        }
    )+ };
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const SIDE: usize> Packed<SIDE> {
    const STRIDE: usize = SIDE + 1;
    const ROW: u128 = (1 << SIDE) - 1;
    pub(super) const BOARD: Self = {
        assert!(SIDE <= MOST_SIDE);
        let (mut bits, mut row) = (0, 0);
        while row < SIDE {
            bits |= Self::ROW << Self::start(row);
            row += 1;
        }
        Packed(bits)
    };

    /// The first bit of a row.
    const fn start(row: usize) -> usize {
        row % 2 * 64 + row / 2 * Self::STRIDE
    }

    /// The points to the left of these, to the right, above and below, on or off the board.
    #[inline(always)]
    pub(super) fn shifted(self) -> [Self; 4] {
        let (even, odd) = (self.0 as u64, (self.0 >> 64) as u64);
        let of = |even: u64, odd: u64| Packed(u128::from(even) | u128::from(odd) << 64);
        [
            of(even >> 1, odd >> 1),
            of(even << 1, odd << 1),
            of(odd, even >> Self::STRIDE),
            of(odd << Self::STRIDE, even),
        ]
    }

    /// The points that are in two or more of these sets.
    #[inline(always)]
    pub(super) fn twice([a, b, c, d]: [Self; 4]) -> Self {
        (a & b) | (c & d) | ((a | b) & (c | d))
    }

    /// The points beside two or more of these.
    #[inline(always)]
    pub(super) fn beside_twice(self) -> Self {
        Self::twice(self.shifted())
    }

    /// The liberties of a stone here among its `friends`: all of them, or at least `enough`. The points that decided it join `seen`.
    #[inline(always)]
    pub(super) fn liberties(
        mut self,
        friends: Self,
        empty: Self,
        enough: u16,
        seen: &mut Self,
    ) -> Self {
        loop {
            let beside = self.beside();
            let (grown, liberties) = (self | (beside & friends), beside & empty);
            if (grown == self) | (liberties.count() >= enough) {
                *seen = *seen | beside;
                return liberties;
            }
            self = grown;
        }
    }

    /// Of a set of two, first the one in the lower row, or else the one to the left.
    #[inline(always)]
    pub(super) fn in_order(self) -> [Self; 2] {
        let (first, row) =
            (self.lowest(), |bit: u32| bit % 64 / Self::STRIDE as u32 * 2 + bit / 64);
        let is_first = row(self.0.trailing_zeros()) >= row(self.0.ilog2());
        let first = if is_first { first } else { self ^ first };
        [first, self ^ first]
    }
}

impl<const SIDE: usize> Points for Packed<SIDE> {
    fn of(point: Point) -> Self {
        Packed(1 << (Self::start(SIDE - 1 - point.row()) + point.col()))
    }

    #[inline(always)]
    fn beside(self) -> Self {
        let [a, b, c, d] = self.shifted();
        a | b | c | d
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Self {
        std::hint::select_unpredictable(condition, self, Packed(0))
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        Packed(self.0 & self.0.wrapping_neg())
    }

    #[inline(always)]
    fn write<T: Copy>(self, _: usize, table: &Spread<T>, out: &mut [T]) {
        let out = &mut out[..SIDE * SIDE];
        for row in 0..SIDE {
            let values = &table[(self.0 >> Self::start(row) & Self::ROW) as usize];
            // A whole vector is the quicker, and the next row overwrites what is too much.
            match out[row * SIDE..].first_chunk_mut() {
                Some(vector) => *vector = *values,
                None => out[row * SIDE..][..SIDE].copy_from_slice(&values[..SIDE]),
            }
        }
    }

    #[inline(always)]
    fn count(self) -> u16 {
        self.0.count_ones() as u16
    }

    #[inline(always)]
    fn fold(self) -> u16 {
        (0..8).fold(0, |fold, part| fold ^ (self.0 >> (16 * part)) as u16)
    }
}

impl Points for Bitset {
    fn of(point: Point) -> Bitset {
        point.into()
    }

    #[inline(always)]
    fn beside(self) -> Bitset {
        self.adjacent()
    }

    #[inline(always)]
    fn flood(self, stones: Bitset) -> (Bitset, Bitset) {
        let chain = Bitset::flood(&self, stones);
        (chain, chain.adjacent())
    }

    #[inline(always)]
    fn lowest(self) -> Bitset {
        self.first().map_or(Bitset::EMPTY, Bitset::from)
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Bitset {
        if condition { self } else { Bitset::EMPTY }
    }

    #[inline(always)]
    fn write<T: Copy>(self, side: usize, table: &Spread<T>, out: &mut [T]) {
        for (values, row) in out.chunks_exact_mut(side).zip((0..side).rev()) {
            let (bits, mut whole) = (self.row(row) as usize, [table[0][0]; MOST_SIDE + 16]);
            for first in [0, MOST_SIDE] {
                whole[first..][..16].copy_from_slice(&table[(bits >> first) % table.len()]);
            }
            values.copy_from_slice(&whole[..side]);
        }
    }

    #[inline(always)]
    fn count(self) -> u16 {
        self.len() as u16
    }

    fn fold(self) -> u16 {
        let rows = (0..19).fold(0, |fold, row| fold ^ self.row(row).rotate_left(5 * row as u32));
        (rows ^ rows >> 16) as u16
    }
}
