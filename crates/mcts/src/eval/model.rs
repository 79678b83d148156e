//! A network as an evaluator: ours, or any other that takes the same inputs.

use std::sync::{Arc, LazyLock};

use oteai_core::{Point, Size};
use oteai_net::{Instructions, Runner};

use super::inputs::Inputs;
use super::{Evaluation, Evaluator, Leaf};
use crate::math::exp;
use crate::params::Kernel;
use crate::position::Spot;
use crate::search::toward;

/// Judges a position by its [`Inputs`]. Give one to [`Config::with_model`](crate::Config::with_model).
///
/// It is less work to write than an [`Evaluator`]: the search turns the board, keeps the legal moves
/// and counts finished games.
pub trait Model: Send {
    /// Fills in the prediction. It may leave the ownership empty.
    fn predict(&mut self, inputs: &Inputs, prediction: &mut Prediction);

    /// The running total of seconds that other threads have spent on its predictions.
    fn outside_seconds(&self) -> f64 {
        0.0
    }
}

/// What a [`Model`] makes of a position, for the player to move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The logarithm of each move's weight, in the order of [`Inputs::index`].
    pub policy: Vec<f32>,
    /// The expected outcome, from 1, a win, to -1.
    pub value: f32,
    /// The expected lead in points.
    pub score: f32,
    /// For each point, from 1, the mover's, to -1.
    pub ownership: Vec<f32>,
}

/// A model file, ready to play. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Network(Arc<oteai_net::Network>);

/// Why some bytes are not a [`Network`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NetworkError(String);

impl Network {
    /// The size of the largest model file.
    pub const MAX_BYTES: usize = oteai_net::MAX_BYTES;

    /// The model file of the built-in network.
    pub fn built_in_file() -> &'static [u8] {
        include_bytes!("../../net.safetensors")
    }

    /// The network that `net` plays with, unless it is given another.
    pub fn built_in() -> &'static Network {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            Network::read(Network::built_in_file()).expect("the built-in file is a model")
        });
        &NETWORK
    }

    /// The network of the `rank` players. It stays when the built-in one is replaced.
    pub(crate) fn of_rungs() -> &'static Network {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            Network::read(include_bytes!("../../rungs-1.safetensors")).expect("the file is a model")
        });
        &NETWORK
    }

    /// Reads the bytes of a model file.
    pub fn read(bytes: &[u8]) -> Result<Network, NetworkError> {
        let network =
            oteai_net::Network::read(bytes).map_err(|cause| NetworkError(cause.to_string()))?;
        let shape = network.shape();
        match [shape.globals, shape.point_outputs, shape.whole_outputs] {
            [Inputs::GLOBALS, 2, 3] => Ok(Network(Arc::new(network))),
            [globals, points, whole] => Err(NetworkError(format!(
                "this model has {globals} global inputs, {points} outputs at a point and {whole} for the board, \
                 and a player needs {}, 2 and 3",
                Inputs::GLOBALS
            ))),
        }
    }

    /// The network on boards of one size. Every kernel gives the same predictions.
    pub fn model(&self, size: Size, kernel: Kernel) -> impl Model + use<> {
        let instructions = match kernel {
            Kernel::Avx2 => Some(Instructions::Avx2),
            Kernel::Portable | Kernel::Scalar => Some(Instructions::Portable),
            _ => None,
        };
        Running(Runner::new(self.0.clone(), size.get(), instructions), size)
    }
}

struct Running(Runner, Size);

impl Model for Running {
    fn predict(&mut self, inputs: &Inputs, prediction: &mut Prediction) {
        let tanh = |x: f32| 1.0 - 2.0 / (exp(2.0 * x) + 1.0);
        let output = self.0.run(&inputs.planes, &inputs.globals);
        prediction.policy.clone_from(&output.points[0]);
        prediction.policy.push(output.whole[2]);
        (prediction.value, prediction.score) =
            (tanh(output.whole[0]), output.whole[1] * self.1.get() as f32);
        prediction.ownership.clear();
        prediction.ownership.extend(output.points[1].iter().map(|&it| tanh(it)));
    }
}

