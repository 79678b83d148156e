//! The `[handicap]` kind of run.

use crate::error::Error;
use crate::experiment::RunKind;

pub(super) const KIND: RunKind = RunKind {
    table: "handicap",
    default_games: 1000,
    may_change: &[],
    read: |_, _| Err(Error::failed("this kind of run is not written yet")),
};
