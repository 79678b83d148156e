//! The light playout, one move attempt at a time in every lane.
//!
//! An attempt draws a point among those that are empty, no own eye and not barred, puts a stone
//! there and floods life from the liberties. Enemy stones that the flood misses are captured. If it
//! misses only own stones the move is a suicide: the point is barred and the lane draws again. A
//! draw therefore ends uniformly among the legal moves.

use super::Lanes;
use super::draw::{Streams, nth_bit};
use crate::playout::MOVES_PER_POINT;

pub(super) const MOST_ROWS: usize = 19;

/// One row of every lane's board. `own` is the side to move.
#[derive(Clone, Copy)]
pub(super) struct Row<L> {
    pub(super) own: L,
    pub(super) enemy: L,
    /// The ko, or the suicides tried this turn. It counts only in the lanes of `Games::barring`.
    pub(super) barred: L,
    pub(super) played: L,
    pub(super) black_first: L,
    choices: L,
    /// The choices in this row and those before it.
    running_count: L,
    /// The stone being tried.
    stone: L,
    /// That stone and its neighbours.
    near: L,
    /// Bit `c` joins points `c` and `c + 1`: both are own, or neither is.
    links: L,
    /// The points that are not joined to the same column of the row before.
    cuts: L,
    /// Empty points and stones known to reach one.
    alive: L,
}

/// The games in the lanes.
pub(super) struct Games<L> {
    pub(super) size: usize,
    /// One more than the board has, always empty, so that each row can look at the next.
    pub(super) rows: [Row<L>; MOST_ROWS + 1],
    pub(super) streams: Streams<L>,
    /// Masks: the lanes that hold a game, that have Black to move, whose `barred` counts, and whose
    /// last move was a pass.
    pub(super) busy: L,
    pub(super) black: L,
    pub(super) barring: L,
    pub(super) passed: L,
    pub(super) moves: L,
}

/// What a flood has not reached, joined over all rows.
#[derive(Clone, Copy)]
struct Unreached<L> {
    /// The new stone or its neighbours.
    near: L,
    near_enemy: L,
    /// Stones that the flood could still enter.
    frontier: L,
}

impl<L: Lanes> Games<L> {
    pub(super) fn new(size: usize) -> Games<L> {
        let zero = L::ZERO;
        let row = Row {
            own: zero,
            enemy: zero,
            barred: zero,
            played: zero,
            black_first: zero,
            choices: zero,
            running_count: zero,
            stone: zero,
            near: zero,
            links: zero,
            cuts: zero,
            alive: zero,
        };
        Games {
            size,
            rows: [row; MOST_ROWS + 1],
            streams: Streams::NEW,
            busy: zero,
            black: zero,
            barring: zero,
            passed: zero,
            moves: zero,
        }
    }

    /// Plays until a game ends, and returns a bit for each lane where one did. A lane must be busy.
    #[inline(always)]
    pub(super) fn play(&mut self) -> u32 {
        // With the size a constant the row loops unroll, which pays on the board most played.
        match self.size {
            9 if L::BITS == 16 => self.play_on(9),
            size => self.play_on(size.clamp(2, MOST_ROWS)),
        }
    }

    #[inline(always)]
    fn play_on(&mut self, size: usize) -> u32 {
        let limit = L::splat((MOVES_PER_POINT * size * size) as u32);
        loop {
            let count = self.count_choices(size);
            let (row, bit) = self.choose(size, count);
            let enclosed = self.try_stone(size, row, bit);
            let unreached = self.flood(size);
            let captures = L::splat(!0).without(unreached.near_enemy.is_zero());
            let legal = captures | unreached.near.is_zero();
            self.commit(size, legal, captures, enclosed);

            let passes = count.is_zero();
            self.black = self.black ^ legal;
            self.moves = self.moves.minus(legal);
            let ended = ((passes & self.passed) | self.moves.equals(limit)) & self.busy;
            self.passed = passes | self.passed.without(legal);
            if ended.any() {
                return ended.bitmap();
            }
        }
    }

