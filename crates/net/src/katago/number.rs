//! The two kinds of number that a matrix product can multiply.

use super::map::Group;
use crate::conv::kernels::floats::{Lanes, Simd, Vector};
use crate::conv::kernels::{ABREAST, Line, Pair, cross_weights, nearest};
use crate::conv::{Kernel, LANES};

/// The length that a vector of 16-bit inputs is scaled to at most, and that of one output's weights.
/// Their product, with what rounding adds, is under 2^31. So no sum can overflow.
const INPUTS_LENGTH: f32 = 28_600.0;
const WEIGHTS_LENGTH: f32 = 65_000.0;
/// The largest weight, and the largest that may be crossed: its sum with an input must fit 16 bits.
pub(super) const MOST_WEIGHT: f32 = 32_700.0;
pub(super) const MOST_CROSSED: f32 = MOST_WEIGHT - INPUTS_LENGTH;

pub(super) trait Number: Send + Sync + 'static {
    /// As many as fill 32 bits.
    type Word: Copy + Send + Sync;
    /// A group of channels.
    type Inputs: Copy + Default + Send;
    /// The words of a group of channels.
    const WORDS: usize;
    /// The lines that follow a panel's weights.
    const TAIL: usize;

    /// What inputs are multiplied by, given the most that the sum of their squares can be.
    fn scale(squares: impl FnOnce() -> f32) -> f32;

    /// Adds each input's weights in a group of outputs to `lines`, as integers none over `limit`. Gives what each output's sum is worth.
    fn pack(
        simd: impl Simd,
        weights: &[Group],
        limit: f32,
        lines: &mut Vec<Line<Self::Word>>,
    ) -> Group;

    /// A group of inputs, times their scale.
    fn inputs(kernel: impl Kernel, inputs: Lanes, scale: f32) -> Self::Inputs;

    /// As [`Kernel::cross_inputs`].
    #[inline(always)]
    fn cross<'a, const ROWS: usize>(
        _kernel: impl Kernel,
        _inputs: impl Iterator<Item = &'a [Self::Inputs; ROWS]>,
    ) -> Option<[i32; ROWS]> {
        None
    }

    /// As [`Kernel::multiply_pairs`].
    fn multiply<'a, const ROWS: usize>(
        kernel: impl Kernel,
        weights: [&[Line<Self::Word>]; ABREAST],
        inputs: impl Iterator<Item = &'a [Self::Inputs; ROWS]> + Clone,
        crossed: Option<[i32; ROWS]>,
        each: impl FnMut(),
        put: impl FnMut(usize, usize, Lanes),
    );
}

impl Number for f32 {
    type Word = f32;
    type Inputs = Lanes;
    const WORDS: usize = LANES;
    const TAIL: usize = 0;

    #[inline(always)]
    fn scale(_: impl FnOnce() -> f32) -> f32 {
        1.0
    }

    #[inline(always)]
    fn pack(_: impl Simd, weights: &[Group], _: f32, lines: &mut Vec<Group>) -> Group {
        lines.extend_from_slice(weights);
        Line([1.0; LANES])
    }

    #[inline(always)]
    fn inputs(_: impl Kernel, inputs: Lanes, _: f32) -> Lanes {
        inputs
    }

    #[inline(always)]
    fn multiply<'a, const ROWS: usize>(
        kernel: impl Kernel,
        weights: [&[Group]; ABREAST],
        inputs: impl Iterator<Item = &'a [Lanes; ROWS]> + Clone,
        _: Option<[i32; ROWS]>,
        mut each: impl FnMut(),
        mut put: impl FnMut(usize, usize, Lanes),
    ) {
        let simd = kernel.floats();
        for (group, weights) in weights.into_iter().enumerate() {
            let mut sums = [simd.all(0.0); ROWS];
            for (weights, inputs) in weights.as_chunks::<LANES>().0.iter().zip(inputs.clone()) {
                each();
                for at in 0..LANES {
                    let weights = simd.load(&weights[at].0);
                    for row in 0..ROWS {
                        sums[row] = simd.plus(sums[row], simd.all(inputs[row][at]), weights);
                    }
                }
            }
            for (row, sum) in sums.into_iter().enumerate() {
                put(group, row, simd.lanes(sum));
            }
        }
    }
}

impl Number for i16 {
    type Word = Pair;
    type Inputs = [i16; LANES];
    const WORDS: usize = LANES / 2;
    const TAIL: usize = 1;

    #[inline(always)]
    fn scale(squares: impl FnOnce() -> f32) -> f32 {
        INPUTS_LENGTH / squares().sqrt().max(1e-10)
    }

    #[inline(always)]
    fn pack(simd: impl Simd, weights: &[Group], limit: f32, lines: &mut Vec<Line<Pair>>) -> Group {
        let (mut sums, mut most) = (Vector::all(simd, 0.0), Vector::all(simd, 1e-26));
        for input in weights {
            let squares = Vector::load(simd, &input.0) * Vector::load(simd, &input.0);
            (sums, most) = (sums + squares, most.larger(squares));
        }
        let units = (sums / (WEIGHTS_LENGTH * WEIGHTS_LENGTH))
            .larger(most / (limit * limit))
            .lanes()
            .map(f32::sqrt);
        let scales = Vector::all(simd, 1.0) / Vector::load(simd, &units);
        for [first, second] in weights.as_chunks().0 {
            let first = (Vector::load(simd, &first.0) * scales).lanes();
            let second = (Vector::load(simd, &second.0) * scales).lanes();
            let mut line = Line([[0; 2]; LANES]);
            for lane in 0..LANES {
                line.0[lane] = [nearest(first[lane]), nearest(second[lane])];
            }
            lines.push(line);
        }
        lines.push(cross_weights(&lines[lines.len() - weights.len() / 2..]));
        Line(units)
    }

    #[inline(always)]
    fn inputs(kernel: impl Kernel, inputs: Lanes, scale: f32) -> [i16; LANES] {
        kernel.round(inputs, scale)
    }

    #[inline(always)]
    fn cross<'a, const ROWS: usize>(
        kernel: impl Kernel,
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]>,
    ) -> Option<[i32; ROWS]> {
        kernel.cross_inputs(inputs)
    }

    #[inline(always)]
    fn multiply<'a, const ROWS: usize>(
        kernel: impl Kernel,
        weights: [&[Line<Pair>]; ABREAST],
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]> + Clone,
        crossed: Option<[i32; ROWS]>,
        each: impl FnMut(),
        put: impl FnMut(usize, usize, Lanes),
    ) {
        kernel.multiply_pairs(weights, inputs, crossed, each, put);
    }
}
