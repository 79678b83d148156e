//! The stones around a point as a key, and a table from keys to feature numbers.

use std::fmt;

use oteai_core::Color;

use crate::position::{Cell, Spot};

pub(super) const WIDTH: u32 = 7;
const CENTRE: i8 = 3;
const OUTLINE_SHIFT: u32 = 2 * WIDTH * WIDTH;
/// Empty, the mover's, the opponent's, off the board.
const SYMBOLS: [char; 4] = ['-', 'x', 'O', '#'];
/// The marks of `Outline::Answer` and `Outline::Contact`.
const MARKS: [char; 4] = ['-', '1', '2', '3'];

/// Which points of the 7x7 window a shape looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outline {
    /// The 3x3 square.
    Square,
    /// The square, with a mark one step beyond the opponent's last move.
    Answer,
    /// The square, with the liberties of each neighbouring chain marked one step beyond it.
    Contact,
    Diamond12,
    Diamond20,
    Diamond36,
}

impl Outline {
    pub(super) const ALL: [(Outline, &str); 6] = [
        (Outline::Square, "square"),
        (Outline::Answer, "answer"),
        (Outline::Contact, "contact"),
        (Outline::Diamond12, "diamond12"),
        (Outline::Diamond20, "diamond20"),
        (Outline::Diamond36, "diamond36"),
    ];
    pub(super) const DIAMONDS: [Outline; 3] =
        [Outline::Diamond12, Outline::Diamond20, Outline::Diamond36];

    /// The bits of the window whose points are at most a distance from the centre.
    const MASKS: [u128; 6] = [disc(3), disc(3), disc(3), disc(4), disc(5), disc(7)];

    const fn has_marks(self) -> bool {
        matches!(self, Outline::Answer | Outline::Contact)
    }

    /// Half the side of the square that its drawing needs.
    const fn reach(self) -> i8 {
        [1, 2, 2, 2, 2, 3][self as usize]
    }
}

/// A distance whose circles look round on a grid: 2 for a neighbour, 3 for a diagonal, 4 for a jump.
pub(super) const fn distance(columns: usize, rows: usize) -> usize {
    columns + rows + if columns > rows { columns } else { rows }
}

const fn disc(radius: usize) -> u128 {
    let (mut mask, mut index) = (0, 0);
    while index < (WIDTH * WIDTH) as usize {
        if distance((index % 7).abs_diff(3), (index / 7).abs_diff(3)) <= radius {
            mask |= 3 << (2 * index);
        }
        index += 1;
    }
    mask
}

const fn shift(col: i8, row: i8) -> u32 {
    2 * ((row + CENTRE) as u32 * WIDTH + (col + CENTRE) as u32)
}

/// A cell as the mover sees it: an index into `SYMBOLS`.
pub(super) fn relative(cell: Cell, mover: Color) -> u8 {
    match mover {
        Color::Black => cell as u8,
        Color::White => [0, 2, 1, 3][cell as usize],
    }
}

/// Two bits for each point of the window, row by row, and the outline above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Shape(u128);

impl Shape {
    #[inline(always)]
    pub(super) fn new(outline: Outline, window: u128) -> Shape {
        Shape(window & Outline::MASKS[outline as usize] | (outline as u128) << OUTLINE_SHIFT)
    }

    /// The window of a 3x3 square, given in the order of [`Spot::AROUND`].
    pub(super) fn window(around: [Cell; 8], mover: Color) -> u128 {
        let cells = Spot::AROUND.into_iter().zip(around);
        cells.fold(0, |window, ((col, row), cell)| {
            window | u128::from(relative(cell, mover)) << shift(col, row)
        })
    }

    /// Writes a number from 0 to 3 one step beyond a direction of [`Spot::AROUND`].
    #[inline(always)]
    pub(super) fn marked(self, direction: usize, mark: u32) -> Shape {
        let (col, row) = Spot::AROUND[direction];
        Shape(self.0 | u128::from(mark) << shift(2 * col, 2 * row))
    }

    pub(super) fn outline(self) -> Outline {
        Outline::ALL[(self.0 >> OUTLINE_SHIFT) as usize].0
    }

