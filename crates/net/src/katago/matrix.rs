//! A layer's weights in the order in which they are multiplied, and the products of a 1x1 convolution.

use super::file::Weights;
use super::map::{Group, Map, group, squares};
use super::number::Number;
use super::winograd::{self, Tiles};
use crate::Instructions;
use crate::conv::kernels::Line;
use crate::conv::kernels::floats::{Simd, Vector, in_vectors};
use crate::conv::{Kernel, LANES, Work, Write};

/// A convolution of 1x1 or 3x3 points. It is a series of panels, each with all the inputs' weights in a
/// group of outputs. A pass reads them once from end to end, as they are too many for the nearer caches.
pub(super) struct Conv<N: Number> {
    lines: Vec<Line<N::Word>>,
    /// For each panel, what its sums are worth.
    pub(super) units: Vec<Group>,
    /// The lines of a panel.
    depth: usize,
    pub(super) outputs: usize,
    is_wide: bool,
}

/// What convolutions work in.
pub(super) struct Bench<N: Number> {
    pub(super) instructions: Instructions,
    pub(super) tiles: Tiles,
    pub(super) inputs: Vec<N::Inputs>,
    pub(super) sums: Vec<Group>,
    scales: Vec<f32>,
}

impl<N: Number> Bench<N> {
    pub(super) fn new(side: usize, instructions: Instructions) -> Self {
        let (inputs, sums, scales) = Default::default();
        Bench { instructions, tiles: Tiles::new(side), inputs, sums, scales }
    }
}

/// The start of a buffer, which is grown if need be.
pub(super) fn first<T: Copy>(buffer: &mut Vec<T>, length: usize, filler: T) -> &mut [T] {
    buffer.resize(buffer.len().max(length), filler);
    &mut buffer[..length]
}

impl<N: Number> From<Weights> for Conv<N> {
    fn from(weights: Weights) -> Self {
        let Weights { side, inputs, outputs, .. } = weights;
        let mut conv = Conv::empty(inputs, outputs, side == 3);
        in_vectors!(Instructions::or_fastest(None), |simd| match side {
            3 => winograd::fill(simd, &mut conv, &weights),
            _ => conv.fill(simd, inputs, |input, index| group(weights.row(0, input), index)),
        });
        conv
    }
}

impl<N: Number> Conv<N> {
    pub(super) fn empty(inputs: usize, outputs: usize, is_wide: bool) -> Self {
        let depth = inputs.div_ceil(LANES) * N::WORDS;
        let panels = outputs.div_ceil(LANES) * if is_wide { winograd::TERMS } else { 1 };
        let (lines, units) = (Vec::with_capacity(panels * depth), Vec::with_capacity(panels));
        Conv { lines, units, depth, outputs, is_wide }
    }

