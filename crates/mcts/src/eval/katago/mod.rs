//! A network in KataGo's format as a player's. `inputs` is what it sees, with its `ladders`.

mod inputs;
mod ladders;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use oteai_core::{Game, Size};
use oteai_net::katago::{self, Output, Runner};

pub use inputs::KataGoInputs;

use super::model::{Predictor, turned};
use super::{Leaf, Prediction, network::instructions};
use crate::math::exp;
use crate::params::Kernel;
use crate::position::Spot;

/// A network in KataGo's format, on boards of one size. [`Network::katago`](crate::Network::katago) gives one.
pub struct KataGoModel {
    runner: Runner,
    assumes_suicide: bool,
}

impl KataGoModel {
    pub(super) fn new(network: &katago::Network, size: Size, kernel: Kernel) -> KataGoModel {
        let runner = Runner::new(network, size.get(), instructions(kernel));
        KataGoModel { runner, assumes_suicide: network.assumes_suicide() }
    }

    /// What it is shown of the position that a game has reached.
    pub fn inputs(&self, game: &Game) -> KataGoInputs {
        KataGoInputs::of(game, game.rules().removes_dead_stones(), self.assumes_suicide).0
    }

    /// What it makes of them. A game with no result counts as a draw.
    ///
    /// # Panics
    ///
    /// If they are of another size of board.
    pub fn predict(&mut self, inputs: &KataGoInputs) -> Prediction {
        let Output { policy, results, lead, error, ownership, .. } =
            self.runner.run(&inputs.planes, &inputs.globals);
        let possible = &results[..if inputs.may_have_no_result() { 3 } else { 2 }];
        let top = possible.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = possible.iter().map(|logit| exp(logit - top)).sum();
        let [win, loss] = [0, 1].map(|at| exp(results[at] - top) / total);
        let (value, score) = (win - loss, lead * (win + loss));
        Prediction { policy, value, score, ownership, error, outside_seconds: 0.0 }
    }
}

impl Predictor for KataGoModel {
    type Inputs = KataGoInputs;

    fn show(&mut self, leaf: &Leaf, turn: &[u16], moves: &mut Vec<(Spot, f32)>) -> KataGoInputs {
        let game = game_at(leaf);
        let spares_the_dead = leaf.judges_the_end && game.rules().removes_dead_stones();
        let (inputs, legal) = KataGoInputs::of(&game, spares_the_dead, self.assumes_suicide);
        let playable = legal.iter().map(Spot::of).filter(|&spot| leaf.position().can_play(spot));
        moves.extend(playable.map(|spot| (spot, 0.0)));
        KataGoInputs { planes: turned(&inputs.planes, turn), ..inputs }
    }

    fn predict(&mut self, inputs: &[KataGoInputs], predictions: &mut [Prediction]) {
        for (inputs, prediction) in inputs.iter().zip(predictions) {
            *prediction = KataGoModel::predict(self, inputs);
        }
    }

    fn batch(&self) -> usize {
        1
    }
}

/// The inputs need the history. Replaying it costs a hundredth of what the smallest network does.
fn game_at<'a>(leaf: &'a Leaf) -> Cow<'a, Game> {
    let root = leaf.game();
    if leaf.line().is_empty() {
        return Cow::Borrowed(root);
    }
    let colors = [root.to_play(), root.to_play().opponent()].into_iter().cycle();
    let line = colors.zip(leaf.line().iter().map(|spot| spot.to_move()));
    let moves = Vec::from_iter(root.moves().iter().copied().chain(line));
    let captured = oteai_core::Color::BOTH.map(|color| root.initial_captured(color));
    let (board, handicap) = (*root.initial_board(), root.handicap());
    let game = Game::from_history(board, captured, handicap, &moves, root.rules(), root.komi());
    Cow::Owned(game.expect("a search keeps to simple ko"))
}
