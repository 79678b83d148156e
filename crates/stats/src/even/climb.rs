//! Finding a player's rank: which rung to play next, with what advantage, and when to stop.
//!
//! A game's *opposition* is its rung's height, less the ranks that the player's advantage is worth.
//! The player's rank is the opposition against which it wins half its games. That is the even point
//! of a win curve, so an [`EvenSearch`] finds it.
//!
//! The rungs are not evenly spaced, and a win curve is smooth in stones, not in ranks. So the search
//! works in *levels*: the stones above 20 kyu, times the ranks that a stone is usually worth on the board.

use super::{Caution, EvenSearch, Levels, curve::Belief};
use crate::spacing::Spacing;
use crate::worth::ranks_per_stone;
use crate::{Estimate, Score, rounded};

/// In levels. High rungs are slow, and the rungs' own slope guards against an early stop.
const CAUTION: Caution = Caution { fewest_games: 60, early_margin: f64::INFINITY, stride: 12.0 };

/// The opposition that the first round is spread over.
const FIRST: (f64, f64) = (-8.0, 20.0);

/// The rungs on one board, in ranks above 20 kyu.
#[derive(Clone, Copy, Debug)]
pub struct Rungs {
    /// The weakest.
    pub bottom: i32,
    /// The highest that does not search, and so costs no more than those below it.
    pub cheap: i32,
    /// The strongest.
    pub top: i32,
    /// The board's lines.
    pub lines: usize,
    /// The ranks that a stone is worth.
    pub spacing: Spacing,
    /// The largest advantage, in stones.
    pub largest: f64,
}

impl Rungs {
    /// The level of a height, less an advantage in stones.
    fn level(self, height: f64, advantage: f64) -> f64 {
        // Games of one opposition are to fall together, whatever rounding has done to it.
        rounded((self.spacing.stones(0.0, height) - advantage) * ranks_per_stone(self.lines), 9)
    }

    fn height(self, level: f64) -> f64 {
        rounded(self.spacing.above(0.0, level / ranks_per_stone(self.lines)), 9)
    }

    /// The log odds that a level is worth between rungs near this one, roughly: see results/stones.
    fn slope(self, level: f64) -> f64 {
        let growth = (0.06 * self.height(level).clamp(0.0, 16.0)).exp();
        0.22 * growth / ranks_per_stone(self.lines).powf(0.45)
    }
}

/// A game to play. The advantage is in stones, and negative if the rung has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The opponent, in ranks above 20 kyu.
    pub rung: i32,
    /// The player's advantage.
    pub advantage: f64,
}

/// The search for one player's rank.
pub struct Climb {
    rungs: Rungs,
    /// It holds the rungs' results by level, since a curve must rise.
    search: EvenSearch,
}

impl Climb {
    /// A climb without a game yet.
    pub fn new(rungs: Rungs) -> Climb {
        let search = EvenSearch::new(
            rungs.level(rungs.bottom.into(), rungs.largest),
            rungs.level(rungs.top.into(), -rungs.largest),
        );
        Climb { rungs, search: EvenSearch { caution: CAUTION, ..search } }
    }

    /// The rungs' results, by level.
    pub fn levels(&self) -> &Levels {
        &self.search.levels
    }

    /// The opposition of a level, in ranks above 20 kyu.
    pub fn opposition(&self, level: f64) -> f64 {
        self.rungs.height(level)
    }

    /// The player's height among the rungs, once there is a game.
    pub fn height(&self) -> Option<Estimate> {
        let even = self.levels().fit()?.even_point();
        let [value, low, high] = [even.value, even.low, even.high].map(|it| self.opposition(it));
        Some(Estimate { value, low, high, ..even })
    }

    /// Whether the height is known to within `precision` ranks, or lies beyond reach.
    pub fn is_done(&self, precision: f64) -> bool {
        self.height().is_some_and(|found| {
            let level = |by: f64| self.rungs.level((found.low + found.high) / 2.0 + by, 0.0);
            self.search.is_done((level(precision) - level(-precision)) / 2.0)
        })
    }

    /// Takes in the player's score in a game.
    pub fn add(&mut self, step: Step, score: Score) {
        let levels = &mut self.search.levels;
        levels.add(self.rungs.level(step.rung.into(), step.advantage), score.reversed());
        let sum: f64 = levels.all().iter().map(|(at, score)| at * score.games() as f64).sum();
        // A few lucky games can look like a steep curve, which would end the run far from the truth.
        // The rungs' own slope guards against that. The weight leaves it a factor of four either way, or of three in version 1.
        let slope = self.rungs.slope(sum / levels.games() as f64);
        let (weight, errors) = if self.rungs.spacing.is_even() { (3.0, 2.02) } else { (2.0, 2.05) };
        levels.belief = Belief { slope, weight, errors };
    }

