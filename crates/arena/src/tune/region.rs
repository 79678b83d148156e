//! Where the best values are thought to be, refined by local quadratic logistic regression.
//!
//! Each refit weighs the trials by how near they are, fits a quadratic, moves the centre to its
//! peak, and sets each radius so that a step of that size costs a little more than the noise.

use super::search::Trial;
use super::space::{Domain, Point};
use super::surface::{Basis, Rows, Term};
use crate::stats::distribution::normal_below;
use crate::stats::linalg::Matrix;
use crate::stats::logistic::Prior;

/// The first and largest radius. The range runs from -1 to 1.
const WIDEST: f64 = 0.6;

#[derive(Clone)]
pub(crate) struct Region {
    domains: Vec<Domain>,
    /// Centred on the starting values, so that the priors hold a parameter there until the games
    /// give a reason to move it.
    basis: Basis,
    widths: Widths,
    coefficients: Option<Vec<f64>>,
    pub(crate) centre: Point,
    /// For a range, how far from the centre to play.
    pub(crate) radius: Vec<f64>,
    /// For a choice, how often to play each option, relative to the others.
    pub(crate) shares: Vec<Vec<f64>>,
}

impl Region {
    pub(crate) fn new(domains: &[Domain], start: &[f64]) -> Region {
        let mut basis = Basis::new(domains, 2);
        basis.centre = start.to_vec();
        Region {
            domains: domains.to_vec(),
            basis,
            widths: Widths::default(),
            coefficients: None,
            centre: start.to_vec(),
            radius: vec![WIDEST; domains.len()],
            shares: domains.iter().map(|domain| vec![1.0; domain.options().unwrap_or(0)]).collect(),
        }
    }

    fn ranges(&self) -> impl Iterator<Item = usize> + use<'_> {
        (0..self.domains.len()).filter(|&axis| self.domains[axis].options().is_none())
    }

    /// Near 1 out to one and a half radii, and then falling fast: the quadratic is only local.
    fn weight(&self, trial: &Trial) -> f64 {
        let distance = |point: &Point| {
            self.ranges()
                .map(|axis| (point[axis] - self.centre[axis]).abs() / self.radius[axis])
                .fold(0.0, f64::max)
        };
        1.0 / (1.0 + (trial.points().map(distance).fold(0.0, f64::max) / 2.0).powi(8))
    }

    pub(crate) fn refit(&mut self, opponents: usize, trials: &[Trial]) {
        let weighted = trials.iter().map(|trial| (trial, self.weight(trial)));
        let trials = weighted.filter(|&(_, weight)| weight > 0.01).collect();
        let rows = Rows { basis: &self.basis, opponents, trials };
        let fit = rows.fit(self.widths.priors(&self.basis), self.coefficients.as_deref());
        let covariance = fit.precision.inverse();
        self.widths.learn(&self.basis, &fit.coefficients, &covariance);

        // Noise falls as games come, and the quadratic's misfit only as the region shrinks. This
        // power of the noise balances the two on a smooth, lopsided peak.
        let cost = 1.6 * rows.noise(&fit).powf(2.0 / 3.0);
        let mut peaked = fit.coefficients.clone();
        let mut radius = self.radius.clone();
        for (index, &term) in self.basis.terms.iter().enumerate() {
            if let Term::Power { axis, degree: 2 } = term {
                let bend = positive_mean(-peaked[index], covariance[(index, index)].sqrt());
                // Bend the quadratic about the centre, where the games have measured its slope.
                peaked[index - 1] +=
                    2.0 * (peaked[index] + bend) * (self.centre[axis] - self.basis.centre[axis]);
                peaked[index] = -bend;
                radius[axis] =
                    (cost / bend).sqrt().clamp(0.8 * radius[axis], 1.25 * radius[axis]).min(WIDEST);
            }
        }
        self.centre = self.climb(&peaked);
        for axis in 0..self.domains.len() {
            self.radius[axis] = radius[axis].max(self.domains[axis].step(self.centre[axis]));
            self.choose(axis, &peaked, &covariance);
        }
        self.coefficients = Some(fit.coefficients);
    }

    /// The top of a quadratic within half a radius of the centre, by climbing one range at a time.
    fn climb(&self, coefficients: &[f64]) -> Point {
        let mut point = self.centre.clone();
        for axis in (0..20).flat_map(|_| self.ranges()) {
            let [left, middle, right] = [-1.0, 0.0, 1.0].map(|x| {
                point[axis] = x;
                self.basis.height(coefficients, &point)
            });
            let top = (right - left) / (2.0 * (2.0 * middle - left - right));
            let (centre, reach) = (self.centre[axis], self.radius[axis] / 2.0);
            point[axis] = top.clamp(centre - reach, centre + reach).clamp(-1.0, 1.0);
        }
        point
    }

    /// Centres a choice on its best option, and plays the others while they may be better.
    fn choose(&mut self, axis: usize, coefficients: &[f64], covariance: &Matrix) {
        let first = Term::Option { axis, index: 0 };
        let Some(first) = self.basis.terms.iter().position(|&term| term == first) else { return };
        let terms = first..first + self.shares[axis].len();
        let kept = first + self.centre[axis] as usize;
        let best = terms.clone().fold(kept, |best, term| {
            if coefficients[term] > coefficients[best] { term } else { best }
        });
        self.centre[axis] = (best - first) as f64;
        for term in terms {
            let gap = [(best, 1.0), (term, -1.0)];
            let errors = (coefficients[best] - coefficients[term])
                / covariance.form(&gap, &gap).max(1e-12).sqrt();
            self.shares[axis][term - first] = normal_below(-errors).sqrt().max(0.01);
        }
    }
}

