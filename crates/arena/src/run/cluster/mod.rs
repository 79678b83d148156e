//! Spreading a run over machines, on engines that exist already.
//!
//! - `merge`: joins the folders of shards.
//! - `dispatch`: sends what a run lacks to Slurm, and gathers what comes back.
//! - `tasks`: sends any other work there.
//! - `jobs`: the record of what is queued.
//! - `options`: what the user asks of `sbatch`.
//! - `scripts`, `slurm`: the job scripts, and the calls to `sbatch`, `squeue` and `scancel`.

mod dispatch;
mod jobs;
mod merge;
mod options;
mod scripts;
mod slurm;
mod tasks;

pub(crate) use dispatch::{Dispatch, gather};
pub(crate) use merge::merge;
pub(crate) use options::Options;
pub use tasks::Tasks;

/// The words that start this program, where its executable is an interpreter's.
pub(crate) static PROGRAM: std::sync::OnceLock<Vec<String>> = std::sync::OnceLock::new();
