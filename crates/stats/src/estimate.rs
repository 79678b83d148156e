//! A measured value with its 95% interval.

use serde::Serialize;

use crate::distribution::{Z95, normal_below};

/// Why an estimate is less than a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The truth is above `low`, and the games set no upper limit.
    Lower,
    /// The truth is below `high`, and the games set no lower limit.
    Upper,
    /// The games set no limit either way.
    Unknown,
}

impl Bound {
    /// The bound of an interval that has or lacks each end.
    pub(crate) fn from_ends(floor: bool, ceiling: bool) -> Option<Bound> {
        match (floor, ceiling) {
            (true, true) => None,
            (true, false) => Some(Bound::Lower),
            (false, true) => Some(Bound::Upper),
            (false, false) => Some(Bound::Unknown),
        }
    }
}

/// A value and its 95% interval. All three numbers are finite; where `bound` says that an end is
/// open, that end means nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
    /// Which ends are open, if any.
    pub bound: Option<Bound>,
}

impl Estimate {
    /// A value with this margin to each side.
    pub fn around(value: f64, margin: f64) -> Estimate {
        Estimate { value, low: value - margin, high: value + margin, bound: None }
    }

    /// A positive value that may be out by this factor either way.
    pub(crate) fn within_factor(value: f64, factor: f64) -> Estimate {
        Estimate { value, low: value / factor, high: value * factor, bound: None }
    }

    pub(crate) fn with_bound(self, bound: Bound) -> Estimate {
        Estimate { bound: Some(bound), ..self }
    }

    /// Half the interval's width.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The lower end, unless it is open.
    pub fn floor(&self) -> Option<f64> {
        matches!(self.bound, None | Some(Bound::Lower)).then_some(self.low)
    }

    /// The upper end, unless it is open.
    pub fn ceiling(&self) -> Option<f64> {
        matches!(self.bound, None | Some(Bound::Upper)).then_some(self.high)
    }

    /// Whether the interval leaves `value` possible.
    pub fn allows(&self, value: f64) -> bool {
        self.floor().is_none_or(|low| low <= value) && self.ceiling().is_none_or(|h| value <= h)
    }

    /// Whether it is so far from 0 that chance would put any of this many there at most one time in twenty.
    pub fn stands_out_among(&self, count: usize) -> bool {
        let nearer = if self.value > 0.0 { self.low } else { self.high };
        let errors = Z95 * self.value / (self.value - nearer);
        !self.allows(0.0) && 2.0 * normal_below(-errors) * count as f64 <= 0.05
    }

    /// The same, moved by a known amount.
    pub fn plus(self, shift: f64) -> Estimate {
        let [value, low, high] = [self.value, self.low, self.high].map(|it| it + shift);
        Estimate { value, low, high, ..self }
    }

    /// The difference of two estimates whose errors are independent.
    pub fn minus(self, other: Estimate) -> Estimate {
        let value = self.value - other.value;
        let floor = self.floor().and(other.ceiling()).is_some();
        let ceiling = self.ceiling().and(other.floor()).is_some();
        Estimate {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
            bound: Bound::from_ends(floor, ceiling),
        }
    }

    /// The same, scaled by a known factor.
    /// A negative factor turns the interval round.
    pub fn times(self, factor: f64) -> Estimate {
        let (value, low, high) = (self.value * factor, self.low * factor, self.high * factor);
        let (floor, ceiling) = (self.floor().is_some(), self.ceiling().is_some());
        let bound = if factor < 0.0 { Bound::from_ends(ceiling, floor) } else { self.bound };
        Estimate { value, low: low.min(high), high: low.max(high), bound }
    }

    /// The interval in words: `12 to 80`, `12 or more`.
    pub fn range(&self, decimals: usize) -> String {
        match (self.floor(), self.ceiling()) {
            (Some(low), Some(high)) => {
                format!("{} to {}", fixed(low, decimals), fixed(high, decimals))
            }
            (Some(low), None) => format!("{} or more", fixed(low, decimals)),
            (None, Some(high)) => format!("{} or less", fixed(high, decimals)),
            (None, None) => "no limit".to_string(),
        }
    }

    /// The value, its unit and the interval: `46 Elo (95%: 12 to 80)`, `at least 12 Elo (95%)`.
    pub fn describe(&self, decimals: usize, unit: &str) -> String {
        let amount = |value| format!("{} {unit}", fixed(value, decimals));
        match self.bound {
            None => format!("{} (95%: {})", amount(self.value), self.range(decimals)),
            Some(Bound::Lower) => format!("at least {} (95%)", amount(self.low)),
            Some(Bound::Upper) => format!("at most {} (95%)", amount(self.high)),
            Some(Bound::Unknown) => format!("an unknown number of {unit}"),
        }
    }
}

/// A number with this many decimals, and never `-0`.
pub fn fixed(value: f64, decimals: usize) -> String {
    format!("{:.decimals$}", rounded(value, decimals))
}

/// A number cut to this many decimals, and never `-0`.
pub fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    (value * scale).round() / scale + 0.0
}
