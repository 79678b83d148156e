//! A layer's weights in the order in which they are multiplied, and the products of a 1x1 convolution.

use super::file::Weights;
use super::map::{Group, Map, group, squares};
use super::number::{MOST_CROSSED, MOST_WEIGHT, Number};
use super::winograd;
use crate::Instructions;
use crate::conv::kernels::floats::{Lanes, Simd, Vector, in_vectors};
use crate::conv::kernels::{ABREAST, Line};
use crate::conv::{Kernel, LANES, Work, Write};

/// The points that a 1x1 convolution multiplies at once. Five fill AVX2's registers.
const ROWS: usize = 5;
/// The lines by which fetching runs further ahead than the next panels, to cover the memory's delay.
const LEAD: usize = 128;

/// A convolution of 1x1 or 3x3 points. It is a series of panels, each with all the inputs' weights in a
/// group of outputs. A pass reads them once from end to end, [`ABREAST`] at a time, as they are too many for the
/// nearer caches.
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
    pub(super) wide: winograd::Room<N>,
    inputs: Vec<[N::Inputs; ROWS]>,
    scales: Vec<f32>,
}

impl<N: Number> Bench<N> {
    pub(super) fn new(side: usize, instructions: Instructions) -> Self {
        let (inputs, scales) = Default::default();
        Bench { instructions, wide: winograd::Room::new(side), inputs, scales }
    }
}

/// The start of a buffer, which is grown if need be.
pub(super) fn first<T>(buffer: &mut Vec<T>, length: usize, filler: fn() -> T) -> &mut [T] {
    buffer.resize_with(buffer.len().max(length), filler);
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
        let depth = inputs.div_ceil(LANES) * N::WORDS + N::TAIL;
        let panels = outputs.div_ceil(LANES).next_multiple_of(ABREAST)
            * if is_wide { winograd::TERMS } else { 1 };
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
        for index in 0..self.outputs.div_ceil(LANES).next_multiple_of(ABREAST) {
            for (input, line) in panel[..inputs].iter_mut().enumerate() {
                *line = weights(input, index);
            }
            self.push(simd, &panel);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, simd: impl Simd, panel: &[Group]) {
        let limit = if self.is_wide { MOST_CROSSED } else { MOST_WEIGHT };
        self.units.push(N::pack(simd, panel, limit, &mut self.lines));
    }

    pub(super) fn apply(&self, bench: &mut Bench<N>, input: &Map, write: Write, output: &mut Map) {
        assert_eq!(
            input.groups() * N::WORDS + N::TAIL,
            self.depth,
            "the reader checked the channels"
        );
        if write == Write::Replace {
            output.reshape(input.points, self.outputs);
        }
        let instructions = bench.instructions;
        let job = Job { conv: self, bench, input, write, output };
        if self.is_wide { instructions.run(winograd::Pass(job)) } else { instructions.run(job) }
    }

    /// Multiplies the panels from `first` by one block of rows. Meanwhile it fetches that block's share of
    /// later panels from memory, `pace` lines at a time.
    #[inline(always)]
    pub(super) fn multiply<'a, const ROWS: usize>(
        &self,
        kernel: impl Kernel,
        (first, block, pace): (usize, usize, usize),
        inputs: impl Iterator<Item = &'a [N::Inputs; ROWS]> + Clone,
        crossed: Option<[i32; ROWS]>,
        put: impl FnMut(usize, usize, Lanes),
    ) {
        let weights = &self.lines[first * self.depth..][..ABREAST * self.depth];
        let fetched = block * pace * ABREAST * (self.depth / N::WORDS);
        let mut ahead = weights.as_ptr_range().end.wrapping_add(fetched + LEAD);
        N::multiply(
            kernel,
            weights.split_at(self.depth).into(),
            inputs,
            crossed,
            #[inline(always)]
            || {
                (0..pace).for_each(|line| kernel.prefetch(ahead.wrapping_add(line)));
                ahead = ahead.wrapping_add(pace);
            },
            put,
        );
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
        let Job { conv, bench: Bench { inputs, scales, .. }, input, write, output } = self;
        let (simd, depth) = (kernel.floats(), input.groups());
        // By block of points, then by group of channels.
        let inputs = first(inputs, input.points.div_ceil(ROWS) * depth, Default::default);
        scales.clear();
        for (point, row) in input.rows().enumerate() {
            let scale = N::scale(
                #[inline(always)]
                || {
                    input.squares.get(point).copied().unwrap_or_else(
                        #[inline(always)]
                        || squares(simd, row),
                    )
                },
            );
            scales.push(1.0 / scale);
            for (group, to) in row.iter().zip(&mut inputs[point / ROWS * depth..]) {
                to[point % ROWS] = N::inputs(kernel, group.0, scale);
            }
        }
        let groups = output.groups();
        for (at, units) in conv.units.as_chunks::<ABREAST>().0.iter().enumerate() {
            for (block, inputs) in inputs.chunks_exact(depth).enumerate() {
                conv.multiply(
                    kernel,
                    (at * ABREAST, block, 1),
                    inputs.iter(),
                    None,
                    #[inline(always)]
                    |group, row, sums| {
                        let (point, index) = (block * ROWS + row, at * ABREAST + group);
                        if let Some(&scale) = scales.get(point).filter(|_| index < groups) {
                            let value =
                                Vector::load(simd, &sums) * Vector::load(simd, &units[group].0);
                            put(value * scale, write, &mut output.values[point * groups + index]);
                        }
                    },
                );
            }
        }
    }
}
