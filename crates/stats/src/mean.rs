//! The mean of a figure that each move has, such as its loss, over whole games.

use crate::{Estimate, distribution::student_95};

/// A move's figure on average.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    /// The moves of all the games.
    pub moves: usize,
    /// The mean, if there was a move.
    pub value: Option<f64>,
    /// Half the width of a symmetric interval, which takes two games.
    pub margin: Option<f64>,
    /// The interval of a loss. Losses are skewed, so it is even on a logarithmic scale.
    pub interval: Option<Estimate>,
}

impl Mean {
    /// From each game's moves and the sum of their figures. One game's moves are alike, so the margin
    /// is from the scatter between games.
    pub fn of(games: &[(usize, f64)]) -> Mean {
        let (moves, count) = (games.iter().map(|it| it.0).sum::<usize>(), games.len() as f64);
        let value = (moves > 0).then(|| games.iter().map(|it| it.1).sum::<f64>() / moves as f64);
        let margin = value.filter(|_| count > 1.0).map(|value| {
            let scatter: f64 =
                games.iter().map(|&(moves, sum)| (sum - value * moves as f64).powi(2)).sum();
            student_95(count - 1.0) * (scatter * count / (count - 1.0)).sqrt() / moves as f64
        });
        let skewed =
            |(value, margin): (f64, f64)| Estimate::within_factor(value, (margin / value).exp());
        let interval = value.filter(|&value| value > 0.0).zip(margin).map(skewed);
        Mean { moves, value, margin, interval }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_interval_holds_when_a_games_mistakes_go_together() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut game = || {
            let (moves, form) = (random.random_range(10..60), random.random_range(0.2..1.8));
            (moves, (0..moves).map(|_| -2.0 * form * random.random::<f64>().ln()).sum())
        };
        let holds = |_: &u32| Mean::of(&[(); 12].map(|_| game())).interval.unwrap().allows(2.0);
        let held = (0..2000).filter(holds).count();
        assert!((1850..1950).contains(&held), "{held} of 2000");
    }
}
