//! A 3x3 convolution by minimal filtering (Lavin and Gray, 2016).
//!
//! A tile of 4x4 outputs takes 36 products for each pair of channels, in place of 144. The inputs are
//! `spread` down and across into 36 terms, each term is a matrix product over the channels, and the
//! results are `collect`ed down and across.
//!
//! The polynomials are evaluated at 0, ±1/√2, ±√2 and infinity. Those magnify rounding errors less than the
//! usual ±1 and ±2. Tiles of five, as in training, would have a third more weights to fetch from memory.

use std::f32::consts::{FRAC_1_SQRT_2 as LOW, SQRT_2 as HIGH};

use super::MAX_SIDE;
use super::file::Weights;
use super::map::{Group, group};
use super::matrix::{Bench, Conv, Job, first, put};
use super::number::Number;
use crate::conv::kernels::floats::{Simd, Vector};
use crate::conv::kernels::{ABREAST, Line};
use crate::conv::{Kernel, LANES, Work};

const TILE: usize = 4;
const SPAN: usize = TILE + 2;
pub(super) const TERMS: usize = SPAN * SPAN;
const MOST_TILES: usize = MAX_SIDE.div_ceil(TILE).pow(2);
/// The most by which `spread` can magnify its largest input.
const GAIN: f32 = 3.0 * (1.0 + LOW);

#[inline(always)]
fn spread<S: Simd>([a, b, c, d, e, f]: [Vector<S>; SPAN]) -> [Vector<S>; SPAN] {
    let (low, high) = ((e.plus(c, -2.0), d.plus(b, -2.0)), (e.plus(c, -0.5), d.plus(b, -0.5)));
    [
        (a + e).plus(c, -2.5),
        low.0.plus(low.1, LOW),
        low.0.plus(low.1, -LOW),
        high.0.plus(high.1, HIGH),
        high.0.plus(high.1, -HIGH),
        (b + f).plus(d, -2.5),
    ]
}

#[inline(always)]
fn filter<S: Simd>([a, b, c]: [Vector<S>; 3]) -> [Vector<S>; SPAN] {
    let low = ((a + c * 0.5) * (-2.0 / 3.0), b * (LOW * -2.0 / 3.0));
    let high = ((a + c * 2.0) * (1.0 / 6.0), b * (HIGH / 6.0));
    [a, low.0 + low.1, low.0 - low.1, high.0 + high.1, high.0 - high.1, c]
}

#[inline(always)]
fn collect<S: Simd>([a, b, c, d, e, f]: [Vector<S>; SPAN]) -> [Vector<S>; TILE] {
    let (even, odd) = ((b + c, d + e), (b - c, d - e));
    [
        a + even.0 + even.1,
        (odd.0 * LOW).plus(odd.1, HIGH),
        (even.1 + even.1).plus(even.0, 0.5),
        f.plus(odd.0, 0.5 * LOW).plus(odd.1, 2.0 * HIGH),
    ]
}

/// Applies one of those across a square, and then down it. It is written out, so that the compiler
/// keeps no array in memory that it need not.
macro_rules! both_ways {
    ($step:ident, $from:tt -> $to:tt, |$row:ident, $col:ident| $get:expr, |$value:ident| $put:expr) => {
        let half = both_ways!(@each $from $row $step(both_ways!(@each $from $col $get)));
        both_ways!(@each $to $col {
            let line = $step(both_ways!(@each $from $row half[$row][$col]));
            both_ways!(@each $to $row {
                let $value = line[$row];
                $put
            })
        });
    };
    (@each [$($at:literal)+] $index:ident $value:expr) => {
        [$({
            let $index: usize = $at;
            $value
        }),+]
    };
}

struct Tile {
    /// The points that it reads. It writes those inside the outer ring. A point that is off the square
    /// has the number after the last.
    points: [[usize; SPAN]; SPAN],
    /// Its place among the tiles by rows, and by columns.
    places: [usize; 2],
}

impl Tile {
    /// The terms of the last row and column serve only a tile's last outputs, which may be off the square.
    /// Each term has its tiles in an order that puts those last.
    #[inline(always)]
    fn place(&self, col: usize) -> usize {
        self.places[usize::from(col == SPAN - 1)].min(MOST_TILES - 1)
    }
}

/// One group of channels, by term and tile. With the spare place, each term begins a line of the cache.
#[repr(align(64))]
struct Terms<T>([[T; MOST_TILES + 1]; TERMS]);

/// One tile's sums, by term. The spare one keeps the tiles out of each other's way in the cache.
type Sums = [[Group; ABREAST]; TERMS + 1];

pub(super) struct Room<N: Number> {
    side: usize,
    tiles: Vec<Tile>,
    inputs: Vec<Terms<N::Inputs>>,
    sums: Vec<Sums>,
    /// By term and tile, if the kernel crosses pairs.
    crossed: Vec<[i32; MOST_TILES]>,
}

impl<N: Number> Room<N> {
    pub(super) fn new(side: usize) -> Self {
        let across = side.div_ceil(TILE);
        let tile = |at: usize| {
            let point = |row: usize, col: usize| {
                let row = (at / across * TILE + row).wrapping_sub(1);
                let col = (at % across * TILE + col).wrapping_sub(1);
                if row < side && col < side { row * side + col } else { side * side }
            };
            let points = std::array::from_fn(|row| std::array::from_fn(|col| point(row, col)));
            Tile { points, places: [at, at % across * across + at / across] }
        };
        let (tiles, (inputs, sums)) =
            ((0..across * across).map(tile).collect(), Default::default());
        Room { side, tiles, inputs, sums, crossed: vec![[0; MOST_TILES]; TERMS] }
    }
}

