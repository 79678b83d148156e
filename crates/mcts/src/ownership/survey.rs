//! Playing a position out until its owners are clear.

use oteai_core::life::benson;
use oteai_core::{Bitset, Board, Color, Point};

use super::playout::Playout;

const BATCH: u32 = 16;

/// The running tally of who ends up with each point.
pub(super) struct Survey {
    board: Board,
    /// Each side's area by Benson's algorithm.
    certain: [Bitset; 2],
}

impl Survey {
    pub(super) fn new(board: &Board) -> Survey {
        Survey { board: *board, certain: Color::BOTH.map(|color| benson(board, color).area()) }
    }

    /// Black's share of each point, row by row.
    pub(super) fn run(&self) -> Vec<f32> {
        let size = self.board.size();
        let index = |point: Point| point.row() * size.get() + point.col();
        let open = size.area() - self.certain[0] - self.certain[1];
        let mut leads = vec![0i32; size.points()];
        let mut playouts = 0;
        if !open.is_empty() {
            let mut playout = Playout::new(&self.board, open);
            let most = 512;
            while playouts < most {
                for first in Color::BOTH.into_iter().cycle().take(BATCH as usize) {
                    let [black, white] = playout.run(first);
                    (black & open).iter().for_each(|point| leads[index(point)] += 1);
                    (white & open).iter().for_each(|point| leads[index(point)] -= 1);
                }
                playouts += BATCH;
                let stones = self.board.occupied() & open;
                let margin = 3.5 * (playouts as f32).sqrt();
                if stones.iter().all(|stone| leads[index(stone)].abs() as f32 > margin) {
                    break;
                }
            }
        }
        let mut shares: Vec<f32> =
            leads.iter().map(|&lead| lead as f32 / playouts.max(1) as f32).collect();
        for (area, share) in self.certain.into_iter().zip([1.0, -1.0]) {
            area.iter().for_each(|point| shares[index(point)] = share);
        }
        shares
    }
}
