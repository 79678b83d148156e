//! The `[sprt]` kind of run.

use crate::error::Error;
use crate::experiment::RunKind;

pub(super) const KIND: RunKind = RunKind {
    table: "sprt",
    default_games: 1000,
    may_change: &[],
    read: |_, _| Err(Error::failed("this kind of run is not written yet")),
};

/// The flags that turn `match` into a sequential test.
#[derive(Debug, clap::Args)]
pub(crate) struct SprtFlags {}

impl SprtFlags {
    pub(crate) fn apply(&self, _draft: &mut crate::settings::Draft) -> crate::Result<()> {
        Ok(())
    }
}
