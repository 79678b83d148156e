//! How far a mean over seeds, or the difference of two, may be from the truth.
//!
//! The seeds' ratings scatter, because the seeds differ and because each had its own luck in the league.
//! Welch's interval covers both. But the ratings also share errors, such as that of the link between
//! early checkpoints and late ones. No scatter shows those, so they are taken from the league's fit.

use super::without_interval;
use crate::distribution::{Z95, normal_above, student_above};
use crate::{Estimate, Ratings};

/// A weighted sum of ratings: each player's place, and its weight.
pub(super) type Weights = Vec<(usize, f64)>;

pub(super) struct Contrast {
    value: f64,
    /// The variance that the scatter between seeds shows, and the variance that they share.
    scatter: f64,
    shared: f64,
    freedom: f64,
}

fn scaled(weights: &[(usize, f64)], factor: f64) -> impl Iterator<Item = (usize, f64)> + '_ {
    weights.iter().map(move |&(place, weight)| (place, factor * weight))
}

fn variance(estimate: Estimate) -> f64 {
    (estimate.margin() / Z95).powi(2)
}

impl Contrast {
    /// The sum of each side's mean times its sign, less `zero`.
    pub(super) fn new(
        ratings: &Ratings,
        sides: &[(f64, Vec<Weights>)],
        zero: &[(usize, f64)],
    ) -> Contrast {
        let mut whole = Vec::from_iter(scaled(zero, -1.0));
        let (mut scatter, mut own_luck, mut squares) = (0.0, 0.0, 0.0);
        for (sign, seeds) in sides {
            let count = seeds.len() as f64;
            let mean = Vec::from_iter(seeds.iter().flat_map(|it| scaled(it, 1.0 / count)));
            whole.extend(scaled(&mean, *sign));
            let (mut seen, mut by_luck) = (0.0, 0.0);
            for seed in seeds {
                let off = ratings.sum(scaled(seed, 1.0).chain(scaled(&mean, -1.0)));
                seen += off.value.powi(2) / (count * (count - 1.0));
                by_luck += variance(off) / (count * (count - 1.0));
            }
            // Seeds that agree better than their games allow do so by luck.
            let own = f64::max(seen, by_luck);
            (scatter, own_luck) = (scatter + own, own_luck + by_luck);
            squares += own * own / (count - 1.0);
        }
        let (whole, fewest) = (ratings.sum(whole), sides.iter().map(|it| it.1.len()).min());
        // Welch's degrees of freedom are too many when an arm has few seeds, and that arm's own too few.
        let freedom = match fewest.unwrap_or(1) - 1 {
            0 => 0.0,
            least => f64::max(2.0 / (squares / (scatter * scatter) + 1.0 / least as f64), 1.0),
        };
        let shared = f64::max(variance(whole) - own_luck, 0.0);
        Contrast { value: whole.value, scatter, shared, freedom }
    }

    /// The truth is beyond each end with the chance `tail`.
    pub(super) fn estimate(&self, tail: f64) -> Estimate {
        if self.freedom < 1.0 {
            return without_interval(self.value);
        }
        let of_seeds = student_above(tail, self.freedom) * self.scatter.sqrt();
        let of_games = normal_above(tail) * self.shared.sqrt();
        Estimate::around(self.value, of_seeds.hypot(of_games))
    }
}
