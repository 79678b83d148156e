//! How a rung chooses its move as people of some rank would.

use oteai_core::{Game, Rules};

use super::network::Imitator;
use crate::Inputs;
use crate::eval::has_passed;
use crate::params::Imitating;
use crate::position::Spot;
use crate::random::Dice;

/// The network has seen few games at an odd komi or under odd rules, so it is always shown the usual.
const TERMS: (f32, Rules) = (7.5, Rules::Chinese);
/// The logit of a move that people have no chance for, such as a suicide.
const NEVER: f32 = -30.0;

impl Imitator {
    /// Blends people's logits into those of the rung's own network, and adds Gumbel noise. So the highest is
    /// a draw from the blended policy, and a search weighs the few moves that came to mind.
    ///
    /// When to pass is left to the rung's network, as many records lack their passes.
    pub(crate) fn imitate(
        &mut self,
        moves: &mut [(Spot, f32)],
        game: &Game,
        how: Imitating,
        dice: &mut Dice,
    ) {
        let Some(&(best, top)) = moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        if best == Spot::PASS {
            return;
        }
        let globals =
            Inputs::globals(game.size(), game.to_play(), TERMS.0, TERMS.1, has_passed(game));
        let inputs = Inputs { globals, ..Inputs::of(game) };
        let (people, mut highest) = (self.look(&inputs).at_rank(how.rank as f32), f32::MIN);
        for (spot, logit) in moves.iter_mut().filter(|it| it.0 != Spot::PASS) {
            let theirs = people.of(spot.to_move()).unwrap_or(NEVER);
            *logit += how.share * (theirs - *logit) + how.temperature * dice.gumbel();
            highest = highest.max(*logit);
        }
        // The pass stays as far below the best move as it was.
        moves.iter_mut().filter(|it| it.0 != Spot::PASS).for_each(|it| it.1 += top - highest);
    }
}

#[cfg(test)]
mod tests {
    use oteai_core::{Komi, Move, Size};

    use super::*;
    use crate::Kernel;
    use crate::math::exp;
    use crate::random::Random;

    const MOVES: [&str; 4] = ["E3", "C3", "G7", "pass"];

    fn game() -> Game {
        let mut game = Game::new(Size::new(9).unwrap(), TERMS.1, Komi::from_half_points(15));
        game.play(game.to_play(), "E5".parse::<Move>().unwrap()).unwrap();
        game
    }

    /// How often each of `MOVES` comes first, given the rung's own logits.
    fn shares(own: [f32; 4], share: f32, temperature: f32, draws: u16) -> [f32; 4] {
        let (game, mut dice, mut first) = (game(), Random::new(1).branch(1), [0.0; 4]);
        let mut imitator = Imitator::new(game.size(), Kernel::Auto);
        for _ in 0..draws {
            let mut moves =
                [0, 1, 2, 3].map(|at| (Spot::of_move(MOVES[at].parse().unwrap()), own[at]));
            imitator.imitate(
                &mut moves,
                &game,
                Imitating { rank: 5, share, temperature },
                &mut dice,
            );
            first[(0..4).max_by(|&a, &b| moves[a].1.total_cmp(&moves[b].1)).unwrap()] += 1.0;
        }
        first.map(|count| count / f32::from(draws))
    }

    #[test]
    fn moves_are_drawn_by_the_blended_policy_at_its_temperature() {
        let (game, own) = (game(), [-1.0, 0.0, -2.0, -0.5]);
        let (inputs, mut imitator) = (Inputs::of(&game), Imitator::new(game.size(), Kernel::Auto));
        let people = imitator.look(&inputs).at_rank(5.0);
        for (share, temperature) in [(1.0, 1.0), (0.5, 0.6), (0.0, 2.0)] {
            let weights = [0, 1, 2].map(|at| {
                let theirs = people.of(MOVES[at].parse().unwrap()).unwrap();
                exp((share * theirs + (1.0 - share) * own[at]) / temperature)
            });
            let found = shares(own, share, temperature, 2000);
            for (found, weight) in found.iter().zip(weights) {
                let wanted = weight / weights.iter().sum::<f32>();
                assert!(
                    (found - wanted).abs() < 0.035,
                    "{share}, {temperature}: {found} for {wanted}"
                );
            }
            assert_eq!(found[3], 0.0);
        }
    }

    #[test]
    fn it_passes_when_its_own_network_would() {
        assert_eq!(shares([-1.0, -0.1, -2.0, 0.0], 1.0, 5.0, 20), [0.0, 0.0, 0.0, 1.0]);
    }
}