    /// The next round, of two games or more. After the first, they come in pairs, one below the estimate and one above. Every other
    /// pair has even games against those rungs, and the rest give and take stones against the rung
    /// in the middle. So an error in the worth of a stone cancels out.
    pub fn next(&self, games: u64) -> Vec<Step> {
        let Rungs { bottom, cheap, top, spacing, largest, .. } = self.rungs;
        let rung = |height: f64| (height.round() as i32).clamp(bottom, top);
        let stones = |rung: i32, height: f64| spacing.stones(height, rung.into());
        if self.search.levels.all().is_empty() {
            let step = |game: u64| {
                let height = FIRST.0 + (FIRST.1 - FIRST.0) * game as f64 / (games - 1) as f64;
                let rung = rung(height).min(cheap);
                Step { rung, advantage: stones(rung, height.round()).max(-largest) }
            };
            return (0..games).map(step).collect();
        }
        let mut steps = Vec::new();
        let heights = Vec::from_iter(self.search.next(games).iter().map(|&it| self.opposition(it)));
        for (pair, number) in heights.chunks(2).zip(0..) {
            let middle = rung(pair.iter().sum::<f64>() / pair.len() as f64);
            let is_even = (number % 2 == 0 && pair.iter().all(|&it| rung(it) <= cheap))
                || pair.iter().any(|&it| stones(middle, it).abs() > largest);
            steps.extend(pair.iter().map(|&height| {
                let rung = if is_even { rung(height) } else { middle };
                let is_met = is_even && (f64::from(rung) - height).abs() <= 0.5;
                let advantage = if is_met { 0.0 } else { stones(rung, height) };
                Step { rung, advantage: advantage.clamp(-largest, largest) }
            }));
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bound;
    use crate::logistic::sigmoid;
    use crate::simulation::{Dice, assert_covers, share};

    fn ladder(version: u32, lines: usize) -> Rungs {
        let spacing = Spacing::of_rungs(version, lines);
        Rungs { bottom: -60, cheap: 17, top: 26, lines, spacing, largest: 8.5 }
    }

    /// How a simulated player differs from a rung.
    #[derive(Clone, Copy, Debug)]
    struct Style {
        /// What a stone is worth to it, over what the climb takes it for.
        stone: f64,
        /// The slope of its win curve, over the rungs'.
        slope: f64,
    }

    const PLAIN: Style = Style { stone: 1.0, slope: 1.0 };

    fn climbed(rungs: Rungs, height: f64, style: Style, precision: f64, dice: &mut Dice) -> Climb {
        let (mut climb, own) = (Climb::new(rungs), rungs.level(height, 0.0));
        while !climb.is_done(precision) {
            for step in climb.next(EvenSearch::round_size(climb.levels().games(), 8)) {
                let [rung, eased] =
                    [0.0, style.stone * step.advantage].map(|it| rungs.level(step.rung.into(), it));
                let slope = style.slope * rungs.slope((own + rung) / 2.0);
                climb.add(step, dice.game(sigmoid(slope * (own - eased))));
            }
        }
        climb
    }

    /// The share of runs whose interval holds the truth, when it is made so many times as wide.
    fn coverage(rungs: Rungs, style: Style, precision: f64, times: f64, trials: u64) -> f64 {
        share(trials, |dice| {
            let height = dice.between(-5.0, f64::from(rungs.top) + 3.0);
            let found = climbed(rungs, height, style, precision, dice).height().unwrap();
            found.allows(found.value + (height - found.value) / times)
        })
    }

    #[test]
    fn the_interval_holds_the_true_rank() {
        for version in [1, 2] {
            let held = coverage(ladder(version, 19), PLAIN, 1.0, 1.0, 1000);
            assert_covers(held, &format!("19x19, version {version}"));
        }
    }

    #[test]
    fn no_run_ends_with_an_open_interval_while_there_are_rungs_beyond_it() {
        let closed = share(1000, |dice| {
            let found = climbed(ladder(2, 19), dice.between(0.0, 22.0), PLAIN, 3.0, dice);
            found.height().unwrap().bound.is_none()
        });
        assert_eq!(closed, 1.0);
    }

    #[test]
    fn luck_ends_no_run_far_from_the_truth_where_a_rank_decides_few_games() {
        for version in [1, 2] {
            assert!(coverage(ladder(version, 9), PLAIN, 3.0, 2.0, 1000) >= 0.997, "{version}");
        }
    }

    #[test]
    #[ignore = "the figures of docs/rank.md"]
    fn the_interval_holds_on_other_boards_and_for_other_styles() {
        let [large, small] = [19, 9].map(|lines| ladder(2, lines));
        for (rungs, style, precision) in [
            (large, PLAIN, 1.5),
            (large, PLAIN, 3.0),
            (large, PLAIN, 0.75),
            (large, Style { stone: 0.8, ..PLAIN }, 1.5),
            (large, Style { slope: 0.5, ..PLAIN }, 1.5),
            (large, Style { slope: 1.4, ..PLAIN }, 1.5),
            (small, PLAIN, 2.0),
        ] {
            let case = format!("{} lines, {style:?}, to {precision}", rungs.lines);
            assert_covers(coverage(rungs, style, precision, 1.0, 10_000), &case);
        }
    }

    #[test]
    fn any_height_is_found_without_a_guess_and_none_is_made_up_beyond_reach() {
        let found = |height| {
            climbed(ladder(2, 19), height, PLAIN, 2.0, &mut Dice::new(1)).height().unwrap()
        };
        for height in [-55.0, -20.0, 0.0, 27.0] {
            assert!((found(height).value - height).abs() < 4.0, "{:?}", found(height));
        }
        assert_eq!((found(60.0).bound, found(60.0).value), (Some(Bound::Lower), 33.65));
        assert_eq!(found(-200.0).bound, Some(Bound::Upper));
    }

    #[test]
    fn a_round_mixes_even_and_handicap_games_unless_higher_rungs_cost_more() {
        let round = |height| climbed(ladder(2, 19), height, PLAIN, 1.0, &mut Dice::new(2)).next(4);
        let [below, above, gives, takes] = round(8.0)[..] else { panic!() };
        assert!(below.advantage == 0.0 && above.advantage == 0.0 && below.rung < above.rung);
        assert!(gives.rung == takes.rung && gives.advantage * takes.advantage < 0.0);
        assert!(round(20.0).iter().all(|step| (step.rung - 20).abs() <= 1));
    }
}
