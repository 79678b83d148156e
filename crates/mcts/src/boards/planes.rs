//! A game on a small board that shows a network's inputs after every move.
//!
//! They are those of [`Inputs::of`], which a test holds them to. A search marks them point by point, from the
//! chains of its position. Here each plane is a few operations on sets, and a game takes far less memory.

use oteai_core::{Game, Move};

use super::ladder::{Ladder, Reading};
use super::points::{AS_BYTES, Packed, Points};
use super::stones::Stones;
use super::{Planes, Stepped};
use crate::Inputs;
use crate::eval::{area_komi_after, toward};

#[derive(Clone)]
pub(super) struct Marked<const SIDE: usize> {
    stones: Stones<Packed<SIDE>>,
    marks: Marks<SIDE>,
    /// Those that may still hold. A move spoils few.
    readings: Vec<Reading<SIDE>>,
}

#[derive(Clone, Default)]
struct Marks<const SIDE: usize> {
    /// The stones with two liberties, and those with three.
    with_two: Packed<SIDE>,
    with_three: Packed<SIDE>,
    ko: Packed<SIDE>,
    /// The points that have changed since the ladders were read.
    changed: Packed<SIDE>,
    /// The points of the last move and the one before it.
    recent: [Packed<SIDE>; 2],
    /// The stones that Black has played, less White's.
    surplus: f32,
}

impl<const SIDE: usize> Marks<SIDE> {
    #[inline(always)]
    fn count(&mut self, chain: Packed<SIDE>, liberties: Packed<SIDE>) {
        self.with_two = self.with_two.less(chain) | chain.only_if(liberties.count() == 2);
        self.with_three = self.with_three.less(chain) | chain.only_if(liberties.count() == 3);
    }
}

impl<const SIDE: usize> Marked<SIDE> {
    pub(super) fn new(empty: &Game) -> Self {
        Marked { stones: Stones::new(empty), marks: Marks::default(), readings: Vec::new() }
    }

    #[inline(always)]
    fn planes(&mut self) -> [Packed<SIDE>; Inputs::PLANES] {
        let Marks { with_two, with_three, ko, recent, .. } = self.marks;
        let Stones { area, sides: [own, enemy], in_atari, .. } = self.stones;
        let empty = self.stones.empty();
        let narrow = empty.less(empty.beside_twice());
        let cramped = [self.cramped(own, narrow), self.cramped(enemy, narrow)];
        let (caught, starts_ladder) = self.ladders(cramped);
        [
            area,
            own,
            enemy,
            in_atari,
            with_two,
            with_three,
            empty.less(self.stones.breathing()) | ko,
            // After a suicide there is no last move.
            recent[0] & enemy,
            recent[1],
            caught,
            starts_ladder,
            ((enemy & in_atari).beside() & empty).less(ko),
            cramped[0].less(self.relief([own, enemy])),
            cramped[1].less(self.relief([enemy, own])),
            self.eyes(own, enemy),
            self.eyes(enemy, own),
        ]
    }

    /// The stones that a ladder catches, and the mover's ataris that begin one. `cramped` has each side's.
    #[inline(always)]
    fn ladders(&mut self, cramped: [Packed<SIDE>; 2]) -> (Packed<SIDE>, Packed<SIDE>) {
        let Stones { sides, in_atari, .. } = self.stones;
        let (empty, changed) = (self.stones.empty(), std::mem::take(&mut self.marks.changed));
        let [mut caught, mut ataris, mut doubtful, mut known] = [Packed::default(); 4];
        let beside_ko = self.marks.ko.beside();
        for side in 0..2 {
            let (weak, short) =
                (sides[1 - side] & in_atari, sides[side] & (in_atari | self.marks.with_two));
            let short = short.less(weak.less(beside_ko).beside().flood(short).0);
            // Most chains in atari gain nothing by extending.
            caught = caught | cramped[side].less(weak.beside()).beside().flood(short & in_atari).0;
            doubtful = doubtful | short.less(caught);
        }
        let mut mark = |reading: &Reading<SIDE>, chain: Packed<SIDE>| {
            caught = caught | chain.only_if(reading.is_caught);
            ataris = ataris | reading.ataris.only_if((chain & sides[1]).any());
        };
        // This is `retain`, with no branch to mispredict.
        let mut kept = 0;
        for at in 0..self.readings.len() {
            let reading = self.readings[at];
            let holds = !(reading.seen & changed).any();
            known = known | reading.chain.only_if(holds);
            mark(&reading, reading.chain.only_if(holds) & doubtful);
            self.readings[kept] = reading;
            kept += usize::from(holds);
        }
        self.readings.truncate(kept);
        let mut unread = doubtful.less(known);
        while unread.any() {
            let side = usize::from((unread.lowest() & sides[1]).any());
            let (chain, beside) = unread.lowest().flood(sides[side]);
            let reading =
                Ladder::new(sides[side], sides[1 - side], empty).read(chain, beside & empty);
            mark(&reading, chain);
            self.readings.push(reading);
            unread = unread ^ chain;
        }
        (caught, ataris)
    }

