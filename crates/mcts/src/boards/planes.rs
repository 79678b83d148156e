//! A game on a small board that shows a network's inputs after every move.
//!
//! They are those of [`Inputs::of`], which a test holds them to. A search marks them point by point, from the
//! chains of its position. Here each plane is a few operations on sets, and a game takes far less memory.

use oteai_core::{Game, Move};

use super::ladder::Ladder;
use super::points::{AS_BYTES, Packed, Points};
use super::stones::Stones;
use super::{Planes, Stepped};
use crate::Inputs;
use crate::eval::{area_komi_after, toward};

#[derive(Clone)]
pub(super) struct Marked<const SIDE: usize> {
    stones: Stones<Packed<SIDE>>,
    marks: Marks<SIDE>,
}

#[derive(Clone, Default)]
struct Marks<const SIDE: usize> {
    /// The stones with two liberties, and those with three.
    with_two: Packed<SIDE>,
    with_three: Packed<SIDE>,
    ko: Packed<SIDE>,
    /// The points of the last move and the one before it.
    recent: [Packed<SIDE>; 2],
    /// The stones that Black has played, less White's.
    surplus: f32,
}

impl<const SIDE: usize> Marked<SIDE> {
    pub(super) fn new(empty: &Game) -> Self {
        Marked { stones: Stones::new(empty), marks: Marks::default() }
    }

    #[inline(always)]
    fn planes(&self) -> [Packed<SIDE>; Inputs::PLANES] {
        let Marks { with_two, with_three, ko, recent, .. } = self.marks;
        let Stones { area, sides: [own, enemy], in_atari, .. } = self.stones;
        let empty = self.stones.empty();
        let cramped = [self.cramped(own), self.cramped(enemy)];
        let (own_caught, _) = self.ladders([own, enemy], cramped);
        let (caught, starts_ladder) = self.ladders([enemy, own], [cramped[1], cramped[0]]);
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
            caught | own_caught,
            starts_ladder,
            ((enemy & in_atari).beside() & empty).less(ko),
            cramped[0].less(self.relief([own, enemy])),
            cramped[1].less(self.relief([enemy, own])),
            self.eyes(own, enemy),
            self.eyes(enemy, own),
        ]
    }

    /// The stones of `prey` that a ladder catches, and the ataris that begin one. `cramped` has the prey's, and the hunters'.
    #[inline(always)]
    fn ladders(
        &self,
        [prey, hunters]: [Packed<SIDE>; 2],
        cramped: [Packed<SIDE>; 2],
    ) -> (Packed<SIDE>, Packed<SIDE>) {
        let (empty, in_atari) = (self.stones.empty(), self.stones.in_atari);
        let (weak, short) = (hunters & in_atari, prey & (in_atari | self.marks.with_two));
        let short = short.less(weak.less(self.marks.ko.beside()).beside().flood(short).0);
        // Most chains in atari gain nothing by extending.
        let mut caught = cramped[0].less(weak.beside()).beside().flood(short & in_atari).0;
        let (start, mut ataris) = (Ladder::new(prey, hunters, empty), Packed::default());
        Packed::chains(
            short.less(caught),
            prey,
            empty,
            #[inline(always)]
            |chain, liberties| {
                let mut is_caught = liberties.is_one() && start.extension_fails(liberties);
                let mut tries = liberties.less(cramped[1]).only_if(liberties.count() == 2);
                while tries.any() {
                    let point = tries.lowest();
                    let catches = start.atari_catches(point, liberties ^ point);
                    (ataris, tries) = (ataris | point.only_if(catches), tries ^ point);
                    is_caught |= catches;
                }
                caught = caught | chain.only_if(is_caught);
            },
        );
        (caught, ataris)
    }

    /// Where a stone of `own` would have one liberty or none, if it took nothing.
    #[inline(always)]
    fn cramped(&self, own: Packed<SIDE>) -> Packed<SIDE> {
        let (empty, free) = (self.stones.empty(), own.less(self.stones.in_atari));
        let mut cramped =
            empty.less(free.less(self.marks.with_two).beside() | empty.beside_twice());
        // Two neighbours may give the same liberty.
        let mut doubtful = cramped & (empty | free).beside_twice();
        while doubtful.any() {
            let point = doubtful.lowest();
            let liberties = point.liberties(own, empty ^ point, 2);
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
        let area = self.stones.area;
        let ([left, right, ..], [a, b, c, d]) = (enemy.shifted(), area.shifted());
        let ([.., e, f], [.., g, h]) = ((left & area).shifted(), (right & area).shifted());
        let spoiled = Packed::twice([e, f, g, h]) | (e | f | g | h).less(a & b & c & d);
        self.stones.empty().less(area.less(own).beside() | spoiled)
    }
}

impl<const SIDE: usize> Stepped for Marked<SIDE> {
    const PLANES: Planes = Planes::Network;

    fn restart(&mut self, empty: &Game) {
        self.stones.restart(empty);
        self.marks = Marks::default();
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
        let Marked { stones, marks } = self;
        let (stone, [own, enemy]) =
            (mv.point().map_or(Packed::default(), Packed::of), stones.sides);
        marks.surplus += toward(stones.to_play(), f32::from(stone.any()));
        let is_over = stones.play(mv);
        let (empty, taken) = (stones.empty(), enemy ^ stones.sides[0]);
        let is_enclosed = !(stone.beside() & stones.area).less(enemy).any();
        marks.ko = taken.only_if(taken.is_one() & is_enclosed);
        marks.recent = [stone, marks.recent[0]];
        let changed = stone | ((own | enemy) & empty);
        (marks.with_two, marks.with_three) =
            (marks.with_two.less(empty), marks.with_three.less(empty));
        for side in stones.sides {
            Packed::chains(
                changed | changed.beside(),
                side,
                empty,
                #[inline(always)]
                |chain, liberties| {
                    let count = liberties.count();
                    marks.with_two = marks.with_two.less(chain) | chain.only_if(count == 2);
                    marks.with_three = marks.with_three.less(chain) | chain.only_if(count == 3);
                },
            );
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
        for (bytes, set) in planes.chunks_exact_mut(size.points()).zip(self.planes()) {
            set.write(size.get(), &AS_BYTES, bytes);
        }
        let komi = area_komi_after(empty, || self.marks.surplus, mover);
        let has_passed = self.moves() > 0 && !self.marks.recent[0].any();
        globals.copy_from_slice(&Inputs::globals(size, mover, komi, empty.rules(), has_passed));
        self.stones.write_legal(empty, legal);
    }
}
