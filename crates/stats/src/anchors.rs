//! From a rank among the rungs to one among people, by a line through the anchors.
//!
//! An anchor is a bot whose rank among people is published. All ranks here are counted above 20 kyu.

use super::distribution::student_95;
use super::{Bound, Estimate};

/// Each anchor's rank among the rungs of each version, and its published one. results/kyu-ladder gives the sources.
const ANCHORS: &[([f64; 2], f64)] = &[
    ([-9.4, -17.3], 3.0), // KaTrain's 18k
    ([3.6, 8.2], 13.5),   // GNU Go
    ([7.6, 9.2], 9.0),    // KaTrain's 10k
    ([21.1, 21.7], 20.0), // KaTrain's 2k
    ([23.6, 24.9], 15.0), // KataGo's 6-block network
    ([24.2, 24.6], 17.0), // Pachi
    ([33.9, 32.4], 20.0), // KataGo's 10-block network
];

/// How many anchors the line rests on.
pub const ANCHOR_COUNT: usize = ANCHORS.len();

/// How far past the weakest and the strongest anchor the line is trusted.
const REACH: f64 = 5.0;

/// The least-squares line of the published ranks on those among the rungs.
pub struct Line {
    count: f64,
    /// The mean of each.
    centre: (f64, f64),
    slope: f64,
    /// The sum of the squared distances from the centre, among the rungs.
    moment: f64,
    /// The standard deviation of the anchors about the line.
    scatter: f64,
    trusted: (f64, f64),
    /// Whether the rungs play like people of their ranks.
    has_true_names: bool,
}

impl Line {
    /// The line through Oteai's anchors, for the rungs of version 1 or 2.
    pub fn of_the_anchors(version: u32) -> Line {
        let at = usize::from(version > 1);
        let points = Vec::from_iter(ANCHORS.iter().map(|(heights, rank)| (heights[at], *rank)));
        Line { has_true_names: version > 1, ..Line::through(&points) }
    }

    fn through(points: &[(f64, f64)]) -> Line {
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            points.iter().map(|&(x, y)| term(x, y)).sum()
        };
        let count = points.len() as f64;
        let centre = (sum(&|x, _| x) / count, sum(&|_, y| y) / count);
        let moment = sum(&|x, _| (x - centre.0).powi(2));
        let slope = sum(&|x, y| (x - centre.0) * (y - centre.1)) / moment;
        let left = sum(&|x, y| (y - centre.1 - slope * (x - centre.0)).powi(2));
        let trusted = points.iter().fold((centre.0, centre.0), |(low, high), &(x, _)| {
            (low.min(x - REACH), high.max(x + REACH))
        });
        let scatter = (left / (count - 2.0)).sqrt();
        Line { count, centre, slope, moment, scatter, trusted, has_true_names: false }
    }

    /// The rank among people of this height among the rungs.
    pub fn at(&self, height: f64) -> f64 {
        self.centre.1 + self.slope * (height - self.centre.0)
    }

    /// The rank among people with both the line's error and that of the games, and the line's error
    /// alone: half the 95% prediction interval. Far from any anchor it is only a bound, which is that
    /// of the nearest height that is not.
    ///
    /// No anchor plays like people, and a bot that does has the rank of its rung. So the interval takes that in too.
    pub fn among_people(&self, height: Estimate) -> (Estimate, f64) {
        let near = |height: f64| height.clamp(self.trusted.0, self.trusted.1);
        let (value, wanted) = (near(height.value), height.value);
        let variance = 1.0 + 1.0 / self.count + (value - self.centre.0).powi(2) / self.moment;
        let error = student_95(self.count - 2.0) * self.scatter * variance.sqrt();
        let floor = height.floor().is_some() && wanted >= value;
        let ceiling = height.ceiling().is_some() && wanted <= value;
        let (low, high) = (height.low.min(value), height.high.max(value));
        let near = Estimate { value, low, high, bound: Bound::from_ends(floor, ceiling) };
        let by_games = near.plus(-value).times(self.slope).plus(self.at(value));
        let mut rank = by_games.minus(Estimate::around(0.0, error));
        if self.has_true_names {
            (rank.low, rank.high) = (rank.low.min(height.low), rank.high.max(height.high));
        }
        (rank, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::{assert_covers, share};

    #[test]
    fn the_interval_holds_a_new_bot_that_strays_as_the_anchors_do() {
        let covered = share(2000, |dice| {
            let new = dice.between(-12.0, 33.0);
            let mut published = |height: f64| {
                let normal: f64 = (0..12).map(|_| dice.between(-0.5, 0.5)).sum();
                8.0 + 0.4 * height + 3.0 * normal
            };
            let points = [-9.0, 0.0, 4.0, 15.0, 24.0, 30.0].map(|it| (it, published(it)));
            let found = Line::through(&points).among_people(Estimate::around(new, 0.0));
            found.0.allows(published(new))
        });
        assert_covers(covered, "six anchors");
    }

    #[test]
    fn the_interval_holds_a_bot_that_plays_like_the_people_of_its_rung() {
        let holds = |version: u32, height: f64| {
            let found = Line::of_the_anchors(version).among_people(Estimate::around(height, 1.5));
            [-1.4, 1.4].iter().all(|by| found.0.allows(height + by))
        };
        assert!((-120..=33).all(|height| holds(2, height.into())));
        assert!(!holds(1, -10.0));
    }

    #[test]
    fn the_error_of_the_games_follows_the_line_and_there_is_only_a_bound_far_from_any_anchor() {
        let line = Line::through(&[(0.0, 10.0), (8.0, 14.0), (16.0, 18.0)]);
        let found = |height| line.among_people(Estimate::around(height, 2.0));
        assert_eq!(found(4.0), (Estimate::around(12.0, 1.0), 0.0));
        let ends = |height| (found(height).0.floor(), found(height).0.ceiling());
        assert_eq!([ends(-30.0), ends(-6.0)], [(None, Some(7.5)), (None, Some(8.0))]);
        assert_eq!([ends(22.0), ends(40.0)], [(Some(20.0), None), (Some(20.5), None)]);
    }
}