    /// The shape under each rotation and reflection.
    pub(super) fn turns(self) -> [Shape; 8] {
        let outline = self.0 >> OUTLINE_SHIFT << OUTLINE_SHIFT;
        let (mut turns, mut rest) = ([Shape(outline); 8], self.0 ^ outline);
        while rest != 0 {
            let index = rest.trailing_zeros() / 2;
            let cell = rest >> (2 * index) & 3;
            rest ^= cell << (2 * index);
            let (c, r) = ((index % WIDTH) as i8 - CENTRE, (index / WIDTH) as i8 - CENTRE);
            let places = [(c, r), (-c, r), (c, -r), (-c, -r), (r, c), (-r, c), (r, -c), (-r, -c)];
            for (turn, (col, row)) in turns.iter_mut().zip(places) {
                turn.0 |= cell << shift(col, row);
            }
        }
        turns
    }

    /// The one of its turns that stands for all.
    pub(super) fn canonical(self) -> Shape {
        self.turns().into_iter().fold(self, Shape::min)
    }

    /// The points that an outline's drawing shows, top row first, each with its alphabet.
    fn drawn(outline: Outline) -> impl Iterator<Item = (i8, u32, [char; 4])> {
        let reach = outline.reach();
        let points =
            (-reach..=reach).rev().flat_map(move |row| (-reach..=reach).map(move |col| (col, row)));
        points.filter_map(move |(col, row)| {
            if Outline::MASKS[outline as usize] >> shift(col, row) & 1 == 1 {
                Some((row, shift(col, row), SYMBOLS))
            } else {
                (outline.has_marks() && col % 2 == 0 && row % 2 == 0).then_some((
                    row,
                    shift(col, row),
                    MARKS,
                ))
            }
        })
    }

    /// Reads a drawing, as `Display` writes it after the outline's name.
    pub(super) fn read(outline: Outline, drawing: &str) -> Option<Shape> {
        let (mut shape, mut symbols) =
            (Shape::new(outline, 0), drawing.chars().filter(|&symbol| symbol != '/'));
        for (_, shift, alphabet) in Shape::drawn(outline) {
            let symbol = symbols.next()?;
            shape.0 |= (alphabet.iter().position(|&known| known == symbol)? as u128) << shift;
        }
        symbols.next().is_none().then_some(shape)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.0 as u64 ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from((self.0 >> 64) as u64 ^ 0xbf58_476d_1ce4_e5b9);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x94d0_49bb_1331_11eb)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", Outline::ALL[self.outline() as usize].1)?;
        let mut last_row = self.outline().reach();
        for (row, shift, alphabet) in Shape::drawn(self.outline()) {
            let gap = if std::mem::replace(&mut last_row, row) == row { "" } else { "/" };
            write!(f, "{gap}{}", alphabet[(self.0 >> shift & 3) as usize])?;
        }
        Ok(())
    }
}

/// Finds a shape's number in any of its turns, so that nothing is turned during a search.
pub(super) struct ShapeIndex {
    /// Open addressing: 32 bits of the hash, and the number plus one.
    slots: Vec<(u32, u32)>,
}

impl ShapeIndex {
    pub(super) fn new(shapes: &[Shape]) -> ShapeIndex {
        let mut index = ShapeIndex { slots: vec![(0, 0); (shapes.len() * 14).next_power_of_two()] };
        for (shape, number) in shapes.iter().zip(1..) {
            for turn in shape.turns() {
                let (slot, check) = index.locate(turn);
                index.slots[slot] = (check, number);
            }
        }
        index
    }

    #[inline(always)]
    fn locate(&self, shape: Shape) -> (usize, u32) {
        let (hash, mask) = (shape.hash(), self.slots.len() - 1);
        let (mut slot, check) = ((hash >> 32) as usize & mask, hash as u32);
        while (self.slots[slot].1 != 0) & (self.slots[slot].0 != check) {
            slot = (slot + 1) & mask;
        }
        (slot, check)
    }

    #[inline(always)]
    pub(super) fn find(&self, shape: Shape) -> Option<usize> {
        (self.slots[self.locate(shape).0].1 as usize).checked_sub(1)
    }
}
