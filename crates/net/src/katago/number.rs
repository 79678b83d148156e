//! The two kinds of number that a matrix product can multiply.

use super::map::Group;
use crate::conv::kernels::floats::{Lanes, Simd, Vector};
use crate::conv::kernels::{Line, Pair, nearest};
use crate::conv::{Kernel, LANES};

/// The length that a vector of 16-bit inputs is scaled to at most, and that of one output's weights.
/// Their product, with what rounding adds, is under 2^31. So no sum can overflow.
const INPUTS_LENGTH: f32 = 32_700.0;
const WEIGHTS_LENGTH: f32 = 65_000.0;

pub(super) trait Number: Send + Sync + 'static {
    /// As many as fill 32 bits.
    type Word: Copy + Send + Sync;
    /// A group of channels.
    type Inputs: Copy + Default + Send;
    /// The words of a group of channels.
    const WORDS: usize;

    /// What inputs are multiplied by, given the most that the sum of their squares can be.
    fn scale(squares: impl FnOnce() -> f32) -> f32;

    /// Adds each input's weights in a group of outputs to `lines`. Gives what each output's sum is worth.
    fn pack(simd: impl Simd, weights: &[Group], lines: &mut Vec<Line<Self::Word>>) -> Group;

    /// A group of inputs, once they are scaled.
    fn inputs(kernel: impl Kernel, inputs: Lanes) -> Self::Inputs;

    /// For each of some rows of inputs, its products with the weights. `each` is called for every group.
    fn multiply<const ROWS: usize>(
        kernel: impl Kernel,
        weights: &[Line<Self::Word>],
        inputs: &[[Self::Inputs; ROWS]],
        each: impl FnMut(),
    ) -> [Lanes; ROWS];
}

impl Number for f32 {
    type Word = f32;
    type Inputs = Lanes;
    const WORDS: usize = LANES;

    #[inline(always)]
    fn scale(_: impl FnOnce() -> f32) -> f32 {
        1.0
    }

    #[inline(always)]
    fn pack(_: impl Simd, weights: &[Group], lines: &mut Vec<Group>) -> Group {
        lines.extend_from_slice(weights);
        Line([1.0; LANES])
    }

    #[inline(always)]
    fn inputs(_: impl Kernel, inputs: Lanes) -> Lanes {
        inputs
    }

    #[inline(always)]
    fn multiply<const ROWS: usize>(
        kernel: impl Kernel,
        weights: &[Group],
        inputs: &[[Lanes; ROWS]],
        mut each: impl FnMut(),
    ) -> [Lanes; ROWS] {
        let simd = kernel.floats();
        let mut sums = [simd.all(0.0); ROWS];
        for (weights, inputs) in weights.as_chunks::<LANES>().0.iter().zip(inputs) {
            each();
            for at in 0..LANES {
                let weights = simd.load(&weights[at].0);
                for row in 0..ROWS {
                    sums[row] = simd.plus(sums[row], simd.all(inputs[row][at]), weights);
                }
            }
        }
        let mut lanes = [[0.0; LANES]; ROWS];
        for row in 0..ROWS {
            lanes[row] = simd.lanes(sums[row]);
        }
        lanes
    }
}

impl Number for i16 {
    type Word = Pair;
    type Inputs = [i16; LANES];
    const WORDS: usize = LANES / 2;

    #[inline(always)]
    fn scale(squares: impl FnOnce() -> f32) -> f32 {
        INPUTS_LENGTH / squares().sqrt().max(1e-10)
    }

    #[inline(always)]
    fn pack(simd: impl Simd, weights: &[Group], lines: &mut Vec<Line<Pair>>) -> Group {
        let (mut sums, mut most) = (Vector::all(simd, 0.0), Vector::all(simd, 1e-26));
        for input in weights {
            let squares = Vector::load(simd, &input.0) * Vector::load(simd, &input.0);
            (sums, most) = (sums + squares, most.larger(squares));
        }
        // No one weight may be longer than an input, or it would not fit.
        let units = (sums / (WEIGHTS_LENGTH * WEIGHTS_LENGTH))
            .larger(most / (INPUTS_LENGTH * INPUTS_LENGTH))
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
        Line(units)
    }

    #[inline(always)]
    fn inputs(kernel: impl Kernel, inputs: Lanes) -> [i16; LANES] {
        kernel.round(inputs)
    }

    #[inline(always)]
    fn multiply<const ROWS: usize>(
        kernel: impl Kernel,
        weights: &[Line<Pair>],
        inputs: &[[[i16; LANES]; ROWS]],
        each: impl FnMut(),
    ) -> [Lanes; ROWS] {
        kernel.multiply_pairs(weights.as_chunks().0, inputs, each)
    }
}
