//! What a move would do, answered without playing it.

use oteai_core::Color;

use super::{Cell, Position, Spot, Spots, firsts};

impl Position {
    /// Whether the side to move may play on this empty point.
    #[inline(always)]
    pub(crate) fn is_legal(&self, spot: Spot) -> bool {
        let own = Cell::of(self.to_play());
        let breathes = spot.neighbours().into_iter().fold(false, |found, next| {
            let cell = self.cells[next];
            // A friend with another liberty lends it; an enemy without one is captured.
            found
                | (cell == Cell::Empty)
                | ((cell != Cell::Frame) & ((cell == own) != (self.liberties(next) == 1)))
        });
        breathes & (spot != self.ko())
    }

    /// Whether this empty point is an eye of `color`.
    pub(crate) fn is_eye(&self, spot: Spot, color: Color) -> bool {
        Cell::make_eye(spot.around().map(|next| self.cells[next]), color)
    }

    /// A bit for each neighbour that is the first stone of a chain of `cell` with so many liberties.
    #[inline(always)]
    pub(crate) fn beside(&self, spot: Spot, cell: Cell, liberties: u32) -> u32 {
        let neighbours = spot.neighbours();
        let bits = |flags: [bool; 4]| {
            flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag))
        };
        let found = bits(
            neighbours.map(|next| (self.cells[next] == cell) & (self.liberties(next) == liberties)),
        );
        // Two such neighbours are rare, and only then can they be one chain.
        if found & found.wrapping_sub(1) == 0 {
            found
        } else {
            found & bits(firsts(neighbours.map(|next| self.heads[next])))
        }
    }

    /// Whether this legal move puts the mover's own chain in atari for nothing.
    #[inline]
    pub(crate) fn is_bad_self_atari(&self, spot: Spot) -> bool {
        let mover = self.to_play();
        self.is_self_atari(spot, mover)
            && self.captures(spot, mover) == 0
            && !self.is_sacrifice(spot, mover)
    }

    /// Whether a stone of `color` here would have one liberty or none.
    #[inline(always)]
    pub(crate) fn is_self_atari(&self, spot: Spot, color: Color) -> bool {
        !self.is_plainly_safe(spot, color) && self.liberties_after(spot, color) <= 1
    }

    /// Whether a stone of `color` here plainly has two liberties. It settles most moves cheaply.
    #[inline(always)]
    pub(crate) fn is_plainly_safe(&self, spot: Spot, color: Color) -> bool {
        let own = Cell::of(color);
        let room = spot.neighbours().into_iter().fold(0, |room, next| {
            let cell = self.cells[next];
            room + u32::from(cell == Cell::Empty)
                + 2 * u32::from((cell == own) & (self.liberties(next) > 2))
        });
        room >= 2
    }

    /// The liberties that a stone of `color` here would have. Without a capture, 0 and 1 are exact.
    /// Larger counts are estimates when several chains join or several stones are captured.
    pub(crate) fn liberties_after(&self, spot: Spot, color: Color) -> u32 {
        let (own, enemy) = (Cell::of(color), Cell::of(color.opponent()));
        let neighbours = spot.neighbours();
        let (mut main, mut most) = (spot, 1);
        for next in neighbours {
            let count = self.liberties(next) * u32::from(self.cells[next] == own);
            main = std::hint::select_unpredictable(count > most, self.heads[next], main);
            most = most.max(count);
        }
        let (mut total, mut others) = (most - 1, false);
        for (next, new) in neighbours.into_iter().zip(self.new_liberties(spot, main)) {
            let cell = self.cells[next];
            total += u32::from(new);
            let in_atari = self.liberties(next) == 1;
            others |= ((cell == enemy) & in_atari)
                | ((cell == own) & !in_atari & (self.heads[next] != main));
        }
        if others { total + self.liberties_from_others(spot, color, main) } else { total }
    }

    /// What captures, and own chains other than the one of `main`, add to a stone's liberties.
    fn liberties_from_others(&self, spot: Spot, color: Color, main: Spot) -> u32 {
        let (neighbours, mut total, mut counted) = (spot.neighbours(), 0, Spot::NONE);
        for (next, first) in
            neighbours.into_iter().zip(firsts(neighbours.map(|next| self.heads[next])))
        {
            let (cell, head) = (self.cells[next], self.heads[next]);
            let count = self.liberties[head].count();
            total += u32::from((cell == Cell::of(color.opponent())) & (count == 1))
                * (1 + u32::from(self.lengths[head] > 1));
            if (cell == Cell::of(color)) & first & (head != main) & (count > 1) {
                let other = self.liberties[head].other_than(spot);
                if count > 2 {
                    total += count - 2;
                } else if other != counted
                    && !other.touches(spot)
                    && other.neighbours().iter().all(|&next| self.heads[next] != main)
                {
                    total += 1;
                    counted = other;
                }
            }
        }
        total
    }

    /// The number of stones that `color` would capture here.
    #[inline]
    pub(crate) fn captures(&self, spot: Spot, color: Color) -> u32 {
        self.stones_beside(spot, Cell::of(color.opponent()), 1)
    }

    /// The stones of the chain that a stone of `color` here would belong to.
    #[inline]
    pub(crate) fn length_after(&self, spot: Spot, color: Color) -> u32 {
        1 + self.stones_beside(spot, Cell::of(color), u32::MAX)
    }

    #[inline(always)]
    fn stones_beside(&self, spot: Spot, cell: Cell, most_liberties: u32) -> u32 {
        let neighbours = spot.neighbours();
        let firsts = firsts(neighbours.map(|next| self.heads[next]));
        neighbours.into_iter().zip(firsts).fold(0, |total, (next, first)| {
            let counts =
                first & (self.cells[next] == cell) & (self.liberties(next) <= most_liberties);
            total + self.length(next) * u32::from(counts)
        })
    }

    /// Whether a self-atari here gives up a killing shape: one that leaves a single eye when taken.
    /// A chain that could gain room on its other liberty is not being given up.
    pub(crate) fn is_sacrifice(&self, spot: Spot, color: Color) -> bool {
        if self.length_after(spot, color) > 6 {
            return false;
        }
        let mut stones = Spots::<6>::EMPTY;
        stones.push(spot);
        for next in spot.neighbours() {
            if self.cells[next] == Cell::of(color) && !stones.contains(&next) {
                let liberties = self.liberties[self.heads[next]];
                if liberties.count() == 2
                    && self.liberties_after(liberties.other_than(spot), color) > 1
                {
                    return false;
                }
                self.chain(next).for_each(|stone| stones.push(stone));
            }
        }
        stones.len() <= 3 || killing_shape(&stones).is_some()
    }

    /// The point that keeps the empty region around `start` to one eye, if it has one.
    pub(crate) fn vital_point(&self, start: Spot) -> Option<Spot> {
        let mut region = Spots::<7>::EMPTY;
        region.push(start);
        let mut done = 0;
        while done < region.len() && region.len() < 7 {
            for next in region[done].neighbours() {
                if self.cells[next] == Cell::Empty && !region.contains(&next) {
                    region.push(next);
                }
            }
            done += 1;
        }
        killing_shape(&region)
    }

    /// The moves that capture a neighbour of this chain.
    pub(crate) fn counter_captures(&self, stone: Spot, enemy: Color) -> Spots<4> {
        let mut moves = Spots::EMPTY;
        for next in self.chain(stone).flat_map(Spot::neighbours) {
            if (self.cells[next] == Cell::of(enemy)) & (self.liberties(next) == 1) {
                let liberty = self.last_liberty(next);
                if liberty != self.ko() && !moves.contains(&liberty) {
                    moves.push(liberty);
                }
            }
        }
        moves
    }

    /// Black's area less White's, for a position played out until no region is larger than a point
    /// or two. An empty point that touches both colours counts for neither.
    pub(crate) fn area_lead(&self) -> i32 {
        let cells = &self.cells.0[..Spot::extent(self.size())];
        let stones: i16 = cells
            .iter()
            .map(|&cell| i16::from(cell == Cell::Black) - i16::from(cell == Cell::White))
            .sum();
        let eyes = self.empties().iter().map(|spot| {
            let touches = |cell: Cell| {
                spot.neighbours()
                    .into_iter()
                    .fold(false, |found, next| found | (self.cells[next] == cell))
            };
            i32::from(touches(Cell::Black)) - i32::from(touches(Cell::White))
        });
        i32::from(stones) + eyes.sum::<i32>()
    }
}

