//! A game as three sets of points, for when only the stones and the legal moves are wanted.
//!
//! Thousands of these stay in the cache, where a search's position does not. With the stones in atari
//! kept up as a set, all the legal moves are found in a few operations.

use oteai_core::{Color, Game, KoRule, Move};

use super::history::{Census, History, PAGE};
use super::points::{AS_BOOLS, AS_BYTES, Points};
use super::{Planes, Stepped};

/// The stones of the side to move, and then the other's.
type Sides<P> = [P; 2];

#[derive(Clone)]
pub(super) struct Stones<P> {
    pub(super) area: P,
    pub(super) sides: Sides<P>,
    pub(super) in_atari: P,
    census: Census,
    /// The stones before the last move. Earlier ones are seldom needed, and would not stay in the cache.
    before: Sides<P>,
    /// `sides` and `in_atari` after each [`PAGE`] of moves, to replay from.
    stages: Vec<(Sides<P>, P)>,
    moves: History,
}

impl<P: Points> Stones<P> {
    pub(super) fn new(empty: &Game) -> Self {
        let area = empty.size().area().iter().fold(P::default(), |all, point| all | P::of(point));
        let (sides, in_atari, census, before, stages, moves) = Default::default();
        Stones { area, sides, in_atari, census, before, stages, moves }
    }

    #[inline(always)]
    pub(super) fn to_play(&self) -> Color {
        Color::BOTH[self.moves.len() % 2]
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> P {
        self.area.less(self.sides[0] | self.sides[1])
    }

    /// The points where a move is no suicide.
    #[inline(always)]
    pub(super) fn breathing(&self) -> P {
        let ([own, enemy], empty) = (self.sides, self.empty());
        empty & (empty | own.less(self.in_atari) | (enemy & self.in_atari)).beside()
    }

    /// The stones after a move, as the next side sees them, and those of them in atari.
    #[inline(always)]
    fn after(&self, stone: P) -> (Sides<P>, P) {
        self.after_showing(stone, |_, _| {})
    }

    /// The same, and shows `each` chain that the stone touches, with its liberties.
    #[inline(always)]
    fn after_showing(&self, stone: P, mut each: impl FnMut(P, P)) -> (Sides<P>, P) {
        let ([own, enemy], mut in_atari) = (self.sides, self.in_atari);
        let (own, mut taken) = (own | stone, P::default());
        let mut review = |seeds: P, stones: P, others: P, taken: &mut P| {
            P::chains(seeds, stones, self.area.less(stones | others), |chain, liberties| {
                each(chain, liberties);
                in_atari = in_atari.less(chain) | chain.only_if(liberties.is_one());
                *taken = *taken | chain.only_if(!liberties.any());
            });
        };
        review(stone.beside(), enemy, own, &mut taken);
        let (enemy, mut lost) = (enemy ^ taken, P::default());
        review(stone | (taken.beside() & self.in_atari), own, enemy, &mut lost);
        if lost.any() {
            review(lost.beside(), enemy, own ^ lost, &mut taken);
        }
        ([enemy, own ^ lost], in_atari)
    }

    #[inline(always)]
    fn advance(&mut self, mv: Move, each: impl FnMut(P, P)) {
        (self.sides, self.in_atari) = match mv {
            Move::Play(point) => self.after_showing(P::of(point), each),
            Move::Pass => ([self.sides[1], self.sides[0]], self.in_atari),
        };
    }

    /// As [`Stepped::play`], with `each` as in [`Stones::after_showing`].
    #[inline(always)]
    pub(super) fn play_showing(&mut self, mv: Move, each: impl FnMut(P, P)) -> bool {
        self.before = self.sides;
        let is_second_pass = mv == Move::Pass && self.moves.moves().next_back() == Some(mv);
        self.moves.push(self.census, mv);
        self.advance(mv, each);
        if self.moves.len().is_multiple_of(PAGE) {
            self.stages.push((self.sides, self.in_atari));
        }
        let mover = self.to_play().index();
        let (black, white) = (self.sides[mover], self.sides[1 - mover]);
        self.census =
            Census { count: [black.count(), white.count()], fold: [black.fold(), white.fold()] };
        is_second_pass
    }

    /// Whether one of these moves may leave the enemy stones with this fold.
    fn may_leave(&self, fold: u16, moves: P) -> bool {
        let mut captures = moves & (self.sides[1] & self.in_atari).beside();
        while captures.any() && self.after(captures.lowest()).0[0].fold() != fold {
            captures = captures ^ captures.lowest();
        }
        captures.any() || fold == self.census.fold[self.to_play().opponent().index()]
    }

    /// The stones after this many moves.
    #[cold]
    fn replayed(&self, moves: usize) -> Sides<P> {
        let start = (moves / PAGE).checked_sub(1).map(|page| self.stages[page]);
        let ((sides, in_atari), (stages, history)) =
            (start.unwrap_or_default(), Default::default());
        let mut past = Stones { sides, in_atari, stages, moves: history, ..*self };
        (moves - moves % PAGE..moves)
            .for_each(|at| past.advance(self.moves.move_at(at), |_, _| {}));
        past.sides
    }

    #[inline(always)]
    pub(super) fn write_legal(&self, game: &Game, legal: &mut [bool]) {
        self.legal(game).write(game.size().get(), &AS_BOOLS, legal);
        legal[game.size().points()] = true;
    }

    #[inline(always)]
    fn legal(&self, game: &Game) -> P {
        let (own, breathing, rules) = (self.sides[0], self.breathing(), game.rules());
        let mut legal = breathing;
        let (now, mover, ko) = (self.moves.len(), self.to_play().index(), rules.ko());
        // Whether a move now may not bring back the stones from before an earlier one.
        let is_barred = |then: usize| match ko {
            KoRule::Simple => then + 1 == now,
            KoRule::Situational => (now - then) % 2 == 1,
            _ => true,
        };
        // As the next side would see them.
        let stones_at = |then: usize| {
            let [a, b] = if then + 1 == now { self.before } else { self.replayed(then) };
            if (now - then) % 2 == 1 { [a, b] } else { [b, a] }
        };
        // Short of a suicide, only a position with one more own stone can come back.
        self.moves.with_one_more(mover, self.census, |then| {
            let is_possible = || match then + 1 == now {
                true => (self.sides[1].less(self.before[0]) & self.in_atari).any(),
                false => self.may_leave(self.moves.folds(then)[1 - mover], legal),
            };
            if is_barred(then) && is_possible() {
                let stones = stones_at(then);
                let stone = stones[1] ^ own;
                if stone.is_one() && (stone & legal).any() && self.after(stone).0 == stones {
                    legal = legal ^ stone;
                }
            }
        });
        let mut suicides = if rules.allows_suicide() {
            self.empty().less(breathing) & own.beside()
        } else {
            P::default()
        };
        while suicides.any() {
            let (stone, after) = (suicides.lowest(), self.after(suicides.lowest()).0);
            let folds = [after[1 - mover].fold(), after[mover].fold()];
            let is_like = |then: usize| self.moves.folds(then) == folds;
            if !(0..now).any(|then| is_like(then) && is_barred(then) && stones_at(then) == after) {
                legal = legal | stone;
            }
            suicides = suicides ^ stone;
        }
        legal
    }
}

impl<P: Points> Stepped for Stones<P> {
    const PLANES: Planes = Planes::Stones;

