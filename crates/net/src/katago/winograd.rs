//! A 3x3 convolution by minimal filtering (Lavin and Gray, 2016).
//!
//! A tile of 4x4 outputs takes 36 products for each pair of channels, in place of 144. The inputs are
//! `spread` down and across into 36 terms, each term is a matrix product over the channels, and the
//! results are `collect`ed down and across.
//!
//! The polynomials are evaluated at 0, ±1/√2, ±√2 and infinity. Those magnify rounding errors less than the
//! usual ±1 and ±2. Tiles of five, as in training, would have a third more weights to fetch from memory.

use std::f32::consts::{FRAC_1_SQRT_2 as LOW, SQRT_2 as HIGH};

use super::file::Weights;
use super::map::{group, squares};
use super::matrix::{Bench, Conv, Job, Rows, first, put};
use super::number::Number;
use crate::conv::kernels::Line;
use crate::conv::kernels::floats::{Simd, Vector};
use crate::conv::{Kernel, LANES, Work};

const TILE: usize = 4;
const SPAN: usize = TILE + 2;
pub(super) const TERMS: usize = SPAN * SPAN;
/// The most by which `spread` can magnify its largest input.
const GAIN: f32 = 3.0 * (1.0 + LOW);

#[inline(always)]
fn spread<S: Simd>([a, b, c, d, e, f]: [Vector<S>; SPAN]) -> [Vector<S>; SPAN] {
    let (low, high) = ((e - (c + c), (d - (b + b)) * LOW), (e - c * 0.5, (d - b * 0.5) * HIGH));
    let (ends, odd) = (a + e - c * 2.5, b + f - d * 2.5);
    [ends, low.0 + low.1, low.0 - low.1, high.0 + high.1, high.0 - high.1, odd]
}

#[inline(always)]
fn filter<S: Simd>([a, b, c]: [Vector<S>; 3]) -> [Vector<S>; SPAN] {
    let low = ((a + c * 0.5) * (-2.0 / 3.0), b * (LOW * -2.0 / 3.0));
    let high = ((a + c * 2.0) * (1.0 / 6.0), b * (HIGH / 6.0));
    [a, low.0 + low.1, low.0 - low.1, high.0 + high.1, high.0 - high.1, c]
}

#[inline(always)]
fn collect<S: Simd>([a, b, c, d, e, f]: [Vector<S>; SPAN]) -> [Vector<S>; TILE] {
    let (even, odd) = ((b + c, d + e), ((b - c) * LOW, (d - e) * HIGH));
    [
        a + even.0 + even.1,
        odd.0 + odd.1,
        even.0 * 0.5 + (even.1 + even.1),
        odd.0 * 0.5 + (odd.1 + odd.1) + f,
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

/// For each tile of a square, the points that it reads. It writes those inside the outer ring. A
/// point that is off the square has the number after the last.
pub(super) struct Tiles(Vec<[[usize; SPAN]; SPAN]>);

impl Tiles {
    pub(super) fn new(side: usize) -> Tiles {
        let across = side.div_ceil(TILE);
        let point = |tile: usize, row: usize, column: usize| {
            let row = (tile / across * TILE + row).wrapping_sub(1);
            let column = (tile % across * TILE + column).wrapping_sub(1);
            if row < side && column < side { row * side + column } else { side * side }
        };
        let tile = |at| std::array::from_fn(|row| std::array::from_fn(|col| point(at, row, col)));
        Tiles((0..across * across).map(tile).collect())
    }
}

/// Gives a convolution its panels: for each group of outputs, one for each term.
#[inline(always)]
pub(super) fn fill<N: Number>(simd: impl Simd, conv: &mut Conv<N>, weights: &Weights) {
    let inputs = weights.inputs.next_multiple_of(LANES);
    // One spare line keeps the panels out of each other's places in the cache.
    let mut panels = vec![Line([0.0; LANES]); TERMS * (inputs + 1)];
    for index in 0..weights.outputs.div_ceil(LANES) {
        for input in 0..weights.inputs {
            both_ways!(
                filter, [0 1 2] -> [0 1 2 3 4 5],
                |row, col| Vector::load(simd, &group(weights.row(3 * row + col, input), index).0),
                |value| panels[(row * SPAN + col) * (inputs + 1) + input].0 = value.lanes()
            );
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
        let Job { conv, bench: Bench { tiles, inputs, sums, .. }, input, write, output } = self.0;
        let (simd, rows, groups) = (kernel.floats(), Rows::new(tiles.0.len()), input.groups());
        let scale = N::scale(
            #[inline(always)]
            || {
                let mut most = 0.0f32;
                for row in input.rows() {
                    most = most.max(squares(simd, row));
                }
                most * (GAIN * GAIN * GAIN * GAIN)
            },
        );
        // The spare places keep the terms out of each other's way in the cache.
        let term_inputs = rows.padded * groups + 2;
        let inputs = first(inputs, TERMS * term_inputs, N::Inputs::default());
        for (at, tile) in tiles.0.iter().enumerate() {
            let start = rows.start(at, groups);
            for index in 0..groups {
                let (from, to) =
                    (&input.values[index..], &mut inputs[start + index * rows.together..]);
                both_ways!(
                    spread, [0 1 2 3 4 5] -> [0 1 2 3 4 5],
                    |row, col| Vector::load(simd, &from[tile[row][col] * groups].0),
                    |value| to[(row * SPAN + col) * term_inputs] = N::inputs(kernel, (value * scale).lanes())
                );
            }
        }

        let sums = first(sums, TERMS * rows.padded, Line([0.0; LANES]));
        let (groups, worth) = (output.groups(), 1.0 / scale);
        for (index, units) in conv.units.as_chunks::<TERMS>().0.iter().enumerate() {
            for term in 0..TERMS {
                let sums = &mut sums[term * rows.padded..][..rows.padded];
                conv.multiply(
                    kernel,
                    (index * TERMS + term, rows),
                    &inputs[term * term_inputs..],
                    sums,
                );
            }
            for (at, tile) in tiles.0.iter().enumerate() {
                let (from, to) = (&sums[at..], &mut output.values[index..]);
                both_ways!(
                    collect, [0 1 2 3 4 5] -> [0 1 2 3],
                    |row, col| {
                        let term = row * SPAN + col;
                        Vector::load(simd, &from[term * rows.padded].0) * Vector::load(simd, &units[term].0)
                    },
                    |value| match tile[row + 1][col + 1] {
                        point if point < output.points => put(value * worth, write, &mut to[point * groups]),
                        _ => {}
                    }
                );
            }
        }
    }
}