/// Gives a convolution its panels: for each two groups of outputs, two for each term.
#[inline(always)]
pub(super) fn fill<N: Number>(simd: impl Simd, conv: &mut Conv<N>, weights: &Weights) {
    let inputs = weights.inputs.next_multiple_of(LANES);
    // One spare line keeps the panels out of each other's places in the cache.
    let mut panels = vec![Line([0.0; LANES]); TERMS * ABREAST * (inputs + 1)];
    for first in (0..weights.outputs.div_ceil(LANES)).step_by(ABREAST) {
        for input in 0..weights.inputs {
            for at in 0..ABREAST {
                both_ways!(
                    filter, [0 1 2] -> [0 1 2 3 4 5],
                    |row, col| Vector::load(simd, &group(weights.row(3 * row + col, input), first + at).0),
                    |value| panels[((row * SPAN + col) * ABREAST + at) * (inputs + 1) + input].0 = value.lanes()
                );
            }
        }
        for panel in panels.chunks_exact(inputs + 1) {
            conv.push(simd, &panel[..inputs]);
        }
    }
}

pub(super) struct Pass<'a, N: Number>(pub(super) Job<'a, N>);

impl<N: Number> Work for Pass<'_, N> {
    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Job { conv, bench: Bench { wide: room, .. }, input, write, output } = self.0;
        let (simd, depth) = (kernel.floats(), input.groups());
        assert_eq!(input.squares.len(), input.points, "a 3x3 convolution follows a norm");
        let scale = N::scale(|| {
            // Their bits are in the order of their values, and an integer's maximum is the quicker.
            let most = input.squares.iter().fold(0, |most, it| it.to_bits().max(most));
            f32::from_bits(most) * (GAIN * GAIN * GAIN * GAIN)
        });
        let inputs = first(&mut room.inputs, depth, || Terms([Default::default(); TERMS]));
        for tile in &room.tiles {
            let mut from = [[&input.values[..0]; SPAN]; SPAN];
            both_ways!(@each [0 1 2 3 4 5] row both_ways!(@each [0 1 2 3 4 5] col {
                from[row][col] = &input.values[tile.points[row][col] * depth..][..depth];
            }));
            for (index, to) in inputs.iter_mut().enumerate() {
                both_ways!(
                    spread, [0 1 2 3 4 5] -> [0 1 2 3 4 5],
                    |row, col| Vector::load(simd, &from[row][col][index].0),
                    |value| to.0[row * SPAN + col][tile.place(col)] = N::inputs(kernel, value.lanes(), scale)
                );
            }
        }

        let sums = first(&mut room.sums, MOST_TILES, || [[Line([0.0; LANES]); ABREAST]; TERMS + 1]);
        let (groups, worth) = (output.groups(), 1.0 / scale);
        let units = conv.units.as_chunks::<ABREAST>().0.as_chunks::<TERMS>().0;
        for (at, units) in units.iter().enumerate() {
            let (panel, side) = (at * TERMS * ABREAST, room.side);
            match side.div_ceil(TILE) {
                ..=3 => {
                    multiply::<N, 3>(kernel, conv, (panel, side), inputs, sums, &mut room.crossed)
                }
                4 => multiply::<N, 4>(kernel, conv, (panel, side), inputs, sums, &mut room.crossed),
                _ => multiply::<N, 5>(kernel, conv, (panel, side), inputs, sums, &mut room.crossed),
            }
            for tile in &room.tiles {
                let from = [&sums[tile.place(0)], &sums[tile.place(SPAN - 1)]];
                for (group, index) in (at * ABREAST..groups).take(ABREAST).enumerate() {
                    let (group, to) = (group % ABREAST, &mut output.values[index..]);
                    both_ways!(
                        collect, [0 1 2 3 4 5] -> [0 1 2 3],
                        |row, col| {
                            let (term, from) = (row * SPAN + col, from[usize::from(col == SPAN - 1)]);
                            Vector::load(simd, &from[term][group].0) * Vector::load(simd, &units[term][group].0)
                        },
                        |value| match tile.points[row + 1][col + 1] {
                            point if point < output.points => put(value * worth, write, &mut to[point * groups]),
                            _ => {}
                        }
                    );
                }
            }
        }
    }
}

/// Makes every term's sums for the groups of outputs that begin at this panel, `ROWS` tiles at a time.
#[inline(always)]
fn multiply<N: Number, const ROWS: usize>(
    kernel: impl Kernel,
    conv: &Conv<N>,
    (panel, side): (usize, usize),
    inputs: &[Terms<N::Inputs>],
    sums: &mut [Sums],
    crossed: &mut [[i32; MOST_TILES]],
) {
    let crosses = N::cross::<ROWS>(kernel, std::iter::empty()).is_some();
    let across = side.div_ceil(TILE);
    for term in 0..TERMS {
        let is_last = term % SPAN == SPAN - 1 || term / SPAN == SPAN - 1;
        let tiles = across * if is_last { side / TILE } else { across };
        let blocks = sums.as_chunks_mut::<ROWS>().0.iter_mut().take(tiles.div_ceil(ROWS));
        for (block, sums) in blocks.enumerate() {
            let inputs = inputs.iter().map(|group| &group.0[term].as_chunks::<ROWS>().0[block]);
            let crossed = &mut crossed[term].as_chunks_mut().0[block];
            if panel == 0
                && let Some(products) = N::cross(kernel, inputs.clone())
            {
                *crossed = products;
            }
            conv.multiply(
                kernel,
                (panel + term * ABREAST, block, N::WORDS.div_ceil(ROWS)),
                inputs,
                crosses.then_some(*crossed),
                #[inline(always)]
                |group, row, lanes| sums[row][term][group].0 = lanes,
            );
        }
    }
}
