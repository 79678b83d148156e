//! Reading ladders, and how long they are.

use oteai_core::{Board, Color, Point};

/// The moves that are read before the prey is let go, as it must be in a ko.
const MOST_MOVES: u32 = 400;

/// A run of ataris on one chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chase {
    pub(super) catches: bool,
    /// How often it runs before it is caught, or at most before it is away. Captures and moves on the
    /// first line are not counted, as any close fight has those.
    pub(super) steps: usize,
}

/// The board after a move, unless that is suicide.
pub(super) fn after(board: &Board, color: Color, point: Point) -> Option<Board> {
    let removed = board.removed_by(color, point);
    let mut board = board.without(removed);
    board.set(point, Some(color));
    (!removed.contains(point)).then_some(board)
}

/// The chase of the chain on this point, with the hunter to move.
pub(super) fn hunt(board: &Board, prey: Point) -> Chase {
    Reader { prey, moves_left: MOST_MOVES }.hunt(board)
}

/// The chases that a move begins, one for each chain that it puts in atari.
pub(super) fn begun_by(board: &Board, color: Color, point: Point) -> Vec<Chase> {
    let Some(after) = after(board, color, point) else { return Vec::new() };
    let is_prey =
        |&it: &Point| after.get(it) == Some(color.opponent()) && after.liberties(it).len() == 1;
    let prey = board.size().neighbors(point).filter(is_prey);
    prey.map(|prey| Reader { prey, moves_left: MOST_MOVES }.flee(&after)).collect()
}

struct Reader {
    prey: Point,
    moves_left: u32,
}

impl Reader {
    fn hunt(&mut self, board: &Board) -> Chase {
        let liberties = board.liberties(self.prey);
        let mut best = Chase { catches: liberties.len() < 2, steps: 0 };
        let Some(color) = board.get(self.prey).filter(|_| liberties.len() == 2) else {
            return best;
        };
        for board in liberties.iter().filter_map(|it| after(board, color.opponent(), it)) {
            let chase = self.flee(&board);
            if chase.catches {
                return chase;
            }
            best.steps = best.steps.max(chase.steps);
        }
        best
    }

    /// The prey is in atari. It may capture a hunter, or run.
    fn flee(&mut self, board: &Board) -> Chase {
        let color = board.get(self.prey).expect("the prey is never taken off");
        let hunters = board.chain(self.prey).adjacent() & board.stones(color.opponent());
        let captures = hunters.iter().map(|it| board.liberties(it)).filter(|it| it.len() == 1);
        let ways_out = captures.fold(board.liberties(self.prey), |all, it| all | it);
        let mut steps = 0;
        for (point, next) in ways_out.iter().filter_map(|it| Some((it, after(board, color, it)?))) {
            let runs = next.occupied().len() > board.occupied().len()
                && board.size().neighbors(point).count() == 4;
            self.moves_left = self.moves_left.saturating_sub(1);
            let chase = if self.moves_left > 0 {
                self.hunt(&next)
            } else {
                Chase { catches: false, steps: 0 }
            };
            if !chase.catches {
                return Chase { catches: false, steps: chase.steps + usize::from(runs) };
            }
            steps = steps.max(chase.steps + usize::from(runs));
        }
        Chase { catches: true, steps }
    }
}
