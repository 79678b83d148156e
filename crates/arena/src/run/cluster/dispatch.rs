//! Sending a run to Slurm: a job array of shards, and a merge that waits for it.
//!
//! Each task plays on top of the run folder, into a folder of its own, so no two processes write
//! to one file. The merge moves their games in. For an adaptive run it then submits the next round.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use oteai_system::shell;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::merge::{self, Copied};
use super::options::Options;
use super::scripts::{Array, Scripts};
use super::slurm;
use crate::common::terminal::counted;
use crate::common::writing;
use crate::experiment::Experiment;
use crate::report::{Summary, json::objects};
use crate::run::{Forecast, Runner, Shard};
use crate::store::{Changes, Claim, Folder, IdSet, SHARDS, SLURM, Writer};
use crate::{Error, Result};

/// Long enough for a cancelled task, or the command that submitted this job, to end.
const PATIENCE: Duration = Duration::from_secs(30);

/// A request to play a run through Slurm.
pub(crate) struct Dispatch<'a> {
    pub(crate) out: &'a Path,
    pub(crate) shards: u64,
    pub(crate) options: &'a Options,
    pub(crate) changes: Changes,
}

/// What was last submitted, kept in the run folder so that a second call does not repeat it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Jobs {
    shards: u64,
    arrays: Vec<u64>,
    /// For each array, what its task numbers fall short of its shards' by, if anything.
    offsets: BTreeMap<u64, u64>,
    /// Where the jobs are, if not on the default cluster.
    cluster: Option<String>,
    merge: Option<u64>,
    /// The games that the folder will hold once all of these have been played and merged.
    expected: u64,
}

/// What can be played now, and is neither played nor queued.
#[derive(Default)]
pub(super) struct Missing {
    games: u64,
    /// The shards that have any of those games.
    tasks: BTreeSet<u64>,
    /// The games that the folder will hold once these and the queued ones are merged.
    expected: u64,
}

impl Missing {
    fn in_words(&self) -> String {
        format!("{} in {}", counted(self.games, "game"), counted(self.tasks.len() as u64, "task"))
    }
}

objects! {
    Preview(missing: &Missing, commands: Vec<String>, task: String, merge: String) {
        games: u64 = missing.games,
        tasks: Vec<u64> = missing.tasks.iter().copied().collect(),
        commands: Vec<String> = commands,
        script: String = task,
        merge_script: String = merge,
    }

    Submitted(missing: &Missing, arrays: Vec<u64>, merge: u64) {
        games: u64 = missing.games,
        tasks: Vec<u64> = missing.tasks.iter().copied().collect(),
        job: Option<u64> = arrays.first().copied(),
        jobs: Vec<u64> = arrays,
        merge_job: u64 = merge,
    }
}

impl Jobs {
    fn path(out: &Path) -> PathBuf {
        out.join(SLURM).join("jobs.json")
    }

    fn read(out: &Path) -> Result<Self> {
        let path = Self::path(out);
        let Ok(text) = fs::read(&path) else { return Ok(Self::default()) };
        serde_json::from_slice(&text).map_err(|cause| {
            Error::reading(&path, cause)
                .hint("once none of this run's jobs is queued, delete the file")
        })
    }

    fn write(&self, out: &Path) -> Result<()> {
        writing::replace(&Self::path(out), json!(self).to_string())
    }

