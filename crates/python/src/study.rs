//! What the trainer's studies need: their result, and Slurm.

use std::collections::BTreeSet;
use std::path::PathBuf;

use oteai_arena::call::{Checkpoint, Tasks, Trained};
use pyo3::prelude::*;

use crate::call::{raised, said};

/// For each seed, each checkpoint's name and compute.
type Seeds = Vec<Vec<(String, f64)>>;

/// The JSON and the text of what a study's league shows. `names` are the baseline's and the references'.
#[pyfunction]
pub(crate) fn study(
    py: Python,
    league: PathBuf,
    arms: Vec<(String, Seeds)>,
    unit: String,
    names: (Option<String>, Vec<String>),
    notes: Vec<String>,
) -> PyResult<(String, String)> {
    let seed =
        |own: Vec<_>| own.into_iter().map(|(name, compute)| Checkpoint { name, compute }).collect();
    let arms = arms.into_iter().map(|(name, seeds)| (name, seeds.into_iter().map(seed).collect()));
    let (baseline, references) = names;
    let trained = Trained { arms: arms.collect(), unit, baseline, references, notes };
    py.detach(|| oteai_arena::call::study(league, &trained)).map(said).map_err(raised)
}

/// Sends tasks to Slurm, and gives the JSON and the text that say so. `commands` are a task's and the last job's.
#[pyfunction]
pub(crate) fn submit(
    py: Python,
    folder: PathBuf,
    commands: [Vec<String>; 2],
    numbers: BTreeSet<u64>,
    threads: usize,
    options: Vec<String>,
    dry_run: bool,
) -> PyResult<(String, String)> {
    let [command, last] = commands;
    let tasks = Tasks { folder, command, numbers, last, threads, options };
    py.detach(|| if dry_run { tasks.preview() } else { tasks.submit() }).map(said).map_err(raised)
}
