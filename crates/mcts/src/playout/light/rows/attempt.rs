//! The light playout, one move attempt at a time in every lane.
//!
//! An attempt draws a point among those that are empty, no own eye and not barred, puts a stone
//! there and floods life from the liberties. Enemy stones that the flood misses are captured. If it
//! misses only own stones the move is a suicide: the point is barred and the lane draws again. A
//! draw therefore ends uniformly among the legal moves.

use super::Lanes;
use super::draw::nth_bit;
use super::games::{Games, beside, eyes, full_row, spread};
use crate::playout::MOVES_PER_POINT;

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
    #[inline(always)]
    pub(super) fn attempt(&mut self, size: usize) {
        let count = self.count_choices(size);
        let bit = self.choose(size, count) & self.playing;
        let enclosed = self.try_stone(size, bit);
        let unreached = self.flood(size);
        let captures = L::splat(!0).without(unreached.near_enemy.is_zero());
        let legal = captures | unreached.near.is_zero();
        self.commit(size, bit, legal, captures, enclosed);

        let (passes, limit) = (count.is_zero(), L::splat((MOVES_PER_POINT * size * size) as u32));
        self.black = self.black ^ legal;
        self.moves = self.moves.minus(legal & self.playing);
        self.playing = self.playing.without((passes & self.passed) | self.moves.equals(limit));
        self.passed = passes | self.passed.without(legal);
    }

    #[inline(always)]
    fn count_choices(&mut self, size: usize) -> L {
        let (full, barring) = (full_row::<L>(size), self.barring);
        let mut count = L::ZERO;
        for index in 0..size {
            let (before, after) = beside(index, size);
            let (a, b, c) = (&self.rows[before], &self.rows[index], &self.rows[after]);
            let eyes = eyes(size, [a.own, b.own, c.own], [a.enemy, c.enemy]);
            let row = &mut self.rows[index];
            row.choices = full.without(row.own | row.enemy | eyes | (row.barred & barring));
            count = count.plus(row.choices.count_ones());
            row.running_count = count;
        }
        count
    }

    /// Draws one of the choices. Marks its row in `Row::chosen` and returns its bit, or 0 for a pass.
    #[inline(always)]
    fn choose(&mut self, size: usize, count: L) -> L {
        let rank = self.streams.below(count);
        let (mut choices, mut before, mut found, mut count_before) =
            (L::ZERO, L::ZERO, L::ZERO, L::ZERO);
        for row in &mut self.rows[..size] {
            let reached = row.running_count.exceeds(rank);
            row.chosen = reached ^ found;
            choices = choices | (row.choices & row.chosen);
            before = before | (count_before & row.chosen);
            (found, count_before) = (reached, row.running_count);
        }
        nth_bit(choices, rank.minus(before), size)
    }

    /// Makes the flood's first sweep, over the board with the stone on it. Returns the mask of lanes
    /// where all the stone's neighbours are enemies.
    #[inline(always)]
    fn try_stone(&mut self, size: usize, bit: L) -> L {
        let full = full_row::<L>(size);
        let across = (bit.plus(bit) | bit | bit.down(1)) & full;
        let mut stone = self.rows[0].chosen & bit;
        let mut own = self.rows[0].own | stone;
        let mut empty = full.without(own | self.rows[0].enemy);
        let (mut stone_before, mut onward, mut not_enemy) = (L::ZERO, L::ZERO, L::ZERO);
        for index in 0..size {
            let after = &self.rows[index + 1];
            let stone_after = after.chosen & bit;
            let own_after = after.own | stone_after;
            let empty_after = full.without(own_after | after.enemy);

            let row = &mut self.rows[index];
            row.near = stone_before | stone_after | (across & row.chosen);
            not_enemy = not_enemy.plus_capped(row.near.without(row.enemy));
            // Two points are joined if both are own, neither is, or the first is empty. Whatever
            // touches an empty point is alive, so the joins with those only do good.
            row.links = full.down(1).without((own ^ own.down(1)).without(empty));
            row.cuts = (own ^ own_after).without(empty);
            row.alive =
                spread(empty | empty.down(1) | empty_after | row.immortal | onward, row.links);
            onward = row.alive.without(row.cuts);
            (stone_before, stone, own, empty) = (stone, stone_after, own_after, empty_after);
        }
        not_enemy.equals(bit)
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
        self.rows[size - 1].cuts = previous_cuts;
        for count in 0..size {
            let row = &mut self.rows[if BACKWARD { size - 1 - count } else { count }];
            let cuts = if BACKWARD { row.cuts } else { previous_cuts };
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
    fn commit(&mut self, size: usize, bit: L, legal: L, captures: L, enclosed: L) {
        let played = bit & legal;
        let illegal = L::splat(!0).without(legal);
        let (mut columns, mut sum) = (L::ZERO, L::ZERO);
        for row in &mut self.rows[..size] {
            let taken = row.enemy.without(row.alive) & captures;
            let (own, enemy) = (row.own | (row.chosen & played), row.enemy ^ taken);
            let swap = (own ^ enemy) & legal;
            (row.own, row.enemy) = (own ^ swap, enemy ^ swap);
            row.barred = taken | illegal.without(row.choices ^ (row.chosen & bit));
            (columns, sum) = (columns | taken, sum.plus_capped(taken));
        }
        let took_one = (columns & columns.minus(L::splat(1))).is_zero() & sum.equals(columns);
        self.barring = illegal | (took_one & enclosed);
    }
}
