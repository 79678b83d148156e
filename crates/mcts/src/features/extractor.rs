//! The features of the moves in a position.

use oteai_core::{Color, Point};

use super::shape::{Outline, Shape, WIDTH, distance, relative};
use crate::position::{Cell, Position, Spot};

/// A family of features, of which a move has at most one.
#[derive(Clone, Copy)]
enum Family {
    Last,
    BeforeLast,
    Place,
    Capture,
    Escape,
    SelfAtari,
    Atari,
    Defend,
    Squeeze,
    Room,
}

/// Each family's name and size. Weights files name a feature by these and its index, so what an
/// index means never changes: a new idea is a new family.
pub(super) const FAMILIES: [(&str, usize); 10] = [
    ("last", 3 * 18),
    ("before-last", 3 * 18),
    ("place", 3 * 3 * 5 * 7),
    ("capture", 4 * 16),
    ("escape", 4 * 4 * 2),
    ("self-atari", 4 * 2),
    ("atari", 4 * 8),
    ("defend", 4 * 4 * 2),
    ("squeeze", 4 * 4 * 2),
    ("room", 6 * 6),
];

/// The number of each family's first feature, then the number of features in all.
pub(super) const STARTS: [usize; FAMILIES.len() + 1] = {
    let (mut starts, mut family) = ([0; FAMILIES.len() + 1], 0);
    while family < FAMILIES.len() {
        starts[family + 1] = starts[family] + FAMILIES[family].1;
        family += 1;
    }
    starts
};

/// Shapes are numbered from here.
pub(super) const FIRST_SHAPE: usize = STARTS[FAMILIES.len()];

/// Packs digits, each with its base, into a feature's number.
#[inline(always)]
fn feature<const N: usize>(family: Family, digits: [(usize, usize); N]) -> usize {
    STARTS[family as usize]
        + digits.into_iter().fold(0, |index, (digit, base)| index * base + digit.min(base - 1))
}

fn flag(condition: bool) -> (usize, usize) {
    (usize::from(condition), 2)
}

fn size_class(stones: u32) -> (usize, usize) {
    ([0, 0, 1, 2, 2, 2, 3][stones.min(6) as usize], 4)
}

/// A position, prepared for asking about many moves.
pub(super) struct Extractor<'a> {
    position: &'a Position,
    mover: Color,
    /// Two bits a point, with three points of frame on every side.
    rows: [u64; 25],
    recent: [Option<Point>; 2],
    /// The chains beside the last move.
    touched: [Spot; 4],
    board_class: usize,
    phase: usize,
}

