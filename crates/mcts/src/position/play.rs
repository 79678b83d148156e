//! Playing a move: joining chains, keeping their liberties exact, and capturing.

use super::{Cell, Liberties, Position, Spot, firsts};

impl Position {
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
    pub(super) fn place(&mut self, spot: Spot, stone: Cell) {
        self.empties.remove(spot);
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
                let liberties = self.liberties[self.heads[start]];
                // Late in a game most small chains have a liberty or none, which needs no search.
                let known = liberties.count() <= 1;
                if known {
                    let is_new = liberties
                        .only()
                        .neighbours()
                        .into_iter()
                        .fold(true, |new, next| new & (self.heads[next] != head));
                    self.liberties[head]
                        .add_if(is_new & (liberties.count() == 1), liberties.only());
                }
                let mut stone = start;
                loop {
                    if known {
                        self.heads[stone] = head;
                    } else {
                        self.absorb(stone, head);
                    }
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
    pub(super) fn new_liberties(&self, spot: Spot, head: Spot) -> [bool; 4] {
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
            self.empties.add(stone);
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
}