pub(crate) struct Modelled<M> {
    model: M,
    /// For each way to turn the board that is in use, where it takes each point.
    turns: Vec<Vec<u16>>,
    inputs: Inputs,
    turned: Inputs,
    prediction: Prediction,
    result: Evaluation,
}

impl<M> Modelled<M> {
    pub(crate) fn new(model: M, size: Size, symmetry: bool) -> Self {
        let (side, last) = (size.get(), size.get() - 1);
        let turn = |way: usize| {
            let place = |at: usize| {
                let (a, b) =
                    if way & 4 == 0 { (at / side, at % side) } else { (at % side, at / side) };
                let flip =
                    |line: usize, bit: usize| if way & bit == 0 { line } else { last - line };
                (flip(a, 1) * side + flip(b, 2)) as u16
            };
            (0..size.points()).map(place).collect()
        };
        let (inputs, turned, prediction, result) = Default::default();
        Modelled {
            model,
            turns: (0..if symmetry { 8 } else { 1 }).map(turn).collect(),
            inputs,
            turned,
            prediction,
            result,
        }
    }
}

impl<M: Model> Evaluator for Modelled<M> {
    fn submit(&mut self, leaf: Leaf) {
        let Modelled { model, turns, inputs, turned, prediction, result } = self;
        let (position, size) = (leaf.position(), leaf.position().size());
        let (passed, is_over) = (leaf.passes() > 0, leaf.passes() == 2);
        result.clear();
        let komi = komi_after_passes(&leaf);
        if is_over && !leaf.judges_the_end {
            return count(&leaf, komi, result);
        }
        inputs.set(position, komi, leaf.game().rules(), passed);
        let turn = &turns[(leaf.seed() >> 32) as usize % turns.len()];
        turned.globals = inputs.globals;
        turned.planes.resize(size.points(), 0);
        inputs
            .planes
            .iter()
            .zip(turn)
            .for_each(|(&bits, &to)| turned.planes[usize::from(to)] = bits);
        model.predict(turned, prediction);

        let Prediction { policy, value, score, ownership } = prediction;
        assert_eq!(
            policy.len(),
            size.points() + 1,
            "a policy has a number for each point and the pass"
        );
        let toward_black = toward(position.to_play(), 1.0);
        (result.black_wins, result.score) =
            (Some(0.5 + 0.5 * toward_black * *value), toward_black * *score);
        let at = |point: Point| Inputs::index(size, point.into());
        for &spot in position.empties() {
            let index = at(spot.point());
            if Inputs::is_move(position, spot, inputs.planes[index]) {
                result.priors.push((spot, policy[usize::from(turn[index])]));
            }
        }
        result.priors.push((Spot::PASS, policy[size.points()]));
        if leaf.wants_ownership() && !ownership.is_empty() {
            result.ownership.extend(
                size.area()
                    .iter()
                    .map(|point| toward_black * ownership[usize::from(turn[at(point)])]),
            );
        }
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        std::mem::swap(evaluation, &mut self.result);
    }

    fn outside_seconds(&self) -> f64 {
        self.model.outside_seconds()
    }
}

/// Under territory rules each stone costs a point, and the leaf's komi assumes that nobody passes.
fn komi_after_passes(leaf: &Leaf) -> f32 {
    if !leaf.game().rules().counts_territory() {
        return leaf.komi();
    }
    let first = leaf.game().to_play();
    let moves = leaf.line().iter().zip([first, first.opponent()].into_iter().cycle());
    let saved = moves.filter(|&(&spot, _)| spot == Spot::PASS).map(|(_, color)| toward(color, 1.0));
    leaf.komi() - saved.sum::<f32>()
}

/// Counts a finished game with every stone alive. So the search learns to capture before it passes.
fn count(leaf: &Leaf, komi: f32, result: &mut Evaluation) {
    let (area, stones) = (leaf.position().size().area(), leaf.position().stones());
    let [black, white] = stones.map(|own| own.flood(own | (area - stones[0] - stones[1])));
    result.score = black.len() as f32 - white.len() as f32 - komi;
    if leaf.wants_ownership() {
        result.set_owners(area, [black, white]);
    }
}
