//! A game as three sets of points, for when only the stones and the legal moves are wanted.
//!
//! Thousands of these stay in the cache, where a search's position does not. With the stones in atari
//! kept up as a set, all the legal moves are found in a few operations.

use std::ops::{BitAnd, BitOr, BitXor};

use oteai_core::{Bitset, Board, Color, Game, KoRule, Move, Point};
use oteai_mcts::Inputs;

use super::Table;

pub(super) trait Points:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn of(point: Point) -> Self;
    /// The points beside any of these, on or off the board.
    fn beside(self) -> Self;
    fn lowest(self) -> Self;
    fn row(self, row: usize) -> u32;
    fn count(self) -> u16;

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        self ^ (self & other)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::default()
    }

    #[inline(always)]
    fn is_one(self) -> bool {
        self.any() && self == self.lowest()
    }
}

/// Boards up to this size fit in one number, with a gap between rows.
pub(super) const SMALL: usize = 10;

impl Points for u128 {
    fn of(point: Point) -> u128 {
        1 << (point.row() * (SMALL + 1) + point.col())
    }

    #[inline(always)]
    fn beside(self) -> u128 {
        self << 1 | self >> 1 | self << (SMALL + 1) | self >> (SMALL + 1)
    }

    #[inline(always)]
    fn lowest(self) -> u128 {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn row(self, row: usize) -> u32 {
        (self >> (row * (SMALL + 1))) as u32 & ((1 << SMALL) - 1)
    }

    fn count(self) -> u16 {
        self.count_ones() as u16
    }
}

impl Points for Bitset {
    fn of(point: Point) -> Bitset {
        point.into()
    }

    #[inline(always)]
    fn beside(self) -> Bitset {
        self.adjacent()
    }

    fn lowest(self) -> Bitset {
        self.first().map_or(Bitset::EMPTY, Bitset::from)
    }

    #[inline(always)]
    fn row(self, row: usize) -> u32 {
        Bitset::row(&self, row)
    }

    fn count(self) -> u16 {
        self.len() as u16
    }
}

/// The stones of the side to move, and then the other's.
type Sides<P> = [P; 2];

#[derive(Clone)]
pub(super) struct Stones<P> {
    area: P,
    sides: Sides<P>,
    in_atari: P,
    /// The stones before each move, and how many each side had.
    earlier: Vec<Sides<P>>,
    counts: Vec<[u16; 2]>,
    count: [u16; 2],
    /// The most stones that each side has had.
    most: [u16; 2],
    moves: Vec<Move>,
}

impl<P: Points> Stones<P> {
    pub(super) fn new(empty: &Game) -> Self {
        let area = empty.size().area().iter().fold(P::default(), |all, point| all | P::of(point));
        let (sides, in_atari, earlier, counts, count, most, moves) = Default::default();
        Stones { area, sides, in_atari, earlier, counts, count, most, moves }
    }

    /// The chains among `stones` that touch `seeds`, and their liberties, one chain at a time.
    #[inline(always)]
    fn chains(mut seeds: P, stones: P, empty: P, mut each: impl FnMut(P, P)) {
        seeds = seeds & stones;
        while seeds.any() {
            let mut chain = seeds.lowest();
            let beside = loop {
                let beside = chain.beside();
                let grown = chain | (beside & stones);
                if grown == chain {
                    break beside;
                }
                chain = grown;
            };
            each(chain, beside & empty);
            seeds = seeds.less(chain);
        }
    }

