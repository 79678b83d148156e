//! The covariance of the fitted values: `H⁻¹ N H⁻¹`, for the curvature `H` and the covariance `N` of
//! the scores' pull on each value.
//!
//! For a large field that matrix would not fit in memory. Then the noise is drawn at random many
//! times, and a variance is the scatter of the fits that result.

use nalgebra::{DMatrix, DVector};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::linalg::form;
use crate::sparse::{Lanes, Solver, factored};

/// Up to this many columns, the covariance is exact.
pub(crate) const MOST_EXACT: usize = 1000;
/// A standard error from this many draws is itself off by 3% at worst, as a standard error.
const DRAWS: usize = 512;
const LANES: usize = 16;

/// Independent sources of noise, each with its pull on some columns at one standard deviation.
#[derive(Default)]
pub(crate) struct Noise {
    pulls: Vec<(u32, f32)>,
    ends: Vec<usize>,
}

impl Noise {
    pub(crate) fn add(&mut self, row: &[(usize, f64)], variance: f64) {
        if variance > 0.0 {
            let pull = |&(column, amount): &(usize, f64)| {
                (column as u32, (amount * variance.sqrt()) as f32)
            };
            self.pulls.extend(row.iter().map(pull));
            self.ends.push(self.pulls.len());
        }
    }

    fn sources(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.pulls[start..end])
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Covariance {
    Exact(DMatrix<f64>),
    Drawn {
        /// A row a draw, and a column for each of the model's.
        errors: DMatrix<f32>,
        /// What the draws miss of the part of each column's variance that is known exactly: that
        /// which its own games cause. In a field that mixes well, that part is nearly all of it.
        corrections: Vec<f64>,
    },
}

impl Covariance {
    pub(crate) fn new(solver: &Solver, noise: &Noise, most_exact: usize) -> Covariance {
        let columns = solver.matrix.diagonal.len();
        if columns > most_exact {
            return Self::drawn(solver, noise);
        }
        let mut filling = DMatrix::zeros(columns, columns);
        for source in noise.sources() {
            for (&(one, left), &(other, right)) in
                source.iter().flat_map(|a| source.iter().map(move |b| (a, b)))
            {
                filling[(one as usize, other as usize)] += f64::from(left) * f64::from(right);
            }
        }
        let inverse = factored(solver.matrix.dense()).inverse();
        Covariance::Exact(&inverse * filling * &inverse)
    }

    fn drawn(solver: &Solver, noise: &Noise) -> Covariance {
        let diagonal = &solver.matrix.diagonal;
        let batch = |number: usize| {
            let mut random = Pcg64Mcg::seed_from_u64(number as u64);
            let mut pulls = vec![Lanes::<LANES>::zeros(); diagonal.len()];
            for source in noise.sources() {
                let bits: u32 = random.random();
                let signs = Lanes::from_fn(|lane, _| f64::from(bits >> lane & 1) * 2.0 - 1.0);
                source
                    .iter()
                    .for_each(|&(column, pull)| pulls[column as usize] += signs * f64::from(pull));
            }
            let squares: Vec<f64> = pulls.iter().map(Lanes::norm_squared).collect();
            let errors: Vec<_> =
                solver.iterate(pulls, 1e-3).iter().map(|it| it.cast::<f32>()).collect();
            (errors, squares)
        };
        // Rayon's global pool would have no threads left in a forked process, and would wait for ever.
        let batches: Vec<_> = match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| (0..DRAWS / LANES).into_par_iter().map(batch).collect()),
            Err(_) => (0..DRAWS / LANES).map(batch).collect(),
        };
        let mut corrections = vec![0.0; diagonal.len()];
        noise
            .pulls
            .iter()
            .for_each(|&(column, pull)| corrections[column as usize] += f64::from(pull).powi(2));
        for (column, correction) in corrections.iter_mut().enumerate() {
            let drawn = batches.iter().map(|batch| batch.1[column]).sum::<f64>() / DRAWS as f64;
            *correction = (*correction - drawn) / diagonal[column].powi(2);
        }
        let error = |draw: usize, column: usize| batches[draw / LANES].0[column][draw % LANES];
        Covariance::Drawn { errors: DMatrix::from_fn(DRAWS, diagonal.len(), error), corrections }
    }

    /// The variance of a weighted sum of columns.
    pub(crate) fn of(&self, weights: &[(usize, f64)]) -> f64 {
        let variance = match self {
            Covariance::Exact(matrix) => form(matrix, weights, weights),
            Covariance::Drawn { errors, corrections } => {
                // A column may come twice, and then its weights add up before they are squared.
                let own =
                    |column| weights.iter().filter(|it| it.0 == column).map(|it| it.1).sum::<f64>();
                let missed: f64 =
                    weights.iter().map(|&(it, weight)| weight * own(it) * corrections[it]).sum();
                scatter(&combined(errors, weights.iter().copied())) + missed
            }
        };
        variance.max(0.0)
    }

    /// The variance of each of these columns less the mean of them all.
    pub(crate) fn centred(&self, members: &[usize]) -> Vec<f64> {
        let share = 1.0 / members.len() as f64;
        let variances: Vec<f64> = match self {
            Covariance::Exact(matrix) => {
                let mean =
                    |&one: &usize| share * members.iter().map(|&it| matrix[(it, one)]).sum::<f64>();
                let means: Vec<f64> = members.iter().map(mean).collect();
                let overall = share * means.iter().sum::<f64>();
                members
                    .iter()
                    .zip(means)
                    .map(|(&it, mean)| matrix[(it, it)] - 2.0 * mean + overall)
                    .collect()
            }
            Covariance::Drawn { errors, corrections } => {
                let mean = combined(errors, members.iter().map(|&member| (member, share)));
                let overall =
                    share * share * members.iter().map(|&it| corrections[it]).sum::<f64>();
                let variance = |&it: &usize| {
                    scatter(&(errors.column(it) - &mean))
                        + (1.0 - 2.0 * share) * corrections[it]
                        + overall
                };
                members.iter().map(variance).collect()
            }
        };
        variances.into_iter().map(|variance| variance.max(0.0)).collect()
    }
}

fn combined(errors: &DMatrix<f32>, weights: impl Iterator<Item = (usize, f64)>) -> DVector<f32> {
    let mut sum = DVector::zeros(DRAWS);
    weights.for_each(|(column, weight)| sum.axpy(weight as f32, &errors.column(column), 1.0));
    sum
}

fn scatter(draws: &DVector<f32>) -> f64 {
    f64::from(draws.norm_squared()) / DRAWS as f64
}
