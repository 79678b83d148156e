//! The record of the jobs that a folder has on Slurm, and submitting more.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::scripts::{Array, Scripts};
use super::slurm;
use crate::common::writing;
use crate::store::SLURM;
use crate::{Error, Result};

/// What was last submitted, kept in the run folder so that a second call does not repeat it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Jobs {
    pub(super) shards: u64,
    arrays: Vec<u64>,
    /// For each array, what its task numbers fall short of its shards' by, if anything.
    offsets: BTreeMap<u64, u64>,
    /// Where the jobs are, if not on the default cluster.
    cluster: Option<String>,
    merge: Option<u64>,
    /// The games that the folder will hold once all of these have been played and merged.
    pub(super) expected: u64,
}

impl Jobs {
    fn path(out: &Path) -> PathBuf {
        out.join(SLURM).join("jobs.json")
    }

    pub(super) fn read(out: &Path) -> Result<Self> {
        let path = Self::path(out);
        let Ok(text) = fs::read(&path) else { return Ok(Self::default()) };
        serde_json::from_slice(&text).map_err(|cause| {
            Error::reading(&path, cause)
                .hint("once none of this run's jobs is queued, delete the file")
        })
    }

    pub(super) fn write(&self, out: &Path) -> Result<()> {
        writing::replace(&Self::path(out), json!(self).to_string())
    }

    /// Forgets the jobs that have ended, and gives the shards that are waiting or running.
    pub(super) fn refresh(&mut self) -> Result<BTreeSet<u64>> {
        let active = if self.arrays.is_empty() && self.merge.is_none() {
            Vec::new()
        } else {
            slurm::active(self.cluster.as_deref())?
        };
        let is_active = |job: &u64| active.iter().any(|active| active.job == *job);
        self.arrays.retain(is_active);
        self.merge = self.merge.filter(is_active);
        let ours = active.iter().filter(|active| self.arrays.contains(&active.job));
        let offset = |job| self.offsets.get(&job).unwrap_or(&0);
        Ok(ours.filter_map(|active| Some(active.task? + offset(active.job))).collect())
    }

    fn array_ids(&self) -> Vec<String> {
        self.arrays.iter().map(u64::to_string).collect()
    }

    pub(super) fn cancel_merge(&mut self) -> Result<()> {
        self.merge.take().map_or(Ok(()), |job| slurm::cancel(job, self.cluster.as_deref()))
    }

    /// Submits these tasks, and a last job that waits for all that are queued. Gives the new arrays' ids,
    /// and that job's.
    pub(super) fn send(
        &mut self,
        out: &Path,
        scripts: &Scripts,
        tasks: &BTreeSet<u64>,
    ) -> Result<(Vec<u64>, u64)> {
        for script in [&scripts.task, &scripts.merge] {
            writing::replace(&script.path, &script.text)?;
        }
        let (earlier, asked) = (self.arrays.len(), &scripts.options.clusters);
        if !tasks.is_empty() {
            // The old one would not wait for the new tasks.
            self.cancel_merge()?;
            self.cluster.take_if(|_| self.arrays.is_empty());
            let largest = slurm::largest_array(self.cluster.as_deref().or(asked.as_deref()));
            for part in Array::split(tasks, largest) {
                let arguments =
                    scripts.submit_tasks(&part, &self.array_ids(), self.cluster.as_deref());
                let (job, cluster) = slurm::submit(&arguments)?;
                self.cluster = cluster.or(self.cluster.take()).or_else(|| asked.clone());
                self.arrays.push(job);
                self.offsets.insert(job, part.offset);
                self.write(out)?;
            }
        }
        let merge = match self.merge {
            Some(merge) => merge,
            None => {
                slurm::submit(&scripts.submit_merge(&self.array_ids(), self.cluster.as_deref()))?.0
            }
        };
        self.merge = Some(merge);
        self.write(out).map(|()| (self.arrays[earlier..].to_vec(), merge))
    }

    /// `job 7`, or `jobs 7, 8`.
    pub(super) fn named(ids: &[u64]) -> String {
        let noun = if ids.len() == 1 { "job" } else { "jobs" };
        format!("{noun} {}", Vec::from_iter(ids.iter().map(u64::to_string)).join(", "))
    }
}
