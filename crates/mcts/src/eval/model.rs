//! A network as an evaluator: ours, any other that takes the same inputs, or one of KataGo's.

use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use oteai_core::{Point, Size};

use super::cache::{Cache, Key};
use super::{Evaluation, Evaluator, Inputs, Leaf, Network, toward};
use crate::params::Parts;
use crate::position::{Position, Spot};
use crate::random::Random;

/// Judges positions by their [`Inputs`]. Give one to [`Config::with_model`](crate::Config::with_model).
///
/// It is less work to write than an [`Evaluator`]: the search turns the board, keeps the legal moves,
/// counts finished games, gathers batches and caches the answers.
pub trait Model: Send {
    /// Fills in a prediction for each of the inputs. It may leave the ownership empty.
    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]);

    /// The most positions to give it at once. Above 1, a run plays enough games side by side to
    /// fill such batches.
    fn batch(&self) -> usize {
        1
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
    /// As [`Evaluation::error`].
    pub error: Option<f32>,
    /// As [`Evaluation::outside_seconds`].
    pub outside_seconds: f64,
}

impl Prediction {
    /// Makes it as new, but keeps its memory.
    fn clear(&mut self) {
        (self.value, self.score, self.error, self.outside_seconds) = Default::default();
        self.policy.clear();
        self.ownership.clear();
    }
}

/// A kind of network, with its own kind of inputs.
pub(super) trait Predictor: Send {
    /// The cache knows them by what they hash.
    type Inputs: Hash + Send;

    /// A leaf's inputs on the turned board. It also lists the `moves` that are to have priors, but for the pass.
    fn show(&mut self, leaf: &Leaf, turn: &[u16], moves: &mut Vec<(Spot, f32)>) -> Self::Inputs;
    fn predict(&mut self, inputs: &[Self::Inputs], predictions: &mut [Prediction]);
    fn batch(&self) -> usize;
}

/// `turn` says where each point goes.
pub(super) fn turned<T: Copy + Default>(planes: &[T], turn: &[u16]) -> Vec<T> {
    let mut turned = vec![T::default(); planes.len()];
    planes.iter().zip(turn).for_each(|(&bits, &to)| turned[usize::from(to)] = bits);
    turned
}

/// With a place to work out its inputs in.
impl Predictor for (Box<dyn Model>, Inputs) {
    type Inputs = Inputs;

    fn show(&mut self, leaf: &Leaf, turn: &[u16], moves: &mut Vec<(Spot, f32)>) -> Inputs {
        let (position, inputs) = (leaf.position(), &mut self.1);
        inputs.set(position, komi_after_passes(leaf), leaf.game().rules(), leaf.passes() > 0);
        for &spot in position.empties() {
            let bits = inputs.planes[Inputs::index(position.size(), spot.to_move())];
            if Inputs::is_move(position, spot, bits) {
                moves.push((spot, 0.0));
            }
        }
        Inputs { planes: turned(&inputs.planes, turn), globals: inputs.globals }
    }

    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
        self.0.predict(inputs, predictions);
    }

    fn batch(&self) -> usize {
        self.0.batch()
    }
}

pub(super) struct Modelled<P: Predictor> {
    size: Size,
    network: Network,
    model: P,
    /// With the bytes that it may take.
    cache: Option<(Arc<Cache>, usize)>,
    key: Key,
    /// For each way to turn the board that is in use, where it takes each point.
    turns: Vec<Vec<u16>>,
    is_same_turn: bool,
    leaves: VecDeque<Waiting>,
    /// The leaves that the cache lacked and that the model has yet to see, with their players.
    asked: Vec<(u64, P::Inputs)>,
    /// The model's last answers, and which of them are still to be collected.
    answers: Vec<Prediction>,
    uncollected: Range<usize>,
}

enum Waiting {
    Counted(Evaluation),
    Predicted {
        cached: Option<Prediction>,
        /// The moves that are to have priors.
        moves: Vec<(Spot, f32)>,
        way: usize,
        toward_black: f32,
        wants_ownership: bool,
    },
}

impl<P: Predictor> Modelled<P> {
    pub(super) fn new(network: &Network, model: P, parts: &Parts, size: Size) -> Self {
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
        let params = parts.network();
        Modelled {
            size,
            network: network.clone(),
            model,
            cache: (params.cache > 0).then(|| (network.cache(), (params.cache as usize) << 20)),
            key: Key::default(),
            turns: (0..if params.symmetry { 8 } else { 1 }).map(turn).collect(),
            is_same_turn: params.same_turn,
            leaves: VecDeque::new(),
            asked: Vec::new(),
            answers: Vec::new(),
            uncollected: 0..0,
        }
    }

