//! All the players and boards at once.
//!
//! Each round works out every player's [`Course`] given the others. Moving each to its own answer
//! would take thousands of rounds to shift a whole group, so the moves are solved for together, as in
//! Newton's method. The same equations give the errors that players share.

use super::course::{Course, Evidence, Likelihoods, Shares};
use super::layout::{Claim, Game, Layout};
use crate::covariance::{Covariance, Noise};
use crate::linalg::Curvature;
use crate::logistic::sigmoid;
use crate::sparse::Sparse;
use crate::worth::{self, Worth};

const MOST_ROUNDS: usize = 100;
/// The rounds in which the ranks find their places, before anything else is learnt from them.
const FIRST_ROUNDS: usize = 3;
/// The fit is done when no rank moves further in a round, but for one in so many.
const SETTLED: f64 = 0.01;
const STRAGGLERS: usize = 500;
const MOST_EXACT: usize = 600;
/// The deviation of the error that all implied ranks share.
const SHIFT_DOUBT: f64 = 6.0;

/// The columns of a board. The first three are logarithms of multiples of the measured [`Worth`].
#[derive(Clone, Copy)]
pub(super) enum Term {
    Elo,
    Stone,
    Point,
    /// Black's edge in an even game, in points.
    Edge,
}
const TERMS: usize = 4;

pub(super) struct Fit<'a> {
    layout: &'a Layout,
    /// The ranks, then each board's terms, and last the shift of the implied ranks.
    pub(super) values: Vec<f64>,
    /// The mean and the deviation of each value after the ranks.
    priors: Vec<(f64, f64)>,
    /// Of each rank, as its own course has it.
    variances: Vec<f64>,
    shares: Shares,
}

/// Linear equations for the next move. `noise` is kept only for the last.
struct Equations {
    curvature: Sparse,
    right: Vec<f64>,
    noise: Option<Noise>,
}

impl Equations {
    fn add(&mut self, row: &[(usize, f64)], weight: f64, pull: f64) {
        self.curvature.add(row, weight);
        row.iter().for_each(|&(column, amount)| self.right[column] += amount * pull);
        self.noise.iter_mut().for_each(|noise| noise.add(row, weight));
    }
}

/// A player's course, and the variances that the equations would give it if the others were known.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&Course, &mut dyn Iterator<Item = f64>);

impl<'a> Fit<'a> {
    pub(super) fn of(layout: &'a Layout) -> (Fit<'a>, Covariance) {
        let mut fit = Fit::start(layout);
        let (ranks, terms) = (layout.moments.len(), fit.priors.len());
        let games = layout.games.iter().map(|it| (it.columns[0] as u32, it.columns[1] as u32, 1.0));
        let steps = layout.tracks.iter().flat_map(|it| it.columns.start as u32..it.last() as u32);
        let zero = Sparse::zeros(ranks, terms, games.chain(steps.map(|it| (it, it + 1, 100.0))));
        let zero = zero.chained();
        // A value that swings to and fro takes ever shorter steps.
        let mut strides = vec![(1.0, 0.0); fit.values.len()];
        for round in 0..MOST_ROUNDS {
            let (mut equations, likelihoods) = fit.equations(zero.clone(), None);
            if round < FIRST_ROUNDS {
                let columns = (0..layout.boards.len()).map(|it| fit.column(it, Term::Elo));
                columns.for_each(|column| equations.add(&[(column, 1.0)], 1e9, 0.0));
            } else {
                (0..10).for_each(|_| fit.shares.learn(&likelihoods));
            }
            let moves = equations.curvature.factor().solve(&equations.right, 1e-2);
            let mut moving = 0;
            for (column, (step, (stride, before))) in
                moves.into_iter().zip(&mut strides).enumerate()
            {
                let unit = if (ranks..ranks + terms - 1).contains(&column) { 0.1 } else { 1.0 };
                let step = step.clamp(-4.0 * unit, 4.0 * unit);
                *stride = f64::min(*stride * if step * *before < 0.0 { 0.6 } else { 1.2 }, 1.0);
                fit.values[column] += *stride * step;
                *before = step;
                moving += usize::from((*stride * step).abs() > SETTLED * unit);
            }
            if moving <= ranks / STRAGGLERS && round > FIRST_ROUNDS {
                break;
            }
        }
        let Equations { curvature, noise, .. } = fit.equations(zero, Some(Noise::default())).0;
        (fit, Covariance::new(&curvature.factor(), &noise.unwrap_or_default(), MOST_EXACT))
    }

