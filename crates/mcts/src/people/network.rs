//! The network that has learned people's moves, with a policy for every rank.
//!
//! The rungs of version 2 play by it, so a better one must be added beside it.

use std::sync::{Arc, LazyLock};

use oteai_core::{Move, Size};
use oteai_net::{Network, Output, Runner};

use crate::eval::instructions;
use crate::math::exp;
use crate::{Inputs, Kernel};

/// The ranks above 20 kyu that it knows, from 30 kyu to 9 dan, are scaled to run from -1 to 1.
const MIDDLE_RANK: f32 = 9.0;
const HALF_SPAN: f32 = 19.0;
/// Its first outputs are the terms of a policy's logits, by Chebyshev's polynomials of that rank.
const TERMS: usize = 4;
/// The next output at a point is the rank of one who would play there.
const RANK: usize = TERMS;

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let file = include_bytes!("../../people.safetensors");
    Arc::new(Network::read(file).expect("the file is a model"))
});

/// The network, on boards of one size.
pub(crate) struct Imitator(Runner, Size);

/// What it makes of a position.
pub(super) struct Imitation<'a> {
    inputs: &'a Inputs,
    output: &'a Output,
    size: Size,
}

/// The chance of each move that is neither on a stone, a simple ko nor a suicide.
pub(super) struct Chances {
    size: Size,
    /// Each one's [`Inputs::index`], and the logarithm of its chance.
    moves: Vec<(usize, f32)>,
}

impl Imitator {
    pub(crate) fn new(size: Size, kernel: Kernel) -> Imitator {
        Imitator(Runner::new(NETWORK.clone(), size.get(), instructions(kernel)), size)
    }

    pub(super) fn look<'a>(&'a mut self, inputs: &'a Inputs) -> Imitation<'a> {
        Imitation { inputs, output: self.0.run(&inputs.planes, &inputs.globals), size: self.1 }
    }
}

impl Imitation<'_> {
    /// The moves of people who are so many ranks above 20 kyu.
    pub(super) fn at_rank(&self, rank: f32) -> Chances {
        let x = ((rank - MIDDLE_RANK) / HALF_SPAN).clamp(-1.0, 1.0);
        let factors: [f32; TERMS] = [1.0, x, 2.0 * x * x - 1.0, (4.0 * x * x - 3.0) * x];
        let Output { points, whole, .. } = self.output;
        let term = |term: usize, at: usize| points[term].get(at).unwrap_or(&whole[term]);
        let logit = |at| (0..TERMS).map(|it| factors[it] * term(it, at)).sum();
        Chances::new(self.inputs, self.size, logit)
    }

    /// Its guess at the rank of one who plays a stone at this index, from -1 to 1.
    pub(super) fn rank_of(&self, index: usize) -> Option<f32> {
        self.output.points[RANK].get(index).copied()
    }
}

impl Chances {
    pub(super) fn new(inputs: &Inputs, size: Size, logit: impl Fn(usize) -> f32) -> Chances {
        let is_open = |&at: &usize| inputs.planes.get(at).is_none_or(|&bits| Inputs::is_open(bits));
        let mut moves =
            Vec::from_iter((0..=size.points()).filter(is_open).map(|at| (at, logit(at))));
        let top = moves.iter().map(|it| it.1).fold(f32::MIN, f32::max);
        let total = top + libm::logf(moves.iter().map(|it| exp(it.1 - top)).sum());
        moves.iter_mut().for_each(|it| it.1 -= total);
        Chances { size, moves }
    }

    /// The logarithm of a move's chance, if it has one.
    pub(super) fn of(&self, mv: Move) -> Option<f32> {
        self.at(Inputs::index(self.size, mv))
    }

    /// The same, by the move's index.
    pub(super) fn at(&self, index: usize) -> Option<f32> {
        Some(self.moves[self.moves.binary_search_by_key(&index, |it| it.0).ok()?].1)
    }

    /// The mean of a figure, which is given a move's index and the logarithm of its chance.
    pub(super) fn mean(&self, figure: impl Fn(usize, f32) -> f32) -> f32 {
        self.moves.iter().map(|&(at, logarithm)| exp(logarithm) * figure(at, logarithm)).sum()
    }

    pub(super) fn is_likeliest(&self, mv: Move) -> bool {
        self.of(mv).is_some_and(|own| self.moves.iter().all(|it| it.1 <= own))
    }
}
