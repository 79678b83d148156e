//! The fast scalar board. It keeps chains and their exact liberties, and knows nothing of history,
//! superko or komi.
//!
//! `spot` names the points, this file plays moves, `tactics` answers what a move would do, and
//! `ladder` reads ahead.

mod ladder;
mod liberties;
mod spot;
mod surround;
mod tactics;
#[cfg(test)]
pub(crate) mod tests;

use oteai_core::{Bitset, Board, Color, Game, Point, Size};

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
    /// The empty points in no order, and each one's place in that list.
    empties: Grid<Spot>,
    places: Grid<Spot>,
    state: State,
}

#[derive(Clone, Copy)]
struct State {
    size: Size,
    empty_count: u16,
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
            empties: Grid::filled(none),
            places: Grid::filled(none),
            state: State {
                size,
                empty_count: 0,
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
            position.list_empty(spot);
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
        self.empties.load(&other.empties, other.empties().len());
        self.places.load(&other.places, extent);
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
        &self.empties.0[..usize::from(self.state.empty_count) % spot::CELLS]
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

    /// The points that hold this kind of cell.
    pub(crate) fn all(&self, cell: Cell) -> Bitset {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let size = self.size().get();
        let mut rows = [0; 19];
        for (row, bits) in rows.iter_mut().enumerate().take(size) {
            let start = usize::from(Spot::of(Point::new(0, row)).0);
            for (part, cells) in
                self.cells.0[start..].as_chunks::<8>().0.iter().enumerate().take(size.div_ceil(8))
            {
                // Eight cells at once: the product gathers the low bit of each byte into the top byte.
                let different =
                    u64::from_le_bytes(cells.map(|cell| cell as u8)) ^ (ONES * cell as u64);
                let same = !(different | different >> 1) & ONES;
                *bits |= ((same.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (8 * part);
            }
            *bits &= (1 << size) - 1;
        }
        Bitset::from_rows(rows)
    }

    /// Plays a legal move for the side to move; `Spot::NONE` passes.
    #[inline]
    pub(crate) fn play(&mut self, spot: Spot) {
        let color = self.state.to_play;
        self.state.to_play = color.opponent();
        self.state.before_last = self.state.last;
        self.state.last = spot;
        self.state.ko = Spot::NONE;
        self.state.captured = Spot::NONE;
        if spot == Spot::NONE {
            return;
        }
        self.place(spot, Cell::of(color));
        let enemy = Cell::of(color.opponent());
        let (mut taken, mut emptied) = (0, Spot::NONE);
        for stone in spot.neighbours() {
            if (self.cells[stone] == enemy) & (self.liberties(stone) == 0) {
                taken += self.length(stone);
                emptied = stone;
                self.remove_chain(stone);
            }
        }
        if taken == 1 && self.length(spot) == 1 && self.liberties(spot) == 1 {
            self.state.ko = emptied;
        } else if taken >= 3 {
            self.state.captured = emptied;
        }
    }

    #[inline(always)]
    fn place(&mut self, spot: Spot, stone: Cell) {
        self.state.empty_count -= 1;
        let (moved, place) = (self.empties[Spot(self.state.empty_count)], self.places[spot]);
        self.empties[place] = moved;
        self.places[moved] = place;
        self.set(spot, stone, stone as u16);

        let neighbours = spot.neighbours();
        let heads = neighbours.map(|next| self.heads[next]);
        let (mut head, mut length, mut friends) = (spot, 0, 0);
        for (index, first) in firsts(heads).into_iter().enumerate() {
            self.liberties[heads[index]].remove_if(first, spot);
            let friend = first & (self.cells[neighbours[index]] == stone);
            let stones = self.lengths[heads[index]] * u16::from(friend);
            head = std::hint::select_unpredictable(stones > length, heads[index], head);
            length = length.max(stones);
            friends += u32::from(friend);
        }

        // With no friend `head` is the new stone itself, and these lines start a chain of one.
        self.liberties[spot] = Liberties::default();
        self.next[spot] = spot;
        self.next[spot] = self.next[head];
        self.next[head] = spot;
        self.lengths[head] = length + 1;
        self.absorb(spot, head);
        if friends > 1 {
            self.join(spot, head);
        }
    }

    /// Joins the smaller chains around a new stone to the chain of `head`.
    fn join(&mut self, spot: Spot, head: Spot) {
        for start in spot.neighbours() {
            if self.cells[start] == self.cells[spot] && self.heads[start] != head {
                self.lengths[head] += self.lengths[self.heads[start]];
                let mut stone = start;
                loop {
                    self.absorb(stone, head);
                    stone = self.next[stone];
                    if stone == start {
                        break;
                    }
                }
                (self.next[start], self.next[head]) = (self.next[head], self.next[start]);
            }
        }
    }

    /// Moves one stone into the chain of `head`, with the liberties that the chain lacked.
    #[inline(always)]
    fn absorb(&mut self, stone: Spot, head: Spot) {
        let mut liberties = self.liberties[head];
        for (next, new) in stone.neighbours().into_iter().zip(self.new_liberties(stone, head)) {
            liberties.add_if(new, next);
        }
        self.liberties[head] = liberties;
        self.heads[stone] = head;
    }

    /// For each neighbour of a spot outside the chain of `head`: whether it is empty, and not yet
    /// a liberty of that chain.
    #[inline(always)]
    fn new_liberties(&self, spot: Spot, head: Spot) -> [bool; 4] {
        let [a, _, b, _, _, c, _, d] = spot.around().map(|next| self.heads[next] == head);
        let (neighbours, beside) = (spot.neighbours(), [a | b, a | c, b | d, c | d]);
        std::array::from_fn(|index| {
            let next = neighbours[index];
            (self.cells[next] == Cell::Empty)
                & !(beside[index] | (self.heads[spot.through(next)] == head))
        })
    }

    fn remove_chain(&mut self, start: Spot) {
        let change = (self.cells[start] as u16).wrapping_neg();
        let mut stone = start;
        loop {
            self.set(stone, Cell::Empty, change);
            self.heads[stone] = Spot::NONE;
            self.list_empty(stone);
            let heads = stone.neighbours().map(|next| self.heads[next]);
            for (head, first) in heads.into_iter().zip(firsts(heads)) {
                self.liberties[head].add_if(first, stone);
            }
            stone = self.next[stone];
            if stone == start {
                break;
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, spot: Spot, cell: Cell, change: u16) {
        self.cells[spot] = cell;
        for (direction, next) in spot.around().into_iter().enumerate() {
            self.surrounds[next].shift(7 - direction, change);
        }
    }

    #[inline(always)]
    fn list_empty(&mut self, spot: Spot) {
        let place = Spot(self.state.empty_count);
        self.empties[place] = spot;
        self.places[spot] = place;
        self.state.empty_count += 1;
    }
}
