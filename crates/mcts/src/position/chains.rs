//! What is known of each chain, kept at one of its stones.

use std::ops::{Index, IndexMut};

use oteai_core::{Point, Size};

use super::set::Set;
use super::spot::{CELLS, Spot};
use super::status::Status;

/// A chain's place in [`Chains`]: the spot of one of its stones, as an offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Id(u16);

impl Id {
    /// A chain with no stone and no liberty.
    pub(super) const NONE: Id = Id(0);
    const SHIFT: u32 = size_of::<Chain>().ilog2();

    #[inline(always)]
    pub(super) fn at(spot: Spot) -> Id {
        Id(spot.0 << Id::SHIFT)
    }

    #[inline(always)]
    pub(super) fn spot(self) -> Spot {
        Spot(self.0 >> Id::SHIFT)
    }

    /// The one of two that is not `NONE`; `NONE` if they are the same.
    #[inline(always)]
    pub(super) fn either(self, other: Id) -> Id {
        Id(self.0 ^ other.0)
    }
}

/// A chain, in one cache line. An empty point has one too, with no stone and itself in `liberties`:
/// the liberties of a new stone are then the union over its four neighbours, with no branch.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Chain {
    pub(super) liberties: Set,
    pub(super) status: Status,
    /// The length, the spot where the chain is kept, and that spot's bits inverted; 0 for no chain.
    /// So the longest chain has the highest rank, and no two chains' bits include each other's.
    pub(super) rank: u32,
}

impl Chain {
    const NONE: Chain = Chain { liberties: Set::EMPTY, status: Status::NONE, rank: 0 };
    /// What a stone adds to the rank.
    pub(super) const STONE: u32 = 1 << 20;

    #[inline(always)]
    pub(super) fn vacant(spot: Spot) -> Chain {
        Chain { liberties: Set::of(spot), status: Status::VACANT, rank: 0 }
    }

    /// The rank of a chain that is kept at a spot, before it has a stone.
    #[inline(always)]
    pub(super) fn first_rank(spot: Spot) -> u32 {
        1023 * u32::from(spot.0) + 1023
    }

    /// Where the chain of this rank is kept.
    #[inline(always)]
    pub(super) fn head(rank: u32) -> Spot {
        Spot((rank >> 10) as u16 % CELLS as u16)
    }

    #[inline(always)]
    pub(super) fn length(&self) -> u32 {
        self.rank / Chain::STONE
    }
}

#[derive(Clone)]
pub(super) struct Chains([Chain; CELLS]);

impl Chains {
    pub(super) const NONE: Chains = Chains([Chain::NONE; CELLS]);

    /// Undoes what was written to `Id::NONE`.
    #[inline(always)]
    pub(super) fn clear_none(&mut self) {
        self[Id::NONE] = Chain::NONE;
    }

    #[inline(always)]
    pub(super) fn load(&mut self, other: &Chains, size: Size) {
        for row in 0..size.get() {
            let start = usize::from(Spot::of(Point::new(0, row)).0);
            let row = start..start + size.get();
            self.0[row.clone()].copy_from_slice(&other.0[row]);
        }
    }
}

impl Index<Id> for Chains {
    type Output = Chain;

    #[inline(always)]
    fn index(&self, id: Id) -> &Chain {
        &self.0[usize::from(id.spot().0) % CELLS]
    }
}

impl IndexMut<Id> for Chains {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Chain {
        &mut self.0[usize::from(id.spot().0) % CELLS]
    }
}
