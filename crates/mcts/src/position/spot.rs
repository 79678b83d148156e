//! Points as indices into a padded array, so that a neighbour is one addition away.

use std::ops::{Index, IndexMut};

use oteai_core::{Bitset, Color, Move, Point, Size};

const STRIDE: u16 = 20;
/// A power of two above the padded 19x19 board: a mask then replaces every bounds check.
pub(crate) const CELLS: usize = 512;

/// A point as a [`Position`](super::Position) numbers it, or a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(pub(super) u16);

impl Spot {
    /// A corner of the frame. It stands for a pass, for no ko and for no chain.
    pub(crate) const NONE: Spot = Spot(0);

    /// The pass.
    pub const PASS: Spot = Spot::NONE;

    /// The lowest spot on the board.
    pub(super) const FIRST: Spot = Spot(STRIDE + 1);

    /// Column and row steps to the eight surrounding points, in the order of [`Spot::around`].
    /// Step `7 - i` is the reverse of step `i`.
    pub(crate) const AROUND: [(i8, i8); 8] =
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

    /// The spot of a point.
    pub const fn of(point: Point) -> Spot {
        Spot((point.row() as u16 + 1) * STRIDE + point.col() as u16 + 1)
    }

    pub(crate) fn of_move(mv: Move) -> Spot {
        mv.point().map_or(Spot::NONE, Spot::of)
    }

    /// The move that plays here, or the pass.
    pub fn to_move(self) -> Move {
        if self == Spot::NONE { Move::Pass } else { Move::Play(self.point()) }
    }

    /// Only for spots on the board.
    pub(crate) const fn point(self) -> Point {
        let index = self.0 - STRIDE - 1;
        Point::new((index % STRIDE) as usize, (index / STRIDE) as usize)
    }

    /// The number of leading cells that a board of this size and its frame use.
    pub(super) fn extent(size: Size) -> usize {
        (size.get() + 2) * usize::from(STRIDE) + 1
    }

    #[inline(always)]
    const fn step(self, col: i16, row: i16) -> Spot {
        Spot(self.0.wrapping_add_signed(row * STRIDE as i16 + col))
    }

    #[inline(always)]
    pub(crate) const fn neighbours(self) -> [Spot; 4] {
        [self.step(0, -1), self.step(-1, 0), self.step(1, 0), self.step(0, 1)]
    }

    /// One of [`Spot::neighbours`].
    #[inline(always)]
    pub(crate) const fn neighbour(self, index: u32) -> Spot {
        const STEPS: [i16; 4] = [-(STRIDE as i16), -1, 1, STRIDE as i16];
        self.step(STEPS[index as usize % 4], 0)
    }

    /// One of [`Spot::around`], if there is such a direction.
    #[inline(always)]
    pub(crate) fn toward(self, direction: usize) -> Option<Spot> {
        const STEPS: [Spot; 8] = Spot::NONE.around();
        Some(Spot(self.0.wrapping_add(STEPS.get(direction)?.0)))
    }

    /// Itself or `NONE`, with no branch.
    #[inline(always)]
    pub(crate) fn only_if(self, condition: bool) -> Spot {
        Spot(self.0 * u16::from(condition))
    }

    #[inline(always)]
    pub(crate) const fn around(self) -> [Spot; 8] {
        let [below, left, right, above] = self.neighbours();
        [
            self.step(-1, -1),
            below,
            self.step(1, -1),
            left,
            right,
            self.step(-1, 1),
            above,
            self.step(1, 1),
        ]
    }
}

/// What a spot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Cell {
    Empty,
    Black,
    White,
    Frame,
}

impl Cell {
    #[inline(always)]
    pub(crate) const fn of(color: Color) -> Cell {
        match color {
            Color::Black => Cell::Black,
            Color::White => Cell::White,
        }
    }
}

/// The cells from below and left of a spot to above and right of it, and one more.
const WINDOW: usize = 2 * STRIDE as usize + 4;
/// Where the window's three rows start.
const ROWS: [usize; 3] = [0, STRIDE as usize, 2 * STRIDE as usize];

/// One value for each spot.
#[derive(Clone, Copy)]
pub(crate) struct Grid<T>(pub(super) [T; CELLS + WINDOW]);

impl<T: Copy> Grid<T> {
    pub(crate) const fn filled(value: T) -> Grid<T> {
        Grid([value; CELLS + WINDOW])
    }

