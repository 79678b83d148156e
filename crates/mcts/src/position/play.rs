//! Playing a move: joining chains, keeping their liberties, and capturing.

use oteai_core::Color;

use super::chains::{Chain, Id};
use super::set::Set;
use super::{Cell, Position, Spot, Status, Surround};

impl Position {
    /// Plays a legal move for the side to move; `Spot::NONE` passes.
    #[inline(always)]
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
        let mut smothered = self.place(spot, color);
        if smothered == 0 {
            return;
        }
        let (mut taken, mut emptied) = (0, Spot::NONE);
        while smothered != 0 {
            let stone = spot.neighbour(smothered.trailing_zeros());
            smothered &= smothered - 1;
            // A chain that touches the move twice is gone by the second time, and has no length.
            (taken, emptied) = (taken + self.remove_chain(stone, color.opponent()), stone);
        }
        let own = self.chain_of(spot, color);
        let is_ko = (taken == 1) & (own.length() == 1) & (own.status.count() == 1);
        self.state.ko = emptied.only_if(is_ko);
        self.state.captured = emptied.only_if(taken >= 3);
    }

    /// Returns a bit for each neighbour that is an enemy stone left with no liberty.
    #[inline(always)]
    pub(super) fn place(&mut self, spot: Spot, color: Color) -> u32 {
        let (own, enemy, single) = (color.index(), color.opponent().index(), Set::of(spot));
        self.empties.remove(spot);
        self.cells[spot] = Cell::of(color);
        Surround::change_all(&mut self.surrounds, spot, Cell::of(color) as i64);
        self.taken[spot] = Surround::TAKEN;

        let smothered = self.contact(spot, color.opponent()).in_atari();
        // All four are read before any is written, so a chain that touches twice loses one liberty.
        let enemies = self.views[enemy].neighbours(spot);
        let [a, b, c, d] = self.chains_beside(spot, color.opponent());
        let statuses = [a.status, b.status, c.status, d.status];
        for index in 0..4 {
            let chain = &mut self.chains[enemies[index]];
            (chain.liberties, chain.status) =
                (chain.liberties - single, statuses[index].less_one());
        }

        // The longest chain keeps its place. With no friend, the new stone starts a chain of one.
        let [a, b, c, d] = self.chains_beside(spot, color);
        let top = a.rank.max(b.rank).max(c.rank.max(d.rank)).max(Chain::first_rank(spot));
        let has_others = (a.rank | b.rank | c.rank | d.rank) & !top != 0;
        let (head, liberties) = (Chain::head(top), self.reach(spot, color) - single);
        self.chains[Id::at(head)] =
            Chain { liberties, status: Status::of(liberties.len()), rank: top + Chain::STONE };
        (self.views[own][spot], self.views[enemy][spot]) = (Id::at(head), Id::NONE);
        self.next[spot] = spot;
        self.next[spot] = self.next[head];
        self.next[head] = spot;
        if has_others {
            self.join(spot, color, Id::at(head));
        }
        smothered
    }

    /// Moves the stones of the chains beside a spot to one that already has their liberties.
    #[inline(always)]
    fn join(&mut self, spot: Spot, color: Color, id: Id) {
        let view = &mut self.views[color.index()];
        let mut others = 0;
        for (index, other) in view.neighbours(spot).into_iter().enumerate() {
            others |= u32::from((other != id) & (self.chains[other].rank != 0)) << index;
        }
        while others != 0 {
            let start = spot.neighbour(others.trailing_zeros());
            others &= others - 1;
            if view[start] == id {
                continue;
            }
            self.chains[id].rank += self.chains[view[start]].length() * Chain::STONE;
            let mut stone = start;
            loop {
                view[stone] = id;
                stone = self.next[stone];
                if stone == start {
                    break;
                }
            }
            (self.next[start], self.next[id.spot()]) = (self.next[id.spot()], self.next[start]);
        }
    }

    /// Returns the number of its stones.
    #[inline(always)]
    fn remove_chain(&mut self, start: Spot, color: Color) -> u32 {
        let (length, mut stone) = (self.chain_of(start, color).length(), start);
        for _ in 0..length {
            self.cells[stone] = Cell::Empty;
            Surround::change_all(&mut self.surrounds, stone, -(Cell::of(color) as i64));
            self.taken[stone] = Surround::NOTHING;
            self.empties.add(stone);
            // The captor sees its own chains, and `NONE`, which is put right below.
            let captors = self.views[color.opponent().index()].neighbours(stone);
            let [a, b, c, d] = self.chains_beside(stone, color.opponent());
            let statuses = [a.status, b.status, c.status, d.status];
            for index in 0..4 {
                let chain = &mut self.chains[captors[index]];
                chain.status = Status::of(statuses[index].count() + 1);
                chain.liberties = chain.liberties | Set::of(stone);
            }
            stone = self.next[stone];
        }
        for _ in 0..length {
            self.chains[Id::at(stone)] = Chain::vacant(stone);
            (self.views[0][stone], self.views[1][stone]) = (Id::at(stone), Id::at(stone));
            stone = self.next[stone];
        }
        self.chains.clear_none();
        length
    }
}
