//! The kinds of run. Each module holds one: its table of settings, its schedule and its summary.
//!
//! A new kind is one more module and one more line in `kinds!`. The traits that it implements
//! are in `experiment/plan.rs`.

use crate::experiment::RunKind;

macro_rules! kinds {
    ($($module:ident,)+) => {
        $(pub(crate) mod $module;)+

        /// Every kind of run. An experiment that has none of their tables is of the first kind.
        pub(crate) static KINDS: &[RunKind] = &[$($module::KIND),+];
    };
}

kinds! {
    tournament,
    sprt,
    handicap,
    tune,
}