    /// Where a stone of `own` would have one liberty or none, if it took nothing. Only `narrow` points can be such.
    #[inline(always)]
    fn cramped(&self, own: Packed<SIDE>, narrow: Packed<SIDE>) -> Packed<SIDE> {
        let (empty, free) = (self.stones.empty(), own.less(self.stones.in_atari));
        let mut cramped = narrow.less(free.less(self.marks.with_two).beside());
        // Two neighbours may give the same liberty.
        let mut doubtful = cramped & (empty | free).beside_twice();
        while doubtful.any() {
            let point = doubtful.lowest();
            let liberties = point.liberties(own, empty ^ point, 2, &mut Packed::default());
            (cramped, doubtful) =
                (cramped ^ point.only_if(liberties.count() >= 2), doubtful ^ point);
        }
        cramped
    }

    /// Where a stone of `own` would capture, and so have two liberties or more.
    #[inline(always)]
    fn relief(&self, [own, enemy]: [Packed<SIDE>; 2]) -> Packed<SIDE> {
        let weak = enemy & self.stones.in_atari;
        let has_one = (self.stones.empty() | own.less(self.stones.in_atari)).beside();
        weak.beside() & (has_one | (weak & enemy.beside()).beside() | weak.beside_twice())
    }

    /// Every neighbour is own, and at most one diagonal is the enemy's, or none on the edge.
    #[inline(always)]
    fn eyes(&self, own: Packed<SIDE>, enemy: Packed<SIDE>) -> Packed<SIDE> {
        let board = Packed::<SIDE>::BOARD;
        let ([left, right, ..], [a, b, c, d]) = (enemy.shifted(), board.shifted());
        // In one row, both diagonals or either are the enemy's.
        let ([.., e, f], [.., g, h]) =
            ((left & right).shifted(), ((left | right) & board).shifted());
        let spoiled = e | f | (g & h) | (g | h).less(a & b & c & d);
        self.stones.empty().less(board.less(own).beside() | spoiled)
    }
}

impl<const SIDE: usize> Stepped for Marked<SIDE> {
    const PLANES: Planes = Planes::Network;

    fn restart(&mut self, empty: &Game) {
        self.stones.restart(empty);
        self.marks = Marks::default();
        self.readings.clear();
    }

    fn moves(&self) -> usize {
        self.stones.moves()
    }

    fn game(&self, empty: &Game) -> Game {
        self.stones.game(empty)
    }

    fn area_lead(&self) -> Option<i32> {
        self.stones.area_lead()
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) -> bool {
        let Marked { stones, marks, .. } = self;
        let (stone, [own, enemy]) =
            (mv.point().map_or(Packed::default(), Packed::of), stones.sides);
        marks.surplus += toward(stones.to_play(), f32::from(stone.any()));
        let is_over = stones.play_showing(mv, |chain, liberties| marks.count(chain, liberties));
        let (empty, taken) = (stones.empty(), enemy ^ stones.sides[0]);
        let is_enclosed = !(stone.beside() & stones.area).less(enemy).any();
        marks.ko = taken.only_if(taken.is_one() & is_enclosed);
        marks.recent = [stone, marks.recent[0]];
        // That has counted every chain that lost a liberty, and any that was taken.
        let freed = (own | enemy | stone) & empty;
        marks.changed = marks.changed | stone | freed;
        if freed.any() {
            for side in stones.sides {
                Packed::chains(freed.beside(), side, empty, |chain, liberties| {
                    marks.count(chain, liberties)
                });
            }
        }
        is_over
    }

    #[inline(always)]
    fn observe(
        &mut self,
        empty: &Game,
        planes: &mut [u8],
        globals: &mut [f32],
        legal: &mut [bool],
    ) {
        let (size, mover) = (empty.size(), self.stones.to_play());
        for (bytes, set) in planes.chunks_exact_mut(SIDE * SIDE).zip(&self.planes()) {
            set.write(SIDE, &AS_BYTES, bytes);
        }
        let komi = area_komi_after(empty, || self.marks.surplus, mover);
        let has_passed = self.moves() > 0 && !self.marks.recent[0].any();
        globals.copy_from_slice(&Inputs::globals(size, mover, komi, empty.rules(), has_passed));
        self.stones.write_legal(empty, legal);
    }
}
