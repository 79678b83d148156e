//! The priors of a search by playouts: from a small network, or from the move weights.

use std::sync::{Arc, OnceLock};

use oteai_core::{Rules, Size};
use oteai_net::{Network, Runner};

use super::Inputs;
use super::network::instructions;
use crate::features::{Weights, built_in_set};
use crate::params::Kernel;
use crate::position::{Position, Spot};

static FILES: [&[u8]; 2] = [
    include_bytes!("../../small-priors.safetensors"),
    include_bytes!("../../large-priors.safetensors"),
];
/// The network is shown this komi whatever the game's, so that priors depend on the position alone.
const KOMI: f32 = 7.0;

pub(crate) struct Priors {
    source: Source,
    moves: Vec<(Spot, f32)>,
}

enum Source {
    /// In place of the built-in ones.
    Weights(Option<Arc<Weights>>),
    Network(Box<Runner>, Inputs),
}

impl Priors {
    /// The model file of the network for a board.
    pub(crate) fn file(size: Size) -> &'static [u8] {
        FILES[built_in_set(size)]
    }

    pub(crate) fn of_weights(weights: Option<Arc<Weights>>) -> Priors {
        Priors { source: Source::Weights(weights), moves: Vec::new() }
    }

    pub(crate) fn of_network(size: Size, kernel: Kernel) -> Priors {
        static NETWORKS: [OnceLock<Arc<Network>>; 2] = [const { OnceLock::new() }; 2];
        let network = NETWORKS[built_in_set(size)].get_or_init(|| {
            Arc::new(Network::read(Priors::file(size)).expect("the file is a model"))
        });
        let runner = Runner::new(network.clone(), size.get(), instructions(kernel));
        Priors { source: Source::Network(Box::new(runner), Inputs::default()), moves: Vec::new() }
    }

    /// The legal moves that fill no own eye, each with the logarithm of its weight.
    pub(super) fn of(&mut self, position: &Position) -> &[(Spot, f32)] {
        let size = position.size();
        match &mut self.source {
            Source::Weights(weights) => {
                let weights = weights.as_deref().unwrap_or_else(|| Weights::built_in(size));
                weights.rate_moves(position, &mut self.moves);
            }
            Source::Network(runner, inputs) => {
                inputs.set(position, KOMI, Rules::Chinese, false);
                let policy = &runner.run(&inputs.planes, &inputs.globals).points[0];
                self.moves.clear();
                let rated = |spot: Spot| (spot, policy[Inputs::index(size, spot.to_move())]);
                self.moves.extend(position.moves().map(rated));
            }
        }
        &self.moves
    }
}

#[cfg(test)]
mod tests {
    use oteai_core::{Game, Komi};

    use super::*;
    use crate::random::Dice;
    use crate::{Action, Bot, Config, Kind, Request};

    #[test]
    fn every_kernel_rates_the_moves_that_the_weights_do_on_every_board() {
        for side in 2..=19 {
            let (size, mut dice) = (Size::new(side).unwrap(), Dice::new(side as u64));
            let mut position = Position::from_game(&Game::new(size, Rules::Chinese, Komi::ZERO));
            let [mut fastest, mut plain] =
                [Kernel::Auto, Kernel::Portable].map(|it| Priors::of_network(size, it));
            let spots = |moves: &[(Spot, f32)]| Vec::from_iter(moves.iter().map(|it| it.0));
            for number in 0..2 * size.points() {
                let moves = spots(Priors::of_weights(None).of(&position));
                if number % size.get() == 0 {
                    assert_eq!(spots(fastest.of(&position)), moves);
                    assert_eq!(fastest.of(&position), plain.of(&position));
                }
                position.play(dice.pick(&moves).unwrap_or(Spot::PASS));
            }
        }
    }

    #[test]
    fn the_network_guesses_more_of_a_strong_players_moves_than_the_weights_do() {
        let mut strong = Config::new(Kind::Net);
        strong.set("visits", "1").unwrap();
        for (side, games) in [(9, 20), (19, 5)] {
            let size = Size::new(side).unwrap();
            let mut both = [Priors::of_network(size, Kernel::Auto), Priors::of_weights(None)];
            let mut guessed = [0; 2];
            for seed in 0..games {
                let mut game = Game::new(size, Rules::Chinese, Komi::from_half_points(14));
                let mut bot = Bot::new(strong.clone(), seed);
                while game.moves().len() < size.points() / 2
                    && let Action::Move(mv) = bot.think(&game, &Request::default()).action
                    && mv.point().is_some()
                {
                    for (priors, guessed) in both.iter_mut().zip(&mut guessed) {
                        let moves = priors.of(&Position::from_game(&game));
                        let best = moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
                        *guessed += u32::from(best.0.to_move() == mv);
                    }
                    game.play(game.to_play(), mv).unwrap();
                }
            }
            assert!(guessed[0] > guessed[1] + 30, "{side}: {guessed:?}");
        }
    }
}
