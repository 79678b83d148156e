//! A network as an evaluator: ours, any other that takes the same inputs, or one of KataGo's.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use oteai_core::{Point, Size};

use super::cache::{Cache, Key, Slot};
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

/// A kind of network, with its own kind of inputs.
pub(super) trait Predictor: Send {
    type Inputs: Eq + Hash + Send + Sync;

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
    cache: Option<(Arc<Cache<P::Inputs>>, usize)>,
    /// For each way to turn the board that is in use, where it takes each point.
    turns: Vec<Vec<u16>>,
    is_same_turn: bool,
    leaves: VecDeque<Waiting>,
    /// Of the leaves that the cache lacked: the model's answers, and then those it has yet to see.
    answered: VecDeque<Arc<Prediction>>,
    asked: Vec<Key<P::Inputs>>,
}

enum Waiting {
    Counted(Evaluation),
    Predicted {
        cached: Option<Arc<Prediction>>,
        /// The moves that are to have priors.
        moves: Vec<(Spot, f32)>,
        way: usize,
        toward_black: f32,
        wants_ownership: bool,
    },
}

impl<P: Predictor> Modelled<P> {
    pub(super) fn new(
        (network, cache): (&Network, &Slot<P::Inputs>),
        model: P,
        parts: &Parts,
        size: Size,
    ) -> Self {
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
            cache: (params.cache > 0).then(|| (cache.get(), (params.cache as usize) << 20)),
            turns: (0..if params.symmetry { 8 } else { 1 }).map(turn).collect(),
            is_same_turn: params.same_turn,
            leaves: VecDeque::new(),
            answered: VecDeque::new(),
            asked: Vec::new(),
        }
    }

    /// The oldest answer. If there is none, the model is given as large a batch as there is.
    fn next_answer(&mut self) -> Arc<Prediction> {
        if self.answered.is_empty() {
            let count = self.asked.len().min(self.model.batch().max(1));
            let mut predictions = vec![Prediction::default(); count];
            let (players, inputs): (Vec<u64>, Vec<_>) = self.asked.drain(..count).unzip();
            self.model.predict(&inputs, &mut predictions);
            for (key, prediction) in players.into_iter().zip(inputs).zip(predictions) {
                assert_eq!(
                    prediction.policy.len(),
                    self.size.points() + 1,
                    "a policy has a number for each point and the pass"
                );
                let prediction = Arc::new(prediction);
                if let Some((cache, most_bytes)) = &self.cache {
                    cache.insert(key, prediction.clone(), *most_bytes);
                }
                self.answered.push_back(prediction);
            }
        }
        self.answered.pop_front().expect("a leaf was submitted")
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
        let key = (leaf.player, self.model.show(&leaf, &self.turns[way], &mut moves));
        let cached = self.cache.as_ref().and_then(|(cache, _)| {
            let cached = cache.get(&key);
            self.network.count_lookup(cached.is_some());
            cached
        });
        if cached.is_none() {
            self.asked.push(key);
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
                let is_new = cached.is_none();
                let prediction = cached.unwrap_or_else(|| self.next_answer());
                let Prediction { policy, value, score, ownership, error, outside_seconds } =
                    &*prediction;
                let (size, turn) = (self.size, &self.turns[way]);
                let at = |point: Point| usize::from(turn[Inputs::index(size, point.into())]);
                moves.iter_mut().for_each(|(spot, prior)| *prior = policy[at(spot.point())]);
                moves.push((Spot::PASS, policy[size.points()]));
                evaluation.priors = moves;
                evaluation.black_wins = Some(0.5 + 0.5 * toward_black * value);
                (evaluation.score, evaluation.error) = (toward_black * score, *error);
                evaluation.outside_seconds = if is_new { *outside_seconds } else { 0.0 };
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
