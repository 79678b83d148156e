//! Who owns each point at the end of a game, and which stones are dead.
//!
//! Benson's algorithm settles what is certain. For the rest, `survey` plays the position out many
//! times with the careful moves of `playout`, and `verdict` turns the averages into dead stones.
//! `endgame` uses all that to tell a player when to pass.
//!
//! Every answer is a function of the stones alone, so players and referee always agree.

mod endgame;
mod playout;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;

use oteai_core::{Bitset, Board, Color, Game, Point, Score, score};

pub(crate) use endgame::finish;
use survey::Survey;

/// How likely each point is to end as Black's or White's.
#[derive(Clone, Debug, PartialEq)]
pub struct Ownership {
    shares: Vec<f32>,
    lines: usize,
    dead: Bitset,
}

impl Ownership {
    fn of_board(board: &Board) -> Ownership {
        let shares = Survey::new(board).run();
        let mut ownership = Ownership { shares, lines: board.size().get(), dead: Bitset::EMPTY };
        ownership.dead = verdict::dead_stones(board, &ownership);
        ownership
    }

    /// From 1, certainly this side's, through 0 to -1, certainly its opponent's.
    ///
    /// # Panics
    /// If the point is off the board.
    pub fn share(&self, color: Color, point: Point) -> f32 {
        assert!(point.col() < self.lines, "{point} is off the board");
        let black = self.shares[point.row() * self.lines + point.col()];
        if color == Color::Black { black } else { 0.0 - black }
    }

    /// The stones that cannot escape capture.
    pub fn dead(&self) -> Bitset {
        self.dead
    }
}

/// Estimates who owns each point. It is meant for games that are over, or nearly.
pub fn estimate(game: &Game) -> Ownership {
    Ownership::of_board(game.board())
}

/// The stones that cannot escape capture, under any rules. Stones in seki are alive.
pub fn dead_stones(game: &Game) -> Bitset {
    if is_played_out(game.board()) { Bitset::EMPTY } else { estimate(game).dead }
}

/// Whether only single eyes are left and every chain has two. Most games of bots end so, and this
/// costs far less than Benson's algorithm.
fn is_played_out(board: &Board) -> bool {
    let (empty, stones) = (board.empty(), Color::BOTH.map(|color| board.stones(color)));
    let has_two_eyes = |chain: Bitset| (chain.adjacent() & empty).len() >= 2;
    !empty.intersects(empty.adjacent() | stones[0].adjacent() & stones[1].adjacent())
        && stones.iter().flat_map(Bitset::components).all(has_two_eyes)
}

/// Counts the game as it stands, without its dead stones if its rules remove them.
pub fn count(game: &Game) -> Score {
    let dead = if game.rules().removes_dead_stones() { dead_stones(game) } else { Bitset::EMPTY };
    score::count(game, dead)
}