/// The mean of a normal variable, given that it is positive.
fn positive_mean(mean: f64, deviation: f64) -> f64 {
    let z = (mean / deviation).max(-4.0);
    let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
    deviation * (z + density / normal_below(z))
}

/// How much the parameters matter, singly and in pairs, in log odds over half a range. Both are
/// learned from the games, so that terms which do not matter add little noise.
#[derive(Clone)]
struct Widths([f64; 2]);

impl Default for Widths {
    fn default() -> Widths {
        Widths([0.5, 0.2])
    }
}

impl Widths {
    /// Which width a term goes by, and its prior in units of that width.
    fn shape(term: Term) -> (usize, Prior) {
        match term {
            // People choose ranges that hold a peak, so a steep slope goes with a sharp bend.
            // Erring on the sharp side makes for short steps, which noise misleads less.
            Term::Power { degree: 2, .. } => (0, Prior { mean: -2.2, deviation: 0.6 }),
            Term::Product(..) => (1, Prior { mean: 0.0, deviation: 1.0 }),
            _ => (0, Prior { mean: 0.0, deviation: 1.0 }),
        }
    }

    fn priors(&self, basis: &Basis) -> Vec<Prior> {
        let scaled = |(kind, prior): (usize, Prior)| Prior {
            mean: prior.mean * self.0[kind],
            deviation: prior.deviation * self.0[kind],
        };
        basis.terms.iter().map(|&term| scaled(Widths::shape(term))).collect()
    }

    /// MacKay's update: the coefficients' squares over the number that the games have settled.
    fn learn(&mut self, basis: &Basis, coefficients: &[f64], covariance: &Matrix) {
        // The defaults count as half a coefficient, so that no width falls to zero.
        let pseudo = 0.5;
        let mut squares = Widths::default().0.map(|width| pseudo * width * width);
        let mut settled = [pseudo; 2];
        for (index, &term) in basis.terms.iter().enumerate() {
            let (kind, prior) = Widths::shape(term);
            let width = self.0[kind];
            let known = 1.0 - covariance[(index, index)] / (prior.deviation * width).powi(2);
            let excess = coefficients[index].powi(2) - (1.0 - known) * (prior.mean * width).powi(2);
            squares[kind] += excess.max(0.0) / (prior.mean.powi(2) + prior.deviation.powi(2));
            settled[kind] += known;
        }
        self.0 = [0, 1].map(|kind| (squares[kind] / settled[kind]).sqrt());
    }
}
