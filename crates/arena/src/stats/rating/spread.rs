//! How far the fitted values may be from the truth, given draws and shared openings.

use std::collections::BTreeMap;

use super::design::Design;
use crate::stats::{
    Estimate, Score,
    distribution::{Z95, student_95},
    linalg::Matrix,
    logistic::sigmoid,
    tally::Shared,
};

/// With fewer openings than this, their scatter says too little about itself.
pub(super) const FEWEST_OPENINGS: u64 = 5;

#[derive(Clone, Debug)]
pub(super) struct Spread {
    pub(super) coefficients: Vec<f64>,
    /// The covariance if every game is independent.
    independent: Matrix,
    openings: Option<ByOpening>,
}

#[derive(Clone, Debug)]
struct ByOpening {
    /// The covariance from the scatter between openings: the cluster-robust sandwich.
    observed: Matrix,
    /// The covariance if a pairing always ends the same way from the same opening.
    worst: Matrix,
    /// For each column, the openings and the lone games that bear on it.
    evidence: Vec<u64>,
}

pub(super) fn log_odds(coefficients: &[f64], row: &[(usize, f64)]) -> f64 {
    row.iter().map(|&(column, amount)| coefficients[column] * amount).sum()
}

impl Spread {
    pub(super) fn new(design: &mut Design, shared: &[Shared]) -> Spread {
        let (coefficients, mut inverse) = design.fit();
        for column in (0..design.columns()).filter(|&column| !design.is_free(column)) {
            inverse[(column, column)] = 0.0;
        }
        // Each covariance is the plain one, corrected by how far the scores' variance departs
        // from that of independent wins and losses.
        let corrected = |excess: Matrix| {
            let mut covariance = inverse.sandwich(&excess.mirrored());
            covariance += &inverse;
            covariance
        };
        let mut excess = Matrix::zeros(design.columns());
        design.each_cell(|_, row, score| {
            let chance = sigmoid(log_odds(&coefficients, row));
            let plain = score.games() as f64 * chance * (1.0 - chance);
            excess.add_outer(row, score.variance(chance) - plain);
        });
        let openings = (!shared.is_empty()).then(|| {
            let ByOpening { observed, worst, evidence } = excesses(design, &coefficients, shared);
            ByOpening { observed: corrected(observed), worst: corrected(worst), evidence }
        });
        let draws = design.tally.cells().iter().any(|(_, score)| score.draws > 0);
        let independent = if draws { corrected(excess) } else { inverse };
        Spread { coefficients, independent, openings }
    }

    /// A weighted sum of coefficients, in log odds. `about` names the columns that it is chiefly
    /// about: the one with the fewest openings sets the allowance for a small sample.
    pub(super) fn estimate(&self, weights: &[(usize, f64)], about: &[usize]) -> Estimate {
        let variance = |covariance: &Matrix| covariance.form(weights, weights).max(0.0);
        let independent = variance(&self.independent);
        let margin = self.openings.as_ref().map_or(Z95 * independent.sqrt(), |openings| {
            let count = about.iter().map(|&column| openings.evidence[column]).min().unwrap_or(0);
            if count < FEWEST_OPENINGS {
                return student_95(4.0) * variance(&openings.worst).sqrt();
            }
            let count = count as f64;
            let observed = variance(&openings.observed) * count / (count - 1.0);
            // A small scatter may be luck, so it is believed only as the openings add up.
            let cautious = (observed * count + independent * 4.0) / (count + 4.0);
            student_95(count - 1.0) * observed.max(cautious).sqrt()
        });
        Estimate::around(log_odds(&self.coefficients, weights), margin)
    }
}

/// The fillings of the two sandwiches, less the plain variance.
fn excesses(design: &Design, coefficients: &[f64], shared: &[Shared]) -> ByOpening {
    let zeros = Matrix::zeros(design.columns());
    let (mut observed, mut worst) = (zeros.clone(), zeros);
    let mut evidence = vec![0; design.columns()];
    let mut last_opening = vec![None; design.columns()];
    let cells = design.tally.cells();
    // For each cell, its games from openings, the draws among them, and the sum of squared repeats.
    let mut opened = vec![(0, 0, 0.0); cells.len()];
    let mut row = Vec::new();
    let bearing = |cell: usize, row: &[(usize, f64)]| {
        let players = [cells[cell].0.black as usize, cells[cell].0.white as usize];
        let terms = row.iter().map(|entry| entry.0).filter(move |c| !players.contains(c));
        players.into_iter().chain(terms).collect::<Vec<_>>()
    };
    for opening in shared.chunk_by(|a, b| a.opening == b.opening) {
        let mut surprise: BTreeMap<usize, f64> = BTreeMap::new();
        for entry in opening.iter().filter(|e| design.within_circle(&cells[e.cell as usize].0)) {
            let (cell, games) = (entry.cell as usize, f64::from(entry.games));
            design.features(&cells[cell].0, &mut row);
            let expected = games * sigmoid(log_odds(coefficients, &row));
            for &(column, amount) in &row {
                *surprise.entry(column).or_default() +=
                    amount * (f64::from(entry.half_points) / 2.0 - expected);
            }
            for column in bearing(cell, &row) {
                let new = last_opening[column].replace(entry.opening) != Some(entry.opening);
                evidence[column] += u64::from(new);
            }
            opened[cell].0 += u64::from(entry.games);
            opened[cell].1 += u64::from(entry.draws);
            opened[cell].2 += games * games;
        }
        observed.add_outer(&Vec::from_iter(surprise), 1.0);
    }
    design.each_cell(|cell, row, score| {
        let (games, draws, repeats) = opened[cell];
        let (alone, draws) = (score.games() - games, score.draws - draws);
        let chance = sigmoid(log_odds(coefficients, row));
        let each = chance * (1.0 - chance);
        // Only the counts of games and draws matter to the variance.
        let lone = Score { wins: alone - draws, draws, losses: 0 }.variance(chance);
        observed.add_outer(row, lone - score.games() as f64 * each);
        worst.add_outer(row, (repeats - games as f64) * each);
        bearing(cell, row).into_iter().for_each(|column| evidence[column] += alone);
    });
    ByOpening { observed, worst, evidence }
}
