//! The playouts that give `mcts` each rank on 19x19.

use std::fmt;

use oteai_core::Rank;

use super::Range;
use super::value::Value;

macro_rules! rungs {
    ($($rank:literal: $playouts:expr,)+) => {
        pub(super) const NAMES: &[&str] = &["none", $($rank),+];
        const PLAYOUTS: &[[u32; 2]] = &[$($playouts),+];
    };
}

// By `rank_scale`. The second is fitted to games against the rungs: see results/kyu-ladder.md.
rungs! {
    "18k": [16, 4],
    "17k": [21, 8],
    "16k": [28, 13],
    "15k": [38, 21],
    "14k": [50, 31],
    "13k": [67, 44],
    "12k": [89, 62],
    "11k": [110, 84],
    "10k": [137, 110],
    "9k": [170, 150],
    "8k": [216, 195],
    "7k": [275, 250],
    "6k": [350, 315],
    "5k": [441, 400],
    "4k": [556, 500],
    "3k": [701, 625],
}

/// A rank that has playouts, or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budgeted(pub(crate) Option<(Rank, [u32; 2])>);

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
