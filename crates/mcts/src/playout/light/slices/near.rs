//! Reading the three by three points around each game's stone.
//!
//! Of any three lines in a row, one has each remainder by three. So nine vectors hold those points
//! for all games, wherever their stones are, and a sweep fills them at two operations a point.

use super::{Lanes, Line};

/// By the remainders of a point's row and column.
pub(super) type Window<L> = [[L; 3]; 3];

/// What lies on and beside the stone.
pub(super) struct Near<L> {
    pub(super) stone_unreached: L,
    /// The games with an unreached enemy neighbour.
    pub(super) victim: L,
    pub(super) friend: L,
}

/// The games whose stone is on a line or beside it.
#[inline(always)]
pub(super) fn within_one<L: Lanes>(lines: &Line<L>, at: usize) -> L {
    lines[at] | lines[at + 1] | if at > 0 { lines[at - 1] } else { L::ZERO }
}

/// Adds a point to a row of a window, from the last column to the first.
#[inline(always)]
pub(super) fn take_in<L: Lanes>([a, b, c]: [L; 3], point: L) -> [L; 3] {
    [c | point, a, b]
}

#[inline(always)]
fn remainders<L: Lanes>(lines: &Line<L>) -> [L; 3] {
    let mut games = [L::ZERO; 3];
    for &[a, b, c] in lines.as_chunks().0 {
        games = [games[0] | a, games[1] | b, games[2] | c];
    }
    games
}

impl<L: Lanes> Near<L> {
    #[inline(always)]
    pub(super) fn new(
        [own, unreached]: &[Window<L>; 2],
        rows: &Line<L>,
        columns: &Line<L>,
    ) -> Near<L> {
        let (rows, columns, zero) = (remainders(rows), remainders(columns), L::ZERO);
        let mut near = Near { stone_unreached: zero, victim: zero, friend: zero };
        for row in 0..3 {
            for col in 0..3 {
                let (own, unreached) = (own[row][col], unreached[row][col]);
                let (on, beside) = (rows[row] & columns[col], rows[row] ^ columns[col]);
                near.stone_unreached = near.stone_unreached | (unreached & on);
                near.victim = near.victim | (unreached.without(own) & beside);
                near.friend = near.friend | (own & beside);
            }
        }
        near
    }
}