    /// The stones after a move, as the next side sees them, and those of them in atari.
    #[inline(always)]
    fn after(&self, stone: P) -> (Sides<P>, P) {
        let ([own, enemy], mut in_atari) = (self.sides, self.in_atari);
        let (own, mut taken) = (own | stone, P::default());
        let mut review = |seeds: P, stones: P, others: P, taken: &mut P| {
            Self::chains(seeds, stones, self.area.less(stones | others), |chain, liberties| {
                in_atari = if liberties.is_one() { in_atari | chain } else { in_atari.less(chain) };
                *taken = if liberties.any() { *taken } else { *taken | chain };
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

    fn legal(&self, game: &Game) -> P {
        let ([own, enemy], rules) = (self.sides, game.rules());
        let empty = self.area.less(own | enemy);
        let breathing =
            empty & (empty | own.less(self.in_atari) | (enemy & self.in_atari)).beside();
        let mut legal = breathing;
        let (now, ko) = (self.earlier.len(), rules.ko());
        // Whether a move now may not bring back the stones from before an earlier one.
        let is_barred = |then: usize| match ko {
            KoRule::Simple => then + 1 == now,
            KoRule::Situational => (now - then) % 2 == 1,
            _ => true,
        };
        // As the next side would see them.
        let stones_at = |then: usize| {
            let [a, b] = self.earlier[then];
            if (now - then) % 2 == 1 { [a, b] } else { [b, a] }
        };
        // Short of a suicide, only a position with one more own stone can come back.
        if self.most[0] > self.count[0] {
            for (then, counts) in self.counts.iter().enumerate() {
                if counts[(now - then) % 2] == self.count[0] + 1 && is_barred(then) {
                    let (stones, stone) = (stones_at(then), stones_at(then)[1] ^ own);
                    if stone.is_one() && (stone & legal).any() && self.after(stone).0 == stones {
                        legal = legal ^ stone;
                    }
                }
            }
        }
        let mut suicides = if rules.allows_suicide() {
            empty.less(breathing) & own.beside()
        } else {
            P::default()
        };
        while suicides.any() {
            let (stone, after) = (suicides.lowest(), self.after(suicides.lowest()).0);
            if !(0..now).any(|then| is_barred(then) && stones_at(then) == after) {
                legal = legal | stone;
            }
            suicides = suicides ^ stone;
        }
        legal
    }
}

/// For each byte, its bits as bytes.
static SPREAD: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8)) as u8 & 1;
        at += 1;
    }
    table
};

/// Writes a byte for each point, row by row from the top, and up to 24 bytes of rubbish after them.
#[inline(always)]
fn spread(points: impl Points, side: usize, bytes: &mut [u8]) {
    for line in 0..side {
        let (bits, row) = (points.row(side - 1 - line), &mut bytes[line * side..][..24]);
        for part in 0..if side <= 16 { 2 } else { 3 } {
            row[8 * part..][..8].copy_from_slice(&SPREAD[usize::from((bits >> (8 * part)) as u8)]);
        }
    }
}

impl<P: Points> Table for Stones<P> {
    const PLANES: usize = 4;
    type Scratch = Vec<u8>;

    fn restart(&mut self, _: &Game) {
        (self.sides, self.in_atari, self.count, self.most) = Default::default();
        self.earlier.clear();
        self.counts.clear();
        self.moves.clear();
    }

    fn moves(&self) -> usize {
        self.moves.len()
    }

    fn play(&mut self, mv: Move) -> bool {
        self.earlier.push(self.sides);
        self.counts.push(self.count);
        self.moves.push(mv);
        let passed = ([self.sides[1], self.sides[0]], self.in_atari);
        (self.sides, self.in_atari) = mv.point().map_or(passed, |point| self.after(P::of(point)));
        self.count = self.sides.map(P::count);
        self.most = [self.most[1].max(self.count[0]), self.most[0].max(self.count[1])];
        self.moves.ends_with(&[Move::Pass; 2])
    }

    fn game(&self, empty: &Game) -> Game {
        let mut game = empty.clone();
        self.moves
            .iter()
            .for_each(|&mv| game.play(game.to_play(), mv).expect("the move was legal"));
        game
    }

    fn end(&self, empty: &Game) -> Game {
        if empty.rules().counts_territory() {
            return self.game(empty);
        }
        let (mut board, mover) = (Board::new(empty.size()), Color::BOTH[self.moves.len() % 2]);
        for (color, stones) in [mover, mover.opponent()].into_iter().zip(self.sides) {
            let rows =
                std::array::from_fn(
                    |row| if row < empty.size().get() { stones.row(row) } else { 0 },
                );
            Bitset::from_rows(rows).iter().for_each(|point| board.set(point, Some(color)));
        }
        Game::from_position(board, mover, empty.rules(), empty.komi())
    }

    fn observe(
        &self,
        empty: &Game,
        bytes: &mut Vec<u8>,
        planes: &mut [u8],
        legal: &mut [bool],
    ) -> [f32; Inputs::GLOBALS] {
        let (side, points, [own, enemy]) = (empty.size().get(), empty.size().points(), self.sides);
        bytes.resize(4 * points + 24, 0);
        for (plane, set) in
            [own, enemy, self.area.less(own | enemy), self.legal(empty)].into_iter().enumerate()
        {
            spread(set, side, &mut bytes[plane * points..]);
        }
        planes[..3 * points].copy_from_slice(&bytes[..3 * points]);
        planes[3 * points..].fill(u8::from(self.moves.len().is_multiple_of(2)));
        legal[..points]
            .iter_mut()
            .zip(&bytes[3 * points..])
            .for_each(|(legal, &byte)| *legal = byte != 0);
        legal[points] = true;
        Default::default()
    }
}
