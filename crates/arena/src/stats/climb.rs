//! Finding a player's rank: which rung to play next, with what advantage, and when to stop.
//!
//! A game's *opposition* is its rung's height, less the ranks that the player's advantage is worth.
//! The player's rank is the opposition against which it wins half its games. That is the even point
//! of a win curve, so `search` finds it.

use super::curve::{Curve, Levels};
use super::search::Search;
use super::{Estimate, Score};

/// The most ranks that one round goes beyond those played so far. High rungs are slow.
const STRIDE: f64 = 12.0;

/// An interval of one rank each way from fewer games than this is luck: no real curve is so steep.
const FEWEST_TO_A_RANK: f64 = 100.0;
const FEWEST: f64 = 60.0;

/// Each rung has a curve of its own, so one fits them less well than it fits a pair. From simulation.
const WIDENING: f64 = 1.04;

/// The opposition that the first round is spread over.
const FIRST: (f64, f64) = (-8.0, 20.0);

/// The rungs on one board, in ranks above 20 kyu.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rungs {
    pub(crate) bottom: i32,
    /// The highest that does not search, and so costs no more than those below it.
    pub(crate) cheap: i32,
    pub(crate) top: i32,
    pub(crate) ranks_per_stone: f64,
    /// The largest advantage, in stones.
    pub(crate) largest: f64,
}

/// A game to play. The advantage is in stones, and negative if the rung has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) rung: i32,
    pub(crate) advantage: f64,
}

/// One player's results.
pub(crate) struct Climb {
    rungs: Rungs,
    /// The rungs' results by opposition, since a curve must rise.
    pub(crate) levels: Levels,
}

impl Climb {
    pub(crate) fn new(rungs: Rungs) -> Climb {
        Climb { rungs, levels: Levels::new(true) }
    }

    fn opposition(&self, step: Step) -> f64 {
        f64::from(step.rung) - step.advantage * self.rungs.ranks_per_stone
    }

    pub(crate) fn add(&mut self, step: Step, score: Score) {
        self.levels.add(self.opposition(step), score.reversed());
    }

    /// All the opposition that there is.
    fn reach(&self) -> (f64, f64) {
        let Rungs { bottom, top, ranks_per_stone, largest, .. } = self.rungs;
        (f64::from(bottom) - largest * ranks_per_stone, f64::from(top) + largest * ranks_per_stone)
    }

    fn search(&self) -> Search {
        let (least, most) = self.reach();
        Search { least, start: FIRST.0, most }
    }