    /// Forgets the jobs that have ended, and gives the shards that are waiting or running.
    fn refresh(&mut self) -> Result<BTreeSet<u64>> {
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

    fn cancel_merge(&mut self) -> Result<()> {
        self.merge.take().map_or(Ok(()), |job| slurm::cancel(job, self.cluster.as_deref()))
    }
}

impl Dispatch<'_> {
    /// The scripts, and the commands that would submit them.
    pub(crate) fn preview(&self, asked: &Experiment) -> Result<Summary> {
        let experiment = self.runner().forecast(asked)?.experiment;
        let missing = self.missing(&experiment, &BTreeSet::new())?;
        let scripts = Scripts::new(self, experiment.local.threads)?;
        let (task, merge) = (scripts.task().text, scripts.merge().text);
        let spell = |arguments: Vec<String>| format!("sbatch {}", shell::join(arguments));
        let (mut commands, mut ids) = (Vec::new(), Vec::new());
        let largest = slurm::largest_array(self.options.clusters.as_deref());
        for array in Array::split(&missing.tasks, largest) {
            commands.push(spell(scripts.submit_tasks(&array, &ids, None)));
            ids.push(match ids.len() {
                0 => "ARRAY_JOB_ID".to_owned(),
                earlier => format!("ARRAY_JOB_ID_{}", earlier + 1),
            });
        }
        let merging = spell(scripts.submit_merge(&ids, None));
        let details = match missing.games {
            0 => String::new(),
            _ => format!("{}\n{task}\n{merging}\n{merge}", commands.join("\n")),
        };
        commands.push(merging);
        let answer = format!("This would submit {}.", missing.in_words());
        Ok(Summary::new(answer, details, Preview::of(&missing, commands, task, merge)))
    }

    /// Submits the games that are neither played nor queued. With none left, sums the run up.
    pub(crate) fn submit(&self, asked: &Experiment) -> Result<Summary> {
        let claim = Claim::take(self.out)?;
        let Forecast { mut experiment, again, .. } = self.runner().forecast(asked)?;
        self.runner().take_back_games(&claim, &experiment, &again)?;
        let mut jobs = Jobs::read(self.out)?;
        let busy = jobs.refresh()?;
        let (_writer, copied) = if busy.is_empty() {
            move_in(claim, &experiment, PATIENCE, self.changes)?
        } else if jobs.shards == self.shards {
            // Even before any game has ended, the queued tasks are bound to the stored experiment.
            let stored = Folder::open(self.out)?.experiment;
            experiment =
                experiment.continuing(&stored).map_err(|error| error.at(self.out.display()))?;
            merge::copy(&[], claim, &experiment, self.changes)?
        } else {
            return Err(Error::input(format!(
                "this run is still queued in {}",
                counted(jobs.shards, "shard")
            ))
            .at("--slurm")
            .hint("give that number, or wait for its jobs to end"));
        };
        self.send(&experiment, jobs, &busy, &copied)
    }

    /// The work of the merge job.
    pub(crate) fn after_round(&self, experiment: &Experiment) -> Result<Summary> {
        let claim = Claim::wait_for(self.out, PATIENCE)?;
        let experiment = self.runner().forecast(experiment)?.experiment;
        let (_writer, copied) = move_in(claim, &experiment, PATIENCE, self.changes)?;
        let expected = Jobs::read(self.out)?.expected;
        let stored = Folder::rows_of(self.out, &experiment)?.finish()?.ids.len();
        if stored >= expected {
            return self.send(&experiment, Jobs::default(), &BTreeSet::new(), &copied);
        }
        // Going on would undo a deliberate `scancel`, or send a failing task for ever.
        merge::conclude(self.out, &copied)?;
        Err(Error::failed(format!(
            "the tasks ended with {} unplayed",
            counted(expected - stored, "game")
        ))
        .hint("their logs say why; the same `oteai run --slurm` command submits what is missing"))
    }

    fn runner(&self) -> Runner {
        Runner { out: Some(self.out.to_owned()), changes: self.changes, ..Runner::default() }
    }

    /// The `busy` shards are queued.
    fn missing(&self, experiment: &Experiment, busy: &BTreeSet<u64>) -> Result<Missing> {
        let mut unmerged = IdSet::default();
        for shard in Folder::shards(self.out) {
            for record in Folder::rows_of(&shard, experiment)? {
                unmerged.insert(record?.game);
            }
        }
        let mut queue = merge::queue_of(self.out, experiment)?;
        let mut missing = Missing { expected: queue.stored.ids.len(), ..Missing::default() };
        for setup in queue.playable() {
            missing.expected += 1;
            let shard = Shard::of(setup.id, self.shards).number;
            if !unmerged.contains(setup.id) && !busy.contains(&shard) {
                missing.games += 1;
                missing.tasks.insert(shard);
            }
        }
        Ok(missing)
    }

