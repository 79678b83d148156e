//! Reading ladders on a copy of the cells. Stones are only added, so undoing a move is one store:
//! a line in which the prey can capture is taken as an escape.

use oteai_core::Color;

use super::{Cell, Grid, Position, Spot, Spots};

/// Moves read before the prey is given the benefit of the doubt.
const BUDGET: u8 = 60;

struct Reader {
    cells: Grid<Cell>,
    seen: Grid<u8>,
    visit: u8,
    budget: u8,
    prey: Cell,
    hunter: Cell,
}

impl Position {
    /// Whether this chain of `color`, in atari, is still caught after it extends.
    /// Captures that it could make at once are the caller's to check.
    pub(crate) fn extension_fails(&self, stone: Spot, color: Color) -> bool {
        Reader::new(self, color).is_caught_after(self.last_liberty(stone))
    }

    /// Whether an atari at `spot` catches this chain of `color`, which has two liberties.
    pub(crate) fn atari_catches(&self, stone: Spot, color: Color, spot: Spot) -> bool {
        let exit = self.liberties[self.heads[stone]].other_than(spot);
        let room = exit
            .neighbours()
            .into_iter()
            .filter(|&next| next != spot && self.cells[next] == Cell::Empty);
        room.count() < 3
            && Reader::new(self, color).atari_works(spot, exit)
            && self.counter_captures(stone, color.opponent()).is_empty()
    }
}

impl Reader {
    fn new(position: &Position, prey: Color) -> Reader {
        let (prey, hunter) = (Cell::of(prey), Cell::of(prey.opponent()));
        Reader {
            cells: position.cells,
            seen: Grid::filled(0),
            visit: 0,
            budget: BUDGET,
            prey,
            hunter,
        }
    }

    fn atari_works(&mut self, spot: Spot, exit: Spot) -> bool {
        self.cells[spot] = self.hunter;
        let works = self.liberties::<2>(spot).len() == 2 && self.is_caught_after(exit);
        self.cells[spot] = Cell::Empty;
        works
    }

    fn is_caught_after(&mut self, exit: Spot) -> bool {
        if self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        self.cells[exit] = self.prey;
        let caught = match *self.liberties::<3>(exit) {
            [a, b] => {
                self.weakest_hunter(exit) == 2 && (self.atari_works(a, b) || self.atari_works(b, a))
            }
            [] | [_] => self.weakest_hunter(exit) > 0,
            _ => false,
        };
        self.cells[exit] = Cell::Empty;
        caught
    }

    /// The fewest liberties, up to two, among the hunters that touch this stone.
    fn weakest_hunter(&mut self, stone: Spot) -> usize {
        let mut fewest = 2;
        for next in stone.neighbours() {
            if self.cells[next] == self.hunter {
                fewest = fewest.min(self.liberties::<2>(next).len());
            }
        }
        fewest
    }

    /// Up to `N` liberties of this stone's chain.
    fn liberties<const N: usize>(&mut self, start: Spot) -> Spots<N> {
        if self.visit == u8::MAX {
            (self.seen, self.visit) = (Grid::filled(0), 0);
        }
        self.visit += 1;
        self.seen[start] = self.visit;
        let (mut found, mut open) = (Spots::<N>::EMPTY, Spots::<48>::EMPTY);
        open.push(start);
        while let Some(stone) = open.pop().filter(|_| found.len() < N) {
            for next in stone.neighbours() {
                if std::mem::replace(&mut self.seen[next], self.visit) != self.visit {
                    match self.cells[next] {
                        Cell::Empty => found.push(next),
                        cell if cell == self.cells[start] => open.push(next),
                        _ => {}
                    }
                }
            }
        }
        found
    }
}