    #[inline(always)]
    fn count_choices(&mut self, size: usize) -> L {
        let (full, first, last) = (full_row::<L>(size), L::splat(1), L::splat(1 << (size - 1)));
        let barring = self.barring;
        // The edge counts as an own neighbour, and as one enemy diagonal.
        let (mut own_before, mut any_before, mut both_before) = (full, full, L::ZERO);
        let mut own = self.rows[0].own;
        let (mut any, mut both) = enemy_sides(self.rows[0].enemy, first, last);
        let mut count = L::ZERO;
        for index in 0..size {
            let (own_after, (any_after, both_after)) = if index + 1 < size {
                (self.rows[index + 1].own, enemy_sides(self.rows[index + 1].enemy, first, last))
            } else {
                (full, (full, L::ZERO))
            };
            let row = &mut self.rows[index];
            let ringed = (own.plus(own) | first) & (own.down(1) | last) & own_before & own_after;
            let eyes = ringed.without(both_before | both_after | (any_before & any_after));
            row.choices = full.without(own | row.enemy | eyes | (row.barred & barring));
            count = count.plus(row.choices.count_ones());
            row.running_count = count;
            (own_before, any_before, both_before) = (own, any, both);
            (own, any, both) = (own_after, any_after, both_after);
        }
        count
    }

    /// Draws one of the choices, as the index of its row and its bit. The bit is 0 for a pass.
    #[inline(always)]
    fn choose(&mut self, size: usize, count: L) -> (L, L) {
        let rank = self.streams.below(count);
        let (mut index, mut choices, mut before, mut found) =
            (L::splat(size as u32), L::ZERO, L::ZERO, L::ZERO);
        let mut count_before = L::ZERO;
        for row in &self.rows[..size] {
            let reached = row.running_count.exceeds(rank);
            let here = reached ^ found;
            choices = choices | (row.choices & here);
            before = before | (count_before & here);
            index = index.plus(reached);
            (found, count_before) = (reached, row.running_count);
        }
        (index, nth_bit(choices, rank.minus(before), size))
    }

    /// Puts the stone down and makes the flood's first sweep. Returns the mask of lanes where all the
    /// stone's neighbours are enemies.
    #[inline(always)]
    fn try_stone(&mut self, size: usize, chosen: L, bit: L) -> L {
        let full = full_row::<L>(size);
        let (pairs, sides) = (full.down(1), (bit.plus(bit) | bit.down(1)) & full);
        let mut ahead = chosen;
        let mut here = ahead.is_zero();
        let mut stone = bit & here;
        let mut empty = full.without(self.rows[0].own | self.rows[0].enemy | stone);
        let (mut stone_before, mut empty_before, mut own_before, mut alive) =
            (L::ZERO, L::ZERO, L::ZERO, L::ZERO);
        let mut open = L::ZERO;
        for index in 0..size {
            ahead = ahead.minus(L::splat(1));
            let here_after = ahead.is_zero();
            let stone_after = bit & here_after;
            let next = &self.rows[index + 1];
            let empty_after = if index + 1 < size {
                full.without(next.own | next.enemy | stone_after)
            } else {
                L::ZERO
            };

            let row = &mut self.rows[index];
            let own = row.own | stone;
            let neighbours = stone_before | stone_after | (sides & here);
            open = open | neighbours.without(row.enemy);
            // An enemy beside an empty point is alive anyway, so a link between the two is harmless.
            let (links, cuts) = (pairs.without(own ^ own.down(1)), own ^ own_before);
            let breathing = empty | empty.plus(empty) | empty.down(1) | empty_before | empty_after;
            alive = spread(breathing | alive.without(cuts), links);
            (row.stone, row.near, row.links, row.cuts, row.alive) =
                (stone, neighbours | stone, links, cuts, alive);

            (stone_before, empty_before, own_before) = (stone, empty, own);
            (here, stone, empty) = (here_after, stone_after, empty_after);
        }
        open.is_zero()
    }

