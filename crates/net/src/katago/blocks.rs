//! The blocks of a trunk. Each adds something to it:
//!
//! ```text
//! plain          second(norm(first(norm(x))))
//! with pooling   the same, with a bias after `first` that comes from the whole board
//! nested         up(norm(blocks(down(norm(x)))))
//! attention      see `attention`
//! feed-forward   second(silu(first(y)) * gate(y)), where y = norm(x)
//! ```

use super::attention::{self, Attention};
use super::file::{File, Result};
use super::map::{Map, groups};
use super::matrix::{Bench, Conv, put};
use super::norm::{Activation, Norm};
use super::number::Number;
use crate::Instructions;
use crate::conv::Write;
use crate::conv::kernels::floats::{Vector, in_vectors};
use crate::dense::Dense;

/// Published networks nest once.
const MAX_NESTING: usize = 4;

/// What a pass works in.
pub(super) struct Room<N: Number> {
    pub(super) side: usize,
    pub(super) bench: Bench<N>,
    pub(super) heads: attention::Room,
    /// The maps that are not in use. The last to be given back is the first to be taken, while it is in the cache.
    spare: Vec<Map>,
}

impl<N: Number> Room<N> {
    pub(super) fn new(side: usize, instructions: Instructions) -> Self {
        let (bench, heads) =
            (Bench::new(side, instructions), attention::Room::new(side, instructions));
        Room { side, bench, heads, spare: Vec::new() }
    }

    pub(super) fn take(&mut self) -> Map {
        self.spare.pop().unwrap_or_default()
    }

    pub(super) fn give(&mut self, map: Map) {
        self.spare.push(map);
    }

    pub(super) fn normed(&mut self, norm: &Norm, input: &Map) -> Map {
        let mut output = self.take();
        norm.apply(self.bench.instructions, Some(input), &mut output);
        output
    }

    pub(super) fn convolved(&mut self, conv: &Conv<N>, input: &Map) -> Map {
        let mut output = self.take();
        conv.apply(&mut self.bench, input, Write::Replace, &mut output);
        output
    }

    /// A convolution and then a norm.
    pub(super) fn activated(&mut self, (conv, norm): &(Conv<N>, Norm), input: &Map) -> Map {
        let mut output = self.convolved(conv, input);
        norm.apply(self.bench.instructions, None, &mut output);
        output
    }

    /// As [`Map::pool`].
    pub(super) fn pool(&self, map: &Map, third: impl Fn(f32, f32, f32) -> f32) -> Vec<f32> {
        let mut pooled = Vec::new();
        in_vectors!(self.bench.instructions, |simd| pooled.extend(map.pool(simd, third)));
        pooled
    }

    /// Adds a convolution of `input` to the trunk.
    pub(super) fn add(&mut self, conv: &Conv<N>, input: Map, trunk: &mut Map) {
        conv.apply(&mut self.bench, &input, Write::Add, trunk);
        self.give(input);
    }
}

pub(super) fn conv<N: Number>(
    file: &mut File,
    inputs: usize,
    outputs: Option<usize>,
) -> Result<Conv<N>> {
    file.conv(&[1, 3], inputs, outputs).map(Conv::from)
}

pub(super) fn conv_and_norm<N: Number>(file: &mut File, inputs: usize) -> Result<(Conv<N>, Norm)> {
    let conv = conv(file, inputs, None)?;
    Norm::batch(file, conv.outputs).map(|norm| (conv, norm))
}

/// Two convolutions, as in a plain block and the policy's head.
pub(super) struct Branch<N: Number> {
    first: Conv<N>,
    pooling: Option<((Conv<N>, Norm), Dense)>,
    norm: Norm,
    pub(super) second: Conv<N>,
}

impl<N: Number> Branch<N> {
    pub(super) fn read(
        file: &mut File,
        [inputs, outputs]: [usize; 2],
        pools: bool,
    ) -> Result<Self> {
        let first = conv(file, inputs, None)?;
        let mut pooling = || {
            let layer = conv_and_norm::<N>(file, inputs)?;
            file.dense(3 * layer.0.outputs, Some(first.outputs)).map(|dense| (layer, dense))
        };
        let pooling = pools.then(&mut pooling).transpose()?;
        let norm = Norm::batch(file, first.outputs)?;
        Ok(Branch { second: conv(file, first.outputs, Some(outputs))?, first, pooling, norm })
    }

    /// How many numbers it pools.
    pub(super) fn pooled(&self) -> usize {
        self.pooling.as_ref().map_or(0, |((conv, _), _)| 3 * conv.outputs)
    }