    fn start(layout: &'a Layout) -> Fit<'a> {
        let claims = layout.tracks.iter().flat_map(|it| it.claim.rank()).count();
        // With no rank at all, only differences are found.
        let shift = (0.0, if claims == 0 { 0.1 } else { SHIFT_DOUBT });
        let doubts = |&lines: &u8| {
            // Unless declared ranks say otherwise, a stone on 19x19 is what a rank means.
            let is_unit = lines == 19 && claims < 2;
            let stone = if is_unit { 0.001 } else { worth::stone_doubt(lines) };
            [worth::ELO_DOUBT, stone, worth::POINT_DOUBT, worth::EDGE_DOUBT].map(|it| (0.0, it))
        };
        let priors = Vec::from_iter(layout.boards.iter().flat_map(doubts).chain([shift]));
        let ranks = layout.moments.iter().map(|moment| {
            let (Claim::Anchor(rank) | Claim::Declared(rank) | Claim::Implied(rank)) =
                layout.tracks[moment.track].claim;
            moment.declared.unwrap_or(rank)
        });
        let values = ranks.chain(priors.iter().map(|it| it.0)).collect();
        let variances = vec![1.0; layout.moments.len()];
        Fit { layout, values, priors, variances, shares: Shares::prior() }
    }

    pub(super) fn column(&self, board: usize, term: Term) -> usize {
        self.layout.moments.len() + TERMS * board + term as usize
    }

    pub(super) fn worth(&self, board: usize) -> Worth {
        let Worth { stone, point, elo } = Worth::on(self.layout.boards[board]);
        let times = |term| self.values[self.column(board, term)].exp();
        let (stone, point) = (stone * times(Term::Stone), point * times(Term::Point));
        Worth { stone, point, elo: elo * times(Term::Elo) }
    }

    /// A game's log odds, and how they change with each value. The Elo of a rank depends on the
    /// players' level, but the result is not taken as news of that level.
    fn row(&self, game: &Game, worth: &Worth) -> (f64, [(usize, f64); 6]) {
        let ([black, white], column) = (game.columns, |term| self.column(game.board, term));
        let slope = worth.slope((self.values[black] + self.values[white]) / 2.0);
        let stones = slope * worth.stone * game.advantage.stones;
        let points =
            slope * worth.point * (game.advantage.points + self.values[column(Term::Edge)]);
        let log_odds = slope * (self.values[black] - self.values[white]) + stones + points;
        let mut row = [
            (black, slope),
            (white, -slope),
            (column(Term::Elo), log_odds),
            (column(Term::Stone), stones),
            (column(Term::Point), points),
            (column(Term::Edge), slope * worth.point),
        ];
        row[..2].sort_by_key(|it| it.0);
        (log_odds, row)
    }

    /// What the games say of each rank. `visit` is shown each game's row, weight and surprise.
    fn evidence(&self, mut visit: impl FnMut(&Game, &[(usize, f64)], f64, f64)) -> Vec<Evidence> {
        let Layout { moments, tracks, boards, .. } = self.layout;
        let worths = Vec::from_iter((0..boards.len()).map(|board| self.worth(board)));
        let mut evidence = vec![Evidence::default(); moments.len()];
        // Games against one opponent can tell no more than is known of that opponent.
        let mut told = vec![(0.0, 0.0); tracks.len()];
        for games in self.layout.pairs() {
            let mut together = 0.0;
            for game in games {
                let (log_odds, row) = self.row(game, &worths[game.board]);
                let chance = sigmoid(log_odds);
                let (weight, surprise) = (chance * (1.0 - chance), game.points - chance);
                for &(column, slope) in &row[..2] {
                    evidence[column].pull += slope * surprise;
                    evidence[column].precision += weight * slope * slope;
                }
                together += weight * row[0].1 * row[0].1;
                visit(game, &row, weight, surprise);
            }
            let [black, white] = games[0].columns;
            for (own, other) in [(black, white), (white, black)] {
                let (kept, all) = &mut told[moments[own].track];
                *kept += together / (1.0 + together * self.variances[other]);
                *all += together;
            }
        }
        for (it, moment) in evidence.iter_mut().zip(moments) {
            let (kept, all) = told[moment.track];
            it.precision *= if all > 0.0 { kept / all } else { 1.0 };
        }
        evidence
    }

    fn course(&self, track: usize, evidence: &[Evidence]) -> Course {
        let (track, shift) = (&self.layout.tracks[track], self.values[self.values.len() - 1]);
        let (ranks, own) = (&self.values[track.columns.clone()], &evidence[track.columns.clone()]);
        Course::new((self.layout, track), ranks, own, shift, &self.shares)
    }

    /// Shows each player's course in turn.
    pub(super) fn courses(&self, visit: Visit) {
        let evidence = self.evidence(|_, _, _, _| {});
        for (place, track) in self.layout.tracks.iter().enumerate() {
            let (course, own) = (self.course(place, &evidence), &evidence[track.columns.clone()]);
            visit(&course, &mut course.nearest_walk(own).variances(own));
        }
    }

    fn equations(&mut self, zero: Sparse, noise: Option<Noise>) -> (Equations, Vec<Likelihoods>) {
        let (layout, shift) = (self.layout, self.values.len() - 1);
        let mut equations = Equations { curvature: zero, right: vec![0.0; shift + 1], noise };
        // How much each rank has to do with each board's games.
        let mut on_boards = Vec::new();
        let evidence = self.evidence(|game, row, weight, surprise| {
            equations.add(row, weight, surprise);
            on_boards.extend(row[..2].iter().map(|it| (it.0, game.board, weight * it.1 * it.1)));
        });
        for ((mean, deviation), column) in self.priors.iter().zip(layout.moments.len()..) {
            let weight = deviation.powi(-2);
            equations.add(&[(column, 1.0)], weight, weight * (mean - self.values[column]));
        }
        let mut likelihoods = Vec::new();
        for (place, track) in layout.tracks.iter().enumerate() {
            let (course, own) = (self.course(place, &evidence), &evidence[track.columns.clone()]);
            let (walk, start) = (course.nearest_walk(own), track.columns.start);
            let found = Vec::from_iter((0..own.len()).map(|period| course.at(period)));
            // The pulls that would take this player alone to its own answer.
            for ((column, found), own) in track.columns.clone().zip(&found).zip(own) {
                equations.right[column] = own.precision * found.mean;
                self.variances[column] = found.variance;
            }
            for (at, step) in walk.steps.iter().enumerate() {
                let (row, weight) =
                    ([(start + at, -1.0), (start + at + 1, 1.0)], 1.0 / step.variance);
                equations.add(&row, weight, weight * (found[at + 1].mean - found[at].mean));
            }
            let (row, weight) =
                ([(track.claimed_at, 1.0), (shift, -1.0)], 1.0 / walk.claim.variance);
            let row = if track.claim.rank().is_none() { &row[..] } else { &row[..1] };
            equations.add(row, weight, weight * found[track.claimed_at - start].mean);
            equations.right[shift] += if row.len() == 2 { course.pull_on_claim() } else { 0.0 };
            likelihoods.push(course.likelihoods);
        }
        // Ranks that are fitted to some games make those games look more decisive than they are.
        let mut sums = vec![0.0; layout.moments.len()];
        on_boards.iter().for_each(|&(column, _, precision)| sums[column] += precision);
        for (column, board, precision) in on_boards.into_iter().filter(|it| it.2 > 0.0) {
            let fitted = evidence[column].precision * self.variances[column];
            equations.right[self.column(board, Term::Elo)] -= fitted * precision / sums[column];
        }
        (equations, likelihoods)
    }
}