    /// Sweeps back and forth until, in every lane, the flood has reached the stone and all its
    /// neighbours or can go no further.
    #[inline(always)]
    fn flood(&mut self, size: usize) -> Unreached<L> {
        loop {
            let unreached = self.sweep::<true>(size);
            if !unreached.frontier.without(unreached.near.is_zero()).any() {
                return unreached;
            }
            let unreached = self.sweep::<false>(size);
            if !unreached.frontier.without(unreached.near.is_zero()).any() {
                return unreached;
            }
        }
    }

    #[inline(always)]
    fn sweep<const BACKWARD: bool>(&mut self, size: usize) -> Unreached<L> {
        let mut unreached = Unreached { near: L::ZERO, near_enemy: L::ZERO, frontier: L::ZERO };
        let (mut previous, mut previous_cuts) = (L::ZERO, L::splat(!0));
        for count in 0..size {
            let row = &mut self.rows[if BACKWARD { size - 1 - count } else { count }];
            let cuts = if BACKWARD || count == 0 { previous_cuts } else { row.cuts };
            let alive = spread(row.alive | previous.without(cuts), row.links);
            row.alive = alive;
            let near = row.near.without(alive);
            unreached.near = unreached.near | near;
            unreached.near_enemy = unreached.near_enemy | (near & row.enemy);
            let frontier =
                alive.without(previous | cuts) | (alive.down(1) & row.links).without(alive);
            unreached.frontier = unreached.frontier | frontier;
            (previous, previous_cuts) = (alive, row.cuts);
        }
        unreached.frontier = unreached.frontier & full_row::<L>(size);
        unreached
    }

    /// Makes the legal moves and hands the turn over; bars the suicides.
    #[inline(always)]
    fn commit(&mut self, size: usize, legal: L, captures: L, enclosed: L) {
        let (illegal, black) = (L::splat(!0).without(legal), self.black);
        let (mut columns, mut rows_untouched) = (L::ZERO, L::ZERO);
        for row in &mut self.rows[..size] {
            let taken = row.enemy.without(row.alive) & captures;
            let stone = row.stone & legal;
            let (own, enemy) = (row.own | stone, row.enemy ^ taken);
            let swap = (own ^ enemy) & legal;
            (row.own, row.enemy) = (own ^ swap, enemy ^ swap);
            row.barred = taken | illegal.without(row.choices ^ row.stone);
            row.black_first = row.black_first | (stone.without(row.played) & black);
            row.played = row.played | stone;
            columns = columns | taken;
            rows_untouched = rows_untouched.minus(taken.is_zero());
        }
        let one = L::splat(1);
        let took_one = (columns & columns.minus(one)).is_zero()
            & rows_untouched.equals(L::splat(size as u32 - 1));
        self.barring = illegal | (took_one & enclosed);
    }
}

#[inline(always)]
fn full_row<L: Lanes>(size: usize) -> L {
    L::splat((1 << size) - 1)
}

/// The points of a row with an enemy on either side, and those with an enemy or the edge on both.
#[inline(always)]
fn enemy_sides<L: Lanes>(enemy: L, first: L, last: L) -> (L, L) {
    let (left, right) = (enemy.plus(enemy), enemy.down(1));
    (left | right, (left | first) & (right | last))
}

/// Spreads life along a row: all the way towards the high bits, and three points towards the low.
#[inline(always)]
fn spread<L: Lanes>(alive: L, links: L) -> L {
    // Adding a seed to its run of links carries to the run's end, so one addition fills upwards.
    let upwards = (alive & links).plus(links) ^ links;
    let one = alive | (alive.down(1) & links);
    one | upwards | (one.down(2) & (links & links.down(1)))
}
