//! `oteai bench`

use crate::error::{Error, Result};

/// Not written yet
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<()> {
    Err(Error::failed("`bench` is not written yet"))
}
