//! Hashes of arrangements of stones, for superko.

use crate::{Bitset, Board, Color, Point};

/// The hash of a board is the exclusive or of its stones' keys.
pub(crate) fn of_board(board: &Board) -> u64 {
    Color::BOTH.into_iter().fold(0, |hash, color| hash ^ of_stones(color, board.stones(color)))
}

pub(crate) fn of_stones(color: Color, stones: Bitset) -> u64 {
    stones.iter().fold(0, |hash, point| hash ^ key(color, point))
}

/// SplitMix64 of the stone's number: as cheap as a table, with nothing to store.
#[inline]
pub(crate) fn key(color: Color, point: Point) -> u64 {
    let stone = 1 + (color.index() << 10 | point.row() << 5 | point.col()) as u64;
    let mut key = stone.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