    fn send(
        &self,
        experiment: &Experiment,
        mut jobs: Jobs,
        busy: &BTreeSet<u64>,
        copied: &Copied,
    ) -> Result<Summary> {
        let missing = self.missing(experiment, busy)?;
        if missing.games == 0 && busy.is_empty() {
            jobs.cancel_merge()?;
            Jobs::default().write(self.out)?;
            return Ok(merge::conclude(self.out, copied)?.0);
        }

        let scripts = Scripts::new(self, experiment.local.threads)?;
        for script in [scripts.task(), scripts.merge()] {
            writing::replace(&script.path, &script.text)?;
        }
        let mut answer = "Every missing game is queued already.".to_owned();
        let earlier = jobs.arrays.len();
        if missing.games > 0 {
            // The old merge would not wait for the new tasks.
            jobs.cancel_merge()?;
            jobs = Jobs { shards: self.shards, expected: missing.expected, ..jobs };
            jobs.cluster.take_if(|_| jobs.arrays.is_empty());
            let largest =
                slurm::largest_array(jobs.cluster.as_deref().or(self.options.clusters.as_deref()));
            for part in Array::split(&missing.tasks, largest) {
                let arguments =
                    scripts.submit_tasks(&part, &jobs.array_ids(), jobs.cluster.as_deref());
                let (job, cluster) = slurm::submit(&arguments)?;
                jobs.cluster = cluster.or(jobs.cluster).or_else(|| self.options.clusters.clone());
                jobs.arrays.push(job);
                jobs.offsets.insert(job, part.offset);
                jobs.write(self.out)?;
            }
            let ids = &jobs.array_ids()[earlier..];
            let noun = if ids.len() == 1 { "job" } else { "jobs" };
            answer = format!("Submitted {} as {noun} {}.", missing.in_words(), ids.join(", "));
        }
        let arrays = jobs.arrays[earlier..].to_vec();
        let merge = match jobs.merge {
            Some(merge) => merge,
            None => {
                slurm::submit(&scripts.submit_merge(&jobs.array_ids(), jobs.cluster.as_deref()))?.0
            }
        };
        Jobs { merge: Some(merge), ..jobs }.write(self.out)?;
        answer += &format!(" Job {merge} will merge them into {}.", self.out.display());
        Ok(Summary::new(answer, String::new(), Submitted::of(&missing, arrays, merge)))
    }
}

/// Moves in any games that Slurm's tasks left in `out`, so that a local run does not repeat them.
pub(crate) fn gather(out: &Path, changes: Changes) -> Result<()> {
    if !Folder::shards(out).is_empty() {
        let claim = Claim::take(out)?;
        if let Some(experiment) = Folder::played(out)? {
            move_in(claim, &experiment, Duration::ZERO, changes)?;
        }
    }
    Ok(())
}

/// Copies the tasks' games into the claimed folder, and then removes the tasks' folders.
fn move_in(
    claim: Claim,
    experiment: &Experiment,
    patience: Duration,
    changes: Changes,
) -> Result<(Writer, Copied)> {
    let out = claim.path().to_owned();
    let shards = Folder::shards(&out);
    let mut played = Vec::new();
    for shard in &shards {
        // No task starts while the merge runs, so a folder that is free once stays free.
        Claim::wait_for(shard, patience)?;
        if let Some(theirs) = Folder::played(shard)? {
            experiment.continuing(&theirs).map_err(|error| error.at(shard.display()))?;
            played.push(shard.clone());
        }
    }
    let copied = merge::copy(&played, claim, experiment, changes)?;
    // One rename makes the removal all or nothing. The last round's engine logs stay there.
    if !shards.is_empty() {
        let merged = out.join(SLURM).join("merged");
        let _ = fs::remove_dir_all(&merged);
        fs::rename(out.join(SHARDS), &merged).map_err(|cause| Error::writing(&merged, cause))?;
        for name in shards.iter().filter_map(|shard| shard.file_name()) {
            Folder::remove_games(&merged.join(name));
        }
    }
    Ok(copied)
}