    /// The input of `second`, and what was pooled.
    pub(super) fn middle(&self, input: Map, room: &mut Room<N>) -> (Map, Vec<f32>) {
        let (mut middle, mut pooled) = (room.convolved(&self.first, &input), Vec::new());
        if let Some((layer, dense)) = &self.pooling {
            let seen = room.activated(layer, &input);
            pooled = room.pool(&seen, |_, _, top| top);
            let mut bias = vec![0.0; middle.channels];
            dense.add(&pooled, &mut bias);
            let bias = groups(&bias);
            in_vectors!(room.bench.instructions, |simd| for row in middle.rows_mut() {
                for (group, bias) in row.iter_mut().zip(&bias) {
                    put(Vector::load(simd, &bias.0), Write::Add, group);
                }
            });
            room.give(seen);
        }
        room.give(input);
        self.norm.apply(room.bench.instructions, None, &mut middle);
        (middle, pooled)
    }
}

pub(super) struct Block<N: Number> {
    norm: Norm,
    body: Body<N>,
}

enum Body<N: Number> {
    Plain(Branch<N>),
    Nested { down: Conv<N>, blocks: Vec<Block<N>>, norm: Norm, up: Conv<N> },
    Attention(Attention<N>),
    FeedForward { first: Conv<N>, gate: Conv<N>, second: Conv<N> },
}

impl<N: Number> Block<N> {
    pub(super) fn read(file: &mut File, width: usize, nesting: usize) -> Result<Self> {
        let kind = file.word()?.to_owned();
        file.begin()?;
        let (norm, body) = match &*kind {
            "ordinary_block" | "gpool_block" => (
                Norm::batch(file, width)?,
                Body::Plain(Branch::read(file, [width; 2], kind == "gpool_block")?),
            ),
            "nested_bottleneck_block" if nesting == MAX_NESTING => {
                return file.refuse(format!("is nested more than {MAX_NESTING} deep"));
            }
            "nested_bottleneck_block" => {
                let (count, outer) = (file.count("blocks")?, Norm::batch(file, width)?);
                let down = conv(file, width, None)?;
                let blocks = (0..count).map(|_| Block::read(file, down.outputs, nesting + 1));
                let blocks = blocks.collect::<Result<_>>()?;
                let norm = Norm::batch(file, down.outputs)?;
                let up = conv(file, down.outputs, Some(width))?;
                (outer, Body::Nested { down, blocks, norm, up })
            }
            "transformer_attention_block" => {
                Attention::read(file, width).map(|(norm, it)| (norm, Body::Attention(it)))?
            }
            "transformer_ffn_block" => {
                file.exactly(width, "number of channels")?;
                let hidden = file.count("hidden channels")?;
                if !file.flag("gate")? {
                    return file.refuse("is a feed-forward block without SwiGLU");
                }
                let norm = Norm::bare_rms(file, width)?;
                let mut layer = |from, to| file.matrix(from, Some(to)).map(Conv::from);
                let (first, gate) = (layer(width, hidden)?, layer(width, hidden)?);
                (norm, Body::FeedForward { first, gate, second: layer(hidden, width)? })
            }
            _ => {
                return file
                    .refuse(format!("is a kind of block, `{kind}`, that Oteai does not know"));
            }
        };
        Ok(Block { norm, body })
    }

    pub(super) fn add_to(&self, trunk: &mut Map, room: &mut Room<N>) {
        let input = room.normed(&self.norm, trunk);
        let (last, middle) = match &self.body {
            Body::Plain(branch) => (&branch.second, branch.middle(input, room).0),
            Body::Nested { down, blocks, norm, up } => {
                let mut inner = room.convolved(down, &input);
                room.give(input);
                blocks.iter().for_each(|block| block.add_to(&mut inner, room));
                norm.apply(room.bench.instructions, None, &mut inner);
                (up, inner)
            }
            Body::Attention(attention) => (&attention.output, attention.attend(input, room)),
            Body::FeedForward { first, gate, second } => {
                let (mut middle, gates) =
                    (room.convolved(first, &input), room.convolved(gate, &input));
                in_vectors!(room.bench.instructions, |simd| {
                    for (group, gate) in middle.rows_mut().flatten().zip(&gates.values) {
                        let value = Activation::Silu.of(Vector::load(simd, &group.0));
                        group.0 = (value * Vector::load(simd, &gate.0)).lanes();
                    }
                });
                room.give(input);
                room.give(gates);
                (second, middle)
            }
        };
        room.add(last, middle, trunk);
    }
}