impl<'a> Extractor<'a> {
    pub(super) fn new(position: &'a Position) -> Extractor<'a> {
        let (size, mover, last) = (position.size(), position.to_play(), position.last());
        let mut rows = [u64::MAX; 25];
        for row in 0..size.get() {
            let cells =
                (0..size.get()).rev().map(|col| position.cell(Spot::of(Point::new(col, row))));
            rows[row + 3] = cells
                .fold(u64::MAX, |bits, cell| bits << 2 | u64::from(relative(cell, mover)))
                << 6
                | 63;
        }
        let filled = 100 * (size.points() - position.empties().len()) / size.points();
        Extractor {
            position,
            mover,
            rows,
            recent: [last, position.before_last()]
                .map(|spot| (spot != Spot::NONE).then(|| spot.point())),
            touched: last.neighbours().map(|next| position.head(next)),
            board_class: usize::from(size.get() > 10) + usize::from(size.get() > 14),
            phase: usize::from(filled > 8) + usize::from(filled > 30),
        }
    }

    /// Where the move lies: from the last two moves, and from the edges.
    #[inline(always)]
    pub(super) fn place(&self, spot: Spot) -> [usize; 3] {
        let (point, far) = (spot.point(), self.position.size().get() - 1);
        let [last, before_last] = self.recent.map(|other| {
            other.map_or(0, |other| {
                distance(point.col().abs_diff(other.col()), point.row().abs_diff(other.row()))
                    .max(1)
            })
        });
        let (a, b) = (point.col().min(far - point.col()), point.row().min(far - point.row()));
        let board = (self.board_class, 3);
        [
            feature(Family::Last, [board, (last, 18)]),
            feature(Family::BeforeLast, [board, (before_last, 18)]),
            feature(Family::Place, [board, (self.phase, 3), (a.min(b), 5), (a.max(b), 7)]),
        ]
    }

    /// What the move does to the chains it touches.
    #[inline(always)]
    pub(super) fn tactics(&self, spot: Spot, mut add: impl FnMut(usize)) {
        let (position, mover, opponent) = (self.position, self.mover, self.mover.opponent());
        // The longest own and enemy chain with each number of liberties.
        let mut longest = [[(0, Spot::NONE); 5]; 2];
        let mut touches = false;
        for next in spot.neighbours() {
            let cell = position.cell(next);
            if cell == Cell::Black || cell == Cell::White {
                let slot = &mut longest[usize::from(cell != Cell::of(mover))]
                    [position.liberties(next).min(4) as usize];
                if position.length(next) > slot.0 {
                    *slot = (position.length(next), position.head(next));
                }
                touches = true;
            }
        }
        if !touches {
            return;
        }
        let [own, enemy] =
            longest.map(|chains| chains.map(|chain| Some(chain).filter(|&(length, _)| length > 0)));
        let (room, their_room) = (
            position.liberties_after(spot, mover) as usize,
            position.liberties_after(spot, opponent) as usize,
        );
        let gained = (room.saturating_sub(1), 4);
        let is_last = |head: Spot| flag(head == position.head(position.last()));
        let is_touched = |head: Spot| flag(self.touched.contains(&head));

        add(feature(Family::Room, [(room, 6), (their_room, 6)]));
        if let Some((_, head)) = enemy[1] {
            let saves = position.chain(head).flat_map(Spot::neighbours).any(|next| {
                position.cell(next) == Cell::of(mover) && position.liberties(next) == 1
            });
            let stones = size_class(position.captures(spot, mover));
            add(feature(
                Family::Capture,
                [stones, flag(saves), is_last(head), flag(their_room > 1), flag(room > 1)],
            ));
        } else if room == 1 {
            add(feature(
                Family::SelfAtari,
                [
                    size_class(position.length_after(spot, mover)),
                    flag(position.is_sacrifice(spot, mover)),
                ],
            ));
        }
        if let Some((length, head)) = own[1] {
            let outcome = match room {
                0 | 1 => 0,
                2 if enemy[1].is_none() && position.extension_fails(head, mover) => 1,
                _ => room,
            };
            add(feature(Family::Escape, [size_class(length), (outcome, 4), is_touched(head)]));
        }
        if let Some((length, head)) = enemy[2] {
            let catches = position.atari_catches(head, opponent, spot);
            add(feature(
                Family::Atari,
                [
                    size_class(length),
                    flag(catches),
                    flag(position.ko() != Spot::NONE),
                    is_last(head),
                ],
            ));
        }
        if let Some((length, head)) = own[2] {
            add(feature(Family::Defend, [size_class(length), gained, is_touched(head)]));
        }
        if let Some((length, head)) = enemy[3] {
            add(feature(Family::Squeeze, [size_class(length), gained, is_last(head)]));
        }
    }

    /// The 7x7 points around a move, as [`Shape::new`] takes them.
    #[inline(always)]
    pub(super) fn window(&self, spot: Spot) -> u128 {
        let point = spot.point();
        let rows = self.rows[point.row()..point.row() + WIDTH as usize].iter().rev();
        rows.fold(0, |window, row| {
            window << (2 * WIDTH) | u128::from(row >> (2 * point.col()) & ((1 << (2 * WIDTH)) - 1))
        })
    }

    /// The 3x3 shape with the last move marked, if that lies in it.
    #[inline(always)]
    pub(super) fn answer(&self, spot: Spot, window: u128) -> Option<Shape> {
        let direction = spot.around().iter().position(|&next| next == self.position.last())?;
        self.recent[0].map(|_| Shape::new(Outline::Answer, window).marked(direction, 1))
    }

    /// The 3x3 shape with the neighbours that have up to three liberties marked, if there is one.
    #[inline(always)]
    pub(super) fn contact(&self, spot: Spot, window: u128) -> Option<Shape> {
        let plain = Shape::new(Outline::Contact, window);
        let marked = [1, 3, 4, 6].into_iter().zip(spot.neighbours()).fold(
            plain,
            |shape, (direction, next)| {
                let (is_stone, count) =
                    (self.position.head(next) != Spot::NONE, self.position.liberties(next));
                shape.marked(direction, count * u32::from(is_stone & (count <= 3)))
            },
        );
        (marked != plain).then_some(marked)
    }
}
