//! The few probability distributions that intervals and tests need, and a root finder.

use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, Normal, StudentsT};

/// Standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub fn normal_below(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

/// The chance that a chi-squared variable with `freedom` degrees of freedom exceeds `value`.
pub(crate) fn chi_squared_above(value: f64, freedom: usize) -> f64 {
    ChiSquared::new(freedom as f64).map_or(1.0, |distribution| distribution.sf(value))
}

/// Student's counterpart of [`Z95`].
pub fn student_95(freedom: f64) -> f64 {
    student_above(0.025, freedom)
}

/// The value that Student's variable exceeds with the chance `tail`.
pub(crate) fn student_above(tail: f64, freedom: f64) -> f64 {
    // Beyond this it no longer differs, and takes ever longer to find.
    let distribution = StudentsT::new(0.0, 1.0, freedom.min(1e4));
    distribution.map_or(f64::INFINITY, |distribution| distribution.inverse_cdf(1.0 - tail))
}

/// The same for a standard normal variable.
pub(crate) fn normal_above(tail: f64) -> f64 {
    Normal::standard().inverse_cdf(1.0 - tail)
}

/// The exact 95% interval of a share (Clopper and Pearson's), if there was any trial.
pub fn share_interval(hits: u64, trials: u64) -> Option<[f64; 2]> {
    let least = |hits: u64| {
        Beta::new(hits as f64, (trials - hits + 1) as f64).map_or(0.0, |it| it.inverse_cdf(0.025))
    };
    (trials > 0).then(|| [least(hits), 1.0 - least(trials - hits)])
}

/// Where `holds` stops being true on the way from `from` to `to`, to within `tolerance`.
pub(crate) fn boundary(
    mut from: f64,
    mut to: f64,
    tolerance: f64,
    mut holds: impl FnMut(f64) -> bool,
) -> f64 {
    while (to - from).abs() > tolerance {
        let middle = 0.5 * (from + to);
        *(if holds(middle) { &mut from } else { &mut to }) = middle;
    }
    0.5 * (from + to)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_match_the_printed_tables() {
        // statrs gives the error function to about ten places.
        assert!((normal_below(Z95) - 0.975).abs() < 1e-9);
        assert!((normal_below(-1.0) - 0.158_655_254).abs() < 1e-9);
        assert_eq!((normal_below(0.0), normal_below(f64::INFINITY)), (0.5, 1.0));
        for (value, freedom) in [(3.841, 1), (5.991, 2), (7.815, 3), (124.342, 100)] {
            assert!((chi_squared_above(value, freedom) - 0.05).abs() < 1e-4);
        }
        for (freedom, quantile) in [(4.0, 2.776), (10.0, 2.228), (f64::INFINITY, 1.960)] {
            assert!((student_95(freedom) - quantile).abs() < 2e-3);
        }
    }
}