    /// The next round, of two games or more. After the first, they come in pairs, one below the estimate and one above. Every other
    /// pair has even games against those rungs, and the rest give and take stones against the rung
    /// in the middle. So an error in the worth of a stone cancels out.
    pub(crate) fn next(&self, games: u64) -> Vec<Step> {
        let (Rungs { bottom, cheap, top, ranks_per_stone, largest, .. }, curve) =
            (self.rungs, self.levels.fit());
        let rung = |height: f64| (height.round() as i32).clamp(bottom, top);
        let stones = |rung: i32, height: f64| (f64::from(rung) - height) / ranks_per_stone;
        let Some(Curve { played: (least, most), .. }) = curve else {
            let step = |game: u64| {
                let height = FIRST.0 + (FIRST.1 - FIRST.0) * game as f64 / (games - 1) as f64;
                let rung = rung(height).min(cheap);
                Step { rung, advantage: stones(rung, height.round()).max(-largest) }
            };
            return (0..games).map(step).collect();
        };
        let mut search = self.search();
        search.least = search.least.max(least - STRIDE);
        search.most = search.most.min(most + STRIDE);
        let mut steps = Vec::new();
        for (pair, number) in search.next(curve.as_ref(), games).chunks(2).zip(0..) {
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

    /// Whether the rank is known to within `precision`, or lies beyond reach.
    pub(crate) fn is_done(&self, precision: f64) -> bool {
        let fewest = (FEWEST_TO_A_RANK / precision.powi(2)).max(FEWEST);
        let wanted = if self.levels.games() as f64 >= fewest { precision / WIDENING } else { 0.0 };
        self.levels.fit().is_some_and(|curve| self.search().is_done(&self.levels, &curve, wanted))
    }

    /// The rank, in ranks above 20 kyu.
    pub(crate) fn height(&self) -> Option<Estimate> {
        let even = self.levels.fit()?.even_point();
        Some(even.plus(-even.value).times(WIDENING).plus(even.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Bound;
    use crate::stats::logistic::sigmoid;
    use crate::stats::simulation::{Dice, assert_covers, share};

    const LARGE: Rungs =
        Rungs { bottom: -60, cheap: 17, top: 23, ranks_per_stone: 1.0, largest: 8.5 };
    const SMALL: Rungs = Rungs { ranks_per_stone: 3.5, ..LARGE };

    /// A player of this height, to whom a stone is worth `stone` times what the climb takes it for.
    /// As between real rungs, a rank decides more games the higher it is.
    fn climbed(rungs: Rungs, height: f64, stone: f64, precision: f64, dice: &mut Dice) -> Climb {
        let mut climb = Climb::new(rungs);
        while !climb.is_done(precision) {
            for step in climb.next(Search::round_size(climb.levels.games(), 8)) {
                let lead =
                    height - f64::from(step.rung) + stone * step.advantage * rungs.ranks_per_stone;
                let slope = 0.3 * (0.015 * (height + f64::from(step.rung))).exp();
                climb.add(step, dice.game(sigmoid(slope * lead)));
            }
        }
        climb
    }

    fn coverage(rungs: Rungs, stone: f64, precision: f64, trials: u64) -> f64 {
        share(trials, |dice| {
            let height = dice.between(-5.0, 26.0);
            climbed(rungs, height, stone, precision, dice).height().unwrap().allows(height)
        })
    }

    #[test]
    fn the_interval_holds_the_true_rank() {
        assert_covers(coverage(LARGE, 1.0, 1.0, 1000), "19x19");
    }

    #[test]
    #[ignore = "the figures of docs/rank.md"]
    fn the_interval_holds_on_other_boards_and_when_a_stone_is_misjudged() {
        for (rungs, stone, precision) in [
            (LARGE, 1.0, 1.0),
            (LARGE, 1.0, 2.0),
            (LARGE, 1.0, 0.5),
            (LARGE, 0.8, 1.0),
            (SMALL, 1.0, 1.0),
        ] {
            let case =
                format!("{} ranks a stone, times {stone}, to {precision}", rungs.ranks_per_stone);
            assert_covers(coverage(rungs, stone, precision, 3000), &case);
        }
    }

    #[test]
    fn any_height_is_found_without_a_guess_and_none_is_made_up_beyond_reach() {
        let found = |height| climbed(LARGE, height, 1.0, 2.0, &mut Dice::new(1)).height().unwrap();
        for height in [-55.0, -20.0, 0.0, 27.0] {
            assert!((found(height).value - height).abs() < 4.0, "{:?}", found(height));
        }
        assert_eq!((found(60.0).bound, found(60.0).value), (Some(Bound::Lower), 31.5));
        assert_eq!(found(-200.0).bound, Some(Bound::Upper));
    }

    #[test]
    fn a_round_mixes_even_and_handicap_games_unless_higher_rungs_cost_more() {
        let round = |height| climbed(LARGE, height, 1.0, 1.0, &mut Dice::new(2)).next(4);
        let [below, above, gives, takes] = round(8.0)[..] else { panic!() };
        assert!(below.advantage == 0.0 && above.advantage == 0.0 && below.rung < above.rung);
        assert!(gives.rung == takes.rung && gives.advantage * takes.advantage < 0.0);
        assert!(round(20.0).iter().all(|step| (step.rung - 20).abs() <= 1));
    }
}
