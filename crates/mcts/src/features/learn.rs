//! Fitting [`Weights`] to games by softmax regression.
//!
//! A first pass collects the shapes that were played often enough. Then each position is one step of
//! Adagrad on the likelihood of the move played, for the priors' model and the playouts' smaller one.

use std::collections::{BTreeSet, HashMap};

use oteai_core::{Color, Game};

use super::extractor::{Extractor, FIRST_SHAPE};
use super::shape::{Outline, Shape};
use super::weights::Weights;
use crate::math::exp;
use crate::position::{Cell, Position, Spot, Surround};
use crate::random::Random;

const LEARNING_RATE: f32 = 0.15;
/// How hard a step pulls each weight that it touches towards zero.
const DECAY: f32 = 0.002;
/// Positions of one game are alike, so an epoch visits each game this many times, for a part each.
const PARTS: usize = 8;
const HELD_OUT_ONE_IN: usize = 10;

/// How to learn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Passes over the games.
    pub epochs: u32,
    /// The times that a larger shape must be played to get a weight.
    pub min_count: u32,
    /// Chooses the held-out games and the order of the rest.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { epochs: 3, min_count: 8, seed: 1 }
    }
}

/// What was learned.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The weights.
    pub weights: Weights,
    /// The shapes that have a weight.
    pub shapes: usize,
    /// The moves learned from.
    pub moves: u64,
    /// For each held-out game, the moves that the priors ranked first, and all its moves.
    pub held_out: Vec<(u32, u32)>,
}

/// Learns from nine games in ten and tests on the rest. Passes, suicides and moves that fill an own
/// eye are skipped. `progress` gets the share of the work that is done.
///
/// Returns `None` unless two games have moves.
pub fn fit(games: &[Game], options: &Options, progress: &mut dyn FnMut(f64)) -> Option<Fit> {
    let mut random = Random::new(options.seed);
    let mut games: Vec<&Game> = games
        .iter()
        .filter(|game| game.moves().iter().any(|(_, mv)| mv.point().is_some()))
        .collect();
    // A game given twice must not land on both sides of the test.
    let mut seen = std::collections::HashSet::new();
    games.retain(|game| seen.insert((game.size(), game.position_hash(), game.moves())));
    if games.len() < 2 {
        return None;
    }
    shuffle(&mut games, &mut random);
    let held_out = games.split_off(games.len() - games.len().div_ceil(HELD_OUT_ONE_IN));

    let (shapes, moves) = harvest(&games, options.min_count);
    let mut learner = Learner::new(Weights::new(shapes));
    let passes = options.epochs as usize * PARTS;
    for pass in 0..passes {
        shuffle(&mut games, &mut random);
        for (done, game) in games.iter().enumerate() {
            let offset = game.moves().len() + pass;
            replay(game, |index, position, played| {
                if (index + offset).is_multiple_of(PARTS) {
                    learner.step(position, played);
                }
            });
            progress((pass as f64 + done as f64 / games.len() as f64) / passes as f64);
        }
    }
    let weights = learner.finish();
    let held_out = held_out.iter().map(|game| test(&weights, game)).collect();
    Some(Fit { shapes: weights.shapes.len(), weights, moves, held_out })
}

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last + 1));
    }
}

/// Visits each move that can be learned from, with the position before it.
fn replay(game: &Game, mut visit: impl FnMut(usize, &Position, Spot)) {
    let mut position = Position::from_board(game.initial_board(), Color::Black);
    for (index, &(color, mv)) in game.moves().iter().enumerate() {
        if color != position.to_play() {
            position.play(Spot::NONE);
        }
        let spot = Spot::of_move(mv);
        if spot != Spot::NONE {
            // The fast board cannot follow a suicide, so the rest of that game is left out.
            if position.cell(spot) != Cell::Empty || !position.is_legal(spot) {
                return;
            }
            if !position.is_eye(spot, color) {
                visit(index, &position, spot);
            }
        }
        position.play(spot);
    }
}

/// Every square and answer, and the larger shapes played at least `min_count` times; and the number of moves.
fn harvest(games: &[&Game], min_count: u32) -> (Vec<Shape>, u64) {
    let (mut counts, mut moves) = (HashMap::<Shape, u32>::new(), 0);
    for game in games {
        replay(game, |_, position, played| {
            let extractor = Extractor::new(position);
            let window = extractor.window(played);
            for shape in Outline::DIAMONDS
                .map(|outline| Shape::new(outline, window))
                .into_iter()
                .chain(extractor.contact(played, window))
            {
                *counts.entry(shape.canonical()).or_default() += 1;
            }
            moves += 1;
        });
    }
    let mut shapes: BTreeSet<Shape> = counts
        .into_iter()
        .filter(|&(_, count)| count >= min_count)
        .map(|(shape, _)| shape)
        .collect();
    for (_, around) in Surround::all() {
        let window = Shape::window(around, Color::Black);
        shapes.insert(Shape::new(Outline::Square, window).canonical());
        let answers = (0..8).filter(|&direction| around[direction] == Cell::White);
        shapes.extend(
            answers.map(|direction| {
                Shape::new(Outline::Answer, window).marked(direction, 1).canonical()
            }),
        );
    }
    (shapes.into_iter().collect(), moves)
}