impl Cell {
    /// The eye of a playout: all neighbours own, and no enemy diagonal on the edge, at most one
    /// inside. `around` is in the order of [`Spot::AROUND`].
    pub(crate) fn make_eye(around: [Cell; 8], color: Color) -> bool {
        let diagonals = [0, 2, 5, 7].map(|index| around[index]);
        let enemies = diagonals.iter().filter(|&&cell| cell == Cell::of(color.opponent())).count();
        [1, 3, 4, 6]
            .iter()
            .all(|&index| around[index] == Cell::of(color) || around[index] == Cell::Frame)
            && enemies + usize::from(diagonals.contains(&Cell::Frame)) < 2
    }
}

/// The centre of three in a row, the square, the pyramid, the bulky and crossed five or the rabbity six.
fn killing_shape(points: &[Spot]) -> Option<Spot> {
    if !(3..=6).contains(&points.len()) {
        return None;
    }
    let (mut centre, mut most, mut ends) = (Spot::NONE, 0, 0);
    for &point in points {
        let links = points.iter().filter(|other| other.touches(point)).count();
        ends += links;
        if links > most {
            (centre, most) = (point, links);
        }
    }
    matches!(
        (points.len(), most, ends / 2),
        (3, ..) | (4, 3, _) | (4, _, 4) | (5, 4, _) | (5, _, 5) | (6, 4, 6)
    )
    .then_some(centre)
}
