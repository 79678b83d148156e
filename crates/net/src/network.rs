//! The layers, and one pass through them. docs/networks.md has the same as formulas.

use std::sync::Arc;

use crate::conv::{
    Conv1, Conv3, Image, Instructions, Kernel, LANES, Layer, Room, STEP, Work, Write,
};
use crate::dense::{Dense, pool};
use crate::file::{ModelError, Tensors};

/// A model, ready to run.
pub struct Network {
    shape: Shape,
    stem: Layer,
    globals: Dense,
    blocks: Vec<Block>,
    head: Conv1,
    head_pool: Dense,
    /// For each output at a point, the weights of the head's channels.
    points: Vec<Vec<f32>>,
    hidden: (Dense, Vec<f32>),
    whole: (Dense, Vec<f32>),
}

struct Block {
    first: Layer,
    /// Gives the first convolution a view of the whole board.
    pool: Option<Dense>,
    second: Layer,
}

/// The dimensions of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The numbers that describe the whole input.
    pub globals: usize,
    /// Residual blocks.
    pub blocks: usize,
    /// The channels of each block.
    pub width: usize,
    /// The channels that the outputs are made from.
    pub head: usize,
    /// The outputs at each point.
    pub point_outputs: usize,
    /// The outputs for the whole input.
    pub whole_outputs: usize,
}

/// What a network makes of one input.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// For each output, its value at each point.
    pub points: Vec<Vec<f32>>,
    /// The outputs for the whole input.
    pub whole: Vec<f32>,
}

impl Network {
    /// Reads a model file.
    pub fn read(bytes: &[u8]) -> Result<Network, ModelError> {
        let mut file = Tensors::open(bytes)?;
        let ([width, globals], [head, _]) = (file.channels("globals")?, file.channels("head")?);
        let [point_outputs, hidden, whole_outputs] =
            [file.channels("points")?[0], file.channels("hidden")?[0], file.channels("whole")?[0]];
        let mut blocks = Vec::new();
        while file.has(&format!("blocks.{}.first", blocks.len())) {
            let [first, pool, second] =
                ["first", "pool", "second"].map(|it| format!("blocks.{}.{it}", blocks.len()));
            blocks.push(Block {
                first: Conv3::read(&mut file, &first, [width, width], STEP)?.into(),
                pool: file
                    .has(&pool)
                    .then(|| Dense::read(&mut file, &pool, [width, 3 * width]))
                    .transpose()?,
                second: Conv3::read(&mut file, &second, [width, width], STEP)?.into(),
            });
        }
        let mut biased = |layer: &str, shape: [usize; 2]| {
            Ok((
                Dense::read(&mut file, layer, shape)?,
                file.take(&format!("{layer}.bias"), &shape[..1])?,
            ))
        };
        let (hidden, whole) =
            (biased("hidden", [hidden, 3 * head])?, biased("whole", [whole_outputs, hidden])?);
        let padded = |weights: &[f32]| {
            (0..head.next_multiple_of(LANES))
                .map(|at| weights.get(at).map_or(0.0, |it| it * STEP))
                .collect()
        };
        let network = Network {
            shape: Shape {
                globals,
                blocks: blocks.len(),
                width,
                head,
                point_outputs,
                whole_outputs,
            },
            stem: Conv3::read(&mut file, "stem", [width, LANES], 1.0)?.into(),
            globals: Dense::read(&mut file, "globals", [width, globals])?,
            blocks,
            head: Conv1::read(&mut file, "head", [head, width], STEP)?,
            head_pool: Dense::read(&mut file, "head_pool", [head, 3 * width])?,
            points: file
                .take("points.weight", &[point_outputs, head, 1, 1])?
                .chunks(head)
                .map(padded)
                .collect(),
            hidden,
            whole,
        };
        file.finish().map(|()| network)
    }

    /// Its dimensions.
    pub fn shape(&self) -> Shape {
        self.shape
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.shape.fmt(f)
    }
}

/// Runs a network on squares of one size.
///
/// It takes one input at a time. Even a small square fills the vectors, so a batch would gain nothing.
pub struct Runner {
    network: Arc<Network>,
    instructions: Instructions,
    input: Image,
    trunk: Image,
    middle: Image,
    head: Image,
    room: Room,
    pooled: Vec<f32>,
    sums: Vec<f32>,
    output: Output,
}

impl Runner {
    /// For squares of `side` by `side` points. If the processor lacks the `instructions`, or none are
    /// given, it uses the fastest that there are.
    ///
    /// # Panics
    ///
    /// If `side` is 0.
    pub fn new(network: Arc<Network>, side: usize, instructions: Option<Instructions>) -> Runner {
        assert!(side > 0, "a square has at least one point");
        let Shape { width, head, point_outputs, .. } = network.shape;
        Runner {
            network,
            instructions: Instructions::or_fastest(instructions),
            input: Image::new(side, LANES),
            trunk: Image::new(side, width),
            middle: Image::new(side, width),
            head: Image::new(side, head),
            room: Room::new(side),
            pooled: Vec::new(),
            sums: Vec::new(),
            output: Output {
                points: vec![vec![0.0; side * side]; point_outputs],
                whole: Vec::new(),
            },
        }
    }

    /// Evaluates one input. `planes` has a number for each point, row by row, whose bits are the
    /// 16 input channels.
    ///
    /// # Panics
    ///
    /// If `planes` or `globals` has the wrong length.
    pub fn run(&mut self, planes: &[u16], globals: &[f32]) -> &Output {
        assert_eq!(planes.len(), self.input.side.pow(2), "`planes` has a number for each point");
        assert_eq!(globals.len(), self.network.shape.globals, "`globals` must fit the network");
        self.instructions.run(Pass(self, planes, globals));
        &self.output
    }
}

struct Pass<'a>(&'a mut Runner, &'a [u16], &'a [f32]);

impl Work for Pass<'_> {
    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Pass(
            Runner { network, input, trunk, middle, head, room, pooled, sums, output, .. },
            planes,
            globals,
        ) = self;
        input.set_bits(planes);
        sums.clone_from(network.stem.bias());
        network.globals.add(globals, sums);
        network.stem.apply(kernel, (input, room), sums, Write::Replace, trunk);
        for block in &network.blocks {
            sums.clone_from(block.first.bias());
            if let Some(layer) = &block.pool {
                pool(trunk, network.shape.width, pooled);
                layer.add(pooled, sums);
            }
            block.first.apply(kernel, (trunk, room), sums, Write::Replace, middle);
            block.second.apply(kernel, (middle, room), block.second.bias(), Write::Add, trunk);
        }
        pool(trunk, network.shape.width, pooled);
        sums.clone_from(&network.head.bias);
        network.head_pool.add(pooled, sums);
        network.head.apply(kernel, trunk, sums, Write::Replace, head);

        for (weights, values) in network.points.iter().zip(&mut output.points) {
            for (point, value) in values.iter_mut().enumerate() {
                *value = kernel.dot(head.point(point).as_chunks().0, weights.as_chunks().0);
            }
        }
        pool(head, network.shape.head, pooled);
        sums.clone_from(&network.hidden.1);
        network.hidden.0.add(pooled, sums);
        sums.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        output.whole.clone_from(&network.whole.1);
        network.whole.0.add(sums, &mut output.whole);
    }
}