fn test(weights: &Weights, game: &Game) -> (u32, u32) {
    let (mut moves, mut right, mut all) = (Vec::new(), 0, 0);
    replay(game, |_, position, played| {
        weights.rate_moves(position, &mut moves);
        right += u32::from(
            moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)).is_some_and(|best| best.0 == played),
        );
        all += 1;
    });
    (right, all)
}

/// One softmax regression.
struct Model {
    weights: Vec<f32>,
    squared_gradients: Vec<f32>,
    gradients: Vec<f32>,
    /// The current position: every move's features in a row, where each move's end, and its weight.
    features: Vec<u32>,
    ends: Vec<usize>,
    move_weights: Vec<f32>,
}

impl Model {
    fn new(features: usize) -> Model {
        let zeros = vec![0.0; features];
        Model {
            weights: zeros.clone(),
            squared_gradients: vec![0.1; features],
            gradients: zeros,
            features: Vec::new(),
            ends: Vec::new(),
            move_weights: Vec::new(),
        }
    }

    fn step(&mut self, played: usize) {
        let Model { weights, squared_gradients, gradients, features, ends, move_weights } = self;
        let moves = || {
            ends.iter().scan(0, |start, &end| Some(&features[std::mem::replace(start, end)..end]))
        };
        move_weights.clear();
        move_weights.extend(
            moves()
                .map(|numbers| exp(numbers.iter().map(|&number| weights[number as usize]).sum())),
        );
        let total: f32 = move_weights.iter().sum();
        for (index, numbers) in moves().enumerate() {
            let gradient = f32::from(index == played) - move_weights[index] / total;
            numbers.iter().for_each(|&number| gradients[number as usize] += gradient);
        }
        for number in features.drain(..).map(|number| number as usize) {
            let gradient = std::mem::take(&mut gradients[number]);
            if gradient != 0.0 {
                squared_gradients[number] += gradient * gradient;
                let pull = DECAY * gradient.abs().sqrt() * weights[number];
                weights[number] +=
                    LEARNING_RATE * (gradient - pull) / squared_gradients[number].sqrt();
            }
        }
        ends.clear();
    }
}

struct Learner {
    weights: Weights,
    prior: Model,
    playout: Model,
    /// Running means, for moves away from the last one, of the logarithms of their number and of
    /// their mean square weight. They set the scale that `Tables` promises.
    log_count: f64,
    log_mean: f64,
    steps: f64,
}

impl Learner {
    fn new(weights: Weights) -> Learner {
        let features = weights.prior.len();
        Learner {
            weights,
            prior: Model::new(features),
            playout: Model::new(features),
            log_count: 0.0,
            log_mean: 0.0,
            steps: 0.0,
        }
    }

    fn step(&mut self, position: &Position, played: Spot) {
        let extractor = Extractor::new(position);
        let moves: Vec<Spot> =
            position.empties().iter().copied().filter(|&spot| position.is_move(spot)).collect();
        let (mut count, mut sum) = (0.0, 0.0);
        for &spot in &moves {
            let (mut shapes, mut square) = (0, 0);
            self.weights.features(&extractor, spot, |number, in_playouts| {
                self.prior.features.push(number as u32);
                if in_playouts {
                    self.playout.features.push(number as u32);
                    (shapes, square) = (shapes + u32::from(number >= FIRST_SHAPE), number);
                }
            });
            if shapes == 1 {
                count += 1.0;
                sum += f64::from(exp(self.playout.weights[square]));
            }
            self.prior.ends.push(self.prior.features.len());
            self.playout.ends.push(self.playout.features.len());
        }
        let played =
            moves.iter().position(|&spot| spot == played).expect("a replayed move is a choice");
        self.prior.step(played);
        self.playout.step(played);
        if count > 0.0 {
            self.steps = f64::min(self.steps + 1.0, 50_000.0);
            self.log_count += (f64::ln(count) - self.log_count) / self.steps;
            self.log_mean += (f64::ln(sum / count) - self.log_mean) / self.steps;
        }
    }

    fn finish(self) -> Weights {
        let mut weights = self.weights;
        (weights.prior, weights.playout) = (self.prior.weights, self.playout.weights);
        for (shape, weight) in weights.shapes.iter().zip(&mut weights.playout[FIRST_SHAPE..]) {
            match shape.outline() {
                Outline::Square => *weight -= self.log_mean as f32,
                Outline::Answer => *weight -= self.log_count as f32,
                _ => {}
            }
        }
        weights
    }
}
