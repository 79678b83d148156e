//! The few probability distributions that intervals and tests need, and a root finder.

/// Standard errors on each side of a 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub(crate) fn normal_below(z: f64) -> f64 {
    let tail = 0.5 * chi_squared_above(z * z, 1);
    if z < 0.0 { tail } else { 1.0 - tail }
}

/// The chance that a chi-squared variable with `freedom` degrees of freedom exceeds `value`.
pub(crate) fn chi_squared_above(value: f64, freedom: usize) -> f64 {
    let (shape, x) = (freedom as f64 / 2.0, value / 2.0);
    if x <= 0.0 {
        return 1.0;
    }
    if x > 2.0 * shape + 40.0 {
        return 0.0;
    }
    // The power series of the lower incomplete gamma function. Gamma(shape + 1) is a plain
    // product, because the shape is a multiple of a half.
    let root = if freedom % 2 == 1 { 0.5 * std::f64::consts::PI.ln() } else { 0.0 };
    let log_gamma = (1..=freedom).rev().step_by(2).map(|k| (k as f64 / 2.0).ln()).sum::<f64>();
    let mut term = (shape * x.ln() - x - log_gamma - root).exp();
    let (mut sum, mut k) = (0.0, shape);
    while term > 1e-17 * sum {
        sum += term;
        k += 1.0;
        term *= x / k;
    }
    (1.0 - sum).max(0.0)
}

/// Student's counterpart of [`Z95`], by its expansion in `1 / freedom`. Good from 3 degrees up.
pub(crate) fn student_95(freedom: f64) -> f64 {
    let (z, s) = (Z95, Z95 * Z95);
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom))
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
        assert!((normal_below(Z95) - 0.975).abs() < 1e-12);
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
