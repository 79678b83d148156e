//! The playouts that give `mcts` each rank on 19x19.

use std::fmt;

use oteai_core::Rank;

use super::Range;
use super::value::Value;

macro_rules! rungs {
    ($($rank:literal: $playouts:expr,)+) => {
        pub(super) const NAMES: &[&str] = &["none", $($rank),+];
        const PLAYOUTS: &[u32] = &[$($playouts),+];
    };
}

// Fitted to games against the rungs: see results/kyu-ladder.
rungs! {
    "18k": 5,
    "17k": 7,
    "16k": 10,
    "15k": 13,
    "14k": 18,
    "13k": 24,
    "12k": 32,
    "11k": 43,
    "10k": 57,
    "9k": 77,
    "8k": 105,
    "7k": 140,
    "6k": 185,
    "5k": 250,
    "4k": 335,
    "3k": 445,
}

/// A rank that has playouts, or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budgeted(pub(crate) Option<(Rank, u32)>);

impl Value for Budgeted {
    fn read(text: &str, _: Range) -> Option<Self> {
        if text.eq_ignore_ascii_case(NAMES[0]) {
            return Some(Budgeted(None));
        }
        let rank: Rank = text.parse().ok()?;
        let place = NAMES[1..].iter().position(|name| *name == rank.to_string())?;
        Some(Budgeted(Some((rank, PLAYOUTS[place]))))
    }
}

impl fmt::Display for Budgeted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some((rank, _)) => rank.fmt(f),
            None => f.write_str(NAMES[0]),
        }
    }
}