    /// Gives a 1x1 convolution its weights, by input and group of outputs.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        simd: impl Simd,
        inputs: usize,
        weights: impl Fn(usize, usize) -> Group,
    ) {
        self.lines.clear();
        self.units.clear();
        let mut panel = vec![Line([0.0; LANES]); inputs.next_multiple_of(LANES)];
        for index in 0..self.outputs.div_ceil(LANES) {
            for (input, line) in panel[..inputs].iter_mut().enumerate() {
                *line = weights(input, index);
            }
            self.push(simd, &panel);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, simd: impl Simd, panel: &[Group]) {
        self.units.push(N::pack(simd, panel, &mut self.lines));
    }

    pub(super) fn apply(&self, bench: &mut Bench<N>, input: &Map, write: Write, output: &mut Map) {
        assert_eq!(input.groups() * N::WORDS, self.depth, "the reader checked the channels");
        if write == Write::Replace {
            output.reshape(input.points, self.outputs);
        }
        let instructions = bench.instructions;
        let job = Job { conv: self, bench, input, write, output };
        if self.is_wide { instructions.run(winograd::Pass(job)) } else { instructions.run(job) }
    }

    /// Multiplies a panel by each row of `inputs`, and meanwhile fetches the next from memory.
    #[inline(always)]
    pub(super) fn multiply(
        &self,
        kernel: impl Kernel,
        (panel, rows): (usize, Rows),
        inputs: &[N::Inputs],
        sums: &mut [Group],
    ) {
        let weights = &self.lines[panel * self.depth..][..self.depth];
        match rows.together {
            3 => Self::multiply_by::<3>(kernel, weights, inputs, sums),
            4 => Self::multiply_by::<4>(kernel, weights, inputs, sums),
            _ => Self::multiply_by::<5>(kernel, weights, inputs, sums),
        }
    }

    #[inline(always)]
    fn multiply_by<const ROWS: usize>(
        kernel: impl Kernel,
        weights: &[Line<N::Word>],
        inputs: &[N::Inputs],
        sums: &mut [Group],
    ) {
        let (mut inputs, mut ahead) = (inputs.as_chunks::<ROWS>().0, weights.as_ptr_range().end);
        // A square of tiles has as many blocks as each has rows, so this is an even pace.
        let pace = N::WORDS.div_ceil(ROWS);
        for sums in sums.as_chunks_mut::<ROWS>().0 {
            let block;
            (block, inputs) = inputs.split_at(weights.len() / N::WORDS);
            let products = N::multiply(
                kernel,
                weights,
                block,
                #[inline(always)]
                || {
                    (0..pace).for_each(|line| kernel.prefetch(ahead.wrapping_add(line)));
                    ahead = ahead.wrapping_add(pace);
                },
            );
            for row in 0..ROWS {
                sums[row].0 = products[row];
            }
        }
    }
}

/// How the rows of a product's inputs lie in memory: by block, then by group of channels, then by row.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    /// The rows of a block. Five fill AVX2's registers.
    pub(super) together: usize,
    /// With those that fill the last block.
    pub(super) padded: usize,
}

impl Rows {
    #[inline(always)]
    pub(super) fn new(count: usize) -> Rows {
        let together = match count {
            ..=3 | 9 => 3,
            4 | 16 => 4,
            _ => 5,
        };
        Rows { together, padded: count.next_multiple_of(together) }
    }

    /// The place of a row's first group. The next is `together` further on.
    #[inline(always)]
    pub(super) fn start(self, row: usize, groups: usize) -> usize {
        row / self.together * self.together * groups + row % self.together
    }
}

pub(super) struct Job<'a, N: Number> {
    pub(super) conv: &'a Conv<N>,
    pub(super) bench: &'a mut Bench<N>,
    pub(super) input: &'a Map,
    pub(super) write: Write,
    pub(super) output: &'a mut Map,
}

#[inline(always)]
pub(super) fn put<S: Simd>(value: Vector<S>, write: Write, to: &mut Group) {
    to.0 = if write == Write::Add { value + Vector::load(value.0, &to.0) } else { value }.lanes();
}

impl<N: Number> Work for Job<'_, N> {
    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Job { conv, bench: Bench { inputs, sums, scales, .. }, input, write, output } = self;
        let (simd, rows) = (kernel.floats(), Rows::new(input.points));
        let inputs = first(inputs, rows.padded * input.groups(), N::Inputs::default());
        let sums = first(sums, rows.padded, Line([0.0; LANES]));
        scales.clear();
        for (point, row) in input.rows().enumerate() {
            let scale = N::scale(
                #[inline(always)]
                || squares(simd, row),
            );
            scales.push(1.0 / scale);
            let start = rows.start(point, row.len());
            for (index, group) in row.iter().enumerate() {
                inputs[start + index * rows.together] =
                    N::inputs(kernel, (Vector::load(simd, &group.0) * scale).lanes());
            }
        }
        for (index, units) in conv.units.iter().enumerate() {
            conv.multiply(kernel, (index, rows), inputs, sums);
            let units = Vector::load(simd, &units.0);
            for ((sum, &scale), row) in sums.iter().zip(&*scales).zip(output.rows_mut()) {
                put(Vector::load(simd, &sum.0) * units * scale, write, &mut row[index]);
            }
        }
    }
}
