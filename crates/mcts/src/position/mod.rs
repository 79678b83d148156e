//! The fast scalar board. It keeps chains and their exact liberties, and knows nothing of history,
//! superko or komi.
//!
//! `spot` names the points, this file and `chains` hold the state, `play` changes it, `tactics`
//! answers what a move would do, and `ladder` reads ahead. `view` is what other crates see.

mod chains;
mod empties;
mod ladder;
mod play;
mod set;
mod spot;
mod status;
mod surround;
mod tactics;
#[cfg(test)]
pub(crate) mod tests;
mod view;

use oteai_core::{Bitset, Board, Color, Game, Size};

use chains::{Chain, Chains, Id};
use empties::Empties;
pub(crate) use ladder::LADDER_MOVES;
use set::Set;
pub use spot::Spot;
pub(crate) use spot::{Cell, Grid, Spots};
use status::{Contact, Status};
pub(crate) use surround::Surround;

/// A board with the side to move, simple ko and the last two moves. Suicide is never legal here.
#[derive(Clone)]
pub struct Position {
    cells: Grid<Cell>,
    surrounds: Grid<Surround>,
    /// A mask for `surrounds`, which hides the points that are not empty.
    taken: Grid<Surround>,
    /// The chain that each colour sees at a spot: its own, an empty point's, or else `Id::NONE`.
    views: [Grid<Id>; 2],
    /// Each chain's stones form a ring.
    next: Grid<Spot>,
    chains: Chains,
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
fn firsts([a, b, c, d]: [Id; 4]) -> [bool; 4] {
    [true, b != a, (c != a) & (c != b), (d != a) & (d != b) & (d != c)]
}

/// A bit for each neighbour.
#[inline(always)]
fn bits([a, b, c, d]: [bool; 4]) -> u32 {
    u32::from(a) + 2 * u32::from(b) + 4 * (u32::from(c) + 2 * u32::from(d))
}

impl Position {
    pub(crate) fn new(size: Size) -> Position {
        let none = Spot::NONE;
        let mut position = Position {
            cells: Grid::filled(Cell::Frame),
            surrounds: Grid::filled(Surround::default()),
            taken: Grid::filled(Surround::TAKEN),
            views: [Grid::filled(Id::NONE); 2],
            next: Grid::filled(none),
            chains: Chains::NONE,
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
        for point in size.area() {
            let spot = Spot::of(point);
            position.cells[spot] = Cell::Empty;
            position.surrounds[spot] = Surround::empty(size, point);
            position.taken[spot] = Surround::NOTHING;
            (position.views[0][spot], position.views[1][spot]) = (Id::at(spot), Id::at(spot));
            position.chains[Id::at(spot)] = Chain::vacant(spot);
            position.empties.add(spot);
        }
        position
    }

    /// The stones of a board, with no ko and no last move.
    #[inline(always)]
    pub(crate) fn from_board(board: &Board, to_play: Color) -> Position {
        let mut position = Position::new(board.size());
        crate::kernel::fastest(
            #[inline(always)]
            || {
                for color in Color::BOTH {
                    for point in board.stones(color) {
                        position.place(Spot::of(point), color);
                    }
                }
            },
        );
        position.state.to_play = to_play;
        position
    }

    /// The position that a game has reached.
    pub fn from_game(game: &Game) -> Position {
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
        self.taken.load(&other.taken, extent);
        self.views[0].load(&other.views[0], extent);
        self.views[1].load(&other.views[1], extent);
        self.next.load(&other.next, extent);
        self.chains.load(&other.chains, other.size());
        self.empties.load(&other.empties, extent);
        self.state = other.state;
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.state.size
    }

    /// The side to move.
    #[inline]
    pub fn to_play(&self) -> Color {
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

    /// The surrounds of the points around a spot. Those of stones and the frame weigh nothing.
    #[inline(always)]
    pub(crate) fn surrounds_around(&self, spot: Spot) -> [Surround; 8] {
        let (mut surrounds, taken) = (self.surrounds.around(spot), self.taken.around(spot));
        for index in 0..8 {
            surrounds[index] = surrounds[index].under(taken[index]);
        }
        surrounds
    }

    /// The empty points, in no particular order.
    #[inline(always)]
    pub fn empties(&self) -> &[Spot] {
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

    #[inline(always)]
    fn id(&self, spot: Spot) -> Id {
        self.views[0][spot].either(self.views[1][spot])
    }

    /// The chain that `color` sees at a spot.
    #[inline(always)]
    fn chain_of(&self, spot: Spot, color: Color) -> &Chain {
        &self.chains[self.views[color.index()][spot]]
    }

    /// The chains that `color` sees at the neighbours of a spot.
    #[inline(always)]
    fn chains_beside(&self, spot: Spot, color: Color) -> [&Chain; 4] {
        let [a, b, c, d] = self.views[color.index()].neighbours(spot);
        [&self.chains[a], &self.chains[b], &self.chains[c], &self.chains[d]]
    }

    /// What `color` has beside a spot.
    #[inline(always)]
    pub(crate) fn contact(&self, spot: Spot, color: Color) -> Contact {
        let [a, b, c, d] = self.chains_beside(spot, color);
        Contact::new([a.status, b.status, c.status, d.status])
    }

    /// The empty neighbours of a spot, and the liberties of the chains of `color` beside it.
    #[inline(always)]
    fn reach(&self, spot: Spot, color: Color) -> Set {
        let [a, b, c, d] = self.chains_beside(spot, color);
        a.liberties | b.liberties | c.liberties | d.liberties
    }

    /// The stone that stands for this stone's chain; `Spot::NONE` where there is no stone.
    #[inline(always)]
    pub(crate) fn head(&self, stone: Spot) -> Spot {
        self.id(stone).spot()
    }

    /// The number of liberties of this stone's chain; 0 where there is no stone.
    #[inline(always)]
    pub fn liberties(&self, stone: Spot) -> u32 {
        self.chains[self.id(stone)].status.count()
    }

    /// The liberty of a chain in atari.
    #[inline(always)]
    pub(crate) fn last_liberty(&self, stone: Spot) -> Spot {
        self.chains[self.id(stone)].liberties.first()
    }

    /// The liberties of a chain that has two.
    #[inline(always)]
    pub(crate) fn two_liberties(&self, stone: Spot) -> [Spot; 2] {
        let liberties = &self.chains[self.id(stone)].liberties;
        [liberties.first(), liberties.last()]
    }

    /// Of a chain's two liberties, the one that is not `spot`.
    #[inline(always)]
    fn other_liberty(&self, stone: Spot, spot: Spot) -> Spot {
        (self.chains[self.id(stone)].liberties - Set::of(spot)).first()
    }

    /// The number of stones in this stone's chain.
    #[inline(always)]
    pub fn length(&self, stone: Spot) -> u32 {
        self.chains[self.id(stone)].length()
    }

    #[inline(always)]
    pub(crate) fn chain(&self, stone: Spot) -> impl Iterator<Item = Spot> + '_ {
        std::iter::successors(Some(stone), move |&at| {
            Some(self.next[at]).filter(|&next| next != stone)
        })
    }

    /// Black's stones and White's.
    #[inline(always)]
    pub fn stones(&self) -> [Bitset; 2] {
        self.cells.stones(self.size())
    }
}
