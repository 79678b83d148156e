//! The mean of a figure such as a loss, a move or a game, by the scatter between whole games.

use statrs::distribution::{ContinuousCDF, Gamma};

use crate::Estimate;
use crate::distribution::{Z95, boundary, student_95};

/// Fewer games than this say too little of their scatter for the interval of a loss.
const LEAST_GAMES: f64 = 5.0;

/// A move's figure on average.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    /// The moves of all the games.
    pub moves: usize,
    /// The mean, if there was a move.
    pub value: Option<f64>,
    /// Half the width of a symmetric interval, which takes two games.
    pub margin: Option<f64>,
    /// The interval of a loss, which takes five games. Losses are skewed, so it is even on a
    /// logarithmic scale, as far as that doubles the margin above.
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
        let skewed = |(value, margin): (f64, f64)| {
            let even = Estimate::within_factor(value, (margin / value).exp());
            Estimate { high: even.high.min(value + 2.0 * margin), ..even }
        };
        let interval = value.filter(|&it| it > 0.0 && count >= LEAST_GAMES).zip(margin).map(skewed);
        Mean { moves, value, margin, interval }
    }
}

/// A game's total on average, of losses that may be rare and large.
#[derive(Clone, Copy, Debug)]
pub struct PerGame {
    /// The mean.
    pub value: f64,
    /// It takes five games.
    pub interval: Option<Estimate>,
}

impl PerGame {
    /// From each game's total. `usual` is the size of one loss, for when there have been few or none.
    ///
    /// The sum is given a gamma distribution, as Fay and Feuer do for a weighted count. The upper
    /// end allows for one more game as far out as any so far.
    pub fn of(totals: &[f64], usual: f64) -> PerGame {
        let (sum, count) = (totals.iter().sum::<f64>(), totals.len() as f64);
        let value = sum / count.max(1.0);
        let interval = (count >= LEAST_GAMES).then(|| {
            let scatter = totals.iter().map(|it| (it - value).powi(2)).sum::<f64>();
            let variance =
                scatter * count / (count - 1.0) * (student_95(count - 1.0) / Z95).powi(2);
            let unseen = totals.iter().map(|it| it - value).fold(usual, f64::max);
            let quantile = |mean: f64, variance: f64, share| {
                let gamma = Gamma::new(mean * mean / variance, 1.0)
                    .ok()
                    .filter(|_| variance > 1e-6 * mean * mean);
                let below = |gamma: Gamma| {
                    boundary(0.0, 20.0 + 2.0 * gamma.shape(), 1e-6, |it| gamma.cdf(it) < share)
                };
                gamma.map_or(mean, |it| below(it) * variance / mean) / count
            };
            let high = quantile(sum + unseen, variance + unseen * unseen, 0.975);
            Estimate { value, low: quantile(sum, variance, 0.025), high, bound: None }
        });
        PerGame { value, interval }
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

    #[test]
    fn one_bad_game_among_few_gives_no_absurd_interval() {
        assert!(Mean::of(&[(1, 30.0), (20, 1.0)]).interval.is_none());
        let lopsided = Mean::of(&[(10, 300.0), (10, 0.0), (10, 0.0), (10, 0.0), (10, 0.0)]);
        assert!(lopsided.interval.unwrap().high < 40.0, "{lopsided:?}");
    }

    #[test]
    fn a_games_total_is_held_however_rare_its_losses_and_chance_shows_no_change() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for (games, a_game) in [(5, 0.2), (20, 0.05), (20, 0.5), (100, 0.05), (5, 10.0), (50, 10.0)]
        {
            // Twenty chances a game, each of a loss that is 10 on average.
            let mut loss = || {
                if random.random_bool(a_game / 20.0) {
                    2.0 - 8.0 * random.random::<f64>().ln()
                } else {
                    0.0
                }
            };
            let mut trial = || {
                let totals =
                    Vec::from_iter((0..games).map(|_| (0..20).map(|_| loss()).sum::<f64>()));
                PerGame::of(&totals, 10.0).interval.unwrap()
            };
            let trials = Vec::from_iter((0..1000).map(|_| trial()));
            let held = trials.iter().filter(|it| it.allows(10.0 * a_game)).count();
            let shown =
                trials.windows(2).filter(|it| it[0].minus(it[1]).stands_out_among(9)).count();
            assert!(held >= 940 && shown <= 8, "{games} games, {a_game} a game: {held}, {shown}");
            assert!(a_game < 10.0 || games < 50 || held <= 980, "it is too wide: {held}");
        }
    }
}
