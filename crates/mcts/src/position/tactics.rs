//! What a move would do, answered without playing it.

use oteai_core::Color;

use super::set::Set;
use super::{Cell, Grid, Position, Spot, Spots, bits, firsts};

impl Position {
    /// Whether the side to move may play on this empty point.
    #[inline(always)]
    pub(crate) fn is_legal(&self, spot: Spot) -> bool {
        let mover = self.to_play();
        let breathes = self.contact(spot, mover).breathes();
        (breathes | self.is_capture(spot, mover)) & (spot != self.ko())
    }

    /// Such a point is no eye, no ko and no suicide.
    #[inline(always)]
    pub(crate) fn has_empty_neighbour(&self, spot: Spot) -> bool {
        self.cells.neighbours(spot).into_iter().fold(false, |any, cell| any | (cell == Cell::Empty))
    }

    /// Whether this empty point is an eye of `color`.
    #[inline(always)]
    pub fn is_eye(&self, spot: Spot, color: Color) -> bool {
        Cell::make_eye(self.cells.around(spot), color)
    }

    /// Of some neighbours that hold stones of `color`, those that are the first of their chains.
    #[inline(always)]
    pub(crate) fn distinct(&self, spot: Spot, color: Color, neighbours: u32) -> u32 {
        // Two such neighbours are rare, and only then can they be one chain.
        if neighbours & neighbours.wrapping_sub(1) == 0 {
            neighbours
        } else {
            neighbours & bits(firsts(self.views[color.index()].neighbours(spot)))
        }
    }

    /// Whether a stone of `color` here would capture.
    #[inline(always)]
    pub(crate) fn is_capture(&self, spot: Spot, color: Color) -> bool {
        self.contact(spot, color.opponent()).in_atari() != 0
    }

    /// Whether this legal move puts the mover's own chain in atari for nothing.
    #[inline(always)]
    pub(crate) fn is_bad_self_atari(&self, spot: Spot) -> bool {
        let mover = self.to_play();
        (self.room(spot, mover) <= 1) & !self.is_capture(spot, mover)
            && !self.is_sacrifice(spot, mover)
    }

    /// Whether a stone of `color` here would have one liberty or none.
    #[inline(always)]
    pub fn is_self_atari(&self, spot: Spot, color: Color) -> bool {
        self.room(spot, color) <= 1
            && (!self.is_capture(spot, color) || self.liberties_after(spot, color) <= 1)
    }

    /// Whether a stone of `color` here has two empty neighbours, or a friend with liberties to spare.
    #[inline(always)]
    pub(crate) fn is_plainly_safe(&self, spot: Spot, color: Color) -> bool {
        self.contact(spot, color).is_plainly_safe()
    }

    /// The liberties, up to two, that a stone of `color` here would have if it captured nothing.
    #[inline(always)]
    pub(crate) fn room(&self, spot: Spot, color: Color) -> u32 {
        match self.contact(spot, color).room() {
            Some(room) => room,
            None => (self.reach(spot, color) - Set::of(spot)).len().min(2),
        }
    }

    /// The liberties that a stone of `color` here would have. It is an estimate only when the stone
    /// captures a chain of several.
    #[inline(always)]
    pub fn liberties_after(&self, spot: Spot, color: Color) -> u32 {
        let mut total = (self.reach(spot, color) - Set::of(spot)).len();
        let mut captured = self.contact(spot, color.opponent()).in_atari();
        while captured != 0 {
            total += self.length(spot.neighbour(captured.trailing_zeros())).min(2);
            captured &= captured - 1;
        }
        total
    }

    /// The number of stones that `color` would capture here.
    #[inline(always)]
    pub fn captures(&self, spot: Spot, color: Color) -> u32 {
        self.stones_beside(spot, color.opponent(), 1)
    }

    /// The stones of the chain that a stone of `color` here would belong to.
    #[inline(always)]
    pub(crate) fn length_after(&self, spot: Spot, color: Color) -> u32 {
        1 + self.stones_beside(spot, color, u32::MAX)
    }

    #[inline(always)]
    fn stones_beside(&self, spot: Spot, color: Color, most_liberties: u32) -> u32 {
        let (ids, mut total) = (self.views[color.index()].neighbours(spot), 0);
        for (id, first) in ids.into_iter().zip(firsts(ids)) {
            let chain = &self.chains[id];
            total += chain.length() * u32::from(first & (chain.status.count() <= most_liberties));
        }
        total
    }

