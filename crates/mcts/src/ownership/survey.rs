//! Playing the whole board out until the fate of most stones is clear.

use oteai_core::life::benson;
use oteai_core::{Board, Color};

use super::playout::Playout;
use super::shares::{CLEAR, Shares};

/// Playouts between looks at the tally.
const BATCH: usize = 16;
const MOST_PLAYOUTS: u32 = 128;

pub(super) fn survey(board: &Board) -> Shares {
    let certain = Color::BOTH.map(|color| benson(board, color).area());
    let open = board.size().area() - certain[0] - certain[1];
    let mut shares = Shares::default();
    if open.is_empty() {
        shares.add(certain);
        return shares;
    }
    let mut playout = Playout::new(board, open);
    let stones = board.occupied() & open;
    loop {
        for first in Color::BOTH.into_iter().cycle().take(BATCH) {
            let areas = playout.run(first);
            shares.add([0, 1].map(|side| areas[side] & open | certain[side]));
        }
        // Stop early only at about four standard errors from an even chance.
        let margin = 3.9 / (shares.playouts() as f32).sqrt();
        let is_clear = |stone| shares.of(Color::Black, stone).abs() > margin.max(CLEAR);
        if shares.playouts() >= MOST_PLAYOUTS || stones.iter().all(is_clear) {
            return shares;
        }
    }
}
