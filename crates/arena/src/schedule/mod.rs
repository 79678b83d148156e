//! The kinds of run. Each module holds one: its table of settings, its schedule and its summary.
//!
//! A new kind is one more module and one more entry in [`KINDS`]. The traits that it implements
//! are in `experiment/plan.rs`.

pub(crate) mod handicap;
pub(crate) mod sprt;
pub(crate) mod tournament;
pub(crate) mod tune;

use crate::experiment::RunKind;

/// Every kind of run. An experiment that has none of their tables is of the first kind.
pub(crate) static KINDS: &[RunKind] = &[tournament::KIND, sprt::KIND, handicap::KIND, tune::KIND];
