//! The kernel for hundreds of playouts at a time: one game a bit, one point a vector.
//!
//! No bit of a vector is idle on any board size, and a neighbour is another vector, not a shift.
//! Numbers are held the same way, one vector for each binary digit. The games are played in rounds
//! of move `attempt`s, with a `settle` between rounds. `draw` picks the points, `eyes` finds the
//! eyes, `near` reads around a stone, and `transfer` moves games in and out. The lanes must have 32 bits.

mod attempt;
mod draw;
mod eyes;
mod near;
mod settle;
#[cfg(test)]
pub(super) mod tests;
mod transfer;

use super::lanes::Lanes;
use super::round;
use super::stream::STATE_BITS;
use draw::{ROW_BITS, Stream};
use transfer::Transfer;

const MOST_LINES: usize = 19;
/// Enough for the move limit of the largest board.
const MOVE_BITS: usize = 11;

/// A vector for each point of a row, and for the frame after it.
type Line<L> = [L; MOST_LINES + 2];
/// The board is in rows 1 to `size`, and columns 0 to `size - 1`. The rest is frame.
type Plane<L> = [Line<L>; MOST_LINES + 2];

pub(super) struct Slices<L> {
    size: usize,
    /// The side to move has the frame too, which is then never empty.
    own: Plane<L>,
    enemy: Plane<L>,
    /// All but the stones that can never be captured.
    mortal: Plane<L>,
    /// During an attempt, the points to draw from. After it, what is left of them, or all but the ko.
    choices: Plane<L>,
    /// The stones not yet known to reach a liberty, and the frame.
    unreached: Plane<L>,
    /// The colour of the first stone seen on each point between rounds; both if `settle` filled it.
    firsts: [Plane<L>; 2],
    /// What `settle` works with: two heaps of eyes, and the flood from each.
    heaps: [Plane<L>; 2],
    floods: [Plane<L>; 2],
    /// The row and the column of the stone being tried.
    rows: Line<L>,
    columns: Line<L>,
    /// The number of choices in each row.
    counts: [[L; ROW_BITS]; MOST_LINES + 1],
    stream: Stream<L>,
    /// The games that exist, that go on, that have Black to move, whose `choices` carry over, whose
    /// last move was a pass, and whose stone is still being tried.
    busy: L,
    playing: L,
    black: L,
    barring: L,
    passed: L,
    stalled: L,
    moves: [L; MOVE_BITS],
    transfer: Transfer<L>,
}

impl<L: Lanes> Slices<L> {
    const BLANK: Plane<L> = [[L::ZERO; MOST_LINES + 2]; MOST_LINES + 2];
    /// A constant, because building it field by field could overflow the stack in a debug build.
    const ZERO: Slices<L> = Slices {
        size: 0,
        own: Self::BLANK,
        enemy: Self::BLANK,
        mortal: Self::BLANK,
        choices: Self::BLANK,
        unreached: Self::BLANK,
        firsts: [Self::BLANK; 2],
        heaps: [Self::BLANK; 2],
        floods: [Self::BLANK; 2],
        rows: Self::BLANK[0],
        columns: Self::BLANK[0],
        counts: [[L::ZERO; ROW_BITS]; MOST_LINES + 1],
        stream: Stream([L::ZERO; STATE_BITS]),
        busy: L::ZERO,
        playing: L::ZERO,
        black: L::ZERO,
        barring: L::ZERO,
        passed: L::ZERO,
        stalled: L::ZERO,
        moves: [L::ZERO; MOVE_BITS],
        transfer: Transfer::EMPTY,
    };

    fn empty(size: usize) -> Box<Slices<L>> {
        let mut slices = Box::new(Self::ZERO);
        slices.size = size;
        for plane in [&mut slices.own, &mut slices.mortal, &mut slices.unreached] {
            plane.as_flattened_mut().fill(L::splat(!0));
        }
        slices
    }

    /// Bounded, so that the compiler drops the checks of indices.
    #[inline(always)]
    fn size(&self) -> usize {
        self.size.clamp(2, MOST_LINES)
    }

    /// Plays rounds until a game has ended. One must be playing.
    #[inline(always)]
    fn play(&mut self) {
        while !self.busy.without(self.playing).any() {
            for _ in 0..round(self.size) {
                // Compiled for its size, 9x9 gains a tenth. Larger boards gain nothing.
                match self.size() {
                    9 => self.attempt(9),
                    size => self.attempt(size),
                }
            }
            self.settle();
        }
    }
}
