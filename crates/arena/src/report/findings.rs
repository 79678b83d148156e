//! What the charts and tables are drawn from, and the reading of a summary's JSON.
//!
//! The report computes no statistic of its own, so it cannot disagree with the terminal.

use serde_json::Value;

use super::markup::decimal;
use super::survey::Survey;
use crate::experiment::Experiment;

pub(super) struct Findings<'a> {
    pub(super) experiment: &'a Experiment,
    /// What `--json` prints for the run.
    pub(super) json: &'a Value,
    pub(super) survey: Survey,
}

impl Findings<'_> {
    /// The board, as in `9x9`. Every figure needs it.
    pub(super) fn board(&self) -> String {
        format!("{0}x{0}", self.experiment.size.get())
    }
}

/// The items of a list, or none if the key is absent.
pub(super) fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

pub(super) fn count(object: &Value, key: &str) -> u64 {
    object[key].as_u64().unwrap_or_default()
}

/// A list of `[x, y]` pairs.
pub(super) fn curve(object: &Value, key: &str) -> Vec<(f64, f64)> {
    list(object, key).iter().filter_map(|pair| pair[0].as_f64().zip(pair[1].as_f64())).collect()
}

/// A value and its 95% interval. An open end is infinite.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Measure {
    /// Reads `KEY`, `KEY_low` and `KEY_high`, and the bound that says which ends are open.
    pub(super) fn read(object: &Value, key: &str) -> Option<Self> {
        let bound = object[format!("{key}_bound")].as_str().or(object["bound"].as_str());
        let end = |side: &str, other_bound: &str| {
            let open = bound.is_some_and(|bound| bound == other_bound || bound == "unknown");
            object[format!("{key}_{side}")].as_f64().filter(|_| !open)
        };
        Some(Self {
            value: object[key].as_f64()?,
            low: end("low", "upper").unwrap_or(f64::NEG_INFINITY),
            high: end("high", "lower").unwrap_or(f64::INFINITY),
        })
    }

    /// Whether the games bound it on both sides. If not, its value means little and is not shown.
    pub(super) fn is_bounded(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// `46 (12 to 80)` or `at least 12`.
    pub(super) fn words(self, decimals: usize) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|it| decimal(it, decimals));
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) if self.low == self.high => value,
            (true, true) => format!("{value} ({low} to {high})"),
            (true, false) => format!("at least {low}"),
            (false, true) => format!("at most {high}"),
            (false, false) => "unknown".into(),
        }
    }
}
