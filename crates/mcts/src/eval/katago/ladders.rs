//! Ladders as KataGo's networks learned them: every series of ataris is read out, with its captures.
//!
//! The hunter plays on either liberty. The prey extends, or captures a neighbour. It is free with
//! three liberties, or once the hunter has had to take a ko.

use oteai_core::{Bitset, Board, Color, Game, Point};

/// The moves read after which the prey is taken to be free.
const BUDGET: u32 = 25_000;

/// The stones that are caught if their enemy moves next, or are in atari and cannot get out. And for
/// each colour, its ataris that catch some.
pub(super) fn ladders(game: &Game) -> (Bitset, [Bitset; 2]) {
    let (board, mut caught, mut ataris) = (game.board(), Bitset::EMPTY, [Bitset::EMPTY; 2]);
    for prey in Color::BOTH {
        let is_lost = |board: &Board, chain: Bitset| {
            let mut reader = Reader { prey, budget: BUDGET };
            // A line that is longer than this goes round in circles, and the prey is still in atari.
            !reader.escapes(board, chain, board.size().points() * 3 / 2) && reader.budget > 0
        };
        for chain in board.stones(prey).components() {
            let liberties = chain.adjacent() & board.empty();
            let catches = |&point: &Point| {
                let next =
                    after(board, prey.opponent(), point).filter(|_| game.ko() != Some(point));
                next.is_some_and(|(next, _)| is_lost(&next, chain))
            };
            match liberties.len() {
                1 if is_lost(board, chain) => caught |= chain,
                2 => {
                    for point in liberties.iter().filter(catches) {
                        caught |= chain;
                        ataris[prey.opponent().index()].insert(point);
                    }
                }
                _ => {}
            }
        }
    }
    (caught, ataris)
}

/// The board after a move that is no suicide, and the point of the ko if it takes one.
fn after(board: &Board, color: Color, point: Point) -> Option<(Board, Option<Point>)> {
    let taken = board.removed_by(color, point);
    if taken.contains(point) {
        return None;
    }
    let mut next = board.without(taken);
    next.set(point, Some(color));
    let is_ko = |_: &Point| {
        taken.len() == 1
            && board.size().neighbors(point).all(|it| board.get(it) == Some(color.opponent()))
    };
    Some((next, taken.first().filter(is_ko)))
}

fn empty_neighbours(board: &Board, point: Point) -> usize {
    board.size().neighbors(point).filter(|&next| board.get(next).is_none()).count()
}

struct Reader {
    prey: Color,
    budget: u32,
}

impl Reader {
    fn play(
        &mut self,
        board: &Board,
        color: Color,
        point: Point,
    ) -> Option<(Board, Option<Point>)> {
        self.budget = self.budget.checked_sub(1)?;
        after(board, color, point)
    }

    /// The points at which the prey can capture a neighbour.
    fn captures(&self, board: &Board, chain: Bitset) -> Bitset {
        let (mut left, mut points) =
            (chain.adjacent() & board.stones(self.prey.opponent()), Bitset::EMPTY);
        while let Some(stone) = left.first() {
            left.remove(stone);
            if empty_neighbours(board, stone) < 2 {
                let hunters = board.chain(stone);
                let liberties = hunters.adjacent() & board.empty();
                if liberties.len() == 1 {
                    points |= liberties;
                }
                left -= hunters;
            }
        }
        points
    }

    /// The prey is in atari, and moves.
    fn escapes(&mut self, board: &Board, chain: Bitset, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        let exit = chain.adjacent() & board.empty();
        if exit.iter().any(|point| empty_neighbours(board, point) >= 3) {
            return true;
        }
        (self.captures(board, chain) - exit).iter().chain(exit).any(|point| {
            self.play(board, self.prey, point).is_some_and(|(next, ko)| {
                !self.is_caught(&next, chain.flood(next.stones(self.prey)), ko, depth)
            })
        })
    }

    /// The hunter moves.
    fn is_caught(&mut self, board: &Board, chain: Bitset, ko: Option<Point>, depth: usize) -> bool {
        let liberties = chain.adjacent() & board.empty();
        let (Some(depth), 2) = (depth.checked_sub(1), liberties.len()) else {
            return depth == 0 || liberties.len() < 2;
        };
        let mut points = liberties.iter();
        let mut points = [(); 2].map(|()| points.next().expect("there are two"));
        points.sort_by_key(|&point| std::cmp::Reverse(empty_neighbours(board, point)));
        self.dies_in_double_ko(board, chain, points)
            || points.into_iter().filter(|&point| ko != Some(point)).any(|point| {
                let next = self.play(board, self.prey.opponent(), point);
                next.is_some_and(|(next, ko)| {
                    (ko.is_none() || depth == 0) && !self.escapes(&next, chain, depth)
                })
            })
    }

    /// Both its liberties are kos, which it gains nothing by filling, and it has nothing to capture.
    fn dies_in_double_ko(&self, board: &Board, chain: Bitset, liberties: [Point; 2]) -> bool {
        let is_lost_ko = |point: Point| {
            empty_neighbours(board, point) == 0
                && after(board, self.prey.opponent(), point).is_some_and(|(_, ko)| ko.is_some())
                && after(board, self.prey, point).is_none_or(|it| it.0.liberties(point).len() <= 2)
        };
        liberties.into_iter().all(is_lost_ko) && self.captures(board, chain).is_empty()
    }
}
