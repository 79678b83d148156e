//! Numbers, intervals and ranks, in words and as JSON.

use oteai_core::Rank;
use serde_json::{Value, json};

use crate::stats::{Bound, Estimate, ranks::Placing};

impl Estimate {
    /// Adds `key`, `key_low`, `key_high` and `key_bound` to a JSON object. An open end is null.
    pub(crate) fn describe_in(&self, object: &mut Value, key: &str, decimals: usize) {
        let round = |value| rounded(value, decimals);
        object[key] = json!(round(self.value));
        object[format!("{key}_low")] = json!(self.floor().map(round));
        object[format!("{key}_high")] = json!(self.ceiling().map(round));
        object[format!("{key}_bound")] = json!(self.bound);
    }

    /// The interval in words: `12 to 80`, `12 or more`.
    pub(crate) fn range(&self, decimals: usize) -> String {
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
    pub(crate) fn describe(&self, decimals: usize, unit: &str) -> String {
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
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    format!("{:.decimals$}", rounded(value, decimals))
}

/// A number cut to this many decimals, and never `-0`.
pub(crate) fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    (value * scale).round() / scale + 0.0
}

/// The conversion, to be stated with every rank that rests on it.
pub(crate) fn conversion(lines: usize, ranks_per_stone: f64) -> String {
    let ranks = rounded(ranks_per_stone, 2);
    let plural = if ranks == 1.0 { "" } else { "s" };
    format!("a stone on {lines}x{lines} is taken as {ranks} rank{plural}")
}

impl Placing {
    pub(super) fn name(steps: f64) -> String {
        match Placing::class(steps) {
            Some(rank) => rank.to_string(),
            None if steps < 0.0 => format!("below {}", Rank::WEAKEST),
            None => format!("above {}", Rank::STRONGEST),
        }
    }

    /// The rank, its interval and the chess comparison, as three cells of a table.
    pub(crate) fn cells(&self) -> [String; 3] {
        let (low, high) = (self.0.floor().map(Placing::name), self.0.ceiling().map(Placing::name));
        let (rank, range) = match (low, high) {
            (Some(low), Some(high)) if low == high => (low, String::new()),
            (Some(low), Some(high)) => (Placing::name(self.0.value), format!("{low} to {high}")),
            (Some(low), None) if low.starts_with("above") => (low, String::new()),
            (None, Some(high)) if high.starts_with("below") => (high, String::new()),
            (Some(low), None) if !low.starts_with("below") => {
                (format!("{low} or stronger"), String::new())
            }
            (None, Some(high)) if !high.starts_with("above") => {
                (format!("{high} or weaker"), String::new())
            }
            _ => ("unknown".to_string(), String::new()),
        };
        [rank, range, self.chess().map(|rating| fixed(rating, 0)).unwrap_or_default()]
    }

    /// Adds the keys of a rank to a player's JSON object.
    pub(crate) fn describe_in(&self, player: &mut Value) {
        let [rank, ..] = self.cells();
        player["rank"] = json!(rank);
        player["rank_low"] = json!(self.0.floor().map(Placing::name));
        player["rank_high"] = json!(self.0.ceiling().map(Placing::name));
        self.0.describe_in(player, "ranks_above_20k", 2);
        player["chess"] = json!(self.chess());
    }
}
