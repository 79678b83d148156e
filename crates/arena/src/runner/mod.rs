//! Runs an experiment.

use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::store::Folder;
use crate::summary::Summary;

pub(crate) fn run(_experiment: &Experiment) -> Result<Summary> {
    Err(Error::failed("the runner is not written yet"))
}

/// What the games in a folder show, as its run would print it.
pub(crate) fn summarize(_folder: &Folder) -> Result<Summary> {
    Err(Error::failed("the runner is not written yet"))
}
