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
    "18k": 12,
    "17k": 15,
    "16k": 19,
    "15k": 25,
    "14k": 32,
    "13k": 41,
    "12k": 52,
    "11k": 67,
    "10k": 85,
    "9k": 110,
    "8k": 140,
    "7k": 180,
    "6k": 230,
    "5k": 295,
    "4k": 380,
    "3k": 485,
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
