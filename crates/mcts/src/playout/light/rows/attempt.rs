//! One move attempt in every lane. `slices::attempt` says what that is, and this gives the same.

use super::Lanes;
use super::draw::nth_bit;
use super::games::{Games, beside, eyes, fill_down, fill_up, full_row};
use crate::playout::MOVES_PER_POINT;

/// What the flood has not reached, joined over all rows.
struct Unreached<L> {
    /// Of the row with the new stone.
    in_row: L,
    /// The enemies beside that stone.
    near_enemy: L,
    /// Stones that the flood could still enter.
    frontier: L,
    /// Stones that a sweep with more doublings would have reached.
    skipped: L,
}

impl<L: Lanes> Games<L> {
    #[inline(always)]
    pub(super) fn attempt(&mut self, size: usize) {
        let count = self.count_choices(size);
        self.choose(size, count);
        let is_lone = self.sweep_forward(size);
        // Each row waits for the one before, so a short reach is much faster, and it is mostly enough.
        let mut unreached = self.sweep_back(size, 3);
        let in_doubt = unreached.near_enemy | (unreached.in_row & self.bit).without(is_lone);
        if in_doubt.without(unreached.skipped.is_zero()).any() {
            unreached = self.sweep_back(size, L::BITS.ilog2());
        }

        let passes = count.is_zero() & self.playing;
        let is_caught = (unreached.in_row & self.bit).is_zero().not();
        let touches = unreached.near_enemy.is_zero().not();
        self.stalled = (touches | is_caught.without(is_lone)).without(unreached.frontier.is_zero());
        let captures = touches.without(self.stalled);
        let suicide = is_caught.without(self.stalled | captures);
        let legal = passes | (self.stalled | suicide | self.bit.is_zero()).not();
        let took_one = self.commit(size, legal, captures, suicide);
        self.barring = legal.not() | (took_one & is_caught & is_lone);

        let limit = L::splat((MOVES_PER_POINT * size * size) as u32);
        self.black = self.black ^ legal;
        self.moves = self.moves.minus(legal);
        self.playing = self.playing.without((passes & self.passed) | self.moves.equals(limit));
        self.passed = passes | self.passed.without(legal);
    }

    #[inline(always)]
    fn count_choices(&mut self, size: usize) -> L {
        let (afresh, mut count) = (full_row::<L>(size).without(self.barring), L::ZERO);
        for index in 0..size {
            let (before, after) = beside(index, size);
            let (a, b, c) = (&self.rows[before], &self.rows[index], &self.rows[after]);
            let eyes = eyes(size, [a.own, b.own, c.own], [a.enemy, c.enemy]);
            let row = &mut self.rows[index];
            row.choices = (row.choices | afresh).without(row.own | row.enemy | eyes);
            count = count.plus(row.choices.count_ones());
            row.running_count = count;
        }
        count
    }

    /// Draws one of the choices into `Row::chosen` and `bit`. A stalled lane's choices are as they
    /// were, so its rank finds the same one.
    #[inline(always)]
    fn choose(&mut self, size: usize, count: L) {
        let drawn = self.streams.below(count);
        self.rank = self.stalled.pick(self.rank, self.playing.pick(drawn, count));
        let rank = self.rank;
        let (mut choices, mut before, mut found, mut count_before) =
            (L::ZERO, L::ZERO, L::ZERO, L::ZERO);
        for row in &mut self.rows[..size] {
            let reached = row.running_count.exceeds(rank);
            row.chosen = reached ^ found;
            choices = choices | (row.choices & row.chosen);
            before = before | (count_before & row.chosen);
            (found, count_before) = (reached, row.running_count);
        }
        self.bit = nth_bit(choices, rank.minus(before), size);
    }

    /// Floods the board with the stone on it. Returns the mask of lanes where that has no friend.
    #[inline(always)]
    fn sweep_forward(&mut self, size: usize) -> L {
        let (full, bit, stalled) = (full_row::<L>(size), self.bit, self.stalled);
        let across = (bit.plus(bit) | bit | bit.down(1)) & full;
        let mut stone = self.rows[0].chosen & bit;
        let mut own = self.rows[0].own | stone;
        let mut empty = full.without(own | self.rows[0].enemy);
        let (mut stone_before, mut onward, mut friends) = (L::ZERO, L::ZERO, L::ZERO);
        for index in 0..size {
            let after = &self.rows[index + 1];
            let stone_after = after.chosen & bit;
            let own_after = after.own | stone_after;
            let empty_after = full.without(own_after | after.enemy);

            let row = &mut self.rows[index];
            row.near = stone_before | stone_after | (across & row.chosen);
            friends = friends | (row.near & row.own);
            // Two points are joined if both are own, neither is, or the first is empty. Whatever
            // touches an empty point is alive, so the joins with those only do good.
            row.links = full.down(1).without((own ^ own.down(1)).without(empty));
            row.cuts = (own ^ own_after).without(empty);
            let known = row.immortal | (row.alive & stalled);
            row.alive = fill_up(empty | empty.down(1) | empty_after | known | onward, row.links);
            onward = row.alive.without(row.cuts);
            (stone_before, stone, own, empty) = (stone, stone_after, own_after, empty_after);
        }
        friends.is_zero()
    }

    #[inline(always)]
    fn sweep_back(&mut self, size: usize, doublings: u32) -> Unreached<L> {
        let mut unreached =
            Unreached { in_row: L::ZERO, near_enemy: L::ZERO, frontier: L::ZERO, skipped: L::ZERO };
        let mut previous = L::ZERO;
        self.rows[size - 1].cuts = L::splat(!0);
        for row in self.rows[..size].iter_mut().rev() {
            let alive = fill_down(row.alive | previous.without(row.cuts), row.links, doublings);
            row.alive = alive;
            unreached.skipped = unreached.skipped | (alive.down(1) & row.links).without(alive);
            unreached.in_row = unreached.in_row | row.chosen.without(alive);
            unreached.near_enemy = unreached.near_enemy | (row.near & row.enemy).without(alive);
            let frontier =
                alive.without(previous | row.cuts) | (alive & row.links).without(alive.down(1));
            (unreached.frontier, previous) = (unreached.frontier | frontier, alive);
        }
        unreached
    }

    /// Makes the legal moves and hands the turn over; bars the suicides. Returns the mask of lanes
    /// where one stone was captured.
    #[inline(always)]
    fn commit(&mut self, size: usize, legal: L, captures: L, suicide: L) -> L {
        let (played, barred, open) =
            (self.bit & legal, self.bit & suicide, full_row::<L>(size) & legal);
        let (mut columns, mut sum) = (L::ZERO, L::ZERO);
        for row in &mut self.rows[..size] {
            let taken = row.enemy.without(row.alive) & captures;
            let (own, enemy) = (row.own | (row.chosen & played), row.enemy ^ taken);
            let swap = (own ^ enemy) & legal;
            (row.own, row.enemy) = (own ^ swap, enemy ^ swap);
            row.choices = (row.choices | open) ^ (taken | (row.chosen & barred));
            (columns, sum) = (columns | taken, sum.plus_capped(taken));
        }
        ((columns & columns.minus(L::splat(1))).is_zero() & sum.equals(columns))
            .without(columns.is_zero())
    }
}
