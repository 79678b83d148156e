//! What is alive whatever happens (Benson's algorithm), and what lives in seki.

pub use crate::seki::seki;
use crate::{Bitset, Board, Color};

/// What one side keeps even if it passes for the rest of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Safe {
    /// Its stones that can never be captured.
    pub stones: Bitset,
    /// The points inside them where the opponent can never live, with any stones on them.
    pub territory: Bitset,
}

impl Safe {
    /// The stones and the territory together.
    pub fn area(&self) -> Bitset {
        self.stones | self.territory
    }
}

/// A connected set of points that are not ours, and the stones of ours around it.
struct Region {
    points: Bitset,
    empty: Bitset,
    wall: Bitset,
}

/// Finds the unconditionally alive stones of one colour, and their territory.
///
/// A region is vital to a chain when all its empty points are liberties of the chain. The
/// opponent cannot fill the last of them, so chains that keep each other supplied with two vital
/// regions each can never be taken. As in Benson's proof, suicide is taken to be illegal.
pub fn benson(board: &Board, color: Color) -> Safe {
    let (stones, regions) = alive(board, color, board.empty());
    if stones.is_empty() {
        return Safe::default();
    }
    // An eye of the opponent's cannot touch our stones, and it needs two.
    let inland = board.size().area() - stones.adjacent();
    let territory = regions
        .iter()
        .filter(|region| (region.points & inland).len() < 2 || !region.empty.intersects(inland))
        .fold(Bitset::EMPTY, |territory, region| territory | region.points);
    Safe { stones, territory }
}

/// The stones that [`benson`] finds. `with_suicide`, the opponent may clear its own stones out of a region, and
/// so fewer may be safe.
pub fn pass_alive(board: &Board, color: Color, with_suicide: bool) -> Bitset {
    alive(board, color, if with_suicide { board.size().area() } else { board.empty() }).0
}

/// The stones, and the regions that only they enclose. `empty` has the points that are empty or can become so.
fn alive(board: &Board, color: Color, empty: Bitset) -> (Bitset, Vec<Region>) {
    let own = board.stones(color);
    let mut regions: Vec<Region> = (board.size().area() - own)
        .components()
        .map(|points| Region { points, empty: points & empty, wall: points.adjacent() & own })
        .collect();
    // Most chains touch no region that could be vital.
    let beside = own.adjacent();
    let small = regions.iter().filter(|region| region.empty.is_subset(beside));
    let mut stones = small.fold(Bitset::EMPTY, |walls, region| walls | region.wall).flood(own);
    let mut chains: Vec<(Bitset, Bitset)> =
        stones.components().map(|chain| (chain, chain.adjacent())).collect();
    loop {
        regions.retain(|region| region.wall.is_subset(stones));
        let before = chains.len();
        chains.retain(|&(chain, beside)| {
            let is_vital = |r: &&Region| r.empty.is_subset(beside) && r.wall.intersects(chain);
            let lives = regions.iter().filter(is_vital).nth(1).is_some();
            if !lives {
                stones -= chain;
            }
            lives
        });
        if chains.len() == before {
            break;
        }
    }
    (stones, regions)
}
