//! The playouts that give each rank on 19x19.

use std::fmt;

use oteai_core::Rank;

use super::Range;
use super::value::Value;

macro_rules! rungs {
    ($($rank:literal: $playouts:literal,)+) => {
        pub(super) const NAMES: &[&str] = &["none", $($rank),+];
        const PLAYOUTS: &[u32] = &[$($playouts),+];
    };
}

// Every third is calibrated by a file in experiments/ranks; those between rise by equal ratios.
rungs! {
    "18k": 16,
    "17k": 21,
    "16k": 28,
    "15k": 38,
    "14k": 50,
    "13k": 67,
    "12k": 89,
    "11k": 110,
    "10k": 137,
    "9k": 170,
    "8k": 216,
    "7k": 275,
    "6k": 350,
    "5k": 441,
    "4k": 556,
    "3k": 701,
}

/// A rank that has playouts, or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rung(pub(crate) Option<(Rank, u32)>);

impl Value for Rung {
    fn read(text: &str, _: Range) -> Option<Self> {
        if text.eq_ignore_ascii_case(NAMES[0]) {
            return Some(Rung(None));
        }
        let rank: Rank = text.parse().ok()?;
        let place = NAMES[1..].iter().position(|name| *name == rank.to_string())?;
        Some(Rung(Some((rank, PLAYOUTS[place]))))
    }
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some((rank, _)) => rank.fmt(f),
            None => f.write_str(NAMES[0]),
        }
    }
}