    /// Gives the model as large a batch as there is.
    fn ask(&mut self) {
        let count = self.asked.len().min(self.model.batch().max(1));
        self.answers.resize_with(count.max(self.answers.len()), Prediction::default);
        let answers = &mut self.answers[..count];
        answers.iter_mut().for_each(Prediction::clear);
        let (players, inputs): (Vec<u64>, Vec<_>) = self.asked.drain(..count).unzip();
        self.model.predict(&inputs, answers);
        for ((player, inputs), answer) in players.into_iter().zip(inputs).zip(answers) {
            assert_eq!(
                answer.policy.len(),
                self.size.points() + 1,
                "a policy has a number for each point and the pass"
            );
            if let Some((cache, most_bytes)) = &self.cache {
                cache.insert(self.key.set(player, &inputs), answer, *most_bytes);
            }
        }
        self.uncollected = 0..count;
    }
}

impl<P: Predictor> Evaluator for Modelled<P> {
    fn submit(&mut self, leaf: Leaf) {
        if leaf.passes() == 2 && !leaf.judges_the_end {
            return self.leaves.push_back(Waiting::Counted(count(&leaf, komi_after_passes(&leaf))));
        }
        let position = leaf.position();
        let seed = if self.is_same_turn { seed_of(position) } else { leaf.seed() };
        let way = (seed >> 32) as usize % self.turns.len();
        let mut moves = Vec::with_capacity(position.empties().len() + 1);
        let inputs = self.model.show(&leaf, &self.turns[way], &mut moves);
        let cached = self.cache.as_ref().and_then(|(cache, _)| {
            let cached = cache.get(self.key.set(leaf.player, &inputs));
            self.network.count_lookup(cached.is_some());
            cached
        });
        if cached.is_none() {
            self.asked.push((leaf.player, inputs));
        }
        self.leaves.push_back(Waiting::Predicted {
            cached,
            moves,
            way,
            toward_black: toward(position.to_play(), 1.0),
            wants_ownership: leaf.wants_ownership(),
        });
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        match self.leaves.pop_front().expect("a leaf was submitted") {
            Waiting::Counted(counted) => *evaluation = counted,
            Waiting::Predicted { cached, mut moves, way, toward_black, wants_ownership } => {
                if cached.is_none() && self.uncollected.is_empty() {
                    self.ask();
                }
                let next = || &self.answers[self.uncollected.next().expect("the leaf was asked")];
                let Prediction { policy, value, score, ownership, error, outside_seconds } =
                    cached.as_ref().unwrap_or_else(next);
                let (size, turn) = (self.size, &self.turns[way]);
                let at = |point: Point| usize::from(turn[Inputs::index(size, point.into())]);
                moves.iter_mut().for_each(|(spot, prior)| *prior = policy[at(spot.point())]);
                moves.push((Spot::PASS, policy[size.points()]));
                evaluation.priors = moves;
                evaluation.black_wins = Some(0.5 + 0.5 * toward_black * value);
                (evaluation.score, evaluation.error) = (toward_black * score, *error);
                evaluation.outside_seconds = *outside_seconds;
                if wants_ownership && !ownership.is_empty() {
                    let share = |point| toward_black * ownership[at(point)];
                    evaluation.ownership.extend(size.area().iter().map(share));
                }
            }
        }
    }

    /// More than a batch, as the leaves that the cache answers take places too.
    fn capacity(&self) -> usize {
        self.model.batch() + self.model.batch() / 4
    }
}

/// Positions with the same inputs have the same seed.
fn seed_of(position: &Position) -> u64 {
    let index = |spot: Spot| Inputs::index(position.size(), spot.to_move());
    let moves = index(position.last()) << 10 | index(position.before_last());
    Random::new((moves << 10 | position.empties().len()) as u64).bits()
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
fn count(leaf: &Leaf, komi: f32) -> Evaluation {
    let (area, stones) = (leaf.position().size().area(), leaf.position().stones());
    let [black, white] = stones.map(|own| own.flood(own | (area - stones[0] - stones[1])));
    let score = black.len() as f32 - white.len() as f32 - komi;
    let mut result = Evaluation { score, ..Evaluation::default() };
    if leaf.wants_ownership() {
        result.set_owners(area, [black, white]);
    }
    result
}
