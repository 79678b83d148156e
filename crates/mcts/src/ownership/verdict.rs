//! From shares of points to dead stones.

use oteai_core::{Bitset, Board, Color};

use super::Ownership;

pub(super) fn dead_stones(board: &Board, ownership: &Ownership) -> Bitset {
    let mut dead = Bitset::EMPTY;
    for color in Color::BOTH {
        let doubtful: Bitset = board
            .stones(color)
            .iter()
            .filter(|&stone| ownership.share(color, stone) < 0.0)
            .collect();
        for chain in doubtful.flood(board.stones(color)).components() {
            let total: f32 = chain.iter().map(|stone| ownership.share(color, stone)).sum();
            if total / (chain.len() as f32) < -0.2 {
                dead |= chain;
            }
        }
    }
    dead
}