    /// One mask serves all the cells of a spot's window.
    #[inline(always)]
    fn window_start(spot: Spot) -> usize {
        usize::from(spot.0).wrapping_sub(Spot::FIRST.0.into()) % CELLS
    }

    /// The values at [`Spot::around`].
    #[inline(always)]
    pub(crate) fn around(&self, spot: Spot) -> [T; 8] {
        let (window, [a, b, c]) = (&self.0[Self::window_start(spot)..][..WINDOW], ROWS);
        [
            window[a],
            window[a + 1],
            window[a + 2],
            window[b],
            window[b + 2],
            window[c],
            window[c + 1],
            window[c + 2],
        ]
    }

    /// The values at [`Spot::neighbours`].
    #[inline(always)]
    pub(crate) fn neighbours(&self, spot: Spot) -> [T; 4] {
        let [_, below, _, left, right, _, above, _] = self.around(spot);
        [below, left, right, above]
    }

    /// Four cells of one of the three rows of a spot's window.
    #[inline(always)]
    pub(super) fn row_mut(&mut self, spot: Spot, row: usize) -> &mut [T; 4] {
        self.0[Self::window_start(spot) + ROWS[row]..].first_chunk_mut().expect("it is padded")
    }

    #[inline(always)]
    pub(super) fn load(&mut self, other: &Grid<T>, extent: usize) {
        self.0[..extent].copy_from_slice(&other.0[..extent]);
    }
}

impl Grid<Cell> {
    /// Each colour's stones.
    #[inline(always)]
    pub(crate) fn stones(&self, size: Size) -> [Bitset; 2] {
        match size.get() {
            ..=8 => self.stones_in::<1>(size),
            9..=16 => self.stones_in::<2>(size),
            _ => self.stones_in::<3>(size),
        }
    }

    /// Reads each row as so many words of eight cells.
    #[inline(always)]
    fn stones_in<const WORDS: usize>(&self, size: Size) -> [Bitset; 2] {
        // The product gathers the low bit of each byte into the top byte.
        let gather = |word: u64| {
            ((word & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        let size = size.get().min(19);
        let [mut black, mut white] = [[0; 19]; 2];
        for row in 0..size {
            let start = usize::from(Spot::of(Point::new(0, row)).0);
            let (mut low, mut high) = (0, 0);
            for (part, cells) in
                self.0[start..start + 8 * WORDS].as_chunks::<8>().0.iter().enumerate()
            {
                let word = u64::from_le_bytes(cells.map(|cell| cell as u8));
                (low, high) =
                    (low | gather(word) << (8 * part), high | gather(word >> 1) << (8 * part));
            }
            // On the board a cell's low bit means Black, and its high bit White.
            (black[row], white[row]) = (low & ((1 << size) - 1), high & ((1 << size) - 1));
        }
        [Bitset::from_rows(black), Bitset::from_rows(white)]
    }
}

impl<T> Index<Spot> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, spot: Spot) -> &T {
        &self.0[usize::from(spot.0) % CELLS]
    }
}

impl<T> IndexMut<Spot> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, spot: Spot) -> &mut T {
        &mut self.0[usize::from(spot.0) % CELLS]
    }
}

/// A short list that lives on the stack. What does not fit is dropped.
#[derive(Clone, Copy)]
pub(crate) struct Spots<const N: usize> {
    items: [Spot; N],
    len: usize,
}

impl<const N: usize> Spots<N> {
    pub(crate) const EMPTY: Self = Spots { items: [Spot::NONE; N], len: 0 };

    #[inline(always)]
    pub(crate) fn push(&mut self, spot: Spot) {
        if let Some(item) = self.items.get_mut(self.len) {
            *item = spot;
            self.len += 1;
        }
    }

    /// With no branch. One that does not fit may take the place of the last.
    #[inline(always)]
    pub(crate) fn push_if(&mut self, condition: bool, spot: Spot) {
        self.items[self.len.min(N - 1)] =
            std::hint::select_unpredictable(condition | (self.len < N), spot, self.items[N - 1]);
        self.len += usize::from(condition);
    }
}

impl<const N: usize> std::ops::Deref for Spots<N> {
    type Target = [Spot];

    #[inline(always)]
    fn deref(&self) -> &[Spot] {
        &self.items[..self.len.min(N)]
    }
}
