//! A chain's number of liberties, in a form that adds up over the four neighbours of a point.

use super::spot::CELLS;

/// Where the four bits of each class start in a [`Contact`].
const ONE: u32 = 16;
const TWO: u32 = 20;
const MANY: u32 = 24;
const VACANT: u32 = 28;

/// The number of liberties in the low half, and one bit for its class in the high half.
#[derive(Clone, Copy)]
pub(super) struct Status(u32);

/// What each status turns into with one liberty fewer.
static FEWER: [Status; CELLS] = {
    let (mut table, mut count) = ([Status::NONE; CELLS], 2);
    while count < CELLS {
        let class = if count > 3 { MANY } else { [ONE, TWO][count - 2] };
        table[count] = Status((count as u32 - 1) | 1 << class);
        count += 1;
    }
    table[CELLS - 1] = Status::VACANT;
    table
};

impl Status {
    pub(super) const NONE: Status = Status(0);
    /// An empty point's. Its count is one that no chain has.
    pub(super) const VACANT: Status = Status((CELLS as u32 - 1) | 1 << VACANT);

    #[inline(always)]
    pub(super) fn of(liberties: u32) -> Status {
        FEWER[(liberties as usize + 1) % CELLS]
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0 & 0xffff
    }

    /// With one liberty fewer. `NONE` and `VACANT` stay as they are.
    #[inline(always)]
    pub(super) fn less_one(self) -> Status {
        FEWER[self.0 as usize % CELLS]
    }
}

/// What one colour has beside a point. The methods give a bit for each neighbour.
#[derive(Clone, Copy)]
pub(crate) struct Contact(u32);

impl Contact {
    #[inline(always)]
    pub(super) fn new([a, b, c, d]: [Status; 4]) -> Contact {
        Contact(a.0 + 2 * b.0 + 4 * (c.0 + 2 * d.0))
    }

    /// Its stones in atari.
    #[inline(always)]
    pub(crate) fn in_atari(self) -> u32 {
        self.0 >> ONE & 15
    }

    /// Its stones with two liberties.
    #[inline(always)]
    pub(crate) fn with_two(self) -> u32 {
        self.0 >> TWO & 15
    }

    /// The neighbours that would give a new stone a liberty.
    #[inline(always)]
    pub(super) fn breathes(self) -> bool {
        self.0 >> TWO != 0
    }

    /// Whether there are two empty neighbours, or a friend with liberties to spare.
    #[inline(always)]
    pub(super) fn is_plainly_safe(self) -> bool {
        const SAFE: u32 = 15 << MANY;
        (self.0 & SAFE).count_ones() * 2 + (self.0 >> VACANT).count_ones() >= 2
    }

    /// The liberties of a new stone, up to two, unless that takes a look at the liberties themselves.
    #[inline(always)]
    pub(super) fn room(self) -> Option<u32> {
        let (givers, safe) = ((self.0 >> TWO).count_ones(), self.is_plainly_safe());
        (safe | (givers < 2)).then_some(std::hint::select_unpredictable(safe, 2, givers))
    }
}
