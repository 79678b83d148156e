//! The fast scalar board. It keeps chains and their exact liberties, and knows nothing of history,
//! superko or komi.
//!
//! `spot` names the points, this file holds the state, `play` changes it, `tactics` answers what a move would do, and
//! `ladder` reads ahead.

mod empties;
mod ladder;
mod liberties;
mod play;
mod spot;
mod surround;
mod tactics;
#[cfg(test)]
pub(crate) mod tests;

use oteai_core::{Bitset, Board, Color, Game, Point, Size};

use empties::Empties;
use liberties::Liberties;
pub(crate) use spot::{Cell, Grid, Spot, Spots};
pub(crate) use surround::Surround;

/// A board with the side to move, simple ko and the last two moves. Suicide is never legal here.
#[derive(Clone)]
pub(crate) struct Position {
    cells: Grid<Cell>,
    surrounds: Grid<Surround>,
    /// The stone that stands for each stone's chain; `Spot::NONE` where there is no stone.
    heads: Grid<Spot>,
    /// Each chain's stones form a ring.
    next: Grid<Spot>,
    liberties: Grid<Liberties>,
    lengths: Grid<u16>,
    empties: Empties,
    state: State,
}

#[derive(Clone, Copy)]
struct State {
    size: Size,
    to_play: Color,
    ko: Spot,
    last: Spot,
    before_last: Spot,
    /// See `just_captured`.
    captured: Spot,
}

/// For each of four chains, whether no earlier one is the same.
#[inline(always)]
fn firsts([a, b, c, d]: [Spot; 4]) -> [bool; 4] {
    [true, b != a, (c != a) & (c != b), (d != a) & (d != b) & (d != c)]
}

impl Position {
    pub(crate) fn new(size: Size) -> Position {
        let none = Spot::NONE;
        let mut position = Position {
            cells: Grid::filled(Cell::Frame),
            surrounds: Grid::filled(Surround::default()),
            heads: Grid::filled(none),
            next: Grid::filled(none),
            liberties: Grid::filled(Liberties::default()),
            lengths: Grid::filled(0),
            empties: Empties::NONE,
            state: State {
                size,
                to_play: Color::Black,
                ko: none,
                last: none,
                before_last: none,
                captured: none,
            },
        };
        for point in
            (0..size.get()).flat_map(|row| (0..size.get()).map(move |col| Point::new(col, row)))
        {
            let spot = Spot::of(point);
            position.cells[spot] = Cell::Empty;
            position.surrounds[spot] = Surround::empty(size, point);
            position.empties.add(spot);
        }
        position
    }

    /// The stones of a board, with no ko and no last move.
    pub(crate) fn from_board(board: &Board, to_play: Color) -> Position {
        let mut position = Position::new(board.size());
        for color in [Color::Black, Color::White] {
            for point in board.stones(color) {
                position.place(Spot::of(point), Cell::of(color));
            }
        }
        position.state.to_play = to_play;
        position
    }

    pub(crate) fn from_game(game: &Game) -> Position {
        let mut position = Position::from_board(game.board(), game.to_play());
        let mut recent = game.moves().iter().rev().map(|&(_, mv)| Spot::of_move(mv));
        let (last, before_last) =
            (recent.next().unwrap_or_default(), recent.next().unwrap_or_default());
        // After a suicide, or a move out of turn, there is no enemy move to answer.
        if position.cells[last] == Cell::of(game.to_play().opponent()) {
            position.state.last = last;
            position.state.ko = game.ko().map_or(Spot::NONE, Spot::of);
        }
        position.state.before_last = before_last;
        position
    }

    /// Becomes a copy of a position of the same size, at less cost than `clone` on small boards.
    pub(crate) fn load(&mut self, other: &Position) {
        let extent = Spot::extent(other.size());
        self.cells.load(&other.cells, extent);
        self.surrounds.load(&other.surrounds, extent);
        self.heads.load(&other.heads, extent);
        self.next.load(&other.next, extent);
        self.liberties.load(&other.liberties, extent);
        self.lengths.load(&other.lengths, extent);
        self.empties.load(&other.empties, extent);
        self.state = other.state;
    }

    pub(crate) fn size(&self) -> Size {
        self.state.size
    }

    pub(crate) fn to_play(&self) -> Color {
        self.state.to_play
    }

    /// The point that simple ko forbids, or `Spot::NONE`.
    pub(crate) fn ko(&self) -> Spot {
        self.state.ko
    }

    /// The opponent's last move, or `Spot::NONE` after a pass.
    pub(crate) fn last(&self) -> Spot {
        self.state.last
    }

    pub(crate) fn before_last(&self) -> Spot {
        self.state.before_last
    }

    /// A point that the last move emptied, if it captured three stones or more.
    pub(crate) fn just_captured(&self) -> Option<Spot> {
        Some(self.state.captured).filter(|&spot| spot != Spot::NONE)
    }

    #[inline(always)]
    pub(crate) fn cell(&self, spot: Spot) -> Cell {
        self.cells[spot]
    }

    #[inline(always)]
    pub(crate) fn surround(&self, spot: Spot) -> Surround {
        self.surrounds[spot]
    }

    #[inline(always)]
    pub(crate) fn empties(&self) -> &[Spot] {
        self.empties.all()
    }

    /// The empty points that are parked, and the rest.
    #[inline(always)]
    pub(crate) fn parked_and_open(&self) -> (&[Spot], &[Spot]) {
        self.empties.all().split_at(self.empties.parked())
    }

    /// Sets an open point aside, until it is played on.
    #[inline(always)]
    pub(crate) fn park(&mut self, spot: Spot) {
        self.empties.park(spot);
    }

    /// The stone that stands for this stone's chain.
    #[inline(always)]
    pub(crate) fn head(&self, stone: Spot) -> Spot {
        self.heads[stone]
    }

    /// The number of liberties of this stone's chain.
    #[inline(always)]
    pub(crate) fn liberties(&self, stone: Spot) -> u32 {
        self.liberties[self.heads[stone]].count()
    }

    /// The liberty of a chain in atari.
    #[inline(always)]
    pub(crate) fn last_liberty(&self, stone: Spot) -> Spot {
        self.liberties[self.heads[stone]].only()
    }

    /// The liberties of a chain that has two.
    #[inline(always)]
    pub(crate) fn two_liberties(&self, stone: Spot) -> [Spot; 2] {
        self.liberties[self.heads[stone]].both()
    }

    /// The number of stones in this stone's chain.
    #[inline(always)]
    pub(crate) fn length(&self, stone: Spot) -> u32 {
        u32::from(self.lengths[self.heads[stone]])
    }

    pub(crate) fn chain(&self, stone: Spot) -> impl Iterator<Item = Spot> + '_ {
        std::iter::successors(Some(stone), move |&at| {
            Some(self.next[at]).filter(|&next| next != stone)
        })
    }

    /// Each colour's stones.
    #[inline]
    pub(crate) fn stones(&self) -> [Bitset; 2] {
        self.cells.stones(self.size())
    }
}