    /// Whether a self-atari here gives up a killing shape: one that leaves a single eye when taken.
    /// A chain that could gain room on its other liberty is not being given up.
    #[inline(always)]
    pub(crate) fn is_sacrifice(&self, spot: Spot, color: Color) -> bool {
        let length = self.length_after(spot, color);
        if length > 6 {
            return false;
        }
        // After a self-atari only one liberty is left, so it is the other one of any such chain.
        if self.contact(spot, color).with_two() != 0 {
            let other = (self.reach(spot, color) - Set::of(spot)).first();
            if self.liberties_after(other, color) > 1 {
                return false;
            }
        }
        length <= 3 || self.joins_killing_shape(spot, color)
    }

    #[inline(always)]
    fn joins_killing_shape(&self, spot: Spot, color: Color) -> bool {
        let mut stones = Spots::<6>::EMPTY;
        stones.push(spot);
        for next in spot.neighbours() {
            if self.cells[next] == Cell::of(color) && !stones.contains(&next) {
                self.chain(next).for_each(|stone| stones.push(stone));
            }
        }
        let is_in = |next: Spot| (next == spot) | (self.cells[next] == Cell::of(color));
        killing_shape(&stones, is_in).is_some()
    }

    /// The point that keeps the empty region around `start` to one eye, if it has one.
    #[inline(always)]
    pub(crate) fn vital_point(&self, start: Spot) -> Option<Spot> {
        let (mut region, mut seen, mut done) = (Spots::<12>::EMPTY, Grid::filled(false), 0);
        region.push(start);
        seen[start] = true;
        while done < region.len() && region.len() < 7 {
            for next in region[done].neighbours() {
                region.push_if((self.cells[next] == Cell::Empty) & !seen[next], next);
                seen[next] = true;
            }
            done += 1;
        }
        killing_shape(&region, |next| self.cells[next] == Cell::Empty)
    }

    /// The moves that capture a neighbour of this chain.
    #[inline(always)]
    pub(crate) fn counter_captures(&self, stone: Spot, enemy: Color) -> Spots<4> {
        let mut moves = Spots::EMPTY;
        for stone in self.chain(stone) {
            let mut weak = self.contact(stone, enemy).in_atari();
            while weak != 0 {
                let liberty = self.last_liberty(stone.neighbour(weak.trailing_zeros()));
                weak &= weak - 1;
                if liberty != self.ko() && !moves.contains(&liberty) {
                    moves.push(liberty);
                }
            }
        }
        moves
    }

    /// Black's area less White's, for a position played out until no region is larger than a point
    /// or two. An empty point that touches both colours counts for neither.
    #[inline(always)]
    pub(crate) fn area_lead(&self) -> i32 {
        let cells = &self.cells.0[..Spot::extent(self.size())];
        let stones: i16 = cells
            .iter()
            .map(|&cell| i16::from(cell == Cell::Black) - i16::from(cell == Cell::White))
            .sum();
        let eyes = self.empties().iter().map(|&spot| {
            let kinds = self.cells.neighbours(spot).into_iter().map(|cell| 1 << cell as u8);
            let kinds: i32 = kinds.fold(0, |all, kind| all | kind);
            (kinds >> Cell::Black as u8 & 1) - (kinds >> Cell::White as u8 & 1)
        });
        i32::from(stones) + eyes.sum::<i32>()
    }
}

impl Cell {
    /// The eye of a playout: all neighbours own, and no enemy diagonal on the edge, at most one
    /// inside. `around` is in the order of [`Spot::AROUND`].
    #[inline(always)]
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
/// `is_in` tells which neighbours of the points are among them.
fn killing_shape(points: &[Spot], is_in: impl Fn(Spot) -> bool) -> Option<Spot> {
    if !(3..=6).contains(&points.len()) {
        return None;
    }
    let (mut centre, mut most, mut ends) = (Spot::NONE, 0, 0);
    for &point in points {
        let links = point.neighbours().into_iter().filter(|&next| is_in(next)).count();
        ends += links;
        centre = std::hint::select_unpredictable(links > most, point, centre);
        most = most.max(links);
    }
    matches!(
        (points.len(), most, ends / 2),
        (3, ..) | (4, 3, _) | (4, _, 4) | (5, 4, _) | (5, _, 5) | (6, 4, 6)
    )
    .then_some(centre)
}
