//! A whole network, in the order of its file, and one pass through it.

use super::blocks::{Block, Branch, Room, conv, conv_and_norm};
use super::file::{File, Result};
use super::map::{Group, Map, group, groups};
use super::matrix::Conv;
use super::norm::{Activation, Norm};
use super::number::Number;
use super::{GLOBALS, Output, PLANES};
use crate::conv::kernels::floats::{Plain, Vector};
use crate::conv::{Kernel, LANES, Work};
use crate::dense::Dense;

pub(super) struct Layers<N: Number> {
    pub(super) assumes_suicide: bool,
    version: u32,
    /// What the outputs for the lead, and for the square of the value's error, are multiplied by.
    lead_unit: f32,
    error_unit: f32,
    stem: Stem,
    blocks: Vec<Block<N>>,
    norm: Norm,
    policy: Branch<N>,
    pass: Vec<Small>,
    value: (Conv<N>, Norm),
    hidden: Small,
    results: Small,
    scores: Small,
    ownership: Conv<N>,
}

/// A fully connected layer, with its bias and its activation.
struct Small(Dense, Vec<f32>, Activation);

impl Small {
    fn bare(file: &mut File, inputs: usize, outputs: usize) -> Result<Small> {
        Ok(Small(file.dense(inputs, Some(outputs))?, vec![0.0; outputs], Activation::Identity))
    }

    fn biased(file: &mut File, inputs: usize, outputs: Option<usize>) -> Result<Small> {
        let dense = file.dense(inputs, outputs)?;
        file.bias(dense.outputs).map(|bias| Small(dense, bias, Activation::Identity))
    }

    fn activated(file: &mut File, inputs: usize) -> Result<Small> {
        let Small(dense, bias, _) = Small::biased(file, inputs, None)?;
        Ok(Small(dense, bias, Activation::read(file)?))
    }

    fn of(&self, inputs: &[f32]) -> Vec<f32> {
        let mut sums = self.1.clone();
        self.0.add(inputs, &mut sums);
        each(&sums, |sums| self.2.of(sums))
    }
}

fn each(values: &[f32], function: impl Fn(Vector<Plain>) -> Vector<Plain>) -> Vec<f32> {
    let results = groups(values).into_iter().flat_map(|it| function(Vector(Plain, it.0)).lanes());
    results.take(values.len()).collect()
}

impl<N: Number> Layers<N> {
    pub(super) fn read(mut whole: File) -> Result<Self> {
        let (version, file) = (whole.version, &mut whole);
        file.exactly(PLANES, "number of input planes")?;
        file.exactly(GLOBALS, "number of global inputs")?;
        let mut units = [20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 30.0];
        for unit in units.iter_mut().filter(|_| version >= 13) {
            *unit = file.positive()?;
        }
        let mut assumes_suicide = false;
        if version >= 15 {
            if file.number::<u32>()? != 0 {
                return file.refuse(
                    "has an encoder of SGF metadata, as the networks that imitate people do",
                );
            }
            assumes_suicide = file.flag("pass-alive area")?;
            file.reserved(6)?;
        }

        file.begin()?;
        let (count, width) = (file.count("blocks")?, file.count("channels")?);
        // Four more widths, which the blocks give again.
        (0..4).try_for_each(|_| file.number::<usize>().map(drop))?;
        let ends_in_rms = version >= 15 && file.flag("normalisation")?;
        file.reserved(if version >= 15 { 5 } else { 0 })?;
        let stem = Stem::read(file, width)?;
        let blocks = (0..count).map(|_| Block::read(file, width, 0)).collect::<Result<_>>()?;
        let norm = if ends_in_rms { Norm::rms(file, width)? } else { Norm::batch(file, width)? };

        file.begin()?;
        // The first is the policy itself.
        let policies = match version {
            ..12 => 1,
            12..16 => 2,
            16 => 4,
            _ => file.count("policies")?,
        };
        file.reserved(if version >= 17 { 3 } else { 0 })?;
        let policy = Branch::read(file, [width, policies], true)?;
        let mut pass = Vec::from_iter(
            (version >= 15).then(|| Small::activated(file, policy.pooled())).transpose()?,
        );
        let inputs = pass.first().map_or(policy.pooled(), |hidden| hidden.0.outputs);
        pass.push(Small::bare(file, inputs, policies)?);

        file.begin()?;
        file.reserved(if version >= 17 { 3 } else { 0 })?;
        let value = conv_and_norm(file, width)?;
        let hidden = Small::activated(file, 3 * value.0.outputs)?;
        let results = Small::biased(file, hidden.0.outputs, Some(3))?;
        let scores = Small::biased(file, hidden.0.outputs, Some(if version >= 9 { 6 } else { 4 }))?;
        let ownership = conv(file, value.0.outputs, Some(1))?;
        whole.finish()?;
        let (lead_unit, error_unit) = (units[3], units[5]);
        Ok(Layers {
            assumes_suicide,
            version,
            lead_unit,
            error_unit,
            stem,
            blocks,
            norm,
            policy,
            pass,
            value,
            hidden,
            results,
            scores,
            ownership,
        })
    }

