//! A player's rank among people, from the marks of its moves.
//!
//! A game's *mark* is the mean of its moves'. It is the usual mark of the player's rank, plus the
//! player's style, which all its games share, plus the game's luck. So the games are added up first, and
//! the prior is applied once. results/people has the fit. Ranks are counted above 20 kyu.

mod fitted;
#[cfg(test)]
mod tests;

use oteai_core::Size;

use crate::{Bound, Estimate};

/// A side with fewer moves than this was not in the fit.
pub const LEAST_MOVES: u32 = 5;
/// The ranks at which the curves are given, from 30 kyu to 9 dan. They are straight in between.
const KNOTS: [f64; 7] = [-10.0, -2.0, 6.0, 12.0, 18.0, 23.0, 28.0];
/// The ranks are tried in steps of this.
const STEP: f64 = 0.05;
/// People stray from their ranks more often than a normal curve says. So a 95% interval takes in this
/// share of that curve's chances.
const TAKEN_IN: f64 = 0.98;
/// A program's moves mislead by this many ranks more than a person's, as a standard deviation.
pub const PROGRAM_STYLE: f64 = 4.5;
/// So many standard deviations from people's surprise make a player unlike them.
const UNLIKE: f64 = 2.5;
/// A mark so many standard deviations past an end of the scale is off it.
const OFF_THE_SCALE: f64 = 2.5;
/// The marks have learned only people's moves, and are far too kind to aimless ones. Hardly one game of people's in a
/// hundred has a surprise of 1, and `random` has 4 or 5. So a surprise beyond the first figure costs the second, in marks a nat.
const AIMLESS: (f64, f64) = (1.5, 20.0);

type Curve = [f64; KNOTS.len()];

/// What was fitted on one board.
#[derive(Debug)]
pub struct Scale {
    server: &'static str,
    /// The usual mark of each rank.
    marks: Curve,
    /// The standard deviations of a player's style, and of the luck of a very long game.
    style: Curve,
    luck: Curve,
    /// A game of so many moves of one side tells half as much as that.
    half_a_game: f64,
    /// The logarithm of how common each rank is.
    prior: Curve,
    /// People's surprise at the mark 0, its slope, and the standard deviations of a player's and a move's.
    surprise: [f64; 4],
}

impl Scale {
    /// There is one for 9x9 and one for 19x19.
    pub fn of(size: Size) -> Option<&'static Scale> {
        match size.get() {
            9 => Some(&fitted::SMALL),
            19 => Some(&fitted::LARGE),
            _ => None,
        }
    }

    /// The server whose ranks it follows.
    pub fn server(&self) -> &'static str {
        self.server
    }
}

/// The ends count as going on for half a rank.
fn along(curve: &Curve, rank: f64) -> f64 {
    let above = KNOTS.partition_point(|&knot| knot < rank).clamp(1, KNOTS.len() - 1);
    let way = (rank - KNOTS[above - 1]) / (KNOTS[above] - KNOTS[above - 1]);
    curve[above - 1] + way * (curve[above] - curve[above - 1])
}

/// One player's games on one board.
#[derive(Clone, Debug)]
pub struct Evidence {
    scale: &'static Scale,
    /// How many very long games they are worth, and their marks times that.
    worth: f64,
    marks: f64,
    moves: u64,
    /// Summed over the moves.
    surprise: f64,
}

impl Evidence {
    /// Of no game.
    pub fn new(scale: &'static Scale) -> Evidence {
        Evidence { scale, worth: 0.0, marks: 0.0, moves: 0, surprise: 0.0 }
    }

    /// Adds one side of a game: its moves, and their mean mark and surprise.
    pub fn add(&mut self, moves: u32, mark: f64, surprise: f64) {
        let worth = f64::from(moves) / (f64::from(moves) + self.scale.half_a_game);
        (self.worth, self.marks) = (self.worth + worth, self.marks + worth * mark);
        self.moves += u64::from(moves);
        self.surprise += f64::from(moves) * surprise;
    }

    /// The moves so far.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Whether its moves are far harder or far easier to foresee than those of people with its marks.
    pub fn is_unlike_people(&self) -> bool {
        let ([start, slope, of_player, of_move], moves) = (self.scale.surprise, self.moves as f64);
        let miss = self.surprise / moves - (start + slope * self.marks / self.worth);
        miss.abs() > UNLIKE * of_player.hypot(of_move / moves.sqrt())
    }

    /// The mean of the ranks that are possible, and the shortest 95% interval. There is
    /// none without a move. A program gets a wider one, and no prior.
    pub fn rank(&self, is_program: bool) -> Option<Estimate> {
        let (scale, [lowest, .., highest]) = (self.scale, KNOTS);
        let surprise = (self.moves > 0).then(|| self.surprise / self.moves as f64)?;
        let mark = self.marks / self.worth - AIMLESS.1 * (surprise - AIMLESS.0).max(0.0);
        let [bottom, top] = [lowest, highest].map(|it| along(&scale.marks, it));
        let odd =
            if is_program { PROGRAM_STYLE * (top - bottom) / (highest - lowest) } else { 0.0 };
        let spread = |rank: f64| {
            along(&scale.style, rank).hypot(along(&scale.luck, rank) / self.worth.sqrt()).hypot(odd)
        };
        let least = bottom - OFF_THE_SCALE * spread(lowest);
        let most = top + OFF_THE_SCALE * spread(highest);
        let density = |rank: f64| {
            let miss = (mark.clamp(least, most) - along(&scale.marks, rank)) / spread(rank);
            let prior = if is_program { 0.0 } else { along(&scale.prior, rank) };
            (prior - 0.5 * miss * miss).exp() / spread(rank)
        };
        let steps = ((highest - lowest + 1.0) / STEP).round() as u32;
        let ranks = (0..steps).map(|step| lowest - 0.5 + (f64::from(step) + 0.5) * STEP);
        let mut chances = Vec::from_iter(ranks.map(|rank| (rank, density(rank))));
        let total: f64 = chances.iter().map(|it| it.1).sum();
        let value = chances.iter().map(|(rank, chance)| rank * chance).sum::<f64>() / total;

        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut held, mut low, mut high) = (0.0, value, value);
        for (rank, chance) in chances {
            if held < TAKEN_IN * total {
                (held, low, high) = (held + chance, low.min(rank), high.max(rank));
            }
        }
        Some(Estimate { value, low, high, bound: Bound::from_ends(mark >= least, mark <= most) })
    }
}