    fn restart(&mut self, _: &Game) {
        (self.sides, self.in_atari, self.census) = Default::default();
        self.moves.clear();
        self.stages.clear();
    }

    fn moves(&self) -> usize {
        self.moves.len()
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) -> bool {
        self.play_showing(mv, |_, _| {})
    }

    fn game(&self, empty: &Game) -> Game {
        let mut game = empty.clone();
        self.moves
            .moves()
            .for_each(|mv| game.play(game.to_play(), mv).expect("the move was legal"));
        game
    }

    fn area_lead(&self) -> Option<i32> {
        let area = |stones: P| i32::from((stones | stones.beside().flood(self.empty()).0).count());
        let mover = self.to_play().index();
        Some(area(self.sides[mover]) - area(self.sides[1 - mover]))
    }

    #[inline(always)]
    fn observe(&mut self, empty: &Game, planes: &mut [u8], _: &mut [f32], legal: &mut [bool]) {
        let is_black = self.area.only_if(self.to_play() == Color::Black);
        let sets = [self.sides[0], self.sides[1], self.empty(), is_black];
        for (bytes, set) in planes.chunks_exact_mut(empty.size().points()).zip(sets) {
            set.write(empty.size().get(), &AS_BYTES, bytes);
        }
        self.write_legal(empty, legal);
    }
}
