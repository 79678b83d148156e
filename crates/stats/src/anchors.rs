//! From a rank among the rungs to one among people, by a line through the anchors.
//!
//! An anchor is a bot whose rank among people is published. All ranks here are counted above 20 kyu.

use super::distribution::student_95;
use super::{Bound, Estimate};

/// Each anchor's rank among the rungs of each version, and its published one. results/kyu-ladder gives the sources.
const ANCHORS: &[([f64; 2], f64)] = &[
    ([-9.4, -2.6], 3.0),  // KaTrain's 18k
    ([3.6, 9.3], 13.5),   // GNU Go
    ([7.6, 10.1], 9.0),   // KaTrain's 10k
    ([21.1, 22.0], 20.0), // KaTrain's 2k
    ([23.6, 26.0], 15.0), // KataGo's 6-block network
    ([24.2, 24.6], 17.0), // Pachi
    ([33.9, 30.3], 20.0), // KataGo's 10-block network
];

/// How many anchors the line rests on.
pub const ANCHOR_COUNT: usize = ANCHORS.len();

/// How far past the weakest and the strongest anchor the line is trusted.
const REACH: f64 = 5.0;

/// The rungs of version 2 have people's ranks up to 5 kyu. No anchor above that is as strong among people as its rung.
const BEND: f64 = 15.0;

/// The least-squares line of the published ranks on those among the rungs.
pub struct Line {
    /// A point on it, among the rungs and among people, and its variance over an anchor's.
    centre: (f64, f64),
    centre_variance: f64,
    /// Whether a rank below the centre is the same in both.
    is_bent: bool,
    slope: f64,
    /// The sum of the squared distances from the centre, among the rungs.
    moment: f64,
    /// The standard deviation of the anchors about the line, and its degrees of freedom.
    scatter: f64,
    freedom: f64,
    trusted: (f64, f64),
}

impl Line {
    /// The line through Oteai's anchors, for the rungs of version 1 or 2.
    pub fn of_the_anchors(version: u32) -> Line {
        let at = usize::from(version > 1);
        let points = Vec::from_iter(ANCHORS.iter().map(|(heights, rank)| (heights[at], *rank)));
        Line::through(&points, (version > 1).then_some(BEND))
    }

    fn through(points: &[(f64, f64)], bend: Option<f64>) -> Line {
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            points.iter().map(|&(x, y)| term(x, y)).sum()
        };
        let count = points.len() as f64;
        let (centre, centre_variance, freedom) = match bend {
            Some(bend) => ((bend, bend), 0.0, count - 1.0),
            None => ((sum(&|x, _| x) / count, sum(&|_, y| y) / count), 1.0 / count, count - 2.0),
        };
        let trusted = points.iter().fold((centre.0, centre.0), |(low, high), &(x, _)| {
            (low.min(x - REACH), high.max(x + REACH))
        });
        let (is_bent, [slope, moment, scatter]) = (bend.is_some(), [0.0; 3]);
        let mut line =
            Line { centre, centre_variance, is_bent, slope, moment, scatter, freedom, trusted };
        line.moment = sum(&|x, _| line.lever(x).powi(2));
        line.slope = sum(&|x, y| line.lever(x) * (y - centre.1)) / line.moment;
        line.scatter = (sum(&|x, y| (y - line.at(x)).powi(2)) / freedom).sqrt();
        line
    }

    /// The part of a height that the slope acts on.
    fn lever(&self, height: f64) -> f64 {
        if self.is_own_rank(height) { 0.0 } else { height - self.centre.0 }
    }

    /// The height up to which a rank among the rungs is the same among people, if there is one.
    pub fn bend(&self) -> Option<f64> {
        self.is_bent.then_some(self.centre.0)
    }

    fn is_own_rank(&self, height: f64) -> bool {
        self.bend().is_some_and(|bend| height < bend)
    }

    /// The rank among people of this height among the rungs.
    pub fn at(&self, height: f64) -> f64 {
        let along = self.centre.1 + self.slope * self.lever(height);
        if self.is_own_rank(height) { height } else { along }
    }

    /// The rank among people with both the line's error and that of the games, and the line's error
    /// alone: half the 95% prediction interval. Far from any anchor it is only a bound, which is that
    /// of the nearest height that is not.
    ///
    /// No anchor above the bend searches with a network, and a bot that does may have the rank of its rung.
    /// So the interval takes that in too.
    pub fn among_people(&self, height: Estimate) -> (Estimate, f64) {
        let (near, wanted) = (height.value.clamp(self.trusted.0, self.trusted.1), height.value);
        let variance = 1.0 + self.centre_variance + self.lever(near).powi(2) / self.moment;
        let error = student_95(self.freedom) * self.scatter * variance.sqrt();
        let floor = height.floor().is_some() && wanted >= near;
        let ceiling = height.ceiling().is_some() && wanted <= near;
        let [value, low, high] =
            [near, height.low.min(near), height.high.max(near)].map(|it| self.at(it));
        let by_games = Estimate { value, low, high, bound: Bound::from_ends(floor, ceiling) };
        let mut rank = by_games.minus(Estimate::around(0.0, error));
        if self.is_bent {
            rank.high = rank.high.max(height.high);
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
        for bend in [None, Some(13.0)] {
            let covered = share(2000, |dice| {
                let new = dice.between(-12.0, 33.0);
                let mut published = |height: f64| {
                    let normal: f64 = (0..12).map(|_| dice.between(-0.5, 0.5)).sum();
                    let usual = 13.0 + 0.4 * (height - 13.0);
                    bend.map_or(usual, |_| usual.min(height)) + 3.0 * normal
                };
                let points = [-9.0, 0.0, 4.0, 15.0, 24.0, 30.0].map(|it| (it, published(it)));
                let found = Line::through(&points, bend).among_people(Estimate::around(new, 0.0));
                found.0.allows(published(new))
            });
            assert_covers(covered, "six anchors");
        }
    }

    #[test]
    fn a_bot_that_is_even_with_a_rung_of_5_kyu_or_weaker_has_its_rank() {
        let line = Line::of_the_anchors(2);
        for height in (-7..=15).map(f64::from) {
            assert_eq!(line.among_people(Estimate::around(height, 1.5)).0.value, height);
        }
        assert!(line.at(25.0) > 15.0 && line.at(25.0) < 20.0);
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
        let line = Line::through(&[(0.0, 10.0), (8.0, 14.0), (16.0, 18.0)], None);
        let found = |height| line.among_people(Estimate::around(height, 2.0));
        assert_eq!(found(4.0), (Estimate::around(12.0, 1.0), 0.0));
        let ends = |height| (found(height).0.floor(), found(height).0.ceiling());
        assert_eq!([ends(-30.0), ends(-6.0)], [(None, Some(7.5)), (None, Some(8.0))]);
        assert_eq!([ends(22.0), ends(40.0)], [(Some(20.0), None), (Some(20.5), None)]);
    }
}
