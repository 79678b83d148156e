//! How far the fitted values may be from the truth, given draws and shared openings.

use std::collections::BTreeMap;

use super::design::Design;
use crate::covariance::{Covariance, Noise};
use crate::{
    Estimate, Score,
    distribution::{Z95, student_95},
    linalg::along,
    logistic::sigmoid,
    tally::Shared,
};

/// With fewer openings than this, their scatter says too little about itself.
pub const FEWEST_OPENINGS: u64 = 5;

#[derive(Clone, Debug)]
pub(super) struct Spread {
    pub(super) coefficients: Vec<f64>,
    /// If every game is independent. With openings two more follow: that from the scatter between
    /// openings (the cluster-robust sandwich), and, if anyone has few, that which results if a
    /// pairing always ends the same way from the same opening.
    covariances: Vec<Covariance>,
    /// For each column, the openings and the lone games that bear on it.
    evidence: Vec<u64>,
    /// For each of those counts, the standard errors in half an interval.
    allowances: BTreeMap<u64, f64>,
}

impl Spread {
    pub(super) fn new(design: &mut Design, shared: &[Shared], most_exact: usize) -> Spread {
        let fit = design.fit();
        let (design, coefficients) = (&*design, fit.coefficients);
        // `variance` gets a cell, Black's score in it, and Black's fitted chance.
        let covariance = |mut noise: Noise, variance: &dyn Fn(usize, Score, f64) -> f64| {
            design.each_cell(|cell, row, score| {
                noise.add(row, variance(cell, score, sigmoid(along(row, &coefficients))));
            });
            for column in (0..design.columns()).filter(|&column| design.free[column]) {
                noise.add(&[(column, 1.0)], design.priors[column].deviation.powi(-2));
            }
            Covariance::new(&fit.precision, &noise, most_exact)
        };
        let mut covariances =
            vec![covariance(Noise::default(), &|_, score, chance| score.variance(chance))];
        if shared.is_empty() {
            let (evidence, allowances) = Default::default();
            return Spread { coefficients, covariances, evidence, allowances };
        }
        let Openings { surprises, cells, evidence } = Openings::new(design, &coefficients, shared);
        covariances.push(covariance(surprises, &|cell, score, chance| {
            let (alone, draws) =
                (score.games() - cells[cell].games, score.draws - cells[cell].draws);
            // Only the counts of games and draws matter to the variance.
            Score { wins: alone - draws, draws, losses: 0 }.variance(chance)
        }));
        if evidence.iter().any(|count| (1..FEWEST_OPENINGS).contains(count)) {
            covariances.push(covariance(Noise::default(), &|cell, score, chance| {
                let alone = (score.games() - cells[cell].games) as f64;
                (alone + cells[cell].squares) * chance * (1.0 - chance)
            }));
        }
        let mut allowances = BTreeMap::new();
        for &count in &evidence {
            allowances
                .entry(count)
                .or_insert_with(|| student_95(count.max(FEWEST_OPENINGS) as f64 - 1.0));
        }
        Spread { coefficients, covariances, evidence, allowances }
    }

    /// A weighted sum of coefficients, in log odds.
    pub(super) fn estimate(&self, weights: &[(usize, f64)]) -> Estimate {
        let about = weights.iter().map(|&(column, _)| column);
        let margin = self.margin(about, |which| self.covariances[which].of(weights));
        Estimate::around(along(weights, &self.coefficients), margin)
    }

    /// Each of these players less the mean of them all, in log odds.
    pub(super) fn centred(&self, members: &[usize]) -> Vec<Estimate> {
        let mean =
            members.iter().map(|&it| self.coefficients[it]).sum::<f64>() / members.len() as f64;
        let variances: Vec<_> = self.covariances.iter().map(|it| it.centred(members)).collect();
        let estimate = |(place, &member): (usize, &usize)| {
            let margin = self.margin([member].into_iter(), |which| variances[which][place]);
            Estimate::around(self.coefficients[member] - mean, margin)
        };
        members.iter().enumerate().map(estimate).collect()
    }

    /// Half the interval of a figure that has this variance under each of the covariances. Of the
    /// columns that it is `about`, the one with the fewest openings sets the allowance for a small
    /// sample.
    fn margin(&self, about: impl Iterator<Item = usize>, variance: impl Fn(usize) -> f64) -> f64 {
        if self.covariances.len() == 1 {
            return Z95 * variance(0).sqrt();
        }
        let count = about.map(|column| self.evidence[column]).min().unwrap_or(0);
        let allowance = self.allowances[&count];
        if count < FEWEST_OPENINGS {
            return allowance * variance(self.covariances.len() - 1).sqrt();
        }
        let count = count as f64;
        let observed = variance(1) * count / (count - 1.0);
        // A small scatter may be luck, so it is believed only as the openings add up.
        let cautious = (observed * count + variance(0) * 4.0) / (count + 4.0);
        allowance * observed.max(cautious).sqrt()
    }
}

/// What the games from openings add up to.
struct Openings {
    /// For each opening, how far its scores were from the fitted ones.
    surprises: Noise,
    cells: Vec<Opened>,
    evidence: Vec<u64>,
}

/// The games of one cell that began from an opening.
#[derive(Clone, Copy, Default)]
struct Opened {
    games: u64,
    draws: u64,
    /// The sum over openings of the squared number of games.
    squares: f64,
}

impl Openings {
    fn new(design: &Design, coefficients: &[f64], shared: &[Shared]) -> Openings {
        let cells = &design.tally.cells;
        let (mut surprises, mut opened) = (Noise::default(), vec![Opened::default(); cells.len()]);
        let mut evidence = vec![0; design.columns()];
        let mut last_opening = vec![None; design.columns()];
        let mut row = Vec::new();
        let bearing = |cell: usize, row: &[(usize, f64)]| {
            let players = [cells[cell].0.black as usize, cells[cell].0.white as usize];
            let terms = row.iter().map(|entry| entry.0).filter(move |c| !players.contains(c));
            players.into_iter().chain(terms).collect::<Vec<_>>()
        };
        for opening in shared.chunk_by(|a, b| a.opening == b.opening) {
            let mut surprise: BTreeMap<usize, f64> = BTreeMap::new();
            for entry in
                opening.iter().filter(|e| design.components.hold(&cells[e.cell as usize].0))
            {
                let (cell, games) = (entry.cell as usize, f64::from(entry.games));
                design.features(&cells[cell].0, &mut row);
                let expected = games * sigmoid(along(&row, coefficients));
                for &(column, amount) in &row {
                    *surprise.entry(column).or_default() +=
                        amount * (f64::from(entry.half_points) / 2.0 - expected);
                }
                for column in bearing(cell, &row) {
                    let new = last_opening[column].replace(entry.opening) != Some(entry.opening);
                    evidence[column] += u64::from(new);
                }
                opened[cell].games += u64::from(entry.games);
                opened[cell].draws += u64::from(entry.draws);
                opened[cell].squares += games * games;
            }
            surprises.add(&Vec::from_iter(surprise), 1.0);
        }
        design.each_cell(|cell, row, score| {
            let alone = score.games() - opened[cell].games;
            bearing(cell, row).into_iter().for_each(|column| evidence[column] += alone);
        });
        Openings { surprises, cells: opened, evidence }
    }
}
