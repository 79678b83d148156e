//! The search and the curve, on simulated pairs whose gap is known.

use super::*;
use crate::stats::{
    Bound, Estimate,
    distribution::normal_below,
    logistic::sigmoid,
    simulation::{Dice, assert_covers, share},
};

const BOARD: Search = Search { least: -8.5, start: 0.0, most: 8.5 };
/// Handicaps of 0 to 9 stones: an even game, and then no komi.
const GRID: [f64; 10] = [0.0, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5];
const ROUND: u64 = 4;
const PRECISION: f64 = 0.25;

/// True win curves. All pass through a half at the gap, and as steeply as the logistic one.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Logistic,
    Normal,
    /// Gumbel's: quick to reach certain wins, slow to reach certain losses.
    Skewed,
    /// Cauchy's: upsets stay common however large the advantage.
    HeavyTailed,
    /// One game in ten is decided by a coin.
    Erratic,
}

const SHAPES: [Shape; 5] =
    [Shape::Logistic, Shape::Normal, Shape::Skewed, Shape::HeavyTailed, Shape::Erratic];

#[derive(Clone, Copy)]
struct Pair {
    shape: Shape,
    slope: f64,
    gap: f64,
}

impl Pair {
    fn random(shape: Shape, slope: f64, dice: &mut Dice) -> Pair {
        Pair { shape, slope, gap: dice.between(0.5, 8.0) }
    }

    fn play(&self, advantage: f64, levels: &mut Levels, dice: &mut Dice) {
        use std::f64::consts::{LN_2, PI, TAU};
        // Komi comes in half points, of which a stone has 28.
        let advantage = (advantage * 28.0).round() / 28.0;
        let t = self.slope * (advantage - self.gap);
        let chance = match self.shape {
            Shape::Logistic => sigmoid(t),
            Shape::Normal => normal_below(t * TAU.sqrt() / 4.0),
            Shape::Skewed => 1.0 - (-LN_2 * (t / (2.0 * LN_2)).exp()).exp(),
            Shape::HeavyTailed => 0.5 + (t * PI / 4.0).atan() / PI,
            Shape::Erratic => 0.05 + 0.9 * sigmoid(t / 0.9),
        };
        levels.add(advantage, dice.game(chance));
    }

    /// The result of a whole search, and its games.
    fn search(&self, budget: u64, dice: &mut Dice) -> (Estimate, u64) {
        let mut levels = Levels::default();
        loop {
            let (curve, games) = (levels.fit(), levels.games());
            if let Some(curve) = &curve
                && (games >= budget || BOARD.is_done(&levels, curve, PRECISION))
            {
                return (curve.even_point(), games);
            }
            for advantage in BOARD.next(curve.as_ref(), Search::round_size(games, ROUND)) {
                self.play(advantage, &mut levels, dice);
            }
        }
    }

    /// The games that the grid needs. It is read by the plain logistic fit, which is true here and
    /// gives it the narrowest interval.
    fn grid_games(&self, dice: &mut Dice) -> u64 {
        let mut levels = Levels::default();
        let precise = |curve: Curve| {
            curve.least_margin() <= PRECISION && curve.plain_interval().margin() <= PRECISION
        };
        while !levels.fit_whole().is_some_and(precise) {
            GRID.iter().for_each(|&advantage| self.play(advantage, &mut levels, dice));
        }
        levels.games()
    }
}

fn coverage(shape: Shape, slope: f64, budget: u64, trials: u64) -> f64 {
    share(trials, |dice| {
        let pair = Pair::random(shape, slope, dice);
        pair.search(budget, dice).0.allows(pair.gap)
    })
}

/// The mean games of the search and of the grid.
fn games_needed(slope: f64, trials: u64) -> (f64, f64) {
    let (mut search, mut grid) = (0, 0);
    for dice in &mut (0..trials).map(Dice::new) {
        let mut dice = dice;
        let pair = Pair::random(Shape::Logistic, slope, &mut dice);
        search += pair.search(u64::MAX, &mut dice).1;
        grid += pair.grid_games(&mut dice);
    }
    (search as f64 / trials as f64, grid as f64 / trials as f64)
}

#[test]
#[ignore = "scratch"]
fn scratch() {
    for slope in [1.0, 1.5, 2.0, 3.0] {
        let (search, grid) = games_needed(slope, 300);
        print!("slope {slope}: {search:.0} / {grid:.0} = {:.3};", search / grid);
        for shape in [Shape::Logistic, Shape::Skewed, Shape::HeavyTailed] {
            if slope != 1.5 {
                print!(" {shape:?} {:.3}", coverage(shape, slope, 5000, 1000));
            }
        }
        println!();
    }
}