    pub(super) fn run(
        &self,
        planes: &[u32],
        globals: &[f32; GLOBALS],
        room: &mut Room<N>,
    ) -> Output {
        assert_eq!(planes.len(), room.side * room.side, "`planes` has a number for each point");
        let mut trunk = room.take();
        room.bench.instructions.run(Start(&self.stem, planes, globals, &mut trunk));
        self.blocks.iter().for_each(|block| block.add_to(&mut trunk, room));
        let mut top = trunk;
        self.norm.apply(room.bench.instructions, None, &mut top);

        let seen = room.activated(&self.value, &top);
        let hidden = self.hidden.of(&room.pool(&seen, |mean, size, _| mean * (size * size - 0.1)));
        let (results, scores) = (self.results.of(&hidden), self.scores.of(&hidden));
        let owners = room.convolved(&self.ownership, &seen);
        let (middle, pooled) = self.policy.middle(top, room);
        let moves = room.convolved(&self.policy.second, &middle);
        let pass = self.pass.iter().fold(pooled, |inputs, layer| layer.of(&inputs))[0];

        let softplus = |x: f32| if x > 20.0 { x } else { libm::log1pf(libm::expf(x)) };
        let tanh = |x: Vector<Plain>| Vector::all(Plain, -2.0) / ((x + x).exp() + 1.0) + 1.0;
        let error = match self.version {
            ..10 => None,
            10..14 => Some(softplus(scores[4]).sqrt()),
            _ => Some(softplus(0.5 * scores[4])),
        };
        let output = Output {
            policy: moves.first_channel().chain([pass]).collect(),
            results: [results[0], results[1], results[2]],
            lead: scores[2] * self.lead_unit,
            error: error.map(|error| error * self.error_unit.sqrt()),
            ownership: each(&Vec::from_iter(owners.first_channel()), tanh),
        };
        [moves, middle, owners, seen].into_iter().for_each(|map| room.give(map));
        output
    }
}

/// The first convolution. Its inputs are bits, and few are set, so it adds the weights of those.
struct Stem {
    side: usize,
    channels: usize,
    /// By batch of outputs, point of the kernel and plane.
    weights: Vec<[Group; BATCH]>,
    globals: Dense,
}

/// The groups of outputs that are summed at once.
const BATCH: usize = 4;

impl Stem {
    fn read(file: &mut File, channels: usize) -> Result<Stem> {
        let read = file.conv(&[1, 3, 5, 7, 9], PLANES, Some(channels))?;
        let (side, rows) = (read.side, read.side * read.side * PLANES);
        let batch = |at: usize| {
            let row = read.row(at % rows / PLANES, at % PLANES);
            std::array::from_fn(|index| group(row, at / rows * BATCH + index))
        };
        let weights = (0..channels.div_ceil(BATCH * LANES) * rows).map(batch).collect();
        Ok(Stem { side, channels, weights, globals: file.dense(GLOBALS, Some(channels))? })
    }
}

struct Start<'a>(&'a Stem, &'a [u32], &'a [f32], &'a mut Map);

impl Work for Start<'_> {
    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let (Start(stem, planes, globals, trunk), simd) = (self, kernel.floats());
        let (side, reach) = (planes.len().isqrt(), stem.side / 2);
        let mut bias = vec![0.0; stem.channels.next_multiple_of(BATCH * LANES)];
        stem.globals.add(globals, &mut bias);
        let bias = groups(&bias);

        // Each set bit, as its place among the weights of one row of the kernel. The bits of a run of
        // points are adjacent, and those of the next point of the kernel are `PLANES` further on.
        let (mut bits, mut starts) = (Vec::new(), vec![0]);
        for (point, &planes) in planes.iter().enumerate() {
            let mut left = planes & ((1 << PLANES) - 1);
            while left != 0 {
                bits.push(point % side * PLANES + left.trailing_zeros() as usize);
                left &= left - 1;
            }
            starts.push(bits.len());
        }

        trunk.reshape(planes.len(), stem.channels);
        let batches = stem.weights.chunks_exact(stem.side * stem.side * PLANES);
        for (batch, (weights, bias)) in batches.zip(bias.as_chunks::<BATCH>().0).enumerate() {
            for (point, output) in trunk.rows_mut().enumerate() {
                let (row, col) = (point / side, point % side);
                let (left, right) = (col.saturating_sub(reach), side.min(col + reach + 1));
                let mut sums = [Vector::all(simd, 0.0); BATCH];
                for index in 0..BATCH {
                    sums[index] = Vector::load(simd, &bias[index].0);
                }
                for from in row.saturating_sub(reach)..side.min(row + reach + 1) {
                    let first = ((from + reach - row) * stem.side + reach) * PLANES;
                    for bit in &bits[starts[from * side + left]..starts[from * side + right]] {
                        let weights = &weights[first + bit - col * PLANES];
                        for index in 0..BATCH {
                            sums[index] = sums[index] + Vector::load(simd, &weights[index].0);
                        }
                    }
                }
                for (group, sum) in output[batch * BATCH..].iter_mut().zip(sums) {
                    group.0 = sum.lanes();
                }
            }
        }
    }
}
